// Sends a change, and finds out what became of it when its answer is lost.

import { Refusal, isRefusal, request, within } from './api.js';
import { t } from './language.js';

const STORED = 'sekali.doubt';
const INQUIRY_MS = 5000;

/**
 * @typedef {import('./api.js').Call} Call
 * @typedef {Call & { key: string, summary: string }} Operation A call under an idempotency key.
 * @typedef {{ state: 'unknown', error?: Refusal }} Unknown With the error, if one came that settles nothing.
 * @typedef {{ state: 'done', answer: any } | { state: 'refused', error: Refusal } | { state: 'cancelled' } | Unknown} Outcome
 */

/** `crypto.randomUUID` is missing on plain HTTP. */
const newKey = () => `console-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;

/**
 * Gives a call one idempotency key, however often it is sent.
 * @param {string} summary Names it for someone who comes back to it.
 * @param {Call} call
 * @returns {Operation}
 */
export function operation(summary, call) {
  const key = newKey();
  return { ...call, summary, key, headers: { ...call.headers, 'Idempotency-Key': key } };
}

/** @type {(call: Call) => call is Operation} */
export const isOperation = (call) => 'key' in call;

/** The operation that this tab sent and has no answer to. It outlasts a reload. @returns {Operation | null} */
export const doubt = () => JSON.parse(sessionStorage.getItem(STORED) ?? 'null');

/** @type {(call: Call, outcome: Outcome) => Outcome} */
function settled(call, outcome) {
  if (isOperation(call) && doubt()?.key === call.key) sessionStorage.removeItem(STORED);
  return outcome;
}

/** @type {(error: Refusal, isRepeat: boolean) => boolean} */
function provesNothingDone({ problem: { status } }, isRepeat) {
  // These are given before the key is looked up, so they say nothing of an earlier try.
  if ([401, 403, 408, 429].includes(status)) return !isRepeat;
  return status < 500;
}

/** @type {(call: Call, isRepeat: boolean) => Promise<Outcome>} */
export async function attempt(call, isRepeat) {
  if (isOperation(call)) sessionStorage.setItem(STORED, JSON.stringify(call));
  try {
    return settled(call, { state: 'done', answer: await request(call) });
  } catch (error) {
    if (error instanceof Refusal && provesNothingDone(error, isRepeat)) return settled(call, { state: 'refused', error });
    const found = isOperation(call) && doubt()?.key === call.key && (await inquire(call));
    if (found && found.state !== 'unknown') return found;
    return { state: 'unknown', error: error instanceof Refusal ? error : undefined };
  }
}

/** Asks for the first answer. Having none settles nothing, as the request may still be on its way. @type {(sent: Operation) => Promise<Outcome>} */
export async function inquire(sent) {
  try {
    const { status_code, body } = await request({ method: 'GET', path: `operations/${sent.key}` }, within(INQUIRY_MS));
    return settled(sent, status_code < 300 ? { state: 'done', answer: body } : { state: 'refused', error: new Refusal(body) });
  } catch {
    return { state: 'unknown' };
  }
}

/** Of an operation and its cancellation, the server lets exactly one succeed. @type {(sent: Operation) => Promise<Outcome>} */
export async function cancel(sent) {
  try {
    await request({ method: 'POST', path: `operations/${sent.key}/cancel` }, AbortSignal.timeout(INQUIRY_MS));
    return settled(sent, { state: 'cancelled' });
  } catch (error) {
    return isRefusal(error, 'already_performed') ? settled(sent, { state: 'done', answer: error.problem.body }) : { state: 'unknown' };
  }
}

/** Ends the doubt of someone who is leaving, so that the next person cannot send it. Returns what to tell them. */
export async function abandonDoubt() {
  const sent = doubt();
  if (!sent) return '';
  sessionStorage.removeItem(STORED);
  const { state } = await cancel(sent);
  const { summary, key } = sent;
  if (state === 'done') return t('{summary}: this was done.', { summary });
  if (state === 'cancelled') return t('{summary}: this was cancelled, and nothing was done.', { summary });
  return t('{summary}: it is not known whether this was done. Search for {key} before you enter it again.', { summary, key });
}
