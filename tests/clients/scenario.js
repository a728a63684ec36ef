// The TypeScript client's half of the scenario. scenario.test.js runs it behind a proxy, and checks what it prints.

import { BatchIncomplete, OutcomeUnknown, Refusal, Sekali } from '../../clients/typescript/dist/index.js';

const { SEKALI_URL = '', SEKALI_API_KEY = '' } = process.env;
const sekali = new Sekali({ url: SEKALI_URL, secret: SEKALI_API_KEY, maxAttempts: 3 });
const AYU = 'ayu/1 é';

/** @param {string} idempotencyKey */
const key = (idempotencyKey) => ({ idempotencyKey });

/**
 * @template {Error} Kind
 * @param {new (...args: any[]) => Kind} kind
 * @param {Promise<unknown>} call
 * @returns {Promise<Kind>}
 */
async function caught(kind, call) {
  try {
    await call;
  } catch (error) {
    if (error instanceof kind) return error;
    throw error;
  }
  throw new Error(`The call succeeded, where ${kind.name} was expected.`);
}

/** @type {Record<string, unknown>} */
const seen = {};

seen.topup = (await sekali.topup({ user_id: AYU, amount: 100_000, metadata: { a: 1 } }, key('topup-1'))).new_balance;
seen.charge = (await sekali.charge({ user_id: AYU, amount: 1000 }, key('busy-charge'))).new_balance;
await sekali.topup({ user_id: 'budi', amount: 1 }, key('topup-2'));
await sekali.transfer({ from_user_id: AYU, to_user_id: 'budi', amount: 2000 }, key('transfer-1'));
await sekali.placeHold({ user_id: AYU, amount: 5000 }, key('hold-1'));
await sekali.captureHold('key:hold-1', { amount: 3000 }, key('capture-1'));
await sekali.refund({ transaction_id: 'key:busy-charge', amount: 400 }, key('refund-1'));
await sekali.createProduct({ id: 'tea', name: 'Tea', price: 700, stock: 5 }, key('product-1'));
await sekali.checkout({ user_id: AYU, cart_id: 'cart-1', items: [{ product_id: 'tea', quantity: 2 }] }, key('checkout-1'));

const refusal = await caught(Refusal, sekali.withdraw({ user_id: 'budi', amount: 999_999 }, key('refused-1')));
seen.refusal = { code: refusal.code, status: refusal.status, available: refusal.problem.available };

const batch = sekali.batch({
  operations: [
    { type: 'topup', idempotency_key: 'batch-1-a', user_id: 'budi', amount: 10 },
    { type: 'charge', idempotency_key: 'batch-1-b', user_id: 'budi', amount: 999_999 },
  ],
}, key('batch-1'));
const { results, failures } = await caught(BatchIncomplete, batch);
seen.batch = { results: results.length, failures: Object.fromEntries([...failures].map(([index, { code }]) => [index, code])) };

const lost = await caught(OutcomeUnknown, sekali.charge({ user_id: AYU, amount: 50 }, key('lost-1')));
seen.lost = { key: lost.idempotencyKey, status: (await lost.lookUp())?.status_code, cancelled: await lost.cancel() };
const unsent = await caught(OutcomeUnknown, sekali.charge({ user_id: AYU, amount: 60 }, key('unsent-1')));
seen.unsent = { key: unsent.idempotencyKey, found: await unsent.lookUp(), cancelled: await unsent.cancel() };
seen.revoked = (await caught(OutcomeUnknown, sekali.charge({ user_id: AYU, amount: 70 }, key('revoked-1')))).idempotencyKey;

seen.largest = String((await sekali.topup({ user_id: 'budi', amount: 9_007_199_254_738_980 }, key('topup-max'))).new_balance);
await caught(TypeError, sekali.topup({ user_id: AYU, amount: 10.5 }, key('float-1')));
seen.float = 'refused';

seen.statement = (await sekali.listWalletTransactions(AYU, { limit: 3 }).all()).map((line) => line.amount);

const topups = [];
for await (const page of sekali.followEvents({ type: 'transaction.topup', limit: 2 })) {
  topups.push(...page.data.map((event) => event.data.idempotency_key));
  if (topups.length >= 4) break;
}
seen.topups = topups;
seen.balance = (await sekali.getWallet(AYU)).balance;

console.log(JSON.stringify(seen));
