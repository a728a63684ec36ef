// One PostgreSQL server for a test file. It starts when first needed, and stops when the file's process ends.

import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { freePort } from './ports.js';

const DEBIAN = '/usr/lib/postgresql';

/** PostgreSQL refuses to run as root. */
function account() {
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
}

function tool(name, ...args) {
  // Debian keeps the server's programs off the PATH.
  const newest = existsSync(DEBIAN) && Math.max(...readdirSync(DEBIAN).map(Number));
  execFileSync(newest ? `${DEBIAN}/${newest}/bin/${name}` : name, args, { cwd: '/', stdio: 'pipe', ...account() });
}

async function start() {
  const [port, folder, { uid, gid }] = [await freePort(), mkdtempSync(join(tmpdir(), 'sekali-postgres-')), account()];
  if (uid) chownSync(folder, uid, gid);
  const data = join(folder, 'data');
  tool('initdb', '--username=postgres', '--auth=trust', '--no-sync', '--encoding=UTF8', '--locale=C', data);
  tool('pg_ctl', 'start', '--wait', '--pgdata', data, '--log', join(folder, 'log'), '-o', `-h 127.0.0.1 -k '' -p ${port}`);
  process.on('exit', () => {
    tool('pg_ctl', 'stop', '--mode=immediate', '--pgdata', data);
    rmSync(folder, { recursive: true });
  });
  // A signal would otherwise end this process without its exit handler.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  return `postgres://postgres@127.0.0.1:${port}`;
}

let server;
let databases = 0;

/** Returns the URL of an empty database. */
export async function newDatabase() {
  server ??= start();
  const [url, name] = [await server, `test_${++databases}`];
  tool('psql', '-X', '--dbname', `${url}/postgres`, '--command', `CREATE DATABASE ${name}`);
  return `${url}/${name}`;
}
