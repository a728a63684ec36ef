// Every level of a scenario under the same crowd, side by side.

import { badge, button, byId, element, race, reporting } from './common.js';

/** @import { Scenario, Verdict } from './common.js' */
/**
 * @typedef {Verdict & {name: string, succeeded: number, refused: number, gave_up: number, retries: number,
 *   per_second: number, p50_ms: number, p99_ms: number}} Result
 */

const form = /** @type {HTMLFormElement} */ (byId('crowd-form'));
/** @type {Scenario} */
let scenario;
/** Counts the times the results were cleared, so that a late answer can tell it is unwanted. */
let round = 0;

/** @param {number} value */
const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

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
  const most = (/** @type {(result: Result) => number} */ value) => Math.max(...results.map(value));
  const rows = results.map((result) => {
    const { count, limit, succeeded, refused, gave_up, retries, per_second, p50_ms, p99_ms } = result;
    const answers = Object.entries({ ok: succeeded, refused, 'gave up': gave_up, retries }).filter(([, n]) => n > 0);
    return element(
      'div',
      { class: 'outcome' },
      element('h3', {}, result.name, badge(result.safe)),
      bar(`${scenario.counts}: ${count} of ${limit}`, result.summary, most((r) => Math.max(r.count, r.limit)), {
        good: Math.min(count, limit),
        bad: count - limit,
        missing: limit - count,
      }),
      bar('answers', answers.map(([name, n]) => `${n} ${name}`).join(', '), succeeded + refused + gave_up, {
        plain: succeeded,
        faint: refused,
        warn: gave_up,
      }),
      bar('throughput', `${figure(per_second)} requests/s`, most((r) => r.per_second), { plain: per_second }),
      bar('latency', `p50 ${figure(p50_ms)} ms, p99 ${figure(p99_ms)} ms`, most((r) => r.p99_ms), {
        plain: p50_ms,
        faint: p99_ms - p50_ms,
      }),
    );
  });
  byId('results').replaceChildren(...rows);
}

/** @param {boolean} racing */
function clear(racing) {
  round += 1;
  byId('results').replaceChildren();
  byId('crowd-problem').hidden = true;
  button('race').disabled = racing;
}

/** @param {Record<string, number>} defaults */
export function presetCrowd(defaults) {
  for (const input of form.querySelectorAll('input')) input.valueAsNumber = defaults[input.name];
}

/** @param {Scenario} next */
export function openCrowd(next) {
  scenario = next;
  clear(false);
  const what = scenario.cases[0].mode ? 'The lost update in each mode' : 'Each level in turn';
  byId('crowd-about').textContent =
    `${what}, on up to 50 connections at once, with nobody deciding the order. ` +
    'The think time is the work that a request does between its read and its write.';
  byId('buyers-label').textContent = scenario.buyers_are;
  byId('stock-label').textContent = scenario.stock_is;
  byId('stock-field').hidden = !scenario.stock_is;
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  clear(true);
  const mine = round;
  const options = Object.fromEntries([...form.querySelectorAll('input')].map((input) => [input.name, String(input.valueAsNumber)]));
  await reporting('crowd-problem', async () => {
    /** @type {Result[]} */
    const results = [];
    for (const entry of scenario.cases.filter(({ has_crowd }) => has_crowd)) {
      const result = await race('crowd', scenario, entry, options);
      if (mine !== round) return;
      results.push({ ...result, name: entry.mode?.name ?? entry.level });
      draw(results);
    }
  });
  if (mine === round) button('race').disabled = false;
});
