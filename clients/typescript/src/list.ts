import type { Call } from './request.js';
import type { Transport } from './transport.js';

export interface Page<Row> {
  data: Row[];
  next_cursor: string | null;
}

/** All the rows of a list. `for await` fetches each page when it gets there, so `limit` is the size of a page. */
export class List<Row> implements AsyncIterable<Row> {
  readonly #transport: Transport;
  readonly #call: Call;

  constructor(transport: Transport, call: Call) {
    this.#transport = transport;
    this.#call = call;
  }

  /** One page: the first, or the one at `cursor`. */
  async page(cursor?: string): Promise<Page<Row>> {
    const query = cursor === undefined ? this.#call.query : { ...this.#call.query, cursor };
    return (await this.#transport.send({ ...this.#call, query })) as Page<Row>;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Row, void> {
    // The feed of events always has a next cursor. An empty page is its end for now.
    const { order } = (this.#call.query ?? {}) as { order?: string };
    let page = await this.page();
    yield* page.data;
    while (page.next_cursor && (order !== 'asc' || page.data.length > 0)) {
      page = await this.page(page.next_cursor);
      yield* page.data;
    }
  }

  /** Every row, in memory. */
  async all(): Promise<Row[]> {
    const rows = [];
    for await (const row of this) rows.push(row);
    return rows;
  }
}
