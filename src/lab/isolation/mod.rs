mod dirty_read;
mod lost_update;
mod modes;
mod non_repeatable_read;
mod phantom;
mod write_skew;

use super::scenario::{Level, Scenario, level};
use super::session::Session;
use super::{Result, Settings, Verdict, flash_sale};

pub static SCENARIO: Scenario = Scenario {
    name: "isolation",
    title: "Isolation",
    story: "A transaction protects less than its name suggests, and how much depends on its mode. Five classic \
            anomalies are tried in each mode that this database has.",
    schema: "\
CREATE TABLE products (id BIGINT PRIMARY KEY, stock BIGINT NOT NULL);
CREATE TABLE orders (buyer BIGINT NOT NULL);
CREATE TABLE jobs (buyer BIGINT NOT NULL);
CREATE TABLE wallets (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL);
CREATE TABLE sightings (seen BIGINT NOT NULL);
INSERT INTO products VALUES (1, {stock});
INSERT INTO wallets VALUES (1, 50), (2, 50);",
    helpers: &[],
    watch: "SELECT stock, (SELECT COUNT(*) FROM orders) AS orders,
            (SELECT CAST(SUM(balance) AS BIGINT) FROM wallets) AS total FROM products",
    levels: &[
        Level {
            has_crowd: false,
            ..level!("dirty-read", dirty_read, dirty_read::judge, safe: false)
        },
        Level {
            has_crowd: false,
            ..level!("non-repeatable-read", non_repeatable_read, reads_agree, safe: false)
        },
        Level { has_crowd: false, ..level!("phantom", phantom, reads_agree, safe: false) },
        level!("lost-update", lost_update, flash_sale::judge, safe: false),
        Level {
            has_crowd: false,
            ..level!("write-skew", write_skew, write_skew::judge, safe: false)
        },
    ],
    modes: |on_postgres| if on_postgres { &modes::POSTGRES } else { &modes::SQLITE },
    ..flash_sale::SCENARIO
};

fn reads_agree(database: &mut Session, _: &Settings) -> Result<Verdict> {
    let figures = database.figures("SELECT COUNT(DISTINCT seen) AS answers FROM sightings")?;
    let answers = figures["answers"];
    let summary = if answers > 1 {
        "one query gave two different answers"
    } else {
        "the answer did not change"
    };
    Ok(Verdict { safe: answers <= 1, summary: summary.into(), count: answers, limit: 1, figures })
}
