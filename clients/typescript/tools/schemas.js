// Writes a type for each schema, and for each route's query.

import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';

import { queryTypeOf, routesOf } from './routes.js';

const { NumberKeyword, BigIntKeyword, StringKeyword } = ts.SyntaxKind;

/** @param {ts.KeywordTypeSyntaxKind[]} kinds */
const union = (...kinds) => ts.factory.createUnionTypeNode(kinds.map((kind) => ts.factory.createKeywordTypeNode(kind)));

/** @param {any} schema */
function allowBigInts(schema) {
  if (schema.anyOf?.some((/** @type {any} */ form) => form.type === 'integer')) return union(NumberKeyword, BigIntKeyword, StringKeyword);
  // Only a sum over many wallets has no bound.
  if (schema.type === 'integer' && !schema.format && schema.minimum === undefined) return union(NumberKeyword, BigIntKeyword);
  return undefined;
}

/** @param {import('./routes.js').Parameter[]} parameters */
function asObject(parameters) {
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: parameters.filter((it) => it.required).map((it) => it.name),
  };
}

/** @param {any} document @returns {Promise<string>} */
export async function writeSchemas(document) {
  const schemas = { ...document.components.schemas };
  for (const route of routesOf(document)) {
    if (route.query.length > 0) schemas[queryTypeOf(route)] = asObject(route.query);
  }
  // `Page<Row>` stands for every page. Examples would make the file far longer, and say little.
  const isLeftOut = (/** @type {string} */ name, /** @type {unknown} */ value) => name.startsWith('Page_') || name === 'example' || (name === 'examples' && Array.isArray(value));
  const kept = JSON.parse(JSON.stringify(schemas, (name, value) => (isLeftOut(name, value) ? undefined : value)));

  const options = { transform: allowBigInts, defaultNonNullable: false, rootTypes: true, rootTypesNoSchemaPrefix: true };
  const text = astToString(await openapiTS({ openapi: document.openapi, info: document.info, components: { schemas: kept } }, options));
  return tidy(text);
}

/** Drops the comments that only repeat a type, and puts the others on one line. @param {string} text */
function tidy(text) {
  return text
    .replace(/^ *\* (Format: .*|@enum .*)\n/gm, '')
    .replace(/^ *\/\*\* (Format: .*|@enum .*) \*\/\n/gm, '')
    .replace(/\/\*\*\n *\* (.*)\n *\*\//g, '/** $1 */')
    .replaceAll('@description ', '');
}
