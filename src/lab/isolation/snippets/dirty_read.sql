-- A:
BEGIN;
UPDATE products SET stock = 0 WHERE id = 1;
-- B, just now: SELECT stock FROM products WHERE id = 1;
-- PostgreSQL shows B the committed value at every level.
ROLLBACK;
