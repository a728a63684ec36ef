// The list of wallets, one wallet with its statement, and the history of its controls.

import { get, may, segment } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, badge, facts, h, heading, inline, link, notice, section, stacked, text } from '../dom.js';
import { t } from '../language.js';
import { author, keyName, shortId, transactionLink, walletLink } from '../links.js';
import { column, list, numbers, table } from '../list.js';
import { currencyChoices, money, percent } from '../money.js';
import { time, timeText } from '../time.js';
import { limitName, wordBadge } from '../words.js';
import { amountLine, limitLines } from './limits.js';
import { JOURNAL_FILTERS } from './transactions.js';
import { closeOrReopen, editLimits, flip, pathOf, topUp, topUpAnyWallet, walletsOf } from './wallet-actions.js';

/** @param {Controls & { debt?: number }} wallet */
function state({ closed, frozen, blocked, debt = 0 }) {
  const troubles = [closed && badge(t('closed')), frozen && badge(t('frozen'), 'bad'), blocked && badge(t('blocked'), 'bad'), debt > 0 && badge(t('in debt'), 'warn')];
  return troubles.some(Boolean) ? inline(...troubles) : badge(t('active'), 'good');
}

/** @type {Column<Wallet>[]} */
export const WALLET_COLUMNS = [
  column(t('User'), (it) => walletLink(it.user_id, it.currency)),
  column(t('Status'), state),
  column(t('Opened'), (it) => time(it.created_at)),
  numbers(t('Available'), (it) => money(it.available, it.currency)),
  numbers(t('Balance'), (it) => money(it.balance, it.currency)),
];

/** @type {Column<Entry>[]} */
const ENTRY_COLUMNS = [
  column(t('Transaction'), (it) => stacked(transactionLink(it.transaction_id), time(it.processed_at))),
  column(t('Type'), (it) => stacked(wordBadge(it.type), text(it.reference))),
  column(t('With'), (it) => it.counterparty_user_id && walletLink(it.counterparty_user_id, it.currency)),
  column(t('By'), author),
  numbers(t('Amount'), (it) => money(it.amount, it.currency, true)),
  numbers(t('Balance'), (it) => money(it.balance_after, it.currency)),
];

/** @type {Column<Hold>[]} */
export const HOLD_COLUMNS = [
  column(t('Hold'), (it) => stacked(shortId(it.hold_id), text(it.reference))),
  column(t('User'), (it) => walletLink(it.user_id, it.currency)),
  column(t('Status'), (it) => stacked(wordBadge(it.status), it.transaction_id && transactionLink(it.transaction_id))),
  column(t('Expires'), (it) => time(it.expires_at)),
  numbers(t('Amount'), (it) => money(it.amount, it.currency)),
];

/** @type {View} */
export async function wallets(params) {
  /** @type {Filter[]} */
  const filters = [
    { name: 'contains', label: t('Any part of a user id') },
    { name: 'currency', label: t('Currency'), any: t('Any currency'), options: currencyChoices() },
  ];
  return [
    heading(t('Wallets'), actions(may('support') && actionButton(t('Top up'), topUpAnyWallet, 'primary'))),
    await list({ path: 'wallets', filters, columns: WALLET_COLUMNS, empty: t('No wallets yet. A top-up opens one.') }, params),
  ];
}

/** @param {Wallet} it */
function changeButtons(it) {
  const closing = may('write') && actionButton(it.closed ? t('Reopen') : t('Close wallet'), () => closeOrReopen(it));
  if (it.closed || !may('support')) return [closing];
  return [
    closing,
    may('write') && actionButton(t('Limits'), () => editLimits(it)),
    actionButton(it.blocked ? t('Unblock') : t('Block'), () => flip(it, it.blocked ? 'unblock' : 'block')),
    actionButton(it.frozen ? t('Unfreeze') : t('Freeze'), () => flip(it, it.frozen ? 'unfreeze' : 'freeze')),
    actionButton(t('Top up'), () => topUp(it), 'primary'),
  ];
}

/** @param {Wallet} it */
function figures(it) {
  const ifAny = (/** @type {number} */ amount) => amount > 0 && money(amount, it.currency);
  const ifSet = (/** @type {number | null} */ amount) => amount !== null && money(amount, it.currency);
  return facts('card figures', [
    [t('Balance'), money(it.balance, it.currency)],
    [t('Available'), money(it.available, it.currency)],
    [t('On hold'), ifAny(it.held)],
    [t('Promotional'), ifAny(it.promotional)],
    [t('Debt'), ifAny(it.debt)],
    [t('Overdraft limit'), ifAny(it.overdraft_limit)],
    [t('Maximum balance'), ifSet(it.max_balance)],
    [t('Low-balance alert'), ifSet(it.low_balance)],
    [t('Tier'), it.tier && link(text(it.tier), 'tiers')],
    [t('Commission'), it.commission_bps > 0 && `${percent(it.commission_bps)}%`],
  ]);
}

/** @type {(limits: Allowance[], currency: string) => Node} */
function allowances(limits, currency) {
  /** @type {Column<Allowance>[]} */
  const columns = [
    column(t('Limit'), (it) => stacked(limitName(it), it.tier && t('Tier {name}', { name: it.tier }))),
    column(t('Starts again'), (it) => time(it.resets_at)),
    numbers(t('Allowed'), (it) => money(it.amount, currency)),
    numbers(t('Left'), (it) => money(it.remaining, currency)),
  ];
  return section(t('Limits'), table(columns, limits));
}

/** @param {WalletChange} change */
function lastChange({ at, actor, key_id }) {
  const who = actor ?? (key_id ? keyName(key_id) : t('not recorded'));
  return notice('warn', t('Its controls were last changed by {who}, on {time}.', { who, time: timeText(at) }));
}

/** @type {(params: URLSearchParams) => Promise<Wallet>} */
const walletIn = (params) => get(`wallets/${segment(params.get('user_id') ?? '')}`, { currency: params.get('currency') });

/** @type {View} */
export async function wallet(params) {
  const it = await walletIn(params);
  const { user_id, currency } = it;
  const path = `wallets/${segment(user_id)}`;
  const csv = { path: `${path}/statement.csv`, name: `${t('Statement')} ${user_id} ${currency}` };
  const source = { path: `${path}/transactions`, fixed: { currency }, filters: JOURNAL_FILTERS, columns: ENTRY_COLUMNS, empty: t('No entries yet.'), csv };
  /** @type {[Page<Hold>, Page<Allowance>, Page<WalletChange>, Wallet[], Node]} */
  const [holds, limits, changes, all, statement] = await Promise.all([
    get(pathOf(it, '/holds')),
    get(pathOf(it, '/limits')),
    get(`${path}/changes`, { currency, limit: '1' }),
    walletsOf(user_id),
    list(source, params),
  ]);
  const others = all.filter((other) => other.currency !== currency);
  return [
    heading(text(user_id), state(it), actions(...changeButtons(it))),
    h(
      'div',
      { class: 'related' },
      ...others.map((other) => inline(link(t('{currency} wallet', { currency: other.currency }), 'wallet', { user_id, currency: other.currency }), state(other))),
      link(t('Orders'), 'orders', { user_id }),
      link(t('Top-up intents'), 'intents', { user_id }),
      link(t('Report'), 'reports', { user_id, currency }),
      link(t('History of controls'), 'history', { user_id, currency }),
    ),
    (it.frozen || it.blocked || it.closed) && changes.data.length > 0 && lastChange(changes.data[0]),
    figures(it),
    limits.data.length > 0 && allowances(limits.data, currency),
    holds.data.length > 0 && section(holds.next_cursor ? t('Latest open holds') : t('Open holds'), table(HOLD_COLUMNS, holds.data)),
    section(t('Statement'), statement),
  ];
}

/** @type {(change: WalletChange, currency: string) => Node} */
const settings = (change, currency) =>
  h(
    'div',
    {},
    ...limitLines(change, currency),
    amountLine(t('Overdraft limit'), change.overdraft_limit || null, currency),
    amountLine(t('Low-balance alert'), change.low_balance, currency),
    change.tier && h('div', {}, t('Tier {name}', { name: change.tier })),
    change.commission_bps > 0 && h('div', {}, `${t('Commission')}: ${percent(change.commission_bps)}%`),
  );

/** @type {View} */
export async function history(params) {
  const { user_id, currency } = await walletIn(params);
  /** @type {Column<WalletChange>[]} */
  const columns = [
    column(t('Time'), (it) => time(it.at)),
    column(t('By'), author),
    column(t('Status afterwards'), state),
    column(t('Limits afterwards'), (it) => settings(it, currency)),
  ];
  const source = { path: `wallets/${segment(user_id)}/changes`, fixed: { currency }, columns, empty: t('No change is recorded.') };
  return [heading(t('History of controls'), walletLink(user_id, currency), currency), await list(source, params)];
}
