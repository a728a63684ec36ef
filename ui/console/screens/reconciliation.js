// Comparing a gateway's report or a bank's statement with the ledger, and settling what differs.

import { get, may, request, segment } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, badge, facts, h, heading, link, notice, quiet, section, stacked, text, withQuery } from '../dom.js';
import { DATE, currencyField, field, idField, onlyWhen, selectField } from '../fields.js';
import { listed, t } from '../language.js';
import { keyName, notificationLink, searchLink, transactionLink } from '../links.js';
import { buttons, column, list, numbers, table } from '../list.js';
import { count, loadCurrencies, money, moneyText } from '../money.js';
import { checkRange, dayAfter, time, timeText } from '../time.js';
import { choices, say, wordBadge } from '../words.js';
import { LABELS, localeField, uploadForm } from './upload.js';

const GATEWAYS = choices(['midtrans', 'xendit', 'stripe', 'other']);
const LATEST_RUNS = '5';

/** @type {Record<string, string>} */
const KINDS = {
  missing_in_ledger: t('In the file, but not in the ledger'),
  missing_in_file: t('In the ledger, but not in the file'),
  amount_differs: t('The amounts differ'),
  duplicate: t('Twice in the file'),
};

/** @type {(difference: Difference) => Action} */
const explainAway = ({ difference_id, kind }) => ({
  title: t('Settle with a note'),
  about: [KINDS[kind], t('This moves no money, and cannot be undone.')],
  verb: t('Settle'),
  fields: [field(t('Why it stands, or how it was put right'), 'note', { required: true, maxlength: 255 })],
  call: ({ note }) => ({ method: 'POST', path: `differences/${difference_id}/settle`, body: { note } }),
  // A colleague may have settled it first, so this repeats the server's note and not the form's.
  done: ({ note, settled_as }) => (note ? t('It is settled with the note “{note}”.', { note }) : t('It was already settled: {how}.', { how: say(settled_as) })),
});

/**
 * Only the server's sentence says where a row's twin is, or why a missing payment is not held.
 * @type {(difference: Difference) => Child}
 */
const serversNote = ({ kind, notification_id, detail }) =>
  (kind === 'duplicate' || (kind === 'missing_in_ledger' && !notification_id)) && text(t('The server says: {detail}', { detail }));

/** @param {boolean} isSaved */
function differenceColumns(isSaved) {
  /** @type {Column<Difference>[]} */
  const columns = [
    column(t('Difference'), (it) =>
      stacked(
        KINDS[it.kind],
        `${say(it.gateway)}, ${it.item === 'refund' ? t('refund') : t('payment')}`,
        it.line && t('Line {line}', { line: String(it.line) }),
        serversNote(it),
      ),
    ),
    column(t('Concerns'), (it) =>
      stacked(it.payment_id && searchLink(it.payment_id), it.intent_id && searchLink(it.intent_id), it.transaction_id && transactionLink(it.transaction_id)),
    ),
    numbers(t('In the file'), (it) => it.file_amount !== null && money(it.file_amount, it.file_currency ?? it.currency)),
    numbers(t('In the ledger'), (it) => it.ledger_amount !== null && money(it.ledger_amount, it.currency)),
  ];
  if (!isSaved) return columns;
  columns.push(column(t('Status'), (it) => stacked(wordBadge(it.settled_as ?? it.status), text(it.note), it.notification_id && notificationLink(it.notification_id))));
  if (may('admin')) columns.push(buttons((it) => [it.status === 'open' && actionButton(t('Settle'), () => explainAway(it))]));
  return columns;
}

/** @type {(run: Run) => Child[]} */
function findings(run) {
  const fees = Object.entries(run.fees).map(([currency, units]) => moneyText(units, currency));
  const differences = run.differences ?? [];
  return [
    run.from && run.to && quiet(t('It covers {from} up to {to}.', { from: timeText(run.from), to: timeText(run.to) })),
    facts('card figures totals', [
      [t('Rows'), count(run.rows)],
      [t('Payments that agree'), count(run.matched)],
      [t('Refunds that agree'), count(run.matched_refunds)],
      [t('Unpaid or other rows'), count(run.skipped)],
      [t('Credits that may be in another file'), run.undecided > 0 && count(run.undecided)],
      [t('Gateway fees'), fees.length > 0 && listed(fees)],
    ]),
    differences.length > 0 ? table(differenceColumns(run.reconciliation_id !== null), differences) : notice('good', t('No difference is open.')),
  ];
}

/** @type {(file: File, query: Params) => Action} */
const save = (file, query) => ({
  title: t('Save the comparison of {name}', { name: file.name }),
  about: [t('No money moves. Its differences are kept until they are settled, and each links to its notification if a payment waits to be applied.')],
  verb: t('Save'),
  call: () => ({ method: 'POST', path: withQuery('reconciliations', query), body: file }),
  done({ reconciliation_id: id }) {
    location.hash = withQuery('reconciliation', { id });
    return t('The comparison is saved.');
  },
});

/** @type {(file: File, values: Values) => Promise<Child[]>} */
async function preview(file, values) {
  checkRange(values.from, values.to);
  const query = { ...values, to: values.to && dayAfter(values.to), name: file.name };
  const run = await request({ method: 'POST', path: withQuery('reconciliations', { ...query, dry_run: 'true' }), body: file });
  await loadCurrencies();
  return [h('h2', {}, t('Result. Nothing is saved yet')), ...findings(run), actions(actionButton(t('Save'), () => save(file, query), 'primary'))];
}

/** @type {View} */
export async function reconcile() {
  const fields = [
    selectField(t('Whose file it is'), 'gateway', GATEWAYS),
    field(t('First day'), 'from', DATE),
    field(t('Last day'), 'to', DATE),
    localeField(),
    currencyField(),
    onlyWhen(
      'gateway',
      'other',
      field(LABELS['--id-column'], 'id_column', { required: true }),
      field(LABELS['--amount-column'], 'amount_column', { required: true }),
      field(LABELS['--date-column'], 'date_column'),
      field(t('Fee column (optional)'), 'fee_column'),
      field(LABELS['--status-column'], 'status_column'),
      field(LABELS['--paid-status'], 'paid_status'),
      idField(t('Source (optional)'), 'source', {}, t('Compare only the top-ups that have this source.')),
    ),
  ];
  const about = quiet(t('A file never moves money. Give the days that you downloaded, or a day that is missing at either end goes unnoticed.'));
  return [heading(t('Compare a file')), about, ...uploadForm(fields, preview)];
}

/** @type {Column<Run>[]} */
const RUN_COLUMNS = [
  column(t('File'), (it) => stacked(link(text(it.name ?? it.reconciliation_id), 'reconciliation', { id: it.reconciliation_id }), say(it.gateway))),
  column(t('Compared'), (it) => stacked(time(it.ran_at), text(keyName(it.key_id)))),
  numbers(t('Payments that agree'), (it) => count(it.matched)),
  numbers(t('Open differences'), (it) => badge(count(it.open), it.open > 0 ? 'bad' : 'good')),
];

/** @type {View} */
export async function reconciliations(params) {
  const title = heading(t('Reconciliation'), actions(may('admin') && h('a', { class: 'primary', href: '#reconcile' }, t('Compare a file'))));
  if (params.has('runs')) return [title, await list({ path: 'reconciliations', columns: RUN_COLUMNS, empty: t('No file has been compared yet.') }, params)];
  /** @type {Filter[]} */
  const filters = [
    { name: 'status', label: t('Status'), any: t('Any status'), options: choices(['open', 'settled']), initial: 'open' },
    { name: 'gateway', label: t('Gateway'), any: t('Any gateway'), options: GATEWAYS },
  ];
  const source = { path: 'differences', filters, columns: differenceColumns(true), empty: t('No difference is open.') };
  const [runs, differences] = await Promise.all([get('reconciliations', { limit: LATEST_RUNS }), list(source, params)]);
  return [
    title,
    runs.data.length > 0 && section(t('Latest files'), table(RUN_COLUMNS, runs.data), link(t('Show all'), 'reconciliations', { runs: 'all' })),
    section(t('Differences'), differences),
  ];
}

/** @type {View} */
export async function reconciliation(params) {
  /** @type {Run} */
  const run = await get(`reconciliations/${segment(params.get('id') ?? '')}`);
  await loadCurrencies();
  return [heading(text(run.name ?? run.reconciliation_id), badge(say(run.gateway)), time(run.ran_at)), ...findings(run)];
}
