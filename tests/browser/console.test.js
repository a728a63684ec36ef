// Signing in, finding things, and what every screen must do.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { INDONESIAN } from '../../ui/console/indonesian.js';
import { KINDS } from '../../ui/console/kinds.js';
import { ADMIN_KEY, PHONE, assertNoSidewaysScroll, inProject, launchBrowser, run, startServer } from './harness.js';
import { MARKUP, XENDIT, act, begin, button, cutOff, enterKey, eventually, row, see, visit, walletOf, withStaff } from './staff.js';

const SECTIONS = ['overview', 'wallets', 'transactions', 'orders', 'products', 'reports', 'intents', 'notifications', 'reconciliations', 'jobs', 'webhooks', 'anomalies', 'tiers'];
const ZONE = 'Asia/Jayapura';

const browser = await launchBrowser();
const { url, api, cli, folder, signIn, newKey, xenditPaid } = withStaff(await startServer(['--stock-drop-alert', '10', '--timezone', ZONE], XENDIT), browser);

const dayThere = (days = 0) => new Date(Date.now() + days * 86_400_000).toLocaleDateString('sv', { timeZone: ZONE });

/** Downloads the page's CSV, and returns its rows as LibreOffice reads them in that language: texts, and numbers as numbers. */
async function openInSpreadsheet(page, label, { separator, language }) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, label).click()]);
  await download.saveAs(join(folder, 'saved.csv'));
  const options = `--infilter=CSV:${separator.charCodeAt(0)},34,76,1,,${language}`;
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'office'))}`;
  await run('soffice', [profile, '--headless', options, '--convert-to', 'fods', '--outdir', folder, join(folder, 'saved.csv')]);
  const sheet = readFileSync(join(folder, 'saved.fods'), 'utf8');
  assert.doesNotMatch(sheet, /table:formula/);
  const cells = (line) => [...line.matchAll(/office:value="(.*?)"|"string".*?<text:p>(.*?)<\/text:p>/gs)].map(([, number, text]) => text ?? Number(number));
  return sheet.split('<table:table-row').slice(1).map(cells);
}

test('the root leads to the console, under a strict policy', async () => {
  for (const path of ['/', '/console/']) {
    const response = await fetch(url + path);
    assert.equal(response.url, `${url}/console`);
    assert.match(response.headers.get('content-security-policy'), /^default-src 'none'; script-src 'self';/);
  }
  assert.equal((await fetch(`${url}/console/types.d.ts`)).status, 404);
});

test('each translation is in use, and has the blanks of its English', () => {
  const names = readdirSync(inProject('ui/console'), { recursive: true }).filter((name) => name.endsWith('.js'));
  const source = names.map((name) => readFileSync(inProject(`ui/console/${name}`), 'utf8')).join('');
  const blanks = (text) => text.match(/\{\w+\}/g)?.sort();
  for (const [english, indonesian] of Object.entries(INDONESIAN)) {
    assert.ok(source.includes(`t('${english}'`), `nothing says "${english}"`);
    assert.deepEqual(blanks(indonesian), blanks(english), english);
  }
});

test('the console has words for each type of movement, and each reason that a notification waits', async () => {
  const { schemas } = (await api('GET /openapi.json')).components;
  assert.deepEqual(Object.keys(KINDS).sort(), schemas.Kind.enum.sort(), 'kinds.js');
  const files = { Kind: 'words.js', Reason: 'refusals.js', Claim: 'screens/notifications.js', DifferenceKind: 'screens/reconciliation.js' };
  for (const [schema, file] of Object.entries(files)) {
    const source = readFileSync(inProject(`ui/console/${file}`), 'utf8');
    assert.deepEqual(schemas[schema].enum.filter((word) => !new RegExp(`^  ${word}: \\[?t\\(`, 'm').test(source)), [], schema);
  }
});

test('only a secret key signs in, and it lasts until signing out', async (t) => {
  const page = await signIn(t, 'overview', { key: 'not-a-key' });
  await see(page, 'unknown, revoked or expired');
  await enterKey(page, (await api('POST /tokens', { user_id: 'x' })).token);
  await see(page, 'This is a user token');
  await enterKey(page, ADMIN_KEY);
  await see(page, 'Throughput');
  const mend = await cutOff(page, 'whoami');
  await page.reload();
  await see(page, 'The server did not answer');
  await mend();
  await button(page, 'Sign out').click();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
  assert.equal(await page.locator('main').count(), 0);
});

test('the language follows the browser, until it is switched', async (t) => {
  await api('POST /topup', { user_id: 'bahasa', amount: 12_500 });
  const page = await signIn(t, walletOf('bahasa'), { locale: 'id-ID' });
  await see(page, '+12.500 IDR');
  await act(page, 'Tutup dompet');
  await see(page, 'Saldo dompet 12.500 IDR, dan 0 IDR sedang ditahan');
  await page.keyboard.press('Escape');
  assert.equal(await page.getAttribute('html', 'lang'), 'id');
  await button(page, 'English').click();
  await see(page, '+12,500 IDR');
  await page.reload();
  await see(page, 'Statement');
});

test('a read key sees everything and can change nothing, until it is revoked', async (t) => {
  const { transaction_id } = await api('POST /topup', { user_id: 'reader', amount: 7000 });
  await api('POST /products', { id: 'seen', name: 'Seen', price: 1, stock: 1 });
  const key = cli('keys', 'create', '--scope', 'read');
  const page = await signIn(t, walletOf('reader'), { key });
  await see(page, '+7,000 IDR');
  for (const view of [...SECTIONS, walletOf('reader'), `transaction?id=${transaction_id}`]) {
    await visit(page, view);
    assert.deepEqual(await page.locator('main :is(button:not(search *), [role=alert])').allInnerTexts(), [], view);
  }
  cli('keys', 'revoke', (await api('GET /whoami', undefined, { Authorization: `Bearer ${key}` })).key_id);
  await see(page, 'unknown, revoked or expired');
});

test('markup stays text everywhere, and nothing is cut off on a phone or at 1024 px', async (t) => {
  const user_id = MARKUP + 'W'.repeat(80);
  const noted = { user_id, reference: MARKUP, metadata: { [MARKUP]: MARKUP, big: 'BIG' } };
  const product = `/products/${encodeURIComponent(MARKUP)}`;
  await api('POST /products', { id: MARKUP, name: MARKUP, price: 2, stock: 50 });
  await api('POST /topup', { ...noted, amount: 1_000_000_000, source: MARKUP }, { 'Sekali-Actor': MARKUP });
  await api('POST /holds', { ...noted, amount: 1 });
  const order = await api(`POST ${product}/purchase`, JSON.stringify({ ...noted, quantity: 20 }).replace('"BIG"', '12345678901234567891'));
  await api(`POST ${product}/purchase`, noted, { Prefer: 'respond-async' });
  await xenditPaid(MARKUP, (await api('POST /topup-intents', { ...noted, amount: 5 })).intent_id, 6);
  await api(`PUT /tiers/${encodeURIComponent(MARKUP)}`, { max_balance: 5 });
  await newKey({ scope: 'till', name: MARKUP, user_id });
  await api(`POST /reconciliations?${new URLSearchParams({ gateway: 'other', id_column: 'id', name: MARKUP })}`, 'id,amount\n<img src=x>,1000000000\n');
  await api('POST /webhooks', { url: `${url}/${'w'.repeat(120)}`, events: ['tier.*'] });

  const views = [...SECTIONS, 'keys', walletOf(user_id), 'search?q=onerror', `transaction?id=${order.transaction_id}`];
  const page = await signIn(t, 'import', { locale: 'id-ID' });
  for (const view of views) {
    await visit(page, view);
    if (view !== 'webhooks') assert.ok((await page.locator('main').innerText()).includes(MARKUP), view);
    assert.equal(await page.locator('main :is(img, [role=alert])').count(), 0, view);
    for (const viewport of [PHONE, { width: 1024, height: 768 }]) {
      await page.setViewportSize(viewport);
      await assertNoSidewaysScroll(page);
      const overflows = await page.locator('.card, td').evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
      assert.equal(overflows, 0, `${view} at ${viewport.width}px`);
    }
  }
  await see(page, '12345678901234567891');
});

test('the keyboard alone finds a wallet, tops it up and blocks it', async (t) => {
  await api('PUT /wallets/keys-only');
  const page = await signIn(t, 'overview');
  async function tabTo(words) {
    for (let presses = 0; (await page.evaluate(() => document.activeElement.textContent)) !== words; presses += 1) {
      assert.ok(presses < 20, `${words} is out of reach`);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await see(page, 'Throughput');
  await page.keyboard.type('/S-ON\n');
  await see(page, 'Results for');
  await tabTo('keys-only');
  await see(page, 'Statement');
  await tabTo('Top up');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.type('250\n');
  await see(page, '+250 IDR');
  await tabTo('Block');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Enter');
  await see(page, 'The wallet is blocked');
});

test('one box finds each kind of thing', async (t) => {
  await api('POST /topup', { user_id: 'finder', amount: 900, reference: 'slip 77' }, { 'Idempotency-Key': 'pay-77' });
  const order = await api('POST /checkout', { user_id: 'finder', cart_id: 'cart-77', amount: 123 });
  const { intent_id } = await api('POST /topup-intents', { user_id: 'finder', amount: 456 });
  const page = await signIn(t, 'tiers');
  const wanted = { 'slip 77': '900 IDR', 'pay-77': '900 IDR', 'cart-77': '123 IDR', [order.order_id]: '123 IDR', [order.transaction_id]: '123 IDR', [intent_id]: '456 IDR' };
  for (const [text, amount] of Object.entries(wanted)) {
    await page.getByLabel('Search', { exact: true }).fill(` ${text} `);
    await page.keyboard.press('Enter');
    await see(page, `Results for “${text}”`);
    await row(page, amount).first().waitFor();
  }
  await visit(page, 'search?q=no-such-thing');
  await see(page, 'Nothing was found');
});

test('a list keeps its rows when Load more fails, and its days are those of the installation', async (t) => {
  const topup = (_, n) => ({ type: 'topup', idempotency_key: `page-${n}`, user_id: 'long', amount: n + 1, reference: `ref-${n}` });
  const firstDay = dayThere();
  await api('POST /batch', { operations: Array.from({ length: 60 }, topup) });
  const page = await signIn(t, walletOf('long'), { timezoneId: 'America/Los_Angeles' });
  const mend = await cutOff(page, 'transactions?*cursor=*');
  await button(page, 'Load more').click();
  await see(page, 'The server did not answer');
  assert.equal(await page.locator('tbody tr').count(), 50);
  await mend();
  await see(page, '+1 IDR');
  assert.equal(await page.locator('tbody tr').count(), 60);

  await page.getByLabel('First day').fill(dayThere(2));
  await see(page, 'Nothing matches');
  const asked = page.waitForRequest(/transactions\?.*from=.*to=/);
  await page.getByLabel('First day').fill(firstDay);
  await page.getByLabel('Last day').fill('2900-01-31');
  const query = new URL((await asked).url()).searchParams;
  assert.deepEqual([query.get('from'), query.get('to')], [new Date(`${firstDay}T00:00+09:00`).toISOString(), '2900-01-31T15:00:00.000Z']);
  await page.getByLabel('Exact reference').fill('ref-41');
  await page.locator('tbody tr:only-child', { hasText: '+42 IDR' }).waitFor();

  for (const view of SECTIONS.filter((name) => !['overview', 'reports', 'tiers'].includes(name))) {
    await visit(page, `${view}?status=all&from=2001-01-01&to=2001-01-01`);
    await see(page, 'Nothing matches');
  }
});

test('a spreadsheet reads the statement as it is filtered on screen, in either language', async (t) => {
  const usd = { user_id: 'José', currency: 'USD' };
  await api('POST /topup', { ...usd, amount: 200_000 });
  await api('POST /charge', { ...usd, amount: 123_456, reference: 'Café; crème' });
  await api('POST /charge', { ...usd, amount: 50, reference: '=1+1' });
  const languages = [
    ['en-US', 'Download CSV', { separator: ',', language: 1033 }],
    ['id-ID', 'Unduh CSV', { separator: ';', language: 1057 }],
  ];
  for (const [locale, label, reading] of languages) {
    const page = await signIn(t, `${walletOf('José', 'USD')}&type=charge`, { locale });
    const [, ...rows] = await openInSpreadsheet(page, label, reading);
    assert.deepEqual(rows.map((cells) => cells.filter((cell) => typeof cell === 'number')), [[-0.5, 764.94], [-1234.56, 765.44]], locale);
    assert.ok(rows[1].includes('Café; crème'), locale);
  }
});

test('the overview follows traffic, and says when it cannot', async (t) => {
  const server = withStaff(await startServer(), browser);
  const page = await server.signIn(t, 'tiers');
  await page.clock.install();
  const mendFirstLoad = await cutOff(page, 'trial-balance');
  await visit(page, 'overview');
  await see(page, 'The server did not answer');
  await mendFirstLoad();
  /** Hurries the page's timers until the locator is there. */
  const soon = (locator) => eventually(() => page.clock.runFor(1000).then(() => locator.isVisible()));
  await soon(page.getByText('No money has moved yet'));

  const figure = (unit) => page.locator('figure p', { hasText: new RegExp(`[1-9].* ${unit}`) });
  const topup = { type: 'topup', idempotency_key: 'same', user_id: 'busy', amount: 1 };
  const risen = Promise.all(['operations/s', 'ms p99', 'duplicates/s', 'refusals/s', 'bad requests/s'].map((unit) => figure(unit).waitFor()));
  await page.getByRole('link', { name: 'Parked jobs' }).focus();
  await server.api('POST /batch', { operations: [topup, topup, { ...topup, type: 'charge', idempotency_key: 'other', amount: 9 }] });
  await assert.rejects(server.api('POST /topup', {}));
  await risen;
  await soon(row(page, 'busy'));
  assert.match(await page.evaluate(() => document.activeElement.textContent), /^Parked jobs/);

  for (const path of ['metrics', 'trial-balance']) {
    const mend = await cutOff(page, path);
    await soon(page.getByText('not updated since'));
    await mend();
    await soon(page.getByText('live', { exact: true }));
  }
});

test('the overview shows the last audit', async (t) => {
  const never = await withStaff(await startServer(['--audit-every', '0']), browser).signIn(t, 'overview');
  await see(never, 'The books have not been audited yet');

  const server = withStaff(await startServer(['--audit-every', '200ms']), browser);
  const audited = (status) => eventually(async () => (await server.api('GET /audit')).status === status);
  await server.api('POST /products', { id: 'tea', name: 'Tea', price: 1, stock: 5 });
  await audited('sound');
  const page = await server.signIn(t, 'overview');
  await see(page, 'The last audit found the books sound just now');
  const damage = 'UPDATE products SET stock = 99';
  if (server.database.startsWith('postgres')) await run('psql', ['-X', server.database, '-c', `SET search_path = sekali, public; ${damage}`]);
  else await run('sqlite3', ['-cmd', '.timeout 10000', server.database, damage]);
  await audited('failed');
  await page.reload();
  assert.match(await page.getByRole('alert').innerText(), /^The last audit failed just now.*99 in stock/s);
});

test('a dialog that was opened with Enter held down does not confirm itself', async (t) => {
  await api('PUT /wallets/heavy');
  const page = await signIn(t, walletOf('heavy'));
  await button(page, 'Freeze').focus();
  await page.keyboard.down('Enter');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await page.keyboard.press('Escape');
  await begin(page, 'Freeze');
  assert.equal((await api('GET /wallets/heavy')).frozen, false);
});
