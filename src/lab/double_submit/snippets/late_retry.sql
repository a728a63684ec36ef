CREATE TABLE IF NOT EXISTS locks
  (name TEXT PRIMARY KEY, owner TEXT, until TIMESTAMPTZ);

INSERT INTO locks
VALUES (:payload_hash, :owner, now() + interval '10 seconds')
ON CONFLICT (name) DO UPDATE
SET owner = excluded.owner, until = excluded.until
WHERE locks.until < now();
-- After 10 seconds a copy changes the row too, and goes on.
BEGIN;
INSERT INTO orders (cart) VALUES (:cart);
UPDATE wallets SET spent = spent + 100 WHERE id = 1;
COMMIT;
