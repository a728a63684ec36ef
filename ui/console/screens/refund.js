// Refunding a transaction, and putting an order's goods back in stock.

import { get, may, session } from '../api.js';
import { checkCurrent } from '../dialog.js';
import { fill, h, notice } from '../dom.js';
import { operation } from '../doubt.js';
import { WHOLE_NUMBER, amountField, checkbox, field, referenceField } from '../fields.js';
import { KINDS } from '../kinds.js';
import { t } from '../language.js';
import { moneyText, readAmount, readPositiveAmount, typed } from '../money.js';

/** A gateway's payment is refunded at the gateway. @param {Transaction} it */
export const isRefundable = (it) => Boolean(KINDS[it.type].isRefundable) && !it.payment_id;

/** @param {Order | null} order */
export const unitsOut = (order) => (order?.items ?? []).filter((line) => line.restocked < line.quantity);

/** @param {Order} order */
const restocked = (order) => order.items.reduce((sum, line) => sum + line.restocked, 0);

/** A support key must say why. */
export const reasonField = () => referenceField(session.identity?.scope === 'support');

/** @param {Transaction} original */
function whereItGoes({ from_user_id: from, to_user_id: to }) {
  if (from && to) return t('The money goes from {to} back to {from}.', { from, to });
  if (from) return t('The money goes back to {user}.', { user: from });
  return t('The money is taken out of the wallet of {user}.', { user: to ?? '' });
}

/** @param {string} most */
function emptyAmountAdvice(most) {
  const ifEmpty = t('With no amount, these items’ own sellers give back what they still have of the price: at most {amount}.', { amount: most });
  return notice('info', `${ifEmpty} ${t('If you type an amount, other sellers may pay part of it.')}`);
}

/** @type {(shown: TransactionDetail, order: Order | null) => Promise<Action>} */
export async function refund(shown, order) {
  const { transaction_id, currency, refunded } = shown;
  const [now, orderNow] = await Promise.all([get(`transactions/${transaction_id}`), order && get(`orders/${order.order_id}`)]);
  checkCurrent(now.refunded === refunded && (!order || restocked(orderNow) === restocked(order)));

  const left = shown.amount - refunded;
  const lines = unitsOut(order);
  const amount = amountField(t('Amount'), 'amount', { currency, value: typed(left, currency) });
  const amountInput = /** @type {HTMLInputElement} */ (amount.querySelector('input'));
  let isAmountTyped = false;
  amountInput.addEventListener('input', () => (isAmountTyped = true));

  const quantities = lines.map((line, index) => {
    const label = t('{product}: back in stock, of {most}', { product: line.product_id, most: line.quantity - line.restocked });
    return field(label, `line-${index}`, { ...WHOLE_NUMBER, placeholder: '0' });
  });
  const returns = () =>
    lines
      .map((line, index) => ({ line, quantity: Number(quantities[index].querySelector('input')?.value) }))
      .filter(({ quantity }) => Number.isInteger(quantity) && quantity > 0);
  const worth = () => Math.min(left, returns().reduce((sum, { line, quantity }) => sum + line.price * quantity, 0));
  // After an earlier refund, only the server knows what each seller has left. It takes a stated amount from
  // the other sellers if it must, so none is suggested.
  const mayFallShort = Boolean(shown.shares?.length) && refunded > 0 && left > 0;
  const advice = h('div');
  function followReturns() {
    const hasReturns = returns().length > 0;
    const isOpen = hasReturns && mayFallShort;
    amountInput.required = !isOpen;
    fill(advice, isOpen && emptyAmountAdvice(moneyText(worth(), currency)));
    if (!isAmountTyped) amountInput.value = isOpen ? '' : typed(hasReturns ? worth() : left, currency);
  }

  return {
    title: t('Refund {id}', { id: transaction_id }),
    about: [`${whereItGoes(shown)} ${t('{amount} is left to refund.', { amount: moneyText(left, currency) })}`],
    verb: left > 0 ? t('Refund') : t('Restock'),
    dangerous: true,
    fields: [
      lines.length > 0 && h('fieldset', { oninput: followReturns }, ...quantities),
      amount,
      advice,
      reasonField(),
      may('write') && checkbox(t('Go ahead even if a wallet is frozen or full, or is left in debt'), 'force'),
    ],
    call(values) {
      const items = returns().map(({ line, quantity }) => ({ product_id: line.product_id, quantity }));
      const read = items.length ? readAmount : readPositiveAmount;
      const units = amountInput.required || values.amount ? read(values.amount, currency) : undefined;
      const body = {
        transaction_id,
        amount: units,
        ...(items.length > 0 && { restock: true, items }),
        reference: values.reference || null,
        force: Boolean(values.force),
        expected_refunded: refunded,
        expected_restocked: order ? restocked(order) : undefined,
      };
      const blanks = { amount: moneyText(units ?? worth(), currency), id: transaction_id };
      const summary = units === undefined ? t('Refund of at most {amount} of {id}', blanks) : t('Refund of {amount} of {id}', blanks);
      return operation(summary, { method: 'POST', path: 'refund', body });
    },
    done: (receipt) =>
      receipt.amount > 0 ? t('Refunded {amount}.', { amount: moneyText(receipt.amount, currency) }) : t('The goods are back in stock. No money moved.'),
  };
}
