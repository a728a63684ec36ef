// Products and orders.

import { may, segment } from './api.js';
import { amountField, ask, checkbox, currencyField, field } from './dialog.js';
import { actions, badge, button, heading, stacked, text, time, transactionLink, walletLink } from './dom.js';
import { list } from './list.js';
import { money, readAmount, typed } from './money.js';

/** @param {string} [value] */
const nameField = (value) => field('Name', 'name', { value, required: true, maxlength: 255 });

function addProduct() {
  ask({
    title: 'Add a product',
    verb: 'Add',
    fields: [
      field('Id', 'id', { required: true, maxlength: 128 }),
      nameField(),
      currencyField(),
      amountField('Price', 'price', {}),
      field('Stock', 'stock', { required: true, inputmode: 'numeric' }),
    ],
    call: (values) => ({ method: 'POST', path: 'products', body: { ...values, price: String(readAmount(values.price, values.currency)) } }),
    done: ({ name }) => `Added ${name}.`,
  });
}

/** @param {Product} product */
function editProduct({ id, name, price, currency, active, version }) {
  ask({
    title: `Edit ${id}`,
    verb: 'Save',
    fields: [nameField(name), amountField('Price', 'price', { currency, value: typed(price, currency) }), checkbox('On sale', 'active', active)],
    call: (values) => ({
      method: 'PATCH',
      path: `products/${segment(id)}`,
      headers: { 'If-Match': `"${version}"` },
      body: { name: values.name, price: String(readAmount(values.price, currency)), active: Boolean(values.active) },
    }),
    done: () => 'The product is saved.',
  });
}

/** @param {Product} product */
function adjustStock({ id, name }) {
  ask({
    title: `Stock of ${name}`,
    about: 'Stock changes by a difference, so that no sale made meanwhile is lost. A minus sign removes units.',
    verb: 'Adjust',
    fields: [field('Units to add', 'delta', { required: true })],
    call: ({ delta }) => ({ method: 'POST', path: `products/${segment(id)}/stock`, body: { delta: delta.trim().replace(/^\+/, '') } }),
    done: ({ stock }) => `${stock.toLocaleString()} in stock.`,
  });
}

/** @type {View} */
export async function products(params) {
  /** @type {import('./list.js').Columns<Product>} */
  const columns = {
    Product: (it) => stacked(text(it.name), text(it.id)),
    State: (it) => badge(!it.active ? 'withdrawn' : it.stock ? 'on sale' : 'sold out'),
    '>Price': (it) => money(it.price, it.currency),
    '>Stock': (it) => it.stock.toLocaleString(),
  };
  if (may('write')) columns['>'] = (it) => actions(button('Stock', () => adjustStock(it)), button('Edit', () => editProduct(it)));
  return [
    heading('Products', actions(may('write') && button('Add a product', addProduct, 'primary'))),
    await list({ path: 'products', columns, empty: 'No products yet.' }, params),
  ];
}

/** @type {View} */
export async function orders(params) {
  /** @type {import('./list.js').Columns<Order>} */
  const columns = {
    Order: (it) => transactionLink(it.transaction_id, it.order_id),
    Time: (it) => time(it.created_at),
    User: (it) => walletLink(it.user_id, it.currency),
    Cart: (it) => text(it.cart_id),
    Items: (it) => text(it.items.map((line) => `${line.quantity} × ${line.product_id}`).join(', ')),
    State: (it) => badge(it.refunded === 0 ? 'paid' : it.refunded < it.amount ? 'partly refunded' : 'refunded'),
    '>Amount': (it) => money(it.amount, it.currency),
  };
  const filters = [
    { name: 'user_id', label: 'Exact user id' },
    { name: 'reference', label: 'Exact reference' },
  ];
  return [heading('Orders'), await list({ path: 'orders', filters, columns, empty: 'No orders yet.' }, params)];
}
