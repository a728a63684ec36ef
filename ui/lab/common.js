/**
 * @typedef {{file: string, text: string}} Source
 * @typedef {{title: string, rule: string | null, prevents: string, costs: string, fails: string,
 *   advice: string | null, debrief: string}} Lesson
 * @typedef {{level: string, mode: {name: string, about: string} | null, has_crowd: boolean, racers: string[],
 *   lesson: Lesson, source: Source, snippets: {sql: string, laravel: string}}} Case
 * @typedef {{name: string, title: string, story: string, buyers_are: string, stock_is: string | null,
 *   columns: {heading: string, meaning: string}[], schema: string, helpers: Source[], cases: Case[]}} Scenario
 * @typedef {{safe: boolean, summary: string, count: number, limit: number}} Verdict
 * @typedef {{turn: number, racer: string, kind: string, action: string, result: string, file: string,
 *   line: number, committed: Record<string, number> | null}} Step
 * @typedef {Verdict & {order: string, choices: (string | null)[][], events: Step[], friction: string,
 *   explanation: {what_happened: string, why: string}}} Duel
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const button = (id) => /** @type {HTMLButtonElement} */ (byId(id));

/**
 * Strings become text nodes, never markup.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * Sets what stands between backticks as code.
 * @param {string} text
 */
export const prose = (text) => text.split('`').map((part, index) => (index % 2 ? element('code', {}, part) : part));

/**
 * Fills a description list.
 * @param {string} id
 * @param {[string, string][]} terms
 */
export function define(id, terms) {
  const entries = terms.flatMap(([term, text]) => [element('dt', {}, term), element('dd', {}, ...prose(text))]);
  byId(id).replaceChildren(...entries);
}

/** @param {number} value */
export const figure = (value) => value.toLocaleString('en', value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });

const BADGES = { held: '✓ held', broke: '✗ broke', lucky: '? lucky', wasteful: '! wasteful' };

/** @param {keyof typeof BADGES} grade */
export const badge = (grade) => element('b', { class: `badge ${grade}` }, BADGES[grade]);

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
export const address = (scenario, entry) => `#${[scenario.name, entry.level, entry.mode?.name].filter(Boolean).join('/')}`;

/**
 * Runs `work`, and shows its error, if any, in the element with this id. A cancel is not an error.
 * @param {string} id
 * @param {() => Promise<void>} work
 */
export async function reporting(id, work) {
  const notice = byId(id);
  notice.hidden = true;
  try {
    await work();
  } catch (caught) {
    const error = /** @type {Error} */ (caught);
    if (error.name === 'AbortError') return;
    notice.textContent = error.message;
    notice.hidden = false;
  }
}
