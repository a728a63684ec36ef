SELECT COUNT(*) FROM idempotency_keys WHERE payment = :payment;
-- If it is there, answer "already credited".
UPDATE wallets SET balance = balance + 50000 WHERE id = 1;
INSERT INTO idempotency_keys VALUES (:payment)
ON CONFLICT DO NOTHING;
