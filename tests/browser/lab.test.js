import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { PHONE, assertNoSidewaysScroll, launchBrowser, openPage, startSekali } from './harness.js';

const SERVE = ['lab', 'serve', '--listen', '127.0.0.1:0'];
const lab = await startSekali(SERVE);
const browser = await launchBrowser();

const press = (page, name) => page.getByRole('button', { name }).click();
const verdict = (page) => page.locator('#verdict p').first().innerText();

test('stepping shows each statement, what it saw, and its line of source', async (t) => {
  const page = await openPage(t, browser, lab.url);
  await press(page, 'Next step');
  await page.keyboard.press('ArrowRight');
  await page.locator('#timeline [data-racer=B]').waitFor();
  assert.deepEqual(await page.locator('#timeline .result').allInnerTexts(), ['stock = 1', 'stock = 1']);
  assert.match(await page.locator('#source div[data-racer]').innerText(), /^AB\s+let \[stock\] = racer.read/);
  await press(page, 'Run to the end');
  assert.match(await verdict(page), /broke 2 sold \+ 0 left ≠ 1/);
  await press(page, 'Back');
  await page.locator('#verdict').waitFor({ state: 'hidden' });
});

test('an order of your own is run for real', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#flash-sale/naive`);
  await press(page, 'Move B');
  for (let move = 0; move < 4; move += 1) await page.keyboard.press('b');
  await press(page, 'Move A');
  assert.match(await verdict(page), /held 1 sold \+ 0 left = 1/);
  assert.deepEqual(await page.locator('#timeline .answer code').allInnerTexts(), ['200 success', '409 out_of_stock']);
  await press(page, 'Restart');
  await press(page, 'Run to the end');
  assert.match(await verdict(page), /broke/);
});

test('a racer that waits for a lock cannot be moved', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#flash-sale/pessimistic`);
  await press(page, 'Move A');
  await press(page, 'Move B');
  assert.ok(await page.getByRole('button', { name: 'B is waiting' }).isDisabled());
  assert.match(await page.locator('#timeline .wait').innerText(), /waits for the database lock/);
});

test('a crowd is charted for every level, and a bad setting is explained', async (t) => {
  const page = await openPage(t, browser, lab.url, { viewport: PHONE });
  await page.getByLabel('buyers').fill('10000');
  await press(page, 'Race them all');
  await page.getByText('the think time can be at most 2 ms').waitFor();
  await page.getByLabel('buyers').fill('12');
  await page.getByLabel('units in stock').fill('1');
  await press(page, 'Race them all');
  await page.locator('.outcome').nth(5).waitFor();
  const rows = await page.locator('.outcome').allInnerTexts();
  for (const row of rows.slice(1)) assert.match(row, /held[^]*1 sold \+ 0 left = 1[^]*requests\/s[^]*p99/);
  await assertNoSidewaysScroll(page);
});

test('every lesson runs to its verdict at the width of a phone', async (t) => {
  const page = await openPage(t, browser, lab.url, { viewport: PHONE });
  const { scenarios } = await (await fetch(`${lab.url}/scenarios`)).json();
  for (const { name, cases } of scenarios) {
    for (const { level, mode, source } of cases.filter((entry) => (entry.mode?.name ?? 'wal') === 'wal')) {
      await page.goto(`${lab.url}/#${name}/${level}${mode ? '/wal' : ''}`);
      await page.locator('figcaption').first().getByText(source.file, { exact: true }).waitFor();
      await press(page, 'Run to the end');
      assert.match(await verdict(page), /says the database/);
      await assertNoSidewaysScroll(page);
    }
  }
  await page.locator('td .badge').nth(24).waitFor();
  assert.equal(await page.locator('td .broke').count(), 9);
});

test('a page on another port cannot buy', async (t) => {
  const html = `<form method="post" action="${lab.url}/purchase/atomic"><button>Buy</button></form>`;
  const site = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const page = await browser.newPage();
  t.after(() => page.close().then(() => site.close()));
  await page.goto(`http://127.0.0.1:${site.address().port}`);
  const [response] = await Promise.all([page.waitForResponse(/purchase/), press(page, 'Buy')]);
  assert.equal(response.status(), 403);
  assert.equal((await (await fetch(`${lab.url}/verdict/atomic`)).json()).sold, 0);
});

test('the page says so when the lab has stopped', async (t) => {
  const own = await startSekali(SERVE);
  const page = await openPage(t, browser, own.url);
  await press(page, 'Next step');
  await own.stop();
  await page.getByRole('link', { name: 'atomic' }).click();
  assert.match(await page.getByRole('alert').innerText(), /does not answer/);
});
