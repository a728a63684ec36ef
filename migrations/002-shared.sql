-- From format 1 to format 2, on both stores. It is translated for PostgreSQL as schema.sql is.
-- Each store's own file runs after it, in the same transaction.

CREATE TABLE ledger_clock (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    lead_ms       INTEGER NOT NULL,
    seen_at       INTEGER NOT NULL,
    -- The times of movements and holds up to this id no longer hold the ledger's time back.
    trusted_after INTEGER NOT NULL
) STRICT;
INSERT INTO ledger_clock VALUES (1, 0, 0, 0);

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

CREATE TABLE key_spans (
    key_id   TEXT NOT NULL,
    last_id  INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    PRIMARY KEY (key_id, last_id)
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

ALTER TABLE journal ADD COLUMN key_id TEXT;
ALTER TABLE journal ADD COLUMN actor TEXT;
ALTER TABLE journal ADD COLUMN idempotency_key TEXT;
ALTER TABLE journal ADD COLUMN source TEXT;
CREATE INDEX journal_by_actor ON journal (actor, id) WHERE actor IS NOT NULL;

ALTER TABLE topup_intents ADD COLUMN fee INTEGER CHECK (fee > 0);
CREATE INDEX topup_intents_by_time ON topup_intents (created_at, id);
CREATE INDEX topup_intents_by_wallet ON topup_intents (wallet_id, created_at);
ALTER TABLE gateway_payments ADD COLUMN applied_amount INTEGER CHECK (applied_amount > 0);
ALTER TABLE gateway_payments ADD COLUMN fee INTEGER CHECK (fee > 0);
ALTER TABLE gateway_notifications ADD COLUMN caution TEXT;
ALTER TABLE gateway_notifications ADD COLUMN matched_intent TEXT;
ALTER TABLE gateway_notifications ADD COLUMN hints TEXT;
CREATE INDEX gateway_notifications_by_match ON gateway_notifications (matched_intent, id) WHERE matched_intent IS NOT NULL;
CREATE INDEX gateway_notifications_by_reason ON gateway_notifications (reason, id) WHERE status = 'unapplied';

ALTER TABLE wallet_changes ADD COLUMN actor TEXT;
ALTER TABLE stock_changes ADD COLUMN actor TEXT;
ALTER TABLE stock_changes ADD COLUMN currency TEXT;

ALTER TABLE jobs ADD COLUMN expected_amount INTEGER;
ALTER TABLE jobs ADD COLUMN key_id TEXT;
ALTER TABLE jobs ADD COLUMN actor TEXT;
ALTER TABLE jobs ADD COLUMN idempotency_key TEXT;
ALTER TABLE jobs ADD COLUMN error_fields TEXT;

ALTER TABLE installation ADD COLUMN timezone TEXT;
ALTER TABLE installation ADD COLUMN settings_version INTEGER NOT NULL DEFAULT 0;

ALTER TABLE webhooks ADD COLUMN paused_until INTEGER;
ALTER TABLE webhooks ADD COLUMN failing_since INTEGER;
ALTER TABLE webhooks ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE wallets ADD COLUMN blocked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallets ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallets ADD COLUMN tier TEXT;
ALTER TABLE wallets ADD COLUMN limits TEXT;
ALTER TABLE wallets ADD COLUMN low_balance INTEGER;
ALTER TABLE wallets ADD COLUMN commission_bps INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallet_changes ADD COLUMN blocked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallet_changes ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallet_changes ADD COLUMN tier TEXT;
ALTER TABLE wallet_changes ADD COLUMN limits TEXT;
ALTER TABLE wallet_changes ADD COLUMN low_balance INTEGER;
ALTER TABLE wallet_changes ADD COLUMN commission_bps INTEGER NOT NULL DEFAULT 0;
ALTER TABLE wallets ADD COLUMN usage TEXT;

CREATE INDEX gateway_notifications_by_part ON gateway_notifications (part_id) WHERE part_id IS NOT NULL;

-- Each report that was compared with the ledger. These three tables count their own ids.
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

CREATE TABLE tiers (
    name        TEXT NOT NULL,
    currency    TEXT NOT NULL REFERENCES currencies (code),
    max_balance INTEGER,
    limits      TEXT,
    version     INTEGER NOT NULL,
    PRIMARY KEY (name, currency)
) STRICT, WITHOUT ROWID;

ALTER TABLE journal ADD COLUMN shares INTEGER;
ALTER TABLE journal ADD COLUMN commission INTEGER;
ALTER TABLE products ADD COLUMN seller_id TEXT;
ALTER TABLE order_lines ADD COLUMN seller_id TEXT;

ALTER TABLE api_keys ADD COLUMN user_id TEXT;
ALTER TABLE api_keys ADD COLUMN daily_limit TEXT;
ALTER TABLE api_keys ADD COLUMN expires_at INTEGER;
ALTER TABLE api_keys ADD COLUMN last_used_at INTEGER;

CREATE TABLE key_secrets (
    digest     BLOB PRIMARY KEY,
    key_id     TEXT NOT NULL REFERENCES api_keys (id),
    -- Set once the key has been rotated.
    expires_at INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO key_secrets (digest, key_id) SELECT digest, id FROM api_keys;

CREATE INDEX marks_by_time ON wallet_marks (wallet_id, at, transaction_id);
