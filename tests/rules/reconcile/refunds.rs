//! A file's refunds against what the ledger has taken back.

use sekali::{
    ledger::{Claim, Gateway, Notification},
    store::Issuer,
};
use serde_json::{Value, json};

use super::{APRIL_10, BALANCE, PAYMENTS, compare, desk_at};
use crate::{
    gateways::{Desk, fact, label},
    harness::{DAY, Has},
};

/// 100 was paid on 1 April. Each refund is a time, counted from the start of 10 April, and an amount.
fn refunded(gateway: Gateway, refunds: &[(i64, &str)]) -> Desk {
    let desk = desk_at("2030-04-01T00:00:00Z");
    desk.hear(Notification { gateway, ..desk.paid("100") });
    for (number, (time, amount)) in refunds.iter().enumerate() {
        desk.set_clock("2030-04-10T00:00:00Z");
        desk.pass(*time);
        let part_id = Some(label(&format!("re_{number}")));
        desk.hear(Notification { gateway, part_id, ..fact(Claim::Refund, amount) });
    }
    desk.set_clock("2030-04-20T00:00:00Z");
    desk
}

fn of_stripe(refunds: &[(i64, &str)], file: &str) -> Value {
    compare(&refunded(Gateway::Stripe, refunds), &format!("stripe&{APRIL_10}"), file)
}

const OLD_AND_NEW: [(i64, &str); 2] = [(-5 * DAY, "10"), (DAY / 2, "20")];

#[test]
fn a_row_may_be_of_a_refund_that_the_ledger_took_up_to_a_day_before() {
    let file = format!("{BALANCE}\nrefund,idr,-10,pay-1,re_0");
    of_stripe(&[(-DAY, "10")], &file).has(json!({"matched_refunds": 1, "open": 0}));
    of_stripe(&[(-DAY - 1, "10")], &file)["differences"]
        .has(json!([{"kind": "missing_in_ledger", "line": 2}]));
}

#[test]
fn rows_are_counted_and_need_to_show_only_the_refunds_of_their_days() {
    let file = format!("{BALANCE}\nrefund,idr,-10,pay-1,re_0\nrefund,idr,-20,pay-1,re_1");
    of_stripe(&[(DAY / 2, "10"), (DAY / 2, "20")], &file)
        .has(json!({"matched_refunds": 2, "open": 0}));
    of_stripe(&OLD_AND_NEW, &format!("{BALANCE}\ncharge,idr,100,pay-1,"))["differences"]
        .has(json!([{"kind": "missing_in_file", "ledger_amount": 20}]));
}

#[test]
fn a_total_has_all_the_refunds_up_to_its_days() {
    let file = |total| format!("{PAYMENTS}\nch_1,Paid,100,{total},idr,pay-1");
    of_stripe(&OLD_AND_NEW, &file(30)).has(json!({"matched_refunds": 1, "open": 0}));
    of_stripe(&OLD_AND_NEW, &file(20))["differences"]
        .has(json!([{"file_amount": 20, "ledger_amount": 30}]));
    of_stripe(&[(2 * DAY, "10")], &file(0)).has(json!({"matched_refunds": 0, "open": 0}));
}

#[test]
fn rows_count_in_place_of_a_total_where_a_file_has_both() {
    let file = "Order ID,Transaction ID,Transaction type,Transaction status,Amount,Refund amount
a,pay-1,Payment,partial_refund,100,30
a,pay-1,Refund,settlement,20,";
    let run =
        compare(&refunded(Gateway::Midtrans, &OLD_AND_NEW), &format!("midtrans&{APRIL_10}"), file);
    run.has(json!({"matched_refunds": 1, "open": 0}));
}

#[test]
fn a_partial_refund_of_no_amount_is_a_difference_while_the_ledger_has_none() {
    let file = "Order ID,Transaction ID,Transaction status,Amount\na,pay-1,partial_refund,100";
    let run = compare(&refunded(Gateway::Midtrans, &[]), &format!("midtrans&{APRIL_10}"), file);
    run["differences"].has(json!([{"kind": "missing_in_ledger", "item": "refund"}]));
}

#[test]
fn a_won_dispute_is_missing_from_its_file_though_it_was_opened_the_night_before() {
    let desk = desk_at("2030-04-09T22:00:00Z");
    desk.hear(desk.paid("100"));
    let dispute = |claim| Notification { part_id: Some(label("dp_1")), ..fact(claim, "100") };
    desk.hear(dispute(Claim::Chargeback));
    desk.pass(DAY / 2);
    desk.hear(dispute(Claim::ChargebackWon));
    let run = compare(&desk, &format!("stripe&{APRIL_10}"), BALANCE);
    run["differences"].has(json!([{"kind": "missing_in_file", "ledger_amount": -100}]));
}

#[test]
fn a_file_that_agrees_on_another_refund_settles_nothing() {
    let desk = refunded(Gateway::Stripe, &OLD_AND_NEW);
    compare(&desk, &format!("stripe&{APRIL_10}"), BALANCE);
    let file = format!("{BALANCE}\nrefund,idr,-10,pay-1,re_0");
    assert_eq!(compare(&desk, "stripe&from=2030-04-04&to=2030-04-06", &file)["matched_refunds"], 1);
    assert_eq!(desk.read(|db| db.open_differences(Issuer::Stripe)).len(), 1);
}
