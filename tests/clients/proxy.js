// A link to the server that loses answers after the server has acted.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { after } from 'node:test';

const SPOILERS = [
  (response) => response.destroy(),
  (response) => response.socket.resetAndDestroy(),
  (response) => response.writeHead(502).end('<h1>Bad Gateway</h1>'),
  (response, { status, headers, body }) => {
    response.writeHead(status, { ...headers, 'content-length': body.length });
    response.write(body.subarray(0, body.length / 2), () => response.destroy());
  },
];

function refuse(response, status, code, headers) {
  response.writeHead(status, { 'content-type': 'application/problem+json', ...headers });
  response.end(JSON.stringify({ type: 'about:blank', title: code, status, code, detail: code }));
}

/**
 * Spoils the first answer to each distinct request. A key's prefix asks for worse:
 * `unsent-` never arrives, `lost-` is never answered, `busy-` is first told to wait, and `revoked-` is 401 when it comes again.
 */
export async function startProxy(serverUrl) {
  const log = [];
  let spoiled = 0;

  async function forward({ url, method, headers }, body) {
    const passed = Object.entries(headers).filter(([name]) => ['authorization', 'idempotency-key'].includes(name));
    const answer = await fetch(serverUrl + url, { method, headers: passed, body: body || undefined });
    const type = answer.headers.get('content-type');
    return { status: answer.status, headers: { 'content-type': type }, body: Buffer.from(await answer.arrayBuffer()) };
  }

  const proxy = createServer(async (request, response) => {
    const body = await text(request);
    const key = (request.headers['idempotency-key'] ?? '').replace(/^"|"$/g, '');
    const whole = [request.method, request.url, key, body].join(' ');
    const isFirst = !log.some((earlier) => earlier.whole === whole);
    log.push({ whole, key, time: performance.now() });

    if (key.startsWith('unsent-')) return response.destroy();
    if (key.startsWith('busy-') && isFirst) return refuse(response, 503, 'overloaded', { 'retry-after': '1' });
    if (key.startsWith('revoked-') && !isFirst) return refuse(response, 401, 'unauthorized');
    const answer = await forward(request, body);
    if (isFirst || key.startsWith('lost-')) return SPOILERS[spoiled++ % SPOILERS.length](response, answer);
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  after(() => proxy.close());
  return { url: `http://127.0.0.1:${proxy.address().port}`, log };
}
