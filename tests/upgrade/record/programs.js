// Starts the released binary, PostgreSQL and a mock, all on loopback.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// tests/upgrade/gateways.rs and tests/api/harness.rs have the same secrets.
export const SECRETS = {
  SEKALI_API_KEY: 'test-admin-key-0123456789abcdef',
  SEKALI_MIDTRANS_SERVER_KEY: 'Mid-server-only-for-tests',
  SEKALI_XENDIT_CALLBACK_TOKEN: 'xendit-token-only-for-tests',
  SEKALI_STRIPE_WEBHOOK_SECRET: 'whsec_only_for_tests',
};

// The programs believe that it is 2100, as tests/upgrade/clock.rs has the tests' servers do.
const SECONDS_AHEAD = Math.round((Date.parse('2100-01-01T00:00:00Z') - Date.now()) / 1000);
const ENVIRONMENT = {
  PATH: process.env.PATH,
  LD_PRELOAD: '/usr/$LIB/faketime/libfaketimeMT.so.1',
  FAKETIME: `+${SECONDS_AHEAD}`,
  FAKETIME_DONT_FAKE_MONOTONIC: '1',
};

if (output('date', ['-u', '-d', '+1 minute', '+%Y'], { env: ENVIRONMENT }).trim() !== '2100') {
  throw new Error('faketime must be installed');
}

/** The time as the programs see it, in milliseconds. */
export function now() {
  return Date.now() + SECONDS_AHEAD * 1000;
}

/** Runs a program that must succeed, and returns what it printed. */
export function output(program, args, options = {}) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options });
}

export async function eventually(what, condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`timed out waiting until ${what}`);
    await sleep(100);
  }
}

function start(program, args, options) {
  const child = spawn(program, args, options);
  process.on('exit', () => child.kill('SIGQUIT'));
  return child;
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sekali-record-'));
  process.on('exit', () => rmSync(folder, { recursive: true, maxRetries: 10 }));
  return folder;
}

/** One database, and the binary that is being recorded. */
export class Installation {
  constructor(binary, location, mock) {
    this.binary = binary;
    this.location = location;
    this.isPostgres = location.startsWith('postgres://');
    this.env = { ...ENVIRONMENT, ...SECRETS, SEKALI_DB: location, SEKALI_MIDTRANS_URL: mock.url };
  }

  run(...args) {
    return output(this.binary, args, { env: this.env });
  }

  sql(statement) {
    if (this.isPostgres) return output('psql', ['-XAtq', '-d', this.location, '-c', statement]).trim();
    return output('sqlite3', ['-cmd', '.timeout 5000', this.location, statement]).trim();
  }

  async serve() {
    const args = ['serve', '--listen', '127.0.0.1:0', '--log', 'error'];
    this.server = start(this.binary, args, { env: this.env, stdio: ['ignore', 'pipe', 'inherit'] });
    this.ended = once(this.server, 'exit');
    const [greeting] = await once(this.server.stdout, 'data');
    this.url = String(greeting).match(/http:\/\/[\d.:]+/)[0];
  }

  async stop(signal = 'SIGTERM') {
    this.server.kill(signal);
    await this.ended;
  }

  async awaitSeals() {
    const sql = 'SELECT count(*) FROM seals WHERE last_id = (SELECT max(id) FROM journal)';
    await eventually('the journal is sealed', () => this.sql(sql) === '1');
  }
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Stands for Midtrans's status API, and for endpoints that answer the status in their path. */
export async function startMock() {
  const mock = { midtransStatus: null };
  const server = createServer((request, response) => {
    request.resume();
    if (request.url.startsWith('/v2/')) {
      response.end(JSON.stringify(mock.midtransStatus ?? { status_code: '404' }));
    } else {
      response.writeHead(Number(request.url.slice(1)), { 'Retry-After': '86400' }).end();
    }
  });
  mock.url = `http://127.0.0.1:${await listen(server)}`;
  return mock;
}

/** The ledger tells the time by PostgreSQL's clock, so that is set ahead too. */
export async function startPostgres() {
  const folder = temporaryFolder();
  const options = { cwd: '/', env: ENVIRONMENT, stdio: 'ignore' };
  if (process.getuid() === 0) {
    options.uid = Number(output('id', ['-u', 'postgres']));
    options.gid = Number(output('id', ['-g', 'postgres']));
    chownSync(folder, options.uid, options.gid);
  }
  const probe = createServer();
  const port = String(await listen(probe));
  probe.close();

  const programs = output('pg_config', ['--bindir']).trim();
  const settings = ['--username=postgres', '--auth=trust', '--no-sync', '--encoding=UTF8', '--locale=C'];
  output(join(programs, 'initdb'), [...settings, folder], options);
  const args = ['-D', folder, '-h', '127.0.0.1', '-k', '', '-p', port];
  const server = start(join(programs, 'postgres'), args, options);
  output('sh', ['-c', `for _ in $(seq 60); do pg_isready -h 127.0.0.1 -p ${port} && exit; sleep 1; done; exit 1`]);
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill('SIGINT');
      await once(server, 'exit');
    },
  };
}
