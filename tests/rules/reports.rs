//! What a summary lists, and how it is shown.

use sekali::{
    engine::report::{Question, Summary, summary, text},
    ledger::operations::{Topup, Transfer},
};
use serde_json::json;

use crate::harness::{DAY, Has, Ledger, ayu, idr, unkeyed, with};

fn today(ledger: &Ledger) -> Summary {
    ledger.read(|db| summary(db, &Question::default(), idr())).unwrap()
}

#[test]
fn a_currency_is_listed_once_anything_has_moved_in_it_and_its_debts_carry_over() {
    let ledger = Ledger::new();
    for (user, currency) in [("ayu", "USD"), ("budi", "USD"), ("ayu", "SGD")] {
        ledger.control(user, json!({"currency": currency, "overdraft_limit": 9}));
    }
    let loan = json!({"from_user_id": "ayu", "to_user_id": "budi", "amount": 5, "currency": "USD"});
    ledger.run::<Transfer>(loan).succeeds();
    ledger.pass(DAY);
    json!(today(&ledger).data).has(json!([{"currency": "IDR"}, {"currency": "USD", "liabilities": {"cash": 5, "overdrawn": 5}}]));
}

#[test]
fn a_table_groups_thousands_and_names_each_account_and_source() {
    let ledger = Ledger::with_cash(100);
    let from_source =
        |number| unkeyed::<Topup>(with(ayu(1_000), "source", format!("s{number:03}")));
    ledger.together((0..200).map(from_source).collect());
    let table = text::table(&today(&ledger), "All", &[]);
    let lines: Vec<_> =
        table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in
        ["(no source) 1 100", "s000 1 1,000", "closing balance -200,100", "Revenue", "Payouts"]
    {
        assert!(lines.iter().any(|it| it == line), "{line} is not in\n{table}");
    }
    assert!(lines.iter().any(|it| it.starts_with("(all) ")), "{table}");
}
