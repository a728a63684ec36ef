import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, run, startServer } from '../browser/harness.js';

const { url, api } = await startServer();

/** Passes requests on, and spoils their answers with `faults`, one each. */
async function unreliableLink(t, faults) {
  const keys = [];
  const link = createServer(async (request, response) => {
    const { authorization, 'idempotency-key': key } = request.headers;
    const headers = { authorization, 'idempotency-key': key };
    const answer = await fetch(url + request.url, { method: 'POST', headers, body: await text(request) });
    const fault = faults[keys.push(key) - 1];
    if (fault) fault(response);
    else response.writeHead(answer.status).end(await answer.text());
  });
  await once(link.listen(0, '127.0.0.1'), 'listening');
  t.after(() => link.close());
  return { keys, url: `http://127.0.0.1:${link.address().port}` };
}

const php = async (link, path, key, body) =>
  JSON.parse(await run('php', [inProject('tests/examples/client.php'), link.url, ADMIN_KEY, path, key, JSON.stringify(body)]));

test('the Laravel client pays once through a hang-up, a reset and a 502', async (t) => {
  const link = await unreliableLink(t, [(it) => it.destroy(), (it) => it.socket.resetAndDestroy(), (it) => it.writeHead(502).end()]);
  const receipt = await php(link, '/topup', 'invoice-1', { user_id: 7, amount: 500 });
  assert.equal(receipt.new_balance, 500);
  assert.deepEqual(link.keys, Array(4).fill('invoice-1'));
  assert.equal((await api('GET /wallets/7')).balance, 500);
});

test('the Laravel client does not retry a refusal', async (t) => {
  await api('PUT /wallets/empty');
  const link = await unreliableLink(t, []);
  assert.equal((await php(link, '/charge', 'invoice-2', { user_id: 'empty', amount: 1 })).code, 'insufficient_funds');
  assert.equal(link.keys.length, 1);
});

test("the Laravel client's empty arrays are read as objects", async () => {
  await php({ url }, '/topup', 'invoice-3', { user_id: 'php', amount: 500, metadata: {} });
  await php({ url }, '/holds', 'hold-3', { user_id: 'php', amount: 200 });
  assert.equal((await php({ url }, '/holds/key:hold-3/capture', 'capture-3', {})).new_balance, 300);
});

test('five checkouts at once make one order, with a key and without', async () => {
  const output = await run(inProject('examples/five-checkouts.sh'), [], { SEKALI_URL: url, SEKALI_API_KEY: ADMIN_KEY });
  const lines = output.trim().split(/\s*\n\s*/);
  const [keyed, bare] = (await api('GET /orders')).data;
  assert.deepEqual(lines.slice(1, 6).filter((line) => !/^(duplicate_submission|cart_already_ordered)/.test(line)), [`success ${bare.order_id}`]);
  assert.deepEqual(lines.slice(7, 12), Array(5).fill(`success ${keyed.order_id}`));
  assert.match(lines[12], /: 70000$/);
});
