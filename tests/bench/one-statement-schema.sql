-- The least that a keyed top-up with a history needs in PostgreSQL.
CREATE TABLE accounts (
    id      bigint PRIMARY KEY,
    balance bigint NOT NULL DEFAULT 0 CHECK (balance >= 0)
) WITH (fillfactor = 70);

CREATE TABLE entries (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    idempotency_key uuid NOT NULL UNIQUE,
    account_id      bigint NOT NULL,
    amount          bigint NOT NULL,
    new_balance     bigint NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX entries_by_account ON entries (account_id, id);

INSERT INTO accounts (id) SELECT generate_series(1, 10000);
ANALYZE accounts;
