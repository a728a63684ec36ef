import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { after } from 'node:test';

/**
 * A proxy in front of `url`. Push onto `faults` to spoil the next answers, one each, after the server has acted.
 * While `faultOfWrites` is set, it spoils every answer to a write.
 */
export async function startLink(url) {
  const link = { faults: [], requests: [], faultOfWrites: null, url: '' };
  const server = createServer((request, response) => {
    const { method, headers } = request;
    link.requests.push({ method, path: request.url, key: headers['idempotency-key'] });
    const fault = link.faults.shift() ?? (method === 'GET' ? null : link.faultOfWrites);
    const onward = forward(url + request.url, { method, headers }, (answer) => {
      if (fault) answer.resume().on('end', () => fault(response));
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  after(() => server.close().closeAllConnections());
  link.url = `http://127.0.0.1:${server.address().port}`;
  return link;
}

export const hangUp = (response) => response.destroy();
export const silence = () => {};
export const bare = (status, headers) => (response) => response.writeHead(status, headers).end('<h1>From a proxy</h1>');
export const json = (body) => (response) => response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
export const problem = (status, code, headers) => (response) =>
  response.writeHead(status, { 'Content-Type': 'application/problem+json', ...headers }).end(JSON.stringify({ status, code, detail: code }));
