import type { BatchResult, ErrorCode, OperationView, Problem } from './generated/schemas.js';
import type { Methods } from './generated/methods.js';

export class SekaliError extends Error {
  override name = 'SekaliError';
}

/** sekali said no, and nothing was done. */
export class Refusal<Code extends ErrorCode = ErrorCode> extends SekaliError {
  override name = 'Refusal';
  readonly code: Code;
  readonly status: number;
  /** The whole answer, with facts such as `available`. */
  readonly problem: Problem;

  constructor(problem: Problem & { code: Code }) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
    this.problem = problem;
  }
}

/** Whether `error` is a refusal with one of these codes, or with any code if none is given. */
export function isRefusal<Code extends ErrorCode = ErrorCode>(error: unknown, ...codes: Code[]): error is Refusal<Code> {
  return error instanceof Refusal && (codes.length === 0 || codes.includes(error.code));
}

/** sekali could not be reached, and nothing was done. */
export class Unavailable extends SekaliError {
  override name = 'Unavailable';

  constructor(route: string, cause: unknown) {
    super(`${route} got no answer from sekali: ${describe(cause)}`, { cause });
  }
}

/** A write got no verdict. It may have been performed, or may still be. */
export class OutcomeUnknown extends SekaliError {
  override name = 'OutcomeUnknown';
  /** `null` if the route takes no key. */
  readonly idempotencyKey: string | null;
  readonly #client: Methods;

  constructor(route: string, idempotencyKey: string | null, client: Methods, cause: unknown) {
    const advice = idempotencyKey === null ? 'Read what it would have changed before you repeat it.' : 'Repeat it with the same key, look it up, or cancel it.';
    super(`The outcome of ${route} is unknown. ${advice} The last attempt ended with: ${describe(cause)}`, { cause });
    this.idempotencyKey = idempotencyKey;
    this.#client = client;
  }

  /** The answer that the key got. `null` settles nothing, as the request may still be on its way. */
  async lookUp(): Promise<OperationView | null> {
    try {
      return await this.#client.getOperation(this.#key());
    } catch (error) {
      if (isRefusal(error, 'operation_not_found')) return null;
      throw error;
    }
  }

  /** `true` if the operation is now certain never to happen, and `false` if it has been performed. */
  async cancel(): Promise<boolean> {
    try {
      await this.#client.cancelOperation(this.#key());
      return true;
    } catch (error) {
      if (isRefusal(error, 'already_performed')) return false;
      throw error;
    }
  }

  #key(): string {
    if (this.idempotencyKey === null) throw new TypeError('This route takes no idempotency key, so there is none to look up or cancel.');
    return this.idempotencyKey;
  }
}

/** Some operations of a batch failed. The others were performed. */
export class BatchIncomplete extends SekaliError {
  override name = 'BatchIncomplete';
  /** One for each operation, in order. */
  readonly results: BatchResult[];
  /** By the operation's place in the batch, from 0. */
  readonly failures: Map<number, Refusal>;

  constructor(results: BatchResult[]) {
    const failures = new Map<number, Refusal>();
    for (const [index, { status_code, body }] of results.entries()) {
      if (status_code >= 400) failures.set(index, new Refusal(body as Problem));
    }
    const [[index, first]] = failures;
    super(`${failures.size} of ${results.length} operations failed, and any others were performed. Operation ${index}: ${first.message}`);
    this.results = results;
    this.failures = failures;
  }
}

/** A webhook's request did not come from sekali, was changed, or is too old. */
export class InvalidSignature extends SekaliError {
  override name = 'InvalidSignature';
}

/** `fetch` says only "fetch failed", and keeps the reason as its cause. */
function describe(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  return cause.cause ? `${cause.message} (${describe(cause.cause)})` : cause.message;
}
