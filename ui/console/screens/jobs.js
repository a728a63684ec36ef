// Purchases that were queued.

import { h, heading, stacked } from '../dom.js';
import { t } from '../language.js';
import { productLink, shortId, transactionLink, walletLink } from '../links.js';
import { column, list } from '../list.js';
import { count } from '../money.js';
import { explain } from '../refusals.js';
import { time } from '../time.js';
import { choices, wordBadge } from '../words.js';

/** @param {Job} job */
function outcome({ status, transaction_id, error }) {
  if (status === 'parked') return t('The database rejected it, and nothing was charged. The log has the cause.');
  return transaction_id ? transactionLink(transaction_id) : error && explain(error);
}

/** @type {Column<Job>[]} */
export const JOB_COLUMNS = [
  column(t('Job'), (it) => stacked(shortId(it.job_id), time(it.created_at))),
  column(t('User'), (it) => walletLink(it.user_id)),
  column(t('Items'), (it) => h('span', {}, `${count(it.quantity)} × `, productLink(it.product_id))),
  column(t('Status'), (it) => wordBadge(it.status)),
  column(t('Outcome'), outcome),
];

/** @type {View} */
export async function jobs(params) {
  const filters = [{ name: 'status', label: t('Status'), any: t('Any status'), options: choices(['queued', 'succeeded', 'failed', 'parked']) }];
  return [heading(t('Jobs')), await list({ path: 'jobs', filters, columns: JOB_COLUMNS, empty: t('No purchase has been queued yet.') }, params)];
}
