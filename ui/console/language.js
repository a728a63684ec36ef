// Texts are written in English where they are used, and indonesian.js translates each.
// A switch reloads the page, so a module may translate its texts as it loads.

import { INDONESIAN } from './indonesian.js';

const CHOICE = 'sekali.language';
const NAMES = { en: 'English', id: 'Bahasa Indonesia' };

/** @param {string} tag */
const languageOf = (tag) => tag.split('-')[0];

const wanted = [localStorage.getItem(CHOICE) ?? '', ...navigator.languages].map(languageOf);

export const language = wanted.find((code) => code === 'en' || code === 'id') ?? 'en';

/** How numbers and dates are written: the browser's own variety of the language, such as en-GB. */
export const locale = navigator.languages.find((tag) => languageOf(tag) === language) ?? language;

const other = language === 'en' ? 'id' : 'en';

export const OTHER_LANGUAGE = { code: other, name: NAMES[other] };

export function switchLanguage() {
  localStorage.setItem(CHOICE, other);
  location.reload();
}

/**
 * Translates a text, and fills in its `{blanks}`. A text with no translation fails the type check.
 * @param {keyof typeof INDONESIAN} english
 * @param {Record<string, string | number>} [blanks]
 */
export function t(english, blanks = {}) {
  const template = language === 'id' ? INDONESIAN[english] : english;
  return template.replace(/\{(\w+)\}/g, (_, name) => blanks[name].toLocaleString(locale));
}

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat(locale).format(items);
