import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, run, startServer } from '../browser/harness.js';
import { startProxy } from './proxy.js';

const CLIENTS = {
  PHP: ['php', 'tests/clients/scenario.php'],
  TypeScript: [process.execPath, 'tests/clients/scenario.js'],
};

const SEEN = {
  topup: 100_000,
  charge: 99_000,
  refusal: { code: 'insufficient_funds', status: 402, available: 2001 },
  batch: { results: 2, failures: { 1: 'insufficient_funds' } },
  lost: { key: 'lost-1', status: 200, cancelled: false },
  unsent: { key: 'unsent-1', found: null, cancelled: true },
  revoked: 'revoked-1',
  largest: '9007199254740991',
  float: 'refused',
  statement: [-70, -50, -1400, 400, -3000, -2000, -1000, 100_000],
  topups: ['topup-1', 'topup-2', 'batch-1-a', 'topup-max'],
  balance: 92_880,
};

const MOVEMENTS = [
  'topup-1', 'busy-charge', 'topup-2', 'transfer-1', 'capture-1', 'refund-1', 'checkout-1', 'batch-1-a', 'lost-1', 'revoked-1', 'topup-max',
];

for (const [name, [program, script]] of Object.entries(CLIENTS)) {
  test(`through the ${name} client each operation happens once, though answers are lost`, { timeout: 120_000 }, async () => {
    const { url, api, cli } = await startServer();
    const proxy = await startProxy(url);
    const printed = await run(program, [inProject(script)], { SEKALI_URL: proxy.url, SEKALI_API_KEY: ADMIN_KEY });
    assert.deepEqual(JSON.parse(printed), SEEN);

    const { data: movements } = await api('GET /transactions');
    assert.deepEqual(movements.map((movement) => movement.idempotency_key).reverse(), MOVEMENTS);
    assert.equal((await api('GET /products/tea')).stock, 3);
    assert.equal((await api(`GET /wallets/${encodeURIComponent('ayu/1 é')}`)).held, 0);
    assert.equal((await api('GET /operations/unsent-1')).body.code, 'operation_cancelled');
    cli('audit');

    const attempts = (key) => proxy.log.filter((attempt) => attempt.key === key);
    for (const key of new Set(proxy.log.map((attempt) => attempt.key).filter(Boolean))) {
      assert.equal(attempts(key).length, /^(lost|unsent)-/.test(key) ? 3 : 2, `attempts with ${key}`);
      assert.equal(new Set(attempts(key).map((attempt) => attempt.whole)).size, 1, `${key} changed between attempts`);
    }
    assert.deepEqual(attempts('float-1'), []);
    const [busy, again] = attempts('busy-charge');
    assert.ok(again.time - busy.time >= 990, 'Retry-After was not honoured');
  });
}
