// Work that runs in the background, and what went wrong in it.

import { get, may } from './api.js';
import { ask } from './dialog.js';
import { actions, badge, button, facts, h, heading, stacked, text, time, transactionLink } from './dom.js';
import { list, table } from './list.js';
import { money } from './money.js';

/** @type {(options: string[], initial?: string) => import('./list.js').Filter} */
const byStatus = (options, initial) => ({ name: 'status', label: 'Status', options, initial });

/** @type {(verb: string, subject: string, path: string, about: string, done: (answer: any) => string) => Node} */
const command = (verb, subject, path, about, done) =>
  button(verb, () => ask({ title: `${verb} ${subject}`, verb, about, done, call: () => ({ method: 'POST', path }) }));

/** @type {View} */
export async function jobs(params) {
  /** @type {import('./list.js').Columns<Job>} */
  const columns = {
    Job: (it) => h('code', {}, it.job_id),
    Queued: (it) => time(it.created_at),
    User: (it) => text(it.user_id),
    Item: (it) => text(`${it.quantity} × ${it.product_id}`),
    Status: (it) => badge(it.status),
    Outcome: (it) => (it.transaction_id ? transactionLink(it.transaction_id) : it.error?.detail),
  };
  const filters = [byStatus(['queued', 'succeeded', 'failed', 'parked'])];
  const empty = 'No jobs yet. A purchase with “Prefer: respond-async” makes one.';
  return [heading('Jobs'), await list({ path: 'jobs', filters, columns, empty }, params)];
}

/** @param {GatewayNotification} notification */
function settlements({ notification_id: id }) {
  const path = `gateway-notifications/${id}`;
  const outcome = (/** @type {GatewayNotification} */ { status, detail }) =>
    status === 'unapplied' ? `It still cannot be applied. ${detail}` : `The notification is ${status}.`;
  return actions(
    command('Retry', id, `${path}/retry`, 'Remove the cause first. A payment is credited at most once.', outcome),
    command('Dismiss', id, `${path}/dismiss`, 'It stays on record, and moves no money.', outcome),
  );
}

/** @type {View} */
export async function notifications(params) {
  /** @type {import('./list.js').Columns<GatewayNotification>} */
  const columns = {
    Received: (it) => stacked(time(it.received_at), `${it.gateway}, ${it.type.replaceAll('_', ' ')}`),
    Payment: (it) => stacked(text(it.payment_id), text(it.intent_id)),
    Status: (it) => stacked(badge(it.status), it.transaction_id && transactionLink(it.transaction_id)),
    Reason: (it) => it.reason && stacked(it.reason.replaceAll('_', ' '), text(it.detail)),
    '>Amount': (it) => it.amount !== null && it.currency && money(it.amount, it.currency),
  };
  if (may('admin')) columns['>'] = (it) => it.status === 'unapplied' && settlements(it);
  const filters = [byStatus(['unapplied', 'applied', 'dismissed'], 'unapplied')];
  const empty = 'No notification is waiting for a person.';
  return [heading('Gateway notifications'), await list({ path: 'gateway-notifications', filters, columns, empty }, params)];
}

/** @type {View} */
export async function webhooks(params) {
  /** Only admins may see the URLs. @type {Webhook[]} */
  const endpoints = may('admin') ? (await get('webhooks')).data : [];
  /** @type {import('./list.js').Columns<Delivery>} */
  const columns = {
    Event: (it) => stacked(it.event_type, it.event_id),
    Endpoint: (it) => text(endpoints.find(({ webhook_id }) => webhook_id === it.webhook_id)?.url ?? it.webhook_id),
    Status: (it) => stacked(badge(it.status), text(it.last_error) ?? it.last_status_code),
    '>Tries': (it) => it.attempts,
    Updated: (it) => time(it.updated_at),
    'Next try': (it) => time(it.next_attempt_at),
  };
  const about = 'The endpoint gets the event again, with the same id.';
  if (may('admin')) {
    columns['>'] = (it) => command('Redeliver', it.event_id, `webhook-deliveries/${it.delivery_id}/redeliver`, about, () => 'It will be sent again.');
  }
  /** @type {import('./list.js').Columns<Webhook>} */
  const endpointColumns = {
    Endpoint: (it) => h('code', {}, it.webhook_id),
    URL: (it) => text(it.url),
    State: (it) => (it.enabled ? badge('active') : badge('disabled', 'bad')),
    Events: (it) => it.events?.join(', ') || 'all',
  };
  const filters = [byStatus(['pending', 'delivered', 'failed'])];
  if (endpoints.length > 1) filters.push({ name: 'webhook_id', label: 'Endpoint', options: endpoints.map((it) => it.webhook_id) });
  const empty = 'No deliveries yet. POST /webhooks registers an endpoint.';
  return [
    heading('Webhooks'),
    endpoints.length > 0 && table(endpointColumns, endpoints),
    h('h2', {}, 'Deliveries'),
    await list({ path: 'webhook-deliveries', filters, columns, empty }, params),
  ];
}

/** @param {Anomaly} anomaly */
function details({ data }) {
  const rest = Object.entries(data).filter(([name]) => name !== 'key_id' && name !== 'address');
  return facts('details', Object.fromEntries(rest.map(([name, value]) => [name, text(typeof value === 'string' ? value : JSON.stringify(value))])));
}

/** @type {View} */
export async function anomalies(params) {
  /** @type {import('./list.js').Columns<Anomaly>} */
  const columns = {
    Time: (it) => time(it.timestamp),
    Kind: (it) => badge(it.type.replace('anomaly.', ''), 'bad'),
    Caller: (it) => stacked(h('code', {}, it.data.key_id), it.data.address),
    Details: details,
  };
  return [heading('Anomalies'), await list({ path: 'events', fixed: { type: 'anomaly.*' }, columns, empty: 'Nothing unusual has happened.' }, params)];
}
