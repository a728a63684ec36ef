//! Which top-up a bank's row stands for.

use sekali::{ledger::operations::Topup, store::Issuer};
use serde_json::{Value, json};

use super::{APRIL_10, MINUTE, compare, desk_at, each, try_compare};
use crate::harness::{Has, Ledger, ayu, unkeyed, with};

const DATED: &str = "other&id_column=Ref&date_column=Day";
const ROW: &str = "Day,Ref,Amount\n2030-04-10,VA,200";
const HOUR: i64 = 60 * MINUTE;

fn top_ups(ledger: &Ledger, references: impl IntoIterator<Item = String>) {
    ledger.together(
        references
            .into_iter()
            .map(|it| unkeyed::<Topup>(with(ayu(200), "reference", it)))
            .collect(),
    );
}

/// `time` counts from the start of 10 April.
fn top_up_at(ledger: &Ledger, time: i64, amount: i64) -> Value {
    ledger.set_clock("2030-04-10T00:00:00Z");
    ledger.pass(time);
    ledger.run::<Topup>(with(ayu(amount), "reference", "VA")).field("transaction_id")
}

#[test]
fn the_likeliest_top_up_has_its_amount_and_is_the_first_since_its_day() {
    for (made, unmatched) in [
        ([(-HOUR, 200), (13 * HOUR, 200)], 0),
        ([(0, 200), (13 * HOUR, 200)], 1),
        ([(-9 * HOUR, 200), (-HOUR, 200)], 0),
        ([(HOUR, 150), (13 * HOUR, 200)], 0),
    ] {
        let desk = desk_at("2030-04-01T00:00:00Z");
        let ids = made.map(|(time, amount)| top_up_at(&desk, time, amount));
        let run = compare(&desk, &format!("{DATED}&from=2030-04-08&to=2030-04-12"), ROW);
        run["differences"]
            .has(json!([{"kind": "missing_in_file", "transaction_id": ids[unmatched]}]));
    }
}

#[test]
fn a_top_up_may_be_five_minutes_older_than_the_file() {
    for (time, matched) in [(-5 * MINUTE, 1), (-5 * MINUTE - 1, 0)] {
        let desk = desk_at("2030-04-01T00:00:00Z");
        top_up_at(&desk, time, 200);
        assert_eq!(compare(&desk, DATED, ROW)["matched"], matched);
    }
}

#[test]
fn a_row_with_a_date_is_one_transfer_in_any_file_and_its_top_up_is_taken() {
    let desk = desk_at("2030-04-01T00:00:00Z");
    top_up_at(&desk, HOUR, 200);
    compare(&desk, &format!("{DATED}&{APRIL_10}"), ROW);
    let undated = "other&id_column=Ref&from=2030-04-01&to=2030-04-02";
    assert_eq!(compare(&desk, undated, ROW)["matched"], 1);

    let run = compare(&desk, DATED, "Day,Ref,Amount\n2030-04-03,VA,200\n2030-04-03,Rent,-900");
    assert!(each(&run, "detail")[0].ends_with("has matched a row of another file."), "{run}");
    assert_eq!(run["skipped"], 1);
}

#[test]
fn a_hundred_top_ups_may_share_a_reference() {
    let desk = desk_at("2030-04-10T00:00:00Z");
    top_ups(&desk, vec!["VA".to_owned(); 100]);
    assert_eq!(compare(&desk, DATED, ROW)["matched"], 1);
    top_ups(&desk, vec!["VA".to_owned(); 2]);
    assert!(try_compare(&desk, DATED, ROW).unwrap_err().contains("it is not an id"));
}

#[test]
fn older_top_ups_and_unknown_rows_are_each_one_difference() {
    let desk = desk_at("2030-04-01T00:00:00Z");
    top_ups(&desk, (0..101).map(|number| format!("r{number}")));
    let rows: String = (0..202).map(|number| format!("2030-04-10,r{number},200\n")).collect();
    assert_eq!(compare(&desk, DATED, &format!("Day,Ref,Amount\n{rows}"))["open"], 202);
}

#[test]
fn a_repeated_row_is_the_same_difference_once_its_top_up_is_made() {
    let desk = desk_at("2030-04-10T00:00:00Z");
    let duplicate = || {
        let run =
            compare(&desk, &format!("{DATED}&source=bni"), &format!("{ROW}\n2030-04-10,VA,200"));
        each(&run, "difference_id").pop().unwrap().to_owned()
    };
    let before = duplicate();
    desk.run::<Topup>(with(with(ayu(200), "reference", "VA"), "source", "bni")).succeeds();
    assert_eq!(duplicate(), before);
}

#[test]
fn a_transfer_is_not_settled_by_another_that_matches_its_top_up() {
    let desk = desk_at("2030-04-01T00:00:00Z");
    top_up_at(&desk, 5 * 24 * HOUR, 200);
    let larger = "Day,Ref,Amount\n2030-04-12,VA,700";
    let open = || json!(desk.read(|db| db.open_differences(Issuer::Other)));
    compare(&desk, DATED, larger);
    compare(&desk, DATED, ROW);
    open().has(json!([{"kind": "amount_differs", "file_amount": 700}]));
    compare(&desk, DATED, larger);
    open().has(json!([{"kind": "missing_in_ledger", "file_amount": 700}]));
}
