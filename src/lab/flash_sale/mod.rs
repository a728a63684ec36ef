mod atomic;
mod lock;
mod naive;
mod optimistic;
mod pessimistic;
mod queue;

use super::scenario::{Level, Scenario, level, source};
use super::session::Session;
use super::{Result, Settings, Verdict};

pub static SCENARIO: Scenario = Scenario {
    name: "flash-sale",
    title: "Flash sale",
    story: "One unit is left and two buyers click at the same moment. Whatever happens, the units sold and the \
            units left must add up to the stock at the start.",
    buyers_are: "buyers",
    stock_is: Some("units in stock"),
    sends_copies: false,
    counts: "sold",
    time_to: "time to sell",
    schema: "\
CREATE TABLE products (id BIGINT PRIMARY KEY, stock BIGINT NOT NULL CHECK (stock >= 0), version BIGINT NOT NULL);
CREATE TABLE orders (buyer BIGINT NOT NULL);
CREATE TABLE jobs (id INTEGER PRIMARY KEY, buyer BIGINT NOT NULL);
INSERT INTO products VALUES (1, {stock}, 1);",
    helpers: &[source!(naive)],
    watch: "SELECT stock, (SELECT COUNT(*) FROM orders) AS orders FROM products",
    levels: &[
        level!("naive", naive, judge, safe: false),
        level!("atomic", atomic, judge, safe: true),
        level!("pessimistic", pessimistic, judge, safe: true),
        level!("optimistic", optimistic, judge, safe: true),
        level!("lock", lock, judge, safe: true),
        Level { worker: Some(queue::work), ..level!("queue", queue, judge, safe: true) },
    ],
    modes: |_| &[],
};

pub fn judge(database: &mut Session, settings: &Settings) -> Result<Verdict> {
    let figures = database.figures(
        "SELECT (SELECT COUNT(*) FROM orders) AS sold, stock AS stock_left, (SELECT COUNT(*) FROM jobs) AS queued
         FROM products",
    )?;
    let (sold, left, stock) = (figures["sold"], figures["stock_left"], settings.stock);
    let safe = sold + left == stock && left >= 0;
    let summary =
        format!("{sold} sold + {left} left {} {stock} at the start", if safe { "=" } else { "≠" });
    Ok(Verdict { safe, summary, count: sold, limit: stock, figures })
}
