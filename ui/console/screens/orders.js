// Orders. Each opens as its transaction.

import { badge, heading, stacked, text } from '../dom.js';
import { t } from '../language.js';
import { transactionLink, walletLink } from '../links.js';
import { column, list, numbers } from '../list.js';
import { count, money } from '../money.js';
import { time } from '../time.js';

/** @param {Order} order */
function state({ refunded, amount }) {
  if (refunded === 0) return badge(t('paid'), 'good');
  return badge(refunded < amount ? t('partly refunded') : t('refunded'), 'warn');
}

/** @type {Column<Order>[]} */
export const ORDER_COLUMNS = [
  column(t('Order'), (it) => stacked(transactionLink(it.transaction_id, it.order_id), time(it.created_at))),
  column(t('User'), (it) => walletLink(it.user_id, it.currency)),
  column(t('Cart'), (it) => text(it.cart_id)),
  column(t('Items'), (it) => text(it.items.map((line) => `${count(line.quantity)} × ${line.product_id}`).join(', '))),
  column(t('Status'), state),
  numbers(t('Amount'), (it) => money(it.amount, it.currency)),
];

/** @type {View} */
export async function orders(params) {
  const filters = [
    { name: 'user_id', label: t('Exact user id') },
    { name: 'reference', label: t('Exact reference') },
  ];
  return [heading(t('Orders')), await list({ path: 'orders', filters, columns: ORDER_COLUMNS, empty: t('No orders yet.') }, params)];
}
