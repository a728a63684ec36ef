// The app's backend. It holds the secret key, knows the user, and turns sekali's answers into Inertia pages.

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

import { Unavailable } from 'sekali';

import { pay, showCart } from './checkout.js';

const { PORT = '3000' } = process.env;
const bundle = readFileSync(new URL('dist/app.js', import.meta.url));

/**
 * The cart outlives the page, or a reload after a lost answer would make a second cart and pay again.
 * A cookie stands in here for the row in your database.
 * @param {string} cartId
 */
const cartCookie = (cartId) => `cart=${cartId}; Max-Age=2592000; Path=/; HttpOnly; SameSite=Lax`;

/** @param {object} props */
const page = (props) => JSON.stringify({ component: 'Checkout', url: '/', version: null, props: { errors: {}, ...props } });

/** @param {import('node:http').IncomingMessage} request @param {import('node:http').ServerResponse} response */
async function handle(request, response) {
  const route = `${request.method} ${request.url?.split('?')[0]}`;
  const isInertia = Boolean(request.headers['x-inertia']);
  const savedCart = /(?:^|; )cart=([0-9a-f-]{36})/.exec(request.headers.cookie ?? '')?.[1];

  /** @param {number} status @param {object} props */
  function render(status, props) {
    response.setHeader('Cache-Control', 'no-store');
    if (isInertia) return response.writeHead(status, { 'Content-Type': 'application/json', 'X-Inertia': 'true' }).end(page(props));
    return response.writeHead(status, { 'Content-Type': 'text/html; charset=utf-8' }).end(`<!doctype html><title>Checkout</title>
      <script data-page="app" type="application/json">${page(props).replaceAll('<', '\\u003c')}</script>
      <div id="app"></div><script type="module" src="/app.js"></script>`);
  }

  if (route === 'GET /app.js') return response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(bundle);
  if (route === 'GET /') {
    const cartId = savedCart ?? randomUUID();
    response.setHeader('Set-Cookie', cartCookie(cartId));
    return render(200, await showCart(cartId));
  }
  // Another site's form cannot send Inertia's header.
  if (route === 'POST /' && isInertia) {
    // A bare 409 would open Inertia's error modal. As a page, it fills form.errors and keeps the form.
    const { status, props } = await pay(/** @type {import('./checkout.js').Form} */ (await json(request)));
    return render(status, props);
  }
  if (route === 'POST /next-cart' && isInertia) {
    // Only a buyer who has seen a cart's order leaves that cart. Another tab may have begun the next one already.
    const { cart_id } = /** @type {{ cart_id: string }} */ (await json(request));
    if (cart_id === savedCart) response.setHeader('Set-Cookie', cartCookie(randomUUID()));
    return response.writeHead(303, { Location: '/' }).end();
  }
  return response.writeHead(404).end();
}

const server = createServer((request, response) => {
  handle(request, response).catch((error) => {
    console.error(error);
    const status = error instanceof Unavailable ? 503 : 500;
    response.writeHead(status, { 'Content-Type': 'text/plain' }).end('The shop cannot show your cart just now. Reload in a moment: you will not pay twice.');
  });
});

server.listen(Number(PORT), '127.0.0.1', () => {
  console.log(`The shop is at http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`);
});
