// Products, their prices and their stock.

import { get, may, segment } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, badge, heading, stacked, text } from '../dom.js';
import { operation } from '../doubt.js';
import { WHOLE_NUMBER, amountField, checkbox, currencyField, field, idField } from '../fields.js';
import { t } from '../language.js';
import { walletLink } from '../links.js';
import { buttons, column, list, numbers, table } from '../list.js';
import { count, loadCurrencies, money, readAmount, typed } from '../money.js';

/** @param {string} id */
const pathOf = (id) => `products/${segment(id)}`;

/** @param {string} [value] */
const nameField = (value) => field(t('Name'), 'name', { value, required: true, maxlength: 255 });

/** @param {string | null} [value] */
const sellerField = (value) => idField(t('Seller (optional)'), 'seller_id', { value }, t('The user whose wallet its sales pay.'));

/** @returns {Action} */
const addProduct = () => ({
  title: t('Add a product'),
  verb: t('Add'),
  fields: [
    idField(t('Id'), 'id', { required: true }),
    nameField(),
    currencyField(),
    amountField(t('Price'), 'price'),
    field(t('Stock'), 'stock', { ...WHOLE_NUMBER, required: true }),
    sellerField(),
  ],
  call({ id, name, currency, price, stock, seller_id }) {
    const body = { id, name, currency, stock, price: readAmount(price, currency), seller_id: seller_id || null };
    return operation(t('Adding the product {name}', { name }), { method: 'POST', path: 'products', body });
  },
  done: ({ name }) => t('Added {name}.', { name }),
});

/** @type {(id: string) => Promise<Action>} */
async function editProduct(id) {
  /** @type {Product} */
  const { name, price, currency, active, seller_id, version } = await get(pathOf(id));
  return {
    title: t('Edit {name}', { name: id }),
    verb: t('Save'),
    fields: [
      nameField(name),
      amountField(t('Price'), 'price', { currency, value: typed(price, currency) }),
      sellerField(seller_id),
      checkbox(t('On sale'), 'active', { checked: active }),
    ],
    call(values) {
      const body = { name: values.name, price: readAmount(values.price, currency), seller_id: values.seller_id || null, active: Boolean(values.active) };
      return operation(t('Edit of {name}', { name }), { method: 'PATCH', path: pathOf(id), headers: { 'If-Match': `"${version}"` }, body });
    },
    done: () => t('The product is saved.'),
  };
}

/** @type {(id: string) => Promise<Action>} */
async function adjustStock(id) {
  /** @type {Product} */
  const { name, stock } = await get(pathOf(id));
  return {
    title: t('Stock of {name}', { name }),
    about: [t('{stock} in stock.', { stock })],
    verb: t('Adjust'),
    fields: [field(t('Units to add'), 'delta', { required: true }, t('A minus sign removes units.'))],
    call({ delta }) {
      if (!/^[+-]?0*[1-9]\d*$/.test(delta)) throw new Error(t('Write a whole number other than 0, like 1200 or -3.'));
      const call = { method: 'POST', path: `${pathOf(id)}/stock`, body: { delta: delta.replace('+', '') } };
      return operation(t('Change of {delta} in the stock of {name}', { delta, name }), call);
    },
    done: (receipt) => t('{stock} in stock.', { stock: receipt.stock }),
  };
}

/** @param {Product} product */
function state({ active, stock }) {
  if (!active) return badge(t('not on sale'));
  return stock > 0 ? badge(t('on sale'), 'good') : badge(t('sold out'), 'warn');
}

function columns() {
  /** @type {Column<Product>[]} */
  const shown = [
    column(t('Product'), (it) => stacked(text(it.name), text(it.id))),
    column(t('Seller'), (it) => it.seller_id && walletLink(it.seller_id, it.currency)),
    column(t('Status'), state),
    numbers(t('Price'), (it) => money(it.price, it.currency)),
    numbers(t('Stock'), (it) => count(it.stock)),
  ];
  if (may('write')) shown.push(buttons(({ id }) => [actionButton(t('Stock'), () => adjustStock(id)), actionButton(t('Edit'), () => editProduct(id))]));
  return shown;
}

/** @type {View} */
export async function products(params) {
  return [
    heading(t('Products'), actions(may('write') && actionButton(t('Add a product'), addProduct, 'primary'))),
    await list({ path: 'products', columns: columns(), empty: t('No products yet.') }, params),
  ];
}

/** @type {View} */
export async function product(params) {
  const [it] = await Promise.all([get(pathOf(params.get('id') ?? '')), loadCurrencies()]);
  return [heading(text(it.name)), table(columns(), [it])];
}
