mod key_inside;
mod key_outside;
mod no_key;

use super::scenario::{Scenario, level};
use super::session::Session;
use super::{Result, Settings, Verdict};

const AMOUNT: i64 = 50_000;

pub static SCENARIO: Scenario = Scenario {
    name: "double-topup",
    title: "Double top-up",
    story: "A customer pays 50,000 once. The gateway hears no answer in time and sends its notice again, so two \
            copies arrive together. The wallet must be credited once.",
    buyers_are: "notices",
    stock_is: Some("real payments"),
    sends_copies: true,
    counts: "credits",
    time_to: "time to credit",
    schema: "\
CREATE TABLE wallets (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL);
CREATE TABLE idempotency_keys (payment BIGINT PRIMARY KEY);
INSERT INTO wallets VALUES (1, 0);",
    helpers: &[],
    watch: "SELECT balance, (SELECT COUNT(*) FROM idempotency_keys) AS keys FROM wallets",
    levels: &[
        level!("no-key", no_key, judge, safe: false),
        level!("key-outside", key_outside, judge, safe: false),
        level!("key-inside", key_inside, judge, safe: true),
    ],
    modes: |_| &[],
};

fn judge(database: &mut Session, settings: &Settings) -> Result<Verdict> {
    let figures = database.figures("SELECT balance FROM wallets")?;
    let (balance, payments) = (figures["balance"], settings.stock);
    let summary = format!("{} paid, {balance} credited", payments * AMOUNT);
    Ok(Verdict {
        safe: balance == payments * AMOUNT,
        summary,
        count: balance / AMOUNT,
        limit: payments,
        figures,
    })
}
