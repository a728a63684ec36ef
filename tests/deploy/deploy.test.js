import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ADMIN_KEY, BINARY, inProject, run, startSekali, startServer } from '../browser/harness.js';
import { freePort } from '../browser/ports.js';
import { adapted } from './adapted.js';

test('each alert fires when it should, and not before', async () => {
  await run('promtool', ['check', 'rules', inProject('examples/deploy/alerts.yml')]);
  assert.match(await run('promtool', ['test', 'rules', inProject('tests/deploy/alerts.yml')]), /SUCCESS/);
});

test('promtool accepts the real metrics, and the alerts and docs name only those', async () => {
  const { api, url } = await startServer(['--stock-drop-alert', '0']);
  assert.equal((await fetch(`${url}/wallets`)).status, 401);
  await api('POST /products', { id: 'p', name: 'P', price: 1, stock: 5 });
  await api('POST /products/p/stock', { delta: -1 });
  const metrics = await api('GET /metrics');
  const lab = await startSekali(['lab', 'serve', '--listen', '127.0.0.1:0']);
  for (const input of [metrics, await (await fetch(`${lab.url}/metrics`)).text()]) {
    assert.match(input, /^sekali_\w+_total/m);
    execFileSync('promtool', ['check', 'metrics'], { input });
  }
  // No commit has failed, so that family has no series yet.
  const served = `${metrics} sekali_commit_failures_total`;
  for (const file of ['examples/deploy/alerts.yml', 'docs/monitoring.md']) {
    for (const [name] of readFileSync(inProject(file), 'utf8').matchAll(/sekali_\w+/g)) assert.ok(served.includes(name), `${file}: ${name}`);
  }
});

test('systemd accepts the unit, and rates its exposure under 2 of 10', async () => {
  const { folder } = await startServer();
  const unit = adapted('sekali.service', folder, { '/usr/local/bin/sekali': BINARY });
  assert.doesNotMatch(await run('sh', ['-c', 'systemd-analyze verify "$0" 2>&1', unit]), /sekali/);
  await run('systemd-analyze', ['security', '--offline=true', '--threshold=20', unit]);
});

test("nginx carries TLS, replays, odd ids, large batches and the caller's own address", async (t) => {
  const { url, api, folder } = await startServer(['--behind-proxy', '--stock-drop-alert', '0']);
  const [port, inFolder] = [await freePort(), (name) => join(folder, name)];
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  await run('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, '-keyout', inFolder('privkey.pem'), '-out', inFolder('fullchain.pem')]);
  const site = adapted('nginx.conf', folder, {
    '127.0.0.1:8080': new URL(url).host,
    'listen 443': `listen 127.0.0.1:${port}`,
    '/etc/letsencrypt/live/wallet.example.com': folder,
  });
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join('');
  writeFileSync(inFolder('main.conf'), `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch} include ${site}; }`);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', folder, '-c', 'main.conf', '-e', 'stderr'], { env, stdio: ['ignore', 2, 2] });
  t.after(() => nginx.kill('SIGKILL'));

  const trusting = ['--cacert', inFolder('fullchain.pem'), '--retry', '5', '--retry-connrefused'];
  const curl = (path, ...more) => run('curl', ['-fsS', ...trusting, '-H', `Authorization: Bearer ${ADMIN_KEY}`, `https://127.0.0.1:${port}${path}`, ...more]);
  const topup = () => curl('/topup', '-i', '-H', 'Idempotency-Key: one', '-d', '{"user_id": "a/b", "amount": 5}');
  assert.match(await topup(), /strict-transport-security/i);
  assert.match(await topup(), /idempotent-replayed: true/i);
  assert.equal(JSON.parse(await curl('/wallets/a%2Fb')).balance, 5);
  assert.match(await curl('/', '-L'), /sekali console/);

  const operations = [{ type: 'topup', idempotency_key: 'two', user_id: 'a/b', amount: 1 }];
  writeFileSync(inFolder('batch.json'), JSON.stringify({ operations }).padEnd(8 << 20));
  assert.match(await curl('/batch', '--data-binary', `@${inFolder('batch.json')}`), /"new_balance":6/);

  await api('POST /products', { id: 'p', name: 'P', price: 1, stock: 5 });
  const claiming = ['--interface', '127.0.0.2', '-H', 'X-Forwarded-For: 203.0.113.9'];
  await curl('/products/p/stock', ...claiming, '-H', 'Idempotency-Key: three', '-d', '{"delta": -1}');
  assert.equal((await api('GET /events?type=anomaly.*')).data[0].data.address, '127.0.0.2');
});
