// The isolation modes against the anomalies. Each cell is filled by running its duel.

import { runDuel } from './api.js';
import { address, badge, byId, element, reporting } from './common.js';

/** @import { Scenario } from './common.js' */

/** @type {Record<string, string>} */
const FRICTION = { wait: 'by waiting', abort: 'by an abort', free: 'at no cost' };

/**
 * @param {string} scope
 * @param {string} name
 */
const heading = (scope, name) => element('th', { scope }, name.replaceAll('-', ' '));

/** @param {Scenario} scenario */
export function openMatrix(scenario) {
  const hasModes = scenario.cases[0].mode !== null;
  byId('matrix').hidden = !hasModes;
  byId('matrix-table').replaceChildren();
  if (!hasModes) return;

  const levels = [...new Set(scenario.cases.map((entry) => entry.level))];
  const links = scenario.cases.map((entry) => element('a', { href: address(scenario, entry) }, '…'));
  const table = element('table', {}, element('tr', {}, ...['mode', ...levels].map((name) => heading('col', name))));
  for (let first = 0; first < links.length; first += levels.length) {
    const cells = links.slice(first, first + levels.length).map((link) => element('td', {}, link));
    table.append(element('tr', {}, heading('row', scenario.cases[first].mode?.name ?? ''), ...cells));
  }
  for (const link of links) link.addEventListener('click', () => scrollTo(0, 0));
  byId('matrix-table').append(table);

  reporting('problem', async () => {
    for (const [index, entry] of scenario.cases.entries()) {
      const duel = await runDuel(scenario, entry);
      if (!table.isConnected) return;
      const how = element('small', {}, duel.safe ? FRICTION[duel.friction] : '');
      links[index].replaceChildren(badge(duel.safe ? 'held' : 'broke'), how);
    }
  });
}
