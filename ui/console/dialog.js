// Every change goes through one dialog, which gives it one idempotency key however often it is sent.

import { Refusal, parse, send } from './api.js';
import { actions, button, fill, h, messageOf, toast } from './dom.js';
import { currencies, moneyText, readAmount } from './money.js';

const UNSETTLED = 'sekali.unsettled';

/**
 * @typedef {import('./api.js').Call} Call
 * @typedef {Record<string, string>} Values
 * @typedef {object} Action
 * @property {string} title
 * @property {string} verb The button's label.
 * @property {string} [about]
 * @property {boolean} [dangerous]
 * @property {Child[]} [fields]
 * @property {(values: Values) => Call} call
 * @property {(answer: any) => string} done What to tell the user.
 */

/** @type {(label: string, name: string, attributes?: Record<string, unknown>, ...notes: Child[]) => Node} */
export const field = (label, name, attributes, ...notes) =>
  h('div', {}, h('label', {}, label, h('input', { name, autocomplete: 'off', ...attributes })), ...notes);

/** @type {(label: string, name: string, checked: boolean) => Node} */
export const checkbox = (label, name, checked) =>
  h('label', { class: 'check' }, h('input', { name, type: 'checkbox', checked }), label);

export function currencyField() {
  const options = currencies.map(({ code }) => h('option', {}, code));
  return h('label', { hidden: options.length < 2 }, 'Currency', h('select', { name: 'currency' }, ...options));
}

/**
 * An amount, read back as it will be sent. Without `currency`, it takes the form's currency field.
 * @type {(label: string, name: string, options: { currency?: string, value?: string, required?: boolean }) => Node}
 */
export const amountField = (label, name, { currency = '', value, required = true }) =>
  field(label, name, { value, required, inputmode: 'decimal' }, h('output', { 'data-of': name, 'data-currency': currency }));

/** @param {HTMLFormElement} form */
const valuesOf = (form) => /** @type {Values} */ (Object.fromEntries(new FormData(form)));

/** @param {HTMLFormElement} form */
function readBack(form) {
  const values = valuesOf(form);
  for (const output of form.querySelectorAll('output')) {
    const [entry, currency] = [values[output.dataset.of ?? ''], output.dataset.currency || values.currency];
    try {
      output.value = entry ? moneyText(readAmount(entry, currency), currency) : currency;
    } catch (error) {
      output.value = messageOf(error);
    }
  }
}

/** `crypto.randomUUID` is missing on plain HTTP. */
const newKey = () => `console-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;

/** Whether an error proves that nothing was done. After a lost answer, a refused key proves nothing. @param {unknown} error */
const isFinal = (error) => error instanceof Refusal && error.status < 500 && ![401, 403, 408, 429].includes(error.status);

/** @param {Action} action */
export function ask(action) {
  if (!resumeUnsettled()) open(action);
}

/** Offers again a change whose answer never came, before anyone can enter it a second time. */
export function resumeUnsettled() {
  const stored = sessionStorage.getItem(UNSETTLED);
  if (!stored) return false;
  const { title, call } = /** @type {{ title: string, call: Call }} */ (JSON.parse(stored));
  const about = 'The answer to this never came, so it may have been done. Sending it again does it at most once.';
  const forget = () => {
    sessionStorage.removeItem(UNSETTLED);
    document.querySelector('dialog')?.close();
  };
  const fields = [h('pre', {}, `${call.method} /${call.path}\n${JSON.stringify(call.body ?? {}, null, 2)}`), button('Forget it', forget)];
  open({ title, about, fields, verb: 'Send again', call: () => call, done: () => 'Done, once.' });
  return true;
}

/** @param {Action} action */
function open({ title, verb, about, dangerous, fields = [], call, done }) {
  if (document.querySelector('dialog[open]')) return;
  const inputs = h('fieldset', {}, ...fields);
  const failure = h('p', { class: 'problem', role: 'alert' });
  // The second half of a double click on whatever opened the dialog must not confirm it.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault();
  const confirm = h('button', { class: dangerous ? 'danger' : 'primary', onclick }, verb);
  const buttons = actions(button('Cancel', () => dialog.close()), confirm);
  const form = h('form', { onsubmit: submit, oninput: () => readBack(form) });
  fill(form, h('h2', { id: 'dialog-title' }, title), about && h('p', { class: 'quiet' }, about), inputs, failure, buttons);
  const dialog = h('dialog', { 'aria-labelledby': 'dialog-title', onclose: () => dialog.remove() }, form);
  /** What was sent and not yet answered. @type {Call | undefined} */
  let unsettled;

  function settle() {
    unsettled = undefined;
    sessionStorage.removeItem(UNSETTLED);
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (confirm.disabled) return;
    try {
      if (!unsettled) {
        const wanted = call(valuesOf(form));
        unsettled = { ...wanted, headers: { 'Idempotency-Key': newKey(), ...wanted.headers } };
        sessionStorage.setItem(UNSETTLED, JSON.stringify({ title, call: unsettled }));
      }
      confirm.disabled = inputs.disabled = true;
      const answer = await parse(await send(unsettled));
      settle();
      dialog.close();
      toast(done(answer));
      dispatchEvent(new Event('changed'));
    } catch (error) {
      // The server remembers a refusal under its key, so the next try needs a new one.
      if (isFinal(error)) settle();
      const advice = unsettled ? ' It may have been done. Sending it again does it at most once.' : '';
      fill(failure, messageOf(error) + advice);
      if (!dialog.open) toast(messageOf(error) + advice);
      fill(confirm, unsettled ? 'Send again' : verb).disabled = false;
      inputs.disabled = Boolean(unsettled);
      (unsettled ? confirm : (inputs.querySelector('input') ?? confirm)).focus();
    }
  }

  document.body.append(dialog);
  readBack(form);
  dialog.showModal();
}
