// The app's backend. It holds the secret key, knows the user, and turns sekali's answers into Inertia pages.

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const { SEKALI_URL = 'http://127.0.0.1:8080', SEKALI_API_KEY, PORT = '3000' } = process.env;
const SIGNED_IN_USER = 'demo';
const bundle = readFileSync(new URL('dist/app.js', import.meta.url));

/** @typedef {{ cart_id: string, quantity: number, total: number, note: string, key: string | null }} Form */

/** @returns {Promise<number>} */
async function priceOfCoffee() {
  const answer = await fetch(`${SEKALI_URL}/products/coffee`, { headers: { Authorization: `Bearer ${SEKALI_API_KEY}` } });
  const { price, detail } = await answer.json();
  if (!answer.ok) throw new Error(detail);
  return price;
}

/** @param {Form} form @returns {Promise<{ status: number, props: object }>} */
async function checkout({ cart_id, quantity, total, note, key }) {
  // sekali sets the price. With the total that the buyer saw, it refuses to take any other.
  const items = [{ product_id: 'coffee', quantity }];
  const cart = { user_id: SIGNED_IN_USER, cart_id, items, expected_amount: total, metadata: { note } };
  const answer = await fetch(`${SEKALI_URL}/checkout`, {
    method: 'POST',
    // Secret keys share one namespace, so a key from a browser goes under its user's name.
    headers: { Authorization: `Bearer ${SEKALI_API_KEY}`, ...(key && { 'Idempotency-Key': `checkout:${SIGNED_IN_USER}:${key}` }) },
    body: JSON.stringify(cart),
    signal: AbortSignal.timeout(10_000),
  }).catch(() => null);

  if (!answer || answer.status >= 500) {
    // It may have been paid, so the next try must have the same key.
    const errors = { transaction: 'We could not confirm the payment. Try again: you will not pay twice.' };
    return { status: 503, props: { cartId: cart_id, idempotencyKey: key ?? randomUUID(), price: total / quantity, errors } };
  }
  // A refusal is remembered under its key, so the next try needs a new one.
  const { order_id, code, amount, detail } = await answer.json();
  const price = (code === 'price_changed' ? amount : total) / quantity;
  const outcome = answer.ok ? { orderId: order_id } : { errors: { transaction: detail } };
  return { status: answer.status, props: { cartId: cart_id, idempotencyKey: randomUUID(), price, ...outcome } };
}

/** @param {object} props */
const page = (props) => JSON.stringify({ component: 'Checkout', url: '/', version: null, props: { errors: {}, ...props } });

const server = createServer(async (request, response) => {
  if (request.url === '/app.js') return response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(bundle);
  try {
    if (request.method === 'GET') {
      const first = page({ cartId: randomUUID(), idempotencyKey: randomUUID(), price: await priceOfCoffee() }).replaceAll('<', '\\u003c');
      return response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' }).end(`<!doctype html><title>Checkout</title>
        <script data-page="app" type="application/json">${first}</script><div id="app"></div><script type="module" src="/app.js"></script>`);
    }
    // Another site's form cannot send this header.
    if (!request.headers['x-inertia']) throw new Error('Only Inertia may post here.');
    const { status, props } = await checkout(/** @type {Form} */ (await json(request)));
    // A bare 409 would open Inertia's error modal. As a page, it fills form.errors and keeps the form.
    response.writeHead(status, { 'Content-Type': 'application/json', 'X-Inertia': 'true' }).end(page(props));
  } catch (error) {
    response.writeHead(400, { 'Content-Type': 'text/plain' }).end(String(error));
  }
});

server.listen(Number(PORT), '127.0.0.1', () => {
  console.log(`The shop is at http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`);
});
