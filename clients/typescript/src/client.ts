import { BatchIncomplete } from './errors.js';
import { Methods } from './generated/methods.js';
import type * as api from './generated/schemas.js';
import type { CallOptions, KeyedOptions } from './options.js';
import type { Id } from './request.js';
import { sleep } from './sleep.js';

const POLL_INTERVAL_MS = 1_000;

interface OtherReceipts {
  hold: api.HoldReceipt;
  release: api.HoldReceipt;
  stock: api.StockReceipt;
  apply: api.NotificationView;
}

type ReceiptOf<Type> = Type extends keyof OtherReceipts ? OtherReceipts[Type] : api.PaymentReceipt;

/** The answer to a batch that wholly succeeded. Each result has the type that its operation gives. */
export interface BatchReceipts<Operations extends api.BatchOperation[]> {
  failed: 0;
  results: { [Index in keyof Operations]: { status_code: number; replayed: boolean; body: ReceiptOf<Operations[Index]['type']> } };
}

export interface FollowOptions extends CallOptions {
  /** Milliseconds between polls once the follower has caught up. 1,000 unless given. */
  interval?: number;
}

type WalletAt = Exclude<api.WalletAnswer, api.WalletView>;
type PurchaseOptions = KeyedOptions & { prefer?: string };

/** A method for each route. Those below add to what the API's description can say. */
export class Sekali extends Methods {
  /**
   * Runs operations in order, and returns only if all of them succeeded.
   * Otherwise an atomic batch throws a `Refusal`, and any other throws `BatchIncomplete`.
   */
  override async batch<Operations extends api.BatchOperation[]>(
    body: { atomic?: boolean; operations: [...Operations] },
    options: KeyedOptions,
  ): Promise<BatchReceipts<Operations>> {
    const answer = await super.batch(body, options);
    if (answer.results.some((result) => result.status_code >= 400)) throw new BatchIncomplete(answer.results);
    return answer as BatchReceipts<Operations>;
  }

  /** Reads a wallet. */
  override getWallet(userId: Id, query?: api.GetWalletQuery & { at?: undefined }, options?: CallOptions): Promise<api.WalletView>;
  /** Reads a wallet's balance at a time. */
  override getWallet(userId: Id, query: api.GetWalletQuery & { at: string }, options?: CallOptions): Promise<WalletAt>;
  override getWallet(userId: Id, query?: api.GetWalletQuery, options?: CallOptions): Promise<api.WalletAnswer>;
  override getWallet(userId: Id, query?: api.GetWalletQuery, options?: CallOptions): Promise<api.WalletAnswer> {
    return super.getWallet(userId, query, options);
  }

  /** Buys a product at the server's price. */
  override purchase(id: Id, body: api.Purchase, options: KeyedOptions & { prefer?: undefined }): Promise<api.PaymentReceipt>;
  /** Queues the purchase as a job. */
  override purchase(id: Id, body: api.Purchase, options: KeyedOptions & { prefer: 'respond-async' }): Promise<api.QueuedReceipt>;
  override purchase(id: Id, body: api.Purchase, options: PurchaseOptions): Promise<api.PaymentReceipt | api.QueuedReceipt>;
  override purchase(id: Id, body: api.Purchase, options: PurchaseOptions): Promise<api.PaymentReceipt | api.QueuedReceipt> {
    return super.purchase(id, body, options);
  }

  /**
   * Follows the feed from `query.cursor`, oldest first, until `options.signal` is aborted.
   * Store each page's `next_cursor` together with what its events made you do, and start from it next time.
   */
  async *followEvents(
    query: Omit<api.ListEventsQuery, 'order'> = {},
    options: FollowOptions = {},
  ): AsyncGenerator<{ data: api.EventView[]; next_cursor: string }, void> {
    const { signal, interval = POLL_INTERVAL_MS } = options;
    const feed = this.listEvents({ ...query, order: 'asc' }, options);
    let { cursor } = query;
    while (!signal?.aborted) {
      let page;
      try {
        page = await feed.page(cursor);
      } catch (error) {
        if (signal?.aborted) return;
        throw error;
      }
      if (page.next_cursor !== null && page.next_cursor !== cursor) {
        cursor = page.next_cursor;
        yield { data: page.data, next_cursor: cursor };
      }
      if (page.data.length === 0) await sleep(interval, signal);
    }
  }
}
