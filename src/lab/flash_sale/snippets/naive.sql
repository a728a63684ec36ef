SELECT stock FROM products WHERE id = 1;
-- If it is 0, answer "sold out".
BEGIN;
UPDATE products SET stock = :stock - 1 WHERE id = 1;
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
