// Top-ups that customers began at a gateway.

import { heading, link, stacked, text } from '../dom.js';
import { t } from '../language.js';
import { searchLink, transactionLink, walletLink } from '../links.js';
import { column, list, numbers } from '../list.js';
import { money, moneyText } from '../money.js';
import { time } from '../time.js';
import { choices, say, wordBadge } from '../words.js';

/** @param {Intent} intent */
function amounts({ amount, fee, applied_amount, reversed, currency }) {
  const inWords = (/** @type {number} */ units) => ({ amount: moneyText(units, currency) });
  return stacked(
    money(amount, currency),
    fee ? t('plus a fee of {amount}', inWords(fee)) : null,
    applied_amount && applied_amount !== amount ? t('{amount} was credited', inWords(applied_amount)) : null,
    reversed > 0 && t('{amount} was taken back', inWords(reversed)),
  );
}

/** @type {Column<Intent>[]} */
export const INTENT_COLUMNS = [
  column(t('Intent'), (it) => stacked(searchLink(it.intent_id), time(it.created_at))),
  column(t('User'), (it) => stacked(walletLink(it.user_id, it.currency), text(it.reference))),
  column(t('Status'), (it) => stacked(wordBadge(it.status), it.transaction_id && transactionLink(it.transaction_id))),
  column(t('Gateway'), (it) => it.gateway && stacked(link(say(it.gateway), 'notifications', { status: 'all', intent_id: it.intent_id }), text(it.payment_id))),
  numbers(t('Amount'), amounts),
];

/** @type {View} */
export async function intents(params) {
  /** @type {Filter[]} */
  const filters = [
    { name: 'user_id', label: t('Exact user id') },
    { name: 'status', label: t('Status'), any: t('Any status'), options: choices(['pending', 'paid', 'reversed']) },
  ];
  const source = { path: 'topup-intents', filters, columns: INTENT_COLUMNS, empty: t('No customer has begun a top-up at a gateway yet.') };
  return [heading(t('Top-up intents')), await list(source, params)];
}
