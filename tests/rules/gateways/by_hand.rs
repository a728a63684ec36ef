//! An admin's credit of a held payment.

use sekali::ledger::{Claim, Notification};
use serde_json::json;

use super::{Desk, applied, fact, held, label, of_payment};
use crate::harness::Has;

#[test]
fn the_wallet_comes_first_then_the_fee_and_never_more_than_was_paid() {
    for (paid, credited, fee) in [("90", 90, None), ("103", 100, Some(3)), ("200", 100, Some(7))] {
        let desk = Desk::with_fee(7);
        let heard = desk.hear(desk.paid(paid));
        desk.apply(&heard, json!({"amount": 201})).is_refused(409, "apply_exceeds_payment");
        desk.apply(&heard, json!({})).has(applied());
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
        desk.apply(&heard, body).has(applied());
    }
    for body in [json!({"amount": 81}), json!({"intent_id": desk.another_intent(80)})] {
        desk.apply(&heard, body).is_refused(409, "notification_closed");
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
    assert!(desk.apply(&heard, json!({})).0.detail().ends_with("Give the intent_id that it pays."));
    desk.apply(&heard, json!({"intent_id": desk.intent})).has(applied());
    desk.hear(fact(Claim::RefundTotal, "30"));
    assert_eq!(desk.balance(), 70);
}

#[test]
fn a_second_payment_needs_an_intent_of_its_own() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let second = desk.hear(of_payment("pay-2", desk.paid("100")));
    assert!(desk.apply(&second, json!({})).0.detail().ends_with("apply it to a new intent."));
    desk.apply(&second, json!({"intent_id": desk.another_intent(100)})).has(applied());
    assert_eq!(desk.balance(), 200);
}

#[test]
fn only_a_payment_that_is_not_credited_yet_can_be_applied() {
    let desk = Desk::new();
    desk.apply(&desk.hear(fact(Claim::Refund, "5")), json!({})).is_refused(409, "not_applicable");
    desk.hear(desk.paid("100"));
    let other_story = desk.hear(desk.paid("99"));
    desk.apply(&other_story, json!({"intent_id": desk.another_intent(99)}))
        .is_refused(409, "not_applicable");
}

#[test]
fn a_message_that_was_not_understood_can_be_applied_as_a_payment() {
    let desk = Desk::new();
    let unread = Notification { claim: Claim::Unrecognized, ..desk.paid("100") };
    let heard = desk.hear(unread.clone());
    heard.has(held("unrecognized"));
    desk.hear(fact(Claim::RefundTotal, "30"));
    desk.apply(&heard, json!({})).has(applied());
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
    desk.apply(&desk.hear(foreign.clone()), json!({"intent_id": desk.intent})).succeeds();
    desk.hear(Notification { alias: Some(label("request-1")), ..foreign }).has(applied());
    assert_eq!(desk.balance(), 100);
}

#[test]
fn a_doubt_is_no_payment_to_apply() {
    let desk = Desk::new();
    let doubt = desk.hear(Notification { claim: Claim::Unconfirmed, ..desk.paid("100") });
    assert!(desk.apply(&doubt, json!({})).0.detail().ends_with("confirms none."));
}

#[test]
fn a_refund_is_tied_to_the_payment_of_the_chosen_intent_and_to_no_other() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let other = json!({"intent_id": desk.another_intent(100)});
    let heard = desk.hear(of_payment("request-1", fact(Claim::RefundTotal, "30")));
    desk.apply(&heard, other.clone()).is_refused(409, "not_applicable");
    desk.apply(&heard, json!({"intent_id": desk.intent})).has(applied());
    desk.apply(&heard, other).is_refused(409, "notification_closed");
    assert_eq!(desk.balance(), 70);
}

#[test]
fn a_payment_that_was_tied_to_its_intent_by_hand_is_found_again_under_its_refunds_id() {
    let desk = Desk::new();
    let chosen = json!({"intent_id": desk.intent});
    desk.apply(&desk.hear(fact(Claim::Paid, "100")), chosen.clone()).succeeds();
    desk.apply(&desk.hear(of_payment("request-1", fact(Claim::RefundTotal, "30"))), chosen)
        .succeeds();
    let renamed = desk.stored().pop().unwrap();
    assert_eq!(
        (renamed.intent_id, renamed.alias),
        (Some(desk.intent.into()), Some(label("pay-1")))
    );
    assert_eq!(desk.balance(), 70);
}
