// What happens to the recorded ledger: every operation, and every kind of row that one can leave.

import { eventually, now } from './programs.js';

// JSON text, since its spacing, order, escapes and digits are what a fingerprint must see past or keep.
const METADATA = String.raw`{"z": [1.50, 1e3, -0, 12345678901234567890], "a": {"y": null, "\u00e9": "\ud83d\ude00\u0000\/\"", "B": true}}`;

/** The fields as JSON text, with a reference and metadata. */
export function noted(fields, reference = 'Nota "7", kantin; é') {
  return `${JSON.stringify({ ...fields, reference }).slice(0, -1)}, "metadata": ${METADATA}}`;
}

export async function credentials(recorder) {
  const { installation, answers } = recorder;
  const create = (...args) => installation.run('keys', 'create', ...args).trim();
  answers.secrets.write = create('--scope', 'write', '--name', 'kasir é');
  answers.secrets.read = create('--scope', 'read');
  answers.secrets.stored_admin = create('--scope', 'admin', '--name', 'owner');
  answers.secrets.revoked = create('--scope', 'write', '--name', 'lost');
  const tokens = [['ana', 'ana', 'write'], ['budi', 'budi', 'admin'], ['orphaned', 'ana', 'revoked']];
  for (const [name, user_id, caller] of tokens) {
    answers.secrets[name] = (await recorder.call('POST', '/tokens', { user_id }, { caller })).token;
  }
  const lost = await recorder.call('GET', '/whoami', undefined, { caller: 'revoked' });
  installation.run('keys', 'revoke', lost.key_id);
}

export async function money(recorder) {
  await recorder.call('POST', '/currencies', { code: 'COIN', decimals: 0 });
  const topup = (key, fields, options) => recorder.keyed(key, '/topup', fields, options);
  await topup('topup', { user_id: 'ana', amount: 5_000_000 });
  await topup('topup-noted', noted({ user_id: 'budi', amount: '900000', currency: 'idr' }), { caller: 'admin' });
  await topup('topup-usd', { user_id: 'ana', amount: 100_000, currency: 'usd' });
  await topup('topup-kwd', { user_id: 'budi', amount: 7_040, currency: 'KWD' });
  await topup('topup-most', { user_id: 'budi', amount: Number.MAX_SAFE_INTEGER, currency: 'COIN' });
  await topup('"a quoted key"', { user_id: 42, amount: 42 });
  await topup('k'.repeat(255), { user_id: 42, amount: 1, reference: '=1+1' });
  // Each of these is a user of its own, however alike they look.
  const lookalikes = ['ana ', ' ana', 'Ana', 'Jos\u00e9', 'Jose\u0301', "=o'neil/😀", 'a\u200bna'];
  for (const [index, user_id] of lookalikes.entries()) {
    await topup(`topup-lookalike-${index}`, { user_id, amount: 1_000 + index });
  }

  const charge = await recorder.keyed('charge', '/charge', { user_id: 'ana', amount: 20_000 });
  await recorder.keyed('charge-noted', '/charge', noted({ user_id: 'ana', amount: 3_000, currency: 'IDR' }));
  const dollars = await recorder.keyed('charge-usd', '/charge', { user_id: 'ana', amount: 900, currency: 'USD' });
  await recorder.keyed('withdraw', '/withdraw', { user_id: 'ana', amount: 10_000 });
  await recorder.keyed('withdraw-usd', '/withdraw', noted({ user_id: 'ana', amount: 10, currency: 'USD' }));
  const parties = { from_user_id: 'ana', to_user_id: 'budi' };
  const transfer = await recorder.keyed('transfer', '/transfer', { ...parties, amount: 7_000 });
  await recorder.call('PUT', '/wallets/budi?currency=USD', {});
  await recorder.keyed('transfer-usd', '/transfer', noted({ ...parties, amount: 70, currency: 'USD' }));

  const refund = (key, { transaction_id }, fields) => recorder.keyed(key, '/refund', { transaction_id, ...fields });
  await refund('refund-part', charge, { amount: 5_000 });
  await refund('refund-idr', charge, { amount: 1_000, currency: 'IDR', restock: false });
  await refund('refund-usd-unsaid', dollars, { amount: 100 });
  await refund('refund-usd-said', dollars, { amount: 100, currency: 'USD' });
  await recorder.keyed('refund-transfer', '/refund', noted({ transaction_id: transfer.transaction_id }));
  await refund('refund-topup', await topup('topup-mistaken', { user_id: 'budi', amount: 800 }), {});
}

export async function credit(recorder) {
  const grant = (key, amount, expires_at) => recorder.keyed(key, '/topup', { user_id: 'ana', amount, expires_at });
  await grant('credit-brief', 500, new Date(now() + 3_000).toISOString());
  const lapsed = "SELECT count(*) FROM journal WHERE kind = 'expiry'";
  await eventually('the credit lapses', () => recorder.installation.sql(lapsed) === '1');

  await grant('credit-zoned', 2_000, '2110-06-01T07:00:00.123456+07:00');
  await grant('credit-utc', 900_000, '2120-01-01T00:00:00Z');
  const charge = await recorder.keyed('charge-credits', '/charge', { user_id: 'ana', amount: 2_500 });
  await recorder.keyed('refund-credits', '/refund', { transaction_id: charge.transaction_id, amount: 700 });
}

export async function holds(recorder) {
  const place = async (key, fields) => `/holds/${(await recorder.keyed(key, '/holds', fields)).hold_id}`;
  const [rupiah, dollars] = [{ user_id: 'ana', amount: 4_000 }, { user_id: 'ana', amount: 300, currency: 'USD' }];
  await place('hold-open', noted({ ...rupiah, expires_in: 366 * 86_400 }));
  await place('hold-open-usd', dollars);
  await recorder.keyed('capture', `${await place('hold-captured', rupiah)}/capture`, '');
  await recorder.keyed('capture-part', `${await place('hold-part', rupiah)}/capture`, noted({ amount: 1_500, currency: 'IDR' }));
  await recorder.keyed('capture-usd-unsaid', `${await place('hold-usd-1', dollars)}/capture`, {});
  await recorder.keyed('capture-usd-said', `${await place('hold-usd-2', dollars)}/capture`, { currency: 'USD' });
  const released = await place('hold-released', rupiah);
  await recorder.keyed('release', `${released}/release`, {});
  await recorder.keyed('refused-capture', `${released}/capture`, {}, { status: 409 });
  await place('hold-brief', { ...rupiah, expires_in: 1 });
  const expired = "SELECT count(*) FROM holds WHERE status = 'expired'";
  await eventually('the hold expires', () => recorder.installation.sql(expired) === '1');
}

export async function shop(recorder) {
  const add = (key, fields) => recorder.keyed(key, '/products', fields, { status: 201 });
  await add('product', { id: 'tea', name: 'Teh "manis" é', price: 3_000, stock: 500 });
  await add('product-idr', { id: 'rice', name: 'Nasi', price: 12_000, stock: 50, currency: 'IDR' });
  await add('product-usd', { id: 'ebook', name: 'E-book', price: 499, stock: 20, currency: 'USD' });
  await add('product-retired', { id: 'retired', name: 'Retired', price: 1, stock: 0 });
  await recorder.call('PATCH', '/products/retired', { active: false, price: 2 }, { headers: { 'If-Match': '"1"' } });
  await recorder.keyed('stock-in', '/products/tea/stock', { delta: 25 });
  await recorder.keyed('stock-out', '/products/tea/stock', { delta: -200 });

  const buy = (key, id, fields, options) => recorder.keyed(key, `/products/${id}/purchase`, fields, options);
  await buy('purchase', 'tea', { user_id: 'ana' });
  await buy('purchase-noted', 'tea', noted({ user_id: 'ana', quantity: 2, currency: 'IDR' }));
  await buy('purchase-usd-unsaid', 'ebook', { user_id: 'ana' });
  await buy('purchase-usd-said', 'ebook', { user_id: 'ana', currency: 'USD' });
  // One key in three namespaces.
  await buy('purchase', 'tea', {}, { caller: 'ana' });
  await buy('purchase', 'rice', {}, { caller: 'budi' });

  const checkout = (key, fields, options) => recorder.keyed(key, '/checkout', fields, options);
  const items = [{ product_id: 'tea', quantity: 3 }, { product_id: 'rice' }];
  const order = await checkout('checkout', { user_id: 'ana', cart_id: 'cart-1', items });
  const returned = await checkout('checkout-token', { cart_id: 'cart-2', items }, { caller: 'ana' });
  await checkout('checkout-amount', noted({ user_id: 'budi', cart_id: 'cart-1', amount: 6_000 }));
  await checkout('checkout-usd-unsaid', { user_id: 'ana', cart_id: 'cart-3', items: [{ product_id: 'ebook' }] });
  await checkout('checkout-usd-said', { user_id: 'ana', cart_id: 'cart-4', items: [{ product_id: 'ebook' }], currency: 'USD' });
  await recorder.call('POST', '/checkout', { user_id: 'budi', cart_id: 'keyless', items });
  await recorder.keyed('refund-items', '/refund', { transaction_id: order.transaction_id, restock: true, items: [{ product_id: 'tea' }] });
  await recorder.keyed('refund-restock', '/refund', { transaction_id: returned.transaction_id, restock: true });
}

export async function jobs(recorder) {
  const { installation } = recorder;
  const queue = async (key, fields, status) => {
    const { job_id } = await recorder.keyed(key, '/products/tea/purchase', fields, { status: 202, queued: true });
    await eventually(`${key} ends`, async () => (await recorder.call('GET', `/jobs/${job_id}`)).status === status);
  };
  await queue('job-succeeded', noted({ user_id: 'ana' }), 'succeeded');
  await queue('job-failed', { user_id: 42 }, 'failed');

  // A job is parked only when the database keeps rejecting it.
  if (installation.isPostgres) {
    installation.sql('ALTER TABLE orders ADD CONSTRAINT planted CHECK (false) NOT VALID');
  } else {
    installation.sql("CREATE TRIGGER planted BEFORE INSERT ON orders BEGIN SELECT RAISE(ABORT, 'planted'); END");
  }
  await queue('job-parked', { user_id: 'budi', quantity: 2 }, 'parked');
  installation.sql(installation.isPostgres ? 'ALTER TABLE orders DROP CONSTRAINT planted' : 'DROP TRIGGER planted');
}

export async function controlsAndRefusals(recorder) {
  await recorder.call('PUT', '/wallets/overdrawn', { overdraft_limit: 5_000, max_balance: 100_000 }, { caller: 'write' });
  await recorder.keyed('charge-overdraft', '/charge', { user_id: 'overdrawn', amount: 4_000 });
  await recorder.call('PUT', '/wallets/frozen', { max_balance: 10 });
  await recorder.call('PATCH', '/wallets/frozen', { frozen: true, max_balance: null });

  const refused = (status, key, path, fields, caller) => recorder.keyed(key, path, fields, { status, caller });
  await refused(402, 'refused-funds', '/charge', { user_id: 42, amount: 8_000 });
  await refused(404, 'refused-wallet', '/withdraw', { user_id: 'nobody', amount: 1 });
  await refused(404, 'refused-transaction', '/refund', { transaction_id: 'txn_00000fffffffffff' });
  await refused(404, 'refused-hold', '/holds/hold_00000fffffffffff/release', {});
  await refused(409, 'refused-frozen', '/topup', { user_id: 'frozen', amount: 1 });
  await refused(409, 'refused-stock', '/products/rice/purchase', { quantity: 999 }, 'budi');
}

export async function batches(recorder) {
  const single = (type, fields) => ({ type, idempotency_key: `batch-${type}`, ...fields });
  const user_id = 'budi';
  const [, charge, , , firstHold, secondHold] = await recorder.batch({
    atomic: true,
    operations: [
      single('topup', { user_id, amount: 300, expires_at: '2115-01-01T00:00:00Z', metadata: { b: 1, a: [] } }),
      single('charge', { user_id, amount: 200 }),
      single('withdraw', { user_id, amount: 100 }),
      single('transfer', { from_user_id: user_id, to_user_id: 'ana ', amount: 50 }),
      single('hold', { user_id, amount: 40 }),
      single('hold', { user_id, amount: 30, idempotency_key: 'kunci é 😀' }),
      single('purchase', { user_id, product_id: 'tea' }),
      single('checkout', { user_id, cart_id: 'batch', amount: 20 }),
      single('stock', { product_id: 'rice', delta: 1 }),
    ],
  });
  await recorder.batch({
    operations: [
      single('refund', { transaction_id: charge.body.transaction_id }),
      single('capture', { hold_id: firstHold.body.hold_id }),
      single('release', { hold_id: secondHold.body.hold_id }),
      single('charge', { user_id: 42, amount: 9_000, idempotency_key: 'batch-refused' }),
    ],
  });

  // Up to three entries short of the wallet's first mark, which the last batch then passes.
  const entries = recorder.installation.sql("SELECT entries FROM balances WHERE user_id = 'ana' AND currency = 'IDR'");
  const filler = (_, index) => ({ type: 'topup', idempotency_key: `f${index}`, user_id: 'ana', amount: 1 });
  await recorder.batch({ operations: Array.from({ length: 125 - Number(entries) }, filler) });
}

/** Enough movements in one commit that SQLite's writer leaves their wallets' rows for later. */
export function lastBatch() {
  const operations = [];
  for (let round = 1; round <= 4; round++) {
    operations.push(
      { type: 'topup', idempotency_key: `last-topup-${round}`, user_id: 'Ana', amount: 100 },
      { type: 'withdraw', idempotency_key: `last-withdraw-${round}`, user_id: 'ana', amount: 10 },
      { type: 'transfer', idempotency_key: `last-transfer-${round}`, from_user_id: 'ana', to_user_id: '42', amount: 5 },
    );
  }
  return { operations };
}

/** Registers endpoints that will have a delivery in each state, and returns a step that ends their work. */
export async function webhooks(recorder) {
  const register = async (status, events) => {
    const made = await recorder.call('POST', '/webhooks', { url: `${recorder.mock.url}/${status}`, events });
    return `/webhooks/${made.webhook_id}`;
  };
  // This one stays enabled, so it asks for nothing that a test causes: its port will be nobody's.
  await register(200, ['anomaly.webhook_disabled', 'job.parked']);
  await register(410, ['job.failed']);
  const busy = await register(503, ['hold.expired', 'intent.reinstated']);
  await recorder.call('PATCH', await register(200), { enabled: false });
  return async () => {
    const states = 'SELECT count(DISTINCT status) FROM webhook_deliveries HAVING min(attempts) > 0';
    await eventually('each delivery is tried', () => recorder.installation.sql(states) === '3');
    await recorder.call('PATCH', busy, { enabled: false });
  };
}

export const IMPORTED = `user_id,amount,reference,currency,expires_at
ana,50000,bonus-ana,,
Jose\u0301,75000,"bonus ""é""",IDR,
dewi,1050,bonus-dewi,USD,
dewi,2000,promo-dewi,,2111-01-01T00:00:00+07:00
`;
