// The timeline. The server runs a whole duel and the page reveals it move by move. A move that
// leaves the order on record runs the duel again, for real, with the new order.

import { badge, button, byId, element, prose, race, reporting } from './common.js';
import { drawSource } from './source.js';

/** @import { Case, Duel, Scenario, Step } from './common.js' */

const RACERS = ['A', 'B'];

/** @type {{scenario: Scenario, entry: Case, duel: Duel, dangerous: Duel, moves: number} | undefined} */
let game;
let pending = Promise.resolve();

/**
 * Queues a change, so that quick clicks apply in order even when some need the server.
 * @param {() => Promise<void> | void} change
 */
function act(change) {
  pending = pending.then(() =>
    reporting('problem', async () => {
      await change();
      draw();
      if (game?.moves) byId('tail').scrollIntoView({ block: 'nearest' });
    }),
  );
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
export function openDuel(scenario, entry) {
  act(async () => {
    game = undefined;
    draw();
    const duel = await race('duel', scenario, entry);
    game = { scenario, entry, duel, dangerous: duel, moves: 0 };
  });
}

/** @param {string} racer */
function move(racer) {
  act(async () => {
    if (!game?.duel.choices[game.moves]?.[RACERS.indexOf(racer)]) return;
    const order = game.duel.order.slice(0, game.moves) + racer;
    if (!game.duel.order.startsWith(order)) game.duel = await race('duel', game.scenario, game.entry, { order });
    game.moves += 1;
  });
}

/** @param {number} distance */
function seek(distance) {
  act(() => {
    if (!game) return;
    game.moves = Math.min(Math.max(game.moves + distance, 0), game.duel.order.length);
    if (game.dangerous.order.startsWith(game.duel.order.slice(0, game.moves))) game.duel = game.dangerous;
  });
}

/**
 * @param {Step} step
 * @param {Step | undefined} previous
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
function drawTimeline(shown) {
  const list = byId('timeline');
  const rows = shown.map((step, index) => row(step, shown.slice(0, index).findLast((earlier) => earlier.committed)));
  // Keeping the rows that stay lets a screen reader announce only the new ones.
  const differs = rows.findIndex((next, index) => !next.isEqualNode(list.children[index] ?? null));
  const kept = differs < 0 ? rows.length : differs;
  while (list.children.length > kept) list.lastElementChild?.remove();
  list.append(...rows.slice(kept));
}

function draw() {
  byId('duel').setAttribute('aria-busy', String(!game));
  const { duel, moves = 0 } = game ?? {};
  const over = moves === duel?.order.length;
  const shown = duel?.events.filter((step) => step.turn <= moves) ?? [];
  drawTimeline(shown);
  byId('moves').hidden = over;
  RACERS.forEach((racer, lane) => {
    const next = duel?.choices[moves]?.[lane];
    const finished = shown.some((step) => step.racer === racer && step.kind === 'answer');
    const idle = finished ? 'has finished' : 'is waiting';
    const control = button(`move-${racer}`);
    control.disabled = !next;
    control.replaceChildren(element('b', {}, next ? `Move ${racer}` : `${racer} ${idle}`), element('code', {}, next ?? ''));
  });
  button('next').disabled = button('finish').disabled = !game || over;
  button('back').disabled = button('restart').disabled = moves === 0;
  byId('verdict').replaceChildren();
  if (!game) return;

  const { scenario, entry, dangerous } = game;
  const own = game.duel !== dangerous;
  if (over) {
    const lucky = game.duel.safe && !dangerous.safe;
    const debrief = lucky ? 'That order was harmless, which is why this bug passes tests. Another order breaks it.' : entry.lesson.debrief;
    byId('verdict').append(
      element('p', {}, badge(game.duel.safe), ' ', element('b', {}, game.duel.summary), ', says the database.'),
      element('p', {}, ...prose(debrief)),
    );
  }
  byId('hint').textContent = own
    ? `Your order so far: ${game.duel.order.slice(0, moves)}. Each new order is run afresh on the database.`
    : 'Next step follows the most dangerous order. Or move A and B yourself, and try to break it.';
  const used = (/** @type {{file: string}} */ { file }) => dangerous.events.some((step) => step.file === file);
  const helpers = scenario.helpers.filter((helper) => helper.file !== entry.source.file && used(helper));
  drawSource([entry.source, ...helpers], shown);
}

/** @type {Record<string, () => void>} */
const KEYS = { ArrowRight: () => seek(1), ArrowLeft: () => seek(-1), a: () => move('A'), b: () => move('B') };

for (const [id, distance] of Object.entries({ next: 1, back: -1, finish: Infinity, restart: -Infinity })) {
  byId(id).addEventListener('click', () => seek(distance));
}
for (const racer of RACERS) byId(`move-${racer}`).addEventListener('click', () => move(racer));
document.addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLInputElement || event.altKey || event.ctrlKey || event.metaKey) return;
  KEYS[event.key]?.();
});
