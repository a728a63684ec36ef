import { isInteger, parse } from 'lossless-json';

/** sekali reads null as a field that was left out. A refund or a capture with neither of these takes everything. */
const NEVER_NULL = ['amount', 'items'];

/** A whole number too large for `number`, as a report's sum may be, becomes a `bigint`. */
export function fromJson(text: string): unknown {
  return parse(text, null, (digits) => {
    const number = Number(digits);
    return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
  });
}

/** sekali reads a string of digits as a number, so a `bigint` travels as one. */
export function toJson(body: object): string {
  refuseDoubtfulValues(body, '');
  return JSON.stringify(body, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** JSON would turn NaN into null, and a refund of null is a refund of everything. */
function refuseDoubtfulValues(value: unknown, path: string): void {
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw new TypeError(`${path} must be a whole number up to ${Number.MAX_SAFE_INTEGER}, and is ${value}. Count money in the currency's smallest unit.`);
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) {
    const field = path ? `${path}.${name}` : name;
    if (inner === null && NEVER_NULL.includes(name)) throw new TypeError(`${field} is null. Give it a value, or leave it out if you mean the whole amount.`);
    if (name !== 'metadata') refuseDoubtfulValues(inner, field);
  }
}
