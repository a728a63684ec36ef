// Shows and reads amounts by their currency's decimals. They stay digits throughout, and never become floats.

import { get } from './api.js';
import { h } from './dom.js';

const DECIMAL_MARK = (0.5).toLocaleString().includes(',') ? ',' : '.';
const MAX_AMOUNT = BigInt(Number.MAX_SAFE_INTEGER);

/** The default currency comes first. @type {Currency[]} */
export let currencies = [];

export async function loadCurrencies() {
  const { data } = /** @type {Page<Currency>} */ (await get('currencies'));
  currencies = data.sort((a, b) => Number(b.default) - Number(a.default));
}

/** @param {string} code */
const decimalsOf = (code) => currencies.find((currency) => currency.code === code)?.decimals;

/** @param {Total | bigint} total */
export const exact = (total) => BigInt(typeof total === 'object' ? total.rawJSON : total);

/** @type {(units: Total | bigint, decimals: number, options?: Intl.NumberFormatOptions) => string} */
function digits(units, decimals, options) {
  const format = new Intl.NumberFormat(undefined, { minimumFractionDigits: decimals, numberingSystem: 'latn', ...options });
  return format.format(/** @type {Intl.StringNumericLiteral} */ (`${exact(units)}e-${decimals}`));
}

/** @type {(units: Total | bigint, code: string, options?: Intl.NumberFormatOptions) => [string, string]} */
function parts(units, code, options) {
  const decimals = decimalsOf(code);
  // A gateway can name a currency that no wallet uses.
  return [digits(units, decimals ?? 0, options), decimals === undefined ? `smallest units of ${code}` : code];
}

/** @type {(units: Total | bigint, code: string) => string} */
export const moneyText = (units, code) => parts(units, code).join(' ');

/** @type {(units: Total | bigint, code: string, signed?: boolean) => Node} */
export function money(units, code, signed = false) {
  const [number, unit] = parts(units, code, { signDisplay: signed ? 'always' : 'auto' });
  return h('span', { class: signed && exact(units) > 0n ? 'money gain' : 'money' }, number, ' ', h('span', {}, unit));
}

/** An amount as one would type it. @type {(units: number, code: string) => string} */
export const typed = (units, code) => digits(units, decimalsOf(code) ?? 0, { useGrouping: false });

/**
 * Reads a typed amount into the smallest unit. It refuses thousands separators, since "10.000" is
 * ten to some people and ten thousand to others.
 * @type {(entry: string, code: string) => bigint}
 */
export function readAmount(entry, code) {
  const decimals = decimalsOf(code) ?? 0;
  const [, whole, fraction = ''] = new RegExp(`^(\\d+)(?:[${DECIMAL_MARK}](\\d+))?$`).exec(entry.trim()) ?? [];
  if (!whole || fraction.length > decimals) {
    const example = `12500${decimals ? DECIMAL_MARK + '5'.padEnd(decimals, '0') : ''}`;
    throw new Error(`Write ${code} like ${example}, with ${decimals || 'no'} decimals and no thousands separator.`);
  }
  const units = BigInt(whole + fraction.padEnd(decimals, '0'));
  if (units > MAX_AMOUNT) throw new Error(`The most is ${moneyText(MAX_AMOUNT, code)}.`);
  return units;
}
