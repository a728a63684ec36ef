BEGIN; -- SQLite: BEGIN IMMEDIATE, and no FOR UPDATE.
SELECT stock FROM products WHERE id = 1 FOR UPDATE;
-- If it is 0, ROLLBACK and answer "sold out".
UPDATE products SET stock = :stock - 1 WHERE id = 1;
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
