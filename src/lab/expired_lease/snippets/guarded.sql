CREATE TABLE IF NOT EXISTS locks
  (name TEXT PRIMARY KEY, owner TEXT, until TIMESTAMPTZ);

INSERT INTO locks
VALUES ('product:1', :owner, now() + interval '10 seconds')
ON CONFLICT (name) DO UPDATE
SET owner = excluded.owner, until = excluded.until
WHERE locks.until < now();
-- If no row changed, wait a moment and ask again.
SELECT stock, version FROM products WHERE id = 1;
-- If the stock is 0, skip to the DELETE and answer "sold out".
BEGIN;
UPDATE products SET stock = :stock - 1, version = version + 1
WHERE id = 1 AND version = :version;
-- If no row changed, the lock had run out: ROLLBACK.
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
DELETE FROM locks WHERE name = 'product:1' AND owner = :owner;
