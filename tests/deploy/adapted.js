import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { inProject } from '../browser/harness.js';

/** Copies a file of examples/deploy to `folder`, with a test's paths and ports in it. */
export function adapted(name, folder, changes) {
  let text = readFileSync(inProject(`examples/deploy/${name}`), 'utf8');
  for (const [from, to] of Object.entries(changes)) {
    assert.ok(text.includes(from), `${name} has no ${from}`);
    text = text.replaceAll(from, to);
  }
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
