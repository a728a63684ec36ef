// Shows and reads amounts by their currency's decimals. They go by their digits, and never through a fraction.

import { get } from './api.js';
import { h } from './dom.js';
import { locale, t } from './language.js';

const DECIMAL_MARK = (0.5).toLocaleString(locale).includes(',') ? ',' : '.';
const PERCENT_DECIMALS = 2;

/** The default currency comes first. @type {Currency[]} */
export let currencies = [];

export async function loadCurrencies() {
  const { data } = /** @type {Page<Currency>} */ (await get('currencies'));
  currencies = data.sort((a, b) => Number(b.default) - Number(a.default));
}

/** @returns {Choice[]} */
export const currencyChoices = () => currencies.map(({ code }) => [code, code]);

/** @param {string} code */
const decimalsOf = (code) => currencies.find((currency) => currency.code === code)?.decimals;

/** @param {Total | bigint} total */
export const exact = (total) => BigInt(typeof total === 'object' ? total.rawJSON : total);

/** @type {(units: Total | bigint, decimals: number, options?: Intl.NumberFormatOptions) => string} */
function digits(units, decimals, options) {
  const format = new Intl.NumberFormat(locale, { minimumFractionDigits: decimals, numberingSystem: 'latn', ...options });
  return format.format(/** @type {Intl.StringNumericLiteral} */ (`${exact(units)}e-${decimals}`));
}

/** @param {number} number */
export const count = (number) => number.toLocaleString(locale);

/** @type {(units: Total | bigint, code: string, options?: Intl.NumberFormatOptions) => [string, string]} */
function parts(units, code, options) {
  const decimals = decimalsOf(code);
  // A gateway can name a currency that no wallet uses.
  return [digits(units, decimals ?? 0, options), decimals === undefined ? t('smallest units of {code}', { code }) : code];
}

/** @type {(units: Total | bigint, code: string) => string} */
export const moneyText = (units, code) => parts(units, code).join(' ');

/** For a currency that may have no wallet yet. @type {(units: Total, code: string, decimals: number) => string} */
export const moneyTextWith = (units, code, decimals) => `${digits(units, decimals)} ${code}`;

/** @type {(units: Total | bigint, code: string, signed?: boolean) => Node} */
export function money(units, code, signed = false) {
  const [number, unit] = parts(units, code, { signDisplay: signed ? 'exceptZero' : 'auto' });
  return h('span', { class: signed && exact(units) > 0n ? 'money gain' : 'money' }, h('b', {}, number), ' ', h('span', {}, unit));
}

/** An amount as one would type it. @type {(units: number | null | undefined, code: string) => string} */
export const typed = (units, code) => (typeof units === 'number' ? digits(units, decimalsOf(code) ?? 0, { useGrouping: false }) : '');

/** @param {number} basisPoints */
export const percent = (basisPoints) => digits(basisPoints, PERCENT_DECIMALS);

/**
 * Counts a typed number in its last decimal place, or gives NaN. It refuses thousands separators, since "10.000" is
 * ten to some people and ten thousand to others.
 * @type {(entry: string, decimals: number) => number}
 */
function readDecimal(entry, decimals) {
  const [, whole, fraction = ''] = new RegExp(`^(\\d+)(?:[${DECIMAL_MARK}](\\d+))?$`).exec(entry) ?? [];
  return whole && fraction.length <= decimals ? Number(whole + fraction.padEnd(decimals, '0')) : NaN;
}

/** Reads a typed amount into the smallest unit. @type {(entry: string, code: string) => number} */
export function readAmount(entry, code) {
  const decimals = decimalsOf(code) ?? 0;
  const units = readDecimal(entry, decimals);
  if (Number.isNaN(units)) {
    if (decimals === 0) throw new Error(t('Write {code} like 12500, with no decimals and no thousands separator.', { code }));
    const example = `12500${DECIMAL_MARK}${'5'.padEnd(decimals, '0')}`;
    throw new Error(t('Write {code} like {example}, with no thousands separator.', { code, example }));
  }
  if (!Number.isSafeInteger(units)) throw new Error(t('The most is {amount}.', { amount: moneyText(Number.MAX_SAFE_INTEGER, code) }));
  return units;
}

/** @type {(entry: string, code: string) => number} */
export function readPositiveAmount(entry, code) {
  const units = readAmount(entry, code);
  if (units === 0) throw new Error(t('The amount must be more than 0.'));
  return units;
}

/** @type {(entry: string, code: string) => number | null} */
export const readOptionalAmount = (entry, code) => (entry ? readAmount(entry, code) : null);

/** Reads a percentage into basis points. @param {string} entry */
export function readPercent(entry) {
  const basisPoints = readDecimal(entry || '0', PERCENT_DECIMALS);
  if (basisPoints <= 10_000) return basisPoints;
  throw new Error(t('Write a percentage from 0 to 100, like {example}.', { example: percent(250) }));
}
