import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, launchBrowser, openPage, run, startProgram, startServer } from '../browser/harness.js';
import { hangUp, startLink } from '../typescript/link.js';

await run('npm', ['run', 'build', '--prefix', inProject('examples/inertia')]);
const browser = await launchBrowser();

async function openShop(t, funds = 100_000) {
  const { url, api } = await startServer(['--lock-ttl', '1h']);
  await api('POST /products', { id: 'coffee', name: 'Coffee', price: 18_000, stock: 10 });
  await api('POST /topup', { user_id: 'demo', amount: funds });
  const link = await startLink(url);
  const env = { SEKALI_URL: link.url, SEKALI_API_KEY: ADMIN_KEY, PORT: '0' };
  const page = await openPage(t, browser, (await startProgram('node', [inProject('examples/inertia/server.js')], env)).url);
  await page.getByLabel('Coffees').fill('2');
  await page.getByLabel('Note').fill('less sugar');
  return { url, link, page, api, pay: page.getByRole('button', { name: 'Pay' }), orders: async () => (await api('GET /orders')).data };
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
    assert.deepEqual((await shop.orders()).map((order) => `Paid Rp36.000. Your order is ${order.order_id}.`), [shown]);
  });
}

test('without the form\'s key, it makes one order and shows an error on the intact form', async (t) => {
  const shop = await openShop(t);
  await shop.page.getByLabel('idempotency key').uncheck();
  await clickTwiceOnASlowLink(shop);
  assert.match(await shop.page.getByRole('alert').innerText(), /This cart was already ordered/);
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

/** Each loses the answer to a payment that was made, and gives what mends the loss. */
const losses = {
  "sekali's answers are lost": async ({ link }) => {
    link.faultOfWrites = hangUp;
    return () => (link.faultOfWrites = null);
  },
  "the shop's answer is lost": async ({ page }) => {
    await page.route('**/', (route) => route.fetch().then(() => route.abort()));
    return () => page.unrouteAll();
  },
  "a proxy's error page takes the answer's place": async ({ page }) => {
    await page.route('**/', (route) => route.fetch().then(() => route.fulfill({ status: 502, body: 'Bad Gateway' })));
    return () => page.unrouteAll();
  },
};
const nextSteps = {
  'a reload': ({ page }) => page.reload(),
  'a try with another quantity': async ({ page, pay }) => {
    await page.getByLabel('Coffees').fill('1');
    await pay.click();
  },
};
for (const [loss, lose] of Object.entries(losses)) {
  for (const [step, take] of Object.entries(nextSteps)) {
    test(`when ${loss}, the form says so, and ${step} shows the one order`, async (t) => {
      const shop = await openShop(t);
      const mend = await lose(shop);
      await shop.pay.click();
      assert.match(await shop.page.getByRole('alert').innerText(), /you will not pay twice/);
      assert.equal(await shop.page.locator('dialog, iframe').count(), 0);
      await mend();
      await take(shop);
      const shown = await shop.page.getByRole('status').innerText();
      assert.deepEqual((await shop.orders()).map((order) => `Paid Rp36.000. Your order is ${order.order_id}.`), [shown]);
      assert.equal(await shop.page.getByRole('alert').count(), 0);
    });
  }
}

test('a request that arrives only after a reload and a second payment pays nothing', async (t) => {
  const { page, pay, orders } = await openShop(t);
  await page.route('**/', (route) => route.abort(), { times: 1 });
  const [late] = await Promise.all([page.waitForRequest('**/'), pay.click()]);
  await page.reload();
  await pay.click();
  await page.getByRole('status').waitFor();
  assert.equal((await page.request.fetch(late)).status(), 200);
  assert.deepEqual((await orders()).map((order) => order.amount), [18_000]);
});

test('with the network down the form says so, and pays once it is back', async (t) => {
  const { page, pay, orders } = await openShop(t);
  await page.context().setOffline(true);
  await pay.click();
  assert.match(await page.getByRole('alert').innerText(), /The shop did not answer/);
  assert.equal(await page.getByLabel('Note').inputValue(), 'less sugar');
  await page.context().setOffline(false);
  await pay.click();
  await page.getByRole('status').waitFor();
  assert.equal((await orders()).length, 1);
});

test('"Order again" begins a second cart', async (t) => {
  const { page, pay, orders } = await openShop(t);
  await pay.click();
  await page.getByRole('button', { name: 'Order again' }).click();
  await pay.click();
  await page.getByRole('status').waitFor();
  assert.deepEqual((await orders()).map((order) => order.amount), [18_000, 36_000]);
});
