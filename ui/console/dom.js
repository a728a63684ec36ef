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
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) if (value) query.append(name, value);
  }
  return query.size ? `${path}?${query}` : path;
}

/** @type {(text: Child, view: string, params?: Params) => Node} */
export const link = (text, view, params) => h('a', { href: withQuery(`#${view}`, params) }, text);

/** Isolates a user's text, so that right-to-left marks in it cannot reorder what stands beside it. @param {string | null} words */
export const text = (words) => words && h('bdi', {}, words);

/** @param {string} id */
export const code = (id) => h('code', {}, id);

/** @param {Child[]} children */
export const quiet = (...children) => h('p', { class: 'quiet' }, ...children);

/** @type {(tone: Tone, ...children: Child[]) => HTMLElement} */
export const notice = (tone, ...children) => h('div', { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status' }, ...children);

/** @param {Child[]} children */
export const emptyCard = (...children) => h('p', { class: 'card empty' }, ...children);

/** @type {(label: string, onclick: () => unknown, look?: string) => HTMLButtonElement} */
export const button = (label, onclick, look) => h('button', { type: 'button', class: look, onclick }, label);

/** @type {(words: string, tone?: Tone) => Node} */
export const badge = (words, tone) => h('span', { class: `badge ${tone ?? ''}` }, words);

/** @param {unknown} value */
export const json = (value) => h('pre', {}, JSON.stringify(value, null, 2));

/** A line with quieter ones beneath it. @type {(first: Child, ...rest: Child[]) => Node} */
export const stacked = (first, ...rest) => h('div', {}, first, ...rest.filter(isShown).map((line) => h('small', {}, line)));

/** @param {Child[]} children */
export const inline = (...children) => h('div', { class: 'inline' }, ...children);

/** @type {(title: Child, ...rest: Child[]) => Node} */
export const heading = (title, ...rest) => h('header', {}, h('h1', {}, title), ...rest);

/** @type {(title: string, ...children: Child[]) => Node} */
export const section = (title, ...children) => h('section', {}, h('h2', {}, title), ...children);

/** @type {(...buttons: Child[]) => HTMLElement} */
export const actions = (...buttons) => h('div', { class: 'actions' }, ...buttons);

/** Names and their values, without those that have none. @type {(look: string, values: [string, Child][]) => Node} */
export function facts(look, values) {
  const shown = values.filter(([, value]) => isShown(value));
  return h('dl', { class: look }, ...shown.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

let toastTimer = 0;

/** An empty message clears the last one. @param {string} message */
export function toast(message) {
  byId('toast').textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId('toast')), 6000);
}
