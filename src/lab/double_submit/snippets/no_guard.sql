BEGIN;
INSERT INTO orders (cart) VALUES (:cart);
UPDATE wallets SET spent = spent + 100 WHERE id = 1;
COMMIT;
