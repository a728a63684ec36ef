// A line chart of the last two minutes, and a bar chart of days.

import { h, svg } from '../dom.js';
import { locale } from '../language.js';
import { moneyText } from '../money.js';
import { WINDOW_MS } from './metrics.js';

/**
 * @typedef {import('./metrics.js').Sample} Sample
 * @typedef {{ title: string, tone: Tone, lines: [keyof Sample, string][] }} LiveChart Each line with its unit. The first is the headline.
 * @typedef {{ name: string, tone: Tone, amounts: bigint[] }} Series
 */

const FIGURE = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });
const FRAME = { viewBox: '0 0 100 100', preserveAspectRatio: 'none' };
const rules = () => svg('path', { d: 'M0 0H100M0 50H100M0 100H100' });

/** The first of 1, 2, 5, 10, 20… that is at least `peak`. @param {number} peak */
function ceilingOf(peak) {
  const power = 10 ** Math.floor(Math.log10(Math.max(peak, 1)));
  return power * ([1, 2, 5].find((step) => step * power >= peak) ?? 10);
}

/** @type {(chart: LiveChart, samples: Sample[], isLive: boolean) => Node} */
export function liveChart({ title, tone, lines }, samples, isLive) {
  const last = samples.at(-1);
  const top = ceilingOf(Math.max(0, ...lines.flatMap(([line]) => samples.map((sample) => sample[line]))));
  const x = (/** @type {Sample} */ { at }) => 100 - (100 * ((last?.at ?? 0) - at)) / WINDOW_MS;
  const points = lines.map(([line]) => samples.map((sample) => `${x(sample)},${100 - (100 * sample[line]) / top}`).join(' '));
  const figures = lines.map(([line, unit], index) =>
    h('p', {}, h(index === 0 ? 'strong' : 'b', {}, last && isLive ? FIGURE.format(last[line]) : '–'), ` ${unit}`),
  );
  return h(
    'figure',
    { class: `card chart ${tone}` },
    h('figcaption', {}, title),
    ...figures,
    h('small', { 'aria-hidden': 'true' }, FIGURE.format(top)),
    svg(
      'svg',
      { ...FRAME, 'aria-hidden': 'true' },
      rules(),
      last && svg('polygon', { points: `${x(samples[0])},100 ${points[0]} 100,100` }),
      ...points.map((line) => svg('polyline', { points: line })),
    ),
  );
}

/** Bars side by side for each period. @type {(title: string, periods: string[], series: Series[], currency: string) => Node} */
export function barChart(title, periods, series, currency) {
  const top = ceilingOf(Math.max(0, ...series.flatMap(({ amounts }) => amounts.map(Number))));
  const slot = 100 / periods.length;
  const width = Math.min(0.8 * slot, 12) / series.length;
  const bars = series.flatMap(({ name, tone, amounts }, order) =>
    amounts.map((amount, index) => {
      const height = (100 * Number(amount)) / top;
      const x = slot * (index + 0.5) + width * (order - series.length / 2);
      const label = svg('title', {}, `${periods[index]}, ${name}: ${moneyText(amount, currency)}`);
      return amount > 0n && svg('rect', { class: tone, x, y: 100 - height, width, height }, label);
    }),
  );
  const ends = periods.length > 1 ? [periods[0], periods.at(-1)] : periods;
  return h(
    'figure',
    { class: 'card chart bars' },
    h('figcaption', {}, ...series.map(({ name, tone }) => h('span', { class: `legend ${tone}` }, name))),
    h('small', {}, moneyText(BigInt(top), currency)),
    svg('svg', { ...FRAME, role: 'img', 'aria-label': title }, rules(), ...bars),
    h('div', { class: 'axis' }, ...ends.map((period) => h('span', {}, period))),
  );
}
