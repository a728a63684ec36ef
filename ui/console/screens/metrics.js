// Reads /metrics every two seconds, and turns its counters into rates.

import { send } from '../api.js';

const PERIOD_MS = 2000;
export const WINDOW_MS = 120_000;

/**
 * @typedef {Map<string, number>} Scrape Values by series, as in `sekali_jobs{status="queued"}`.
 * @typedef {{ at: number, operations: number, replays: number, refusals: number, rejections: number, median: number, p99: number }} Sample
 */

export const live = {
  /** @type {Sample[]} */
  samples: [],
  /** The last scrape, unless it failed. @type {{ at: number, values: Scrape } | undefined} */
  last: undefined,
  onchange: () => {},
};

/** @param {string} exposition @returns {Scrape} */
const read = (exposition) =>
  new Map([...exposition.matchAll(/^(sekali_.+) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]));

/** Interpolates within a bucket, as Prometheus does. @type {(buckets: number[][], quantile: number) => number} */
function quantileOf(buckets, quantile) {
  const rank = quantile * (buckets.at(-1)?.[1] ?? 0);
  const index = buckets.findIndex(([, count]) => count >= rank);
  if (!rank) return 0;
  const [[floor, below], [ceiling, count]] = [buckets[index - 1] ?? [0, 0], buckets[index]];
  return Number.isFinite(ceiling) ? floor + ((ceiling - floor) * (rank - below)) / (count - below) : floor;
}

/** @type {(before: Scrape, after: Scrape, seconds: number) => Omit<Sample, 'at'>} */
function between(before, after, seconds) {
  // A counter that fell has started again from zero.
  const rises = [...after].map(([series, value]) => {
    const rise = value - (before.get(series) ?? 0);
    return { series, rise: rise < 0 ? value : rise };
  });
  const matching = (/** @type {RegExp} */ pattern) => rises.filter(({ series }) => pattern.test(series));
  const rate = (/** @type {RegExp} */ pattern) => matching(pattern).reduce((sum, { rise }) => sum + rise, 0) / seconds;
  const buckets = matching(/^sekali_request_seconds_bucket/).map(({ series, rise }) => [Number(series.split('"')[1]), rise]);
  return {
    operations: rate(/^sekali_operations_total/),
    replays: rate(/^sekali_replays_total/),
    refusals: rate(/^sekali_operations_total(?!.*outcome="(success|replayed)")/),
    rejections: rate(/^sekali_rejections_total/),
    median: quantileOf(buckets, 0.5) * 1000,
    p99: quantileOf(buckets, 0.99) * 1000,
  };
}

async function scrape() {
  const before = live.last;
  try {
    const values = read(await (await send({ method: 'GET', path: 'metrics' })).text());
    const at = performance.now();
    live.last = { at, values };
    live.samples = live.samples.filter((sample) => sample.at > at - WINDOW_MS);
    if (before) live.samples.push({ at, ...between(before.values, values, (at - before.at) / 1000) });
  } catch {
    live.last = undefined;
  }
  live.onchange();
}

/** The last scrape's value of a series. @param {string} name */
export const gauge = (name) => live.last?.values.get(`sekali_${name}`) ?? 0;

/** Scrapes once, and then again and again until `signal` aborts. @param {AbortSignal} signal */
export async function watch(signal) {
  if (signal.aborted) return;
  await scrape();
  setTimeout(() => watch(signal), PERIOD_MS);
}
