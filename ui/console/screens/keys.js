// Secret keys: making, rotating and revoking them.

import { session, useSecret } from '../api.js';
import { actionButton, secretOnce } from '../dialog.js';
import { actions, badge, code, emptyCard, heading, link, notice, quiet, stacked, text } from '../dom.js';
import { DATE, amountField, field, idField, onlyWhen, selectField } from '../fields.js';
import { t } from '../language.js';
import { loadKeys, walletLink } from '../links.js';
import { buttons, column, table } from '../list.js';
import { currencies, loadCurrencies, moneyText, readAmount } from '../money.js';
import { dayAfter, startOf, time, timeText, today } from '../time.js';
import { choices, say } from '../words.js';

/** @param {Values} values */
function dailyLimit(values) {
  const named = currencies.filter(({ code }) => values[`limit-${code}`]);
  return Object.fromEntries(named.map(({ code }) => [code, readAmount(values[`limit-${code}`], code)]));
}

/** @returns {Action} */
const addKey = () => ({
  title: t('Make a key'),
  verb: t('Make'),
  fields: [
    field(t('Name'), 'name', { required: true, maxlength: 255 }),
    selectField(t('Scope'), 'scope', choices(['read', 'support', 'till', 'write', 'admin'])),
    onlyWhen('scope', 'read', quiet(t('It reads everything but keys and webhook endpoints.'))),
    onlyWhen(
      'scope',
      'support',
      quiet(t('It reads, blocks and freezes. It tops up and refunds only up to its daily limit, and nothing where that is empty.')),
      ...currencies.map(({ code }) => amountField(t('Daily limit in {code}', { code }), `limit-${code}`, { currency: code, required: false })),
    ),
    onlyWhen('scope', 'till', quiet(t('It takes payments for one wallet, and refunds them.')), idField(t('User id of its wallet'), 'user_id', { required: true })),
    onlyWhen('scope', 'write', quiet(t('It moves any amount of money. Give it to your app.'))),
    onlyWhen('scope', 'admin', quiet(t('It can do everything, and make other keys.'))),
    field(t('Last day (optional)'), 'last_day', { ...DATE, min: today() }),
  ],
  call(values) {
    const { name, scope, user_id, last_day } = values;
    const expires_at = last_day ? startOf(dayAfter(last_day)) : null;
    return { method: 'POST', path: 'keys', body: { name, scope, user_id, expires_at, daily_limit: scope === 'support' ? dailyLimit(values) : null } };
  },
  done: ({ secret }) => secretOnce('', secret),
  ifLost: t('If the key is in the list, rotate it to get a secret.'),
});

/** @param {ApiKey} key */
const isOwn = ({ key_id }) => key_id === session.identity?.key_id;

/** @type {(key: ApiKey) => Action} */
const rotate = (key) => ({
  title: t('Rotate {name}', { name: key.name ?? key.key_id }),
  about: [t('The key gets a new secret, and keeps its id and its history.')],
  verb: t('Rotate'),
  fields: [
    selectField(t('The old secret works for'), 'overlap', [
      ['3600', t('one more hour')],
      ['86400', t('one more day')],
      ['604800', t('one more week')],
      ['0', t('no longer, as it has leaked')],
    ]),
  ],
  call: ({ overlap }) => ({ method: 'POST', path: `keys/${key.key_id}/rotate`, body: { overlap: Number(overlap) } }),
  done({ secret }) {
    if (isOwn(key)) useSecret(secret);
    return secretOnce('', secret);
  },
  ifLost: t('Rotate it again to get a secret.'),
});

/** @type {(key: ApiKey) => Action} */
const revoke = (key) => ({
  title: t('Revoke {name}', { name: key.name ?? key.key_id }),
  about: [
    notice('warn', `${t('This cannot be undone.')} ${t('The key and its user tokens stop working at once.')}`),
    isOwn(key) && notice('warn', t('You are signed in with this key.')),
  ],
  verb: t('Revoke'),
  dangerous: true,
  call: () => ({ method: 'DELETE', path: `keys/${key.key_id}` }),
  done: () => t('The key is revoked.'),
});

/** @param {ApiKey} key */
const hasExpired = ({ expires_at }) => expires_at !== null && Date.parse(expires_at) <= Date.now();

/** @param {ApiKey} key */
function state(key) {
  if (key.revoked_at) return stacked(badge(t('revoked')), time(key.revoked_at));
  if (hasExpired(key)) return stacked(badge(t('expired')), time(key.expires_at));
  return stacked(badge(t('active'), 'good'), key.expires_at && t('until {time}', { time: timeText(key.expires_at) }));
}

/** @param {ApiKey} key */
function reach({ scope, user_id, daily_limit }) {
  const limits = Object.entries(daily_limit ?? {}).map(([currency, units]) => t('{amount} a day', { amount: moneyText(units, currency) }));
  return stacked(say(scope), user_id && walletLink(user_id), ...limits);
}

/** @type {Column<ApiKey>[]} */
const COLUMNS = [
  column(t('Key'), (it) => stacked(text(it.name), link(code(it.key_id), 'transactions', { key_id: it.key_id }))),
  column(t('Scope'), reach),
  column(t('Status'), state),
  column(t('Last used'), (it) => time(it.last_used_at) ?? t('never')),
  buttons((it) => (it.revoked_at || hasExpired(it) ? [] : [actionButton(t('Rotate'), () => rotate(it)), actionButton(t('Revoke'), () => revoke(it))])),
];

/** @type {View} */
export async function keys() {
  const [all] = await Promise.all([loadKeys(), loadCurrencies()]);
  return [
    heading(t('Keys'), actions(actionButton(t('Make a key'), addKey, 'primary'))),
    all.length > 0 ? table(COLUMNS, all) : emptyCard(t('No keys are stored. Give each person and each app a key of its own.')),
  ];
}
