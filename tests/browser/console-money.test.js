// However a change is repeated, lost or overtaken, the money is right and the screen says what happened.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ADMIN_KEY, assertNoSidewaysScroll, launchBrowser, startServer } from './harness.js';
import { acknowledge, act, begin, button, cutOff, enterKey, loseNextAnswer, row, see, visit, walletOf, withStaff } from './staff.js';

const { api, signIn, balance, newKey } = withStaff(await startServer(), await launchBrowser());

const wallet = (user) => api(`GET /wallets/${user}`);

/** Leaves a top-up in doubt: neither its answer nor a question about it gets through. Returns what mends the line. */
async function doubtfulTopUp(page, fields, { arrives }) {
  const mendInquiries = await cutOff(page, 'operations/**');
  const mendTopUps = await (arrives ? loseNextAnswer(page, 'topup') : cutOff(page, 'topup'));
  await act(page, 'Top up', fields);
  await page.getByRole('dialog').getByText('this may have been done').waitFor();
  return () => Promise.all([mendInquiries(), mendTopUps?.()]);
}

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
  await row(page, '+50,000').getByRole('link').first().click();
  await button(await begin(page, 'Refund', { Amount: '1000' }), 'Refund').dblclick();
  await row(page, '1,000 IDR').getByRole('link', { name: 'twice' }).click();
  await button(await begin(page, 'Freeze'), 'Freeze').dblclick();
  await button(page, 'Unfreeze').waitFor();

  assert.deepEqual(writes, ['/topup', '/topup', '/refund', '/wallets/twice']);
  assert.equal(await balance('twice'), 49_700);
});

test('a lost answer is fetched from the server, for money and for edits', async (t) => {
  await api('PUT /wallets/lost');
  const page = await signIn(t, walletOf('lost'));
  await loseNextAnswer(page, 'topup');
  await act(page, 'Top up', { Amount: '100' });
  await see(page, 'The balance is 100 IDR');
  await see(page, '+100 IDR');

  await loseNextAnswer(page, 'wallets/lost?*');
  await act(page, 'Limits', { 'Maximum balance': '900' }, 'Save');
  await see(page, 'The limits are saved');
  assert.equal(await balance('lost'), 100);
});

test('after Escape, the next change first shows what became of the doubt', async (t) => {
  await api('PUT /wallets/escape');
  const page = await signIn(t, walletOf('escape'));
  const mend = await doubtfulTopUp(page, { Amount: '50000' }, { arrives: true });
  assert.ok(await page.getByLabel('Amount').isDisabled());
  await page.keyboard.press('Escape');
  await see(page, 'Top-up of 50,000 IDR for escape: no answer came');
  await see(page, '+50,000 IDR');
  await mend();
  await begin(page, 'Top up');
  await see(page, 'This was done. Do not enter it again');
  await page.keyboard.press('Enter');
  await page.getByText('no answer came').waitFor({ state: 'hidden' });
  assert.equal(await balance('escape'), 50_000);
});

test('a doubt outlasts a reload, and is sent once or called off for good', async (t) => {
  await api('PUT /wallets/unsure');
  const key = await newKey({ scope: 'support', daily_limit: { IDR: 1000 } });
  const page = await signIn(t, walletOf('unsure'), { key });
  const ticket = { 'Reference, such as a ticket number': 'T-1' };
  await (await doubtfulTopUp(page, { Amount: '20', ...ticket }, { arrives: false }))();
  await page.reload();
  await button(page, 'Send again').click();
  await acknowledge(page, 'This was done');

  const sent = page.waitForRequest('**/topup');
  await (await doubtfulTopUp(page, { Amount: '300', ...ticket }, { arrives: false }))();
  await button(page, 'Call it off').click();
  await acknowledge(page, 'It was cancelled, and nothing was done');
  const late = await page.request.fetch(await sent);
  assert.equal((await late.json()).code, 'operation_cancelled');

  await (await doubtfulTopUp(page, { Amount: '4', ...ticket }, { arrives: true }))();
  await button(page, 'Call it off').click();
  await see(page, 'Topped up 4 IDR');
  assert.equal(await balance('unsure'), 24);
});

test('signing out ends a doubt, so the next person cannot send it', async (t) => {
  await api('PUT /wallets/shift');
  const page = await signIn(t, walletOf('shift'));
  async function handOver(lastWord) {
    await page.keyboard.press('Escape');
    await button(page, 'Sign out').click();
    await see(page, lastWord);
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
    await enterKey(page, ADMIN_KEY);
    await see(page, 'Statement');
    assert.equal(await page.locator('dialog, .notice').count(), 0);
  }
  await (await doubtfulTopUp(page, { Amount: '70' }, { arrives: false }))();
  await handOver('Top-up of 70 IDR for shift: this was cancelled');
  await doubtfulTopUp(page, { Amount: '80' }, { arrives: false });
  await handOver(/it is not known whether this was done. Search for console-\d+/);
  assert.equal(await balance('shift'), 0);
});

test('a pasted id is trimmed, and a new wallet is opened only on purpose', async (t) => {
  await api('PUT /wallets/dewi');
  const page = await signIn(t, 'wallets');
  await act(page, 'Top up', { 'User id': ' dewi ', Amount: '500' });
  await see(page, 'The balance is 500 IDR');

  await act(page, 'Top up', { 'User id': 'Dewi', Amount: '9' });
  const caution = page.getByLabel('“Dewi” has no IDR wallet. Open a new one. These exist already: dewi.');
  await caution.press('Enter');
  await caution.check();
  await page.getByLabel('User id', { exact: true }).fill('dewa');
  await page.keyboard.press('Enter');
  await page.getByLabel('“dewa” has no IDR wallet').check();
  await page.keyboard.press('Enter');
  await see(page, 'The balance is 9 IDR');
  assert.deepEqual((await api('GET /wallets?contains=dew')).data.map((it) => it.user_id).sort(), ['dewa', 'dewi']);
});

test('refusals are in the units of the form, and the form works once the cause is gone', async (t) => {
  const { transaction_id } = await api('POST /topup', { user_id: 'cold', amount: 4000, currency: 'USD' });
  const page = await signIn(t, `transaction?id=${transaction_id}`);
  await act(page, 'Refund', { Amount: '50' });
  await see(page, 'Only 40.00 USD is left to refund.');
  await api('PATCH /wallets/cold?currency=USD', { frozen: true });
  await page.getByLabel('Amount').fill('5');
  await page.keyboard.press('Enter');
  await see(page, /^The wallet of cold is frozen.$/);
  await api('PATCH /wallets/cold?currency=USD', { frozen: false });
  await page.keyboard.press('Enter');
  await see(page, 'Refunded 5.00 USD');

  await api('POST /products', { id: 'dear', name: 'Dear', price: 9900, currency: 'USD', stock: 1 });
  await api('POST /products/dear/purchase', { user_id: 'cold' }, { Prefer: 'respond-async' });
  while ((await api('GET /jobs?status=failed')).data.length === 0) await page.waitForTimeout(50);
  await visit(page, 'jobs');
  await see(page, 'The wallet has 35.00 USD available, and this needs 99.00 USD.');
  await page.getByRole('link', { name: 'dear' }).click();
  await see(page, 'on sale');
});

test('amounts are typed and shown by their currency, exactly', async (t) => {
  await api('PUT /wallets/cents?currency=EUR');
  await api('PUT /wallets/cents');
  const page = await signIn(t, walletOf('cents'));
  await act(page, 'Top up', { Amount: '10.000' });
  assert.match(await page.getByRole('alert').innerText(), /no decimals and no thousands separator/);
  await visit(page, walletOf('cents', 'EUR'));
  await act(page, 'Top up', { Amount: '90071992547409.92' });
  assert.match(await page.getByRole('alert').innerText(), /The most is/);
  await page.getByLabel('Amount').fill('90071992547409.91');
  await page.keyboard.press('Enter');
  await see(page, '+90,071,992,547,409.91 EUR');
  assert.deepEqual([await balance('cents'), await balance('cents', 'EUR')], [0, Number.MAX_SAFE_INTEGER]);

  await api('PUT /wallets/koma?currency=EUR');
  const indonesian = await signIn(t, walletOf('koma', 'EUR'), { locale: 'id-ID' });
  await act(indonesian, 'Isi saldo', { Nominal: '1000,1' });
  await see(indonesian, '+1.000,10 EUR');
  // The total is odd and past 2^53, so no float holds it.
  await visit(page, 'overview');
  await see(page, '90,071,992,548,410.01 EUR');
});

test('a return restocks only the units that came back', async (t) => {
  await api('POST /products', { id: 'tea', name: 'Tea', price: 3000, stock: 10 });
  await api('POST /products', { id: 'rice', name: 'Rice', price: 10_000, stock: 10 });
  await api('POST /topup', { user_id: 'shopper', amount: 50_000 });
  const items = [{ product_id: 'tea', quantity: 3 }, { product_id: 'rice', quantity: 3 }];
  const { transaction_id } = await api('POST /checkout', { user_id: 'shopper', cart_id: 'basket', items });
  const stocks = async () => [(await api('GET /products/tea')).stock, (await api('GET /products/rice')).stock];
  const page = await signIn(t, `transaction?id=${transaction_id}`);
  await act(page, 'Refund', { 'tea: back in stock, of 3': '2' });
  await row(page, 'refund').getByText('6,000').waitFor();
  assert.deepEqual([await stocks(), await balance('shopper')], [[9, 7], 17_000]);

  await act(page, 'Refund');
  await act(page, 'Restock', { 'rice: back in stock, of 3': '1' });
  await see(page, 'No money moved');
  assert.deepEqual([await stocks(), await balance('shopper')], [[9, 8], 50_000]);
});

test('returned items pay what the dialog says, and cost other sellers nothing', async (t) => {
  await api('PUT /wallets/cook');
  await api('POST /products', { id: 'juice', name: 'Juice', price: 3000, stock: 10 });
  await api('POST /products', { id: 'soup', name: 'Soup', price: 10_000, stock: 10, seller_id: 'cook' });
  await api('POST /topup', { user_id: 'diner', amount: 19_000 });
  const items = [{ product_id: 'juice', quantity: 3 }, { product_id: 'soup', quantity: 1 }];
  const { transaction_id } = await api('POST /checkout', { user_id: 'diner', cart_id: 'lunch', items });
  const page = await signIn(t, `transaction?id=${transaction_id}`);
  const amount = page.getByLabel('Amount', { exact: true });
  await begin(page, 'Refund', { 'juice: back in stock, of 3': '1' });
  assert.equal(await amount.inputValue(), '3000');
  await page.keyboard.press('Enter');
  await row(page, 'refund').getByText('3,000').waitFor();
  assert.deepEqual([await balance('diner'), await balance('cook')], [3000, 10_000]);

  // Half of what is left comes back from everyone, so 3,000 remains of the two juices' 6,000.
  await api('POST /refund', { transaction_id, amount: 8000 });
  await page.reload();
  await begin(page, 'Refund', { 'juice: back in stock, of 2': '2' });
  assert.equal(await amount.inputValue(), '');
  await see(page, 'at most 6,000 IDR');
  await page.keyboard.press('Enter');
  await see(page, 'Refunded 3,000 IDR');
  assert.deepEqual([await balance('diner'), await balance('cook')], [14_000, 5000]);
});

test('the last result is gone when the next dialog opens', async (t) => {
  await api('PUT /wallets/again');
  const page = await signIn(t, walletOf('again'));
  await act(page, 'Top up', { Amount: '100' });
  await see(page, '+100 IDR');
  await begin(page, 'Top up');
  assert.equal(await page.locator('#toast').textContent(), '');
});

test('two agents do not both refund one complaint', async (t) => {
  await api('POST /topup', { user_id: 'upset', amount: 9000 });
  const { transaction_id } = await api('POST /charge', { user_id: 'upset', amount: 9000 });
  const colleagueRefunds = () => api('POST /refund', { transaction_id, amount: 1000 }, { 'Sekali-Actor': 'Sari' });
  const page = await signIn(t, `transaction?id=${transaction_id}`);
  await button(page, 'Refund').waitFor();
  await colleagueRefunds();
  await begin(page, 'Refund');
  await acknowledge(page, 'Someone changed this after the page was loaded');
  await row(page, 'Sari').waitFor();

  const dialog = await begin(page, 'Refund', { Amount: '1000' });
  await colleagueRefunds();
  await button(dialog, 'Refund').click();
  await acknowledge(page, 'yours was not made. 2,000 IDR is now refunded in all');
  assert.equal(await balance('upset'), 2000);
});

test('an old Unfreeze does not lift a newer freeze', async (t) => {
  await api('PUT /wallets/ice', { frozen: true });
  await api('PUT /wallets/ice?currency=USD');
  async function colleagueFreezesAnew(name) {
    await api('PATCH /wallets/ice', { frozen: false });
    await api('PATCH /wallets/ice', { frozen: true }, { 'Sekali-Actor': name });
  }
  const page = await signIn(t, walletOf('ice'));
  await button(page, 'Unfreeze').waitFor();
  await colleagueFreezesAnew('Sari');
  await begin(page, 'Unfreeze');
  await acknowledge(page, 'Someone changed this after the page was loaded');
  await see(page, 'last changed by Sari');

  await begin(page, 'Unfreeze');
  await see(page, 'This covers only the IDR wallet. ice also has USD');
  await colleagueFreezesAnew('Tono');
  await page.keyboard.press('Enter');
  await acknowledge(page, 'your change was not saved');
  await see(page, 'last changed by Tono');

  await cutOff(page, 'operations/**');
  await loseNextAnswer(page, 'wallets/ice?*');
  await act(page, 'Unfreeze');
  await button(page, 'Send again').waitFor();
  await colleagueFreezesAnew('Umi');
  await button(page, 'Send again').click();
  await see(page, 'last changed by Umi');
  assert.equal((await wallet('ice')).frozen, true);
});

test('an old Reopen does not undo a newer Close', async (t) => {
  await api('PUT /wallets/gone');
  await api('POST /wallets/gone/close');
  const page = await signIn(t, walletOf('gone'));
  const dialog = await begin(page, 'Reopen');
  await api('POST /wallets/gone/reopen');
  await api('POST /wallets/gone/close');
  await button(dialog, 'Reopen').click();
  await see(page, 'Someone changed this after you opened it');
  assert.equal((await wallet('gone')).closed, true);
});

test('a large figure stays on one line', async (t) => {
  await api('POST /topup', { user_id: 'rich', amount: 123_457_024_744 });
  const page = await signIn(t, walletOf('rich'), { viewport: { width: 360, height: 740 } });
  const figures = page.locator('.figures .money b');
  await figures.first().waitFor();
  assert.equal(await figures.evaluateAll((all) => Math.max(...all.map((it) => it.getClientRects().length))), 1);
  await assertNoSidewaysScroll(page);
});

test('a product is added, restocked and edited, but not over an edit made meanwhile', async (t) => {
  const page = await signIn(t, 'products');
  await act(page, 'Add a product', { Id: 'kopi', Name: 'Kopi', Price: '18000', Stock: '3' }, 'Add');
  await act(row(page, '18,000 IDR'), 'Stock', { 'Units to add': '+1200' }, 'Adjust');
  await act(row(page, '1,203'), 'Edit', { Price: '19000' }, 'Save');
  const dialog = await begin(row(page, '19,000 IDR'), 'Edit', { Name: 'Kopi susu' });
  await api('PATCH /products/kopi', { price: 21_000 }, { 'If-Match': '*' });
  await button(dialog, 'Save').click();
  await see(page, 'your change was not saved');
  assert.equal((await api('GET /products/kopi')).price, 21_000);
});
