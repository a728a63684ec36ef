// Links to each kind of thing, and who made a change.

import { get, may } from './api.js';
import { code, h, link, stacked, text } from './dom.js';
import { t } from './language.js';

/** Parts of sekali that act by themselves. @type {Map<string, string>} */
const SYSTEM_AUTHORS = new Map([
  ['key_env', t('environment key')],
  ['import', t('import')],
  ['expiry', t('expiry')],
]);

/** @type {Map<string, string | null>} */
let keyNames = new Map();

/** Only an admin may list keys. Others see their ids. @returns {Promise<ApiKey[]>} */
export async function loadKeys() {
  /** @type {ApiKey[]} */
  const keys = may('admin') ? (await get('keys')).data : [];
  keyNames = new Map(keys.map(({ key_id, name }) => [key_id, name]));
  return keys;
}

/** @param {string} id */
export const keyName = (id) => keyNames.get(id) ?? SYSTEM_AUTHORS.get(id) ?? id;

/** The person and the key, each leading to all that it has moved. @param {Authored} row */
export function author({ key_id, actor }) {
  if (!key_id) return h('span', { class: 'quiet' }, t('not recorded'));
  const key = link(text(keyName(key_id)), 'transactions', { key_id });
  return actor ? stacked(link(text(actor), 'transactions', { actor }), key) : key;
}

/** @param {string} id */
export const shortId = (id) => h('code', { class: 'id', title: id }, id.replace(/_0+/, '_…'));

/** @type {(user_id: string, currency?: string | null) => Node} */
export const walletLink = (user_id, currency) => link(text(user_id), 'wallet', { user_id, currency });

/** @type {(id: string, label?: string) => Node} */
export const transactionLink = (id, label = id) => link(shortId(label), 'transaction', { id });

/** @param {string} id */
export const productLink = (id) => link(text(id), 'product', { id });

/** @param {string} id */
export const notificationLink = (id) => link(shortId(id), 'notification', { id });

/** Leads to everything that has this id. @param {string} id */
export const searchLink = (id) => link(code(id), 'search', { q: id });
