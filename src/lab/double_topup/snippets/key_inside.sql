BEGIN;
INSERT INTO idempotency_keys VALUES (:payment)
ON CONFLICT DO NOTHING;
-- If no row changed, ROLLBACK and answer "already credited".
UPDATE wallets SET balance = balance + 50000 WHERE id = 1;
COMMIT;
