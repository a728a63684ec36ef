// Generates a client with each of two common tools, and calls the server through it.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { after, test } from 'node:test';

import { ADMIN_KEY, inProject, startServer } from '../browser/harness.js';

const folder = mkdtempSync(join(tmpdir(), 'sekali-generated-'));
// This ledger has events and stored answers in an older shape, which the types must cover too.
copyFileSync(inProject('tests/upgrade/format-1/stopped.sqlite'), join(folder, 'sekali.db'));
const { url, api } = await startServer(['--db', join(folder, 'sekali.db')]);
after(() => rmSync(folder, { recursive: true }));

const document = await api('GET /openapi.json');
const operationIds = Object.values(document.paths).flatMap(Object.values).map((it) => it.operationId);
writeFileSync(join(folder, 'openapi.json'), JSON.stringify(document));

/** Runs a tool that must succeed with no warning. */
function runCleanly(program, ...args) {
  const PATH = [inProject('target/venv/bin'), inProject('tests/node_modules/.bin'), process.env.PATH].join(':');
  const env = { ...process.env, PATH, SEKALI_URL: url, SEKALI_API_KEY: ADMIN_KEY };
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
  assert.equal(status, 0, `${program}: ${error ?? stdout + stderr}`);
  assert.doesNotMatch(stdout + stderr, /warn|⚠/i);
  return stdout;
}

test('openapi-typescript types the whole API, and a program written with its types runs', () => {
  runCleanly('openapi-typescript', 'openapi.json', '--output', 'api.d.mts');
  const types = readFileSync(join(folder, 'api.d.mts'), 'utf8');
  assert.deepEqual(operationIds.filter((id) => !types.includes(`operations["${id}"]`)), []);
  // Only a release has a body with nothing in it.
  assert.deepEqual(types.match(/\w+\??: Record<string, never>/g), ['Release: Record<string, never>']);

  copyFileSync(inProject('tests/openapi/generated/calls.mts'), join(folder, 'calls.mts'));
  symlinkSync(inProject('tests/node_modules'), join(folder, 'node_modules'));
  runCleanly('tsc', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022', 'calls.mts');
  assert.deepEqual(JSON.parse(runCleanly('node', 'calls.mjs')), {
    user: '7',
    refusal: ['insufficient_funds', 500],
    batch: [300, 'insufficient_funds'],
    metadata: { a: 1 },
  });
});

test('openapi-python-client generates the whole API, and a program written with it runs', () => {
  runCleanly('openapi-python-client', 'generate', '--path', 'openapi.json', '--meta', 'none', '--output-path', 'sekali_client', '--fail-on-warning');
  const modules = readdirSync(join(folder, 'sekali_client/api'), { recursive: true }).map((path) => basename(path, '.py'));
  assert.deepEqual(operationIds.filter((id) => !modules.includes(id)), []);

  copyFileSync(inProject('tests/openapi/generated/calls.py'), join(folder, 'calls.py'));
  assert.equal(runCleanly('python', 'calls.py').trim(), 'All calls were answered as described.');
});
