import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { PHONE, assertNoSidewaysScroll, launchBrowser, openPage, startSekali } from './harness.js';

const SERVE = ['lab', 'serve', '--listen', '127.0.0.1:0'];
const lab = await startSekali(SERVE);
const browser = await launchBrowser();

const LAPTOP = { width: 1280, height: 800 };

const press = (page, name) => page.getByRole('button', { name }).click();
const verdict = (page) => page.locator('#verdict p').first().innerText();
const isInSight = (node) => {
  const { left, bottom } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(left + 6, bottom - 4));
};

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
  assert.match(await verdict(page), /lucky 1 sold \+ 0 left = 1/);
  assert.match(await page.locator('#verdict').innerText(), /only by luck: A read stock = 0 only after B's write/);
  assert.deepEqual(await page.locator('#timeline .answer code').allInnerTexts(), ['200 success', '409 out_of_stock']);
  await press(page, 'Restart');
  await page.locator('#verdict').waitFor({ state: 'hidden' });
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
  for (const wrong of ['10001', '2.5', '']) {
    await page.getByLabel('buyers').fill(wrong);
    await press(page, 'Race them all');
    assert.match(await page.getByRole('alert').innerText(), /“buyers” must be a whole number from 1 to 10,000/);
    assert.equal(await page.getByLabel('buyers').inputValue(), wrong);
  }
  await page.getByLabel('buyers').fill('12');
  await page.getByLabel('units in stock').fill('1');
  await press(page, 'Race them all');
  await page.locator('.outcome').nth(5).waitFor();
  const rows = await page.locator('.outcome').allInnerTexts();
  for (const row of rows.slice(1)) assert.match(row, /held\s+sold\s+1 of 1\s+time to sell\s+[\d.,]+ ms[^]*Use it /);
  assert.match(await page.locator('#columns').innerText(), /time to outcome\s+Half of the requests/);
  await assertNoSidewaysScroll(page);
});

test('a running crowd shows its progress, leaves the lessons usable, and can be cancelled', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#deadlock/opposite`);
  await page.getByLabel('transfers').fill('1000');
  await press(page, 'Race them all');
  await page.getByText(/Racing opposite, 1 of 2: \d+ of 1,000 transfers/).waitFor();
  await page.getByRole('link', { name: 'sorted' }).click();
  await page.getByText('sorted.rs').waitFor();
  await press(page, 'Run to the end');
  assert.match(await verdict(page), /held 2 of 2/);
  await press(page, 'Cancel');
  await page.getByText('Cancelled.').waitFor();
  assert.equal(await page.locator('.outcome').count(), 0);
  assert.ok(await page.getByRole('button', { name: 'Race them all' }).isEnabled());
});

test('the map has a square for every order, and a click replays it', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#double-topup/key-outside`);
  await press(page, 'Try every order');
  await page.getByText('20 orders were run, and 18 break.').waitFor();
  assert.deepEqual([await page.locator('#map .holds').count(), await page.locator('#map .breaks').count()], [2, 18]);
  await press(page, 'BBBA: holds');
  assert.match(await verdict(page), /lucky 50000 paid, 50000 credited/);
  await press(page, 'Restart');
  await press(page, 'Next step');
  await page.locator('#verdict').waitFor({ state: 'hidden' });
  assert.equal(await page.locator('#timeline .step').getAttribute('data-racer'), 'B');
  await press(page, 'Replay a break');
  assert.match(await verdict(page), /broke 50000 paid, 100000 credited/);
});

test('a level comes with its SQL and its Laravel, and an anomaly with its rule', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#isolation/write-skew/wal`);
  await page.getByText('Rule: Two wallets hold 50 each').waitFor();
  await page.getByRole('tab', { name: 'SQL' }).click();
  assert.match(await page.getByRole('tabpanel').innerText(), /BEGIN ISOLATION LEVEL SERIALIZABLE/);
  await page.getByRole('tab', { name: 'Laravel' }).click();
  assert.match(await page.getByRole('tabpanel').innerText(), /decrement\('balance', 80\)/);
});

test('the worker moves in a lane of its own', async (t) => {
  const page = await openPage(t, browser, `${lab.url}/#flash-sale/queue`);
  for (const racer of ['A', 'worker', 'B']) await press(page, `Move ${racer}`);
  const lane = (racer) => page.locator(`#timeline [data-racer=${racer}]`).first().boundingBox();
  const [b, a, worker] = [await lane('B'), await lane('A'), await lane('worker')];
  assert.ok(a.x + a.width <= b.x && b.x + b.width <= worker.x && worker.y < b.y);
});

test('on a laptop, no button moves, and the lesson and the marked line stay in sight', async (t) => {
  const page = await openPage(t, browser, lab.url, { viewport: LAPTOP });
  for (const [address, file] of [
    ['flash-sale/optimistic', 'optimistic.rs'],
    ['double-submit/unique-cart', 'unique_cart.rs'],
    ['isolation/lost-update/wal', 'lost_update.rs'],
  ]) {
    await page.goto(`${lab.url}/#${address}`);
    await page.locator('figcaption').first().getByText(file).waitFor();
    await page.locator('#duel[aria-busy=false]').waitFor();
    const corners = () => page.locator('#next, #move-A, #move-B').evaluateAll((all) => all.map((one) => one.getBoundingClientRect().top));
    const before = await corners();
    const { x, y } = await page.locator('#next').boundingBox();
    while (await page.locator('#next').isEnabled()) {
      await page.mouse.click(x + 10, y + 10);
      assert.deepEqual(await corners(), before);
      const mover = await page.locator('#timeline .step:not(.answer)').last().getAttribute('data-racer');
      for (const selector of ['#debrief', '#timeline li:last-child', `.gutter [data-racer=${mover}]`]) {
        assert.ok(await page.locator(selector).evaluate(isInSight), `${address}: ${selector}`);
      }
    }
    assert.ok(await page.locator('#verdict').evaluate(isInSight));
  }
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

test('the page says so when the lab has stopped, and carries on when it is back', async (t) => {
  const own = await startSekali(SERVE);
  const page = await openPage(t, browser, own.url);
  await press(page, 'Next step');
  await own.stop();
  await page.getByRole('link', { name: 'atomic' }).click();
  assert.match(await page.getByRole('alert').innerText(), /does not answer/);
  await page.getByText('atomic.rs').waitFor();
  await startSekali(['lab', 'serve', '--listen', new URL(own.url).host]);
  await page.getByRole('alert').waitFor({ state: 'hidden' });
  await press(page, 'Run to the end');
  assert.match(await verdict(page), /held/);
});
