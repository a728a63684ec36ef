// Calls the API with this tab's key.

import { withQuery } from './dom.js';

const KEY = 'sekali.key';
const SCOPES = ['read', 'write', 'admin'];
const PATIENCE_MS = 20_000;

/** @typedef {{ method: string, path: string, body?: object, headers?: Record<string, string> }} Call */

export const session = { key: sessionStorage.getItem(KEY) ?? '', scope: '' };

/** The server answered with an error. */
export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {'write' | 'admin'} scope */
export const may = (scope) => SCOPES.indexOf(session.scope) >= SCOPES.indexOf(scope);

/** Keeps the digits of any number that a float might change. @type {(name: string, value: unknown, context?: { source: string }) => unknown} */
const exactly = (_, value, context) =>
  typeof value === 'number' && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value;

/** @param {Call} call @param {AbortSignal | null} signal */
export async function send({ method, path, body, headers }, signal = AbortSignal.timeout(PATIENCE_MS)) {
  const response = await fetch(path, {
    method,
    signal,
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${session.key}`, 'Content-Type': 'application/json', ...headers },
  }).catch(() => {
    throw new Error('The server did not answer.');
  });
  if (response.ok) return response;
  // A proxy's own error pages are not JSON.
  const { detail = `The answer was ${response.status}.` } = await response.json().catch(() => ({}));
  if (response.status === 401 && session.scope) dispatchEvent(new CustomEvent('revoked', { detail }));
  throw new Refusal(response.status, detail);
}

/** @param {Response} response */
export const parse = async (response) => JSON.parse((await response.text()) || 'null', exactly);

/** @type {(path: string, params?: Params) => Promise<any>} */
export const get = async (path, params) => parse(await send({ method: 'GET', path: withQuery(path, params) }));

/** An id as one segment of a path. @param {string} id */
export function segment(id) {
  if (/^\.\.?$/.test(id)) throw new Error(`A browser cannot put the id “${id}” in an address. Use the API for it.`);
  return encodeURIComponent(id);
}

/** @param {string} key */
export async function signIn(key) {
  if (!/^[!-~]+$/.test(key)) throw new Error('A key has only ASCII letters, digits and marks, with no spaces.');
  session.key = key;
  const { scope } = await get('whoami');
  if (!scope) throw new Error('This is a user token. The console needs a secret key.');
  session.scope = scope;
  sessionStorage.setItem(KEY, key);
}

export function signOut() {
  Object.assign(session, { key: '', scope: '' });
  sessionStorage.removeItem(KEY);
}
