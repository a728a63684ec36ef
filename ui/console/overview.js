// What is happening now, what needs a person, and where the money is.

import { get } from './api.js';
import { chart } from './chart.js';
import { badge, facts, fill, h, heading, link } from './dom.js';
import { table } from './list.js';
import { live } from './metrics.js';
import { exact, loadCurrencies, money } from './money.js';
import { TRANSACTION_COLUMNS } from './transactions.js';

const DAY_MS = 86_400_000;
const MOST_COUNTED = '99';
/** Totals cost the database more than metrics do. */
const SCRAPES_PER_RELOAD = 5;

/** @type {Parameters<typeof chart>[0][]} */
const CHARTS = [
  { title: 'Throughput', unit: 'operations/s', tone: 'good', lines: ['operations'] },
  { title: 'Request latency', unit: 'ms p99', tone: 'info', lines: ['p99', 'median'] },
  { title: 'Replays', unit: 'duplicates/s', tone: 'warn', lines: ['replays'] },
  { title: 'Refusals', unit: 'refusals/s', tone: 'bad', lines: ['refusals'] },
];

/** @type {{ label: string, view: string, path: string, query: Params, counts?: (row: Anomaly) => boolean }[]} */
const WORRIES = [
  { label: 'Unapplied notifications', view: 'notifications', path: 'gateway-notifications', query: { status: 'unapplied' } },
  { label: 'Failed deliveries', view: 'webhooks', path: 'webhook-deliveries', query: { status: 'failed' } },
  { label: 'Parked jobs', view: 'jobs', path: 'jobs', query: { status: 'parked' } },
  {
    label: 'Anomalies in 24 hours',
    view: 'anomalies',
    path: 'events',
    query: { type: 'anomaly.*' },
    counts: ({ timestamp }) => Date.now() - Date.parse(timestamp) < DAY_MS,
  },
];

/** @param {typeof WORRIES[0]} worry */
async function worry({ label, view, path, query, counts = () => true }) {
  const count = await get(path, { ...query, limit: MOST_COUNTED }).then(
    ({ data }) => String(data.filter(counts).length).replace(MOST_COUNTED, '$&+'),
    () => '?',
  );
  return link(h('div', { class: 'card worry' }, label, badge(count, count === '0' ? 'good' : 'bad')), view, { status: query.status });
}

/** @param {TrialBalance} balance */
function totalsRow({ currency, accounts, total }) {
  // Money comes out of funding and promotions, so their balances are negative.
  const of = (/** @type {string} */ name, sign = 1n) =>
    money(sign * exact(accounts.find(({ account }) => account === name)?.balance ?? 0), currency);
  return {
    'In wallets': of('wallets'),
    'Topped up': of('funding', -1n),
    Promotions: of('promotions', -1n),
    Revenue: of('revenue'),
    'Paid out': of('payouts'),
    Books: badge(total === 0 ? 'balanced' : 'unbalanced'),
  };
}

async function books() {
  /** @type {[Page<TrialBalance>, Page<Transaction>, ...Node[]]} */
  const [totals, latest, ...worries] = await Promise.all([get('trial-balance'), get('transactions', { limit: '6' }), ...WORRIES.map(worry)]);
  await loadCurrencies();
  const moved = latest.data.length > 0;
  return [
    h('div', { class: 'grid' }, ...worries),
    h('h2', {}, 'Money'),
    ...totals.data.map((balance) => facts('card figures totals', totalsRow(balance))),
    moved && h('h2', {}, 'Latest transactions'),
    moved ? table(TRANSACTION_COLUMNS, latest.data) : h('p', { class: 'card empty' }, 'No money has moved yet. ', link('Top up a wallet', 'wallets')),
  ];
}

/** @param {import('./metrics.js').Scrape} values */
function vitals(values) {
  const of = (/** @type {string} */ name) => values.get(`sekali_${name}`) ?? 0;
  return facts('vitals', {
    Queue: of('queue_depth'),
    'Webhook lag': `${Math.round(of('webhook_lag_seconds'))} s`,
    WAL: `${(of('wal_bytes') / 1e6).toFixed(1)} MB`,
    Redis: ['off', 'down', 'up'][of('redis_up') + 1],
  });
}

/** @type {View} */
export async function overview() {
  const [status, charts] = [h('div', { class: 'status' }), h('div', { class: 'grid' })];
  const rest = h('section', {}, ...(await books()));
  let scrapes = 0;
  function draw() {
    fill(status, badge(live.last ? 'live' : 'no answer'), live.last && vitals(live.last.values));
    fill(charts, ...CHARTS.map((it) => chart(it, live.samples)));
  }
  live.onchange = async () => {
    if (!charts.isConnected) return;
    draw();
    if (++scrapes % SCRAPES_PER_RELOAD || document.hidden) return;
    // The badge already says when the server is away. Focus must not vanish from under the keyboard.
    const fresh = await books().catch(() => null);
    if (fresh && !rest.contains(document.activeElement)) fill(rest, ...fresh);
  };
  draw();
  return [heading('Overview', status), charts, rest];
}
