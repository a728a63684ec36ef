// Turns a method's arguments into a request. Whatever is wrong with them is thrown here, before anything is sent.

import { toJson } from './json.js';
import type { AnyOptions } from './options.js';

export type Id = string | number | bigint;
export type FileBytes = Blob | Uint8Array | string;

/** One call of a route. */
export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: object;
  body?: object;
  file?: FileBytes;
  /** The route takes an idempotency key. */
  keyed?: true;
  /** The route has no key, yet a second request does no more than the first. */
  repeatable?: true;
  /** The answer is a file of one of these media types, which the caller reads. */
  download?: string[];
  /** The answer is a JSON object with one of these fields, if any is listed. With no `download` either, it is a 204. */
  marks?: string[];
  options?: AnyOptions;
}

export interface Prepared {
  url: URL;
  init: RequestInit;
}

/** Fills in a path, so that no value can lead to another route. */
export function path(parts: TemplateStringsArray, ...values: Id[]): string {
  const segments = values.map((value) => {
    const text = asText('An id', value);
    // A URL drops such segments, even when they are percent-encoded.
    if (['', '.', '..'].includes(text)) throw new TypeError(`"${text}" cannot be an id in a path.`);
    return encodeURIComponent(text);
  });
  return String.raw({ raw: parts }, ...segments);
}

export function prepare(base: string, secret: string, call: Call, options: AnyOptions): Prepared {
  const url = new URL(base + call.path);
  for (const [name, values] of Object.entries(call.query ?? {})) {
    if (values === undefined) continue;
    for (const value of [values].flat()) url.searchParams.append(name, asText(name, value));
  }

  const headers = new Headers({ Authorization: `Bearer ${secret}` });
  const { idempotencyKey, actor, ifMatch, ifNoneMatch, prefer } = options;
  if (call.keyed) headers.set('Idempotency-Key', keyHeader(idempotencyKey));
  if (actor) headers.set('Sekali-Actor', utf8Header(actor));
  if (ifMatch !== undefined) headers.set('If-Match', typeof ifMatch === 'number' ? `"${ifMatch}"` : ifMatch);
  if (ifNoneMatch !== undefined) headers.set('If-None-Match', ifNoneMatch);
  if (prefer !== undefined) headers.set('Prefer', prefer);
  if (call.body) headers.set('Content-Type', 'application/json');

  const body = (call.body ? toJson(call.body) : call.file) as RequestInit['body'];
  return { url, init: { method: call.method, headers, body, redirect: 'manual' } };
}

function asText(name: string, value: unknown): string {
  if (['string', 'bigint', 'boolean'].includes(typeof value) || Number.isSafeInteger(value)) return String(value);
  throw new TypeError(`${name} must be a string or a whole number, and is ${value}.`);
}

function keyHeader(key: unknown): string {
  if (typeof key !== 'string' || key === '') {
    throw new TypeError('This call needs an idempotencyKey: a new one for each operation, and the same one for its retries.');
  }
  // A header loses spaces at its ends, unless it is quoted.
  return utf8Header(/^["\s]|\s$/.test(key) ? JSON.stringify(key) : key);
}

/** `fetch` sends each character of a header as one byte. */
function utf8Header(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}
