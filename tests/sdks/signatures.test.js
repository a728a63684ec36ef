// Checks sekali's signatures, sent and received, against the published libraries. Neither of them calls out.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';

import { run, startServer } from '../browser/harness.js';

const PATIENCE = { timeout: 60_000 };

/** An HTTPS endpoint with a self-signed certificate, which keeps what it is sent. */
async function startEndpoint(t) {
  const folder = mkdtempSync(join(tmpdir(), 'sekali-endpoint-'));
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost';
  const extensions = '-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE';
  await run('openssl', [...`${request} ${extensions}`.split(' '), '-keyout', key, '-out', certificate]);
  const received = [];
  const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  return { url: `https://localhost:${server.address().port}/`, certificate, received };
}

test('standardwebhooks verifies deliveries, which go only to a trusted certificate', PATIENCE, async (t) => {
  const [trusted, stranger] = [await startEndpoint(t), await startEndpoint(t)];
  const { api } = await startServer([], { SSL_CERT_FILE: trusted.certificate });
  const { secret } = await api('POST /webhooks', { url: trusted.url });
  const other = await api('POST /webhooks', { url: stranger.url });
  const metadata = { note: 'Selamat pagi ☕ "</script>\u2028' };
  await api('POST /topup', { user_id: 'ana', amount: 500, metadata });

  let log = [];
  while (log.filter((delivery) => delivery.attempts > 0).length < 2) {
    await setTimeout(50, undefined, { signal: t.signal });
    log = (await api('GET /webhook-deliveries')).data;
  }
  const [{ body, headers }] = trusted.received;
  const event = new Webhook(secret).verify(body, headers);
  assert.deepEqual([event.type, event.event_id, event.data.metadata], ['transaction.topup', headers['webhook-id'], metadata]);
  assert.throws(() => new Webhook(secret).verify(body.replace('"amount":500', '"amount":900'), headers));
  assert.throws(() => new Webhook(other.secret).verify(body, headers));
  assert.deepEqual(stranger.received, []);
  assert.match(log.find((delivery) => delivery.webhook_id === other.webhook_id).last_error, /^TLS failed/);
});

test("events that Stripe's SDK signs end at one balance in every order", PATIENCE, async () => {
  const secret = 'whsec_only_for_tests';
  const { api, url, cli } = await startServer([], { SEKALI_STRIPE_WEBHOOK_SECRET: secret });
  async function send([type, object], signing) {
    const payload = JSON.stringify({ type, livemode: true, data: { object: { currency: 'idr', ...object } } }, null, 2);
    const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret, ...signing });
    const response = await fetch(`${url}/gateways/stripe`, { method: 'POST', body: payload, headers: { 'Stripe-Signature': signature } });
    await response.text();
    return response.status;
  }
  const orders = (items) => (items.length ? items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest])) : [[]]);

  for (const order of orders([0, 1, 2, 3])) {
    const user = order.join('');
    const { intent_id } = await api('POST /topup-intents', { user_id: user, amount: 10_000 });
    const payment_intent = `pi_${user}`;
    const life = [
      ['payment_intent.succeeded', { id: payment_intent, amount_received: 1_000_000, metadata: { intent_id } }],
      ['charge.refunded', { id: 'ch_1', payment_intent, amount_refunded: 100_000 }],
      ['charge.refunded', { id: 'ch_1', payment_intent, amount_refunded: 250_000 }],
      ['charge.dispute.funds_withdrawn', { id: 'dp_1', payment_intent, amount: 50_000 }],
    ];
    assert.equal(await send(life[0], { secret: 'whsec_other' }), 401);
    assert.equal(await send(life[0], { timestamp: Math.floor(Date.now() / 1000) - 400 }), 401);
    for (const index of [...order, ...order]) assert.equal(await send(life[index]), 200);
    assert.equal((await api(`GET /wallets/${user}`)).balance, 7_000, user);
  }
  cli('audit');
});
