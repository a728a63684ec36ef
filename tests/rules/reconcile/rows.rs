//! Which rows are one, and how many of them a run takes.

use sekali::{
    engine::reconcile::{Comparison, ReconcileError},
    ledger::Author,
    limits::RECONCILIATION_DIFFERENCES,
};
use serde_json::json;

use super::{BALANCE, PAST, at_noon, compare, each, try_compare};
use crate::harness::Has;

#[test]
fn a_gateways_own_id_tells_a_repeated_row_whatever_its_other_cells_say() {
    let desk = at_noon();
    let query = format!("stripe&{PAST}&dry_run=true");
    for (first, second, kind) in [
        ("charge,idr,100,pi_1,", "charge,idr,101,pi_1,", "duplicate"),
        ("refund,idr,-10,pi_1,re_1", "refund,idr,-11,pi_1,re_1", "duplicate"),
        ("refund,idr,-10,pi_1,", "refund,idr,-11,pi_1,", "missing_in_ledger"),
    ] {
        let run = compare(&desk, &query, &format!("{BALANCE}\n{first}\n{second}"));
        assert_eq!(each(&run, "kind"), ["missing_in_ledger", kind], "{second}");
    }
    // A named column has the payment's id, which its refunds share.
    let run = compare(&desk, &format!("{query}&id_column=Ref"), "Ref,Amount\npi_1,-10\npi_1,-11");
    assert_eq!(each(&run, "kind"), ["missing_in_ledger"; 2]);
}

#[test]
fn a_duplicate_names_its_credit() {
    let desk = at_noon();
    let top_up = &desk.hear(desk.paid("100"))["transaction_id"];
    let file = format!("{BALANCE}\ncharge,idr,100,pay-1,\ncharge,idr,100,pay-1,");
    let run = compare(&desk, &format!("stripe&{PAST}"), &file);
    run["differences"].has(json!([{"transaction_id": top_up, "intent_id": desk.intent}]));
}

#[test]
fn a_run_is_known_by_its_rows_and_not_by_its_name() {
    let desk = at_noon();
    let run = |name: &str, row: &str| {
        let query = format!("other&id_column=Ref&name={name}");
        compare(&desk, &query, &format!("Ref,Amount\n{row}"))["reconciliation_id"].take()
    };
    assert_eq!(run("a", "x,1"), run("b", "x,1"));
    assert_ne!(run("a", "x,1"), run("a", "x,2"));
}

#[test]
fn differences_may_reach_their_limit_and_a_bad_row_is_named_first() {
    let desk = at_noon();
    let run = |first_row: &str| {
        let rows: String = (0..RECONCILIATION_DIFFERENCES).map(|it| format!("r{it},5\n")).collect();
        let file = format!("Ref,Amount\n{first_row}{rows}");
        try_compare(&desk, "other&id_column=Ref&dry_run=true", &file)
    };
    assert_eq!(run("").unwrap()["open"], RECONCILIATION_DIFFERENCES);
    assert!(run("one more,5\n").unwrap_err().contains("more than 10000 differences"));
    assert!(
        run(&format!("bad,x\n{}", "more,5\n".repeat(2_000))).unwrap_err().starts_with("line 2: ")
    );
}

#[test]
fn at_most_twenty_bad_rows_are_named() {
    let desk = at_noon();
    let options = serde_urlencoded::from_str("gateway=other&id_column=Ref").unwrap();
    let file = format!("Ref,Amount\n{}", "a,x\n".repeat(25));
    let comparison = Comparison::open(&desk.engine, file.as_bytes(), &options).unwrap();
    let Err(ReconcileError::BadRows(rows)) = comparison.run(&Author::system("test"), &mut |_| {})
    else {
        panic!("the file was read");
    };
    assert_eq!(rows.len(), 20);
}
