// Webhook endpoints, and the log of deliveries.

import { get, ifUnchanged, may } from '../api.js';
import { actionButton, secretOnce } from '../dialog.js';
import { actions, badge, emptyCard, heading, notice, section, stacked, text } from '../dom.js';
import { field } from '../fields.js';
import { t } from '../language.js';
import { shortId } from '../links.js';
import { buttons, column, list, numbers, table } from '../list.js';
import { time, timeText } from '../time.js';
import { choices, wordBadge } from '../words.js';

/** @param {Webhook} [endpoint] */
const endpointFields = (endpoint) => [
  field(t('URL'), 'url', { type: 'url', required: true, value: endpoint?.url }),
  field(t('Events (optional)'), 'events', { value: endpoint?.events?.join(', '), autocapitalize: 'none' }, t('Such as “intent.*, job.failed”. Left empty, it gets all events.')),
];

/** @param {Values} values */
const endpointBody = ({ url, events }) => ({ url, events: events.match(/[^\s,]+/g) });

/** @param {Webhook} endpoint */
const pathOf = ({ webhook_id }) => `webhooks/${webhook_id}`;

/** These calls have no idempotency key, so a repeat cannot tell whether the first was done. */
const ifLost = t('Look at the list before you try again.');

/** @returns {Action} */
const addEndpoint = () => ({
  title: t('Add an endpoint'),
  verb: t('Add'),
  fields: endpointFields(),
  call: (values) => ({ method: 'POST', path: 'webhooks', body: endpointBody(values) }),
  done: ({ secret }) => secretOnce(t('Your app checks each delivery with it.'), secret),
  ifLost: t('If the endpoint is in the list, delete it and add it again, because its secret is lost.'),
});

/** @type {(shown: Webhook) => Promise<Action>} */
async function editEndpoint(shown) {
  const opened = await get(pathOf(shown));
  return {
    title: t('Edit the endpoint'),
    verb: t('Save'),
    fields: endpointFields(opened),
    call: (values) => ({ method: 'PATCH', path: pathOf(shown), headers: ifUnchanged(opened), body: endpointBody(values) }),
    done: () => t('The endpoint is saved.'),
    ifLost,
  };
}

/** @type {(endpoint: Webhook, enabled: boolean) => Action} */
const setEnabled = (endpoint, enabled) => ({
  title: enabled ? t('Enable the endpoint') : t('Disable the endpoint'),
  about: [endpoint.url, t('A disabled endpoint gets nothing. When it is enabled, it gets the events that waited. Deliveries that have failed are sent only if you redeliver them.')],
  verb: enabled ? t('Enable') : t('Disable'),
  call: () => ({ method: 'PATCH', path: pathOf(endpoint), headers: ifUnchanged(endpoint), body: { enabled } }),
  done: () => (enabled ? t('The endpoint is enabled.') : t('The endpoint is disabled.')),
  ifLost,
});

/** @type {(endpoint: Webhook) => Action} */
const deleteEndpoint = (endpoint) => ({
  title: t('Delete the endpoint'),
  about: [endpoint.url, notice('warn', `${t('This cannot be undone.')} ${t('Its deliveries are deleted too, sent or not.')}`)],
  verb: t('Delete'),
  dangerous: true,
  call: () => ({ method: 'DELETE', path: pathOf(endpoint) }),
  done: () => t('The endpoint is deleted.'),
  ifLost,
});

/** @type {(delivery: Delivery) => Action} */
const redeliver = ({ delivery_id, event_id }) => ({
  title: t('Redeliver {id}', { id: event_id }),
  about: [t('The endpoint gets the event again, with the same id.')],
  verb: t('Redeliver'),
  call: () => ({ method: 'POST', path: `webhook-deliveries/${delivery_id}/redeliver` }),
  done: ({ next_attempt_at }) => t('It is queued, to be sent from {time}.', { time: timeText(next_attempt_at) }),
});

/** @param {Webhook} endpoint */
function health({ enabled, paused_until, failing_since }) {
  if (!enabled) return badge(t('disabled'), 'bad');
  const since = failing_since && t('since {time}', { time: timeText(failing_since) });
  if (paused_until) return stacked(badge(t('paused'), 'warn'), t('until {time}', { time: timeText(paused_until) }));
  return since ? stacked(badge(t('failing'), 'bad'), since) : badge(t('active'), 'good');
}

/** @type {Column<Webhook>[]} */
const ENDPOINT_COLUMNS = [
  column(t('Endpoint'), (it) => stacked(text(it.url), shortId(it.webhook_id))),
  column(t('Status'), health),
  column(t('Events'), (it) => it.events?.join(', ') || t('all')),
  buttons((it) => [
    actionButton(t('Edit'), () => editEndpoint(it)),
    actionButton(it.enabled ? t('Disable') : t('Enable'), () => setEnabled(it, !it.enabled)),
    actionButton(t('Delete'), () => deleteEndpoint(it)),
  ]),
];

/** @param {Delivery} delivery */
function lastTry({ last_status_code: status, last_error }) {
  return status ? t('It answered {status}.', { status }) : text(last_error);
}

/** @type {View} */
export async function webhooks(params) {
  /** Only admins may see the URLs. @type {Webhook[]} */
  const endpoints = may('admin') ? (await get('webhooks')).data : [];
  /** @type {Column<Delivery>[]} */
  const columns = [
    column(t('Event'), (it) => stacked(it.event_type, shortId(it.event_id), time(it.event_at))),
    column(t('Endpoint'), (it) => text(endpoints.find(({ webhook_id }) => webhook_id === it.webhook_id)?.url ?? it.webhook_id)),
    column(t('Status'), (it) => stacked(wordBadge(it.status), lastTry(it), it.next_attempt_at && t('Next try: {time}', { time: timeText(it.next_attempt_at) }))),
    numbers(t('Tries'), (it) => it.attempts),
  ];
  if (may('admin')) columns.push(buttons((it) => [actionButton(t('Redeliver'), () => redeliver(it))]));

  /** @type {Filter[]} */
  const filters = [{ name: 'status', label: t('Status'), any: t('Any status'), options: choices(['pending', 'delivered', 'failed']) }];
  if (endpoints.length > 1) {
    filters.push({ name: 'webhook_id', label: t('Endpoint'), any: t('Any endpoint'), options: endpoints.map((it) => [it.webhook_id, it.url]) });
  } else if (params.has('webhook_id')) {
    filters.push({ name: 'webhook_id', label: t('Endpoint') });
  }
  return [
    heading(t('Webhooks'), actions(may('admin') && actionButton(t('Add an endpoint'), addEndpoint, 'primary'))),
    may('admin') && (endpoints.length > 0 ? table(ENDPOINT_COLUMNS, endpoints) : emptyCard(t('No endpoints yet.'))),
    section(t('Deliveries'), await list({ path: 'webhook-deliveries', filters, columns, empty: t('No deliveries yet.') }, params)),
  ];
}
