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
