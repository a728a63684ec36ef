//! The ledger's rows, each beside its table in `schema.sql`.

use super::sql::record;
use crate::ledger::{
    Credit, Denomination, Event, Hold, Job, Movement, Order, OrderLine, Product, Refunded,
    StockChange, Tier, Wallet, WalletChange,
};

record!(Denomination, "currencies", key: [code], fixed: [decimals], changing: []);
record!(Wallet, "wallets", key: [id], fixed: [user_id, currency, created_at], changing: [
    balance, held, promotional, debt, overdraft_limit, max_balance, frozen, version, last_entry, entries, unmarked_kinds,
    blocked, closed, tier, limits, low_balance, commission_bps, usage
]);
record!(Movement, "journal", key: [id], fixed: [
    at, kind, currency, amount, from_account, from_balance, from_previous, to_account, to_balance, to_previous,
    parent_id, portions, reference, metadata, key_id, actor, idempotency_key, source, shares, commission
], changing: []);
record!(WalletChange, "wallet_changes", key: [wallet_id, id], fixed: [
    at, key_id, actor, frozen, overdraft_limit, max_balance, blocked, closed, tier, limits, low_balance, commission_bps
], changing: []);
record!(Tier, "tiers", key: [name, currency], fixed: [], changing: [max_balance, limits, version]);
record!(Refunded, "refunds", key: [transaction_id], fixed: [original], changing: [refunded]);
record!(Hold, "holds", key: [id], fixed: [
    wallet_id, amount, portions, reference, metadata, created_at, expires_at
], changing: [status, transaction_id]);
record!(Credit, "credits", key: [id], fixed: [wallet_id, expires_at], changing: [remaining]);
record!(Product, "products", key: [id], fixed: [number, currency, created_at], changing: [
    name, price, stock, active, version, seller_id
]);
record!(Order, "orders", key: [id], fixed: [user_id, cart_id], changing: []);
record!(OrderLine, "order_lines", key: [order_id, product_id], fixed: [quantity, price, seller_id], changing: [restocked]);
record!(StockChange, "stock_changes", key: [id], fixed: [product_id, at, delta, order_id, key_id, actor, currency], changing: []);
record!(Job, "jobs", key: [id], fixed: [
    user_id, product_id, quantity, reference, metadata, created_at, expected_amount, key_id, actor,
    idempotency_key
], changing: [status, attempts, order_id, error_code, error_detail, error_fields, finished_at]);
record!(Event, "events", key: [id], fixed: [at, topic, action, data], changing: []);
