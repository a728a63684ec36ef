// Calls the API with this tab's key.

import { withQuery } from './dom.js';
import { t } from './language.js';

const STORED = 'sekali.session';
const RANKS = ['read', 'support', 'write', 'admin'];
const PATIENCE_MS = 20_000;
const FILE_PATIENCE_MS = 600_000;

/**
 * @typedef {{ method: string, path: string, body?: object, headers?: Record<string, string> }} Call
 * @typedef {{ key: string, name: string }} Credentials
 */

export const session = {
  /** @type {Credentials | null} */
  credentials: JSON.parse(sessionStorage.getItem(STORED) ?? 'null'),
  /** Set once the server has accepted the key. @type {Identity | undefined} */
  identity: undefined,
  /** Aborts at sign-out, so that no answer reaches the next person. */
  life: new AbortController(),
};

/** sekali answered with an error. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** No answer came from sekali itself, so the request may or may not have reached it. */
export class Silence extends Error {
  constructor() {
    super(t('The server did not answer.'));
  }
}

/** @type {(error: unknown, code: string) => error is Refusal} */
export const isRefusal = (error, code) => error instanceof Refusal && error.problem.code === code;

/** Whether the same request may do better later. @param {unknown} error */
export const isOutage = (error) => error instanceof Silence || (error instanceof Refusal && error.problem.status >= 500);

/** @param {'support' | 'write' | 'admin'} scope */
export const may = (scope) => RANKS.indexOf(session.identity?.scope ?? '') >= RANKS.indexOf(scope);

/** Keeps the digits of any number that a float might change. @type {(name: string, value: unknown, context?: { source: string }) => unknown} */
const exactly = (_, value, context) =>
  typeof value === 'number' && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value;

/** A header is sent as one byte for each character. @param {string} words */
const asHeader = (words) => String.fromCharCode(...new TextEncoder().encode(words));

/** @param {number} milliseconds */
export const within = (milliseconds) => AbortSignal.any([session.life.signal, AbortSignal.timeout(milliseconds)]);

/** Sends a call, and returns the whole body of a success. @type {(call: Call, signal?: AbortSignal) => Promise<Blob>} */
export async function send({ method, path, body, headers }, signal = within(body instanceof Blob ? FILE_PATIENCE_MS : PATIENCE_MS)) {
  const { key = '', name = '' } = session.credentials ?? {};
  /** @type {Problem} */
  let problem;
  try {
    const response = await fetch(path, {
      method,
      signal,
      body: body instanceof Blob ? body : JSON.stringify(body),
      headers: { Authorization: `Bearer ${key}`, 'Sekali-Actor': asHeader(name), ...headers },
    });
    if (response.ok) return await response.blob();
    problem = JSON.parse(await response.text(), exactly);
  } catch {
    throw new Silence();
  }
  // A proxy's own error page has no code.
  if (!problem?.code) throw new Silence();
  // The caller learns of its refusal first.
  if (problem.status === 401 && session.identity) setTimeout(() => dispatchEvent(new Event('revoked')));
  throw new Refusal(problem);
}

/** @type {(call: Call, signal?: AbortSignal) => Promise<any>} */
export async function request(call, signal) {
  const body = await send(call, signal);
  return JSON.parse((await body.text()) || 'null', exactly);
}

/** @type {(path: string, params?: Params) => Promise<any>} */
export const get = (path, params) => request({ method: 'GET', path: withQuery(path, params) });

/** @type {(path: string, params: Params) => Promise<Blob>} */
export const getFile = (path, params) => send({ method: 'GET', path: withQuery(path, params) }, within(FILE_PATIENCE_MS));

/** An id as one segment of a path. @param {string} id */
export function segment(id) {
  if (/^\.\.?$/.test(id)) throw new Error(t('A browser cannot put the id “{id}” in an address. Use the API for it.', { id }));
  return encodeURIComponent(id);
}

/** @type {(credentials: Credentials) => Promise<Identity>} */
export async function signIn(credentials) {
  if (!/^[!-~]+$/.test(credentials.key)) throw new Error(t('A key has only ASCII letters, digits and marks, with no spaces.'));
  session.credentials = credentials;
  const identity = await get('whoami');
  if (!identity.scope) throw new Error(t('This is a user token. The console needs a secret key.'));
  session.identity = identity;
  sessionStorage.setItem(STORED, JSON.stringify(credentials));
  return identity;
}

/** Carries on under the new secret of the same key. @param {string} key */
export function useSecret(key) {
  session.credentials = { name: '', ...session.credentials, key };
  sessionStorage.setItem(STORED, JSON.stringify(session.credentials));
}

export function signOut() {
  session.life.abort();
  Object.assign(session, { credentials: null, identity: undefined, life: new AbortController() });
  sessionStorage.removeItem(STORED);
}

/** Headers that change only the version that was seen, and so cannot undo a colleague's newer change. @param {{ version: number }} seen */
export const ifUnchanged = ({ version }) => ({ 'If-Match': `"${version}"` });
