// A line chart of the last two minutes.

import { h, svg } from './dom.js';
import { WINDOW_MS } from './metrics.js';

/** @typedef {import('./metrics.js').Sample} Sample */

const FIGURE = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

/** The first of 1, 2, 5, 10, 20… that is at least `peak`. @param {number} peak */
function ceilingOf(peak) {
  const power = 10 ** Math.floor(Math.log10(Math.max(peak, 1)));
  return power * ([1, 2, 5].find((step) => step * power >= peak) ?? 10);
}

/**
 * @param {{ title: string, unit: string, tone: string, lines: (keyof Sample)[] }} chart The first line is the headline.
 * @param {Sample[]} samples
 */
export function chart({ title, unit, tone, lines }, samples) {
  const last = samples.at(-1);
  const top = ceilingOf(Math.max(0, ...lines.flatMap((line) => samples.map((sample) => sample[line]))));
  const x = (/** @type {Sample} */ { at }) => 100 - (100 * ((last?.at ?? 0) - at)) / WINDOW_MS;
  const points = lines.map((line) => samples.map((sample) => `${x(sample)},${100 - (100 * sample[line]) / top}`).join(' '));
  const others = last ? lines.slice(1).map((line) => `, ${line} ${FIGURE.format(last[line])}`) : [];
  return h(
    'figure',
    { class: `card chart ${tone}` },
    h('figcaption', {}, title),
    h('p', {}, h('strong', {}, last ? FIGURE.format(last[lines[0]]) : '–'), ` ${unit}`, ...others),
    h('small', { 'aria-hidden': 'true' }, FIGURE.format(top)),
    svg(
      'svg',
      { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
      svg('path', { d: 'M0 0H100M0 50H100M0 100H100' }),
      last && svg('polygon', { points: `${x(samples[0])},100 ${points[0]} 100,100` }),
      ...points.map((line) => svg('polyline', { points: line })),
    ),
  );
}
