// Starts the built binary and a real browser. Call these at the top of a test file or inside a
// test; what they start is stopped when that file or test ends.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after } from 'node:test';
import { promisify } from 'node:util';

import { chromium } from 'playwright-core';

import { newDatabase } from './postgres.js';

export const inProject = (path) => join(import.meta.dirname, '../..', path);
const target = process.env.CARGO_TARGET_DIR ?? inProject('target');
export const BINARY = resolve(process.env.SEKALI_BINARY ?? join(target, 'debug/sekali'));
export const DESKTOP = { width: 1360, height: 900 };
export const PHONE = { width: 375, height: 740 };

export const ADMIN_KEY = 'an-admin-key-only-for-tests';

/** Runs a program to its end, and returns its output. It fails unless the program succeeds. */
export const run = async (program, args, env) => (await promisify(execFile)(program, args, { env: { ...process.env, ...env } })).stdout;

/** Runs `sekali ...args` in an empty folder, until it prints its address. Pass `--listen 127.0.0.1:0`. */
export const startSekali = (args, env) => startProgram(BINARY, args, env);

/**
 * Runs `sekali serve`, on PostgreSQL if SEKALI_TEST_STORE says so. `api` calls it as an admin, and fails on a refusal;
 * `cli` runs a command on its database.
 */
export async function startServer(args = [], env = {}) {
  const store = process.env.SEKALI_TEST_STORE === 'postgres' ? { SEKALI_DB: await newDatabase() } : {};
  const server = await startSekali(['serve', '--listen', '127.0.0.1:0', ...args], { SEKALI_API_KEY: ADMIN_KEY, ...store, ...env });
  async function api(route, body, headers) {
    const [method, path] = route.split(' ');
    const response = await fetch(server.url + path, {
      method,
      body: typeof body === 'string' ? body : JSON.stringify(body),
      headers: { Authorization: `Bearer ${ADMIN_KEY}`, 'Idempotency-Key': randomUUID(), ...headers },
    });
    const text = await response.text();
    assert.ok(response.ok, `${route}: ${text}`);
    return /json/.test(response.headers.get('content-type')) ? JSON.parse(text) : text;
  }
  const cli = (...command) => execFileSync(BINARY, command, { cwd: server.folder, env: { ...process.env, ...store }, stdio: 'pipe' }).toString().trim();
  return { ...server, api, cli, database: store.SEKALI_DB ?? join(server.folder, 'sekali.db') };
}

export async function startProgram(program, args, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'sekali-browser-'));
  const child = spawn(program, args, { cwd: folder, env: { ...process.env, ...env } });
  const closed = once(child, 'close');
  const stop = async () => {
    child.kill();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  };
  after(stop);
  let output = '';
  const url = await new Promise((found, failed) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /(127\.0\.0\.1:[1-9]\d*)\D/.exec(output);
        if (address) found(`http://${address[1]}`);
      });
    }
    closed.then(() => failed(new Error(`${program} stopped: ${output}`)), failed);
  });
  return { url, folder, stop, child, output: () => output };
}

export const onPath = (program) => execFileSync('sh', ['-c', `command -v ${program}`]).toString().trim();

export async function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? onPath('chromium');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  after(() => browser.close());
  return browser;
}

/** Opens a page for test `t`, which fails on a script error, a CSP violation or a request to another origin. */
export async function openPage(t, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: DESKTOP, ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export async function assertNoSidewaysScroll(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${page.url()} is ${width}px wide`);
}
