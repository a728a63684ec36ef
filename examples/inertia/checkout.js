// Pays for a cart through sekali, and says what the page should show.

import { randomUUID } from 'node:crypto';

import { isRefusal, OutcomeUnknown, Sekali } from 'sekali';

const { SEKALI_URL = 'http://127.0.0.1:8080', SEKALI_API_KEY = '' } = process.env;
const SIGNED_IN_USER = 'demo';
// A buyer is waiting, so give up sooner than a background job would.
const sekali = new Sekali({ url: SEKALI_URL, secret: SEKALI_API_KEY, timeout: 5000, maxAttempts: 3 });

/** @typedef {{ cart_id: string, quantity: number, total: number, note: string, key: string | null }} Form */

/** @param {{ order_id?: string | null, amount: number }} order */
const shown = ({ order_id, amount }) => ({ id: order_id, amount });

/** @param {string} cartId */
async function orderOf(cartId) {
  const [order] = (await sekali.listOrders({ user_id: SIGNED_IN_USER, reference: cartId }).page()).data;
  return order ? shown(order) : null;
}

/** A cart may have been paid without the buyer hearing of it, so this asks. @param {string} cartId */
export async function showCart(cartId) {
  const [{ price }, order] = await Promise.all([sekali.getProduct('coffee'), orderOf(cartId)]);
  return { cartId, idempotencyKey: randomUUID(), price, order };
}

/** @param {Form} form @returns {Promise<{ status: number, props: object }>} */
export async function pay({ cart_id, quantity, total, note, key }) {
  // sekali sets the price. With the total that the buyer saw, it refuses to take any other.
  const items = [{ product_id: 'coffee', quantity }];
  const cart = { user_id: SIGNED_IN_USER, cart_id, reference: cart_id, items, expected_amount: total, metadata: { note } };
  // Secret keys share one namespace, so a key from a browser goes under its user's name.
  const idempotencyKey = `checkout:${SIGNED_IN_USER}:${key ?? randomUUID()}`;
  // A refusal is remembered under its key, so the next try gets a new one.
  const props = { cartId: cart_id, idempotencyKey: randomUUID(), price: total / quantity };

  try {
    return { status: 200, props: { ...props, order: shown(await sekali.checkout(cart, { idempotencyKey })) } };
  } catch (error) {
    if (error instanceof OutcomeUnknown) {
      // It may have been paid, so the next try has the same key.
      const errors = { transaction: 'We could not confirm the payment. Try again or reload: you will not pay twice.' };
      return { status: 503, props: { ...props, idempotencyKey: key ?? props.idempotencyKey, errors } };
    }
    if (!isRefusal(error)) throw error;

    // Another tab has paid, or an earlier try did before the buyer changed the form.
    const mayBePaid = key !== null && ['cart_already_ordered', 'idempotency_key_reused'].includes(error.code);
    const order = mayBePaid ? await orderOf(cart_id) : null;
    if (order) return { status: 200, props: { ...props, order } };

    if (error.code === 'price_changed') props.price = Number(error.problem.amount) / quantity;
    return { status: error.status, props: { ...props, errors: { transaction: error.message } } };
  }
}
