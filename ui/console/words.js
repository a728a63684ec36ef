// The API's own words, as people say them.

import { badge } from './dom.js';
import { t } from './language.js';

/** @type {Record<string, [string, Tone?]>} */
const WORDS = {
  // Movements
  topup: [t('top-up'), 'good'],
  charge: [t('charge')],
  withdraw: [t('withdrawal')],
  transfer: [t('transfer')],
  refund: [t('refund'), 'warn'],
  capture: [t('capture')],
  order: [t('order')],
  expiry: [t('expiry')],
  reversal: [t('reversal'), 'warn'],
  reinstatement: [t('reinstatement')],
  opening: [t('opening balance')],
  fee: [t('gateway fee')],
  share: [t('share'), 'info'],
  share_refund: [t('share returned'), 'warn'],
  // System accounts
  funding: [t('funding')],
  revenue: [t('revenue')],
  payouts: [t('payouts')],
  promotions: [t('promotions')],
  // States
  queued: [t('queued'), 'warn'],
  succeeded: [t('succeeded'), 'good'],
  failed: [t('failed'), 'bad'],
  parked: [t('parked'), 'bad'],
  pending: [t('pending'), 'warn'],
  delivered: [t('delivered'), 'good'],
  unapplied: [t('waiting'), 'warn'],
  applied: [t('applied'), 'good'],
  dismissed: [t('dismissed')],
  paid: [t('paid'), 'good'],
  reversed: [t('reversed'), 'warn'],
  held: [t('held'), 'warn'],
  captured: [t('captured')],
  released: [t('released')],
  expired: [t('expired')],
  open: [t('open'), 'warn'],
  settled: [t('settled'), 'good'],
  matched: [t('matched later'), 'good'],
  replaced: [t('replaced by another'), 'good'],
  explained: [t('explained'), 'good'],
  // Scopes
  read: [t('read-only')],
  support: [t('support')],
  write: [t('write')],
  admin: [t('admin')],
  till: [t('till')],
  // Gateways
  midtrans: ['Midtrans'],
  xendit: ['Xendit'],
  stripe: ['Stripe'],
  other: [t('Bank or other')],
};

/** @param {string} word */
export const say = (word) => WORDS[word]?.[0] ?? word.replaceAll('_', ' ');

/** @param {string} word */
export const wordBadge = (word) => badge(say(word), WORDS[word]?.[1]);

/** @type {(words: string[]) => Choice[]} */
export const choices = (words) => words.map((word) => [word, say(word)]);

/** @type {Record<string, Record<string, string>>} */
const LIMITS = {
  out: { day: t('Spending a day'), week: t('Spending a week'), month: t('Spending a month') },
  in: { day: t('Receiving a day'), week: t('Receiving a week'), month: t('Receiving a month') },
};

/** @param {{ direction: string, period: string }} limit */
export const limitName = ({ direction, period }) => LIMITS[direction][period];
