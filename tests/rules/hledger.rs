//! The text of the books. `tests/api` gives them to the real hledger.

use sekali::{
    engine::export::{Export, Format},
    ledger::{
        Refusal,
        operations::{DeclareCurrency, Refund, Topup, Withdraw},
    },
    store::JournalFilter,
};
use serde_json::json;

use crate::{
    export::finish,
    harness::{DAY, Ledger, ayu, unkeyed},
};

fn begin(ledger: &Ledger, from: Option<&str>, to: Option<&str>) -> Result<Export, Refusal> {
    let midnight = |day: &str| format!("{day}T00:00:00Z").parse().unwrap();
    let filter = JournalFilter {
        from: from.map(midnight),
        to: to.map(midnight),
        ..JournalFilter::default()
    };
    Export::begin(ledger.engine.store(), Format::Hledger, filter, None, None).unwrap()
}

/// Each posting, without its indent.
fn postings(ledger: &Ledger, export: Export) -> Vec<String> {
    finish(ledger, export)
        .lines()
        .filter_map(|line| line.strip_prefix("    "))
        .map(String::from)
        .collect()
}

fn in_april() -> Ledger {
    let ledger = Ledger::new();
    ledger.set_zone("UTC");
    ledger.set_clock("2030-04-01T12:00:00Z");
    ledger
}

#[test]
fn a_period_opens_and_closes_with_the_balances_of_its_ends() {
    let ledger = in_april();
    ledger.top_up("ayu", 100);
    let mistake = ledger.top_up("budi", 7);
    ledger.run::<Refund>(json!({"transaction_id": mistake})).succeeds();
    ledger.pass(DAY);
    ledger.charge(30);
    ledger.gift(5, 30 * DAY);
    ledger.pass(DAY);
    ledger.run::<Withdraw>(ayu(1)).succeeds();

    let day = begin(&ledger, Some("2030-04-02"), Some("2030-04-03")).unwrap();
    assert_eq!(
        postings(&ledger, day),
        [
            "assets:funding  100 IDR",
            "equity:brought-forward",
            "liabilities:wallets:ayu  -100 IDR",
            "equity:brought-forward",
            "liabilities:wallets:ayu  30 IDR = -70 IDR",
            "revenue  -30 IDR",
            "expenses:promotions  5 IDR",
            "liabilities:wallets:ayu  -5 IDR = -75 IDR",
            "assets:funding  0 IDR =* 100 IDR",
            "expenses:promotions  0 IDR =* 5 IDR",
            "revenue  0 IDR =* -30 IDR",
            "liabilities:wallets:ayu  0 IDR = -75 IDR",
            "liabilities:wallets:budi  0 IDR = 0 IDR",
        ]
    );
    let last_day = postings(&ledger, begin(&ledger, Some("2030-04-03"), None).unwrap());
    assert!(last_day.contains(&"assets:payouts  0 IDR =* -1 IDR".into()), "{last_day:#?}");
}

#[test]
fn the_books_close_as_they_stood_when_the_export_began() {
    let ledger = in_april();
    ledger.run::<DeclareCurrency>(json!({"code": "G1", "decimals": 1})).succeeds();
    let top_up = || unkeyed::<Topup>(json!({"user_id": "a b", "amount": 15, "currency": "G1"}));
    ledger.send(top_up()).succeeds();
    let export = begin(&ledger, None, None).unwrap();
    ledger.send(top_up()).succeeds();
    assert_eq!(
        postings(&ledger, export).last().unwrap(),
        r#"liabilities:wallets:a%20b  0.0 "G1" = -1.5 "G1""#
    );
}

#[test]
fn a_period_may_be_empty_but_not_run_backwards() {
    let ledger = in_april();
    let is_taken = |to| begin(&ledger, Some("2030-04-02"), Some(to)).is_ok();
    assert_eq!(["2030-04-01", "2030-04-02"].map(is_taken), [false, true]);
}
