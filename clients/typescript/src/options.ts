export interface CallOptions {
  /** Milliseconds to wait for each attempt. 10,000 unless given. */
  timeout?: number;
  /** How many times to send a request at most. 5 unless given. */
  maxAttempts?: number;
  /** Your own name for the person behind the request. */
  actor?: string;
  /** Stops the call. A write that has been sent then ends in `OutcomeUnknown`. */
  signal?: AbortSignal;
}

export interface KeyedOptions extends CallOptions {
  /** Names this one operation. Store it before the call, and use it again whenever you repeat the call. */
  idempotencyKey: string;
}

export interface ClientOptions extends Omit<CallOptions, 'signal'> {
  /** Such as `http://127.0.0.1:8080`. It may have a path. */
  url: string;
  /** A secret key, or a user token. */
  secret: string;
  /** Used in place of the global `fetch`. */
  fetch?: typeof fetch;
}

/** All that some route takes. Each method's type says which of these it has. */
export interface AnyOptions extends Partial<KeyedOptions> {
  ifMatch?: number | string;
  ifNoneMatch?: string;
  prefer?: string;
}
