// The parts of a form, and reading one.

import { h } from './dom.js';
import { t } from './language.js';
import { currencyChoices, moneyText, readAmount } from './money.js';
import { messageOf } from './refusals.js';

/** @typedef {Record<string, unknown>} Attributes */

export const DATE = { type: 'date', min: '2000-01-01', max: '2998-12-31' };
export const WHOLE_NUMBER = { inputmode: 'numeric', pattern: '\\s*\\d+\\s*' };

/** @type {(label: string, name: string, attributes?: Attributes, note?: Child) => HTMLElement} */
export function field(label, name, attributes, note) {
  const input = h('input', { name, autocomplete: 'off', ...attributes });
  return h('div', {}, h('label', {}, label, input), typeof note === 'string' ? h('small', {}, note) : note);
}

/** A phone's keyboard must not capitalise or correct an id. @type {(label: string, name: string, attributes?: Attributes, note?: Child) => HTMLElement} */
export const idField = (label, name, attributes, note) =>
  field(label, name, { maxlength: 128, autocapitalize: 'none', autocorrect: 'off', spellcheck: 'false', ...attributes }, note);

/** @type {(label: string, name: string, attributes?: Attributes) => HTMLElement} */
export const checkbox = (label, name, attributes) =>
  h('label', { class: 'check' }, h('input', { name, type: 'checkbox', ...attributes }), label);

/** @type {(name: string, options: Choice[], chosen?: string | null, attributes?: Attributes) => HTMLElement} */
export const select = (name, options, chosen, attributes) =>
  h('select', { name, ...attributes }, ...options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/** @type {(label: string, name: string, options: Choice[], chosen?: string | null) => HTMLElement} */
export const selectField = (label, name, options, chosen) => h('label', {}, label, select(name, options, chosen, { 'aria-label': label }));

export function currencyField() {
  const options = currencyChoices();
  return h('div', { hidden: options.length < 2 }, selectField(t('Currency'), 'currency', options));
}

/**
 * An amount, read back as it will be sent. Without `currency`, it takes the form's currency field.
 * @type {(label: string, name: string, options?: { currency?: string, value?: string, required?: boolean }) => HTMLElement}
 */
export const amountField = (label, name, { currency = '', value, required = true } = {}) =>
  field(label, name, { value, required, inputmode: 'decimal' }, h('output', { 'data-of': name, 'data-currency': currency }));

/** @param {boolean} required */
export const referenceField = (required) =>
  field(required ? t('Reference, such as a ticket number') : t('Reference (optional)'), 'reference', { maxlength: 255, required });

/** @param {Child[]} fields */
export const sideBySide = (...fields) => h('div', { class: 'pairs' }, ...fields);

/** Fields that are part of the form only while another has this value. @type {(name: string, value: string, ...fields: Child[]) => Node} */
export const onlyWhen = (name, value, ...fields) => h('fieldset', { 'data-when': name, 'data-is': value }, ...fields);

/** The form's texts, without the spaces that pasting brings along. @type {(form: HTMLFormElement) => Values} */
export function valuesOf(form) {
  const texts = [...new FormData(form)].filter(([, value]) => typeof value === 'string');
  return Object.fromEntries(texts.map(([name, value]) => [name, String(value).trim()]));
}

/** Brings the read-backs and the conditional fields up to date. @param {HTMLFormElement} form */
export function refresh(form) {
  const values = valuesOf(form);
  for (const group of form.querySelectorAll('fieldset')) {
    if (group.dataset.when) group.hidden = group.disabled = values[group.dataset.when] !== group.dataset.is;
  }
  for (const output of form.querySelectorAll('output')) {
    const [entry, currency] = [values[output.dataset.of ?? ''], output.dataset.currency || values.currency];
    try {
      output.value = entry ? moneyText(readAmount(entry, currency), currency) : currency;
    } catch (error) {
      output.value = messageOf(error);
    }
  }
}
