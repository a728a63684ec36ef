//! What an import pays, and the rows that stop it.

use sekali::{
    engine::{
        import::{Import, Options, Plan, Summary},
        sheet::amount::Unit,
    },
    ledger::operations::DeclareCurrency,
};
use serde_json::json;

use crate::harness::{Has, Ledger, MAX};

pub const HEADER: &str = "user_id,amount,reference\n";

pub fn opening_wallets() -> Options {
    Options { open_wallets: true, ..Options::default() }
}

pub fn plan(ledger: &Ledger, text: &str, options: Options) -> Plan {
    Import::open(&ledger.engine, text.as_bytes(), options).unwrap().plan(&mut |_| {}).unwrap()
}

pub fn import(ledger: &Ledger, text: &str, options: Options) -> Result<Summary, String> {
    let mut import = Import::open(&ledger.engine, text.as_bytes(), options).unwrap();
    assert_eq!(import.bytes(), text.len() as u64);
    let plan = import.plan(&mut |_| {}).unwrap();
    import.apply(&plan, &mut |_| {}).map_err(|error| error.to_string())
}

/// The plan has just these bad lines, and each reason has these words.
#[track_caller]
fn assert_bad(plan: Plan, expected: &[(u64, &str)]) {
    let is_expected = plan.bad_rows.len() == expected.len()
        && plan
            .bad_rows
            .iter()
            .zip(expected)
            .all(|(row, (line, words))| row.line == *line && row.reason.contains(words));
    assert!(is_expected, "{:#?}", plan.bad_rows);
}

#[track_caller]
fn assert_bad_rows(ledger: &Ledger, rows: &str, expected: &[(u64, &str)]) {
    assert_bad(plan(ledger, &format!("{HEADER}{rows}"), opening_wallets()), expected);
}

#[test]
fn a_file_pays_once_however_often_it_is_run() {
    let ledger = Ledger::new();
    ledger.set_zone("Asia/Jakarta");
    let file = "user_id,amount,reference,expires_at\nayu,5,a,\nayu,7,b,2031-01-31\n";
    let paid = import(&ledger, file, opening_wallets()).unwrap();
    json!(paid).has(json!({"new": {"IDR": {"rows": 2, "amount": 12}}, "already_imported": 0}));
    assert_eq!(paid.new_rows(), 2);
    ledger.events("transaction.topup").has(json!([
        {"reference": "a", "source": "import", "key_id": "import", "promotional_amount": 0},
        {"reference": "b", "promotional_amount": 7},
    ]));

    assert_eq!(plan(&ledger, file, Options::default()).summary.already_imported, 2);
    let again = import(&ledger, file, Options::default()).unwrap();
    assert_eq!((again.new_rows(), again.already_imported), (0, 2));
    ledger.set_clock("2031-01-31T17:00:00Z");
    ledger.wallet("ayu").has(json!({"balance": 5}));
}

#[test]
fn a_declared_currency_is_counted_in_its_own_decimals() {
    let ledger = Ledger::new();
    ledger.run::<DeclareCurrency>(json!({"code": "COIN", "decimals": 1})).succeeds();
    let file = "user_id,amount,reference,currency\nayu,25,a,COIN\n";
    let options = Options { unit: Some(Unit::Major), ..opening_wallets() };
    json!(import(&ledger, file, options).unwrap().new).has(json!({"COIN": {"amount": 250}}));
}

#[test]
fn one_bad_row_stops_the_whole_file() {
    let ledger = Ledger::with_cash(1);
    ledger.control("budi", json!({"frozen": true}));
    let rows = "ayu,5,a\nbudi,5,b\nayu,0,c\nayu,6,a\nayu,5,d\u{200b}\nayu,5,e  f\n";
    let expected =
        [(3, "frozen"), (4, "not a positive"), (5, "line 2 has it too"), (6, "zero-width")];
    assert_bad_rows(&ledger, rows, &expected);
    let run = |rows| import(&ledger, &format!("{HEADER}{rows}"), opening_wallets()).unwrap_err();
    assert_eq!(run(rows), "4 rows are bad, so nothing was imported");
    assert_eq!(run("ayu,5,a\nayu,0,b\n"), "1 row is bad, so nothing was imported");
    ledger.wallet("ayu").has(json!({"balance": 1}));
}

#[test]
fn a_reference_that_was_paid_may_be_repeated_only_cell_for_cell() {
    let ledger = Ledger::new();
    import(&ledger, &format!("{HEADER}ayu,5,a\n"), opening_wallets()).unwrap();
    assert_bad_rows(&ledger, "ayu,6,a\n", &[(2, "imported before with another")]);
    assert_bad_rows(&ledger, "ayu,5,a\nayu,5,a\nayu,Rp5,a\n", &[(4, "line 2 has it too")]);
    assert_bad_rows(&ledger, "ayu,5,b\nayu,5,b\n", &[(3, "line 2 has it too")]);
}

#[test]
fn a_reference_that_a_spreadsheet_may_have_rewritten_is_not_paid_again() {
    let ledger = Ledger::new();
    assert_bad_rows(&ledger, "ayu,5,007\nbudi,5,7\nAYU,6,07\n", &[(4, "like that of line 2")]);
    let paid = format!("{HEADER}ayu,5,007\nayu,5,1234567890123456\n");
    import(&ledger, &paid, opening_wallets()).unwrap();
    assert_bad_rows(&ledger, "budi,5,07\nayu,5,7\n", &[(3, "looks like \"007\"")]);
    // A long number that was cut is suspect only with the same amount.
    assert_bad_rows(&ledger, "ayu,5,1234567890123450\n", &[(2, "looks like")]);
    assert_bad_rows(&ledger, "ayu,6,1234567890123450\n", &[]);
}

#[test]
fn a_total_is_not_paid_as_if_it_were_a_user() {
    let ledger = Ledger::new();
    for (rows, lines) in [
        ("ayu,5,a\nGrand Total:,1,t\n", &[3][..]),
        ("ayu,5,a\nbudi,7,b\nsum one,12,s\ncitra,3,c\nsum two,3,t\nsum all,15,u\n", &[4, 6, 7]),
        ("ayu,5,a\nbudi,7,b\nSumme,12,2\n", &[4]),
        ("ayu,5,a\nsum kim,6,b\n", &[]),
        ("ayu,5,a\nbudi,5,1\n", &[]),
        ("ayu,5,a\nbudi,7,b\ncitra,12,3\ndewi,1,4\n", &[]),
        ("ayu,5,0\nbudi,7,1\ncitra,12,2\n", &[]),
    ] {
        let expected: Vec<_> = lines.iter().map(|line| (*line, "looks like a total")).collect();
        assert_bad_rows(&ledger, rows, &expected);
    }
}

#[test]
fn nor_is_a_total_an_opening_balance() {
    let ledger = Ledger::new();
    ledger.control("Total Sports", json!({}));
    for (rows, lines) in [
        ("a,50,\nb,70,\na,5,USD\nb,7,USD\nsum-1,120,\nsum-2,12,USD\n", &[6, 7][..]),
        ("Total Saldo,12,\na,5,\nb,7,\n", &[2]),
        ("a,5,\nb,7,\nTotal Saldo,13,\n", &[4]),
        ("a,5,\nb,7,\nSaldo,12,\n", &[4]),
        ("a,5,\nb,7,\n2,12,\n", &[4]),
        ("1,5,\n2,7,\n3,12,\nTotal Sports,1,\n", &[]),
    ] {
        let options =
            Options { opening_balances: true, unit: Some(Unit::Minor), ..Options::default() };
        let expected: Vec<_> = lines.iter().map(|line| (*line, "looks like a total")).collect();
        assert_bad(plan(&ledger, &format!("user_id,balance,currency\n{rows}"), options), &expected);
    }
}

#[test]
fn thousands_that_spill_into_an_ignored_column_are_not_dropped() {
    let file = "user_id,reference,amount,note\nayu,a,10,000\nayu,b,10,500\n";
    assert_bad(plan(&Ledger::new(), file, opening_wallets()), &[(2, "Put quotes")]);
}

#[test]
fn the_rows_of_a_wallet_are_judged_together_however_far_apart_they_are() {
    let ledger = Ledger::new();
    ledger.control("ayu", json!({"max_balance": 10}));
    // Enough to put the first and the last rows in different chunks.
    let between: String = (0..2_000).map(|number| format!("citra,1,c{number}\n")).collect();
    let rows = format!("ayu,6,a\nbudi,{MAX},b\n{between}ayu,5,y\nbudi,1,z\n");
    let expected = [(2_004, "rows above: This would take"), (2_005, "rows above: their sum")];
    assert_bad_rows(&ledger, &rows, &expected);
}

#[test]
fn a_refusal_after_the_plan_undoes_its_own_chunk_and_the_file_can_be_run_again() {
    let ledger = Ledger::new();
    let rows: String = (0..2_001).map(|number| format!("ayu,1,r{number}\n")).collect();
    let file = format!("{HEADER}{rows}budi,1,last\n");
    let mut first = Import::open(&ledger.engine, file.as_bytes(), opening_wallets()).unwrap();
    let plan = first.plan(&mut |_| {}).unwrap();
    ledger.control("budi", json!({"frozen": true}));
    let error = first.apply(&plan, &mut |_| {}).unwrap_err().to_string();
    assert!(error.starts_with("line 2003: The wallet of budi is frozen"), "{error}");

    ledger.control("budi", json!({"frozen": false}));
    let rest = import(&ledger, &file, Options::default()).unwrap();
    assert_eq!((rest.already_imported, rest.new_rows()), (2_000, 2));
}

#[test]
fn a_wallet_gets_one_opening_balance() {
    let ledger = Ledger::new();
    let options = || Options { opening_balances: true, ..Options::default() };
    import(&ledger, "user_id,balance\nsum,0\nayu,-5\n007,9\n", options()).unwrap();
    ledger.wallet("ayu").has(json!({"balance": -5, "debt": 5}));
    assert_bad(
        plan(&ledger, "user_id,amount\nayu,6\nbudi,1\nbudi,2\n", options()),
        &[(2, "has had its opening balance"), (4, "line 3 has this wallet too")],
    );
}
