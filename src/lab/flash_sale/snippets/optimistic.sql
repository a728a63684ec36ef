SELECT stock, version FROM products WHERE id = 1;
-- If the stock is 0, answer "sold out".
BEGIN;
UPDATE products SET stock = :stock - 1, version = version + 1
WHERE id = 1 AND version = :version;
-- If no row changed, ROLLBACK and start again, up to 3 tries.
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
