// Everything that the ledger is asked once its history is over.

// Top-ups are most of the journal, so they are listed whole only by the exports.
const RARER_KINDS = ['charge', 'withdraw', 'transfer', 'refund', 'capture', 'order', 'expiry', 'reversal', 'reinstatement'];
const TOPICS = ['order', 'job', 'hold', 'wallet', 'intent', 'notification', 'anomaly'];

async function twoPages(recorder, path, caller) {
  const { data, next_cursor } = await recorder.read(path, caller);
  await recorder.read(`${path}&cursor=${next_cursor}`, caller);
  return data;
}

async function wallets(recorder) {
  for (const { user_id, currency } of (await recorder.read('/wallets?limit=1000')).data) {
    const wallet = `/wallets/${encodeURIComponent(user_id)}`;
    await recorder.read(`${wallet}?currency=${currency}`, 'read');
    await recorder.read(`${wallet}/transactions?currency=${currency}&limit=2`, 'read');
  }
  for (const path of ['ana/holds', 'ana/holds?currency=USD', 'ana/credits', 'dewi/credits', 'frozen/changes', 'debtor/changes', 'nobody']) {
    await recorder.read(`/wallets/${path}`);
  }
  await twoPages(recorder, '/wallets?search=an&limit=2');
  await recorder.read('/wallets?user_id=budi');
  await twoPages(recorder, '/wallets/ana/transactions?limit=7', 'ana');
}

async function journal(recorder) {
  for (const kind of RARER_KINDS) {
    await recorder.read(`/wallets/ana/transactions?type=${kind}`);
    const [newest] = (await recorder.read(`/transactions?type=${kind}&limit=2`)).data;
    await recorder.read(`/transactions/${newest.transaction_id}`);
    await recorder.read(`/wallets/ana?at=${newest.processed_at}`);
    await recorder.read(`/wallets/ana/transactions?to=${newest.processed_at}&limit=1`);
    await recorder.read(`/transactions?from=${newest.processed_at}&type=${kind}`);
    await recorder.read(`/events?type=transaction.${kind}&limit=1`);
  }
  await twoPages(recorder, '/transactions?limit=5');
  await recorder.read(`/transactions?reference=${encodeURIComponent('Nota "7", kantin; é')}`);
  await recorder.read('/trial-balance');
  for (const topic of TOPICS) {
    await recorder.read(`/events?type=${topic}.*&limit=8`);
  }
  await twoPages(recorder, '/events?order=asc&limit=5');
  await recorder.read('/export?user_id=budi');
  await recorder.read('/export?format=jsonl&type=refund');
}

async function records(recorder) {
  const [order] = (await recorder.read('/orders')).data;
  await recorder.read(`/orders/${order.order_id}`);
  await twoPages(recorder, '/orders?limit=2', 'ana');
  const named = { hold_id: '/holds', job_id: '/jobs', intent_id: '/topup-intents' };
  const answers = recorder.answers.keyed.filter(({ status }) => status < 300).map(({ answer }) => JSON.parse(answer));
  for (const [field, path] of Object.entries(named)) {
    for (const id of new Set(answers.flatMap((answer) => answer[field] ?? []))) {
      await recorder.read(`${path}/${id}`);
    }
  }
  const lists = ['/jobs', '/products', '/products/tea', '/currencies', '/gateway-notifications', '/webhooks', '/webhook-deliveries'];
  for (const path of lists) {
    await recorder.read(path);
  }
}

export async function reads(recorder) {
  await wallets(recorder);
  await journal(recorder);
  await records(recorder);
  for (const caller of Object.keys(recorder.answers.secrets)) {
    await recorder.read('/whoami', caller);
  }
  await recorder.read('/wallets/ana', 'budi');
  recorder.command('export');
  recorder.command('export', '--format', 'jsonl');
  recorder.command('keys', 'list');
}
