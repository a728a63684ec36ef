-- What PostgreSQL adds to the shared tables of the top-level schema.sql.

-- The lineage tells this copy of the database from any that is restored from it. It is NULL just after format 1.
CREATE TABLE sekali_format (version bigint NOT NULL, lineage text);

-- A batch draws one value, and owns the ids from there to the next. With a cache, a later draw could be lower.
CREATE SEQUENCE id_counter AS bigint INCREMENT {ids_per_block} CACHE 1;

ALTER TABLE idempotency_keys DROP CONSTRAINT idempotency_keys_pkey, ADD PRIMARY KEY (owner, key);

-- Room for a row's next version on its own page, which spares its indexes.
ALTER TABLE wallets SET (fillfactor = 70);
ALTER TABLE products SET (fillfactor = 30);

-- Digests do not compress.
ALTER TABLE seals ALTER links SET STORAGE EXTERNAL;

CREATE FUNCTION sekali_vanished(name text) RETURNS bigint LANGUAGE plpgsql AS
$$ BEGIN RAISE 'a row of % has vanished', name; END $$;

CREATE FUNCTION sekali_append_only() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE 'the journal is append-only'; END $$;
CREATE TRIGGER journal_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journal
FOR EACH STATEMENT EXECUTE FUNCTION sekali_append_only();

CREATE VIEW balances AS
SELECT id, user_id, currency, balance, held, promotional, frozen, last_entry, entries FROM wallets;

CREATE VIEW movements AS
SELECT 'txn_' || lpad(to_hex(j.id), 16, '0') AS transaction_id,
       to_timestamp(j.at / 1000.0) AS processed_at,
       j.kind, j.currency, j.amount, payer.user_id AS from_user_id, payee.user_id AS to_user_id, j.reference,
       j.key_id, j.actor, j.idempotency_key, j.source
FROM journal j
LEFT JOIN wallets payer ON payer.id = j.from_account
LEFT JOIN wallets payee ON payee.id = j.to_account;
