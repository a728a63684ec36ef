import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { ADMIN_KEY, BINARY, inProject, run, startServer } from '../browser/harness.js';

const client = (path) => inProject(`clients/typescript/${path}`);

test("the generated code is what the server's description gives", async () => {
  await run('node', [client('tools/generate.js'), '--check'], { SEKALI_BINARY: BINARY });
});

test('the packed client installs outside the checkout, where the README compiles and its first example runs', async (t) => {
  const { url, api } = await startServer();
  const app = mkdtempSync(join(tmpdir(), 'sekali-app-'));
  t.after(() => rmSync(app, { recursive: true }));
  const env = { ...process.env, SEKALI_URL: url, SEKALI_API_KEY: ADMIN_KEY };
  async function inApp(program, ...args) {
    const { stdout } = await promisify(execFile)(program, args, { cwd: app, env }).catch((error) => assert.fail(error.message + error.stdout));
    return stdout.trim();
  }

  writeFileSync(join(app, 'package.json'), '{"type": "module"}');
  const archive = (await inApp('npm', 'pack', '--silent', client(''))).split('\n').at(-1);
  await inApp('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${archive}`);

  const examples = [...readFileSync(client('README.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)].map((found) => found[1]);
  writeFileSync(join(app, 'first.ts'), examples[0]);
  writeFileSync(join(app, 'readme.ts'), examples.join('\n'));
  copyFileSync(inProject('tests/typescript/types.ts'), join(app, 'types.ts'));
  const options = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--typeRoots', client('node_modules/@types'), '--types', 'node'];
  await inApp(client('node_modules/.bin/tsc'), ...options, 'first.ts', 'readme.ts', 'types.ts');

  assert.deepEqual([await inApp('node', 'first.js'), await inApp('node', 'first.js')], ['50000', '50000']);
  assert.equal((await api('GET /wallets/ayu')).balance, 50_000);
  assert.equal(await inApp('node', '--input-type=commonjs', '-p', "typeof require('sekali').Sekali"), 'function');
});
