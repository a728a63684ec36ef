mod hash_lock;
mod late_retry;
mod no_guard;
mod unique_cart;

use super::scenario::{Level, Scenario, level, source};
use super::session::Session;
use super::{Result, Settings, Verdict};

const PRICE: i64 = 100;

pub static SCENARIO: Scenario = Scenario {
    name: "double-submit",
    title: "Double submit",
    story: "A customer presses Pay twice, and the form carries no idempotency key. One cart must become one order.",
    buyers_are: "clicks",
    stock_is: Some("carts"),
    sends_copies: true,
    counts: "orders",
    time_to: "time to order",
    schema: "\
CREATE TABLE wallets (id BIGINT PRIMARY KEY, spent BIGINT NOT NULL);
CREATE TABLE orders (cart BIGINT NOT NULL);
INSERT INTO wallets VALUES (1, 0);",
    helpers: &[source!(no_guard), source!(hash_lock), source!(late_retry)],
    watch: "SELECT spent, (SELECT COUNT(*) FROM orders) AS orders FROM wallets",
    levels: &[
        level!("no-guard", no_guard, judge, safe: false),
        level!("hash-lock", hash_lock, judge, safe: true),
        level!("late-retry", late_retry, judge, safe: false),
        Level {
            extra_schema: unique_cart::SCHEMA,
            ..level!("unique-cart", unique_cart, judge, safe: true)
        },
    ],
    modes: |_| &[],
};

fn judge(database: &mut Session, settings: &Settings) -> Result<Verdict> {
    let figures = database.figures(SCENARIO.watch)?;
    let (orders, spent, carts) = (figures["orders"], figures["spent"], settings.stock);
    let summary = format!("{orders} ordered and {spent} charged, for {carts} wanted");
    Ok(Verdict {
        safe: orders == carts && spent == carts * PRICE,
        summary,
        count: orders,
        limit: carts,
        figures,
    })
}
