import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { inspect } from 'node:util';

import { BatchIncomplete, InvalidSignature, isRefusal, Sekali, verifyWebhook } from '../../clients/typescript/dist/index.js';
import { ADMIN_KEY, startServer } from '../browser/harness.js';
import { startLink } from './link.js';

const PATIENCE = { timeout: 60_000 };
const { url } = await startServer();
const sekali = new Sekali({ url: `${url}/`, secret: ADMIN_KEY });
const newKey = () => ({ idempotencyKey: randomUUID() });
const topup = (user_id, amount, more) => sekali.topup({ user_id, amount, ...more }, newKey());

test('ids, keys and actors arrive as they were given', async () => {
  for (const text of ['a/b?c#d', '100% é 你好', '"quoted"', 'back\\slash', '...']) {
    for (const idempotencyKey of [text, ` ${text} `]) {
      const { transaction_id } = await sekali.topup({ user_id: text, amount: 1 }, { idempotencyKey, actor: text });
      const { user_id, actor, idempotency_key } = await sekali.getTransaction(transaction_id);
      assert.deepEqual([user_id, actor, idempotency_key], [text, text, idempotencyKey]);
      assert.equal((await sekali.getOperation(idempotencyKey)).body.transaction_id, transaction_id);
    }
    assert.equal((await sekali.getWallet(text)).balance, 2);
    assert.equal((await sekali.listTransactions({ actor: text }).all()).length, 2);
  }
});

test('bad arguments are refused by name, and nothing is sent', async () => {
  const link = await startLink(url);
  const client = new Sekali({ url: link.url, secret: ADMIN_KEY });
  for (const amount of [NaN, Infinity, 19.99 * 100, 2 ** 53]) {
    await assert.rejects(client.refund({ transaction_id: 'key:a', amount }, newKey()), /^TypeError: amount must be a whole number/);
  }
  await assert.rejects(client.refund({ transaction_id: 'key:a', amount: null }, newKey()), /^TypeError: amount is null/);
  await assert.rejects(client.refund({ transaction_id: 'key:a', items: null }, newKey()), /^TypeError: items is null/);
  await assert.rejects(client.batch({ operations: [{ type: 'capture', amount: null }] }, newKey()), /operations\.0\.amount is null/);
  await assert.rejects(client.charge({ user_id: 'a', amount: 1, payees: [{ user_id: 'b', amount: 0.5 }] }, newKey()), /payees\.0\.amount must/);
  for (const id of ['', '.', '..', undefined, null, NaN]) await assert.rejects(client.getWallet(id), TypeError);
  await assert.rejects(client.listOrders({ user_id: null }).page(), /user_id must be/);
  await assert.rejects(client.topup({ user_id: 'a', amount: 1 }), /needs an idempotencyKey/);
  await assert.rejects(client.topup({ user_id: 'a', amount: 1 }, { idempotencyKey: 'a\nb' }), TypeError);
  await assert.rejects(client.whoami({ maxAttempts: NaN }), /maxAttempts must/);
  assert.deepEqual(link.requests, []);

  assert.throws(() => new Sekali({ url: 'localhost:8080', secret: ADMIN_KEY }), /url must be/);
  assert.throws(() => new Sekali({ url, secret: undefined }), /secret must be/);
  assert.doesNotMatch(inspect(client, { depth: null, showHidden: true }), new RegExp(ADMIN_KEY));
});

test('amounts and sums stay exact, and metadata may hold any number', async () => {
  const largest = 2n ** 53n - 1n;
  const metadata = JSON.parse('{"rate": 0.5, "__proto__": {"admin": true}}');
  for (const user of ['rich-1', 'rich-2', 'rich-3']) {
    const { new_balance, transaction_id } = await topup(user, largest, { currency: 'JPY', metadata });
    assert.equal(new_balance, Number.MAX_SAFE_INTEGER);
    assert.deepEqual((await sekali.getTransaction(transaction_id)).metadata, metadata);
  }
  const { accounts } = (await sekali.getTrialBalance().all()).find((it) => it.currency === 'JPY');
  assert.equal(accounts.find((it) => it.account === 'wallets').balance, 3n * largest);
});

test('a batch returns only if all of it succeeded', async () => {
  const operation = (type, amount) => ({ type, idempotency_key: randomUUID(), user_id: 'batched', amount });
  const { results } = await sekali.batch({ operations: [operation('topup', 100), operation('hold', 40)] }, newKey());
  assert.equal(results[1].body.available, 60);

  const atomic = await sekali.batch({ atomic: true, operations: [operation('topup', 1), operation('charge', 999)] }, newKey()).catch((error) => error);
  assert.ok(isRefusal(atomic, 'batch_failed') && !isRefusal(atomic, 'insufficient_funds'));
  assert.deepEqual([atomic.problem.index, atomic.problem.cause.code], [1, 'insufficient_funds']);

  const partly = await sekali.batch({ operations: [operation('charge', 0), operation('topup', 1), operation('charge', 999)] }, newKey()).catch((error) => error);
  assert.ok(partly instanceof BatchIncomplete);
  assert.deepEqual([...partly.failures].map(([index, { code }]) => [index, code]), [[0, 'invalid_request'], [2, 'insufficient_funds']]);
  assert.equal(partly.results[1].body.new_balance, 101);
});

test('a list fetches each page only when it gets there, and the feed ends when it has caught up', PATIENCE, async () => {
  for (const amount of [1, 2, 3, 4, 5]) await topup('paged', amount, { reference: 'paged' });
  const link = await startLink(url);
  const list = new Sekali({ url: link.url, secret: ADMIN_KEY }).listWalletTransactions('paged', { limit: 2, currency: undefined });
  for await (const line of list) if (line.amount === 3) break;
  assert.equal(link.requests.length, 2);
  assert.deepEqual((await list.all()).map((line) => line.amount), [5, 4, 3, 2, 1]);
  assert.deepEqual((await list.page((await list.page()).next_cursor)).data.map((line) => line.amount), [3, 2]);
  const events = await sekali.listEvents({ order: 'asc', reference: 'paged', limit: 2 }).all();
  assert.deepEqual(events.map((event) => event.data.amount), [1, 2, 3, 4, 5]);
});

test('a follower meets each event once, across a stop and a start from its cursor', PATIENCE, async () => {
  const seen = [];
  let cursor;
  for (const last of [3, 6]) {
    const stop = new AbortController();
    await topup('followed', last - 2, { reference: 'followed' });
    for await (const page of sekali.followEvents({ reference: 'followed', cursor }, { signal: stop.signal, interval: 10 })) {
      seen.push(...page.data.map((event) => event.data.amount));
      cursor = page.next_cursor;
      if (seen.length >= last) stop.abort();
      else if (page.data.length > 0) await topup('followed', seen.length + 1, { reference: 'followed' });
    }
  }
  assert.deepEqual(seen, [1, 2, 3, 4, 5, 6]);
});

test('versions, queued purchases, files and empty answers work', async () => {
  const { version } = await sekali.createProduct({ id: 'tea', name: 'Tea', price: 5, stock: 9 }, newKey());
  assert.equal((await sekali.editProduct('tea', { price: 7 }, { ...newKey(), ifMatch: version })).price, 7);
  await assert.rejects(sekali.editProduct('tea', { price: 8 }, { ...newKey(), ifMatch: version }), { code: 'version_mismatch' });
  await topup(42, '70');
  await assert.rejects(sekali.openWallet(42, {}, { ...newKey(), ifNoneMatch: '*' }), { code: 'wallet_exists' });
  assert.equal((await sekali.purchase('tea', { user_id: 42 }, { ...newKey(), prefer: 'respond-async' })).status, 'queued');

  const download = await sekali.exportTransactions({ format: 'csv', user_id: '42', type: 'topup' });
  assert.equal((await download.text()).trim().split('\n').length, 2);
  const report = Buffer.from('\uFEFFOrder ID,Transaction status,Amount\nti_5f0c2a9e41d7b3886e1fa0c4d92b7e63,pending,50000\n', 'utf16le');
  assert.equal((await sekali.reconcile(report, { gateway: 'midtrans', dry_run: true })).rows, 1);
  assert.equal(await sekali.revokeKey((await sekali.createKey({ scope: 'read' })).key_id), undefined);
});

test('a webhook is verified, and a changed one is not', PATIENCE, async (t) => {
  const endpoint = createServer();
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  t.after(() => endpoint.close().closeAllConnections());
  const { secret } = await sekali.createWebhook({ url: `http://127.0.0.1:${endpoint.address().port}/`, events: ['transaction.topup'] });
  const arrival = once(endpoint, 'request');
  await topup('hooked', 500, { metadata: { note: 'kopi ☕' } });
  const [request, response] = await arrival;
  const body = await buffer(request);
  response.end();

  assert.equal(verifyWebhook(body, request.headers, secret).data.metadata.note, 'kopi ☕');
  assert.equal(verifyWebhook(String(body), new Headers(request.headers), secret).type, 'transaction.topup');
  assert.throws(() => verifyWebhook(String(body).replace(':500', ':900'), request.headers, secret), InvalidSignature);
  assert.throws(() => verifyWebhook(body, {}, secret), InvalidSignature);
  assert.throws(() => verifyWebhook(body, request.headers, `whsec_${btoa('x'.repeat(32))}`), InvalidSignature);
  assert.throws(() => verifyWebhook(JSON.parse(body), request.headers, secret), /not the parsed JSON/);
});
