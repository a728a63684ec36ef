// Uses the types that openapi-typescript makes. generators.test.js puts them beside this file.

import createClient from 'openapi-fetch';

import type { components, paths } from './api.mjs';

declare const process: { env: Record<string, string> };

const api = createClient<paths>({ baseUrl: process.env.SEKALI_URL, headers: { Authorization: `Bearer ${process.env.SEKALI_API_KEY}` } });
const key = (name: string) => ({ header: { 'Idempotency-Key': `typescript-${name}` } });

const topup = await api.POST('/topup', { params: key('topup'), body: { user_id: 7, amount: 500, reference: 'typed', metadata: { a: 1 } } });
const user: string | undefined = topup.data?.user_id;

const { error } = await api.POST('/charge', { params: key('charge'), body: { user_id: 7, amount: '900' } });
const available: number | undefined = error?.available;
// @ts-expect-error There is no such code.
export const code: components['schemas']['ErrorCode'] = 'no_money';

const batch = await api.POST('/batch', {
  body: {
    operations: [
      { type: 'charge', idempotency_key: 'typescript-small', user_id: 7, amount: 200 },
      { type: 'hold', idempotency_key: 'typescript-large', user_id: 7, amount: 900 },
    ],
  },
});
const results = batch.data?.results.map(({ body }) => ('code' in body ? body.code : 'new_balance' in body && body.new_balance));
// @ts-expect-error A transfer names two wallets.
export const transfer: components['schemas']['BatchOperation'] = { type: 'transfer', idempotency_key: 'k', user_id: 7, amount: 1 };

const events = await api.GET('/events', { params: { query: { reference: 'typed' } } });
const event = events.data?.data[0];
const metadata = event?.type === 'transaction.topup' && event.data.metadata;

console.log(JSON.stringify({ user, refusal: [error?.code, available], batch: results, metadata }));
