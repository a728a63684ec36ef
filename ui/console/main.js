// Signs in, and shows the view that the address names.

import { isOutage, session, signIn, signOut } from './api.js';
import { settleDoubt } from './dialog.js';
import { byId, fill, h, notice, toast } from './dom.js';
import { abandonDoubt, doubt } from './doubt.js';
import { language, t } from './language.js';
import { loadKeys } from './links.js';
import { loadFailure } from './list.js';
import { loadCurrencies } from './money.js';
import { failure } from './refusals.js';
import { watch } from './screens/metrics.js';
import { till } from './screens/till.js';
import { account, doubtBanner, navigation, searchBox, sidebar, signInForm } from './shell.js';
import { sections, viewNamed } from './views.js';

const app = byId('app');
const main = h('main', { tabindex: -1 });
const banner = h('div');
const signInMessages = h('section');
let latest = 0;

async function show() {
  if (!session.identity) return;
  const turn = ++latest;
  const [name, query] = location.hash.slice(1).split('?');
  const { view, section, label } = session.identity.scope === 'till' ? { view: till, section: '', label: t('Till') } : viewNamed(name);
  for (const link of app.querySelectorAll('a')) link.ariaCurrent = link.closest('nav') && link.hash === `#${section}` ? 'page' : null;
  document.title = `${label} · sekali`;
  const unsettled = doubt();
  fill(banner, unsettled && doubtBanner(unsettled.summary, settleDoubt));
  main.ariaBusy = 'true';
  const content = await view(new URLSearchParams(query)).catch((error) => [loadFailure(error, show)]);
  if (turn !== latest) return;
  fill(main, ...content).ariaBusy = null;
  if (!document.activeElement?.closest('dialog, input')) main.focus({ preventScroll: true });
}

/** Going to the view that is open reloads it. @param {string} address */
function go(address) {
  main.focus({ preventScroll: true });
  if (location.hash === address) show();
  else location.hash = address;
}

/** @param {Identity} identity @param {string} name */
function showShell(identity, name) {
  const footer = account(identity, name, () => leave());
  if (identity.scope === 'till') return fill(app, h('div', { id: 'till' }, banner, main, footer));
  const nav = navigation(sections());
  nav.addEventListener('click', ({ target }) => {
    if (target instanceof Element && target.closest('a')?.hash === location.hash) show();
  });
  return fill(app, h('div', { id: 'shell' }, sidebar(nav, footer), h('div', { id: 'page' }, searchBox(go), banner, main)));
}

/** @param {Child} [reason] */
async function leave(reason) {
  // This needs the key, so it starts before the key is forgotten.
  const lastWord = abandonDoubt();
  signOut();
  latest += 1;
  fill(main);
  toast('');
  document.querySelector('dialog')?.close();
  fill(signInMessages, reason);
  fill(app, signInForm(signInMessages, enter)).querySelector('input')?.focus();
  const message = await lastWord;
  if (message) signInMessages.append(notice('warn', message));
}

/** @param {import('./api.js').Credentials} credentials */
async function enter(credentials) {
  session.life.abort();
  const life = (session.life = new AbortController());
  try {
    const identity = await signIn(credentials);
    await Promise.all([loadCurrencies(), loadKeys(), identity.scope !== 'till' && watch(life.signal)]);
    showShell(identity, credentials.name);
  } catch (error) {
    if (life.signal.aborted) return;
    if (!isOutage(error)) return leave(failure(error));
    // An outage must cost nobody their sign-in, nor the doubt that they have yet to settle.
    const retrying = loadFailure(error, () => enter(credentials));
    fill(signInMessages.isConnected ? signInMessages : app, retrying);
    return;
  }
  settleDoubt();
  await show();
}

document.documentElement.lang = language;
addEventListener('revoked', () => session.identity && leave(notice('bad', t('This key is unknown, revoked or expired.'))));
addEventListener('changed', show);
addEventListener('hashchange', () => {
  document.querySelector('dialog')?.close();
  scrollTo(0, 0);
  show();
});
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  document.getElementById('search')?.focus();
});

if (session.credentials) enter(session.credentials);
else leave();
