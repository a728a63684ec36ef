// Everything that has the text that was searched for.

import { Refusal, get } from '../api.js';
import { emptyCard, heading, link, notice, section } from '../dom.js';
import { t } from '../language.js';
import { table } from '../list.js';
import { loadCurrencies } from '../money.js';
import { messageOf } from '../refusals.js';
import { INTENT_COLUMNS } from './intents.js';
import { JOB_COLUMNS } from './jobs.js';
import { notificationColumns } from './notifications.js';
import { ORDER_COLUMNS } from './orders.js';
import { TRANSACTION_COLUMNS } from './transactions.js';
import { HOLD_COLUMNS, WALLET_COLUMNS } from './wallets.js';

/** @type {<Row>(title: string, columns: Column<Row>[], rows: Row[], more?: Child) => Child} */
const group = (title, columns, rows, more) => rows.length > 0 && section(title, table(columns, rows), more);

/** @param {{ status_code: number, body: any }} operation */
function keyOutcome({ status_code, body }) {
  if (status_code < 300) return notice('good', t('The operation with this idempotency key was done.'));
  return notice('warn', `${t('The operation with this idempotency key was not done.')} ${messageOf(new Refusal(body))}`);
}

/** @type {View} */
export async function search(params) {
  const q = params.get('q') ?? '';
  const found = await get('search', { q });
  await loadCurrencies();
  const groups = [
    found.operation && keyOutcome(found.operation),
    group(t('Wallets'), WALLET_COLUMNS, found.wallets, found.more_wallets && link(t('Show all'), 'wallets', { contains: q })),
    group(t('Transactions'), TRANSACTION_COLUMNS, found.transactions, found.more_transactions && link(t('Show all'), 'transactions', { reference: q })),
    group(t('Orders'), ORDER_COLUMNS, found.orders),
    group(t('Top-up intents'), INTENT_COLUMNS, found.intents),
    group(t('Notifications'), notificationColumns(), found.notifications),
    group(t('Holds'), HOLD_COLUMNS, found.holds),
    group(t('Jobs'), JOB_COLUMNS, found.jobs),
  ].filter(Boolean);
  const nothing = emptyCard(t('Nothing was found. Part of a user id is enough, but other ids and references must be whole.'));
  return [heading(t('Results for “{text}”', { text: q })), ...(groups.length > 0 ? groups : [nothing])];
}
