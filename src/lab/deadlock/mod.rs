mod opposite;
mod sorted;
mod transfer;

use super::scenario::{Scenario, level, source};
use super::session::Session;
use super::{Result, Settings, Verdict};

pub static SCENARIO: Scenario = Scenario {
    name: "deadlock",
    title: "Deadlock",
    story: "Two friends pay each other at the same moment, and each transfer locks both wallets. Both transfers \
            must go through.",
    buyers_are: "transfers",
    stock_is: None,
    sends_copies: false,
    counts: "completed",
    time_to: "time to finish",
    schema: "\
CREATE TABLE wallets (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL);
CREATE TABLE transfers (sender BIGINT NOT NULL);
INSERT INTO wallets VALUES (1, 100000), (2, 100000);",
    helpers: &[source!(transfer)],
    watch: "SELECT COUNT(*) AS transfers FROM transfers",
    levels: &[
        level!("opposite", opposite, judge, safe: false),
        level!("sorted", sorted, judge, safe: true),
    ],
    modes: |_| &[],
};

fn judge(database: &mut Session, settings: &Settings) -> Result<Verdict> {
    let figures = database.figures(
        "SELECT (SELECT COUNT(*) FROM transfers) AS completed, CAST(SUM(balance) AS BIGINT) AS total FROM wallets",
    )?;
    let (completed, sent) = (figures["completed"], settings.buyers);
    let summary = format!("{completed} of {sent} transfers went through");
    Ok(Verdict {
        safe: completed == sent && figures["total"] == 200_000,
        summary,
        count: completed,
        limit: sent,
        figures,
    })
}
