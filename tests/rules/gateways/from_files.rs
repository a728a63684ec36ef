//! Facts that a report file has stated, beside the gateway's own.

use sekali::ledger::{Caution, Claim, Notification};
use serde_json::{Value, json};

use super::{Desk, applied, fact, held, label, of_payment};
use crate::harness::Has;

fn from_file(fact: Notification) -> Notification {
    Notification { caution: Some(Caution::FromFile), ..fact }
}

fn refund(id: &str, amount: &str) -> Notification {
    Notification { part_id: Some(label(id)), ..fact(Claim::Refund, amount) }
}

fn apply_files_payment(desk: &Desk) {
    desk.apply(&desk.hear(from_file(desk.paid("100"))), json!({})).succeeds();
}

/// A void under an id that no payment has.
fn hear_void(desk: &Desk) -> Value {
    desk.hear(of_payment("pay-2", Notification { claim: Claim::Voided, ..desk.paid("100") }))
}

#[test]
fn a_files_row_applies_nothing_that_was_waiting() {
    let desk = Desk::new();
    desk.control("ayu", json!({"frozen": true}));
    desk.hear(desk.paid("100"));
    desk.control("ayu", json!({"frozen": false}));
    desk.hear(from_file(refund("1", "30"))).has(held("found_in_file"));
    assert_eq!(desk.balance(), 0);
}

#[test]
fn the_gateways_refund_waits_only_if_it_may_be_a_files_row_under_another_id() {
    for (own, outcome, balance) in [
        (refund("7", "30"), applied(), 70),
        (refund("rfd-7", "30"), applied(), 70),
        (refund("rfd-8", "30"), held("found_in_file"), 70),
        (refund("rfd-8", "20"), applied(), 50),
        (Notification { claim: Claim::Chargeback, ..refund("dp-8", "30") }, applied(), 40),
    ] {
        for comes_first in [false, true] {
            let desk = Desk::new();
            if comes_first {
                desk.hear(own.clone());
            }
            desk.hear(from_file(refund("7", "30")));
            apply_files_payment(&desk);
            desk.hear(own.clone()).has(outcome.clone());
            assert_eq!(desk.balance(), balance, "{:?}", own.part_id);
        }
    }
}

#[test]
fn two_equal_refunds_in_a_file_both_count() {
    let desk = Desk::new();
    desk.receive(["7", "8"].map(|id| from_file(refund(id, "30"))));
    apply_files_payment(&desk);
    assert_eq!(desk.balance(), 40);
}

#[test]
fn a_repeated_refund_is_told_from_an_equal_row_by_its_id() {
    let desk = Desk::new();
    desk.receive(["7", "8"].map(|id| from_file(refund(id, "30"))));
    apply_files_payment(&desk);
    desk.hear(refund("rfd-7", "30")).has(applied());
    assert_eq!(desk.balance(), 40);
}

#[test]
fn a_files_refund_is_applied_only_to_the_payment_with_its_id() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let stray = desk.hear(from_file(of_payment("pay-2", refund("1", "30"))));
    desk.apply(&stray, json!({"intent_id": desk.intent})).is_refused(409, "not_applicable");
    let row = desk.hear(from_file(refund("2", "30")));
    let other = json!({"intent_id": desk.another_intent(100)});
    desk.apply(&row, other).is_refused(409, "not_applicable");
    assert_eq!(desk.balance(), 100);
}

#[test]
fn only_a_files_refund_of_no_amount_keeps_its_payment_back() {
    let desk = Desk::new();
    desk.hear(Notification { amount: None, ..refund("1", "30") });
    apply_files_payment(&desk);
    assert_eq!(desk.balance(), 100);
}

#[test]
fn a_void_waits_for_a_person_until_the_gateway_has_named_the_files_payment() {
    let desk = Desk::new();
    apply_files_payment(&desk);
    desk.hear(refund("1", "30"));
    hear_void(&desk).has(held("payment_not_credited"));

    let desk = Desk::new();
    apply_files_payment(&desk);
    desk.hear(desk.paid("100"));
    hear_void(&desk).has(applied());
    assert_eq!(desk.balance(), 100);
}
