\set account random(1, 10000)
WITH account AS (
    UPDATE accounts SET balance = balance + 500 WHERE id = :account RETURNING *
)
INSERT INTO entries (idempotency_key, account_id, amount, new_balance)
SELECT gen_random_uuid(), account.id, 500, account.balance FROM account
RETURNING new_balance;
