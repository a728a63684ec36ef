// Sends a request once, and says what its answer proves.

import { Refusal } from './errors.js';
import type { Problem } from './generated/schemas.js';
import { fromJson } from './json.js';
import type { Call, Prepared } from './request.js';

/** `setTimeout` fires at once when it is given more. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const VERDICT_STATUSES = [402, 404, 409, 412, 422];
const UNREMEMBERED_CODES = ['batch_failed', 'duplicate_submission', 'hold_not_found', 'not_found', 'transaction_not_found'];

export type Attempt =
  | { kind: 'success'; value: unknown }
  /** sekali refused it, and will refuse any other attempt. */
  | { kind: 'refused'; error: Refusal }
  /** It was stopped and its key is as it was, so this says nothing of an earlier attempt. */
  | { kind: 'turned away'; error: Error }
  /** Nothing was done, and it may be sent again later. */
  | { kind: 'throttled'; error: Error; retryAfter?: number }
  /** It may have been performed. */
  | { kind: 'doubt'; error: unknown; retryAfter?: number };

export interface Sending {
  fetch: typeof fetch;
  timeout: number;
  signal?: AbortSignal;
}

export async function attempt(call: Call, { url, init }: Prepared, { fetch, timeout, signal }: Sending): Promise<Attempt> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(new Error(`no answer within ${timeout} ms`)), Math.min(timeout, LONGEST_TIMEOUT_MS));
  try {
    const response = await fetch(url, { ...init, signal: signal ? AbortSignal.any([signal, clock.signal]) : clock.signal });
    if (!response.ok) return await judgeFailure(response);
    return await judgeSuccess(call, response);
  } catch (error) {
    return { kind: 'doubt', error };
  } finally {
    clearTimeout(timer);
  }
}

/** Whether sekali keeps the refusal under the request's key, so that a delayed attempt gets it too. */
export function isVerdict({ status, code }: Problem): boolean {
  return VERDICT_STATUSES.includes(status) && !UNREMEMBERED_CODES.includes(code);
}

/** A proxy, or another server at a wrong URL, can answer 200 too. */
async function judgeSuccess({ download, marks }: Call, response: Response): Promise<Attempt> {
  const mediaType = response.headers.get('Content-Type') ?? '';
  if (download?.some((type) => mediaType.startsWith(type))) return { kind: 'success', value: response };

  const text = await response.text();
  if (marks) {
    const value = fromJson(text);
    const isObject = typeof value === 'object' && value !== null;
    if (isObject && (marks.length === 0 || marks.some((mark) => mark in value))) return { kind: 'success', value };
  } else if (!download && response.status === 204) {
    return { kind: 'success', value: undefined };
  }
  return { kind: 'doubt', error: new Error(`HTTP ${response.status} from something other than sekali`) };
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
  if (error instanceof Refusal && isVerdict(error.problem)) return { kind: 'refused', error };
  return { kind: 'turned away', error };
}

/** In milliseconds. The header holds seconds, or a date by the server's clock. */
function readRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(headers.get('Date') ?? '') || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}
