// What staff do to a wallet.

import { get, ifUnchanged, segment } from '../api.js';
import { checkCurrent } from '../dialog.js';
import { notice, withQuery } from '../dom.js';
import { operation } from '../doubt.js';
import { amountField, currencyField, field, idField, selectField, sideBySide } from '../fields.js';
import { listed, t } from '../language.js';
import { moneyText, percent, readOptionalAmount, readPercent, readPositiveAmount, typed } from '../money.js';
import { limitFields, readLimits } from './limits.js';
import { reasonField } from './refund.js';
import { loadTiers } from './tiers.js';

const MOST_LOOK_ALIKES = '3';

/** @type {(wallet: Wallet, below?: string) => string} */
export const pathOf = ({ user_id, currency }, below = '') => withQuery(`wallets/${segment(user_id)}${below}`, { currency });

/** @type {(user_id: string) => Promise<Wallet[]>} */
export const walletsOf = async (user_id) => (await get('wallets', { user_id })).data;

/** Asks before a mistyped id becomes a wallet. @param {Values} values */
export async function cautionIfNew({ user_id, currency }) {
  if ((await walletsOf(user_id)).some((wallet) => wallet.currency === currency)) return undefined;
  /** @type {Page<Wallet>} */
  const { data } = await get('wallets', { contains: user_id, currency, limit: MOST_LOOK_ALIKES });
  const opening = t('“{user}” has no {currency} wallet. Open a new one.', { user: user_id, currency });
  return data.length ? `${opening} ${t('These exist already: {users}.', { users: listed(data.map((wallet) => wallet.user_id)) })}` : opening;
}

/** @type {(wallet: { user_id: string, currency: string }, values: Values) => import('../api.js').Call} */
function topUpCall({ user_id, currency }, values) {
  const amount = readPositiveAmount(values.amount, currency);
  const body = { user_id, currency, amount, reference: values.reference || null, source: values.source || null, open_wallet: Boolean(values.is_sure) };
  return operation(t('Top-up of {amount} for {user}', { amount: moneyText(amount, currency), user: user_id }), { method: 'POST', path: 'topup', body });
}

/** @param {Receipt} receipt */
const toppedUp = ({ amount, currency, new_balance }) =>
  t('Topped up {amount}. The balance is {balance}.', { amount: moneyText(amount, currency), balance: moneyText(new_balance, currency) });

const sourceField = () => idField(t('Source (optional)'), 'source', {}, t('Where the money is, such as cash. Reports add up by it.'));

/** @returns {Action} */
export const topUpAnyWallet = () => ({
  title: t('Top up a wallet'),
  verb: t('Top up'),
  fields: [idField(t('User id'), 'user_id', { required: true, pattern: '.*\\S.*' }), currencyField(), amountField(t('Amount'), 'amount'), reasonField(), sourceField()],
  caution: cautionIfNew,
  call: (values) => topUpCall({ user_id: values.user_id, currency: values.currency }, values),
  done: toppedUp,
});

/** @type {(shown: Wallet) => Promise<Action>} */
export async function topUp(shown) {
  /** @type {Wallet} */
  const { user_id, currency, balance } = await get(pathOf(shown));
  const balances = { balance: moneyText(balance, currency), shown: moneyText(shown.balance, currency) };
  return {
    title: t('Top up {user}', { user: user_id }),
    about: [
      balance === shown.balance
        ? t('The balance is {balance}.', balances)
        : notice('warn', t('The balance is now {balance}. It was {shown} when the page was loaded.', balances)),
    ],
    verb: t('Top up'),
    fields: [amountField(t('Amount'), 'amount', { currency }), reasonField(), sourceField()],
    call: (values) => topUpCall(shown, values),
    done: toppedUp,
  };
}

/** @type {(wallet: Wallet, body: object) => import('../api.js').Call} */
const patch = (wallet, body) => ({ method: 'PATCH', path: pathOf(wallet), headers: ifUnchanged(wallet), body });

const SWITCHES = {
  freeze: { verb: t('Freeze'), body: { frozen: true }, about: t('A frozen wallet neither pays nor receives.'), done: t('The wallet is frozen.') },
  unfreeze: { verb: t('Unfreeze'), body: { frozen: false }, about: t('Lift the freeze only if its cause is gone.'), done: t('The freeze is lifted.') },
  block: { verb: t('Block'), body: { blocked: true }, about: t('A blocked wallet cannot spend, and still receives. Use this for a lost card.'), done: t('The wallet is blocked.') },
  unblock: { verb: t('Unblock'), body: { blocked: false }, about: t('Lift the block only if its cause is gone.'), done: t('The block is lifted.') },
};

/** Checks that the page is current, and warns of the user's other wallets. @param {Wallet} shown */
async function reach(shown) {
  const { user_id, currency, version } = shown;
  const all = await walletsOf(user_id);
  checkCurrent(all.find((wallet) => wallet.currency === currency)?.version === version);
  const others = all.map((wallet) => wallet.currency).filter((code) => code !== currency);
  const warning = t('This covers only the {currency} wallet. {user} also has {others}, which it does not change.', { currency, user: user_id, others: listed(others) });
  return others.length > 0 && notice('warn', warning);
}

/** @type {(verb: string, wallet: Wallet) => string} */
const titleOf = (verb, { user_id, currency }) => `${verb}: ${user_id} (${currency})`;

/** @type {(shown: Wallet, which: keyof typeof SWITCHES) => Promise<Action>} */
export async function flip(shown, which) {
  const { verb, body, about, done } = SWITCHES[which];
  const title = titleOf(verb, shown);
  const dangerous = which === 'freeze' || which === 'block';
  return { title, verb, dangerous, about: [about, await reach(shown)], call: () => operation(title, patch(shown, body)), done: () => done };
}

/** @type {(shown: Wallet) => Promise<Action>} */
export async function closeOrReopen(shown) {
  const { closed } = shown;
  const verb = closed ? t('Reopen') : t('Close wallet');
  const title = titleOf(verb, shown);
  const about = closed ? t('The wallet can be used again.') : t('A closed wallet neither pays nor receives, and keeps its history. It must be empty, and can be reopened.');
  return {
    title,
    verb,
    dangerous: !closed,
    about: [about, await reach(shown)],
    call: () => operation(title, { method: 'POST', path: pathOf(shown, closed ? '/reopen' : '/close'), headers: ifUnchanged(shown) }),
    done: () => (closed ? t('The wallet is open again.') : t('The wallet is closed.')),
  };
}

/** @type {(shown: Wallet) => Promise<Action>} */
export async function editLimits(shown) {
  /** @type {[Wallet, Tier[]]} */
  const [wallet, tiers] = await Promise.all([get(pathOf(shown)), loadTiers()]);
  const { currency } = wallet;
  const title = titleOf(t('Limits'), wallet);
  const named = tiers.filter((tier) => tier.currency === currency && tier.name !== 'default');
  /** @type {Choice[]} */
  const tierChoices = [['', t('Default')], ...named.map(({ name }) => /** @type {Choice} */ ([name, name]))];
  return {
    title,
    about: [t('An empty field sets no limit.')],
    verb: t('Save'),
    fields: [
      ...limitFields(wallet, currency),
      sideBySide(
        amountField(t('Overdraft limit'), 'overdraft', { currency, value: typed(wallet.overdraft_limit, currency) }),
        amountField(t('Low-balance alert'), 'low_balance', { currency, required: false, value: typed(wallet.low_balance, currency) }),
        selectField(t('Tier'), 'tier', tierChoices, wallet.tier),
        field(t('Commission (%)'), 'commission', { value: percent(wallet.commission_bps), inputmode: 'decimal' }),
      ),
    ],
    call(values) {
      const body = {
        ...readLimits(values, currency),
        overdraft_limit: readOptionalAmount(values.overdraft, currency),
        low_balance: readOptionalAmount(values.low_balance, currency),
        tier: values.tier || null,
        commission_bps: readPercent(values.commission),
      };
      return operation(title, patch(wallet, body));
    },
    done: () => t('The limits are saved.'),
  };
}
