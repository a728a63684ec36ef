-- The two tables of bavix/laravel-wallet that hold money, with an app's worth of awkward cases.
CREATE TABLE wallets (
    id BIGINT PRIMARY KEY,
    holder_type VARCHAR(255) NOT NULL,
    holder_id BIGINT NOT NULL,
    name VARCHAR(255) NOT NULL DEFAULT 'Wallet',
    slug VARCHAR(255) NOT NULL,
    uuid CHAR(36) NOT NULL UNIQUE,
    description VARCHAR(255),
    meta JSON,
    balance DECIMAL(64, 0) NOT NULL DEFAULT 0,
    decimal_places SMALLINT NOT NULL DEFAULT 2,
    created_at TIMESTAMP NULL,
    updated_at TIMESTAMP NULL,
    deleted_at TIMESTAMP NULL,
    UNIQUE (holder_type, holder_id, slug)
);
CREATE TABLE transactions (
    id BIGINT PRIMARY KEY,
    payable_type VARCHAR(255),
    payable_id BIGINT,
    wallet_id BIGINT NOT NULL REFERENCES wallets (id),
    type VARCHAR(255) NOT NULL CHECK (type IN ('deposit', 'withdraw')),
    amount DECIMAL(64, 0) NOT NULL,
    confirmed BOOLEAN NOT NULL,
    meta JSON,
    uuid CHAR(36) UNIQUE,
    created_at TIMESTAMP NULL,
    updated_at TIMESTAMP NULL,
    deleted_at TIMESTAMP NULL
);

INSERT INTO wallets (id, holder_type, holder_id, slug, uuid, balance, decimal_places, deleted_at) VALUES
    (1, 'App\Models\User', 7,  'default', '00000000-0000-7000-8000-000000000001', 11000000, 2, NULL),
    (2, 'App\Models\User', 7,  'savings', '00000000-0000-7000-8000-000000000002', 250000,   0, NULL),
    (3, 'App\Models\User', 7,  'usd',     '00000000-0000-7000-8000-000000000003', 1050,     2, NULL),
    (4, 'App\Models\Team', 7,  'default', '00000000-0000-7000-8000-000000000004', -2000000, 2, NULL),
    (5, 'App\Models\User', 8,  'default', '00000000-0000-7000-8000-000000000005', 0,        2, NULL),
    (6, 'App\Models\User', 9,  'default', '00000000-0000-7000-8000-000000000006', 700000,   2, '2026-05-01 00:00:00'),
    (7, 'App\Models\User', 10, 'default', '00000000-0000-7000-8000-000000000007', 900000,   2, NULL),
    (8, 'App\Models\User', 11, 'default', '00000000-0000-7000-8000-000000000008', 100050,   2, NULL);

INSERT INTO transactions (id, wallet_id, type, amount, confirmed, deleted_at) VALUES
    (1,  1, 'deposit',  15000000, TRUE,  NULL),
    (2,  1, 'withdraw', -4000000, TRUE,  NULL),
    (3,  1, 'deposit',  99900000, FALSE, NULL),
    (4,  2, 'deposit',  250000,   TRUE,  NULL),
    (5,  3, 'deposit',  1050,     TRUE,  NULL),
    (6,  4, 'withdraw', -2000000, TRUE,  NULL),
    (7,  6, 'deposit',  700000,   TRUE,  NULL),
    (8,  7, 'deposit',  600000,   TRUE,  NULL),
    (9,  7, 'deposit',  300000,   TRUE,  '2026-05-01 00:00:00'),
    (10, 8, 'deposit',  100050,   TRUE,  NULL);
