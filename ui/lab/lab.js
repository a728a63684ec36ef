// Navigation. The address holds the choice, as in #isolation/phantom/wal, so a lesson can be linked.

import { fetchCatalog, server } from './api.js';
import { address, byId, define, element, prose, reporting } from './common.js';
import { openCrowd, presetCrowd } from './crowd.js';
import { openDuel, resumeDuel } from './duel.js';
import { openMatrix } from './matrix.js';
import { openOrders } from './orders.js';
import { drawSnippets } from './source.js';

/** @import { Case, Scenario } from './common.js' */

/** @type {Scenario[]} */
let scenarios = [];
/** @type {Scenario | undefined} */
let current;

/** @param {Scenario} scenario */
function openScenario(scenario) {
  current = scenario;
  document.title = `${scenario.title} · sekali lab`;
  byId('title').textContent = scenario.title;
  byId('story').textContent = scenario.story;
  byId('terminal').hidden = scenario.name !== 'flash-sale';
  openMatrix(scenario);
  openCrowd(scenario);
}

/**
 * Points the links in a `nav` at these cases. They are kept if their names are, and so is the focus.
 * @param {string} id
 * @param {[string, string][]} links Each one's name and address.
 */
function drawLinks(id, links) {
  const nav = byId(id);
  if (nav.textContent !== links.map(([name]) => name).join('')) {
    nav.replaceChildren(...links.map(([name]) => element('a', {}, name)));
  }
  links.forEach(([, href], index) => nav.children[index].setAttribute('href', href));
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
function drawNavigation(scenario, entry) {
  const levels = scenario.cases.filter((each) => each.mode?.name === entry.mode?.name);
  const modes = scenario.cases.filter((each) => each.mode && each.level === entry.level);
  drawLinks('levels', levels.map((each) => [each.level, address(scenario, each)]));
  drawLinks('modes', modes.map((each) => [each.mode?.name ?? '', address(scenario, each)]));
  const here = [`#${scenario.name}`, address(scenario, entry)];
  for (const link of document.querySelectorAll('a')) {
    link.setAttribute('aria-current', String(here.includes(link.getAttribute('href') ?? '')));
  }
}

/** @param {Case} entry */
function drawLesson({ lesson, mode, level }) {
  byId('lesson-title').textContent = lesson.title;
  byId('rule').replaceChildren(...(lesson.rule ? [element('b', {}, 'Rule: '), ...prose(lesson.rule)] : []));
  /** @type {[string, string][]} */
  const terms = mode
    ? [['This mode', mode.about], ['Happens', lesson.fails], ['Stopped by', lesson.prevents], ['Costs', lesson.costs]]
    : [['Prevents', lesson.prevents], ['Costs', lesson.costs], ['Fails', lesson.fails], ['Advice', lesson.advice ?? '']];
  define('terms', terms);
  byId('debrief').replaceChildren(...prose(lesson.debrief));
  byId('commands').textContent = [
    `curl -s -X POST '${location.origin}/reset?stock=10'`,
    `ab -k -l -p /dev/null -n 200 -c 20 ${location.origin}/purchase/${level}`,
    `curl -s ${location.origin}/verdict/${level}`,
    `curl -s ${location.origin}/metrics`,
  ].join('\n');
}

function navigate() {
  const [name, level] = location.hash.slice(1).split('/');
  const scenario = scenarios.find((each) => each.name === name) ?? scenarios[0];
  const entry =
    scenario.cases.find((each) => address(scenario, each) === location.hash) ??
    scenario.cases.find((each) => each.level === level) ??
    scenario.cases[0];
  if (scenario !== current) openScenario(scenario);
  drawNavigation(scenario, entry);
  drawLesson(entry);
  drawSnippets(scenario, entry);
  openOrders(scenario, entry);
  openDuel(scenario, entry);
}

async function start() {
  const catalog = await fetchCatalog();
  scenarios = catalog.scenarios;
  byId('backend').textContent = `real races on ${catalog.database}, locks in ${catalog.locks}`;
  drawLinks('scenarios', scenarios.map(({ name, title }) => [title, `#${name}`]));
  presetCrowd(catalog.defaults);
  addEventListener('hashchange', navigate);
  navigate();
}

server.addEventListener('back', () => {
  for (const id of ['crowd-problem', 'orders-problem']) byId(id).hidden = true;
  if (current) {
    openMatrix(current);
    resumeDuel();
  } else {
    reporting('problem', start);
  }
});

await reporting('problem', start);
