-- Under REPEATABLE READ, both withdrawals can go through.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT SUM(balance) FROM wallets;
-- If it is under 80, ROLLBACK and refuse.
UPDATE wallets SET balance = balance - 80 WHERE id = :wallet;
COMMIT;
-- The loser gets error 40001, and must start again.
