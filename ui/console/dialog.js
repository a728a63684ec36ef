// Every change goes through one dialog, which sends it once and says what became of it.

import { session } from './api.js';
import { actions, button, fill, h, notice, quiet, toast } from './dom.js';
import { attempt, cancel, doubt, inquire, isOperation } from './doubt.js';
import { checkbox, refresh, valuesOf } from './fields.js';
import { t } from './language.js';
import { failure, messageOf } from './refusals.js';

/** After these refusals the form describes the past, so it cannot be sent again. */
const OUTDATED = ['version_mismatch', 'refund_outdated', 'notification_closed', 'plan_mismatch', 'import_not_ready', 'import_interrupted'];

/**
 * @typedef {import('./api.js').Call} Call
 * @typedef {import('./api.js').Refusal} Refusal
 * @typedef {import('./doubt.js').Outcome} Outcome
 * @typedef {object} Action
 * @property {string} title
 * @property {string} verb The button's label.
 * @property {Child[]} [about] Paragraphs above the fields.
 * @property {boolean} [dangerous]
 * @property {Child[]} [fields]
 * @property {(values: Values) => Promise<string | undefined>} [caution] A statement that must be ticked for these values.
 * @property {(values: Values) => Call | Promise<Call>} call
 * @property {(answer: any) => string | Node} done A string is shown in passing. A node stays until it is closed.
 * @property {string} [ifLost] For a call that must not be repeated: what to do when its answer is lost.
 */

const reloadPage = () => dispatchEvent(new Event('changed'));

class Dialog {
  /** What was sent and has no answer yet. @type {Call | undefined} */
  sent;
  isBusy = false;
  life = session.life.signal;
  inputs = h('fieldset');
  caution = h('div', { class: 'notice warn' });
  message = h('div');
  buttons = actions();
  form = h('form', { onsubmit: (/** @type {Event} */ event) => this.submit(event) });
  element = h('dialog', { 'aria-labelledby': 'dialog-title' }, this.form);

  /** @param {Action} action */
  constructor(action) {
    // The last result must not be read as this dialog's.
    toast('');
    this.action = action;
    this.title = h('h2', { id: 'dialog-title' }, action.title);
    const about = (action.about ?? []).map((paragraph) => (typeof paragraph === 'string' ? quiet(paragraph) : paragraph));
    fill(this.inputs, ...(action.fields ?? []), this.caution);
    fill(this.form, this.title, ...about, this.inputs, this.message, this.buttons);
    this.form.addEventListener('input', ({ target }) => {
      if (!this.caution.contains(/** @type {Node} */ (target))) fill(this.caution);
      refresh(this.form);
    });
    this.element.addEventListener('keydown', (event) => this.pressEnter(event));
    this.element.addEventListener('cancel', (event) => this.isBusy && event.preventDefault());
    this.element.addEventListener('close', () => this.remove());
    refresh(this.form);
    this.offerForm();
  }

  remove() {
    if (this.element.open) return;
    this.element.remove();
    // The button that opened it is gone if the page was reloaded behind it.
    if (document.activeElement === document.body) document.querySelector('main')?.focus({ preventScroll: true });
  }

  /** Enter confirms from any field. A key that is held down confirms nothing. @param {KeyboardEvent} event */
  pressEnter(event) {
    if (event.key !== 'Enter' || event.isComposing) return;
    const isOnField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.repeat || isOnField) event.preventDefault();
    if (isOnField && !event.repeat) this.form.requestSubmit();
  }

  /** Shows the dialog with these buttons, and puts the focus on the last. @param {...(HTMLButtonElement | false)} buttons */
  offer(...buttons) {
    fill(this.buttons, ...buttons);
    // An answer must be seen even if its dialog was closed meanwhile.
    if (!this.element.open) document.body.appendChild(this.element).showModal();
    /** @type {HTMLElement} */ (this.buttons.lastChild).focus();
  }

  /** @param {string} label */
  confirmButton(label) {
    // The second half of a double click on whatever opened the dialog must not confirm it.
    const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault();
    return h('button', { class: this.action.dangerous ? 'danger' : 'primary', onclick }, label);
  }

  offerForm() {
    this.sent = undefined;
    this.inputs.disabled = false;
    this.offer(button(t('Cancel'), () => this.element.close()), this.confirmButton(this.action.verb));
    const controls = [...this.inputs.querySelectorAll('input, select')];
    /** @type {HTMLElement | undefined} */ (controls.find((control) => control.checkVisibility()))?.focus();
  }

  /** @param {Call} sent @param {Refusal} [error] */
  offerToSettle(sent, error) {
    const cause = error ? `${messageOf(error)} ${t('Even so, this may have been done.')}` : t('No answer came, so this may have been done.');
    if (this.action.ifLost) return this.finish(notice('warn', `${cause} ${this.action.ifLost}`));
    this.inputs.disabled = true;
    const advice = isOperation(sent)
      ? t('Sending it again does it at most once. Calling it off makes sure that it is not done, unless it already is.')
      : t('It is safe to send it again.');
    fill(this.message, notice('warn', `${cause} ${advice}`));
    this.offer(
      button(t('Later'), () => this.element.close()),
      isOperation(sent) && button(t('Call it off'), () => this.follow(sent, cancel(sent))),
      this.confirmButton(t('Send again')),
    );
  }

  /** @param {Node} result */
  finish(result) {
    fill(this.form, this.title, result, this.buttons);
    const close = h('button', { type: 'button', class: 'primary' }, t('Close'));
    close.addEventListener('click', (event) => event.detail > 1 || this.element.close());
    this.offer(close);
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    this.isBusy = this.inputs.disabled = isBusy;
    for (const each of this.buttons.querySelectorAll('button')) each.disabled = isBusy;
  }

  /** @param {Event} event */
  async submit(event) {
    event.preventDefault();
    if (this.isBusy) return;
    if (this.sent) return this.follow(this.sent, attempt(this.sent, true));
    const values = valuesOf(this.form);
    fill(this.message);
    this.setBusy(true);
    try {
      const caution = !values.is_sure && (await this.action.caution?.(values));
      const call = !caution && (await this.action.call(values));
      if (call && this.element.open) return this.follow(call, attempt(call, false));
      if (caution) fill(this.caution, checkbox(caution, 'is_sure', { required: true }));
    } catch (error) {
      fill(this.message, failure(error));
    }
    this.setBusy(false);
    if (!this.element.open) return;
    this.offerForm();
    this.caution.querySelector('input')?.focus();
  }

  /** @param {Call} sent @param {Promise<Outcome>} pending */
  async follow(sent, pending) {
    this.sent = sent;
    this.setBusy(true);
    const outcome = await pending;
    if (this.life.aborted) return;
    this.setBusy(false);
    if (outcome.state === 'done') this.succeed(this.action.done(outcome.answer));
    else if (outcome.state === 'refused') this.refuse(outcome.error);
    else if (outcome.state === 'cancelled') this.finish(notice('info', t('It was cancelled, and nothing was done.')));
    else this.offerToSettle(sent, outcome.error);
    reloadPage();
  }

  /** @param {string | Node} result */
  succeed(result) {
    if (typeof result !== 'string') return this.finish(result);
    this.element.close();
    toast(result);
  }

  /** @param {Refusal} error */
  refuse(error) {
    if (OUTDATED.includes(error.problem.code)) return this.finish(failure(error));
    fill(this.message, failure(error));
    // The server remembers a refusal under its key, so the next try is a new call.
    this.offerForm();
  }
}

/** A doubt whose own dialog is gone, so there is no form to go back to. */
class DoubtDialog extends Dialog {
  /** @param {import('./doubt.js').Operation} sent */
  constructor(sent) {
    super({ title: sent.summary, verb: t('Send again'), call: () => sent, done: () => notice('good', t('This was done. Do not enter it again.')) });
    this.follow(sent, inquire(sent));
  }

  /** @param {Refusal} error */
  refuse(error) {
    this.finish(failure(error));
  }
}

const isOneOpen = () => document.querySelector('dialog[open]') !== null;

/** Brings up the change whose answer never came, if there is one. */
export function settleDoubt() {
  const sent = doubt();
  if (sent && !isOneOpen()) new DoubtDialog(sent);
}

/**
 * Opens a dialog, unless an earlier change must be settled first.
 * @param {() => Action | Promise<Action>} prepare Reads afresh whatever the dialog will show or rely on.
 */
export async function ask(prepare) {
  if (doubt()) return settleDoubt();
  const { signal } = session.life;
  try {
    const action = await prepare();
    if (!signal.aborted && !isOneOpen()) new Dialog(action);
  } catch (error) {
    if (signal.aborted || isOneOpen()) return;
    const nothing = { title: t('Nothing was done'), verb: '', call: () => Promise.reject(error), done: () => '' };
    new Dialog(nothing).finish(failure(error));
    reloadPage();
  }
}

/** A button that opens a dialog. @type {(label: string, prepare: () => Action | Promise<Action>, look?: string) => Node} */
export const actionButton = (label, prepare, look) => button(label, () => ask(prepare), look);

/** Stops an action that was chosen from a page that is out of date. @param {boolean} isCurrent */
export function checkCurrent(isCurrent) {
  if (!isCurrent) throw new Error(t('Someone changed this after the page was loaded. The page now shows the latest, so look again before you act.'));
}

/** @type {(advice: string, secret: string) => Node} */
export const secretOnce = (advice, secret) =>
  h('section', {}, h('pre', { class: 'secret' }, secret), notice('warn', `${t('Copy this secret now. It is never shown again.')} ${advice}`));
