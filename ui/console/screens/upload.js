// A form that takes a spreadsheet, and shows what it would do before anything is done.

import { Refusal, isRefusal } from '../api.js';
import { actions, fill, h, notice, quiet, stacked } from '../dom.js';
import { field, refresh, selectField, valuesOf } from '../fields.js';
import { t } from '../language.js';
import { failure } from '../refusals.js';

/** The server names its command's flags. These are the same choices in the form. @type {Record<string, string>} */
export const LABELS = {
  '--locale id': t('Indonesian: 10.000, 31/12/2027'),
  '--locale en': t('English: 10,000'),
  '--unit major': t('Whole units'),
  '--status-column': t('Status column (optional)'),
  '--paid-status': t('Statuses that mean paid'),
  '--id-column': t('Reference column'),
  '--amount-column': t('Amount column'),
  '--date-column': t('Date column (optional)'),
};

/** @param {string} reason */
export const inFormWords = (reason) =>
  Object.entries(LABELS).reduce((words, [flag, label]) => words.replaceAll(`give ${flag}`, `choose ${flag}`).replaceAll(flag, `“${label}”`), reason);

export const localeField = () =>
  selectField(t('How it writes numbers and dates'), 'locale', [['', t('Stop if it is unclear')], ['id', LABELS['--locale id']], ['en', LABELS['--locale en']]]);

/** @param {unknown} error */
function uploadFailure(error) {
  if (!(error instanceof Refusal) || !isRefusal(error, 'unreadable_file')) return failure(error);
  /** @type {{ line: number, reason: string }[] | undefined} */
  const lines = error.problem.lines;
  const reasons = lines?.map(({ line, reason }) => `${t('Line {line}', { line: String(line) })}: ${reason}`) ?? [error.problem.detail];
  return notice('bad', stacked(t('The file cannot be read, so nothing was done.'), ...reasons.map(inFormWords)));
}

/**
 * Shows what `check` makes of the file, and takes that away when the form changes.
 * @param {Child[]} fields
 * @param {(file: File, values: Values, checkAgain: (settled: Params) => void, settled: Params) => Promise<Child[]>} check
 *   `settled` holds the answers that were given to `checkAgain` for this form.
 */
export function uploadForm(fields, check) {
  const chooser = field(t('CSV file'), 'file', { type: 'file', required: true, accept: '.csv,.tsv,.txt,text/csv' });
  const form = h('form', { class: 'card upload' }, h('div', { class: 'pairs' }, chooser, ...fields), actions(h('button', { class: 'primary' }, t('Check the file'))));
  const results = h('section');
  let latest = 0;

  /** @param {Params} settled */
  async function run(settled) {
    const turn = ++latest;
    fill(results, quiet(t('Checking…')));
    try {
      const content = await check(await snapshot(), valuesOf(form), run, settled);
      if (turn === latest) fill(results, ...content);
    } catch (error) {
      if (turn === latest) fill(results, uploadFailure(error));
    }
  }

  /** What is sent later must be what was checked, even if the file on disk changes. */
  async function snapshot() {
    const file = /** @type {File} */ (new FormData(form).get('file'));
    try {
      return new File([await file.arrayBuffer()], file.name);
    } catch {
      throw new Error(t('The file has changed or moved. Choose it again.'));
    }
  }

  form.addEventListener('input', () => {
    latest += 1;
    fill(results);
    refresh(form);
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    run({});
  });
  refresh(form);
  return [form, results];
}
