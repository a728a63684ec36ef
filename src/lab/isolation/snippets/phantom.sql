-- A. Under READ COMMITTED, its two counts can differ.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT COUNT(*) FROM orders WHERE buyer = 7;
-- B, just now: INSERT INTO orders (buyer) VALUES (7);
SELECT COUNT(*) FROM orders WHERE buyer = 7;
COMMIT;
