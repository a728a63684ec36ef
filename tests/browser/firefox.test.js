// A short pass through the console in Firefox. Playwright cannot drive a distribution's Firefox, and Puppeteer can.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import puppeteer from 'puppeteer-core';

import { ADMIN_KEY, PHONE, onPath, startServer } from './harness.js';

test('Firefox signs in in Indonesian, moves money, imports, and shows every section', async (t) => {
  const { url, api, folder } = await startServer();
  await api('POST /topup', { user_id: 'rich', currency: 'USD', amount: Number.MAX_SAFE_INTEGER });
  await api('PUT /wallets/rubah?currency=USD');
  const executablePath = process.env.FIREFOX ?? onPath('firefox-esr');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox: { 'intl.accept_languages': 'id' } });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  const see = (words) => page.waitForFunction((wanted) => document.body.innerText.includes(wanted), {}, words);
  const press = (label) => page.locator(`::-p-xpath(//button[.="${label}"])`).click();
  async function confirm(typed = '') {
    await page.waitForSelector('dialog[open]');
    await page.keyboard.type(typed);
    await page.keyboard.press('Enter');
  }
  async function visit(hash) {
    await page.$eval('main', (main) => main.replaceChildren());
    await page.evaluate((next) => (location.hash = next), hash);
    await page.waitForSelector('main > *');
  }

  await page.goto(`${url}/console#wallet?user_id=rubah&currency=USD`);
  await see('Kunci rahasia');
  await page.keyboard.type(ADMIN_KEY);
  await page.keyboard.press('Enter');
  await press('Isi saldo');
  await confirm('1000,1');
  await see('+1.000,10 USD');
  await press('Bekukan');
  await confirm();
  await see('Cabut pembekuan');
  await visit('#overview');
  await see('90.071.992.548.410,01 USD');

  await api('PUT /wallets/rubah');
  writeFileSync(join(folder, 'bonus.csv'), 'user_id,amount,reference\nrubah,5000,bonus\n');
  await visit('#import');
  await (await page.$('[type=file]')).uploadFile(join(folder, 'bonus.csv'));
  await press('Periksa berkas');
  await press('Impor');
  await confirm();
  await see('5.000 IDR sudah diimpor');

  await page.setViewport(PHONE);
  for (const hash of await page.$$eval('nav a', (links) => links.map((link) => link.hash))) {
    await visit(hash);
    const state = await page.evaluate(() => [document.querySelector('[role=alert]')?.textContent ?? '', document.documentElement.scrollWidth <= innerWidth]);
    assert.deepEqual(state, ['', true], hash);
  }
  assert.deepEqual(faults, []);
});
