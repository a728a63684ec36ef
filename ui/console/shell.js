// What surrounds every screen: the sign-in form, the sections and the search box.

import { actions, badge, button, h, notice, svg, text, withQuery } from './dom.js';
import { field, valuesOf } from './fields.js';
import { OTHER_LANGUAGE, switchLanguage, t } from './language.js';
import { say } from './words.js';

const brand = () => [h('img', { src: 'console/logo.svg', alt: '' }), 'sekali'];

const languageSwitch = () => h('button', { type: 'button', class: 'plain', lang: OTHER_LANGUAGE.code, onclick: switchLanguage }, OTHER_LANGUAGE.name);

/** @type {(messages: Node, onsubmit: (credentials: import('./api.js').Credentials) => void) => HTMLFormElement} */
export function signInForm(messages, onsubmit) {
  const form = h(
    'form',
    { id: 'sign-in', class: 'card' },
    h('h1', { class: 'brand' }, ...brand()),
    field(t('Secret key'), 'key', { type: 'password', autocomplete: 'current-password', required: true }, t('It is kept only in this tab.')),
    field(t('Your name (optional)'), 'name', { maxlength: 128 }, t('It is recorded with what you do.')),
    messages,
    h('button', { class: 'primary' }, t('Sign in')),
    h('footer', {}, languageSwitch()),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const { key, name } = valuesOf(form);
    onsubmit({ key, name });
  });
  return form;
}

/** @type {(sections: { name: string, label: string }[]) => HTMLElement} */
export function navigation(sections) {
  const links = sections.map(({ name, label }) => {
    const icon = svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('use', { href: `console/icons.svg#${name}` }));
    return h('a', { href: `#${name}` }, icon, label);
  });
  return h('nav', { 'aria-label': t('Sections') }, ...links);
}

/** @param {(address: string) => void} go */
export function searchBox(go) {
  const placeholder = t('Find a wallet, id or reference');
  const input = h('input', { id: 'search', type: 'search', placeholder, 'aria-label': t('Search'), autocomplete: 'off', autocapitalize: 'none', maxlength: 255 });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (input.value.trim()) go(withQuery('#search', { q: input.value.trim() }));
  };
  return h('form', { role: 'search', onsubmit }, input);
}

/** @type {(summary: string, settle: () => void) => Node} */
export const doubtBanner = (summary, settle) =>
  notice('warn', t('{summary}: no answer came, so this may have been done.', { summary }), actions(button(t('Settle it'), settle)));

/** @type {(identity: Identity, name: string, signOut: () => void) => Node} */
export const account = ({ scope, timezone }, name, signOut) =>
  h(
    'footer',
    {},
    h('div', {}, badge(say(scope)), ' ', text(name)),
    h('small', {}, t('Times are in {zone}', { zone: timezone })),
    languageSwitch(),
    button(t('Sign out'), signOut, 'plain'),
  );

/** On a phone the sections fold away behind a button. @type {(nav: HTMLElement, footer: Node) => Node} */
export function sidebar(nav, footer) {
  const menu = h('button', { type: 'button', class: 'menu', 'aria-expanded': 'false' }, t('Menu'));
  menu.addEventListener('click', () => (menu.ariaExpanded = String(menu.ariaExpanded !== 'true')));
  nav.addEventListener('click', () => (menu.ariaExpanded = 'false'));
  return h('aside', {}, h('a', { class: 'brand', href: '#overview' }, ...brand()), menu, nav, footer);
}
