UPDATE wallets SET balance = balance + 50000 WHERE id = 1;
