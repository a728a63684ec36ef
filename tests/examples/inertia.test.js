import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, launchBrowser, openPage, run, startProgram, startServer } from '../browser/harness.js';

await run('npm', ['run', 'build', '--prefix', inProject('examples/inertia')]);
const browser = await launchBrowser();

async function openShop(t, funds = 100_000) {
  const { url, api } = await startServer(['--lock-ttl', '1h']);
  await api('POST /products', { id: 'coffee', name: 'Coffee', price: 18_000, stock: 10 });
  await api('POST /topup', { user_id: 'demo', amount: funds });
  const env = { SEKALI_URL: url, SEKALI_API_KEY: ADMIN_KEY, PORT: '0' };
  const page = await openPage(t, browser, (await startProgram('node', [inProject('examples/inertia/server.js')], env)).url);
  await page.getByLabel('Coffees').fill('2');
  await page.getByLabel('Note').fill('less sugar');
  return { url, page, api, pay: page.getByRole('button', { name: 'Pay' }), orders: async () => (await api('GET /orders')).data };
}

/** The first click is paid, and its answer is still on its way at the second. */
async function clickTwiceOnASlowLink({ page, pay }) {
  const paid = new Promise((done) => page.route('**/', (route) => route.fetch().then(done), { times: 1 }));
  await pay.click();
  await paid;
  await pay.click();
}

for (const [how, click] of Object.entries({ fast: ({ pay }) => pay.dblclick(), slow: clickTwiceOnASlowLink })) {
  test(`with the key, a double click on a ${how} link shows the one order`, async (t) => {
    const shop = await openShop(t);
    await click(shop);
    const shown = await shop.page.getByRole('status').innerText();
    assert.deepEqual((await shop.orders()).map((order) => `Paid. Your order is ${order.order_id}.`), [shown]);
  });
}

test('without the key, it makes one order and shows an error on the intact form', async (t) => {
  const shop = await openShop(t);
  await shop.page.getByLabel('Send an idempotency key').uncheck();
  await clickTwiceOnASlowLink(shop);
  assert.match(await shop.page.getByRole('alert').innerText(), /This same checkout is being processed/);
  assert.equal(await shop.page.getByLabel('Coffees').inputValue(), '2');
  assert.equal(await shop.page.getByLabel('Note').inputValue(), 'less sugar');
  assert.equal(await shop.page.locator('dialog, iframe').count(), 0);
  assert.deepEqual((await shop.orders()).map((order) => order.amount), [36_000]);
});

test('after a refusal and a top-up, the same form pays', async (t) => {
  const { page, api, pay } = await openShop(t, 1);
  await pay.click();
  assert.match(await page.getByRole('alert').innerText(), /The wallet has 1 available/);
  await api('POST /topup', { user_id: 'demo', amount: 36_000 });
  await pay.click();
  assert.match(await page.getByRole('status').innerText(), /^Paid/);
});

test('when the price has changed, nothing is paid until the buyer has seen the new total', async (t) => {
  const { url, page, pay, orders } = await openShop(t);
  await page.getByText('Total: Rp36.000').waitFor();
  const headers = { Authorization: `Bearer ${ADMIN_KEY}`, 'If-Match': '"1"' };
  await fetch(`${url}/products/coffee`, { method: 'PATCH', headers, body: '{"price": 25000}' });
  await pay.click();
  assert.match(await page.getByRole('alert').innerText(), /Nothing was paid/);
  await page.getByText('Total: Rp50.000').waitFor();
  assert.deepEqual(await orders(), []);

  await pay.click();
  await page.getByRole('status').waitFor();
  assert.deepEqual((await orders()).map((order) => order.amount), [50_000]);
});
