// Tables, and lists that filter and page through a route.

import { get } from './api.js';
import { button, fill, h, problem, withQuery } from './dom.js';
import { loadCurrencies } from './money.js';

const TYPING_PAUSE_MS = 200;

/**
 * Headings and how to fill their cells. A heading that starts with ">" is aligned right.
 * @template Row
 * @typedef {Record<string, (row: Row) => Child>} Columns
 */

/** @typedef {{ name: string, label: string, options?: string[], initial?: string }} Filter */

/** @param {string} heading */
const cellOf = (heading) => ({ class: heading.startsWith('>') && 'right', 'data-label': heading.replace('>', '') });

/** @type {<Row>(columns: Columns<Row>, rows: Row[]) => Node[]} */
const rowsOf = (columns, rows) =>
  rows.map((row) => h('tr', {}, ...Object.entries(columns).map(([name, show]) => h('td', cellOf(name), show(row)))));

/** @type {<Row>(columns: Columns<Row>, rows: Row[]) => HTMLElement} */
export function table(columns, rows) {
  const headings = Object.keys(columns).map((name) => h('th', { scope: 'col', ...cellOf(name) }, name.replace('>', '')));
  const grid = h('table', {}, h('thead', {}, h('tr', {}, ...headings)), h('tbody', {}, ...rowsOf(columns, rows)));
  return h('div', { class: 'card table' }, grid);
}

/** @type {(filter: Filter, value: string) => HTMLElement} */
function control({ name, label, options }, value) {
  if (!options) return h('input', { name, value, type: 'search', placeholder: label, 'aria-label': label, autocomplete: 'off' });
  const choices = options.map((option) => h('option', { selected: option === value }, option));
  return h('select', { name, 'aria-label': label }, h('option', { value: 'all' }, `Any ${label.toLowerCase()}`), ...choices);
}

/**
 * The filters are kept in the address, so that Back and a reload return to the same list.
 * @template Row
 * @param {{ path: string, fixed?: Params, filters?: Filter[], columns: Columns<Row>, empty: string }} source
 * @param {URLSearchParams} params
 */
export async function list({ path, fixed, filters = [], columns, empty }, params) {
  const results = h('div');
  const chosen = (/** @type {Filter} */ { name, initial = '' }) => params.get(name) ?? initial;
  let latest = 0;
  let pause = 0;

  /** @param {string} [cursor] */
  async function load(cursor) {
    const turn = ++latest;
    const query = filters.map((it) => [it.name, it.options && chosen(it) === 'all' ? null : chosen(it)]);
    try {
      const page = /** @type {Page<Row>} */ (await get(path, { ...fixed, ...Object.fromEntries(query), cursor }));
      // Read second, so that it has any currency that these rows brought in.
      await loadCurrencies();
      if (turn === latest) show(page, Boolean(cursor));
    } catch (error) {
      if (turn === latest) fill(results, problem(error));
    }
  }

  /** @type {(page: Page<Row>, appended: boolean) => void} */
  function show({ data, next_cursor }, appended) {
    const more = next_cursor && button('Load more', () => load(next_cursor), 'more');
    if (appended) {
      results.querySelector('tbody')?.append(...rowsOf(columns, data));
      fill(results, results.firstChild, more);
      if (more) more.focus({ preventScroll: true });
    } else {
      const filtered = filters.some((it) => chosen(it) !== (it.initial ?? ''));
      fill(results, data.length ? table(columns, data) : h('p', { class: 'card empty' }, filtered ? 'Nothing matches.' : empty), more);
    }
  }

  /** @param {Event} event */
  function refilter({ target }) {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    params.set(name, value);
    history.replaceState(null, '', withQuery(location.hash.split('?')[0], Object.fromEntries(params)));
    clearTimeout(pause);
    pause = setTimeout(() => load(), TYPING_PAUSE_MS);
  }

  await load();
  const controls = filters.map((filter) => control(filter, chosen(filter)));
  return h('section', {}, controls.length > 0 && h('search', { oninput: refilter }, ...controls), results);
}
