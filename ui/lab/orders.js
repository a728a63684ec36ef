// The map of every order: one square for each, which a click replays.

import { pathOf, runLong } from './api.js';
import { button, byId, element, figure, reporting } from './common.js';
import { replay } from './duel.js';
import { showPanel } from './source.js';

/** @import { Case, Scenario } from './common.js' */
/**
 * @typedef {{orders: number, broken: number, example: string | null, bound: string | null,
 *   map: {order: string, safe: boolean}[]}} EveryOrder
 */

/** A map with more squares than this draws them small. */
const LARGE_MAP = 200;

const map = byId('map');
let path = '';
let running = new AbortController();

/** @param {string} status */
function clear(status) {
  running.abort();
  map.replaceChildren();
  byId('orders-status').textContent = status;
  byId('orders-about').textContent = '';
  for (const id of ['orders-problem', 'orders-cancel', 'example']) byId(id).hidden = true;
  button('every-order').disabled = false;
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
export function openOrders(scenario, entry) {
  path = pathOf('every-order', scenario, entry);
  if (!byId('orders').hidden) showPanel('source');
  clear('One order can show that a level breaks. Only all of them show that it cannot. Press “Try every order”.');
}

/** @param {HTMLElement} square */
function choose(square) {
  for (const other of map.querySelectorAll('[tabindex="0"]')) {
    other.setAttribute('tabindex', '-1');
    other.removeAttribute('aria-current');
  }
  square.tabIndex = 0;
  square.setAttribute('aria-current', 'true');
  replay(square.dataset.order ?? '');
}

/** @param {EveryOrder} result */
function draw({ orders, broken, bound, map: tried }) {
  const breaks = broken === 1 ? '1 breaks' : `${figure(broken)} break`;
  clear(`${figure(orders)} orders were run, and ${broken ? breaks : 'none breaks'}.`);
  byId('orders-about').textContent = `Each square is one order, and ✗ marks a break. Click one to replay it. ${bound ?? ''}`;
  byId('example').hidden = !broken;
  map.classList.toggle('large', orders > LARGE_MAP);
  // The map is one stop for the Tab key, and the arrow keys move within it.
  tried.forEach(({ order, safe }, index) => {
    const label = `${order}: ${safe ? 'holds' : 'breaks'}`;
    const attributes = { title: label, 'aria-label': label, 'data-order': order, tabindex: index ? '-1' : '0' };
    map.append(element('button', { ...attributes, class: safe ? 'holds' : 'breaks' }, safe ? '' : '✗'));
  });
}

byId('every-order').addEventListener('click', async () => {
  clear('Starting…');
  showPanel('orders');
  byId('orders-status').scrollIntoView({ block: 'nearest' });
  running = new AbortController();
  const { signal } = running;
  button('every-order').disabled = true;
  byId('orders-cancel').hidden = false;
  await reporting('orders-problem', async () => {
    try {
      const result = await runLong(path, signal, ({ done, total }) => {
        byId('orders-status').textContent = total ? `${figure(done)} orders run so far…` : 'Waiting for another race to finish…';
      });
      draw(result);
    } catch (error) {
      if (!signal.aborted) clear('');
      throw error;
    }
  });
});

byId('orders-cancel').addEventListener('click', () => clear('Cancelled.'));

byId('example').addEventListener('click', () => choose(/** @type {HTMLElement} */ (map.querySelector('.breaks'))));

map.addEventListener('click', ({ target }) => {
  if (target instanceof HTMLButtonElement) choose(target);
});

map.addEventListener('keydown', (event) => {
  if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
  event.stopPropagation();
  const square = /** @type {HTMLElement} */ (event.target);
  const neighbour = event.key === 'ArrowLeft' ? square.previousElementSibling : square.nextElementSibling;
  if (neighbour instanceof HTMLElement) neighbour.focus();
});
