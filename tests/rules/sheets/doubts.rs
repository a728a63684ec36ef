//! The questions that an import asks before it pays.

use sekali::engine::{
    import::{Import, Options},
    sheet::amount::Unit,
};
use serde_json::json;

use super::import::{HEADER, import, opening_wallets, plan};
use crate::harness::{Has, Ledger};

fn doubts(ledger: &Ledger, text: &str, options: Options) -> Vec<String> {
    plan(ledger, text, options).doubts.iter().map(ToString::to_string).collect()
}

fn ignoring(columns: &[&str]) -> Options {
    let ignored_columns = columns.iter().map(ToString::to_string).collect();
    Options { ignored_columns, ..Options::default() }
}

#[test]
fn a_column_that_is_not_read_must_be_ignored_by_name_or_by_number() {
    let ledger = Ledger::with_cash(1);
    let file = "user_id,amount,reference,pay-type,,it's,-\nayu,5,a,x,y,z,\n";
    let advice = |doubt: &String| doubt.split_once("--ignore-column ").unwrap().1.to_owned();
    let asked = doubts(&ledger, file, Options::default());
    assert!(asked.iter().map(advice).eq(["pay-type", r"'it'\''s'", "''", "5"]), "{asked:#?}");

    let run = |columns| import(&ledger, file, ignoring(columns));
    assert!(run(&["5", "-"]).unwrap_err().starts_with("2 doubts are not settled"));
    assert!(run(&["5", "-", "it's"]).unwrap_err().starts_with("1 doubt is not settled"));
    run(&["5", "-", "it's", "Pay Type"]).unwrap();
    assert_eq!(doubts(&ledger, file, Options::default()), [""; 0], "all of it is paid by now");
}

#[test]
fn a_column_that_is_read_cannot_be_ignored() {
    let ledger = Ledger::new();
    let error = Import::open(&ledger.engine, HEADER.as_bytes(), ignoring(&["Currency"])).err();
    assert!(error.unwrap().to_string().contains("currency is one that an import reads"));
}

#[test]
fn a_currency_with_decimals_needs_its_unit_unless_the_row_is_paid_already() {
    let ledger = Ledger::new();
    ledger.control("ayu", json!({"currency": "USD", "max_balance": 30}));
    let file = |rows| format!("user_id,amount,reference,currency\n{rows}");
    // Read as cents, this is over the maximum. That is not said, as it may mean something else.
    let unsure = plan(&ledger, &file("ayu,99,a,USD\nayu,99,b,USD\n"), Options::default());
    json!(unsure).has(json!({"bad_rows": [], "doubts": [{"kind": "unit", "line": 2}]}));
    assert!(
        unsure.doubts[0]
            .to_string()
            .contains("25 means 25.00 USD, or --unit minor if it means 0.25")
    );
    let invalid = plan(&ledger, &file("a\u{a0}b,1,a,USD\n"), Options::default());
    json!(invalid.bad_rows).has(json!([{"line": 2}]));

    let minor = Options { unit: Some(Unit::Minor), ..Options::default() };
    import(&ledger, &file("ayu,25,a,USD\n"), minor).unwrap();
    for rows in ["ayu,25,a,USD\n", "ayu,0.25,a,USD\n"] {
        assert_eq!(import(&ledger, &file(rows), Options::default()).unwrap().already_imported, 1);
    }
}

#[test]
fn new_wallets_are_asked_about_with_the_look_alikes_first() {
    let ledger = Ledger::new();
    for user in ["Ayu", "007", "081234567890"] {
        ledger.top_up(user, 1);
    }
    let users = ["a", "b", "c", "d", "ayu", "7", "6281234567890", "Ayu"];
    let file: String = users.iter().map(|user| format!("{user},1,to {user}\n")).collect();
    let asked = doubts(&ledger, &format!("{HEADER}{file}"), Options::default());
    let expected = [
        "The file would open 7 new wallets, 3 with an id like that of another wallet:",
        r#"  "ayu" in IDR (line 6), which may be meant for "Ayu""#,
        r#"  "7" in IDR (line 7), which may be meant for "007""#,
        r#"  "6281234567890" in IDR (line 8), which may be meant for "081234567890""#,
        r#"  "a" in IDR (line 2)"#,
        r#"  "b" in IDR (line 3)"#,
        "  and 2 more",
    ];
    assert!(asked[0].lines().take(7).eq(expected), "{}", asked[0]);
    assert_eq!(doubts(&ledger, &format!("{HEADER}{file}"), opening_wallets()), [""; 0]);
}

#[test]
fn only_a_mobile_number_is_the_same_with_its_country_code() {
    let ledger = Ledger::new();
    for (known, new) in [("81234567", "6281234567"), ("71234567890", "6271234567890")] {
        ledger.top_up(known, 1);
        let wallets =
            plan(&ledger, &format!("{HEADER}{new},1,a\n"), Options::default()).new_wallets;
        assert_eq!(wallets.to_string(), format!("1 new wallet:\n  \"{new}\" in IDR (line 2)"));
    }
}

#[test]
fn opening_balances_ask_only_about_look_alikes() {
    let ledger = Ledger::with_cash(1);
    let options = || Options { opening_balances: true, ..Options::default() };
    assert_eq!(doubts(&ledger, "user_id,balance\nbudi,5\n", options()).len(), 0);
    assert_eq!(doubts(&ledger, "user_id,balance\nAYU,5\n", options()).len(), 1);
}
