-- Every write of a format-1 server reads this column first, so none succeeds from here on.
ALTER TABLE writer_state DROP COLUMN clock;

-- SQLite's manual gives this way to loosen a CHECK without copying the table.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'amount BETWEEN 1 AND', 'amount BETWEEN 0 AND') WHERE name = 'journal';
UPDATE sqlite_schema SET sql = replace(sql, 'CHECK (price > 0)', 'CHECK (price >= 0)') WHERE name = 'products';
UPDATE sqlite_schema SET sql = replace(sql, '''read'')', '''read'', ''till'', ''support'')') WHERE name = 'api_keys';
PRAGMA writable_schema = RESET;

DROP VIEW movements;
CREATE VIEW movements AS
SELECT printf('txn_%016x', j.id) AS transaction_id,
       strftime('%Y-%m-%dT%H:%M:%fZ', j.at / 1000.0, 'unixepoch') AS processed_at,
       j.kind, j.currency, j.amount, payer.user_id AS from_user_id, payee.user_id AS to_user_id, j.reference,
       j.key_id, j.actor, j.idempotency_key, j.source
FROM journal j
LEFT JOIN wallets payer ON payer.id = j.from_account
LEFT JOIN wallets payee ON payee.id = j.to_account;

CREATE TABLE file_mark_a (mark BLOB NOT NULL) STRICT;
CREATE TABLE file_mark_b (mark BLOB NOT NULL) STRICT;

CREATE TABLE key_runs (
    first_page    INTEGER PRIMARY KEY,
    pages         INTEGER NOT NULL CHECK (pages > 0),
    pages_written INTEGER NOT NULL CHECK (pages_written <= pages),
    pages_dropped INTEGER NOT NULL CHECK (pages_dropped BETWEEN 0 AND pages_written),
    keys          INTEGER NOT NULL,
    merging_into  INTEGER
) STRICT;

CREATE TABLE key_pages (
    id      INTEGER PRIMARY KEY,
    entries BLOB NOT NULL
) STRICT;

-- The old index becomes the first run. Its hashes are signed, and those of a run are 2^47 more.
INSERT INTO key_runs
SELECT 0, count(*) / 256 + 1, count(*) / 256 + 1, 0, count(*), NULL FROM key_index;

WITH RECURSIVE numbers (page) AS (
    SELECT 0 UNION ALL SELECT page + 1 FROM numbers, key_runs WHERE page + 1 < pages
)
INSERT INTO key_pages
SELECT page, (
    SELECT unhex(coalesce(group_concat(printf('%012x%016x', hash + (1 << 47), key_id), ''), ''))
    FROM key_index
    WHERE hash >= ((((page << 32) + pages - 1) / pages) << 16) - (1 << 47)
      AND hash < (((((page + 1) << 32) + pages - 1) / pages) << 16) - (1 << 47)
) FROM numbers, key_runs;

DROP TABLE key_index;
