// Each gateway's notifications, with every claim and every status among them.

import { createHash } from 'node:crypto';

import { noted } from './history.js';
import { SECRETS } from './programs.js';

const AMOUNT = 10_000;

async function newIntent(recorder, key, fields = { user_id: 'budi', amount: AMOUNT }) {
  return (await recorder.keyed(key, '/topup-intents', fields)).intent_id;
}

async function stripe(recorder) {
  let created = 1_800_000_000;
  const tell = (type, object, { livemode = true, outcome } = {}) => {
    created += 1;
    const event = { id: `evt_${created}`, type, livemode, created, data: { object: { currency: 'idr', ...object } } };
    return recorder.notify('stripe', event, { outcome });
  };
  const pay = (id, intent_id, options) =>
    tell('payment_intent.succeeded', { id, amount_received: AMOUNT * 100, metadata: { intent_id } }, options);

  await pay('pi_1', await newIntent(recorder, 'intent-noted', noted({ user_id: 'ana', amount: AMOUNT, currency: 'IDR' })));
  const refund = { id: 're_1', payment_intent: 'pi_1', amount: 200_000, created };
  await tell('refund.created', { ...refund, status: 'succeeded' });
  await tell('charge.refunded', { id: 'ch_1', payment_intent: 'pi_1', amount_refunded: 200_000 });
  await tell('refund.failed', { ...refund, status: 'failed' });
  const dispute = { id: 'dp_1', payment_intent: 'pi_1', amount: 300_000 };
  await tell('charge.dispute.funds_withdrawn', dispute);
  await tell('charge.dispute.funds_reinstated', dispute);

  // A chargeback of money that is spent leaves a debt.
  await pay('pi_2', await newIntent(recorder, 'intent-spent', { user_id: 'debtor', amount: AMOUNT }));
  await recorder.keyed('charge-debtor', '/charge', { user_id: 'debtor', amount: 9_000 });
  await tell('charge.dispute.funds_withdrawn', { id: 'dp_2', payment_intent: 'pi_2', amount: AMOUNT * 100 });

  await pay('pi_3', await newIntent(recorder, 'intent-sandbox'), { livemode: false, outcome: 'unapplied' });
}

async function xendit(recorder) {
  const invoice = (id, external_id, fields) => ({ id, external_id, status: 'PAID', paid_amount: AMOUNT, currency: 'IDR', ...fields });
  const dollars = await newIntent(recorder, 'intent-usd', { user_id: 'ana', amount: 1_990, currency: 'usd' });
  await recorder.notify('xendit', invoice('inv-1', dollars, { paid_amount: 19.9, currency: 'USD', payment_id: 'py-1' }));
  const refund = { id: 'rfd-1', invoice_id: 'inv-1', amount: 0.05, currency: 'USD', status: 'SUCCEEDED' };
  await recorder.notify('xendit', { event: 'refund.succeeded', data: refund });

  const short = invoice('inv-2', await newIntent(recorder, 'intent-short'), { paid_amount: 9_999.5 });
  await recorder.notify('xendit', short, { outcome: 'unapplied' });
  await recorder.notify('xendit', invoice('inv-3', 'another shop’s "order"'), { outcome: 'unapplied' });
  const [newest] = (await recorder.call('GET', '/gateway-notifications?limit=1')).data;
  await recorder.call('POST', `/gateway-notifications/${newest.notification_id}/dismiss`);

  // It waits for its wallet to thaw.
  const waiting = await newIntent(recorder, 'intent-waiting', { user_id: 'waiting', amount: AMOUNT });
  await recorder.call('PATCH', '/wallets/waiting', { frozen: true });
  await recorder.notify('xendit', invoice('inv-4', waiting), { outcome: 'unapplied' });
}

async function midtrans(recorder) {
  const tell = (order_id, transaction_status, fields, options) => {
    const gross_amount = `${AMOUNT}.00`;
    const signed = createHash('sha512').update(`${order_id}200${gross_amount}${SECRETS.SEKALI_MIDTRANS_SERVER_KEY}`);
    const about = { order_id, transaction_id: `tx-${order_id}`, status_code: '200', gross_amount };
    const message = { ...about, transaction_status, signature_key: signed.digest('hex'), ...fields };
    return recorder.notify('midtrans', message, options);
  };
  const refunded = await newIntent(recorder, 'intent');
  await tell(refunded, 'settlement');
  await tell(refunded, 'partial_refund', { refund_amount: '2500.00' });
  const cancelled = await newIntent(recorder, 'intent-cancelled');
  await tell(cancelled, 'capture');
  await tell(cancelled, 'cancel');
  await tell(await newIntent(recorder, 'intent-unconfirmed'), 'settlement', {}, { confirmed: false, outcome: 'unconfirmed' });
}

export async function gateways(recorder) {
  await stripe(recorder);
  await xendit(recorder);
  await midtrans(recorder);
  await newIntent(recorder, 'intent-pending');
}
