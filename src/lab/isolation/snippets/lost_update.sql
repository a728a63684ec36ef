-- Under READ COMMITTED, this oversells.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT stock FROM products WHERE id = 1;
-- If it is 0, ROLLBACK and answer "sold out".
UPDATE products SET stock = :stock - 1 WHERE id = 1;
-- The loser gets error 40001 here, and must start again.
INSERT INTO orders (buyer) VALUES (:buyer);
COMMIT;
