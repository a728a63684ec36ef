// Repeats a request while that is safe, and ends with its answer or with what is known of it.

import { attempt, isVerdict } from './attempt.js';
import { OutcomeUnknown, Refusal, Unavailable } from './errors.js';
import type { Methods } from './generated/methods.js';
import type { BatchResults, Problem } from './generated/schemas.js';
import type { ClientOptions } from './options.js';
import { type Call, prepare } from './request.js';
import { sleep } from './sleep.js';

const TIMEOUT_MS = 10_000;
const MAX_ATTEMPTS = 5;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4_000;
/** A caller would rather hear of a longer wait than sit through it. */
const LONGEST_RETRY_AFTER_MS = 30_000;

export class Transport {
  readonly #options: ClientOptions;
  readonly #client: Methods;

  constructor(options: ClientOptions, client: Methods) {
    const url = URL.canParse(options.url) ? new URL(options.url) : null;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new TypeError("url must be sekali's address, such as http://127.0.0.1:8080.");
    }
    const secret = options.secret?.trim();
    if (!secret || /\p{Cc}/u.test(secret)) throw new TypeError('secret must be a secret key or a user token.');
    this.#options = { ...options, url: url.origin + url.pathname.replace(/\/$/, ''), secret };
    this.#client = client;
  }

  async send(call: Call): Promise<unknown> {
    const [own, shared] = [call.options ?? {}, this.#options];
    const { signal } = own;
    const maxAttempts = own.maxAttempts ?? shared.maxAttempts ?? MAX_ATTEMPTS;
    const timeout = own.timeout ?? shared.timeout ?? TIMEOUT_MS;
    if (!(maxAttempts >= 1 && timeout > 0)) throw new TypeError('maxAttempts must be 1 or more, and timeout more than 0.');

    const request = prepare(shared.url, shared.secret, call, { ...own, actor: own.actor ?? shared.actor });
    const sending = { fetch: shared.fetch ?? fetch, timeout, signal };
    const isRead = call.method === 'GET';
    const isSafeToRepeat = isRead || call.keyed || call.repeatable;
    let mayBePerformed = false;
    let lastError: unknown;

    for (let number = 1; !signal?.aborted; number++) {
      const result = await attempt(call, request, sending);
      if (result.kind === 'success') {
        const unsettled = mayBePerformed && call.path === '/batch' && unsettledRefusal(result.value as BatchResults);
        if (!unsettled) return result.value;
        lastError = unsettled;
        break;
      }
      if (result.kind === 'refused') throw result.error;
      lastError = result.error;
      if (result.kind === 'turned away') break;
      if (result.kind === 'doubt') {
        mayBePerformed = !isRead;
        if (!isSafeToRepeat) break;
      }
      const wait = result.retryAfter ?? backOff(number);
      if (number >= maxAttempts || wait > LONGEST_RETRY_AFTER_MS) break;
      await sleep(wait, signal);
    }

    const route = `${call.method} ${call.path}`;
    if (mayBePerformed) throw new OutcomeUnknown(route, (call.keyed && own.idempotencyKey) || null, this.#client, lastError);
    signal?.throwIfAborted();
    throw lastError instanceof Refusal ? lastError : new Unavailable(route, lastError);
  }
}

/** A delayed attempt may yet perform an operation whose refusal is not remembered. */
function unsettledRefusal({ results }: BatchResults): Refusal | undefined {
  const problems = results.filter((result) => result.status_code >= 400).map((result) => result.body as Problem);
  const problem = problems.find((it) => !isVerdict(it));
  return problem && new Refusal(problem);
}

/** Partly random, so that callers who failed together do not return together. */
function backOff(attemptNumber: number): number {
  const longest = Math.min(FIRST_WAIT_MS * 2 ** (attemptNumber - 1), LONGEST_WAIT_MS);
  return longest * (0.5 + Math.random() / 2);
}
