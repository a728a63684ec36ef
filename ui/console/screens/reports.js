// Opening balance, movements and closing balance for a range of days.

import { get } from '../api.js';
import { emptyCard, facts, fill, h, heading, section, text } from '../dom.js';
import { typesOf } from '../kinds.js';
import { t } from '../language.js';
import { Filters, column, csvButton, dateFilters, loadFailure, numbers, table } from '../list.js';
import { count, currencies, currencyChoices, exact, loadCurrencies, money } from '../money.js';
import { checkRange, dayAfter, dayText, today } from '../time.js';
import { say } from '../words.js';
import { barChart } from './chart.js';

/** What the chart draws. `sign` turns money that left the wallets into a bar. @type {{ name: string, tone: Tone, types: string[], sign: bigint }[]} */
const FLOWS = [
  { name: t('Top-ups'), tone: 'good', types: typesOf('topups'), sign: 1n },
  { name: t('Payments'), tone: 'info', types: typesOf('payments'), sign: -1n },
  { name: t('Shares'), tone: 'warn', types: typesOf('shares'), sign: 1n },
];

/** @type {(row: Activity, types: string[]) => bigint} */
export const sumOf = (row, types) => types.reduce((sum, type) => sum + exact(row.types[type]?.amount ?? 0), 0n);

/** @type {(title: string, label: string, rows: [Child, Tally][], currency: string) => Child} */
function tallies(title, label, rows, currency) {
  /** @type {Column<[Child, Tally]>[]} */
  const columns = [
    column(label, ([name]) => name),
    numbers(t('Count'), ([, tally]) => count(tally.count)),
    numbers(t('Amount'), ([, tally]) => money(tally.amount, currency, true)),
  ];
  return rows.length > 0 && section(title, table(columns, rows));
}

/** @type {(row: Activity) => [Child, Tally][]} */
const byType = ({ types }) => Object.entries(types).map(([type, tally]) => [say(type), tally]);

/** @param {ReportRow} whole */
function bySource({ funding_by_source = {}, other_sources }) {
  /** @type {[Child, Tally][]} */
  const rows = Object.entries(funding_by_source).map(([source, tally]) => [source ? text(source) : t('not recorded'), tally]);
  if (other_sources?.count) rows.push([t('all others'), other_sources]);
  return rows;
}

/** @param {ReportRow} whole */
function balances({ opening, closing, liabilities, accounts, currency }) {
  return facts('card figures totals', [
    [t('Opening balance'), money(opening, currency)],
    [t('Closing balance'), money(closing, currency)],
    [t('Of that, cash'), liabilities && money(liabilities.cash, currency)],
    [t('Of that, promotional'), liabilities && money(liabilities.promotional, currency)],
    [t('Less overdrafts'), liabilities && exact(liabilities.overdrawn) !== 0n && money(liabilities.overdrawn, currency)],
    [t('Revenue in these days'), accounts && money(exact(accounts.revenue.closing) - exact(accounts.revenue.opening), currency)],
  ]);
}

/** @type {(whole: ReportRow, periods: ReportRow[], by: string) => Child[]} */
function report(whole, periods, by) {
  const { currency } = whole;
  const title = by === 'month' ? t('By month') : t('By day');
  const nameOf = (/** @type {ReportRow} */ { from }) => dayText(from, by === 'month' ? { year: 'numeric', month: 'short' } : undefined);
  const flows = FLOWS.filter(({ types }) => sumOf(whole, types) !== 0n);
  const series = flows.map(({ name, tone, types, sign }) => ({ name, tone, amounts: periods.map((row) => sign * sumOf(row, types)) }));
  const charted = flows.flatMap(({ types }) => types);
  const others = Object.keys(whole.types).filter((type) => !charted.includes(type));

  /** @type {(name: string, types: string[]) => Column<ReportRow>} */
  const flowColumn = (name, types) => numbers(name, (row) => money(sumOf(row, types), currency, true));
  /** @type {Column<ReportRow>[]} */
  const columns = [
    column(by === 'month' ? t('Month') : t('Day'), nameOf),
    ...flows.map(({ name, types }) => flowColumn(name, types)),
    ...(others.length > 0 ? [flowColumn(t('Other'), others)] : []),
    numbers(t('Closing balance'), (row) => money(row.closing, currency)),
  ];
  const active = periods.filter((row) => Object.keys(row.types).length > 0);
  return [
    balances(whole),
    series.length > 0 && barChart(title, periods.map(nameOf), series, currency),
    tallies(t('Into and out of wallets'), t('Type'), byType(whole), currency),
    whole.accounts && tallies(t('Into and out of revenue'), t('Type'), byType(whole.accounts.revenue), currency),
    tallies(t('Paid in, by source'), t('Source'), bySource(whole), currency),
    active.length > 0 ? section(title, table(columns, active)) : emptyCard(t('No money moved in these days.')),
  ];
}

/** @type {View} */
export async function reports(params) {
  await loadCurrencies();
  const filters = new Filters(
    [
      { name: 'user_id', label: t('Exact user id') },
      { name: 'currency', label: t('Currency'), options: currencyChoices(), initial: currencies[0].code },
      { name: 'by', label: t('Period'), options: [['day', t('By day')], ['month', t('By month')]], initial: 'day' },
      ...dateFilters({ from: `${today().slice(0, 8)}01`, to: today() }),
    ],
    params,
  );
  const results = h('section');
  let latest = 0;

  /** @returns {Values} */
  function query() {
    const { values } = filters;
    checkRange(values.from, values.to);
    return { ...values, to: dayAfter(values.to) };
  }

  async function load() {
    const turn = ++latest;
    try {
      const { by, ...range } = query();
      const [whole, periods] = await Promise.all([get('reports/summary', range), get('reports/summary', { ...range, by })]);
      if (turn === latest) fill(results, ...(whole.data.length ? report(whole.data[0], periods.data, by) : [emptyCard(t('Nothing matches.'))]));
    } catch (error) {
      if (turn === latest) fill(results, loadFailure(error, load));
    }
  }

  const download = csvButton(() => {
    const { currency, from, to } = filters.values;
    return { path: 'reports/summary.csv', query: query(), name: `${t('Report')} ${currency} ${from} ${to}` };
  });
  await load();
  return [heading(t('Reports')), filters.bar(load, download), results];
}
