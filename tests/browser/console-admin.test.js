// The screens of an admin, of finance and of a till.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { ADMIN_KEY, PHONE, assertNoSidewaysScroll, launchBrowser, startServer } from './harness.js';
import { XENDIT, acknowledge, act, begin, button, eventually, loseNextAnswer, row, see, upload, visit, walletOf, withStaff } from './staff.js';

const { url, api, signIn, balance, newKey, xenditPaid } = withStaff(await startServer([], XENDIT), await launchBrowser());

const intentOf = async (user_id, amount) => (await api('POST /topup-intents', { user_id, amount })).intent_id;
const whoami = (secret) => api('GET /whoami', undefined, { Authorization: `Bearer ${secret}` });

async function takeSecret(page) {
  const secret = await page.getByRole('dialog').locator('pre').innerText();
  await acknowledge(page, 'It is never shown again');
  return secret;
}

test('a movement shows who made it and who got a share', async (t) => {
  await api('PUT /wallets/warung', { commission_bps: 1000 });
  await api('PUT /wallets/eater');
  const page = await signIn(t, walletOf('eater'), { key: await newKey({ scope: 'admin', name: 'Front desk' }), name: 'Andrés' });
  await act(page, 'Top up', { Amount: '10000' });
  await row(page, 'Front desk').getByRole('link', { name: 'Andrés' }).click();
  await page.getByRole('heading', { name: 'Transactions' }).waitFor();
  assert.equal(await page.locator('tbody tr').count(), 1);

  const { transaction_id } = await api('POST /charge', { user_id: 'eater', amount: 10_000, payees: [{ user_id: 'warung', amount: 10_000 }] });
  await visit(page, `transaction?id=${transaction_id}`);
  assert.deepEqual(await page.locator('tbody td').allInnerTexts(), ['warung', '9,000 IDR', 'revenue', '1,000 IDR']);
});

test('tiers, limits, blocking and closing', async (t) => {
  await api('PUT /wallets/pupil');
  const page = await signIn(t, 'tiers');
  await act(page, 'Add a tier', { Name: 'kids', 'Spending a day': '25000' }, 'Save');
  await act(row(page, 'Spending a day: 25,000 IDR'), 'Edit', { 'Maximum balance': '90000' }, 'Save');
  await row(page, 'Maximum balance: 90,000 IDRSpending a day: 25,000 IDR').waitFor();
  await act(page, 'Add a tier', { Name: 'kids' }, 'Save');
  await see(page, 'There is already a tier kids');

  await visit(page, walletOf('pupil'));
  const dialog = await begin(page, 'Limits', { 'Receiving a week': '500', 'Commission (%)': '2.5' });
  await dialog.getByLabel('Tier').selectOption('kids');
  await dialog.getByLabel('Tier').press('Enter');
  await row(page, 'Tier kids').waitFor();
  await act(page, 'Top up', { Amount: '501' });
  await see(page, 'Receiving a week is limited to 500 IDR for pupil, and 500 IDR is left until');
  await page.keyboard.press('Escape');

  await act(page, 'Block');
  await button(page, 'Unblock').waitFor();
  await act(page, 'Close wallet');
  await button(page, 'Reopen').waitFor();
  const { tier, limits, commission_bps, blocked, closed } = await api('GET /wallets/pupil');
  assert.deepEqual([tier, limits, commission_bps, blocked, closed], ['kids', [{ direction: 'in', period: 'week', amount: 500 }], 250, true, true]);
  await act(page, 'Reopen');
  await see(page, 'The wallet is open again');
  await page.getByRole('link', { name: 'History of controls' }).click();
  await row(page, 'closed').getByText('Commission: 2.50%').waitFor();
});

test('a key is made, rotated and revoked, and an admin can rotate their own', async (t) => {
  const page = await signIn(t, 'keys', { key: await newKey({ scope: 'admin', name: 'Myself' }) });
  const dialog = await begin(page, 'Make a key', { Name: 'Night shift' });
  await dialog.getByLabel('Scope').selectOption('support');
  await dialog.getByLabel('Daily limit in IDR').fill('75000');
  await button(dialog, 'Make').click();
  const first = await takeSecret(page);
  assert.deepEqual((await whoami(first)).daily_limit, { IDR: 75_000 });

  async function rotateAtOnce(name) {
    await (await begin(row(page, name), 'Rotate')).getByLabel('The old secret works for').selectOption('0');
    await page.keyboard.press('Enter');
    return takeSecret(page);
  }
  const second = await rotateAtOnce('Night shift');
  assert.equal((await whoami(second)).scope, 'support');
  await rotateAtOnce('Myself');
  await act(row(page, 'Night shift'), 'Revoke');
  await row(page, 'Night shift').getByText('revoked').waitFor();
  await eventually(() => whoami(second).then(() => false, () => true));

  await loseNextAnswer(page, 'keys');
  await act(page, 'Make a key', { Name: 'Unheard' }, 'Make');
  await acknowledge(page, 'If the key is in the list, rotate it');
  await row(page, 'Unheard').waitFor();
});

test('an endpoint is added, seen to fail, enabled and deleted', async (t) => {
  let status = 500;
  const endpoint = createServer((request, response) => response.writeHead(status).end());
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  t.after(() => endpoint.close());
  const hook = `http://127.0.0.1:${endpoint.address().port}/events`;
  const until = (check) => eventually(async () => check((await api('GET /webhooks')).data[0]));

  const page = await signIn(t, 'webhooks');
  await act(page, 'Add an endpoint', { URL: hook, 'Events (optional)': 'order.*, transaction.topup' }, 'Add');
  assert.match(await takeSecret(page), /^whsec_/);
  await api('POST /topup', { user_id: 'hooked', amount: 1 });
  await until((it) => it.failing_since);
  await visit(page, 'overview');
  await page.reload();
  await page.getByRole('link', { name: 'Endpoints failing or off 1' }).click();
  await row(page, 'order.*').getByText('failing').waitFor();

  status = 410;
  await act(page, 'Redeliver');
  await see(page, 'It is queued');
  await until((it) => !it.enabled);
  await act(page, 'Redeliver');
  await see(page, 'The endpoint is disabled, so nothing was sent');
  await page.keyboard.press('Escape');

  status = 200;
  await act(page, 'Enable');
  await button(page, 'Disable').waitFor();
  await act(page, 'Redeliver');
  await eventually(async () => (await api('GET /webhook-deliveries?status=delivered')).data.length === 1);
  await act(page, 'Delete');
  await see(page, 'No endpoints yet');
});

test('an endpoint is not saved over an edit made meanwhile', async (t) => {
  const { webhook_id } = await api('POST /webhooks', { url: `${url}/first`, events: ['job.failed'] });
  const endpoint = `/webhooks/${webhook_id}`;
  t.after(() => api(`DELETE ${endpoint}`));
  const page = await signIn(t, 'webhooks');
  const dialog = await begin(row(page, '/first'), 'Edit', { URL: `${url}/mine` });
  await api(`PATCH ${endpoint}`, { url: `${url}/theirs` });
  await button(dialog, 'Save').click();
  await see(page, 'Someone changed this after you opened it');
  assert.equal((await api(`GET ${endpoint}`)).url, `${url}/theirs`);

  await page.reload();
  await act(row(page, '/theirs'), 'Edit', { URL: `${url}/mine` }, 'Save');
  await row(page, '/mine').waitFor();
});

test('held payments name their user, and say whether money moved', async (t) => {
  await xenditPaid('inv-tax', await intentOf('taxed', 25_000), 27_500);
  await xenditPaid('inv-stray', 'order-of-the-shop', 8000);
  await xenditPaid('inv-other', 'something-else', 100);
  await api('PUT /wallets/stray');

  const page = await signIn(t, 'overview', { viewport: PHONE });
  await page.getByRole('link', { name: 'Waiting notifications 3' }).click();
  await row(page, 'It asked for 25,000 IDR').getByRole('link', { name: 'taxed' }).waitFor();
  await act(row(page, 'inv-tax'), 'Retry');
  await acknowledge(page, 'It still waits, and no money moved');
  await act(row(page, 'inv-tax'), 'Apply');
  await page.getByLabel('2,500 IDR of this payment is credited to nobody').check();
  await page.keyboard.press('Enter');
  await acknowledge(page, 'The payment is credited: 25,000 IDR to taxed');

  await act(row(page, 'inv-stray'), 'Apply', { 'Credit to': 'nobody' });
  await see(page, 'nobody has no IDR wallet');
  await page.getByLabel('Credit to').fill('stray');
  await loseNextAnswer(page, 'apply');
  await page.keyboard.press('Enter');
  await button(page, 'Send again').click();
  await acknowledge(page, 'The payment is credited: 8,000 IDR to stray');

  await begin(row(page, 'inv-other'), 'Dismiss');
  await see(page, 'This cannot be undone. A dismissed payment is never credited');
  await page.keyboard.press('Enter');
  await acknowledge(page, 'It is dismissed');
  await see(page, 'No notification is waiting');
  assert.deepEqual([await balance('taxed'), await balance('stray')], [25_000, 8000]);

  await button(page, 'Menu').click();
  await page.getByRole('link', { name: 'Anomalies' }).click();
  await row(page, '27,500 IDR').getByRole('link', { name: /^ntf/ }).click();
  await row(page, 'applied').getByRole('link', { name: 'taxed' }).waitFor();
});

test('the fee of an intent is not counted as credited to nobody', async (t) => {
  const { intent_id } = await api('POST /topup-intents', { user_id: 'generous', amount: 1000, fee: 500 });
  await xenditPaid('inv-generous', intent_id, 50_000);
  const page = await signIn(t, 'notifications');
  await act(row(page, 'inv-generous'), 'Apply');
  await see(page, '48,500 IDR of this payment is credited to nobody');
  await page.getByLabel('Amount', { exact: true }).fill('49500');
  await page.keyboard.press('Enter');
  await acknowledge(page, 'The payment is credited: 49,500 IDR to generous');
  assert.equal(await balance('generous'), 49_500);
});

test('a refund that knows its payment by another id is applied to it', async (t) => {
  const intent = await intentOf('renamed', 9000);
  await api('POST /reconciliations?gateway=xendit', `Status,Type,Reference,Amount,Product ID\nSUCCESS,PAYMENT,${intent},9000,in-the-file\n`);
  const page = await signIn(t, 'notifications');
  await act(row(page, 'A report shows this'), 'Apply');
  await acknowledge(page, 'The payment is credited');

  const data = { id: 'rfd-1', amount: 2000, currency: 'IDR', status: 'SUCCEEDED', payment_id: 'py-unheard-of' };
  await api('POST /gateways/xendit', { event: 'refund.succeeded', data }, { 'x-callback-token': ADMIN_KEY });
  await page.getByRole('link', { name: 'Notifications' }).click();
  await act(row(page, 'py-unheard-of'), 'Apply', { 'The top-up intent of that payment': intent });
  await page.getByLabel('This changes the balance of renamed').check();
  await page.keyboard.press('Enter');
  await acknowledge(page, 'It no longer waits');
  assert.equal(await balance('renamed'), 7000);
});

test('a report adds up, with a chart and a CSV', async (t) => {
  await api('POST /topup', { user_id: 'saver', amount: 10_000, currency: 'USD', source: 'cash' });
  await api('POST /charge', { user_id: 'saver', amount: 2550, currency: 'USD' });
  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const page = await signIn(t, `reports?from=${day(-2)}&to=${day(2)}`);
  await page.getByLabel('Currency').selectOption('USD');
  await row(page, 'cash').getByText('+100.00').waitFor();
  assert.match(await page.locator('.figures').innerText(), /Opening balance\s0.00 USD\sClosing balance\s74.50 USD/);
  const bars = await page.locator('figure rect').evaluateAll((all) => all.map((bar) => `${bar.textContent.split(', ').at(-1)} ${bar.getAttribute('height')}`));
  assert.deepEqual(bars, ['Top-ups: 100.00 USD 100', 'Payments: 25.50 USD 25.5']);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  const csv = readFileSync(await download.path(), 'utf8');
  assert.match(csv, /-25\.50/);
  assert.doesNotMatch(csv, /IDR/);
});

test('an import shows its plan and its doubts before it pays, and pays once', async (t) => {
  await api('PUT /wallets/0811');
  const page = await signIn(t, 'import');
  await upload(page, 'user_id;amount;reference\n0811;10.000;a\n0811;5;b\n0811;5;b\n');
  await row(page, 'It repeats line 3').waitFor();
  await row(page, 'choose “Indonesian').waitFor();
  assert.equal(await button(page, 'Import').count(), 0);

  const file = 'Bonus Januari\n\nUser ID;Amount;Currency;Reference;Kelas\n0811;10.000;IDR;a;7A\n811;25;SGD;b;7B\n';
  await page.getByLabel('How it writes numbers').selectOption('id');
  await upload(page, file);
  await button(page, 'Ignore this column').click();
  await page.getByText('Kelas” is unknown').waitFor({ state: 'hidden' });
  await button(page, 'Whole units: 25.00 SGD').click();
  await see(page, '25.00 SGD');
  await button(page, 'Open these wallets').click();
  await begin(page, 'Import');
  await see(page, 'This pays 10,000 IDR and 25.00 SGD into wallets');
  assert.equal(await balance('0811'), 0);
  await loseNextAnswer(page, 'imports?*');
  await page.keyboard.press('Enter');
  await button(page, 'Send again').click();
  await acknowledge(page, 'Every row was already imported');
  assert.deepEqual([await balance('0811'), await balance('811', 'SGD')], [10_000, 2500]);

  await page.getByLabel('The rows are').selectOption('true');
  await upload(page, 'user_id,balance\nmover,-700\n');
  await act(page, 'Import');
  await acknowledge(page, 'Imported -700 IDR');
  await upload(page, 'nothing,here\n');
  await see(page, 'The file cannot be read');
});

test('a reconciliation is shown before it is saved, and its difference is settled', async (t) => {
  await api('POST /topup', { user_id: 'banked', amount: 5000, reference: 'TRF-1', source: 'bca' });
  await api('POST /topup', { user_id: 'banked', amount: 7000, reference: 'TRF-2', source: 'bca' });
  const page = await signIn(t, 'reconciliations');
  await page.getByRole('link', { name: 'Compare a file' }).click();
  await page.getByLabel('Whose file it is').selectOption('other');
  for (const [label, value] of [['Reference column', 'Berita'], ['Amount column', 'Kredit'], ['Source (optional)', 'bca']]) await page.getByLabel(label).fill(value);
  await upload(page, 'Berita;Kredit\nTRF-1;5000\nTRF-2;7500\n');
  assert.match(await row(page, 'The amounts differ').innerText(), /7,500 IDR\s+7,000 IDR/);
  assert.deepEqual((await api('GET /differences?gateway=other')).data, []);

  const dialog = await begin(page, 'Save');
  assert.match(await dialog.innerText(), /if a payment waits to be applied/);
  await button(dialog, 'Save').click();
  await act(page, 'Settle', { 'Why it stands, or how it was put right': 'A tip' });
  await row(page, 'explained').getByText('A tip').waitFor();
  assert.equal(await balance('banked'), 12_000);
});

test('a till charges, refunds and sees its takings on a phone', async (t) => {
  await api('PUT /wallets/noodles', { commission_bps: 1000 });
  await api('POST /topup', { user_id: 'hungry', amount: 20_000 });
  const page = await signIn(t, 'wallets', { key: await newKey({ scope: 'till', user_id: 'noodles' }), viewport: PHONE });
  await see(page, 'No sales');
  await act(page, 'Charge', { 'Customer id': 'hungry ', Amount: '21000' });
  await see(page, 'The wallet has 20,000 IDR available, and this needs 21,000 IDR');
  await page.getByLabel('Amount').fill('12000');
  await loseNextAnswer(page, 'charge');
  await page.keyboard.press('Enter');
  await acknowledge(page, 'Paid by hungry');
  await see(page, '10,800 IDR');

  await act(page, 'Refund', { Amount: '2000' });
  await acknowledge(page, 'Refunded to hungry');
  await see(page, '2,000 IDR refunded');
  await see(page, '9,000 IDR');
  await assertNoSidewaysScroll(page);
  assert.equal(await page.locator('nav, [role=alert]').count(), 0);
  assert.deepEqual([await balance('hungry'), await balance('noodles')], [10_000, 9000]);
  await page.getByRole('link', { name: 'The day before' }).click();
  await see(page, 'No sales');
});
