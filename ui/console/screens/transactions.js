// The journal, and one transaction.

import { get, may, segment } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, code, facts, h, heading, json, section, stacked, text } from '../dom.js';
import { KINDS } from '../kinds.js';
import { t } from '../language.js';
import { author, productLink, searchLink, transactionLink, walletLink } from '../links.js';
import { column, list, numbers, table } from '../list.js';
import { count, loadCurrencies, money } from '../money.js';
import { time } from '../time.js';
import { choices, say, wordBadge } from '../words.js';
import { isRefundable, refund, unitsOut } from './refund.js';

/** @type {Filter[]} */
export const JOURNAL_FILTERS = [
  { name: 'reference', label: t('Exact reference') },
  { name: 'type', label: t('Type'), any: t('Any type'), options: choices(Object.keys(KINDS)) },
];

/** @type {(user: string | null, account: string, currency: string) => Node} */
const party = (user, account, currency) => (user ? walletLink(user, currency) : h('span', { class: 'quiet' }, say(account)));

/** @type {Column<Transaction>[]} */
export const TRANSACTION_COLUMNS = [
  column(t('Transaction'), (it) => stacked(transactionLink(it.transaction_id), time(it.processed_at))),
  column(t('Type'), (it) => stacked(wordBadge(it.type), text(it.reference))),
  column(t('From'), (it) => party(it.from_user_id, it.from_account, it.currency)),
  column(t('To'), (it) => party(it.to_user_id, it.to_account, it.currency)),
  column(t('By'), author),
  numbers(t('Amount'), (it) => money(it.amount, it.currency)),
];

/** @type {View} */
export async function transactions(params) {
  const filters = [...JOURNAL_FILTERS, { name: 'actor', label: t('Exact staff name') }];
  if (params.has('key_id')) filters.push({ name: 'key_id', label: t('Key id') });
  const source = { path: 'transactions', filters, columns: TRANSACTION_COLUMNS, empty: t('No money has moved yet.') };
  return [heading(t('Transactions')), await list(source, params)];
}

/** @param {Order} order */
function orderLines({ items, currency }) {
  /** @type {Column<OrderLine>[]} */
  const columns = [
    column(t('Product'), (line) => productLink(line.product_id)),
    column(t('Seller'), (line) => line.seller_id && walletLink(line.seller_id, currency)),
    numbers(t('Quantity'), (line) => count(line.quantity)),
    numbers(t('Restocked'), (line) => count(line.restocked)),
    numbers(t('Price'), (line) => money(line.price, currency)),
  ];
  return section(t('Items'), table(columns, items));
}

/** @type {(shares: Share[], payment: Transaction) => Node} */
function shareLines(shares, { type, amount, currency }) {
  /** @type {{ payee: Node, amount: number }[]} */
  const rows = shares.map((share) => ({ payee: walletLink(share.user_id, currency), amount: share.amount }));
  const rest = amount - shares.reduce((sum, share) => sum + share.amount, 0);
  if (rest > 0) rows.push({ payee: party(null, 'revenue', currency), amount: rest });
  /** @type {Column<typeof rows[0]>[]} */
  const columns = [column(t('Wallet'), (row) => row.payee), numbers(t('Amount'), (row) => money(row.amount, currency))];
  return section(type === 'refund' ? t('Who gave it back') : t('Who got it'), table(columns, rows));
}

/** @type {View} */
export async function transaction(params) {
  /** @type {TransactionDetail} */
  const it = await get(`transactions/${segment(params.get('id') ?? '')}`);
  /** @type {[Order | null, Page<Transaction>, void]} */
  const [order, refunds] = await Promise.all([
    it.type === 'order' ? get(`orders/${it.order_id}`) : null,
    get(`transactions/${it.transaction_id}/refunds`),
    loadCurrencies(),
  ]);
  const ifAny = (/** @type {number | null} */ amount) => Boolean(amount) && money(amount ?? 0, it.currency);
  const isLeft = it.refunded < it.amount;
  const canRefund = may('support') && isRefundable(it) && (isLeft || unitsOut(order).length > 0);
  return [
    heading(money(it.amount, it.currency), wordBadge(it.type), actions(canRefund && actionButton(isLeft ? t('Refund') : t('Restock'), () => refund(it, order)))),
    facts('card sheet', [
      [t('Transaction'), code(it.transaction_id)],
      [t('Time'), time(it.processed_at)],
      [t('From'), party(it.from_user_id, it.from_account, it.currency)],
      [t('To'), party(it.to_user_id, it.to_account, it.currency)],
      [t('By'), author(it)],
      [t('Promotional'), ifAny(it.promotional_amount)],
      [t('Commission'), ifAny(it.commission)],
      [t('Refunded'), ifAny(it.refunded)],
      [t('Belongs to'), it.original_transaction_id && transactionLink(it.original_transaction_id)],
      [t('Order'), it.order_id && code(it.order_id)],
      [t('Cart'), order && text(order.cart_id)],
      [t('Source'), text(it.source)],
      [t('Gateway payment'), it.payment_id && searchLink(it.payment_id)],
      [t('Reference'), text(it.reference)],
      [t('Idempotency key'), it.idempotency_key && code(it.idempotency_key)],
      [t('Metadata'), it.metadata && json(it.metadata)],
    ]),
    it.shares?.length ? shareLines(it.shares, it) : null,
    order && order.items.length > 0 && orderLines(order),
    refunds.data.length > 0 && section(refunds.next_cursor ? t('Latest refunds') : t('Refunds'), table(TRANSACTION_COLUMNS, refunds.data)),
  ];
}
