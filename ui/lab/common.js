/**
 * @typedef {{file: string, text: string}} Source
 * @typedef {{title: string, prevents: string, costs: string, fails: string, debrief: string}} Lesson
 * @typedef {{level: string, mode: {name: string, about: string} | null, has_crowd: boolean,
 *   lesson: Lesson, source: Source}} Case
 * @typedef {{name: string, title: string, story: string, buyers_are: string, stock_is: string | null,
 *   counts: string, schema: string, helpers: Source[], cases: Case[]}} Scenario
 * @typedef {{safe: boolean, summary: string, count: number, limit: number}} Verdict
 * @typedef {{turn: number, racer: string, kind: string, action: string, result: string, file: string,
 *   line: number, committed: Record<string, number> | null}} Step
 * @typedef {Verdict & {order: string, choices: (string | null)[][], events: Step[], friction: string}} Duel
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

/** @param {boolean} safe */
export const badge = (safe) => element('b', { class: `badge ${safe ? 'held' : 'broke'}` }, safe ? '✓ held' : '✗ broke');

/**
 * @param {string} method
 * @param {string} path
 */
export async function call(method, path) {
  const response = await fetch(path, { method }).catch(() => {
    throw new Error('The lab does not answer. Is "sekali lab serve" still running?');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail);
  return body;
}

/**
 * @param {'duel' | 'crowd'} view
 * @param {Scenario} scenario
 * @param {Case} entry
 * @param {Record<string, string>} options
 */
export function race(view, scenario, entry, options = {}) {
  const query = new URLSearchParams(entry.mode ? { ...options, mode: entry.mode.name } : options);
  return call('POST', `/${view}/${scenario.name}/${entry.level}?${query}`);
}

/**
 * Runs `work`, and shows its error, if any, in the element with this id.
 * @param {string} id
 * @param {() => Promise<void>} work
 */
export async function reporting(id, work) {
  const notice = byId(id);
  notice.hidden = true;
  try {
    await work();
  } catch (error) {
    notice.textContent = /** @type {Error} */ (error).message;
    notice.hidden = false;
  }
}
