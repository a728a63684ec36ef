// What sekali found unusual, each in a sentence with a link to what it concerns.

import { badge, h, heading, inline, json, link, stacked, text } from '../dom.js';
import { t } from '../language.js';
import { author, notificationLink, productLink, searchLink, transactionLink } from '../links.js';
import { column, list } from '../list.js';
import { moneyText } from '../money.js';
import { time } from '../time.js';
import { say } from '../words.js';
import { reasonOf } from './notifications.js';

/** @type {Record<string, { name: string, tell: (data: any) => Child[] }>} */
const KINDS = {
  stock_drop: {
    name: t('stock drop'),
    tell: ({ product_id, before, after }) => [t('Stock fell from {before} to {after} at once.', { before, after }), productLink(product_id)],
  },
  gateway_mismatch: {
    name: t('gateway mismatch'),
    tell: (it) => [
      reasonOf(it),
      inline(notificationLink(it.notification_id), say(it.gateway), ' ', it.amount !== null && it.currency && moneyText(it.amount, it.currency)),
    ],
  },
  webhook_disabled: {
    name: t('endpoint disabled'),
    tell: ({ webhook_id }) => [t('An endpoint answered that it is gone, and was disabled.'), link(webhook_id, 'webhooks', { webhook_id })],
  },
  audit_failed: { name: t('audit failed'), tell: ({ faults }) => [t('The audit found faults in the books.'), ...[faults].flat().map(text)] },
  backup_failed: { name: t('backup failed'), tell: ({ cause }) => [t('A backup could not be made.'), text(cause)] },
  constraint: {
    name: t('database refusal'),
    tell: ({ operation, cause }) => [t('The database refused what the rules allowed, and nothing changed.'), text(`${operation}: ${cause}`)],
  },
  clock_behind: { name: t('clock behind'), tell: (it) => [t('The clock is {seconds} seconds behind the ledger.', { seconds: it.seconds }), ...lapses(it)] },
  clock_leapt: { name: t('clock leapt'), tell: (it) => [t('The clock leapt ahead.'), ...lapses(it)] },
};

/** What expired under a clock that may have been ahead. @param {any} it */
function lapses({ expired_holds: holds, expired_credits: credits, hold_ids, transaction_ids }) {
  if (holds + credits === 0) return [];
  return [
    t('Holds that expired: {holds}. Credits that expired: {credits}.', { holds, credits }),
    inline(...hold_ids.map(searchLink), ...transaction_ids.map((/** @type {string} */ id) => transactionLink(id))),
  ];
}

/** @param {Anomaly} anomaly */
const kindOf = ({ type }) => KINDS[type.replace('anomaly.', '')] ?? { name: type, tell: (data) => [json(data)] };

/** @param {Anomaly} anomaly */
function details(anomaly) {
  const [sentence, ...rest] = kindOf(anomaly).tell(anomaly.data);
  return stacked(h('span', {}, sentence), ...rest);
}

/** @type {Column<Anomaly>[]} */
const COLUMNS = [
  column(t('Anomaly'), (it) => stacked(badge(kindOf(it).name, 'bad'), time(it.timestamp))),
  column(t('Details'), details),
  column(t('By'), (it) => stacked(author(it.data), it.data.address)),
];

/** @type {View} */
export async function anomalies(params) {
  const source = { path: 'events', fixed: { type: 'anomaly.*' }, columns: COLUMNS, empty: t('Nothing unusual has happened.') };
  return [heading(t('Anomalies')), await list(source, params)];
}
