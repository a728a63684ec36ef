// The one page of a till's key: charge, refund and today's takings.

import { get, segment, session } from '../api.js';
import { actionButton } from '../dialog.js';
import { badge, emptyCard, facts, h, heading, link, notice, section, stacked, text } from '../dom.js';
import { operation } from '../doubt.js';
import { amountField, idField, referenceField, selectField } from '../fields.js';
import { t } from '../language.js';
import { pages } from '../list.js';
import { count, currencies, loadCurrencies, money, moneyText, readPositiveAmount, typed } from '../money.js';
import { dayAfter, dayBefore, dayText, startOf, time, today } from '../time.js';
import { sumOf } from './reports.js';

/** It stays on screen until it is closed, as the cashier hands over goods on its word. @type {(sentence: string, receipt: Receipt) => Node} */
function confirmation(sentence, { amount, currency, new_balance }) {
  return notice('good', stacked(h('strong', {}, moneyText(amount, currency)), sentence, t('Their balance is {balance}.', { balance: moneyText(new_balance, currency) })));
}

/** @type {(own: string[]) => Action} */
const charge = (own) => ({
  title: t('Charge a customer'),
  verb: t('Charge'),
  fields: [
    idField(t('Customer id'), 'user_id', { required: true, pattern: '.*\\S.*' }),
    own.length > 1 && selectField(t('Currency'), 'currency', own.map((code) => [code, code])),
    amountField(t('Amount'), 'amount', { currency: own.length > 1 ? undefined : own[0] }),
    referenceField(false),
  ],
  call({ user_id, currency = own[0], reference, ...values }) {
    const amount = readPositiveAmount(values.amount, currency);
    const summary = t('Charge of {amount} to {user}', { amount: moneyText(amount, currency), user: user_id });
    return operation(summary, { method: 'POST', path: 'charge', body: { user_id, currency, amount, reference: reference || null } });
  },
  done: (receipt) => confirmation(t('Paid by {user}.', { user: receipt.user_id }), receipt),
});

/** @type {(sale: Sale, refunded: number) => Action} */
const refund = ({ transaction_id, payer_user_id: user, amount: paid, currency }, refunded) => ({
  title: t('Refund to {user}', { user }),
  about: [t('{amount} is left to refund.', { amount: moneyText(paid - refunded, currency) })],
  verb: t('Refund'),
  dangerous: true,
  fields: [amountField(t('Amount'), 'amount', { currency, value: typed(paid - refunded, currency) })],
  call(values) {
    const amount = readPositiveAmount(values.amount, currency);
    const summary = t('Refund of {amount} to {user}', { amount: moneyText(amount, currency), user });
    return operation(summary, { method: 'POST', path: 'refund', body: { transaction_id, amount, expected_refunded: refunded } });
  },
  done: (receipt) => confirmation(t('Refunded to {user}.', { user }), receipt),
});

/** @param {Sale} sale */
function saleRow(sale) {
  const { payer_user_id, amount, currency, refunded, reference, processed_at } = sale;
  const given = refunded ? badge(t('{amount} refunded', { amount: moneyText(refunded, currency) }), 'warn') : null;
  return h(
    'li',
    {},
    stacked(text(payer_user_id), time(processed_at), text(reference), given),
    money(amount, currency),
    refunded !== null && refunded < amount && actionButton(t('Refund'), () => refund(sale, refunded)),
  );
}

/** @param {ReportRow} row */
const takings = (row) =>
  facts('card figures', [
    [t('Takings, after refunds and commission'), money(sumOf(row, ['share', 'share_refund']), row.currency)],
    [t('Sales'), count(row.types.share?.count ?? 0)],
  ]);

/** @type {View} */
export async function till(params) {
  const user_id = session.identity?.user_id ?? '';
  const day = params.get('day') ?? today();
  await loadCurrencies();
  /** @type {Page<ReportRow>} */
  const report = await get('reports/summary', { from: day, to: dayAfter(day) });
  const own = report.data.length > 0 ? report.data.map((row) => row.currency) : [currencies[0].code];
  const salesIn = (/** @type {string} */ currency) =>
    pages({
      path: `wallets/${segment(user_id)}/sales`,
      query: () => ({ currency, from: startOf(day), to: startOf(dayAfter(day)) }),
      first: (/** @type {Sale[]} */ rows) => (rows.length > 0 ? h('ul', { class: 'card sales' }, ...rows.map(saleRow)) : emptyCard(t('No sales.'))),
      further: (shown, rows) => shown.append(...rows.map(saleRow)),
    });
  const sales = own.map(salesIn);
  await Promise.all(sales.map(({ load }) => load()));
  const isToday = day === today();
  return [
    heading(text(user_id)),
    actionButton(t('Charge'), () => charge(own), 'primary wide'),
    section(isToday ? t('Today') : dayText(day), ...report.data.map(takings), ...sales.map(({ element }) => element)),
    h('div', { class: 'related' }, link(t('The day before'), 'till', { day: dayBefore(day) }), !isToday && link(t('Today'), 'till')),
  ];
}
