BEGIN;
UPDATE products SET stock = stock - 1 WHERE id = 1 AND stock > 0;
-- If no row changed, ROLLBACK and answer "sold out".
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
