// Every screen, by the name that it has in the address.

import { may } from './api.js';
import { t } from './language.js';
import { anomalies } from './screens/anomalies.js';
import { importing } from './screens/import.js';
import { intents } from './screens/intents.js';
import { jobs } from './screens/jobs.js';
import { keys } from './screens/keys.js';
import { notification, notifications } from './screens/notifications.js';
import { orders } from './screens/orders.js';
import { overview } from './screens/overview.js';
import { product, products } from './screens/products.js';
import { reconcile, reconciliation, reconciliations } from './screens/reconciliation.js';
import { reports } from './screens/reports.js';
import { search } from './screens/search.js';
import { tiers } from './screens/tiers.js';
import { transaction, transactions } from './screens/transactions.js';
import { history, wallet, wallets } from './screens/wallets.js';
import { webhooks } from './screens/webhooks.js';

/** A section opens the first of its views. @type {{ label: string, views: Record<string, View>, forAdmins?: boolean }[]} */
const SECTIONS = [
  { label: t('Overview'), views: { overview } },
  { label: t('Wallets'), views: { wallets, wallet, history } },
  { label: t('Transactions'), views: { transactions, transaction } },
  { label: t('Orders'), views: { orders } },
  { label: t('Products'), views: { products, product } },
  { label: t('Reports'), views: { reports } },
  { label: t('Top-up intents'), views: { intents } },
  { label: t('Notifications'), views: { notifications, notification } },
  { label: t('Reconciliation'), views: { reconciliations, reconciliation, reconcile } },
  { label: t('Import'), views: { import: importing }, forAdmins: true },
  { label: t('Jobs'), views: { jobs } },
  { label: t('Webhooks'), views: { webhooks } },
  { label: t('Anomalies'), views: { anomalies } },
  { label: t('Tiers'), views: { tiers } },
  { label: t('Keys'), views: { keys }, forAdmins: true },
];

/** Those that this key may open. */
export const sections = () =>
  SECTIONS.filter(({ forAdmins }) => !forAdmins || may('admin')).map(({ label, views }) => ({ name: Object.keys(views)[0], label, views }));

/** @type {(name: string) => { view: View, section: string, label: string }} */
export function viewNamed(name) {
  if (name === 'search') return { view: search, section: name, label: t('Search') };
  const found = sections().find(({ views }) => Object.hasOwn(views, name));
  return found ? { view: found.views[name], section: found.name, label: found.label } : viewNamed('overview');
}
