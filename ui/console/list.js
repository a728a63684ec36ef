// Tables, and lists that filter and page through a route.

import { get, getFile, isOutage } from './api.js';
import { button, emptyCard, fill, h, notice, toast, withQuery } from './dom.js';
import { DATE, select } from './fields.js';
import { language, t } from './language.js';
import { loadCurrencies } from './money.js';
import { messageOf } from './refusals.js';
import { checkRange, dayAfter, startOf } from './time.js';

const TYPING_PAUSE_MS = 200;
const RETRY_MS = 3000;
const ANY = 'all';

/**
 * @template Row
 * @typedef {{ heading: string, show: (row: Row) => Child, look?: string }} Column
 */

/**
 * @typedef {object} Filter
 * @property {string} name
 * @property {string} label
 * @property {Choice[]} [options]
 * @property {string} [any] The label of the option that filters nothing out.
 * @property {string} [initial]
 * @property {boolean} [isDate]
 */

/** @type {<Row>(heading: string, show: (row: Row) => Child) => Column<Row>} */
export const column = (heading, show) => ({ heading, show });

/** @type {<Row>(heading: string, show: (row: Row) => Child) => Column<Row>} */
export const numbers = (heading, show) => ({ heading, show, look: 'right' });

/** @type {<Row>(show: (row: Row) => Child[]) => Column<Row>} */
export const buttons = (show) => ({ heading: '', show: (row) => h('div', { class: 'actions' }, ...show(row)), look: 'buttons' });

/** @type {<Row>(columns: Column<Row>[], rows: Row[]) => Node[]} */
const rowsOf = (columns, rows) =>
  rows.map((row) => h('tr', {}, ...columns.map(({ heading, show, look }) => h('td', { class: look, 'data-label': heading }, show(row)))));

/** @type {<Row>(columns: Column<Row>[], rows: Row[]) => HTMLElement} */
export function table(columns, rows) {
  const headings = columns.map(({ heading, look }) => h('th', { scope: 'col', class: look }, heading));
  const grid = h('table', {}, h('thead', {}, h('tr', {}, ...headings)), h('tbody', {}, ...rowsOf(columns, rows)));
  return h('div', { class: 'card table' }, grid);
}

/** Says that something could not be loaded. After an outage it tries again by itself. @type {(error: unknown, retry: () => void) => Node} */
export function loadFailure(error, retry) {
  const shown = notice('bad', messageOf(error), isOutage(error) && button(t('Try again'), retry));
  if (isOutage(error)) setTimeout(() => shown.isConnected && retry(), RETRY_MS);
  return shown;
}

/** @type {(initial?: { from: string, to: string }) => Filter[]} */
export const dateFilters = (initial) => [
  { name: 'from', label: t('First day'), isDate: true, initial: initial?.from },
  { name: 'to', label: t('Last day'), isDate: true, initial: initial?.to },
];

/** The controls above a list. They are kept in the address, so that Back and a reload return to the same list. */
export class Filters {
  /** @param {Filter[]} filters @param {URLSearchParams} params */
  constructor(filters, params) {
    this.filters = filters;
    this.params = params;
  }

  /** @param {Filter} filter */
  chosen({ name, initial = '' }) {
    return this.params.get(name)?.trim() || initial;
  }

  /** @returns {Values} */
  get values() {
    return Object.fromEntries(this.filters.map((it) => [it.name, it.any && this.chosen(it) === ANY ? '' : this.chosen(it)]));
  }

  get areUntouched() {
    return this.filters.every((it) => this.chosen(it) === (it.initial ?? ''));
  }

  /** @param {Filter} filter */
  control(filter) {
    const { name, label, options, any, isDate } = filter;
    const value = this.chosen(filter);
    if (options) return select(name, any ? [[ANY, any], ...options] : options, value, { 'aria-label': label });
    if (isDate) return h('label', {}, label, h('input', { name, value, ...DATE }));
    return h('input', { name, value, type: 'search', placeholder: label, 'aria-label': label, autocomplete: 'off', autocapitalize: 'none' });
  }

  /** @param {() => void} onchange @param {Child} [extra] */
  bar(onchange, extra) {
    let pause = 0;
    const oninput = (/** @type {Event} */ { target }) => {
      const { name, value, validity } = /** @type {HTMLInputElement} */ (target);
      // A year that is half typed is not meant yet.
      if (!validity.valid) return;
      this.params.set(name, value);
      history.replaceState(null, '', withQuery(location.hash.split('?')[0], Object.fromEntries(this.params)));
      clearTimeout(pause);
      pause = setTimeout(onchange, TYPING_PAUSE_MS);
    };
    const controls = (/** @type {boolean} */ areDates) => this.filters.filter((it) => Boolean(it.isDate) === areDates).map((it) => this.control(it));
    return h('search', { oninput }, ...controls(false), h('div', { class: 'days' }, ...controls(true)), extra);
  }
}

/** Saves what `source` names at the time of the click. @type {(source: () => { path: string, query: Params, name: string }) => Node} */
export function csvButton(source) {
  const download = button(t('Download CSV'), async () => {
    download.disabled = true;
    try {
      const { path, query, name } = source();
      const href = URL.createObjectURL(await getFile(path, { ...query, locale: language }));
      h('a', { href, download: `${name}.csv` }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      toast(`${t('Nothing was downloaded.')} ${messageOf(error)}`);
    }
    download.disabled = false;
  });
  return download;
}

/**
 * Rows of a route, a page at a time. `load` starts again from the first page.
 * @template Row
 * @param {object} source
 * @param {string} source.path
 * @param {() => Params} source.query
 * @param {(rows: Row[]) => HTMLElement} source.first
 * @param {(shown: Element, rows: Row[]) => void} source.further Adds rows to what `first` made.
 */
export function pages({ path, query, first, further }) {
  const [results, footer] = [h('div'), h('div', { class: 'more' })];
  let latest = 0;

  /** @param {Params} [next] The query of a further page. */
  async function load(next) {
    const turn = ++latest;
    try {
      const asked = next ?? query();
      const { data, next_cursor: cursor } = await get(path, asked);
      // Read second, so that it has any currency that these rows brought in.
      await loadCurrencies();
      if (turn !== latest) return;
      if (next) further(results.children[0], data);
      else fill(results, first(data));
      const hadFocus = footer.contains(document.activeElement);
      fill(footer, cursor && button(t('Load more'), () => load({ ...asked, cursor })));
      if (hadFocus) footer.querySelector('button')?.focus({ preventScroll: true });
    } catch (error) {
      if (turn !== latest) return;
      // Earlier pages are still right. Rows of other filters are not.
      if (!next) fill(results);
      fill(footer, loadFailure(error, () => load(next)));
    }
  }

  return { element: h('section', {}, results, footer), load: () => load() };
}

/**
 * @template Row
 * @typedef {object} Source
 * @property {string} path
 * @property {Params} [fixed]
 * @property {Filter[]} [filters] Besides the range of days, which every list has.
 * @property {Column<Row>[]} columns
 * @property {string} empty
 * @property {{ path: string, name: string }} [csv] A route that takes the same filters.
 */

/** @template Row @param {Source<Row>} source @param {URLSearchParams} params */
export async function list({ path, fixed, filters: own = [], columns, empty, csv }, params) {
  const filters = new Filters([...own, ...dateFilters()], params);

  /** @returns {Params} */
  function query() {
    const { from, to, ...others } = filters.values;
    checkRange(from, to);
    return { ...fixed, ...others, from: from && startOf(from), to: to && startOf(dayAfter(to)) };
  }

  const { element, load } = pages({
    path,
    query,
    first: (/** @type {Row[]} */ rows) => (rows.length > 0 ? table(columns, rows) : emptyCard(filters.areUntouched ? empty : t('Nothing matches.'))),
    further: (shown, rows) => shown.querySelector('tbody')?.append(...rowsOf(columns, rows)),
  });
  await load();
  return h('section', {}, filters.bar(load, csv && csvButton(() => ({ ...csv, query: query() }))), element);
}
