// Gateways' notifications, and settling those that wait for a person.

import { get, may, request, segment } from '../api.js';
import { actionButton, checkCurrent } from '../dialog.js';
import { h, heading, link, notice, section, stacked, text } from '../dom.js';
import { operation } from '../doubt.js';
import { amountField, idField } from '../fields.js';
import { t } from '../language.js';
import { notificationLink, searchLink, transactionLink, walletLink } from '../links.js';
import { buttons, column, list, numbers, table } from '../list.js';
import { currencies, loadCurrencies, money, moneyText, readPositiveAmount, typed } from '../money.js';
import { REASONS } from '../refusals.js';
import { time } from '../time.js';
import { choices, say, wordBadge } from '../words.js';
import { INTENT_COLUMNS } from './intents.js';
import { walletsOf } from './wallet-actions.js';

const INTENT_ID = /^ti_[0-9a-f]{32}$/;

/** @type {Record<string, string>} */
const CLAIMS = {
  paid: t('payment'),
  voided: t('cancelled payment'),
  refund: t('refund'),
  refund_total: t('refund'),
  refund_failed: t('failed refund'),
  chargeback: t('chargeback'),
  chargeback_won: t('chargeback won'),
  chargeback_reduced: t('chargeback reduced'),
  released: t('uncaptured rest'),
  unconfirmed: t('unconfirmed message'),
  unrecognized: t('unknown message'),
};

/** @param {GatewayNotification} notification */
const isPayment = ({ type }) => type === 'paid' || type === 'unrecognized';

/** @param {GatewayNotification} notification */
export function reasonOf({ reason, intent }) {
  const sentence = REASONS[reason ?? ''] ?? '';
  if (!intent || !['amount_mismatch', 'currency_mismatch'].includes(reason ?? '')) return sentence;
  return `${sentence} ${t('It asked for {amount}.', { amount: moneyText(intent.amount + (intent.fee ?? 0), intent.currency) })}`;
}

/** @param {GatewayNotification} notification @param {string} [credit] What to say if a payment is credited. */
function outcome(notification, credit = t('The payment is credited.')) {
  const { status, transaction_id: id } = notification;
  if (status === 'unapplied') return notice('warn', `${t('It still waits, and no money moved.')} ${reasonOf(notification)}`);
  if (status === 'dismissed') return notice('info', t('It is dismissed, and no money moved.'));
  if (!id) return notice('info', t('It needs nothing more, and no money moved.'));
  return notice('good', isPayment(notification) ? credit : t('It no longer waits. This is the transaction that it concerns.'), transactionLink(id));
}

/** @param {GatewayNotification} notification */
const pathOf = ({ notification_id }) => `gateway-notifications/${notification_id}`;

/** @type {(shown: GatewayNotification) => Promise<GatewayNotification>} */
async function stillWaiting(shown) {
  const now = await get(pathOf(shown));
  checkCurrent(now.status === 'unapplied');
  return now;
}

/** @param {GatewayNotification} it */
const describe = (it) =>
  [say(it.gateway), CLAIMS[it.type], it.amount !== null && it.currency && moneyText(it.amount, it.currency), it.user_id].filter(Boolean).join(' · ');

/** @type {(shown: GatewayNotification) => Promise<Action>} */
async function retry(shown) {
  const it = await stillWaiting(shown);
  return {
    title: t('Try this notification again'),
    about: [describe(it), t('This helps only once its cause is gone. A payment is credited at most once.')],
    verb: t('Retry'),
    call: () => ({ method: 'POST', path: `${pathOf(it)}/retry` }),
    done: outcome,
  };
}

/** @type {(shown: GatewayNotification) => Promise<Action>} */
async function dismiss(shown) {
  const it = await stillWaiting(shown);
  const warning = isPayment(it) ? t('This cannot be undone. A dismissed payment is never credited, even if the gateway sends it again.') : t('This cannot be undone.');
  return {
    title: t('Dismiss this notification for good'),
    about: [describe(it), notice('warn', warning)],
    verb: t('Dismiss'),
    dangerous: true,
    call: () => ({ method: 'POST', path: `${pathOf(it)}/dismiss` }),
    done: outcome,
  };
}

/** @type {(shown: GatewayNotification) => Promise<Action>} */
async function applyPayment(shown) {
  const it = await stillWaiting(shown);
  const currency = it.currency ?? it.intent?.currency ?? currencies[0].code;
  const own = it.intent?.status === 'pending' && it.intent.currency === currency ? it.intent : null;
  const suggested = Math.min(own?.amount ?? Infinity, it.amount ?? 0);
  /** By user and amount, so that a second try makes no second intent. @type {Map<string, import('../api.js').Call>} */
  const newIntents = new Map();
  /** The answer names neither user nor amount, but the server applies these terms or refuses. */
  let credit = '';

  /** A payment is credited through an intent, so a user who has none for it gets one. @type {(user_id: string, amount: number) => Promise<string>} */
  async function intentFor(user_id, amount) {
    if (user_id === own?.user_id) return own.intent_id;
    const hasWallet = (await walletsOf(user_id)).some((wallet) => wallet.currency === currency);
    if (!hasWallet) throw new Error(t('{user} has no {currency} wallet.', { user: user_id, currency }));
    const name = `${amount} ${user_id}`;
    const call = newIntents.get(name) ?? operation(name, { method: 'POST', path: 'topup-intents', body: { user_id, currency, amount } });
    newIntents.set(name, call);
    return (await request(call)).intent_id;
  }

  return {
    title: t('Credit this payment'),
    about: [describe(it), reasonOf(it)],
    verb: t('Apply'),
    fields: [
      idField(t('Credit to'), 'to', { required: true, pattern: '.*\\S.*', value: it.user_id }, t('A user id, or the id of an unpaid top-up intent.')),
      amountField(t('Amount'), 'amount', { currency, value: typed(suggested, currency) }),
    ],
    async caution({ to, amount }) {
      /** @type {Intent | null} */
      const named = INTENT_ID.test(to) ? await get(`topup-intents/${to}`) : null;
      const intent = to === own?.user_id ? own : named;
      const rest = (it.amount ?? 0) - readPositiveAmount(amount, currency) - (intent?.fee ?? 0);
      const statements = [
        named && t('This intent is that of {user}. Credit that wallet.', { user: named.user_id }),
        rest > 0 && t('{amount} of this payment is credited to nobody, and cannot be applied later.', { amount: moneyText(rest, currency) }),
        rest > 0 && t('Reconciliation lists it as a difference with any file that has this payment.'),
      ];
      return statements.filter(Boolean).join(' ');
    },
    async call(values) {
      const amount = readPositiveAmount(values.amount, currency);
      const paid = it.amount ?? 0;
      if (amount > paid) throw new Error(t('The customer paid {amount}, and no more than that can be credited.', { amount: moneyText(paid, currency) }));
      const intent_id = INTENT_ID.test(values.to) ? values.to : await intentFor(values.to, amount);
      const { user_id } = await get(`topup-intents/${intent_id}`);
      credit = t('The payment is credited: {amount} to {user}.', { amount: moneyText(amount, currency), user: user_id });
      return { method: 'POST', path: `${pathOf(it)}/apply`, body: { intent_id, amount } };
    },
    done: (answer) => outcome(answer, credit),
  };
}

/** A refund or a chargeback is applied as it is stated, to a payment that is credited. @type {(shown: GatewayNotification) => Promise<Action>} */
async function applyReversal(shown) {
  const it = await stillWaiting(shown);
  return {
    title: t('Apply this to its payment'),
    about: [describe(it), reasonOf(it)],
    verb: t('Apply'),
    dangerous: true,
    fields: [idField(t('The top-up intent of that payment'), 'intent_id', { required: true, pattern: '.*\\S.*', value: it.intent?.intent_id })],
    async caution({ intent_id }) {
      const { user_id } = await get(`topup-intents/${segment(intent_id)}`);
      return t('This changes the balance of {user}.', { user: user_id });
    },
    call: ({ intent_id }) => ({ method: 'POST', path: `${pathOf(it)}/apply`, body: { intent_id } }),
    done: outcome,
  };
}

/** A file says that money went back, and not how much. @param {GatewayNotification} it */
const isUncounted = (it) => it.reason === 'found_in_file' && it.amount === null;

/** @param {GatewayNotification} it */
function settlements(it) {
  if (it.status !== 'unapplied') return [];
  return [
    isPayment(it) && Boolean(it.amount) && actionButton(t('Apply'), () => applyPayment(it)),
    !isPayment(it) && it.type !== 'unconfirmed' && !isUncounted(it) && actionButton(t('Apply'), () => applyReversal(it)),
    actionButton(t('Retry'), () => retry(it)),
    actionButton(t('Dismiss'), () => dismiss(it)),
  ];
}

export function notificationColumns() {
  /** @type {Column<GatewayNotification>[]} */
  const columns = [
    column(t('Notification'), (it) => stacked(notificationLink(it.notification_id), `${say(it.gateway)}, ${CLAIMS[it.type] ?? it.type}`, time(it.received_at))),
    column(t('User'), (it) =>
      stacked(
        it.user_id ? walletLink(it.user_id, it.intent?.currency) : h('span', { class: 'quiet' }, t('unknown')),
        it.intent ? link(t('Intent'), 'search', { q: it.intent.intent_id }) : text(it.intent_id),
        it.payment_id && searchLink(it.payment_id),
      ),
    ),
    column(t('Status'), (it) => stacked(wordBadge(it.status), it.transaction_id && transactionLink(it.transaction_id), it.status === 'unapplied' && reasonOf(it))),
    numbers(t('Amount'), (it) => it.amount !== null && it.currency && money(it.amount, it.currency)),
  ];
  if (may('admin')) columns.push(buttons(settlements));
  return columns;
}

/** @type {View} */
export async function notifications(params) {
  /** @type {Filter[]} */
  const filters = [
    { name: 'intent_id', label: t('Exact intent id') },
    { name: 'status', label: t('Status'), any: t('Any status'), options: choices(['unapplied', 'applied', 'dismissed']), initial: 'unapplied' },
  ];
  const source = { path: 'gateway-notifications', filters, columns: notificationColumns(), empty: t('No notification is waiting for a person.') };
  return [heading(t('Gateway notifications')), await list(source, params)];
}

/** @type {View} */
export async function notification(params) {
  /** @type {GatewayNotification} */
  const it = await get(`gateway-notifications/${segment(params.get('id') ?? '')}`);
  await loadCurrencies();
  return [heading(t('Notification')), table(notificationColumns(), [it]), it.intent && section(t('Intent'), table(INTENT_COLUMNS, [it.intent]))];
}
