// What must and must not compile against the installed package. It is never run.

import { type EventView, isRefusal, type Sekali } from 'sekali';

declare const sekali: Sekali;
declare const event: EventView;
declare const error: unknown;
declare function expect<Type>(value: Type): void;
const key = { idempotencyKey: 'k' };

const receipt = await sekali.topup({ user_id: 7, amount: 5n, metadata: { a: 1 } }, key);
expect<[string, number]>([receipt.user_id, receipt.new_balance]);
// @ts-expect-error Money moves only with a key.
await sekali.topup({ user_id: 7, amount: 5 });
// @ts-expect-error The field is misspelt.
await sekali.topup({ user_id: 7, amount: 5, referense: 'a' }, key);
// @ts-expect-error A product is edited only at a version.
await sekali.editProduct('tea', { price: 5 }, key);

expect<number>((await sekali.getWallet(7)).available);
// @ts-expect-error The past has only a balance.
expect<number>((await sekali.getWallet(7, { at: '2030-01-01T00:00:00Z' })).available);
expect<number>((await sekali.purchase('tea', { user_id: 7 }, key)).new_balance);
expect<string>((await sekali.purchase('tea', { user_id: 7 }, { ...key, prefer: 'respond-async' })).job_id);
// @ts-expect-error A sum may be a bigint.
expect<number>((await sekali.getSummary()).data[0].closing);

const { results } = await sekali.batch({
  operations: [
    { type: 'hold', idempotency_key: 'a', user_id: 7, amount: 5 },
    { type: 'capture', idempotency_key: 'b', hold_id: 'key:a' },
  ],
}, key);
expect<[number, string]>([results[0].body.held, results[1].body.transaction_id]);
// @ts-expect-error A capture names its hold.
await sekali.batch({ operations: [{ type: 'capture', idempotency_key: 'b' }] }, key);

if (event.type === 'intent.paid') expect<string>(event.data.intent_id);
// @ts-expect-error An order's event has no intent.
if (event.type === 'order.created') expect<string>(event.data.intent_id);

if (isRefusal(error, 'price_changed')) expect<['price_changed', number | undefined]>([error.code, error.problem.amount]);
// @ts-expect-error There is no such code.
isRefusal(error, 'no_money');
