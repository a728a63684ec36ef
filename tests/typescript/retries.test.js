import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { OutcomeUnknown, Refusal, Sekali, Unavailable } from '../../clients/typescript/dist/index.js';
import { ADMIN_KEY, startServer } from '../browser/harness.js';
import { bare, hangUp, json, problem, silence, startLink } from './link.js';

const { url, api } = await startServer();
const AT_ONCE = { 'Retry-After': '0' };

/** A client whose next answers are spoiled, and a top-up for a user of its own. */
async function through(faults, options) {
  const link = await startLink(url);
  link.faults.push(...faults);
  const sekali = new Sekali({ url: link.url, secret: ADMIN_KEY, maxAttempts: 3, ...options });
  const user = randomUUID();
  const topup = (more) => sekali.topup({ user_id: user, amount: 500 }, { idempotencyKey: user, ...more });
  return { sekali, user, topup, requests: link.requests, balance: async () => (await api(`GET /wallets/${user}`)).balance };
}

const lostAnswers = {
  'a hang-up': hangUp,
  'a time-out': silence,
  'a 502': bare(502),
  'a 408': problem(408, 'request_timeout'),
  'a 429': problem(429, 'rate_limited', AT_ONCE),
  "a proxy's own page with 200": bare(200),
  "a proxy's own JSON with 200": json({ status: 'maintenance' }),
  'a 204': bare(204),
  'a body that stalls': (response) => response.writeHead(200).write('{"status":'),
};
for (const [what, fault] of Object.entries(lostAnswers)) {
  test(`after ${what}, a top-up is repeated with its key and paid once`, async () => {
    const { topup, requests, user, balance } = await through([fault], { timeout: 2000, maxAttempts: 5 });
    assert.equal((await topup()).new_balance, 500);
    assert.ok(requests.length >= 2);
    assert.deepEqual(new Set(requests.map((it) => it.key)), new Set([user]));
    assert.equal(await balance(), 500);
  });
}

test('a refusal is never repeated, even with Retry-After', async () => {
  const { topup, requests } = await through([problem(409, 'duplicate_submission', AT_ONCE)]);
  await assert.rejects(topup(), { name: 'Refusal', code: 'duplicate_submission' });
  assert.equal(requests.length, 1);
});

test('it waits as long as Retry-After says, in seconds or as a date, and gives up on a long wait', async () => {
  const byDate = { Date: 'Tue, 01 Jan 2030 00:00:00 GMT', 'Retry-After': 'Tue, 01 Jan 2030 00:00:01 GMT' };
  for (const headers of [{ 'Retry-After': '1' }, byDate]) {
    const { topup } = await through([problem(503, 'overloaded', headers)]);
    const start = performance.now();
    await topup();
    assert.ok(performance.now() - start >= 990);
  }
  const { topup, requests } = await through([problem(503, 'overloaded', { 'Retry-After': '3600' })]);
  await assert.rejects(topup(), OutcomeUnknown);
  assert.equal(requests.length, 1);
});

test('when the attempts run out, the outcome is unknown until it is looked up', async () => {
  const { topup, user, requests } = await through([hangUp, hangUp, hangUp]);
  const error = await topup().catch((error) => error);
  assert.ok(error instanceof OutcomeUnknown);
  assert.match(error.message, /The outcome of POST \/topup is unknown/);
  assert.deepEqual([error.idempotencyKey, requests.length], [user, 3]);
  assert.equal((await error.lookUp()).body.new_balance, 500);
  assert.equal(await error.cancel(), false);
});

test('after a lost answer, one that never reached the key is no verdict', async () => {
  for (const fault of [problem(401, 'unauthorized'), problem(403, 'forbidden'), bare(404), problem(429, 'rate_limited', AT_ONCE)]) {
    const { topup } = await through([bare(502, AT_ONCE), fault, fault]);
    await assert.rejects(topup(), OutcomeUnknown);
  }
});

test('after a lost answer, a refusal that sekali does not remember is no verdict', async () => {
  await api('POST /topup', { user_id: 'poor', amount: 10 });
  const charge = { type: 'charge', user_id: 'poor', amount: 500 };
  const batch = (atomic, operation) => (sekali, options) => sekali.batch({ atomic, operations: [{ ...operation, idempotency_key: randomUUID() }] }, options);
  const afterLoss = async (call) => {
    const { sekali, user } = await through([bare(504, AT_ONCE)]);
    return call(sekali, { idempotencyKey: user }).catch((error) => error);
  };

  const unremembered = [
    ['batch_failed', batch(true, charge)],
    ['transaction_not_found', batch(false, { type: 'refund', transaction_id: 'key:later' })],
    ['transaction_not_found', (sekali, options) => sekali.refund({ transaction_id: 'key:later' }, options)],
    ['hold_not_found', (sekali, options) => sekali.captureHold('key:later', {}, options)],
    ['invalid_request', (sekali, options) => sekali.charge({ user_id: 'poor', amount: 0 }, options)],
  ];
  for (const [code, call] of unremembered) {
    const error = await afterLoss(call);
    assert.deepEqual([error.name, error.cause?.code], ['OutcomeUnknown', code]);
  }
  assert.equal((await afterLoss((sekali, options) => sekali.charge({ user_id: 'poor', amount: 500 }, options))).code, 'insufficient_funds');
  assert.equal((await afterLoss(batch(false, charge))).name, 'BatchIncomplete');
});

test("a success that is not sekali's is believed on no kind of route", async () => {
  const sekali = new Sekali({ url, secret: ADMIN_KEY, maxAttempts: 1, fetch: async () => Response.json({ status: 'maintenance' }) });
  await assert.rejects(sekali.batch({ operations: [] }, { idempotencyKey: 'k' }), OutcomeUnknown);
  await assert.rejects(sekali.cancelOperation('k'), OutcomeUnknown);
  await assert.rejects(sekali.deleteWebhook('w'), OutcomeUnknown);
  await assert.rejects(sekali.getWallet('ayu'), Unavailable);
  await assert.rejects(sekali.listWallets().all(), Unavailable);
  await assert.rejects(sekali.exportTransactions(), Unavailable);
});

test('a timeout of Infinity waits for the answer', async () => {
  const slowly = (...request) => setTimeout(50).then(() => fetch(...request));
  const { topup } = await through([], { timeout: Infinity, maxAttempts: 1, fetch: slowly });
  assert.equal((await topup()).new_balance, 500);
});

test('with no lost answer, the same answers say that nothing was done', async () => {
  const limited = problem(429, 'rate_limited', AT_ONCE);
  await assert.rejects((await through([limited, limited, limited])).topup(), { name: 'Refusal', code: 'rate_limited' });
  await assert.rejects((await through([], { secret: 'wrong' })).topup(), Refusal);
  const { topup, requests } = await through([bare(307, { Location: '/elsewhere' })]);
  await assert.rejects(topup(), Unavailable);
  assert.equal(requests.length, 1);
});

test('a write that has no key is not repeated', async () => {
  const { sekali, user, requests } = await through([hangUp]);
  await assert.rejects(sekali.createKey({ scope: 'read', name: user }), { name: 'OutcomeUnknown', idempotencyKey: null });
  assert.equal(requests.length, 1);
});

test('a read that gets no answer is repeated, and is then unavailable', async () => {
  const { sekali, requests } = await through([hangUp, hangUp, hangUp]);
  await assert.rejects(sekali.whoami(), Unavailable);
  assert.equal(requests.length, 3);
});

test('aborting a write leaves its outcome unknown, unless it was never sent', async () => {
  const stop = new AbortController();
  const { topup, requests, balance } = await through([() => stop.abort()]);
  await assert.rejects(topup({ signal: stop.signal }), OutcomeUnknown);
  assert.equal(await balance(), 500);
  await assert.rejects(topup({ signal: stop.signal }), { name: 'AbortError' });
  assert.equal(requests.length, 1);
});
