// Writes the class that has a method for each route.

import { camelCase, nameOf, queryTypeOf, routesOf } from './routes.js';

/** @typedef {import('./routes.js').Route} Route */

/** The type of the option for each header that only some routes take. @type {Record<string, string>} */
const HEADER_TYPES = { 'If-Match': 'number | string', 'If-None-Match': "'*'", Prefer: 'string' };
const COMMON_HEADERS = ['Idempotency-Key', 'Sekali-Actor'];

/** @param {Route} route */
const isKeyed = (route) => route.headers.some((header) => header.name === 'Idempotency-Key');

/** @param {Route} route */
function optionsOf(route) {
  const headers = route.headers.filter((header) => !COMMON_HEADERS.includes(header.name));
  const fields = headers.map(({ name, required }) => {
    if (!HEADER_TYPES[name]) throw new Error(`The client has no option for the header ${name} of ${route.name}.`);
    return `${camelCase(name)}${required ? '' : '?'}: ${HEADER_TYPES[name]}`;
  });
  const common = isKeyed(route) ? 'KeyedOptions' : 'CallOptions';
  const type = fields.length > 0 ? `${common} & { ${fields.join('; ')} }` : common;
  return { name: 'options', type, required: isKeyed(route) || headers.some((header) => header.required) };
}

/** Path values, then what is sent, then options. @param {Route} route */
function argumentsOf(route) {
  const ids = [...route.path.matchAll(/{(\w+)}/g)].map(([, name]) => ({ name: camelCase(name), type: 'Id', required: true }));
  const sent = [];
  if (route.takesFile) sent.push({ name: 'file', type: 'FileBytes', required: true });
  if (route.body) sent.push({ name: 'body', type: `api.${route.body.name}`, required: route.body.required });
  if (route.query.length > 0) sent.push({ name: 'query', type: `api.${queryTypeOf(route)}`, required: route.query.some((it) => it.required) });
  sent.push(optionsOf(route));

  const all = [...ids, ...sent];
  const lastRequired = all.findLastIndex((it) => it.required);
  const declared = all.map(({ name, type }, index) => `${name}${index > lastRequired ? '?' : ''}: ${type}`);
  return { declared, passed: sent.map((it) => it.name) };
}

/** @param {any} content The media types of one answer. */
function typeOf(content) {
  if (!content) return 'void';
  const schema = content['application/json']?.schema;
  if (!schema) return 'Response';
  return schema.$ref ? `api.${nameOf(schema)}` : 'Record<string, unknown>';
}

/** @param {string[]} words */
const listOf = (words) => `[${words.map((word) => `'${word}'`).join(', ')}]`;

/** @param {Route} route */
function writeMethod(route) {
  const { declared, passed } = argumentsOf(route);
  const answer = [...new Set(route.answers.map(typeOf))].join(' | ');
  const filled = route.path.replace(/{(\w+)}/g, (_, name) => `\${${camelCase(name)}}`);
  const fields = [`method: '${route.method}'`, `path: ${filled === route.path ? `'${filled}'` : `path\`${filled}\``}`, ...passed];
  if (isKeyed(route)) fields.push('keyed: true');
  if (route.name === 'cancelOperation') fields.push('repeatable: true');
  if (answer === 'Response') fields.push(`download: ${listOf(Object.keys(route.answers[0]))}`);
  else if (answer !== 'void') fields.push(`marks: ${listOf(route.marks)}`);
  const call = `{ ${fields.join(', ')} }`;

  const signature = `${route.name}(${declared.join(', ')})`;
  const [head, statement] = answer.startsWith('api.Page_')
    ? [`${signature}: List<${answer.replace('Page_', '')}>`, `new List(this.#transport, ${call})`]
    : [`async ${signature}: Promise<${answer}>`, `this.#send(${call})`];
  return `  /** ${route.summary}. \`${route.method} ${route.path}\` */\n  ${head} {\n    return ${statement};\n  }\n`;
}

/** @param {any} document */
export function writeMethods(document) {
  return `import { List } from '../list.js';
import type { CallOptions, ClientOptions, KeyedOptions } from '../options.js';
import { type Call, type FileBytes, type Id, path } from '../request.js';
import { Transport } from '../transport.js';
import type * as api from './schemas.js';

export class Methods {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options, this);
  }

  #send<Answer>(call: Call): Promise<Answer> {
    return this.#transport.send(call) as Promise<Answer>;
  }

${routesOf(document).map(writeMethod).join('\n')}}
`;
}
