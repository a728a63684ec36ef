import { isInteger, parse } from 'lossless-json';

/** A whole number too large for `number`, as a report's sum may be, becomes a `bigint`. */
export function fromJson(text: string): unknown {
  return parse(text, null, (digits) => {
    const number = Number(digits);
    return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
  });
}

/** sekali reads a string of digits as a number, so a `bigint` travels as one. */
export function toJson(body: object): string {
  refuseInexactNumbers(body, '');
  return JSON.stringify(body, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** JSON would turn NaN into null, and a refund of null is a refund of everything. */
function refuseInexactNumbers(value: unknown, path: string): void {
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw new TypeError(`${path} must be a whole number up to ${Number.MAX_SAFE_INTEGER}, and is ${value}. Count money in the currency's smallest unit.`);
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [name, inner] of Object.entries(value)) {
    if (name !== 'metadata') refuseInexactNumbers(inner, path ? `${path}.${name}` : name);
  }
}
