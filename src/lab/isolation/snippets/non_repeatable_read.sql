-- A. Under READ COMMITTED, its two answers can differ.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT stock FROM products WHERE id = 1;
-- B, just now: UPDATE products SET stock = 0 WHERE id = 1;
SELECT stock FROM products WHERE id = 1;
COMMIT;
