import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, launchBrowser, openPage, run, startServer } from '../browser/harness.js';

const { SEED = '1', EXAMPLES = '10' } = process.env;
const tool = (name) => inProject(`target/venv/bin/${name}`);

test('the document is valid OpenAPI, and each body has an example', async () => {
  const { api, folder } = await startServer();
  const document = await api('GET /openapi.json');
  writeFileSync(join(folder, 'openapi.json'), JSON.stringify(document));
  assert.match(await run(tool('openapi-spec-validator'), [join(folder, 'openapi.json')]), /OK/);
  for (const [, name] of JSON.stringify(document).matchAll(/#\/components\/schemas\/(\w+)/g)) assert.ok(document.components.schemas[name], name);
  for (const { operationId, summary, requestBody } of Object.values(document.paths).flatMap(Object.values)) {
    assert.ok(summary, operationId);
    const body = requestBody?.content['application/json'];
    const schema = document.components.schemas[body?.schema.$ref?.split('/').at(-1)] ?? body?.schema;
    assert.ok(!body || body.example || schema.examples, operationId);
  }
});

test('each operation has a name of its own and a described group, and each documented code is listed', async () => {
  const { api } = await startServer();
  const document = await api('GET /openapi.json');
  const operations = Object.values(document.paths).flatMap(Object.values);
  assert.equal(new Set(operations.map((it) => it.operationId)).size, operations.length);
  assert.deepEqual(new Set(operations.map((it) => it.tags.join())), new Set(document.tags.map((tag) => tag.name)));

  const table = readFileSync(inProject('docs/api.md'), 'utf8').split('| Status | Codes |')[1].split('\n\n')[0];
  const documented = [...table.matchAll(/(?<!with )`([a-z_]+)`/g)].map((found) => found[1]);
  assert.ok(documented.length > 40);
  assert.deepEqual(documented.filter((code) => !document.components.schemas.ErrorCode.enum.includes(code)), []);
});

test('/docs needs nothing from outside, is grouped, and has a new key for each try', async (t) => {
  const { url, api } = await startServer();
  await api('POST /topup', { user_id: 'ayu', amount: 50_000 }, { 'Idempotency-Key': 'pay-1001' });
  const page = await openPage(t, await launchBrowser(), `${url}/docs/`);
  await page.getByRole('button', { name: 'Authorize' }).first().click();
  await page.locator('.modal-ux input').fill(ADMIN_KEY);
  await page.getByRole('button', { name: 'Apply credentials' }).click();
  await page.locator('.close-modal').click();
  assert.deepEqual((await page.locator('.opblock-tag > a').allInnerTexts()).slice(0, 3), ['money', 'wallets', 'holds']);
  assert.equal(await page.locator('[data-path]').first().getAttribute('data-path'), '/topup');

  async function open(id) {
    const route = page.locator(`#operations-money-${id}`);
    await route.locator('[data-path]').click();
    await route.getByRole('button', { name: 'Try it out' }).click();
    return route;
  }
  /** Gives the balance afterwards. */
  async function execute(route) {
    const [answer] = await Promise.all([page.waitForResponse((it) => it.request().method() === 'POST'), route.getByRole('button', { name: 'Execute' }).click()]);
    assert.equal(answer.status(), 200);
    await route.locator('.live-responses-table').getByText('new_balance').first().waitFor();
    return (await api('GET /wallets/user-42')).balance;
  }
  const topup = await open('topup');
  assert.deepEqual([await execute(topup), await execute(topup)], [50_000, 100_000]);
  await topup.getByPlaceholder('Idempotency-Key').fill('typed-by-the-reader');
  await topup.getByPlaceholder('Sekali-Actor').focus();
  // Swagger UI takes in what is typed after a pause.
  await page.waitForTimeout(1000);
  assert.deepEqual([await execute(topup), await execute(topup)], [150_000, 150_000]);
  const batch = await open('batch');
  assert.deepEqual([await execute(batch), await execute(batch)], [159_500, 169_000]);
  assert.equal(await page.locator('.errors-wrapper').count(), 0);
});

test('Schemathesis finds no 5xx and no mismatch, and leaves the books sound', async () => {
  const noGateways = { SEKALI_MIDTRANS_SERVER_KEY: undefined, SEKALI_XENDIT_CALLBACK_TOKEN: undefined, SEKALI_STRIPE_WEBHOOK_SECRET: undefined };
  const { url, api, cli, folder } = await startServer(['--log', 'error'], noGateways);
  await api('POST /products', { id: 'sneakers', name: 'Sneakers', price: 25_000, stock: 1000 });
  const seeded = [
    await api('PUT /wallets/user-43'),
    await api('POST /topup', { user_id: 'user-42', amount: 1e12 }),
    await api('POST /products/sneakers/purchase', { user_id: 'user-42' }),
    await api('POST /products/sneakers/purchase', { user_id: 'user-42' }, { Prefer: 'respond-async' }),
    await api('POST /topup-intents', { user_id: 'user-42', amount: 90_000 }),
    await api('POST /holds', { user_id: 'user-42', amount: 90_000 }),
  ];

  const config = ['--config-file', inProject('tests/openapi/schemathesis.toml')];
  const options = ['--url', url, '--header', `Authorization: Bearer ${ADMIN_KEY}`, '--seed', SEED, '--max-examples', EXAMPLES];
  const env = { ...process.env, SCHEMATHESIS_HOOKS: inProject('tests/openapi/hooks.py'), SEEDED_IDS: JSON.stringify(seeded), PYTHONDONTWRITEBYTECODE: '1' };
  const command = [...config, 'run', `${url}/openapi.json`, ...options, '--suppress-health-check', 'too_slow'];
  assert.equal(spawnSync(tool('schemathesis'), command, { cwd: folder, env, stdio: ['ignore', 2, 2] }).status, 0);
  assert.match(cli('audit'), /^Sound/);
});
