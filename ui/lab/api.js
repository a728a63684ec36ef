// Talks to `sekali lab serve`.

/** @import { Case, Duel, Scenario } from './common.js' */
/** @typedef {{done: number, total: number}} Progress */

const RETRY_MS = 1000;

/** Fires `back` when the lab answers again after it has been away. */
export const server = new EventTarget();
let away = false;

async function awaitReturn() {
  if (away) return;
  away = true;
  while (away) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    away = await fetch('/icon.svg').then(() => false, () => true);
  }
  server.dispatchEvent(new Event('back'));
}

/**
 * @param {Error} error Why a connection failed.
 * @returns {never}
 */
function lost(error) {
  if (error.name === 'AbortError') throw error;
  awaitReturn();
  throw new Error('The lab does not answer. Is "sekali lab serve" still running?');
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function send(path, options) {
  const response = await fetch(path, options).catch(lost);
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export async function fetchCatalog() {
  return (await send('/scenarios', {})).json().catch(lost);
}

/**
 * @param {string} route
 * @param {Scenario} scenario
 * @param {Case} entry
 * @param {Record<string, string>} options
 */
export function pathOf(route, scenario, entry, options = {}) {
  const query = new URLSearchParams(options);
  if (entry.mode) query.set('mode', entry.mode.name);
  return `/${route}/${scenario.name}/${entry.level}?${query}`;
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 * @param {string} order The first moves.
 * @returns {Promise<Duel>}
 */
export async function runDuel(scenario, entry, order = '') {
  const response = await send(pathOf('duel', scenario, entry, { order }), { method: 'POST' });
  return response.json().catch(lost);
}

/**
 * Runs a race that reports its progress. Aborting `signal` hangs up, and the server then cancels the race.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 */
export async function runLong(path, signal, onProgress) {
  const response = await send(path, { method: 'POST', signal, headers: { Accept: 'application/x-ndjson' } });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    signal.throwIfAborted();
    if (done) lost(new Error('The answer ended early.'));
    const lines = (unfinished + value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const { progress, problem, result } = JSON.parse(line);
      if (result) return result;
      if (problem) throw new Error(problem.detail);
      onProgress(progress);
    }
  }
}
