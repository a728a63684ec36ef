// What the screens do with each type of movement. A test compares this list with the API's.

/** `flow` is its bar in a report's chart. @type {Record<string, { isRefundable?: true, flow?: 'topups' | 'payments' | 'shares' }>} */
export const KINDS = {
  topup: { isRefundable: true, flow: 'topups' },
  charge: { isRefundable: true, flow: 'payments' },
  order: { isRefundable: true, flow: 'payments' },
  capture: { isRefundable: true, flow: 'payments' },
  transfer: { isRefundable: true },
  withdraw: { isRefundable: true },
  refund: {},
  share: { flow: 'shares' },
  share_refund: {},
  fee: {},
  reversal: {},
  reinstatement: {},
  expiry: {},
  opening: {},
};

/** @param {string} flow */
export const typesOf = (flow) => Object.keys(KINDS).filter((type) => KINDS[type].flow === flow);
