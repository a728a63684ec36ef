-- The whole sekali database. A new one is built from this file, and migrations/ brings an older one here.
--
-- Amounts are whole numbers of a currency's smallest unit, and times are milliseconds since 1970.
-- Ids come from one counter, so rows of different tables sort together; the API shows them in hex
-- behind a prefix. Read freely (the views at the end are for people), but write only through sekali.

CREATE TABLE currencies (
    code     TEXT PRIMARY KEY,
    decimals INTEGER NOT NULL CHECK (decimals BETWEEN 0 AND 8)
) STRICT, WITHOUT ROWID;

CREATE TABLE installation (
    id               INTEGER PRIMARY KEY CHECK (id = 1),
    default_currency TEXT NOT NULL REFERENCES currencies (code),
    created_at       INTEGER NOT NULL,
    -- Where days begin. The first `sekali serve` sets it.
    timezone         TEXT,
    -- Rises when the zone or a tier changes, so that writers know when to read those again.
    settings_version INTEGER NOT NULL DEFAULT 0
) STRICT;

-- While the system's clock is behind the ledger: by how much, and the ledger's time at the last look.
CREATE TABLE ledger_clock (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    lead_ms       INTEGER NOT NULL,
    seen_at       INTEGER NOT NULL,
    -- The times of movements and holds up to this id no longer hold the ledger's time back.
    trusted_after INTEGER NOT NULL
) STRICT;

-- Each time that the clock was declared right. Movements up to the id happened by then, whatever they say.
CREATE TABLE clock_resets (
    through_id INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    PRIMARY KEY (through_id, at)
) STRICT, WITHOUT ROWID;

CREATE TABLE last_audit (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    finished_at INTEGER NOT NULL,
    -- A JSON list of sentences.
    faults      TEXT NOT NULL
) STRICT;

-- Money ---------------------------------------------------------------------------------------------

-- Read balances from the view `balances`. On SQLite a row here can trail the journal while the
-- server is under load, or after a crash until its next start.
CREATE TABLE wallets (
    id              INTEGER PRIMARY KEY CHECK (id > 0),
    user_id         TEXT NOT NULL,
    currency        TEXT NOT NULL REFERENCES currencies (code),
    created_at      INTEGER NOT NULL,
    balance         INTEGER NOT NULL CHECK (balance BETWEEN -9007199254740991 AND 9007199254740991),
    held            INTEGER NOT NULL CHECK (held >= 0),
    promotional     INTEGER NOT NULL CHECK (promotional >= 0),
    -- How far past its overdraft limit a chargeback or a lowered limit has left the wallet.
    debt            INTEGER NOT NULL CHECK (debt >= 0),
    overdraft_limit INTEGER NOT NULL CHECK (overdraft_limit >= 0),
    max_balance     INTEGER,
    frozen          INTEGER NOT NULL,
    version         INTEGER NOT NULL,
    -- The head of the wallet's chain of journal rows, and what its next wallet_marks row needs.
    last_entry      INTEGER,
    entries         INTEGER NOT NULL,
    unmarked_kinds  INTEGER NOT NULL,
    blocked         INTEGER NOT NULL DEFAULT 0,
    closed          INTEGER NOT NULL DEFAULT 0,
    tier            TEXT,
    limits          TEXT,
    low_balance     INTEGER,
    commission_bps  INTEGER NOT NULL DEFAULT 0,
    -- JSON: what this day, week and month have seen. Only a wallet with period limits has it.
    usage           TEXT,
    UNIQUE (user_id, currency),
    CONSTRAINT not_overdrawn CHECK (balance - held - promotional + overdraft_limit + debt >= 0)
) STRICT;

-- One row per movement, with both sides, so each currency sums to zero by construction.
-- An account is a wallet's id or a system account: -1 funding, -2 revenue, -3 payouts, -4 promotions.
-- A wallet's side holds its balance afterwards and the id of its previous row. Those links replace
-- an index by wallet, which would dirty a random page for every movement.
CREATE TABLE journal (
    id            INTEGER PRIMARY KEY,
    at            INTEGER NOT NULL,
    kind          TEXT NOT NULL,
    currency      TEXT NOT NULL,
    -- Zero only for a free order, and for goods that come back without money.
    amount        INTEGER NOT NULL CHECK (amount BETWEEN 0 AND 9007199254740991),
    from_account  INTEGER NOT NULL,
    from_balance  INTEGER,
    from_previous INTEGER,
    to_account    INTEGER NOT NULL CHECK (to_account <> from_account),
    to_balance    INTEGER,
    to_previous   INTEGER,
    -- A refund's original, a share's payment or refund, a capture's hold, or the top-up of an expiry, fee, reversal or reinstatement.
    parent_id     INTEGER,
    -- The promotional part, as JSON: which credits it came from or went back to.
    portions      TEXT,
    reference     TEXT,
    metadata      TEXT,
    -- Who asked for it. These and the source are NULL on rows from format 1.
    key_id        TEXT,
    actor         TEXT,
    idempotency_key TEXT,
    source        TEXT,
    -- How many shares a payment or a refund has. They are the rows with the next ids.
    shares        INTEGER,
    -- What revenue kept of a share.
    commission    INTEGER
) STRICT;
CREATE INDEX journal_by_actor ON journal (actor, id) WHERE actor IS NOT NULL;
CREATE INDEX journal_by_reference ON journal (reference, id) WHERE reference IS NOT NULL;
CREATE INDEX journal_by_kind ON journal (kind, id) WHERE kind <> 'topup';

-- Every 128th entry of a wallet, with a bit for each kind of entry since the mark before.
CREATE TABLE wallet_marks (
    wallet_id      INTEGER NOT NULL,
    transaction_id INTEGER NOT NULL,
    at             INTEGER NOT NULL,
    kinds          INTEGER NOT NULL,
    PRIMARY KEY (wallet_id, transaction_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_by_time ON wallet_marks (wallet_id, at, transaction_id);

-- A wallet's controls after each change, and the key that made it.
CREATE TABLE wallet_changes (
    wallet_id       INTEGER NOT NULL REFERENCES wallets (id),
    id              INTEGER NOT NULL,
    at              INTEGER NOT NULL,
    key_id          TEXT NOT NULL,
    frozen          INTEGER NOT NULL,
    overdraft_limit INTEGER NOT NULL,
    max_balance     INTEGER,
    actor           TEXT,
    blocked         INTEGER NOT NULL DEFAULT 0,
    closed          INTEGER NOT NULL DEFAULT 0,
    tier            TEXT,
    limits          TEXT,
    low_balance     INTEGER,
    commission_bps  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (wallet_id, id)
) STRICT, WITHOUT ROWID;

-- Controls that many wallets share. The tier 'default' covers those that name none.
CREATE TABLE tiers (
    name        TEXT NOT NULL,
    currency    TEXT NOT NULL REFERENCES currencies (code),
    max_balance INTEGER,
    limits      TEXT,
    version     INTEGER NOT NULL,
    PRIMARY KEY (name, currency)
) STRICT, WITHOUT ROWID;

-- How much of a payment, or of one of its shares, has gone back.
CREATE TABLE refunds (
    transaction_id INTEGER PRIMARY KEY REFERENCES journal (id),
    original       INTEGER NOT NULL,
    refunded       INTEGER NOT NULL,
    CONSTRAINT within_original CHECK (refunded BETWEEN 0 AND original)
) STRICT;

CREATE TABLE holds (
    id             INTEGER PRIMARY KEY,
    wallet_id      INTEGER NOT NULL REFERENCES wallets (id),
    amount         INTEGER NOT NULL CHECK (amount > 0),
    portions       TEXT,
    reference      TEXT,
    metadata       TEXT,
    created_at     INTEGER NOT NULL,
    expires_at     INTEGER NOT NULL,
    status         TEXT NOT NULL,
    transaction_id INTEGER,
    CHECK ((status = 'captured') = (transaction_id IS NOT NULL))
) STRICT;
CREATE INDEX open_holds_by_wallet ON holds (wallet_id, expires_at) WHERE status = 'held';
CREATE INDEX open_holds_by_expiry ON holds (expires_at) WHERE status = 'held';

-- What is left of each promotional top-up, whose id it has. A used-up credit is deleted.
CREATE TABLE credits (
    id         INTEGER PRIMARY KEY,
    wallet_id  INTEGER NOT NULL REFERENCES wallets (id),
    expires_at INTEGER NOT NULL,
    remaining  INTEGER NOT NULL CHECK (remaining > 0)
) STRICT;
CREATE INDEX credits_by_wallet ON credits (wallet_id);
CREATE INDEX credits_by_expiry ON credits (expires_at);

-- The first answer to each key, committed with its effect. The owner is '' for admin and write keys,
-- 'till:' or 'support:' and the id for such a key, 'user:' and the id for a user's tokens, and 'import' or
-- 'import:opening' for imported rows. A cancelled key has a fingerprint of zeros.
CREATE TABLE idempotency_keys (
    id          INTEGER PRIMARY KEY,
    owner       TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    status      INTEGER NOT NULL,
    -- JSON, in which the characters 1 to 6 stand for the words that every payment's receipt has.
    response    TEXT NOT NULL,
    -- Only refusals, and a user token's cancellations, expire.
    expires_at  INTEGER
) STRICT;
CREATE INDEX refusals_by_expiry ON idempotency_keys (expires_at) WHERE expires_at IS NOT NULL;

-- The shop ------------------------------------------------------------------------------------------

CREATE TABLE products (
    id         TEXT PRIMARY KEY,
    number     INTEGER NOT NULL UNIQUE,
    currency   TEXT NOT NULL REFERENCES currencies (code),
    created_at INTEGER NOT NULL,
    name       TEXT NOT NULL,
    price      INTEGER NOT NULL CHECK (price >= 0),
    stock      INTEGER NOT NULL CHECK (stock BETWEEN 0 AND 9007199254740991),
    active     INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    seller_id  TEXT
) STRICT, WITHOUT ROWID;

-- An order has the id of the journal row that paid for it.
CREATE TABLE orders (
    id      INTEGER PRIMARY KEY REFERENCES journal (id),
    user_id TEXT NOT NULL,
    cart_id TEXT
) STRICT;
CREATE UNIQUE INDEX one_order_per_cart ON orders (user_id, cart_id) WHERE cart_id IS NOT NULL;

CREATE TABLE order_lines (
    order_id   INTEGER NOT NULL REFERENCES orders (id),
    product_id TEXT NOT NULL REFERENCES products (id),
    quantity   INTEGER NOT NULL CHECK (quantity > 0),
    price      INTEGER NOT NULL,
    restocked  INTEGER NOT NULL CHECK (restocked BETWEEN 0 AND quantity),
    seller_id  TEXT,
    PRIMARY KEY (order_id, product_id)
) STRICT, WITHOUT ROWID;

-- Every change of stock but a sale: stock is the sum of these, less the order lines.
CREATE TABLE stock_changes (
    id         INTEGER PRIMARY KEY,
    product_id TEXT NOT NULL REFERENCES products (id),
    at         INTEGER NOT NULL,
    delta      INTEGER NOT NULL,
    order_id   INTEGER,
    key_id     TEXT NOT NULL,
    actor      TEXT,
    -- The product's, which never changes. The audit compares the two. NULL on rows from format 1.
    currency   TEXT
) STRICT;

CREATE TABLE jobs (
    id           INTEGER PRIMARY KEY,
    user_id      TEXT NOT NULL,
    product_id   TEXT NOT NULL REFERENCES products (id),
    quantity     INTEGER NOT NULL CHECK (quantity > 0),
    reference    TEXT,
    metadata     TEXT,
    created_at   INTEGER NOT NULL,
    status       TEXT NOT NULL,
    attempts     INTEGER NOT NULL,
    order_id     INTEGER,
    error_code   TEXT,
    error_detail TEXT,
    finished_at  INTEGER,
    expected_amount INTEGER,
    key_id       TEXT,
    actor        TEXT,
    idempotency_key TEXT,
    -- As JSON, the fields of the refusal that failed it.
    error_fields TEXT,
    CHECK ((status = 'succeeded') = (order_id IS NOT NULL))
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status, id);

-- Gateways ------------------------------------------------------------------------------------------

-- A top-up that a gateway is to pay. Its random id is the gateway's order id.
CREATE TABLE topup_intents (
    id         TEXT PRIMARY KEY,
    wallet_id  INTEGER NOT NULL REFERENCES wallets (id),
    amount     INTEGER NOT NULL CHECK (amount > 0),
    reference  TEXT,
    metadata   TEXT,
    created_at INTEGER NOT NULL,
    -- What the customer pays on top, for revenue.
    fee        INTEGER CHECK (fee > 0)
) STRICT;
CREATE INDEX topup_intents_by_time ON topup_intents (created_at, id);
CREATE INDEX topup_intents_by_wallet ON topup_intents (wallet_id, created_at);

-- Each payment that has been credited, by its top-up.
CREATE TABLE gateway_payments (
    transaction_id INTEGER PRIMARY KEY REFERENCES journal (id),
    gateway        TEXT NOT NULL,
    payment_id     TEXT NOT NULL,
    intent_id      TEXT NOT NULL REFERENCES topup_intents (id),
    -- Of the top-up and its fee together.
    reversed       INTEGER NOT NULL CHECK (reversed >= 0),
    -- What an admin gave the wallet, in place of the intent's amount.
    applied_amount INTEGER CHECK (applied_amount > 0),
    fee            INTEGER CHECK (fee > 0),
    UNIQUE (gateway, payment_id)
) STRICT;
CREATE INDEX gateway_payments_by_intent ON gateway_payments (intent_id);

-- Each fact that a gateway has stated, once. The digest covers the columns from gateway to happened_at, and caution.
CREATE TABLE gateway_notifications (
    id             INTEGER PRIMARY KEY,
    digest         BLOB NOT NULL,
    received_at    INTEGER NOT NULL,
    gateway        TEXT NOT NULL,
    sandbox        INTEGER NOT NULL,
    claim          TEXT NOT NULL,
    payment_id     TEXT NOT NULL,
    -- A second id by which refunds may name the payment.
    alias          TEXT,
    -- As the gateway has it, so it may be no intent's.
    intent_id      TEXT,
    -- The refund's or the dispute's own id.
    part_id        TEXT,
    -- Decimal text in major units, as it may be no whole number of the smallest.
    amount         TEXT,
    currency       TEXT,
    happened_at    INTEGER,
    -- When a refund that has failed was made.
    began_at       INTEGER,
    status         TEXT NOT NULL,
    reason         TEXT,
    detail         TEXT,
    transaction_id INTEGER REFERENCES gateway_payments (transaction_id),
    -- Why it is not taken at its word.
    caution        TEXT,
    -- Its intent, where that is not intent_id letter for letter.
    matched_intent TEXT,
    -- As JSON, what Midtrans has announced and its status API has yet to show.
    hints          TEXT,
    UNIQUE (payment_id, digest),
    CHECK ((status = 'applied') = (reason IS NULL))
) STRICT;
CREATE INDEX gateway_notifications_by_alias ON gateway_notifications (alias) WHERE alias IS NOT NULL;
CREATE INDEX gateway_notifications_by_intent ON gateway_notifications (intent_id, id);
CREATE INDEX gateway_notifications_by_status ON gateway_notifications (status, id);
CREATE INDEX gateway_notifications_by_match ON gateway_notifications (matched_intent, id) WHERE matched_intent IS NOT NULL;
CREATE INDEX gateway_notifications_by_reason ON gateway_notifications (reason, id) WHERE status = 'unapplied';
CREATE INDEX gateway_notifications_by_part ON gateway_notifications (part_id) WHERE part_id IS NOT NULL;

-- Each report that was compared with the ledger. It and differences count their own ids.
CREATE TABLE reconciliations (
    id      INTEGER PRIMARY KEY,
    -- Of the rows and the options, so that the same file keeps its run.
    digest  BLOB NOT NULL UNIQUE,
    gateway TEXT NOT NULL,
    ran_at  INTEGER NOT NULL,
    -- JSON: the counts and the fees.
    summary TEXT NOT NULL,
    -- JSON: the top-ups that the file has, though they were made outside its days.
    strays  TEXT NOT NULL
) STRICT;

-- Each disagreement, once. It is open until it has settled_as or its notification is closed.
CREATE TABLE differences (
    id                INTEGER PRIMARY KEY,
    digest            BLOB NOT NULL UNIQUE,
    gateway           TEXT NOT NULL,
    found_at          INTEGER NOT NULL,
    -- The last run that found it and, as JSON, what that found.
    reconciliation_id INTEGER NOT NULL REFERENCES reconciliations (id),
    finding           TEXT NOT NULL,
    notification_id   INTEGER REFERENCES gateway_notifications (id),
    settled_as        TEXT,
    settled_at        INTEGER,
    note              TEXT,
    key_id            TEXT
) STRICT;
CREATE INDEX differences_by_notification ON differences (notification_id) WHERE notification_id IS NOT NULL;

-- The row of a bank's statement that each top-up has matched, as references repeat.
CREATE TABLE bank_rows (
    transaction_id INTEGER PRIMARY KEY REFERENCES journal (id),
    -- A hash of the row's cells, and the start of its day if it has one.
    cells          INTEGER NOT NULL,
    day            INTEGER,
    -- The days that were given for its file.
    file_from      INTEGER,
    file_to        INTEGER
) STRICT;

-- Which runs found which differences, and on which lines.
CREATE TABLE difference_sightings (
    reconciliation_id INTEGER NOT NULL REFERENCES reconciliations (id),
    difference_id     INTEGER NOT NULL REFERENCES differences (id),
    finding           TEXT NOT NULL,
    PRIMARY KEY (reconciliation_id, difference_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_by_difference ON difference_sightings (difference_id);

-- Webhooks ------------------------------------------------------------------------------------------

-- The ids of these two tables are not the counter's: each is made of a time and its endpoint's slot.
CREATE TABLE webhooks (
    id            INTEGER PRIMARY KEY,
    -- NULL once the endpoint is deleted. The row goes when its deliveries have been pruned.
    slot          INTEGER UNIQUE,
    url           TEXT NOT NULL,
    -- Patterns with spaces between them; NULL for all events.
    events        TEXT,
    secret        TEXT NOT NULL,
    enabled       INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    -- The endpoint's place in the event feed.
    after_id      INTEGER NOT NULL,
    last_delivery INTEGER NOT NULL,
    -- Only the holder of the lease sends, moves the place and records attempts.
    holder        INTEGER,
    leased_until  INTEGER NOT NULL,
    -- The endpoint asked that nothing be sent before this time.
    paused_until  INTEGER,
    -- Every attempt from this time on has failed.
    failing_since INTEGER,
    -- Rises with each edit.
    version       INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE webhook_deliveries (
    id               INTEGER PRIMARY KEY,
    webhook_id       INTEGER NOT NULL REFERENCES webhooks (id),
    event_id         INTEGER NOT NULL,
    event_type       TEXT NOT NULL,
    event_at         INTEGER NOT NULL,
    status           TEXT NOT NULL,
    attempts         INTEGER NOT NULL,
    last_status_code INTEGER,
    last_error       TEXT,
    next_attempt_at  INTEGER,
    updated_at       INTEGER NOT NULL,
    CHECK ((status = 'pending') = (next_attempt_at IS NOT NULL))
) STRICT;
CREATE INDEX deliveries_by_status ON webhook_deliveries (webhook_id, status, id);
CREATE INDEX deliveries_by_turn ON webhook_deliveries (webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;

-- Events, seals and credentials ---------------------------------------------------------------------

-- Events other than movements. The feed merges these with the journal, by id.
CREATE TABLE events (
    id     INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL,
    topic  TEXT NOT NULL,
    action TEXT NOT NULL,
    data   TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_topic ON events (topic, id);

-- The journal's SHA-256 chain, a stretch of rows at a time. Each seal follows exactly one other.
CREATE TABLE seals (
    last_id  INTEGER PRIMARY KEY,
    after_id INTEGER NOT NULL UNIQUE,
    at       INTEGER NOT NULL,
    digest   BLOB NOT NULL,
    -- Each row's id and the first four bytes of the chain there, so that an audit can name the row.
    links    BLOB NOT NULL
) STRICT;

-- The first and last movement of each key within each seal. It stands in for an index by key_id.
CREATE TABLE key_spans (
    key_id   TEXT NOT NULL,
    last_id  INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    PRIMARY KEY (key_id, last_id)
) STRICT, WITHOUT ROWID;

-- The trial balance as of the last seal. The sums are decimal text, as they may outgrow 64 bits.
CREATE TABLE account_totals (
    currency TEXT NOT NULL,
    account  TEXT NOT NULL,
    debits   TEXT NOT NULL,
    credits  TEXT NOT NULL,
    PRIMARY KEY (currency, account)
) STRICT, WITHOUT ROWID;

-- How far the three tables below go. They are derived from the journal for reports, a stretch of rows at a time.
-- Without this row, or with another basis, reports ignore them and the server works them out again.
CREATE TABLE totals_progress (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    -- What decided where days begin, such as the time zone.
    basis      TEXT NOT NULL,
    through_id INTEGER NOT NULL
) STRICT;

-- The like movements of each day in the stretch that ends at last_id. Account 0 stands for all wallets.
CREATE TABLE day_totals (
    last_id      INTEGER NOT NULL,
    day          INTEGER NOT NULL,
    currency     TEXT NOT NULL,
    kind         TEXT NOT NULL,
    from_account INTEGER NOT NULL,
    to_account   INTEGER NOT NULL,
    source       TEXT NOT NULL,
    movements    INTEGER NOT NULL,
    amount       TEXT NOT NULL,
    -- What they added to all wallets' promotional credit, and to the cash that wallets owe.
    promotional  TEXT NOT NULL,
    overdrawn    TEXT NOT NULL,
    PRIMARY KEY (last_id, day, currency, kind, from_account, to_account, source)
) STRICT, WITHOUT ROWID;

-- A busy wallet's entries after previous_id and up to last_id, which are all on one day.
CREATE TABLE wallet_totals (
    wallet_id   INTEGER NOT NULL,
    last_id     INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    previous_id INTEGER,
    day         INTEGER NOT NULL,
    movements   INTEGER NOT NULL,
    amount      TEXT NOT NULL,
    PRIMARY KEY (wallet_id, last_id, kind)
) STRICT, WITHOUT ROWID;

-- Each wallet's promotional credit at through_id, held or not. The rest of its balance is cash.
CREATE TABLE credit_totals (
    wallet_id   INTEGER PRIMARY KEY,
    promotional TEXT NOT NULL
) STRICT;

-- Only the SHA-256 of a key or token is stored.
CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    -- That of its first secret. User tokens name their key by it, so it outlasts rotations.
    digest     BLOB NOT NULL UNIQUE,
    scope      TEXT NOT NULL CHECK (scope IN ('admin', 'write', 'read', 'till', 'support')),
    name       TEXT,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER,
    -- A till's wallet.
    user_id    TEXT,
    -- JSON: what a support key may top up and refund in a day, by currency.
    daily_limit TEXT,
    expires_at INTEGER,
    last_used_at INTEGER
) STRICT;

CREATE TABLE key_secrets (
    digest     BLOB PRIMARY KEY,
    key_id     TEXT NOT NULL REFERENCES api_keys (id),
    -- Set once the key has been rotated.
    expires_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE user_tokens (
    digest     BLOB PRIMARY KEY,
    user_id    TEXT NOT NULL,
    -- The digest of the key that made the token, which dies with it.
    issuer     BLOB NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX user_tokens_by_expiry ON user_tokens (expires_at);

-- SQLite only ---------------------------------------------------------------------------------------

CREATE TABLE writer_state (
    id                      INTEGER PRIMARY KEY CHECK (id = 1),
    next_id                 INTEGER NOT NULL,
    -- Keys the hash in key_pages, so that no caller can choose keys that collide.
    key_salt                BLOB NOT NULL,
    keys_indexed_through    INTEGER NOT NULL,
    -- Every row of wallets includes the journal up to this id.
    wallets_written_through INTEGER NOT NULL
) STRICT;

-- Each has a page to itself. Writers put a rising number in them by turns, and read it back from the
-- file, to notice another copy being written over it.
CREATE TABLE file_mark_a (mark BLOB NOT NULL) STRICT;
CREATE TABLE file_mark_b (mark BLOB NOT NULL) STRICT;

-- Finds an idempotency key by its hash. Each run is written once, and spreads its keys evenly over
-- its pages in hash order. A merge writes a new run page by page, and drops its sources' pages behind it.
-- Keys newer than keys_indexed_through are in no run; writers read those into memory instead.
CREATE TABLE key_runs (
    first_page    INTEGER PRIMARY KEY,
    pages         INTEGER NOT NULL CHECK (pages > 0),
    pages_written INTEGER NOT NULL CHECK (pages_written <= pages),
    pages_dropped INTEGER NOT NULL CHECK (pages_dropped BETWEEN 0 AND pages_written),
    keys          INTEGER NOT NULL,
    merging_into  INTEGER
) STRICT;

-- Each entry is 6 bytes of a key's hash and 8 of its id in idempotency_keys, both big-endian.
CREATE TABLE key_pages (
    id      INTEGER PRIMARY KEY,
    entries BLOB NOT NULL
) STRICT;

CREATE TRIGGER journal_is_never_changed BEFORE UPDATE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER journal_is_never_cut BEFORE DELETE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

CREATE VIEW balances AS
WITH recent AS (SELECT * FROM journal WHERE id > (SELECT wallets_written_through FROM writer_state)),
sides (wallet_id, id, change) AS (
    SELECT from_account, id, -amount FROM recent UNION ALL SELECT to_account, id, amount FROM recent
),
late AS MATERIALIZED (
    SELECT w.id, sum(s.change) AS change, max(s.id) AS last_entry, count(*) AS entries
    FROM sides s CROSS JOIN wallets w ON w.id = s.wallet_id WHERE s.id > coalesce(w.last_entry, 0) GROUP BY w.id
)
SELECT w.id, user_id, currency, balance + coalesce(late.change, 0) AS balance, held, promotional, frozen,
       coalesce(late.last_entry, w.last_entry) AS last_entry, w.entries + coalesce(late.entries, 0) AS entries
FROM wallets w LEFT JOIN late ON late.id = w.id;

CREATE VIEW movements AS
SELECT printf('txn_%016x', j.id) AS transaction_id,
       strftime('%Y-%m-%dT%H:%M:%fZ', j.at / 1000.0, 'unixepoch') AS processed_at,
       j.kind, j.currency, j.amount, payer.user_id AS from_user_id, payee.user_id AS to_user_id, j.reference,
       j.key_id, j.actor, j.idempotency_key, j.source
FROM journal j
LEFT JOIN wallets payer ON payer.id = j.from_account
LEFT JOIN wallets payee ON payee.id = j.to_account;
