// Top-ups or opening balances from a spreadsheet. Nothing is paid until its plan has been shown and confirmed.

import { request } from '../api.js';
import { actionButton } from '../dialog.js';
import { actions, button, facts, h, heading, notice, quiet, section, stacked, withQuery } from '../dom.js';
import { selectField } from '../fields.js';
import { listed, t } from '../language.js';
import { column, table } from '../list.js';
import { count, loadCurrencies, moneyTextWith } from '../money.js';
import { explain } from '../refusals.js';
import { LABELS, inFormWords, localeField, uploadForm } from './upload.js';

/** @typedef {(settled: Params) => void} CheckAgain */

/** @param {ImportTotals} totals */
const sums = (totals) => Object.entries(totals).map(([code, { amount, decimals }]) => moneyTextWith(amount, code, decimals));

/** @param {ImportTotals} totals */
const rowsIn = (totals) => Object.values(totals).reduce((sum, { rows }) => sum + rows, 0);

/** @param {NewWallets} wallets */
function examples({ examples: shown, count: all }) {
  const lines = shown.map(({ line, user_id, currency, resembles }) => {
    const wallet = `${t('Line {line}', { line: String(line) })}: “${user_id}” (${currency})`;
    return resembles ? `${wallet}. ${t('It may be meant for “{user}”.', { user: resembles })}` : wallet;
  });
  return all > shown.length ? [...lines, t('and {count} more', { count: all - shown.length })] : lines;
}

/** A question, with a button for each answer. @type {(doubt: ImportDoubt, settled: Params, checkAgain: CheckAgain) => Node} */
function question(doubt, settled, checkAgain) {
  /** @type {(label: string, answer: Params) => Node} */
  const option = (label, answer) => button(label, () => checkAgain({ ...settled, ...answer }));
  if (doubt.kind === 'new_wallets') {
    const asked = t('Users in the file who have no wallet: {count}. Check their ids, as a spreadsheet drops leading zeros.', { count: doubt.count });
    return notice('warn', stacked(asked, ...examples(doubt)), actions(option(t('Open these wallets'), { open_wallets: 'true' })));
  }
  if (doubt.kind === 'unit') {
    const { currency, decimals } = doubt;
    const [major, minor] = [moneyTextWith(25 * 10 ** decimals, currency, decimals), moneyTextWith(25, currency, decimals)];
    const answers = actions(option(`${LABELS['--unit major']}: ${major}`, { unit: 'major' }), option(`${t('Smallest units')}: ${minor}`, { unit: 'minor' }));
    return notice('warn', t('{currency} has decimals. What does 25 mean in this file?', { currency }), answers);
  }
  const name = doubt.kind === 'unknown_column' ? doubt.name : String(doubt.number);
  const ignore = option(t('Ignore this column'), { ignore_column: [...(settled.ignore_column ?? []), name] });
  return notice('warn', t('Column “{name}” is unknown, and may change what a row means.', { name }), actions(ignore));
}

/** @param {BadRow} row */
function fault(row) {
  const earlier = { line: String(row.first_line) };
  switch (row.code) {
    case 'unreadable':
      return stacked(t('A cell cannot be read.'), inFormWords(row.reason));
    case 'total_row':
      return t('“{user}” looks like a row of totals. Delete it.', { user: row.user_id });
    case 'repeated':
      return t('It repeats line {line}. Give each payment its own reference, or delete the copy.', earlier);
    case 'look_alike':
      return stacked(t('Its reference looks like another, which a spreadsheet may have changed.'), row.first_line && t('Line {line}', earlier));
    case 'imported_differently':
      return t('This was imported before, with other details.');
    default:
      return explain({ ...row, detail: inFormWords(row.reason) });
  }
}

/** @param {ImportPlan} plan */
function badRows({ bad_rows, bad_row_count }) {
  /** @type {Column<BadRow>[]} */
  const columns = [column(t('Line'), (row) => row.line), column(t('What is wrong'), fault)];
  return [
    notice('bad', t('Bad rows: {count}. Nothing can be imported until they are put right.', { count: bad_row_count })),
    table(columns, bad_rows),
    bad_row_count > bad_rows.length && quiet(t('and {count} more', { count: bad_row_count - bad_rows.length })),
  ];
}

/** @param {{ new: ImportTotals, already_imported: number, opened_wallets: number }} result */
function imported(result) {
  const rows = rowsIn(result.new);
  return notice(
    'good',
    stacked(
      rows > 0 ? t('Imported {amount}. Rows: {rows}.', { amount: listed(sums(result.new)), rows }) : t('Every row was already imported, so nothing more was paid.'),
      result.already_imported > 0 && `${t('Imported earlier')}: ${count(result.already_imported)}`,
      result.opened_wallets > 0 && `${t('New wallets')}: ${count(result.opened_wallets)}`,
    ),
  );
}

/** @type {(file: File, query: Params, plan: ImportPlan) => Action} */
const pay = (file, query, plan) => ({
  title: t('Import {name}', { name: file.name }),
  about: [t('This pays {amount} into wallets. Rows: {rows}.', { amount: listed(sums(plan.new)), rows: rowsIn(plan.new) })],
  verb: t('Import'),
  call: () => ({ method: 'POST', path: withQuery('imports', { ...query, plan_id: plan.plan_id }), body: file }),
  done: imported,
});

/** @type {(file: File, values: Values, checkAgain: CheckAgain, settled: Params) => Promise<Child[]>} */
async function showPlan(file, values, checkAgain, settled) {
  const query = { ...values, ...settled };
  /** @type {ImportPlan} */
  const plan = await request({ method: 'POST', path: withQuery('imports/plan', query), body: file });
  await loadCurrencies();
  const rows = rowsIn(plan.new);
  const isUnitKnown = plan.doubts.every(({ kind }) => kind !== 'unit');
  const asksAboutWallets = plan.doubts.some(({ kind }) => kind === 'new_wallets');
  const totals = facts('card figures totals', [
    [t('To pay'), h('div', { class: 'money' }, ...sums(plan.new).map((sum) => h('div', {}, sum)), rows === 0 && '0')],
    [t('Rows to pay'), count(rows)],
    [t('Imported earlier'), count(plan.already_imported)],
    [t('New wallets'), stacked(count(plan.new_wallets.count), ...(asksAboutWallets ? [] : examples(plan.new_wallets)))],
    [t('Ignored columns'), settled.ignore_column && listed([settled.ignore_column].flat())],
  ]);
  return [
    section(t('Plan. Nothing is paid yet'), isUnitKnown && totals),
    ...plan.doubts.map((doubt) => question(doubt, settled, checkAgain)),
    ...(plan.bad_row_count > 0 ? badRows(plan) : []),
    plan.plan_id && rows === 0 && notice('info', t('The file has nothing new to import.')),
    plan.plan_id && rows > 0 && actions(actionButton(t('Import'), () => pay(file, query, plan), 'primary')),
  ];
}

/** @type {View} */
export async function importing() {
  const kinds = selectField(t('The rows are'), 'opening_balances', [['', t('Top-ups')], ['true', t('Opening balances from another system')]]);
  return [
    heading(t('Import')),
    quiet(t('Top-ups need the columns user_id, amount and reference. Opening balances need user_id and balance. No row is ever paid twice.')),
    ...uploadForm([kinds, localeField()], showPlan),
  ];
}
