// The panels beside the duel: the level's own source, with the line that each racer has just run,
// and the same technique in SQL and in Laravel.

import { byId, element } from './common.js';

/** @import { Case, Scenario, Source, Step } from './common.js' */

const TOKENS = /("(?:[^"\\]|\\.)*"|'[^']*'|(?:\/\/|-- ).*|\b(?:pub|fn|let|if|else|return|for|in|const|function|use)\b)/;
/** @type {Record<string, string>} */
const CLASS_BY_FIRST_LETTER = { '"': 'string', "'": 'string', '/': 'comment', '-': 'comment' };
const TABS = [...byId('tabs').querySelectorAll('button')];

/** @param {string} text */
function colour(text) {
  return text.split(TOKENS).map((part, index) => {
    if (index % 2 === 0) return part;
    return element('span', { class: CLASS_BY_FIRST_LETTER[part[0]] ?? 'keyword' }, part);
  });
}

/**
 * @param {Source} source
 * @param {Step[]} latest
 */
function listing({ file, text }, latest) {
  const lines = text.trimEnd().split('\n');
  // The header is shown as the lesson, and the imports teach nothing.
  const start = lines.findIndex((line) => !/^(\/\/!|use |$)/.test(line));
  const rows = lines.slice(start).map((line, index) => {
    const number = start + index + 1;
    const here = latest.filter((step) => step.file === file && step.line === number).map((step) => step.racer);
    const marks = here.map((racer) => element('b', { 'data-racer': racer }, racer[0].toUpperCase()));
    const code = element('code', {}, ...colour(line.trimStart()));
    code.style.setProperty('--indent', `${(line.length - line.trimStart().length) / 2}ch`);
    const gutter = element('span', { class: 'gutter' }, ...(marks.length ? marks : [String(number)]));
    return element('div', here.length ? { 'data-racer': here[0] } : {}, gutter, code);
  });
  return element('figure', {}, element('figcaption', {}, file), ...rows);
}

/** The racer who moved last. */
let mover = '';

/** Scrolls only the panel, never the page, so that nothing slides from under the pointer. */
function revealMark() {
  const panel = byId('source');
  const line = panel.querySelector(`.gutter [data-racer="${mover}"]`)?.closest('div');
  if (!line) return;
  const frame = panel.getBoundingClientRect();
  const { top, bottom } = line.getBoundingClientRect();
  if (top < frame.top || bottom > frame.bottom) panel.scrollTop += (top + bottom - frame.top - frame.bottom) / 2;
}

/**
 * @param {Source[]} sources
 * @param {Step[]} shown
 */
export function drawSource(sources, shown) {
  // An answer, and the rollback after an abort, have no line in the level.
  const steps = shown.filter((step) => sources.some(({ file }) => file === step.file));
  const latest = new Map(steps.map((step) => [step.racer, step]));
  byId('source').replaceChildren(...sources.map((source) => listing(source, [...latest.values()])));
  mover = steps.at(-1)?.racer ?? '';
  if (!mover) byId('source').scrollTop = 0;
  revealMark();
}

/**
 * @param {Scenario} scenario
 * @param {Case} entry
 */
export function drawSnippets(scenario, entry) {
  byId('sql-code').replaceChildren(...colour(entry.snippets.sql));
  byId('laravel-code').replaceChildren(...colour(entry.snippets.laravel.replace('<?php', '').trimStart()));
  byId('schema').textContent = scenario.schema.replace('{stock}', '1');
}

/** @param {string} id */
export function showPanel(id) {
  for (const tab of TABS) {
    const panel = tab.getAttribute('aria-controls') ?? '';
    tab.setAttribute('aria-selected', String(panel === id));
    byId(panel).hidden = panel !== id;
  }
  if (id === 'source') revealMark();
}

for (const tab of TABS) tab.addEventListener('click', () => showPanel(tab.getAttribute('aria-controls') ?? ''));
