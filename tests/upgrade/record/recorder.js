// A client that keeps what it asked and what it was told. tests/upgrade/answers.rs reads the result.

import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

import { SECRETS, now } from './programs.js';

export class Recorder {
  answers = {
    secrets: { admin: SECRETS.SEKALI_API_KEY },
    keyed: [],
    notifications: [],
    reads: [],
    commands: [],
    audits: {},
  };

  constructor(installation, mock) {
    this.installation = installation;
    this.mock = mock;
  }

  /** `onAnswer` runs as soon as the answer begins to arrive. */
  async send(method, path, { caller = 'admin', headers = {}, body = '', onAnswer = () => {} } = {}) {
    const authorization = `Bearer ${this.answers.secrets[caller]}`;
    const options = { method, agent: false, headers: { authorization, ...headers } };
    const sent = request(this.installation.url + path, options).on('response', onAnswer).end(body);
    const [response] = await once(sent, 'response');
    return { status: response.statusCode, answer: await text(response) };
  }

  /** A request that must succeed, and is not kept. */
  async call(method, path, fields, options) {
    const { status, answer } = await this.send(method, path, { ...options, body: JSON.stringify(fields) });
    assert.ok(status < 300, `${method} ${path}: ${answer}`);
    return JSON.parse(answer || 'null');
  }

  /** A request under an idempotency key. `fields` may be JSON text, which is sent as it is. */
  async keyed(key, path, fields, { caller = 'write', status: expected = 200, queued = false } = {}) {
    const body = typeof fields === 'string' ? fields : JSON.stringify(fields);
    const headers = { 'Idempotency-Key': key, ...(queued && { Prefer: 'respond-async' }) };
    const { status, answer } = await this.send('POST', path, { caller, headers, body });
    assert.equal(status, expected, `${key}: ${answer}`);
    this.answers.keyed.push({ caller, path, headers, body, status, answer });
    return JSON.parse(answer);
  }

  async batch(fields, onAnswer) {
    const [caller, path, body] = ['write', '/batch', JSON.stringify(fields)];
    const { status, answer } = await this.send('POST', path, { caller, body, onAnswer });
    assert.equal(status, 200, answer);
    this.answers.keyed.push({ caller, path, headers: {}, body, status, answer });
    return JSON.parse(answer).results;
  }

  /** Midtrans's status API repeats the message, unless `confirmed` is false. */
  async notify(gateway, message, { outcome = 'applied', confirmed = true } = {}) {
    const body = JSON.stringify(message);
    const time = Math.floor(now() / 1000);
    const signature = createHmac('sha256', SECRETS.SEKALI_STRIPE_WEBHOOK_SECRET).update(`${time}.${body}`);
    const headers = {
      'Stripe-Signature': `t=${time},v1=${signature.digest('hex')}`,
      'X-Callback-Token': SECRETS.SEKALI_XENDIT_CALLBACK_TOKEN,
    };
    this.mock.midtransStatus = confirmed ? message : null;
    const { status, answer } = await this.send('POST', `/gateways/${gateway}`, { headers, body });
    assert.equal(status === 503 ? 'unconfirmed' : JSON.parse(answer).status, outcome, `${body}: ${answer}`);
    this.answers.notifications.push({ gateway, body, confirmed });
  }

  async read(path, caller = 'admin') {
    const { status, answer } = await this.send('GET', path, { caller });
    assert.ok(status !== 400 && status < 500, `${path}: ${answer}`);
    this.answers.reads.push({ caller, path, status, answer });
    return path.startsWith('/export') ? answer : JSON.parse(answer);
  }

  command(...args) {
    this.answers.commands.push({ args, printed: this.installation.run(...args) });
  }
}
