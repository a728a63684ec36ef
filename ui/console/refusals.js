// Says why the server refused something. Its own `detail` is for programmers: it counts cents and names routes.

import { Refusal } from './api.js';
import { notice } from './dom.js';
import { t } from './language.js';
import { moneyText } from './money.js';
import { timeText } from './time.js';
import { limitName, say } from './words.js';

/** Reads a refusal's fields for a sentence. Answers that an older version stored lack some. */
class Fields {
  isIncomplete = false;

  /** @param {Cause} cause */
  constructor(cause) {
    this.cause = cause;
  }

  /** @param {string} name */
  get(name) {
    this.isIncomplete ||= this.cause[name] === undefined;
    return this.cause[name] ?? 0;
  }

  /** @param {string} name */
  money(name) {
    return moneyText(this.get(name), this.get('currency'));
  }

  get user() {
    return this.get('user_id');
  }

  get product() {
    return this.get('product_id');
  }

  get allowance() {
    return { limit: this.money('limit'), left: this.money('remaining'), time: timeText(this.get('resets_at')) };
  }
}

/** @type {Record<string, (it: Fields) => string>} */
const SENTENCES = {
  unauthorized: () => t('This key is unknown, revoked or expired.'),
  forbidden: () => t('Your key may not do this.'),
  not_found: () => t('There is nothing with this id.'),
  body_too_large: () => t('This is larger than the server accepts.'),
  internal_error: () => t('The server failed. Its log has the cause.'),
  overloaded: () => t('The server is busy. Try again shortly.'),
  unavailable: () => t('The server cannot reach its database or a gateway now.'),
  operation_cancelled: () => t('It was cancelled, and nothing was done.'),
  version_mismatch: () => t('Someone changed this after you opened it, so your change was not saved.'),

  wallet_not_found: (it) => t('{user} has no {currency} wallet.', { user: it.user, currency: it.get('currency') }),
  wallet_frozen: (it) => t('The wallet of {user} is frozen.', { user: it.user }),
  wallet_blocked: (it) => t('The wallet of {user} is blocked, so it cannot spend.', { user: it.user }),
  wallet_closed: (it) => t('The wallet of {user} is closed.', { user: it.user }),
  wallet_not_empty: (it) =>
    t('The wallet has a balance of {balance}, with {held} on hold. Both must be 0 to close it.', { balance: it.money('balance'), held: it.money('held') }),
  insufficient_funds(it) {
    const amounts = { available: it.money('available'), amount: it.money('amount') };
    if (it.cause.reason === 'share_spent') return t('{user} has {available} available, and would have to give back {amount}.', { ...amounts, user: it.user });
    if (it.cause.reason === 'promotional') return t('The wallet has {available} in cash, and this needs {amount}. The rest is promotional credit.', amounts);
    return t('The wallet has {available} available, and this needs {amount}.', amounts);
  },
  balance_limit_exceeded: (it) =>
    it.cause.reason === 'debt'
      ? t('This would put {user} further into debt than can be recorded.', { user: it.user })
      : t('This would take {user} past the maximum balance of {amount}.', { user: it.user, amount: it.money('max_balance') }),
  period_limit_exceeded: (it) =>
    t('{name} is limited to {limit} for {user}, and {left} is left until {time}.', {
      ...it.allowance,
      user: it.user,
      name: limitName({ direction: it.get('direction') || 'out', period: it.get('period') || 'day' }),
    }),
  key_limit_exceeded: (it) => t('Your key may top up and refund {limit} a day, and {left} is left until {time}.', it.allowance),
  too_many_credits: () => t('The wallet has as many promotional credits as it may.'),
  currency_mismatch: (it) => t('This is in {currency}, not {asked}.', { currency: it.get('currency'), asked: it.get('asked') }),
  tier_not_found: (it) => t('There is no tier {tier} for {currency}.', { tier: it.get('tier'), currency: it.get('currency') }),
  too_many_tiers: () => t('There are as many tiers as there may be. Change one of them instead.'),

  transaction_not_found: () => t('There is no such transaction.'),
  not_refundable(it) {
    if (it.cause.reason === 'gateway_topup') return t('A gateway paid this top-up. Refund it there, and it will be taken back here.');
    if (it.cause.reason === 'share') return t('This is one share of a payment. Refund that payment instead.');
    return t('This kind of transaction cannot be refunded.');
  },
  refund_exceeds_original: (it) => t('Only {amount} is left to refund.', { amount: it.money('refundable') }),
  refund_outdated: (it) =>
    t('Someone refunded or restocked this after you opened it, so yours was not made. {amount} is now refunded in all.', { amount: it.money('refunded') }),
  restock_exceeds_order: (it) => t('Only {quantity} of {product} can still go back in stock.', { quantity: it.get('quantity'), product: it.product }),

  product_not_found: (it) => t('There is no product {product}.', { product: it.product }),
  product_exists: (it) => t('There is already a product {product}.', { product: it.product }),
  product_inactive: (it) => t('{product} is not on sale.', { product: it.product }),
  out_of_stock: (it) => t('{product} has {stock} in stock.', { product: it.product, stock: it.get('stock') }),
  stock_limit_exceeded: () => t('That is more stock than can be recorded.'),
  total_too_large: () => t('The total is larger than can be recorded.'),
  price_changed: (it) => t('The total was {amount}, and the buyer expected {expected}.', { amount: it.money('amount'), expected: it.money('expected_amount') }),

  intent_not_found: () => t('There is no such top-up intent.'),
  notification_not_found: () => t('There is no such notification.'),
  notification_closed: (it) => t('This notification was already {state}.', { state: say(String(it.get('notification_status'))) }),
  not_applicable: ({ cause: { reason } }) => `${t('It cannot be applied.')} ${OBSTACLES[reason] ?? REASONS[reason] ?? ''}`,
  apply_exceeds_payment: (it) => t('The customer paid {amount}, and no more than that can be credited.', { amount: it.money('paid') }),
  reconciliation_not_found: () => t('There is no such reconciliation.'),
  too_many_differences: () => t('The file has too many differences. Check that its gateway and its days are right.'),
  plan_mismatch: () => t('This is not the file that was checked, so nothing was imported. Check it again.'),
  import_not_ready: () => t('Something changed after the check, so nothing was imported. Check the file again.'),
  import_interrupted: (it) =>
    t('The import stopped at line {line}, and earlier rows may be paid. Check the same file again: no row is paid twice.', { line: String(it.get('line')) }),

  webhook_not_found: () => t('This endpoint no longer exists.'),
  webhook_disabled: () => t('The endpoint is disabled, so nothing was sent. Enable it first.'),
  delivery_not_found: () => t('This delivery is no longer in the log.'),
  too_many_webhooks: () => t('There are as many endpoints as there may be. Delete one first.'),
  key_ended: () => t('This key is revoked or expired.'),
};

/** For a refusal whose figures were not kept. @type {Record<string, string>} */
const WITHOUT_FIELDS = {
  insufficient_funds: t('The wallet did not have enough.'),
  out_of_stock: t('There was not enough in stock.'),
  wallet_not_found: t('There is no such wallet.'),
  wallet_frozen: t('The wallet is frozen.'),
  product_inactive: t('The product is not on sale.'),
  balance_limit_exceeded: t('The wallet cannot receive this much now.'),
  period_limit_exceeded: t('This would pass a limit of the wallet.'),
};

/** Why a gateway's notification was not applied, and what to do. @type {Record<string, string>} */
export const REASONS = {
  no_intent: t('The payment names no top-up intent. Apply it to its wallet, or dismiss it.'),
  unknown_intent: t('Its order id is no top-up intent. Apply it to its wallet, or dismiss it if it paid for something else.'),
  intent_mismatch: t('This payment was already credited to another intent.'),
  intent_already_paid: t('Another payment has already paid its intent. Apply it only if the customer paid twice.'),
  amount_mismatch: t('The amount is not what the intent asked for.'),
  currency_mismatch: t('The currency is not that of the intent.'),
  mode_mismatch: t('It is a sandbox payment on a live server, or the reverse. Dismiss it.'),
  wallet_frozen: t('The wallet is frozen. The payment is credited by itself once it is unfrozen.'),
  balance_limit_exceeded: t('The wallet is full. The payment is credited by itself once there is room.'),
  period_limit_exceeded: t('The wallet has reached a limit. The payment is credited by itself once the limit allows.'),
  wallet_refused: t('The wallet cannot take it now. The payment is credited by itself once it can.'),
  wallet_closed: t('The wallet is closed. Apply the payment to another, or refund it at the gateway.'),
  payment_not_credited: t('No credited payment has its id. Wait if the payment is on its way, and apply it if the payment was applied under another id.'),
  payment_dismissed: t('Another notification of this payment was dismissed.'),
  unconfirmed: t('The gateway has not confirmed it yet.'),
  unverified_order: t('The gateway confirms the payment, but not whose it is. Look it up there before you apply it.'),
  connected_account: t('It was paid to a connected Stripe account. Apply it only if that money is yours.'),
  unrecognized: t('sekali does not read this kind of message. Look it up at the gateway, and apply it if it is a payment.'),
  not_paid: t('The gateway denied or cancelled the payment.'),
  found_in_file: t('A report shows this, or a refund of the same amount. Look it up at the gateway before you apply it.'),
};

/** Reasons whose advice above is to apply it, and what they mean when that is refused. @type {Record<string, string>} */
const OBSTACLES = {
  unknown_intent: t('There is no such top-up intent.'),
  intent_already_paid: t('That intent is already paid. Give a user id instead.'),
  unrecognized: t('This message does not name its payment. Apply the notification of the payment itself, and dismiss this one.'),
  payment_not_credited: t('Its payment was not credited through that intent.'),
  found_in_file: t('A report shows a refund that has no amount, or whose payment was not credited through that intent. Have the gateway send its notifications of this payment again.'),
};

/** @param {Cause} cause */
export function explain(cause) {
  const fields = new Fields(cause);
  const sentence = SENTENCES[cause.code]?.(fields);
  if (sentence && !fields.isIncomplete) return sentence;
  return WITHOUT_FIELDS[cause.code] ?? t('The server says: {detail}', { detail: cause.detail });
}

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof Refusal) return explain(error.problem);
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export const failure = (error) => notice('bad', messageOf(error));
