// Sends a request once, and says what its answer proves.

import { Refusal } from './errors.js';
import type { Problem } from './generated/schemas.js';
import { fromJson } from './json.js';
import type { Prepared } from './request.js';

export type Attempt =
  | { kind: 'success'; value: unknown }
  /** sekali refused the request itself. */
  | { kind: 'refused'; error: Refusal }
  /** It was stopped before its key was looked at, so this says nothing of an earlier attempt. */
  | { kind: 'turned away'; error: Error }
  /** Nothing was done, and it may be sent again later. */
  | { kind: 'throttled'; error: Error; retryAfter?: number }
  /** It may have been performed. */
  | { kind: 'doubt'; error: unknown; retryAfter?: number };

export interface Sending {
  fetch: typeof fetch;
  timeout: number;
  signal?: AbortSignal;
  download?: boolean;
}

export async function attempt({ url, init }: Prepared, { fetch, timeout, signal, download }: Sending): Promise<Attempt> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(new Error(`no answer within ${timeout} ms`)), timeout);
  try {
    const response = await fetch(url, { ...init, signal: signal ? AbortSignal.any([signal, clock.signal]) : clock.signal });
    if (!response.ok) return await judgeFailure(response);
    if (download) return { kind: 'success', value: response };
    return { kind: 'success', value: response.status === 204 ? undefined : fromJson(await response.text()) };
  } catch (error) {
    return { kind: 'doubt', error };
  } finally {
    clearTimeout(timer);
  }
}

async function judgeFailure(response: Response): Promise<Attempt> {
  const { status, headers } = response;
  const text = await response.text();
  const problem = headers.get('Content-Type')?.startsWith('application/problem+json') ? (fromJson(text) as Problem) : null;
  const retryAfter = readRetryAfter(headers);

  if (status === 408 || status >= 500) {
    // Not a `Refusal`, which would promise that nothing was done.
    return { kind: 'doubt', error: new Error(`HTTP ${status} ${problem?.detail ?? response.statusText}`), retryAfter };
  }
  const error = problem?.code ? new Refusal(problem) : new Error(`HTTP ${status} from something other than sekali`);
  if (status === 429) return { kind: 'throttled', error, retryAfter };
  if (error instanceof Refusal && status !== 401 && status !== 403) return { kind: 'refused', error };
  return { kind: 'turned away', error };
}

/** In milliseconds. The header holds seconds, or a date by the server's clock. */
function readRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(headers.get('Date') ?? '') || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}
