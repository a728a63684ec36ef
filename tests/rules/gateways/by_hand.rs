//! An admin's credit of a held payment.

use sekali::ledger::{Claim, Notification, operations::Apply};
use serde_json::{Value, json};

use super::{Desk, applied, fact, held, label, of_payment};
use crate::harness::{Has, Reply, parse, with};

fn apply(desk: &Desk, heard: &Value, body: Value) -> Reply {
    desk.perform(parse::<Apply>(with(body, "notification_id", heard["notification_id"].clone())))
}

#[test]
fn the_wallet_comes_first_then_the_fee_and_never_more_than_was_paid() {
    for (paid, credited, fee) in [("90", 90, None), ("103", 100, Some(3)), ("200", 100, Some(7))] {
        let desk = Desk::with_fee(7);
        let heard = desk.hear(desk.paid(paid));
        apply(&desk, &heard, json!({"amount": 201})).is_refused(409, "apply_exceeds_payment");
        apply(&desk, &heard, json!({})).has(applied());
        assert_eq!(desk.balance(), credited);
        desk.events("transaction.fee").has(fee.iter().map(|fee| json!({"amount": fee})).collect());
    }
}

#[test]
fn applying_again_changes_nothing_and_other_terms_are_refused() {
    let desk = Desk::new();
    let heard = desk.hear(desk.paid("90"));
    let terms = json!({"intent_id": desk.intent, "amount": 80});
    for body in [terms.clone(), terms, json!({})] {
        apply(&desk, &heard, body).has(applied());
    }
    for body in [json!({"amount": 81}), json!({"intent_id": desk.another_intent(80)})] {
        apply(&desk, &heard, body).is_refused(409, "notification_closed");
    }
    assert_eq!(desk.balance(), 80);
}

#[test]
fn a_payment_with_no_intent_is_applied_to_a_chosen_one_and_its_refunds_follow() {
    let desk = Desk::new();
    let early_refund = of_payment("request-1", fact(Claim::RefundTotal, "10"));
    desk.hear(early_refund);
    let heard =
        desk.hear(Notification { alias: Some(label("request-1")), ..fact(Claim::Paid, "100") });
    assert!(
        apply(&desk, &heard, json!({})).0.detail().ends_with("Give the intent_id that it pays.")
    );
    apply(&desk, &heard, json!({"intent_id": desk.intent})).has(applied());
    desk.hear(fact(Claim::RefundTotal, "30"));
    assert_eq!(desk.balance(), 70);
}

#[test]
fn a_second_payment_needs_an_intent_of_its_own() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let second = desk.hear(of_payment("pay-2", desk.paid("100")));
    assert!(apply(&desk, &second, json!({})).0.detail().ends_with("apply it to a new intent."));
    apply(&desk, &second, json!({"intent_id": desk.another_intent(100)})).has(applied());
    assert_eq!(desk.balance(), 200);
}

#[test]
fn only_a_payment_that_is_not_credited_yet_can_be_applied() {
    let desk = Desk::new();
    apply(&desk, &desk.hear(fact(Claim::Refund, "5")), json!({})).is_refused(409, "not_applicable");
    desk.hear(desk.paid("100"));
    let other_story = desk.hear(desk.paid("99"));
    apply(&desk, &other_story, json!({"intent_id": desk.another_intent(99)}))
        .is_refused(409, "not_applicable");
}

#[test]
fn a_message_that_was_not_understood_can_be_applied_as_a_payment() {
    let desk = Desk::new();
    let unread = Notification { claim: Claim::Unrecognized, ..desk.paid("100") };
    let heard = desk.hear(unread.clone());
    heard.has(held("unrecognized"));
    desk.hear(fact(Claim::RefundTotal, "30"));
    apply(&desk, &heard, json!({})).has(applied());
    assert_eq!(desk.balance(), 70);
    desk.hear(unread).has(applied());
    // An admin's word is not recorded as the gateway's.
    desk.receive([desk.paid("100")]).has(json!({"status": "applied", "new": true}));
    assert_eq!(desk.balance(), 70);
}

#[test]
fn a_further_notification_of_a_foreign_order_follows_it_to_the_chosen_intent() {
    let desk = Desk::new();
    let foreign = Notification { intent_id: Some(label("order-1")), ..desk.paid("100") };
    apply(&desk, &desk.hear(foreign.clone()), json!({"intent_id": desk.intent})).succeeds();
    desk.hear(Notification { alias: Some(label("request-1")), ..foreign }).has(applied());
    assert_eq!(desk.balance(), 100);
}
