// Reads the routes that the client has methods for out of an OpenAPI document.

/**
 * @typedef {{ name: string, in: string, required?: boolean, description?: string, schema: object }} Parameter
 * @typedef {object} Route
 * @property {string} name The method's name.
 * @property {string} method
 * @property {string} path
 * @property {string} summary
 * @property {Parameter[]} query
 * @property {Parameter[]} headers
 * @property {{ name: string, required: boolean } | null} body Its JSON body, unless that has no fields.
 * @property {boolean} takesFile
 * @property {any[]} answers The content of each kind of success.
 * @property {string[]} marks A JSON answer that has none of these fields is not sekali's.
 */

/** For routes whose first required field does not serve. @type {Record<string, string[]>} */
const SPECIAL_MARKS = { batch: ['results'], cancel_operation: ['idempotency_key'] };

/** @param {string} words */
export const camelCase = (words) => words.toLowerCase().replace(/[-_](.)/g, (_, letter) => letter.toUpperCase());

/** @param {{ $ref: string }} schema */
export const nameOf = (schema) => schema.$ref.replace('#/components/schemas/', '');

/** @param {Route} route */
export const queryTypeOf = (route) => `${route.name[0].toUpperCase()}${route.name.slice(1)}Query`;

/** @param {any} document @returns {Route[]} */
export function routesOf(document) {
  // Only gateways call these.
  const paths = Object.entries(document.paths).filter(([path]) => !path.startsWith('/gateways/'));
  return paths.flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => read(document, path, method, operation)));
}

/** @param {any} document @param {string} path @param {string} method @param {any} operation @returns {Route} */
function read(document, path, method, operation) {
  /** @type {Parameter[]} */
  const parameters = operation.parameters ?? [];
  const json = operation.requestBody?.content['application/json'];
  const fields = json ? Object.keys(document.components.schemas[nameOf(json.schema)].properties ?? {}) : [];
  const successes = Object.entries(operation.responses).filter(([status]) => status.startsWith('2'));
  const schemas = successes.flatMap(([, response]) => response.content?.['application/json']?.schema ?? []);
  return {
    name: camelCase(operation.operationId),
    method: method.toUpperCase(),
    path,
    summary: operation.summary.replaceAll('\n', ' '),
    // A wallet's currency may be in either place, and the body is enough.
    query: parameters.filter((it) => it.in === 'query' && !fields.includes(it.name)),
    headers: parameters.filter((it) => it.in === 'header'),
    body: fields.length > 0 ? { name: nameOf(json.schema), required: operation.requestBody.required } : null,
    takesFile: Boolean(operation.requestBody) && !json,
    answers: successes.map(([, response]) => response.content),
    marks: SPECIAL_MARKS[operation.operationId] ?? [...new Set(schemas.flatMap((schema) => marksOf(document, schema)))],
  };
}

/**
 * The first required field of each shape that an answer can have. Any server may send a `status`.
 * @param {any} document @param {any} schema @returns {string[]}
 */
function marksOf(document, schema) {
  if (schema.$ref) return marksOf(document, document.components.schemas[nameOf(schema)]);
  if (schema.oneOf) return schema.oneOf.flatMap((/** @type {any} */ shape) => marksOf(document, shape));
  if (schema.allOf) return marksOf(document, schema.allOf[0]);
  return (schema.required ?? []).filter((/** @type {string} */ field) => field !== 'status').slice(0, 1);
}
