// The limits that wallets and tiers share: showing them, and their fields.

import { h } from '../dom.js';
import { amountField, sideBySide } from '../fields.js';
import { t } from '../language.js';
import { moneyText, readAmount, readOptionalAmount, typed } from '../money.js';
import { limitName } from '../words.js';

/** @typedef {{ max_balance: number | null, limits: PeriodLimit[] }} Limits */

const KINDS = ['day', 'week', 'month'].flatMap((period) => ['out', 'in'].map((direction) => ({ direction, period })));

/** @param {typeof KINDS[0]} kind */
const fieldName = ({ direction, period }) => `${direction}-${period}`;

/** Without `currency`, they take the form's currency field. @type {(present?: Limits, currency?: string) => Node[]} */
export function limitFields(present, currency = '') {
  /** @type {(label: string, name: string, amount?: number | null) => Node} */
  const optional = (label, name, amount) => amountField(label, name, { currency, required: false, value: typed(amount, currency) });
  const amountOf = (/** @type {typeof KINDS[0]} */ kind) => present?.limits.find((limit) => fieldName(limit) === fieldName(kind))?.amount;
  return [
    optional(t('Maximum balance'), 'max_balance', present?.max_balance),
    sideBySide(...KINDS.map((kind) => optional(limitName(kind), fieldName(kind), amountOf(kind)))),
  ];
}

/** @type {(values: Values, currency: string) => Limits} */
export const readLimits = (values, currency) => ({
  max_balance: readOptionalAmount(values.max_balance, currency),
  limits: KINDS.filter((kind) => values[fieldName(kind)]).map((kind) => ({ ...kind, amount: readAmount(values[fieldName(kind)], currency) })),
});

/** @type {(name: string, amount: number | null, currency: string) => Child} */
export const amountLine = (name, amount, currency) => amount !== null && h('div', {}, `${name}: ${moneyText(amount, currency)}`);

/** @type {(present: Limits, currency: string) => Child[]} */
export const limitLines = ({ max_balance, limits }, currency) => [
  amountLine(t('Maximum balance'), max_balance, currency),
  ...limits.map((limit) => amountLine(limitName(limit), limit.amount, currency)),
];
