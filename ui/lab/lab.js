// Navigation. The address holds the choice, as in #isolation/phantom/wal, so a lesson can be linked.

import { badge, byId, call, element, prose, race, reporting } from './common.js';
import { openCrowd, presetCrowd } from './crowd.js';
import { openDuel } from './duel.js';

/** @import { Case, Duel, Scenario } from './common.js' */

/** @type {Record<string, string>} */
const FRICTION = { wait: 'by waiting', abort: 'by an abort', free: 'at no cost' };

/** @type {Scenario[]} */
let scenarios = [];
/** @type {Scenario | undefined} */
let current;

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
const address = (scenario, entry) => `#${[scenario.name, entry.level, entry.mode?.name].filter(Boolean).join('/')}`;

/**
 * A table of modes against anomalies. Each cell is filled by running its duel.
 * @param {Scenario} scenario
 */
function matrix(scenario) {
  const levels = [...new Set(scenario.cases.map((entry) => entry.level))];
  const links = scenario.cases.map((entry) => element('a', { href: address(scenario, entry) }, '…'));
  const heading = (/** @type {string} */ scope, text = '') => element('th', { scope }, text.replaceAll('-', ' '));
  const table = element('table', {}, element('tr', {}, ...['mode', ...levels].map((name) => heading('col', name))));
  for (let first = 0; first < links.length; first += levels.length) {
    const cells = links.slice(first, first + levels.length).map((link) => element('td', {}, link));
    table.append(element('tr', {}, heading('row', scenario.cases[first].mode?.name), ...cells));
  }
  reporting('problem', async () => {
    for (const [index, entry] of scenario.cases.entries()) {
      /** @type {Duel} */
      const duel = await race('duel', scenario, entry);
      if (!table.isConnected) return;
      links[index].replaceChildren(badge(duel.safe), element('small', {}, duel.safe ? FRICTION[duel.friction] : ''));
    }
  });
  return table;
}

/** @param {Scenario} scenario */
function openScenario(scenario) {
  current = scenario;
  document.title = `${scenario.title} · sekali lab`;
  byId('title').textContent = scenario.title;
  byId('story').textContent = scenario.story;
  byId('schema').textContent = scenario.schema.replace('{stock}', '1');
  byId('terminal').hidden = scenario.name !== 'flash-sale';
  const link = (/** @type {Case} */ entry) => element('a', { href: address(scenario, entry) }, entry.level);
  byId('levels').replaceChildren(...(scenario.cases[0].mode ? [matrix(scenario)] : scenario.cases.map(link)));
  openCrowd(scenario);
}

function navigate() {
  const scenario = scenarios.find(({ name }) => location.hash.split('/')[0] === `#${name}`) ?? scenarios[0];
  const entry = scenario.cases.find((each) => address(scenario, each) === location.hash) ?? scenario.cases[0];
  if (scenario !== current) openScenario(scenario);
  const here = [`#${scenario.name}`, address(scenario, entry)];
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', String(here.includes(link.getAttribute('href') ?? '')));
  }
  const { title, prevents, costs, fails } = entry.lesson;
  byId('lesson-title').textContent = title;
  byId('mode').textContent = entry.mode ? `Mode ${entry.mode.name}. ${entry.mode.about}` : '';
  const terms = entry.mode
    ? { 'Stopped by': prevents, Costs: costs, Happens: fails }
    : { Prevents: prevents, Costs: costs, Fails: fails };
  byId('lesson').replaceChildren(
    ...Object.entries(terms).flatMap(([term, text]) => [element('dt', {}, term), element('dd', {}, ...prose(text))]),
  );
  byId('commands').textContent = [
    `curl -s -X POST '${location.origin}/reset?stock=10'`,
    `ab -k -l -p /dev/null -n 200 -c 20 ${location.origin}/purchase/${entry.level}`,
    `curl -s ${location.origin}/verdict/${entry.level}`,
    `curl -s ${location.origin}/metrics`,
  ].join('\n');
  openDuel(scenario, entry);
}

await reporting('problem', async () => {
  const catalog = await call('GET', '/scenarios');
  scenarios = catalog.scenarios;
  byId('backend').textContent = `real races on ${catalog.database}, locks in ${catalog.locks}`;
  byId('scenarios').append(...scenarios.map(({ name, title }) => element('a', { href: `#${name}` }, title)));
  presetCrowd(catalog.defaults);
  addEventListener('hashchange', navigate);
  navigate();
});
