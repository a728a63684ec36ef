// Wallet search, one wallet's statement, and what support staff do to it.

import { get, may, segment, send } from './api.js';
import { amountField, ask, currencyField, field } from './dialog.js';
import { actions, badge, button, facts, h, heading, link, messageOf, text, time, toast, transactionLink, walletLink, withQuery } from './dom.js';
import { list, table } from './list.js';
import { currencies, money, moneyText, readAmount, typed } from './money.js';
import { JOURNAL_FILTERS, referenceField } from './transactions.js';

/** @param {Wallet} wallet */
const state = ({ frozen, debt }) => badge(frozen ? 'frozen' : debt > 0 ? 'in debt' : 'active');

/** @param {Wallet} wallet */
const pathOf = ({ user_id, currency }) => withQuery(`wallets/${segment(user_id)}`, { currency });

/** @param {Wallet} [wallet] */
function topUp(wallet) {
  ask({
    title: wallet ? `Top up ${wallet.user_id}` : 'Top up a wallet',
    about: wallet ? undefined : 'A user id that has no wallet gets one.',
    verb: 'Top up',
    fields: [
      !wallet && field('User id', 'user_id', { required: true, maxlength: 128 }),
      !wallet && currencyField(),
      amountField('Amount', 'amount', { currency: wallet?.currency }),
      referenceField(),
    ],
    call(values) {
      const { user_id, currency } = wallet ?? values;
      const body = { user_id, currency, amount: String(readAmount(values.amount, currency)), reference: values.reference || null };
      return { method: 'POST', path: 'topup', body };
    },
    done: ({ amount, currency, new_balance }) => `Topped up ${moneyText(amount, currency)}. The balance is ${moneyText(new_balance, currency)}.`,
  });
}

/** It sets the state and does not flip it, so a repeat changes nothing. @type {(wallet: Wallet, frozen: boolean) => void} */
function setFrozen(wallet, frozen) {
  const verb = frozen ? 'Freeze' : 'Unfreeze';
  ask({
    title: `${verb} ${wallet.user_id}`,
    about: 'A frozen wallet neither pays nor receives.',
    verb,
    dangerous: frozen,
    call: () => ({ method: 'PATCH', path: pathOf(wallet), body: { frozen } }),
    done: () => (frozen ? 'The wallet is frozen.' : 'The wallet is active again.'),
  });
}

/** @param {Wallet} wallet */
function setLimits(wallet) {
  const { currency, overdraft_limit, max_balance, version } = wallet;
  const read = (/** @type {string} */ entry) => (entry ? String(readAmount(entry, currency)) : null);
  ask({
    title: `Limits of ${wallet.user_id}`,
    verb: 'Save',
    fields: [
      amountField('Overdraft limit', 'overdraft', { currency, value: typed(overdraft_limit, currency) }),
      amountField('Maximum balance (optional)', 'most', { currency, required: false, value: max_balance === null ? '' : typed(max_balance, currency) }),
    ],
    call: ({ overdraft, most }) => ({
      method: 'PATCH',
      path: pathOf(wallet),
      headers: { 'If-Match': `"${version}"` },
      body: { overdraft_limit: read(overdraft), max_balance: read(most) },
    }),
    done: () => 'The limits are saved.',
  });
}

/** @param {Wallet} wallet */
async function download({ user_id, currency }) {
  try {
    const response = await send({ method: 'GET', path: withQuery('export', { user_id, currency }) }, null);
    const href = URL.createObjectURL(await response.blob());
    h('a', { href, download: `statement-${user_id}-${currency}.csv` }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @type {import('./list.js').Columns<Wallet>} */
const WALLET_COLUMNS = {
  User: (it) => walletLink(it.user_id, it.currency),
  State: state,
  Opened: (it) => time(it.created_at),
  '>Available': (it) => money(it.available, it.currency),
  '>Balance': (it) => money(it.balance, it.currency),
};

/** @type {import('./list.js').Columns<Entry>} */
const ENTRY_COLUMNS = {
  Transaction: (it) => transactionLink(it.transaction_id),
  Time: (it) => time(it.processed_at),
  Type: (it) => badge(it.type),
  With: (it) => it.counterparty_user_id && walletLink(it.counterparty_user_id, it.currency),
  Reference: (it) => text(it.reference),
  '>Amount': (it) => money(it.amount, it.currency, true),
  '>Balance': (it) => money(it.balance_after, it.currency),
};

/** @type {import('./list.js').Columns<Hold>} */
const HOLD_COLUMNS = {
  Hold: (it) => h('code', {}, it.hold_id),
  Expires: (it) => time(it.expires_at),
  Reference: (it) => text(it.reference),
  '>Amount': (it) => money(it.amount, it.currency),
};

/** @type {View} */
export async function wallets(params) {
  const filters = [
    { name: 'search', label: 'Search by the start of a user id' },
    { name: 'currency', label: 'Currency', options: currencies.map(({ code }) => code) },
  ];
  return [
    heading('Wallets', actions(may('write') && button('Top up', () => topUp(), 'primary'))),
    await list({ path: 'wallets', filters, columns: WALLET_COLUMNS, empty: 'No wallets yet. A top-up creates one.' }, params),
  ];
}

/** @type {View} */
export async function wallet(params) {
  const path = `wallets/${segment(params.get('user_id') ?? '')}`;
  const fixed = { currency: params.get('currency') };
  const source = { path: `${path}/transactions`, fixed, filters: JOURNAL_FILTERS, columns: ENTRY_COLUMNS, empty: 'No entries yet.' };
  /** @type {[Wallet, Page<Hold>, Node]} */
  const [it, holds, statement] = await Promise.all([get(path, fixed), get(`${path}/holds`, fixed), list(source, params)]);
  const ifAny = (/** @type {number} */ amount) => amount > 0 && money(amount, it.currency);
  const changes = [
    button('Limits', () => setLimits(it)),
    button(it.frozen ? 'Unfreeze' : 'Freeze', () => setFrozen(it, !it.frozen)),
    button('Top up', () => topUp(it), 'primary'),
  ];
  return [
    heading(text(it.user_id), state(it), actions(link('Orders', 'orders', { user_id: it.user_id }), button('CSV', () => download(it)), ...(may('write') ? changes : []))),
    facts('card figures', {
      Balance: money(it.balance, it.currency),
      Available: money(it.available, it.currency),
      Held: money(it.held, it.currency),
      Promotional: ifAny(it.promotional),
      Debt: ifAny(it.debt),
      'Overdraft limit': ifAny(it.overdraft_limit),
      'Maximum balance': it.max_balance !== null && money(it.max_balance, it.currency),
    }),
    ...(holds.data.length ? [h('h2', {}, holds.next_cursor ? 'Latest open holds' : 'Open holds'), table(HOLD_COLUMNS, holds.data)] : []),
    h('h2', {}, 'Statement'),
    statement,
  ];
}
