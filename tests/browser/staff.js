// What a member of staff does in the console, for its tests.

import assert from 'node:assert/strict';

import { ADMIN_KEY, openPage } from './harness.js';

export const MARKUP = '<img src=x onerror=alert(1)> "&/?#%';
export const XENDIT = { SEKALI_XENDIT_CALLBACK_TOKEN: ADMIN_KEY };

export const walletOf = (user_id, currency = 'IDR') => `wallet?${new URLSearchParams({ user_id, currency })}`;
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const see = (page, words) => page.locator('body').getByText(words).filter({ visible: true }).first().waitFor();
export const row = (page, words) => page.locator('tbody tr', { hasText: words });

/** Adds to a server what the tests keep asking of it. */
export function withStaff(server, browser) {
  const { url, api } = server;
  return {
    ...server,
    async signIn(t, view, { key = ADMIN_KEY, name, ...options } = {}) {
      const page = await openPage(t, browser, `${url}/console#${view}`, { locale: 'en-US', ...options });
      await enterKey(page, key, name);
      return page;
    },
    balance: async (user, currency = 'IDR') => (await api(`GET /wallets/${encodeURIComponent(user)}?currency=${currency}`)).balance,
    newKey: async (key) => (await api('POST /keys', key)).secret,
    xenditPaid: (id, external_id, amount) =>
      api('POST /gateways/xendit', { id, external_id, status: 'PAID', amount, currency: 'IDR' }, { 'x-callback-token': ADMIN_KEY }),
  };
}

export async function enterKey(page, key, name = '') {
  await page.locator('[name=name]').fill(name);
  await page.locator('[name=key]').fill(key);
  await page.keyboard.press('Enter');
}

export async function visit(page, view) {
  const before = await page.locator('main > *').first().elementHandle();
  await page.goto(`${page.url().split('#')[0]}#${view}`);
  await before.waitForElementState('hidden');
}

/** Opens a dialog with the first button of this name in `scope`, a page or a part of one, and fills it in. */
export async function begin(scope, name, fields = {}) {
  await button(scope, name).first().click();
  const dialog = (scope.page?.() ?? scope).getByRole('dialog');
  await dialog.waitFor();
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  return dialog;
}

export async function act(scope, name, fields, verb = name) {
  await button(await begin(scope, name, fields), verb).click();
}

/** Waits for a result that stays on screen, and closes it. */
export async function acknowledge(page, words) {
  await page.getByRole('dialog').getByText(words).waitFor();
  await button(page, 'Close').click();
}

export async function upload(page, text) {
  await page.getByLabel('CSV file').setInputFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  await button(page, 'Check the file').click();
}

/** Lets the server do the next change at `path`, and drops its answer. */
export async function loseNextAnswer(page, path) {
  async function lose(route) {
    if (route.request().method() === 'GET') return route.fallback();
    await route.fetch();
    await route.abort();
    await page.unroute(`**/${path}`, lose);
  }
  await page.route(`**/${path}`, lose);
}

/** Nothing reaches `path` until the returned function is called. */
export async function cutOff(page, path) {
  const drop = (route) => route.abort();
  await page.route(`**/${path}`, drop);
  return () => page.unroute(`**/${path}`, drop);
}

export async function eventually(check) {
  for (let tries = 0; !(await check()); tries += 1) {
    assert.ok(tries < 600, `${check} never held`);
    await new Promise((resume) => setTimeout(resume, 50));
  }
}
