// What the PHP package's own tests cannot show from inside one process.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { ADMIN_KEY, inProject, run, startServer } from '../browser/harness.js';

const { url, api } = await startServer();
const readme = readFileSync(inProject('clients/php/README.md'), 'utf8');
const firstBlock = (language) => readme.split(`\`\`\`${language}\n`)[1].split('```')[0];

test("the README's commands install the package in another folder, where its example runs", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), 'sekali-composer-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  const env = { ...process.env, COMPOSER_HOME: join(cwd, 'home'), COMPOSER_ALLOW_SUPERUSER: '1', SEKALI_API_KEY: ADMIN_KEY };
  const inApp = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: 'pipe' }).toString();

  writeFileSync(join(cwd, 'composer.json'), JSON.stringify({ repositories: { 'packagist.org': false } }));
  inApp('sh', '-ec', firstBlock('sh').replace('/path/to/sekali', inProject('.')));
  const installed = realpathSync(join(cwd, 'vendor/sekali/sekali'));
  assert.ok(installed.startsWith(realpathSync(cwd)));
  assert.deepEqual(readdirSync(installed).sort(), ['LICENSE', 'README.md', 'composer.json', 'config', 'lang', 'src']);

  writeFileSync(join(cwd, 'example.php'), `<?php require 'vendor/autoload.php';\n${firstBlock('php').replace('http://127.0.0.1:8080', url)}`);
  assert.equal(inApp('php', 'example.php'), 'Only 50000 is available.\ntopup 50000\n');
});

test("the PHP client verifies the server's own webhook", { timeout: 60_000 }, async (t) => {
  const receiver = createServer();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  t.after(() => receiver.close());
  const { secret } = await api('POST /webhooks', { url: `http://127.0.0.1:${receiver.address().port}` });
  const delivery = once(receiver, 'request');
  await api('POST /topup', { user_id: 'josé', amount: 5 });
  const [request, response] = await delivery;
  const body = await text(request);
  response.end();

  const code = String.raw`require $argv[1]; echo Sekali\Webhook::verify($argv[2], json_decode($argv[3], true), $argv[4])['data']['user_id'];`;
  const verify = (bytes) => run('php', ['-r', code, inProject('clients/php/tools/autoload.php'), bytes, JSON.stringify(request.headers), secret]);
  assert.equal(await verify(body), 'josé');
  await assert.rejects(verify(`${body} `), ({ stdout, stderr }) => /signature does not match/.test(stdout + stderr));
});
