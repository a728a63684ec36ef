// What is happening now, what needs a person, and where the money is.

import { get } from '../api.js';
import { badge, emptyCard, facts, fill, h, heading, link, notice, section, stacked } from '../dom.js';
import { locale, t } from '../language.js';
import { table } from '../list.js';
import { count, exact, loadCurrencies, money } from '../money.js';
import { DAY_MS, age, timeText } from '../time.js';
import { liveChart } from './chart.js';
import { gauge, live } from './metrics.js';
import { TRANSACTION_COLUMNS } from './transactions.js';

const MOST_COUNTED = 99;
/** Totals cost the database more than metrics do. */
const SCRAPES_PER_RELOAD = 5;
/** Twice the usual time between audits. */
const AUDIT_IS_OLD_MS = 2 * DAY_MS;

/** @type {import('./chart.js').LiveChart[]} */
const CHARTS = [
  { title: t('Throughput'), tone: 'good', lines: [['operations', t('operations/s')]] },
  { title: t('Request latency'), tone: 'info', lines: [['p99', t('ms p99')], ['median', t('ms median')]] },
  { title: t('Replays'), tone: 'warn', lines: [['replays', t('duplicates/s')]] },
  { title: t('Refusals'), tone: 'bad', lines: [['refusals', t('refusals/s')], ['rejections', t('bad requests/s')]] },
];

/** @type {(label: Child, state: Node, view: string, params?: Params) => Node} */
const worry = (label, state, view, params) => link(h('div', { class: 'card worry' }, label, state), view, params);

/** @type {(label: string, view: string, path: string, query: Params) => Promise<Node>} */
async function rowsWaiting(label, view, path, query) {
  const { data, next_cursor } = await get(path, { ...query, limit: String(MOST_COUNTED) });
  const state = badge(`${data.length}${next_cursor ? '+' : ''}`, data.length ? 'bad' : 'good');
  return worry(label, state, view, { status: query.status });
}

function endpointsInTrouble() {
  const troubled = ['failing', 'paused', 'disabled'].reduce((sum, state) => sum + gauge(`webhooks{state="${state}"}`), 0);
  const state = live.last ? badge(count(troubled), troubled ? 'bad' : 'good') : badge('?');
  return worry(t('Endpoints failing or off'), state, 'webhooks');
}

/** @param {Audit} audit */
function lastAudit({ status, finished_at, faults }) {
  if (!finished_at) return notice('warn', t('The books have not been audited yet.'));
  const when = { age: age(finished_at), time: timeText(finished_at) };
  if (status === 'failed') return notice('bad', stacked(t('The last audit failed {age} ({time}).', when), ...faults));
  const isOld = Date.now() - Date.parse(finished_at) > AUDIT_IS_OLD_MS;
  return notice(isOld ? 'warn' : 'good', t('The last audit found the books sound {age} ({time}).', when));
}

/** @param {TrialBalance} balance */
function totals({ currency, accounts }) {
  // Money comes out of funding and promotions, so their balances are negative.
  const of = (/** @type {string} */ name, sign = 1n) =>
    money(sign * exact(accounts.find(({ account }) => account === name)?.balance ?? 0), currency);
  return facts('card figures totals', [
    [t('In wallets'), of('wallets')],
    [t('Topped up'), of('funding', -1n)],
    [t('Promotions'), of('promotions', -1n)],
    [t('Revenue'), of('revenue')],
    [t('Paid out'), of('payouts')],
  ]);
}

async function books() {
  const dayAgo = new Date(Date.now() - DAY_MS).toISOString();
  /** @type {[Page<TrialBalance>, Page<Transaction>, Audit, ...Node[]]} */
  const [balances, latest, audit, ...worries] = await Promise.all([
    get('trial-balance'),
    get('transactions', { limit: '6' }),
    get('audit'),
    rowsWaiting(t('Waiting notifications'), 'notifications', 'gateway-notifications', { status: 'unapplied' }),
    rowsWaiting(t('Open differences'), 'reconciliations', 'differences', { status: 'open' }),
    rowsWaiting(t('Parked jobs'), 'jobs', 'jobs', { status: 'parked' }),
    rowsWaiting(t('Anomalies in 24 hours'), 'anomalies', 'events', { type: 'anomaly.*', from: dayAgo }),
    rowsWaiting(t('Failed deliveries'), 'webhooks', 'webhook-deliveries', { status: 'failed' }),
  ]);
  await loadCurrencies();
  return [
    h('div', { class: 'grid worries' }, ...worries, endpointsInTrouble()),
    section(t('Money'), lastAudit(audit), ...balances.data.map(totals)),
    latest.data.length > 0
      ? section(t('Latest transactions'), table(TRANSACTION_COLUMNS, latest.data))
      : emptyCard(t('No money has moved yet.'), ' ', link(t('Top up a wallet'), 'wallets')),
  ];
}

const vitals = () =>
  facts('vitals', [
    [t('Queue'), count(gauge('queue_depth'))],
    [t('Webhook lag'), t('{seconds} s', { seconds: Math.round(gauge('webhook_lag_seconds')) })],
    ['WAL', `${(gauge('wal_bytes') / 1e6).toLocaleString(locale, { maximumFractionDigits: 1 })} MB`],
    ['Redis', [t('not used'), t('down'), t('up')][gauge('redis_up') + 1]],
  ]);

/** Focus stays on the same link, or else on the one that takes its place. @type {(element: HTMLElement, children: Node[]) => void} */
function refill(element, children) {
  const before = [...element.querySelectorAll('a')];
  const index = before.findIndex((each) => each === document.activeElement);
  const after = [...fill(element, ...children).querySelectorAll('a')];
  if (index < 0) return;
  const isSame = (/** @type {HTMLAnchorElement | undefined} */ each) => each?.href === before[index].href;
  const next = isSame(after[index]) ? after[index] : (after.find(isSame) ?? after[index]);
  next?.focus({ preventScroll: true });
}

/** @type {View} */
export async function overview() {
  const [status, charts] = [h('div', { class: 'status' }), h('div', { class: 'grid' })];
  const rest = h('section', {}, ...(await books()));
  let loadedAt = new Date().toISOString();
  let scrapesSinceLoad = 0;
  let isStale = false;
  let isLoading = false;

  function draw() {
    const isLive = Boolean(live.last) && !isStale;
    const state = isLive ? badge(t('live'), 'good') : badge(t('not updated since {time}', { time: timeText(loadedAt) }), 'bad');
    fill(status, state, live.last && vitals());
    fill(charts, ...CHARTS.map((chart) => liveChart(chart, live.samples, Boolean(live.last))));
    rest.classList.toggle('stale', !isLive);
  }

  async function reload() {
    isLoading = true;
    try {
      refill(rest, await books());
      [loadedAt, scrapesSinceLoad, isStale] = [new Date().toISOString(), 0, false];
    } catch {
      isStale = true;
    }
    isLoading = false;
    draw();
  }

  live.onchange = () => {
    if (!charts.isConnected) return;
    const isDue = ++scrapesSinceLoad >= SCRAPES_PER_RELOAD;
    isStale ||= !live.last || (isDue && (document.hidden || isLoading));
    draw();
    if (live.last && (isDue || isStale) && !document.hidden && !isLoading) reload();
  };
  draw();
  return [heading(t('Overview'), status), charts, rest];
}
