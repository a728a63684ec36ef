//! Which days a file covers, and which credits are certainly within them.

use sekali::ledger::{Claim, Notification};
use serde_json::json;

use super::{APRIL_10, BALANCE, MINUTE, at_noon, compare, desk_at, try_compare};
use crate::{
    gateways::fact,
    harness::{DAY, Has},
};

#[test]
fn a_credit_is_missing_only_if_it_and_its_intent_are_five_minutes_inside_the_days() {
    let (edge, noon) = (5 * MINUTE, DAY / 2);
    for (asked, credited, open, undecided) in [
        (edge, edge, 1, 0),
        (edge - 1, noon, 0, 1),
        (noon, DAY - edge - 1, 1, 0),
        (noon, DAY - edge, 0, 1),
        (noon, DAY, 0, 0),
        (-1, -1, 0, 0),
    ] {
        let desk = desk_at("2030-04-10T00:00:00Z");
        desk.pass(asked);
        let intent_id = Some(desk.another_intent(100).into());
        desk.pass(credited - asked);
        desk.hear(Notification { intent_id, ..desk.paid("100") });
        let run = compare(&desk, &format!("stripe&{APRIL_10}"), BALANCE);
        assert_eq!(
            json!([run["open"], run["undecided"]]),
            json!([open, undecided]),
            "{asked} to {credited}"
        );
    }
}

#[test]
fn a_cancelled_payment_needs_no_rows_unless_the_file_shows_it_paid() {
    let desk = at_noon();
    desk.hear(Notification {
        intent_id: Some(desk.another_intent(100).into()),
        ..desk.paid("100")
    });
    desk.hear(fact(Claim::Voided, "100"));
    let query = format!("stripe&{APRIL_10}");
    assert_eq!(compare(&desk, &query, BALANCE)["open"], 0);
    let run = compare(&desk, &query, &format!("{BALANCE}\ncharge,idr,100,pay-1,"));
    run["differences"].has(json!([{"kind": "missing_in_file", "item": "refund", "line": null}]));
}

#[test]
fn times_in_utc_cover_only_what_their_day_shares_with_the_local_one() {
    let desk = at_noon();
    let (local, shared) = ("2001-01-04T17:00:00.000Z", "2001-01-05T00:00:00.000Z");
    for (column, cell, from) in [
        ("created", "2001-01-05 12:00:00", local),
        ("created", "2001-01-05T05:00:00Z", shared),
        ("created_utc", "2001-01-05 05:00:00", shared),
    ] {
        let file = format!("{BALANCE},{column}\ncharge,idr,100,pi_1,,{cell}");
        let run = compare(&desk, "stripe&timezone=Asia/Jakarta", &file);
        run.has(json!({"from": from, "to": "2001-01-05T17:00:00.000Z"}));
    }
}

#[test]
fn an_hour_that_the_clocks_skip_is_still_on_its_day() {
    let file = format!("{BALANCE},created\ncharge,idr,100,pi_1,,2001-03-25 02:30:00");
    let run = compare(&at_noon(), "stripe&timezone=Europe/Berlin", &file);
    assert_eq!(run["from"], "2001-03-24T23:00:00.000Z");
}

#[test]
fn a_date_must_be_readable_only_where_it_decides_the_days() {
    let desk = at_noon();
    let is_read = |days: &str, category: &str| {
        let file = format!("{BALANCE},created\n{category},idr,100,pi_1,,soon");
        try_compare(&desk, &format!("stripe&{days}"), &file).is_ok()
    };
    assert!(is_read(APRIL_10, "charge"));
    assert!(is_read("from=2030-04-10", "fee"));
    assert!(!is_read("from=2030-04-10", "charge"));
    assert!(!is_read("from=2030-4-10&to=2030-04-11", "charge"));
}
