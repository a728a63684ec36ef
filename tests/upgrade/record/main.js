// Records a released binary's databases and answers. See ../README.md.

import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { gateways } from './gateways.js';
import * as history from './history.js';
import { Installation, output, startMock, startPostgres, temporaryFolder } from './programs.js';
import { reads } from './reads.js';
import { Recorder } from './recorder.js';

const MOST_KILLS = 200;
const IS_BEHIND = `SELECT keys_indexed_through < (SELECT max(id) FROM idempotency_keys)
  AND EXISTS (SELECT 1 FROM wallets w JOIN balances b USING (id) WHERE w.balance <> b.balance) FROM writer_state`;

if (process.argv.length !== 4) {
  console.error('usage: node tests/upgrade/record/main.js RELEASED_BINARY NEW_FOLDER');
  process.exit(2);
}
const [binary, destination] = process.argv.slice(2).map((path) => resolve(path));
const scratch = temporaryFolder();
const mock = await startMock();

/** Runs all of the history but its last batch. */
async function begin(location) {
  const recorder = new Recorder(new Installation(binary, location, mock), mock);
  await recorder.installation.serve();
  await history.credentials(recorder);
  const endWebhooks = await history.webhooks(recorder);
  await history.money(recorder);
  await history.credit(recorder);
  await history.holds(recorder);
  await history.shop(recorder);
  await history.jobs(recorder);
  await history.controlsAndRefusals(recorder);
  await gateways(recorder);
  recorder.installation.run('import', join(destination, 'imported.csv'));
  await history.batches(recorder);
  await endWebhooks();
  await recorder.installation.awaitSeals();
  return recorder;
}

function copyWithLog(from, to) {
  rmSync(`${to}-shm`, { force: true });
  copyFileSync(from, to);
  copyFileSync(`${from}-wal`, `${to}-wal`);
}

/** The writer catches up within milliseconds of a lull, so a kill can come too late. It is then tried again. */
async function killDuringLastBatch(recorder) {
  const { installation, answers } = recorder;
  const before = join(scratch, 'before');
  const killed = join(destination, 'killed.sqlite');
  // Opening a database folds its log in, so only a copy is examined.
  const copy = new Installation(binary, join(scratch, 'copy'), mock);
  copyFileSync(installation.location, before);
  for (let tries = 0; tries < MOST_KILLS; tries++) {
    for (const suffix of ['-wal', '-shm']) rmSync(installation.location + suffix, { force: true });
    copyFileSync(before, installation.location);
    await installation.serve();
    await recorder.batch(history.lastBatch(), () => installation.server.kill('SIGKILL'));
    await installation.ended;
    copyWithLog(installation.location, killed);
    copyWithLog(killed, copy.location);
    if (copy.sql(IS_BEHIND) === '1') {
      answers.audits['killed.sqlite'] = copy.run('audit');
      return;
    }
    answers.keyed.pop();
  }
  throw new Error('no kill came in time');
}

function save(name, { answers }) {
  writeFileSync(join(destination, name), `${JSON.stringify(answers, null, 1)}\n`);
}

/** The three files hold one history: the killed server is started again, backed up and stopped. */
async function recordSqlite() {
  const recorder = await begin(join(scratch, 'sekali.db'));
  const { installation, answers } = recorder;
  await installation.stop();
  await killDuringLastBatch(recorder);

  await installation.serve();
  await installation.awaitSeals();
  await reads(recorder);
  answers.audits['backup.sqlite'] = installation.run('backup', join(destination, 'backup.sqlite'));
  // A keyed request makes the writer notice the unindexed keys, which a clean stop then indexes.
  await recorder.call('POST', '/batch', history.lastBatch());
  await installation.stop();
  copyFileSync(installation.location, join(destination, 'stopped.sqlite'));
  answers.audits['stopped.sqlite'] = installation.run('audit');
  save('sqlite-answers.json', recorder);
}

async function recordPostgres() {
  const postgres = await startPostgres();
  const recorder = await begin(postgres.url);
  const { installation, answers } = recorder;
  await recorder.batch(history.lastBatch());
  await installation.awaitSeals();
  await reads(recorder);
  await installation.stop();
  answers.audits['postgres.sql'] = installation.run('audit');
  save('postgres-answers.json', recorder);

  // With INSERTs and without psql's own commands, any client can load it.
  const dump = output('pg_dump', ['--no-owner', '--no-privileges', '--rows-per-insert=1000', postgres.url]);
  writeFileSync(join(destination, 'postgres.sql'), dump.replace(/^\\(un)?restrict .*\n/gm, ''));
  await postgres.stop();
}

mkdirSync(destination);
writeFileSync(join(destination, 'imported.csv'), history.IMPORTED);
await recordSqlite();
await recordPostgres();
process.exit();
