-- The request, which answers "queued":
INSERT INTO jobs (buyer) VALUES (:buyer);

-- The only worker:
BEGIN;
DELETE FROM jobs WHERE id = (SELECT MIN(id) FROM jobs)
RETURNING buyer;
SELECT stock FROM products WHERE id = 1;
-- If it is 0, COMMIT and tell the buyer "sold out".
UPDATE products SET stock = :stock - 1 WHERE id = 1;
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
