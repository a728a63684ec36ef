// Measures what Litestream loses when the machine dies under load. With `litestream` on the PATH:
//   node tests/deploy/litestream.js

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { run, startServer } from '../browser/harness.js';
import { adapted } from './adapted.js';

const CLIENTS = 8;
const LOADS = [
  { name: 'single top-ups', rounds: 5, seconds: 6, batch: 1 },
  { name: 'batches', rounds: 2, seconds: 30, batch: 200 },
  { name: "batches, until sekali's checkpoints are due", rounds: 2, seconds: 30, batch: 200, tuning: { monitor: '1s', pages: 40_000 } },
  { name: "frequent checkpoints of Litestream's", rounds: 5, seconds: 6, batch: 1, tuning: { monitor: '50ms', pages: 50 } },
];

function topups(request, batch) {
  const topup = (_, line) => {
    const number = request * batch + line;
    return { type: 'topup', idempotency_key: `key-${number}`, user_id: `user-${(number * 7919) % 20_000}`, amount: 1 };
  };
  return { operations: Array.from({ length: batch }, topup) };
}

async function crashAndRestore(t, { seconds, batch, tuning }) {
  const server = await startServer();
  const [live, replica, copy, restored] = ['sekali.db', 'replica', 'copy.db', 'restored.db'].map((name) => join(server.folder, name));
  const config = adapted('litestream.yml', server.folder, {
    '/var/lib/sekali/sekali.db': tuning ? `${live}\n    monitor-interval: ${tuning.monitor}\n    min-checkpoint-page-count: ${tuning.pages}` : live,
    '/mnt/backup/sekali': replica,
  });
  const litestream = spawn('litestream', ['replicate', '-config', config]);
  t.after(() => litestream.kill());
  let log = '';
  for (const stream of [litestream.stdout, litestream.stderr]) stream.on('data', (chunk) => (log += chunk));

  const acknowledged = [];
  let [sent, walPeak, slowestMs, killedAt] = [0, 0, 0, 0];
  async function client() {
    while (!killedAt) {
      const [request, began] = [sent++, Date.now()];
      const answer = await server.api('POST /batch', topups(request, batch)).catch((error) => assert.ok(killedAt, error));
      if (!answer) return;
      acknowledged.push({ request, at: Date.now(), id: answer.results.at(-1).body.transaction_id });
      slowestMs = Math.max(slowestMs, Date.now() - began);
      walPeak = Math.max(walPeak, statSync(`${live}-wal`).size);
    }
  }
  const lifetime = seconds + Math.random();
  const kill = sleep(lifetime * 1000).then(() => {
    killedAt = Date.now();
    for (const child of [litestream, server.child]) child.kill('SIGKILL');
  });
  await Promise.all([kill, ...Array.from({ length: CLIENTS }, client)]);

  assert.match(server.cli('audit'), /^Sound/);
  await run('litestream', ['restore', '-config', config, '-o', copy, live]);
  assert.match(server.cli('restore', copy, '--db', restored), /^Sound/);
  const { api } = await startServer(['--db', restored]);
  const newest = (await api('GET /transactions?limit=1')).data[0].transaction_id;
  const lost = acknowledged.filter(({ id }) => id > newest);

  // Sending again everything that is in doubt, and some that is not, pays each top-up once.
  const firstInDoubt = lost.reduce((first, { request }) => Math.min(first, request), sent);
  for (let request = Math.max(0, firstInDoubt - 10 * CLIENTS); request < sent; request += 1) await api('POST /batch', topups(request, batch));
  const [{ accounts }] = (await api('GET /trial-balance')).data;
  assert.equal(accounts.find(({ account }) => account === 'wallets').balance, sent * batch);

  const [perSecond, lostMs] = [Math.round((acknowledged.length * batch) / lifetime), killedAt - (lost[0]?.at ?? killedAt)];
  t.diagnostic(JSON.stringify({ perSecond, lostMs, slowestMs, walMB: Math.round(walPeak / 1e6) }));
  for (const line of (log + server.output()).split('\n').filter((it) => /WARN|ERROR/.test(it))) t.diagnostic(line);
}

for (const load of LOADS) {
  for (let round = 1; round <= load.rounds; round += 1) test(load.name, (t) => crashAndRestore(t, load));
}
