// Starts Swagger UI, with examples that can be tried any number of times.

/** Stands for an idempotency key in an example. A key that the reader types in its place is sent as it is. */
const NEW_KEY = '(a new key on each try)';

// crypto.randomUUID is missing on a page served over plain HTTP.
const newKey = () => `docs-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;

/** @param {string} name @param {any} value */
function offerNewKeys(name, value) {
  if (value?.name === 'Idempotency-Key') return { ...value, example: NEW_KEY };
  // Each operation in the example of a batch has a key.
  if (name === 'idempotency_key' && typeof value === 'string') return NEW_KEY;
  return value;
}

/** @param {{ headers: Record<string, string>, body?: unknown }} request */
function sendNewKeys(request) {
  if (request.headers['Idempotency-Key'] === NEW_KEY) request.headers['Idempotency-Key'] = newKey();
  if (typeof request.body === 'string') request.body = request.body.replaceAll(NEW_KEY, newKey);
  return request;
}

const response = await fetch('openapi.json');
const spec = JSON.parse(await response.text(), offerNewKeys);
// The routes are beside this page, also under a proxy's path prefix.
spec.servers = [{ url: new URL('.', location.href).href.replace(/\/$/, '') }];

const { SwaggerUIBundle } = /** @type {any} */ (window);
SwaggerUIBundle({ spec, dom_id: '#api', validatorUrl: null, requestInterceptor: sendNewKeys });

export {};
