// Signs in, and shows the view that the address names.

import { may, session, signIn, signOut } from './api.js';
import { resumeUnsettled } from './dialog.js';
import { byId, fill, h, messageOf, problem, svg } from './dom.js';
import { watch } from './metrics.js';
import { loadCurrencies } from './money.js';
import { overview } from './overview.js';
import { anomalies, jobs, notifications, webhooks } from './queues.js';
import { orders, products } from './shop.js';
import { transaction, transactions } from './transactions.js';
import { wallet, wallets } from './wallets.js';

const SECTIONS = { overview, wallets, transactions, orders, products, jobs, notifications, webhooks, anomalies };
/** A view of one thing belongs to the section that is its plural. */
const VIEWS = new Map(Object.entries({ ...SECTIONS, wallet, transaction }));

const [main, keyInput] = [byId('view'), /** @type {HTMLInputElement} */ (byId('key'))];
let signedIn = new AbortController();
let latest = 0;

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {string} current */
function showSections(current) {
  const links = Object.keys(SECTIONS).map((name) => {
    const icon = svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('use', { href: `console/icons.svg#${name}` }));
    return h('a', { href: `#${name}` }, icon, capitalised(name));
  });
  const nav = byId('sections');
  if (!nav.firstChild) fill(nav, ...links);
  for (const link of nav.querySelectorAll('a')) link.ariaCurrent = [`#${current}`, `#${current}s`].includes(link.hash) ? 'page' : null;
}

async function show() {
  if (!session.scope) return;
  const turn = ++latest;
  const [wanted, query] = location.hash.slice(1).split('?');
  const name = VIEWS.has(wanted) ? wanted : 'overview';
  showSections(name);
  document.title = `${capitalised(name)} · sekali`;
  main.ariaBusy = 'true';
  const view = VIEWS.get(name) ?? overview;
  const content = await view(new URLSearchParams(query)).catch((error) => [problem(error)]);
  if (turn !== latest) return;
  fill(main, ...content).ariaBusy = null;
  if (!document.querySelector('dialog[open]')) main.focus({ preventScroll: true });
}

/** @param {string} reason */
function leave(reason) {
  signOut();
  signedIn.abort();
  latest += 1;
  fill(main);
  document.querySelector('dialog')?.close();
  fill(byId('refusal'), reason);
  [byId('shell').hidden, byId('sign-in').hidden] = [true, false];
  keyInput.focus();
}

/** @param {string} key */
async function enter(key) {
  signedIn.abort();
  signedIn = new AbortController();
  try {
    await signIn(key);
    await Promise.all([loadCurrencies(), watch(signedIn.signal)]);
  } catch (error) {
    return leave(messageOf(error));
  }
  keyInput.value = '';
  fill(byId('scope'), may('write') ? session.scope : 'read-only');
  [byId('shell').hidden, byId('sign-in').hidden] = [false, true];
  if (may('write')) resumeUnsettled();
  await show();
}

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  enter(keyInput.value.trim());
});
byId('sign-out').addEventListener('click', () => leave(''));
// A click on the section that is open reloads it.
byId('sections').addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a')?.hash === location.hash) show();
});
addEventListener('revoked', (event) => leave(/** @type {CustomEvent<string>} */ (event).detail));
addEventListener('changed', show);
addEventListener('hashchange', () => {
  scrollTo(0, 0);
  show();
});
addEventListener('keydown', (event) => {
  const search = main.querySelector('input');
  if (event.key !== '/' || !search || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  search.focus();
});

if (session.key) enter(session.key);
else leave('');
