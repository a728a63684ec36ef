-- A format-1 server names this sequence before it moves money or stores a key, a token or a seal.
ALTER SEQUENCE id_blocks RENAME TO id_counter;

ALTER TABLE journal DROP CONSTRAINT journal_amount_check,
    ADD CONSTRAINT journal_amount_check CHECK (amount BETWEEN 0 AND 9007199254740991);
ALTER TABLE products DROP CONSTRAINT products_price_check, ADD CONSTRAINT products_price_check CHECK (price >= 0);
ALTER TABLE api_keys DROP CONSTRAINT api_keys_scope_check,
    ADD CONSTRAINT api_keys_scope_check CHECK (scope IN ('admin', 'write', 'read', 'till', 'support'));

-- Replaced and not dropped, so that grants on it stay.
CREATE OR REPLACE VIEW movements AS
SELECT 'txn_' || lpad(to_hex(j.id), 16, '0') AS transaction_id,
       to_timestamp(j.at / 1000.0) AS processed_at,
       j.kind, j.currency, j.amount, payer.user_id AS from_user_id, payee.user_id AS to_user_id, j.reference,
       j.key_id, j.actor, j.idempotency_key, j.source
FROM journal j
LEFT JOIN wallets payer ON payer.id = j.from_account
LEFT JOIN wallets payee ON payee.id = j.to_account;

ALTER TABLE sekali_format ADD COLUMN lineage text;
