// A duel's steps, each in its racer's lane, beside what is committed.

import { byId, element } from './common.js';

/** @import { Step } from './common.js' */

/**
 * @param {Step} step
 * @param {Step | undefined} previous The last step after which the database could be read.
 */
function row(step, previous) {
  const card = element(
    'div',
    { class: `step ${step.kind}`, 'data-racer': step.racer },
    element('span', { class: 'who' }, `${step.racer}: `),
    element('code', {}, step.action),
    element('b', { class: 'result' }, step.result),
  );
  const changes = Object.entries(step.committed ?? {})
    .filter(([name, value]) => previous?.committed?.[name] !== value)
    .map(([name, value]) => element('span', {}, `${name} `, element('b', {}, String(value))));
  const state = element('span', { class: 'state' }, ...(step.committed ? changes : ['locked']));
  return element('li', { class: 'lanes' }, card, state);
}

/** @param {Step[]} shown */
export function drawTimeline(shown) {
  const list = byId('timeline');
  const rows = shown.map((step, index) => row(step, shown.slice(0, index).findLast((earlier) => earlier.committed)));
  // Keeping the rows that stay lets a screen reader announce only the new ones.
  const differs = rows.findIndex((next, index) => !next.isEqualNode(list.children[index] ?? null));
  const kept = differs < 0 ? rows.length : differs;
  while (list.children.length > kept) list.lastElementChild?.remove();
  list.append(...rows.slice(kept));
  list.scrollTop = list.scrollHeight;
}
