// The level's own source file, with the line that each racer has just run.

import { byId, element } from './common.js';

/** @import { Source, Step } from './common.js' */

const TOKENS = /("(?:[^"\\]|\\.)*"|\/\/.*|\b(?:pub|fn|let|if|else|return|for|in|const)\b)/;

/** @param {string} line */
function colour(line) {
  return line.split(TOKENS).map((part, index) => {
    if (index % 2 === 0) return part;
    return element('span', { class: { '"': 'string', '/': 'comment' }[part[0]] ?? 'keyword' }, part);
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

/**
 * @param {Source[]} sources
 * @param {Step[]} shown
 */
export function drawSource(sources, shown) {
  const latest = new Map(shown.filter((step) => step.kind !== 'answer').map((step) => [step.racer, step]));
  byId('source').replaceChildren(...sources.map((source) => listing(source, [...latest.values()])));
}
