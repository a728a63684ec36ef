BEGIN;
SELECT balance FROM wallets WHERE id = :from FOR UPDATE;
SELECT balance FROM wallets WHERE id = :to FOR UPDATE;
UPDATE wallets SET balance = balance - 10 WHERE id = :from;
UPDATE wallets SET balance = balance + 10 WHERE id = :to;
INSERT INTO transfers (sender) VALUES (:from);
COMMIT;
