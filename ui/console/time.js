// Times and days in the installation's zone, so that lists agree with reports and limits wherever the reader is.

import { session } from './api.js';
import { h } from './dom.js';
import { locale, t } from './language.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** Making a format is slow, and a list needs one for each row. @type {(tag: string, options: Intl.DateTimeFormatOptions) => Intl.DateTimeFormat} */
function formatOf(tag, options) {
  const zoned = { timeZone: session.identity?.timezone, ...options };
  const name = tag + JSON.stringify(zoned);
  const format = formats.get(name) ?? new Intl.DateTimeFormat(tag, zoned);
  formats.set(name, format);
  return format;
}

/** @param {string} utc */
export const timeText = (utc) => formatOf(locale, { dateStyle: 'medium', timeStyle: 'medium' }).format(new Date(utc));

/** @param {string | null} utc */
export const time = (utc) => utc && h('time', { datetime: utc, title: utc }, timeText(utc));

/** @type {(day: string, options?: Intl.DateTimeFormatOptions) => string} */
export const dayText = (day, options = { dateStyle: 'medium' }) => formatOf(locale, { ...options, timeZone: 'UTC' }).format(new Date(day));

/** Such as "3 hours ago". @param {string} utc */
export function age(utc) {
  const elapsed = Math.max(0, Date.now() - Date.parse(utc));
  const format = new Intl.RelativeTimeFormat(locale);
  if (elapsed < MINUTE_MS) return t('just now');
  if (elapsed < HOUR_MS) return format.format(-Math.floor(elapsed / MINUTE_MS), 'minute');
  if (elapsed < 2 * DAY_MS) return format.format(-Math.floor(elapsed / HOUR_MS), 'hour');
  return format.format(-Math.floor(elapsed / DAY_MS), 'day');
}

/** The day of an instant, as 2027-01-31. @param {number} instant */
function dayOf(instant) {
  const parts = formatOf('en', { year: 'numeric', month: '2-digit', day: '2-digit' }).formatToParts(instant);
  return ['year', 'month', 'day'].map((name) => parts.find(({ type }) => type === name)?.value).join('-');
}

export const today = () => dayOf(Date.now());

/** @param {string} day */
function midnightInUtc(day) {
  const midnight = /^2\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : NaN;
  if (Number.isNaN(midnight)) throw new Error(t('“{day}” is not a date.', { day }));
  return midnight;
}

/** @type {(day: string, days: number) => string} */
const shifted = (day, days) => new Date(midnightInUtc(day) + days * DAY_MS).toISOString().slice(0, 10);

/** People name a range by its last day, and the API by the day after. @param {string} day */
export const dayAfter = (day) => shifted(day, 1);

/** @param {string} day */
export const dayBefore = (day) => shifted(day, -1);

/** It searches, because some days have no midnight. Every zone is a whole number of quarter hours from UTC. @param {string} day */
export function startOf(day) {
  let instant = midnightInUtc(day) - 15 * HOUR_MS;
  while (dayOf(instant) < day) instant += 15 * MINUTE_MS;
  return new Date(instant).toISOString();
}

/** @type {(first?: string | null, last?: string | null) => void} */
export function checkRange(first, last) {
  if (first && last && first > last) throw new Error(t('The last day is before the first.'));
}
