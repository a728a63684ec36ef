CREATE UNIQUE INDEX IF NOT EXISTS one_order_per_cart
ON orders (cart);

BEGIN;
INSERT INTO orders (cart) VALUES (:cart) ON CONFLICT DO NOTHING;
-- If no row changed, ROLLBACK and answer "already submitted".
UPDATE wallets SET spent = spent + 100 WHERE id = 1;
COMMIT;
