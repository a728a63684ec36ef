//! What only PostgreSQL brings: several machines, failover, TLS and the move from SQLite.

#[path = "../api/harness.rs"]
mod harness;
#[path = "../services/mod.rs"]
mod services;

mod access;
mod failover;
mod migrate;
mod outages;
mod pgbouncer;
mod pooling;
mod store;
mod traffic;

use harness::{Client, Database, Response};
use serde_json::json;

fn top_up(node: &Client, key: &str) -> Response {
    node.post_with_key("/topup", key, json!({"user_id": "ana", "amount": 100}))
}

/// Waits until this many of the database's sessions meet a condition on `pg_stat_activity`.
#[track_caller]
fn await_sessions(database: &Database, count: i64, condition: &str) {
    let sql = format!(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
    );
    services::eventually(condition, || database.number(&sql) >= count);
}
