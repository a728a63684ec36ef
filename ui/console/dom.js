// Builds nodes. Strings only ever become text, so nothing that a user wrote can become markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, unknown>} attributes Functions are listeners; false and null are left out.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), (event) => value(event));
    else if (isShown(value)) element.setAttribute(name, value === true ? '' : String(value));
  }
  return fill(element, ...children);
}

/** @param {unknown} value */
const isShown = (value) => value !== false && value !== null && value !== undefined;

/** @type {<E extends Element>(element: E, ...children: Child[]) => E} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter(isShown).map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Record<string, unknown>, ...children: Child[]) => HTMLElementTagNameMap[T]} */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, unknown>, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(path: string, params?: Params) => string} */
export function withQuery(path, params = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value) query.set(name, value);
  return query.size ? `${path}?${query}` : path;
}

/** @type {(text: Child, view: string, params?: Params) => Node} */
export const link = (text, view, params) => h('a', { href: withQuery(`#${view}`, params) }, text);

/** Isolates a user's text, so that right-to-left marks in it cannot reorder what stands beside it. @param {string | null} words */
export const text = (words) => words && h('bdi', {}, words);

/** @type {(user_id: string, currency?: string) => Node} */
export const walletLink = (user_id, currency) => link(text(user_id), 'wallet', { user_id, currency });

/** @type {(id: string, label?: string) => Node} */
export const transactionLink = (id, label = id) => link(h('code', {}, label.replace(/_0+/, '_…')), 'transaction', { id });

/** @type {(label: string, onclick: () => unknown, look?: string) => HTMLButtonElement} */
export const button = (label, onclick, look) => h('button', { type: 'button', class: look, onclick }, label);

/** @type {Record<string, string[]>} */
const TONES = {
  good: ['topup', 'active', 'on sale', 'succeeded', 'delivered', 'applied', 'balanced', 'live'],
  warn: ['refund', 'refunded', 'queued', 'pending', 'unapplied', 'sold out', 'in debt'],
  bad: ['frozen', 'failed', 'parked', 'unbalanced', 'no answer'],
};

/** @type {(word: string, tone?: string) => Node} */
export const badge = (word, tone = Object.keys(TONES).find((name) => TONES[name].includes(word))) =>
  h('span', { class: `badge ${tone ?? ''}` }, word.replaceAll('_', ' '));

const CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {string | null} utc */
export const time = (utc) => utc && h('time', { datetime: utc, title: utc }, CLOCK.format(new Date(utc)));

/** @param {unknown} value */
export const json = (value) => h('pre', {}, JSON.stringify(value, null, 2));

/** A line with a quieter one beneath it. @type {(first: Child, second: Child) => Node} */
export const stacked = (first, second) => h('div', {}, first, h('small', {}, second));

/** @type {(title: Child, ...rest: Child[]) => Node} */
export const heading = (title, ...rest) => h('header', {}, h('h1', {}, title), ...rest);

/** @type {(...buttons: Child[]) => Node} */
export const actions = (...buttons) => h('div', { class: 'actions' }, ...buttons);

/** Names and their values, without those that have none. @type {(look: string, values: Record<string, Child>) => Node} */
export function facts(look, values) {
  const shown = Object.entries(values).filter(([, value]) => isShown(value));
  return h('dl', { class: look }, ...shown.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const problem = (error) => h('p', { class: 'problem', role: 'alert' }, messageOf(error));

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  fill(byId('toast'), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId('toast')), 6000);
}
