import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { ADMIN_KEY, PHONE, assertNoSidewaysScroll, launchBrowser, openPage, startServer } from './harness.js';

const MARKUP = '<img src=x onerror=alert(1)> "&/?#%';
const SECTIONS = ['overview', 'wallets', 'transactions', 'orders', 'products', 'jobs', 'notifications', 'webhooks', 'anomalies'];

const { url, api, cli } = await startServer(['--stock-drop-alert', '10']);
const browser = await launchBrowser();

const walletOf = (user_id, currency = 'IDR') => `wallet?${new URLSearchParams({ user_id, currency })}`;
const balance = async (user, currency = 'IDR') => (await api(`GET /wallets/${user}?currency=${currency}`)).balance;
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const see = (page, words) => page.locator('body').getByText(words).filter({ visible: true }).first().waitFor();

async function signIn(t, view, { key = ADMIN_KEY, base = url, ...options } = {}) {
  const page = await openPage(t, browser, `${base}/console#${view}`, { locale: 'en-US', ...options });
  await page.getByLabel('Secret key').fill(key);
  await page.keyboard.press('Enter');
  return page;
}

async function visit(page, view) {
  const before = await page.locator('main > *').first().elementHandle();
  await page.goto(`${url}/console#${view}`);
  await before.waitForElementState('hidden');
}

/** Opens a dialog and fills it in. */
async function begin(page, name, fields = {}) {
  await button(page, name).first().click();
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  return dialog;
}

async function act(page, name, fields, verb = name) {
  await button(await begin(page, name, fields), verb).click();
}

/** Lets the server do the next request to `path`, and drops its answer. */
const loseNextAnswer = (page, path) => page.route(`**/${path}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });

test('the root leads to the console, under a strict policy', async () => {
  for (const path of ['/', '/console/']) {
    const response = await fetch(url + path);
    assert.equal(response.url, `${url}/console`);
    assert.match(response.headers.get('content-security-policy'), /^default-src 'none'; script-src 'self';/);
  }
  assert.equal((await fetch(`${url}/console/types.d.ts`)).status, 404);
});

test('only a secret key signs in, and it lasts until signing out', async (t) => {
  const page = await signIn(t, 'overview', { key: 'not-a-key' });
  await see(page, 'unknown, revoked or expired');
  await page.getByLabel('Secret key').fill((await api('POST /tokens', { user_id: 'x' })).token);
  await button(page, 'Sign in').click();
  await see(page, 'This is a user token');
  await page.getByLabel('Secret key').fill(ADMIN_KEY);
  await button(page, 'Sign in').click();
  await see(page, 'Throughput');
  await page.reload();
  await button(page, 'Sign out').click();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
  assert.equal(await page.locator('main').textContent(), '');
});

test('a read key sees everything and can change nothing, until it is revoked', async (t) => {
  const { transaction_id } = await api('POST /topup', { user_id: 'reader', amount: 7000 });
  await api('POST /products', { id: 'seen', name: 'Seen', price: 1, stock: 1 });
  const key = cli('keys', 'create', '--scope', 'read');
  const page = await signIn(t, walletOf('reader'), { key });
  await see(page, '+7,000 IDR');
  for (const view of [...SECTIONS, walletOf('reader'), `transaction?id=${transaction_id}`]) {
    await visit(page, view);
    assert.deepEqual(await page.locator('main :is(button, .problem)').allInnerTexts(), view.startsWith('wallet?') ? ['CSV'] : [], view);
  }
  cli('keys', 'revoke', (await api('GET /whoami', undefined, { Authorization: `Bearer ${key}` })).key_id);
  await see(page, 'unknown, revoked or expired');
});

test('double clicks top up, refund and freeze once', async (t) => {
  await api('PUT /wallets/twice');
  const page = await signIn(t, walletOf('twice'));
  const writes = [];
  page.on('request', (request) => request.method() === 'GET' || writes.push(new URL(request.url()).pathname));
  const submitTwice = (dialog) => dialog.locator('form').evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);

  await button(await begin(page, 'Top up', { Amount: '50000' }), 'Top up').dblclick();
  await see(page, '+50,000 IDR');
  await submitTwice(await begin(page, 'Top up', { Amount: '700' }));
  await see(page, '+700 IDR');
  await page.locator('tr', { hasText: '+50,000' }).getByRole('link').click();
  await button(await begin(page, 'Refund', { Amount: '1000' }), 'Refund').dblclick();
  await see(page, 'Refunded 1,000 IDR');
  await page.getByRole('link', { name: 'twice' }).click();
  await button(await begin(page, 'Freeze'), 'Freeze').dblclick();
  await button(page, 'Unfreeze').waitFor();

  assert.deepEqual(writes, ['/topup', '/topup', '/refund', '/wallets/twice']);
  assert.equal(await balance('twice'), 49_700);
});

test('a top-up whose answer is lost is paid once, also across a reload', async (t) => {
  await api('PUT /wallets/lost');
  const page = await signIn(t, walletOf('lost'));
  await loseNextAnswer(page, 'topup');
  await act(page, 'Top up', { Amount: '100' });
  await see(page, 'It may have been done');
  assert.ok(await page.getByLabel('Amount').isDisabled());
  await button(page, 'Send again').click();
  await see(page, 'The balance is 100 IDR');

  await loseNextAnswer(page, 'topup');
  await act(page, 'Top up', { Amount: '20' });
  await see(page, 'It may have been done');
  await page.reload();
  await button(page, 'Send again').click();
  await see(page, 'Done, once');
  assert.equal(await balance('lost'), 120);
});

test('a refusal is shown, and the same form works once its cause is gone', async (t) => {
  await api('PUT /wallets/cold', { frozen: true });
  const page = await signIn(t, walletOf('cold'));
  await act(page, 'Top up', { Amount: '5' });
  await see(page, 'The wallet of cold is frozen');
  await api('PATCH /wallets/cold', { frozen: false });
  await page.keyboard.press('Enter');
  await see(page, 'The balance is 5 IDR');
  await see(page, '+5 IDR');
  await act(page, 'Limits', { 'Maximum balance (optional)': '900' }, 'Save');
  await see(page, 'The limits are saved');
  assert.equal((await api('GET /wallets/cold')).max_balance, 900);
});

test('amounts are typed and shown by their currency, exactly', async (t) => {
  await api('PUT /wallets/cents?currency=USD');
  await api('PUT /wallets/cents');
  const page = await signIn(t, walletOf('cents'));
  await act(page, 'Top up', { Amount: '10.000' });
  assert.match(await page.getByRole('alert').innerText(), /no decimals and no thousands separator/);
  await page.keyboard.press('Escape');
  await visit(page, walletOf('cents', 'USD'));
  await act(page, 'Top up', { Amount: '90071992547409.91' });
  await see(page, '+90,071,992,547,409.91 USD');
  assert.deepEqual([await balance('cents'), await balance('cents', 'USD')], [0, Number.MAX_SAFE_INTEGER]);

  await api('PUT /wallets/koma?currency=USD');
  const indonesian = await signIn(t, walletOf('koma', 'USD'), { locale: 'id-ID' });
  await act(indonesian, 'Top up', { Amount: '1000,1' });
  await see(indonesian, '+1.000,10 USD');
  // The total is odd and past 2^53, so no float holds it.
  await visit(page, 'overview');
  await see(page, '90,071,992,548,410.01 USD');
});

test('markup stays text everywhere, and nothing overflows a phone', async (t) => {
  const user_id = MARKUP + 'W'.repeat(80);
  const noted = { user_id, reference: MARKUP, metadata: { [MARKUP]: MARKUP, big: 'BIG' } };
  const product = `/products/${encodeURIComponent(MARKUP)}`;
  await api('POST /products', { id: MARKUP, name: MARKUP, price: 2, stock: 50 });
  await api('POST /topup', { ...noted, amount: 1000 });
  await api('POST /holds', { ...noted, amount: 1 });
  const order = await api(`POST ${product}/purchase`, JSON.stringify({ ...noted, quantity: 20 }).replace('"BIG"', '12345678901234567891'));
  await api(`POST ${product}/purchase`, noted, { Prefer: 'respond-async' });

  const page = await signIn(t, 'wallets', { viewport: PHONE });
  await page.getByRole('link', { name: user_id }).click();
  await see(page, 'Open holds');
  for (const view of [...SECTIONS, walletOf(user_id), `transaction?id=${order.transaction_id}`]) {
    await visit(page, view);
    if (!['notifications', 'webhooks'].includes(view)) assert.ok((await page.locator('main').innerText()).includes(MARKUP), view);
    assert.equal(await page.locator('main :is(img, .problem)').count(), 0, view);
    await assertNoSidewaysScroll(page);
  }
  await see(page, '12345678901234567891');
});

test('the keyboard alone finds a wallet and tops it up', async (t) => {
  await api('PUT /wallets/keys-only');
  const page = await signIn(t, 'overview');
  async function tabTo(words, key = 'Tab') {
    for (let presses = 0; (await page.evaluate(() => document.activeElement.textContent)) !== words; presses += 1) {
      assert.ok(presses < 20, `${words} is out of reach`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press('Enter');
  }
  await see(page, 'Throughput');
  await tabTo('Wallets', 'Shift+Tab');
  await page.getByRole('searchbox').waitFor();
  await page.keyboard.press('/');
  const unfiltered = await page.locator('table').elementHandle();
  await page.keyboard.insertText('keys-o');
  await unfiltered.waitForElementState('hidden');
  assert.equal(await page.locator('tbody tr').count(), 1);
  await tabTo('keys-only');
  await see(page, 'Statement');
  await tabTo('Top up');
  await page.keyboard.type('250\n');
  await see(page, 'The balance is 250 IDR');
});

test('a statement pages, filters and downloads', async (t) => {
  const topup = (_, n) => ({ type: 'topup', idempotency_key: `page-${n}`, user_id: 'long', amount: n + 1, reference: `ref-${n}` });
  await api('POST /batch', { operations: Array.from({ length: 60 }, topup) });
  const page = await signIn(t, walletOf('long'));
  await button(page, 'Load more').click();
  await see(page, '+1 IDR');
  assert.equal(await page.locator('tbody tr').count(), 60);
  await page.getByRole('searchbox').fill('ref-41');
  await page.locator('tbody tr:only-child', { hasText: '+42 IDR' }).waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'CSV').click()]);
  assert.equal(readFileSync(await download.path(), 'utf8').trim().split('\n').length, 61);
});

test('a product is added, restocked and edited, but not over an edit made meanwhile', async (t) => {
  const page = await signIn(t, 'products');
  await act(page, 'Add a product', { Id: 'kopi', Name: 'Kopi', Price: '18000', Stock: '3' }, 'Add');
  await page.getByRole('cell', { name: '18,000 IDR' }).waitFor();
  await act(page, 'Stock', { 'Units to add': '+1200' }, 'Adjust');
  await page.getByRole('cell', { name: '1,203' }).waitFor();
  await act(page, 'Edit', { Price: '19000' }, 'Save');
  await page.getByRole('cell', { name: '19,000 IDR' }).waitFor();
  await api('PATCH /products/kopi', { price: 21_000 }, { 'If-Match': '*' });
  await act(page, 'Edit', { Name: 'Kopi susu' }, 'Save');
  await see(page, 'This has changed since that version');
  assert.equal((await api('GET /products/kopi')).price, 21_000);
});

test('the charts follow real traffic, and say when the server is away', async (t) => {
  const server = await startServer();
  const page = await signIn(t, 'overview', { base: server.url });
  await see(page, 'No money has moved yet');
  const rises = (title) => page.locator('figure', { hasText: title }).locator('strong', { hasText: /[1-9]/ }).waitFor();
  const risen = Promise.all(['Throughput', 'Request latency', 'Replays', 'Refusals'].map(rises));
  const topup = { type: 'topup', idempotency_key: 'same', user_id: 'busy', amount: 1 };
  await server.api('POST /batch', { operations: [topup, topup, { ...topup, type: 'charge', idempotency_key: 'other', amount: 9 }] });
  await risen;
  await server.stop();
  await see(page, 'no answer');
});

test('an admin retries one gateway notification and dismisses another', async (t) => {
  const server = await startServer([], { SEKALI_XENDIT_CALLBACK_TOKEN: ADMIN_KEY });
  const paid = (id, external_id) =>
    server.api('POST /gateways/xendit', { id, external_id, status: 'PAID', amount: 25_000, currency: 'IDR' }, { 'x-callback-token': ADMIN_KEY });
  const { intent_id } = await server.api('POST /topup-intents', { user_id: 'payer', amount: 25_000 });
  await server.api('PATCH /wallets/payer', { max_balance: 1 });
  await paid('inv-1', intent_id);
  await paid('inv-2', MARKUP);

  const page = await signIn(t, 'overview', { base: server.url, viewport: PHONE });
  await page.getByRole('link', { name: 'Unapplied notifications 2' }).click();
  await page.locator('td', { hasText: MARKUP }).first().waitFor();
  await assertNoSidewaysScroll(page);
  await act(page, 'Dismiss');
  await page.locator('tbody tr:only-child', { hasText: 'inv-1' }).waitFor();
  const row = await page.locator('tbody tr').elementHandle();
  await act(page, 'Retry');
  await see(page, 'It still cannot be applied');
  await row.waitForElementState('hidden');
  await server.api('PATCH /wallets/payer', { max_balance: null });
  await button(await begin(page, 'Retry'), 'Retry').dblclick();
  await see(page, 'No notification is waiting');
  assert.equal((await server.api('GET /wallets/payer')).balance, 25_000);
});

test('an admin sees a delivery and sends it again', async (t) => {
  const endpoint = createServer((request, response) => response.end());
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  t.after(() => endpoint.close());
  const server = await startServer();
  const hook = `http://127.0.0.1:${endpoint.address().port}/events`;
  await server.api('POST /webhooks', { url: hook, events: ['transaction.*'] });
  const [[first]] = await Promise.all([once(endpoint, 'request'), server.api('POST /topup', { user_id: 'x', amount: 1 })]);

  const page = await signIn(t, 'webhooks', { base: server.url });
  await page.locator('tr', { hasText: 'transaction.topup' }).getByText(hook).waitFor();
  while ((await server.api('GET /webhook-deliveries?status=delivered')).data.length === 0) await page.waitForTimeout(50);
  const [[second]] = await Promise.all([once(endpoint, 'request'), act(page, 'Redeliver')]);
  assert.equal(second.headers['webhook-id'], first.headers['webhook-id']);
});
