// The server runs a whole duel and the page reveals it move by move. A move that leaves the order
// on record runs the duel again, for real, with the new order.

import { runDuel } from './api.js';
import { badge, button, byId, element, prose, reporting } from './common.js';
import { drawSource } from './source.js';
import { drawTimeline } from './timeline.js';

/** @import { Case, Duel, Scenario, Step } from './common.js' */
/**
 * @typedef {object} Game
 * @property {Duel} dangerous The order that the server chose.
 * @property {Duel} followed The order that Next step follows: that one, or one from the map.
 * @property {Duel} duel The order on show, which the student's own moves change.
 * @property {number} moves How much of it is on show.
 *
 * @typedef {{scenario: Scenario, entry: Case, game?: Game, pending: Promise<void>}} Table
 */

/** @type {Record<string, string>} */
const LETTERS = { A: 'A', B: 'B', worker: 'W' };

/** @type {Table | undefined} */
let table;

/**
 * Queues a change, so that quick clicks apply in order even when some need the server. The duel is
 * fetched first if that has not succeeded yet.
 * @param {(game: Game, table: Table) => Promise<void> | void} change
 */
function act(change) {
  const mine = table;
  if (!mine) return;
  const apply = async () => {
    if (!mine.game) {
      const duel = await runDuel(mine.scenario, mine.entry);
      mine.game = { dangerous: duel, followed: duel, duel, moves: 0 };
    }
    await change(mine.game, mine);
    if (mine === table) draw(mine);
  };
  mine.pending = mine.pending.then(() => (mine === table ? reporting('problem', apply) : undefined));
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
export function openDuel(scenario, entry) {
  table = { scenario, entry, pending: Promise.resolve() };
  byId('duel').classList.toggle('with-worker', entry.racers.includes('worker'));
  draw(table);
  resumeDuel();
}

export function resumeDuel() {
  act(() => {});
}

/**
 * Runs this order, and shows all of it.
 * @param {string} order
 */
export function replay(order) {
  act(async (game, { scenario, entry }) => {
    game.duel = await runDuel(scenario, entry, order);
    game.followed = game.duel;
    game.moves = game.duel.order.length;
  });
}

/** @param {string} racer */
function move(racer) {
  act(async (game, { scenario, entry }) => {
    if (!game.duel.choices[game.moves]?.[entry.racers.indexOf(racer)]) return;
    const order = game.duel.order.slice(0, game.moves) + LETTERS[racer];
    if (!game.duel.order.startsWith(order)) game.duel = await runDuel(scenario, entry, order);
    game.moves += 1;
  });
}

/** @param {number} distance */
function seek(distance) {
  act((game) => {
    game.moves = Math.min(Math.max(game.moves + distance, 0), game.duel.order.length);
    if (game.followed.order.startsWith(game.duel.order.slice(0, game.moves))) game.duel = game.followed;
  });
}

function followDangerousOrder() {
  act((game) => {
    game.followed = game.dangerous;
    game.duel = game.dangerous;
    game.moves = 0;
  });
}

/**
 * @param {Table} table
 * @param {Step[]} shown
 */
function drawMoves({ entry, game }, shown) {
  entry.racers.forEach((racer, lane) => {
    const next = game?.duel.choices[game.moves]?.[lane];
    let label = `Move ${racer}`;
    if (game && !next) {
      const last = shown.findLast((step) => step.racer === racer);
      if (last?.kind === 'wait') label = `${racer} is waiting`;
      else label = racer === 'worker' ? 'worker is idle' : `${racer} has finished`;
    }
    const control = button(`move-${racer}`);
    control.disabled = Boolean(game) && !next;
    control.replaceChildren(element('b', {}, label), element('code', {}, next ?? ''));
  });
}

/** @param {Game | undefined} game */
function hint(game) {
  if (game && game.duel !== game.followed) return `Your order so far, run afresh: ${game.duel.order.slice(0, game.moves)}`;
  if (game && game.followed !== game.dangerous) return `Replaying ${game.followed.order}.`;
  return 'Next step follows the most dangerous order. Or choose who moves, and try to break it.';
}

/** @param {Game} game */
function verdict({ duel, dangerous }) {
  const held = dangerous.safe ? 'held' : 'lucky';
  return [
    element('p', {}, badge(duel.safe ? held : 'broke'), ' ', element('b', {}, duel.summary), ', says the database.'),
    element('p', {}, ...prose(duel.explanation.why)),
    element('p', { class: 'quiet' }, ...prose(duel.explanation.what_happened)),
  ];
}

/** @param {Table} table */
function draw(table) {
  const { scenario, entry, game } = table;
  const shown = game ? game.duel.events.filter((step) => step.turn <= game.moves) : [];
  const over = game !== undefined && game.moves === game.duel.order.length;
  byId('duel').setAttribute('aria-busy', String(!game));
  byId('duel').classList.toggle('over', over);
  for (const id of ['next', 'finish']) button(id).disabled = over;
  for (const id of ['back', 'restart']) button(id).disabled = !game?.moves;
  byId('hint').textContent = hint(game);
  byId('dangerous').hidden = game?.followed === game?.dangerous;
  byId('verdict').replaceChildren(...(over ? verdict(game) : []));
  drawMoves(table, shown);
  drawTimeline(shown);

  const files = new Set(game?.dangerous.events.map((step) => step.file));
  const helpers = scenario.helpers.filter(({ file }) => file !== entry.source.file && files.has(file));
  drawSource([entry.source, ...helpers], shown);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowRight: () => seek(1),
  ArrowLeft: () => seek(-1),
  a: () => move('A'),
  b: () => move('B'),
  w: () => move('worker'),
};

for (const [id, distance] of Object.entries({ next: 1, back: -1, finish: Infinity, restart: -Infinity })) {
  byId(id).addEventListener('click', () => seek(distance));
}
for (const racer of Object.keys(LETTERS)) byId(`move-${racer}`).addEventListener('click', () => move(racer));
byId('dangerous').addEventListener('click', followDangerousOrder);
document.addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLInputElement || event.altKey || event.ctrlKey || event.metaKey) return;
  KEYS[event.key]?.();
});
