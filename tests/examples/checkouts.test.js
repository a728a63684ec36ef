import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, run, startServer } from '../browser/harness.js';

const { url, api } = await startServer();

test('five checkouts at once make one order, with a key and without', async () => {
  const output = await run(inProject('examples/five-checkouts.sh'), [], { SEKALI_URL: url, SEKALI_API_KEY: ADMIN_KEY });
  const lines = output.trim().split(/\s*\n\s*/);
  const [keyed, bare] = (await api('GET /orders')).data;
  assert.deepEqual(lines.slice(1, 6).filter((line) => !/^(duplicate_submission|cart_already_ordered)/.test(line)), [`success ${bare.order_id}`]);
  assert.deepEqual(lines.slice(7, 12), Array(5).fill(`success ${keyed.order_id}`));
  assert.match(lines[12], /: 70000$/);
});
