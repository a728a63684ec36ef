// Every level of a scenario under the same crowd, side by side.

import { pathOf, runLong } from './api.js';
import { badge, button, byId, define, element, figure, reporting } from './common.js';

/** @import { Scenario, Verdict } from './common.js' */
/**
 * @typedef {Verdict & {name: string, grade: 'held' | 'wasteful' | 'lucky' | 'broke', succeeded: number,
 *   refused: number, gave_up: number, unsold?: number, done_ms: number | null, outcome_p50_ms: number,
 *   outcome_p99_ms: number, cost: string, advice: string}} Result
 */

const form = /** @type {HTMLFormElement} */ (byId('crowd-form'));
const meter = /** @type {HTMLProgressElement} */ (byId('crowd-progress'));
/** @type {Scenario} */
let scenario;
let running = new AbortController();

/**
 * @param {string} title
 * @param {string} text
 * @param {number} scale The value that fills the track.
 * @param {Record<string, number>} parts Lengths, by class.
 */
function bar(title, text, scale, parts) {
  const fills = Object.entries(parts).map(([name, value]) => {
    const fill = element('i', { class: name });
    fill.style.width = `${(100 * Math.max(value, 0)) / (scale || 1)}%`;
    return fill;
  });
  const track = element('span', { class: 'track' }, ...fills);
  return element('div', { class: 'measure' }, element('small', {}, title), track, element('span', {}, text));
}

/** @param {Result[]} results */
function draw(results) {
  const [, counted, timeToFinish, turnedAway, timeToOutcome] = scenario.columns.map((column) => column.heading);
  const largestCount = Math.max(...results.flatMap((result) => [result.count, result.limit]));
  const longestFinish = Math.max(...results.map((result) => result.done_ms ?? 0));
  const longestOutcome = Math.max(...results.map((result) => result.outcome_p99_ms));
  const rows = results.map((result) => {
    const { count, limit, unsold, succeeded, refused, gave_up, done_ms, outcome_p50_ms: p50, outcome_p99_ms: p99 } = result;
    return element(
      'div',
      { class: `outcome is-${result.grade}` },
      element('h3', {}, result.name, badge(result.grade)),
      bar(counted, `${figure(count)} of ${figure(limit)}${unsold ? `, ${figure(unsold)} unsold` : ''}`, largestCount, {
        good: Math.min(count, limit),
        bad: count - limit,
        missing: limit - count,
      }),
      done_ms === null
        ? bar(timeToFinish, 'never', 1, { missing: 1 })
        : bar(timeToFinish, `${figure(done_ms)} ms`, longestFinish, { plain: done_ms }),
      bar(turnedAway, `${figure(refused)} / ${figure(gave_up)}`, succeeded + refused + gave_up, { faint: refused, warn: gave_up }),
      bar(timeToOutcome, `${figure(p50)} ms / ${figure(p99)} ms`, longestOutcome, { plain: p50, faint: p99 - p50 }),
      element('p', {}, result.cost, ' ', element('b', {}, result.advice)),
    );
  });
  byId('results').replaceChildren(...rows);
  byId('columns').hidden = results.length === 0;
}

/**
 * @param {boolean} racing
 * @param {string} status
 */
function show(racing, status) {
  button('race').disabled = racing;
  byId('crowd-cancel').hidden = !racing;
  meter.hidden = !racing;
  byId('crowd-status').textContent = status;
}

/** Refuses a number that is missing or out of range, by its label. */
function readSettings() {
  /** @type {Record<string, string>} */
  const settings = {};
  for (const input of form.querySelectorAll('input')) {
    if (input.disabled) continue;
    if (!input.validity.valid) {
      const range = `from ${input.min} to ${figure(Number(input.max))}`;
      throw new Error(`“${input.closest('label')?.textContent}” must be a whole number ${range}.`);
    }
    settings[input.name] = String(input.valueAsNumber);
  }
  return settings;
}

/** @param {AbortSignal} signal */
async function raceAll(signal) {
  const settings = readSettings();
  const entries = scenario.cases.filter((entry) => entry.has_crowd);
  /** @type {Result[]} */
  const results = [];
  meter.max = entries.length;
  for (const [index, entry] of entries.entries()) {
    const name = entry.mode?.name ?? entry.level;
    const racing = `Racing ${name}, ${index + 1} of ${entries.length}`;
    meter.value = index;
    show(true, `${racing}…`);
    const result = await runLong(pathOf('crowd', scenario, entry, settings), signal, ({ done, total }) => {
      meter.value = index + done / (total || 1);
      show(true, total ? `${racing}: ${figure(done)} of ${figure(total)} ${scenario.buyers_are}` : 'Waiting for another race to finish…');
    });
    results.push({ ...result, name });
    draw(results);
  }
}

/** @param {Record<string, number>} defaults */
export function presetCrowd(defaults) {
  for (const input of form.querySelectorAll('input')) input.valueAsNumber = defaults[input.name];
}

/** @param {Scenario} next */
export function openCrowd(next) {
  running.abort();
  scenario = next;
  show(false, '');
  draw([]);
  byId('crowd-problem').hidden = true;
  const what = scenario.cases[0].mode ? 'The lost update in each mode' : 'Each level in turn';
  byId('crowd-about').textContent =
    `${what}, on up to 50 connections at once, with nobody deciding the order. ` +
    'The think time is the work that a request does between its read and its write.';
  byId('buyers-label').textContent = scenario.buyers_are;
  byId('stock-label').textContent = scenario.stock_is;
  byId('stock-field').hidden = !scenario.stock_is;
  /** @type {HTMLInputElement} */ (byId('stock')).disabled = !scenario.stock_is;
  define('columns', scenario.columns.map(({ heading, meaning }) => [heading, meaning]));
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  running = new AbortController();
  const { signal } = running;
  draw([]);
  await reporting('crowd-problem', () => raceAll(signal));
  if (!signal.aborted) show(false, '');
});

byId('to-crowd').addEventListener('click', () => byId('crowd').scrollIntoView());

byId('crowd-cancel').addEventListener('click', () => {
  running.abort();
  show(false, 'Cancelled.');
});
