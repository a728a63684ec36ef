// The journal, one transaction, and refunds.

import { get, may, segment } from './api.js';
import { amountField, ask, checkbox, field } from './dialog.js';
import { actions, badge, button, facts, h, heading, json, text, time, transactionLink, walletLink } from './dom.js';
import { list, table } from './list.js';
import { loadCurrencies, money, moneyText, readAmount, typed } from './money.js';

const REFUNDABLE = ['topup', 'charge', 'transfer', 'capture', 'order'];

/** @type {import('./list.js').Filter[]} */
export const JOURNAL_FILTERS = [
  { name: 'reference', label: 'Exact reference' },
  { name: 'type', label: 'Type', options: [...REFUNDABLE, 'withdraw', 'refund', 'expiry', 'reversal', 'reinstatement'] },
];

/** @type {(user: string | null, account: string, currency: string) => Node} */
const party = (user, account, currency) => (user ? walletLink(user, currency) : h('span', { class: 'quiet' }, account));

/** @type {import('./list.js').Columns<Transaction>} */
export const TRANSACTION_COLUMNS = {
  Transaction: (it) => transactionLink(it.transaction_id),
  Time: (it) => time(it.processed_at),
  Type: (it) => badge(it.type),
  From: (it) => party(it.from_user_id, it.from_account, it.currency),
  To: (it) => party(it.to_user_id, it.to_account, it.currency),
  Reference: (it) => text(it.reference),
  '>Amount': (it) => money(it.amount, it.currency),
};

export const referenceField = () => field('Reference (optional)', 'reference', { maxlength: 255 });

/** @type {View} */
export async function transactions(params) {
  const source = { path: 'transactions', filters: JOURNAL_FILTERS, columns: TRANSACTION_COLUMNS, empty: 'No money has moved yet.' };
  return [heading('Transactions'), await list(source, params)];
}

/** @type {(original: Transaction, left: number, order: Order | null) => void} */
function refund({ transaction_id, currency }, left, order) {
  const unitsOut = order?.items.some((line) => line.restocked < line.quantity);
  ask({
    title: `Refund ${transaction_id}`,
    about: `The money goes back where it came from. ${moneyText(left, currency)} is left to refund.`,
    verb: 'Refund',
    dangerous: true,
    fields: [
      amountField('Amount', 'amount', { currency, value: typed(left, currency) }),
      referenceField(),
      unitsOut && checkbox('Put all its units back in stock', 'restock', false),
    ],
    call: ({ amount, reference, restock }) => ({
      method: 'POST',
      path: 'refund',
      body: { transaction_id, amount: String(readAmount(amount, currency)), reference: reference || null, restock: Boolean(restock) },
    }),
    done: ({ amount }) => `Refunded ${moneyText(amount, currency)}.`,
  });
}

/** @param {Order} order */
const orderLines = ({ items, currency }) =>
  table(
    {
      Product: (line) => text(line.product_id),
      '>Quantity': (line) => line.quantity,
      '>Restocked': (line) => line.restocked,
      '>Price': (line) => money(line.price, currency),
    },
    items,
  );

/** @type {View} */
export async function transaction(params) {
  /** @type {Transaction & { refunded: number }} */
  const it = await get(`transactions/${segment(params.get('id') ?? '')}`);
  /** @type {[Order | null, void]} */
  const [order] = await Promise.all([it.order_id && get(`orders/${it.order_id}`), loadCurrencies()]);
  const left = REFUNDABLE.includes(it.type) ? it.amount - it.refunded : 0;
  return [
    heading(money(it.amount, it.currency), badge(it.type), actions(may('write') && left > 0 && button('Refund', () => refund(it, left, order)))),
    facts('card sheet', {
      Transaction: h('code', {}, it.transaction_id),
      Time: time(it.processed_at),
      From: party(it.from_user_id, it.from_account, it.currency),
      To: party(it.to_user_id, it.to_account, it.currency),
      Promotional: it.promotional_amount > 0 && money(it.promotional_amount, it.currency),
      Refunded: it.refunded > 0 && money(it.refunded, it.currency),
      Original: it.original_transaction_id && transactionLink(it.original_transaction_id),
      Order: order && h('code', {}, order.order_id),
      Cart: order && text(order.cart_id),
      Reference: text(it.reference),
      Metadata: it.metadata && json(it.metadata),
    }),
    order && order.items.length > 0 && orderLines(order),
  ];
}
