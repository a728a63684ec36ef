// Writes src/generated from the API description of a built sekali. With --check, it fails if they differ instead.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

import { writeMethods } from './methods.js';
import { writeSchemas } from './schemas.js';

const HEADING = '// Generated from the API description by clients/generate. Do not edit.\n\n';

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, '../../../target');
const binary = resolve(process.env.SEKALI_BINARY ?? join(target, 'debug/sekali'));

/** @returns {Promise<any>} */
async function fetchDocument() {
  const folder = mkdtempSync(join(tmpdir(), 'sekali-generate-'));
  // With no variables, no SEKALI_DB can lead it to a real ledger.
  const server = spawn(binary, ['serve', '--listen', '127.0.0.1:0', '--log', 'error'], { cwd: folder, env: {}, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(server, 'close');
  try {
    for await (const line of createInterface(server.stdout)) {
      const address = /127\.0\.0\.1:\d+/.exec(line);
      if (address) return await (await fetch(`http://${address}/openapi.json`)).json();
    }
    throw new Error(`${binary} did not start.`);
  } finally {
    server.kill();
    await closed;
    rmSync(folder, { recursive: true });
  }
}

const document = await fetchDocument();
const files = { 'schemas.ts': await writeSchemas(document), 'methods.ts': writeMethods(document) };
for (const [name, text] of Object.entries(files)) {
  const file = join(import.meta.dirname, '../src/generated', name);
  if (!process.argv.includes('--check')) {
    writeFileSync(file, HEADING + text);
  } else if (readFileSync(file, 'utf8') !== HEADING + text) {
    console.error(`src/generated/${name} differs from the API description. Run clients/generate.`);
    process.exitCode = 1;
  }
}
