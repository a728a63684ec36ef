// Limits that many wallets share.

import { get, ifUnchanged, may, segment } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, emptyCard, h, heading, quiet, text } from '../dom.js';
import { currencyField, idField } from '../fields.js';
import { t } from '../language.js';
import { buttons, column, table } from '../list.js';
import { loadCurrencies } from '../money.js';
import { limitFields, limitLines, readLimits } from './limits.js';

/** @returns {Promise<Tier[]>} */
export const loadTiers = async () => (await get('tiers')).data;

/** @type {(name: string, currency: string) => Promise<Tier | undefined>} */
const findTier = async (name, currency) => (await loadTiers()).find((tier) => tier.name === name && tier.currency === currency);

/** @type {(name: string, currency: string, values: Values) => import('../api.js').Call} */
const put = (name, currency, values) => ({ method: 'PUT', path: `tiers/${segment(name)}`, body: { currency, ...readLimits(values, currency) } });

const SAVING = {
  about: [t('An empty field sets no limit.')],
  verb: t('Save'),
  done: () => t('The tier is saved.'),
  // It has no idempotency key, so a repeat cannot tell whether the first was done.
  ifLost: t('Look at the list before you try again.'),
};

/** @returns {Action} */
const addTier = () => ({
  ...SAVING,
  title: t('Add a tier'),
  fields: [idField(t('Name'), 'name', { required: true }), currencyField(), ...limitFields()],
  async call(values) {
    const { name, currency } = values;
    if (await findTier(name, currency)) throw new Error(t('There is already a tier {name} for {currency}. Edit that one.', { name, currency }));
    return { ...put(name, currency, values), headers: { 'If-None-Match': '*' } };
  },
});

/** @type {(shown: Tier) => Promise<Action>} */
async function editTier(shown) {
  const { name, currency } = shown;
  const opened = (await findTier(name, currency)) ?? shown;
  return {
    ...SAVING,
    title: t('Edit {name}', { name: `${name} (${currency})` }),
    fields: limitFields(opened, currency),
    call: (values) => ({ ...put(name, currency, values), headers: ifUnchanged(opened) }),
  };
}

/** @type {View} */
export async function tiers() {
  const all = await loadTiers();
  await loadCurrencies();
  /** @type {Column<Tier>[]} */
  const columns = [
    column(t('Tier'), (it) => text(it.name)),
    column(t('Currency'), (it) => it.currency),
    column(t('Limits'), (it) => h('div', {}, ...limitLines(it, it.currency))),
  ];
  if (may('admin')) columns.push(buttons((it) => [actionButton(t('Edit'), () => editTier(it))]));
  return [
    heading(t('Tiers'), actions(may('admin') && actionButton(t('Add a tier'), addTier, 'primary'))),
    quiet(t('A tier limits each of its wallets, on top of their own limits. The tier named “default” covers wallets that have no other.')),
    all.length > 0 ? table(columns, all) : emptyCard(t('No tiers yet.')),
  ];
}
