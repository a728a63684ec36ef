//! What Midtrans has announced, and its status API has not yet shown.

use sekali::ledger::{
    Caution, Claim, Confirmed, Gateway, Hint, Hints, Notification, Reversal, operations::Receive,
};
use serde_json::{Value, json};

use super::{Desk, applied, held, label, of_payment};
use crate::harness::Has;

fn success() -> Hint {
    Hint { claims_success: true, ..Hint::default() }
}

fn refund() -> Hint {
    Hint { claims_reversal: Some(Reversal::Whole), ..success() }
}

fn of_transaction(id: &str) -> Hint {
    Hint { transaction_id: Some(label(id)), ..success() }
}

fn midtrans(fact: Notification) -> Notification {
    Notification { gateway: Gateway::Midtrans, ..fact }
}

fn doubt(desk: &Desk, hints: Option<Hints>) -> Notification {
    let order = desk.intent.into();
    let fact = Notification::new(Gateway::Midtrans, false, Claim::Unconfirmed, order);
    Notification { intent_id: Some(desk.intent.into()), hints, ..fact }
}

fn raise(desk: &Desk, hint: Hint) -> Value {
    desk.hear(doubt(desk, Some(Hints(vec![hint]))))
}

fn confirm(desk: &Desk, hint: Hint, facts: impl Into<Vec<Notification>>) {
    let confirmed = Some(Confirmed { order_id: desk.intent.into(), hint });
    desk.perform(Receive { facts: facts.into(), confirmed, sandbox: false }).succeeds();
}

fn open_hints(desk: &Desk) -> Vec<Hint> {
    desk.stored().iter().flat_map(Notification::open_hints).collect()
}

#[test]
fn a_doubt_keeps_only_the_hints_that_no_other_covers() {
    let desk = Desk::new();
    for hint in [Hint::default(), success(), Hint::default()] {
        raise(&desk, hint).has(held("unconfirmed"));
    }
    assert_eq!(open_hints(&desk), [success()]);
    for hint in [of_transaction("a"), of_transaction("a"), of_transaction("b"), refund()] {
        raise(&desk, hint);
    }
    assert_eq!(open_hints(&desk), [of_transaction("a"), of_transaction("b"), refund()]);
    assert_eq!(desk.balance(), 0);
}

#[test]
fn a_doubt_with_no_hints_awaits_a_payment() {
    assert_eq!(doubt(&Desk::new(), None).open_hints(), [success()]);
}

#[test]
fn a_doubt_is_lifted_when_its_last_hint_is_confirmed_and_then_tells_of_its_payment() {
    let desk = Desk::new();
    desk.hear(midtrans(desk.paid("99")));
    let heard = raise(&desk, refund());
    confirm(&desk, success(), [midtrans(desk.paid("100"))]);
    desk.retry(&heard).has(json!({"type": "unconfirmed", "status": "unapplied"}));

    confirm(&desk, refund(), []);
    desk.again(&heard).has(applied());
    assert_eq!(open_hints(&desk), []);
    // Of the order's two notifications, one still needs an admin.
    let told = desk.retry(&heard);
    told.has(held("amount_mismatch"));
    desk.dismiss(&told.body()).succeeds();
    // This one is from another gateway.
    desk.hear(desk.paid("98"));
    desk.retry(&heard).has(json!({"type": "paid", "status": "applied", "amount": 100}));
}

#[test]
fn a_doubt_about_an_order_that_turns_out_unpaid_closes_and_can_open_again() {
    let desk = Desk::new();
    let heard = raise(&desk, Hint::default());
    confirm(&desk, Hint::default(), []);
    desk.again(&heard).has(json!({"status": "dismissed", "reason": "not_paid"}));
    raise(&desk, success()).has(held("unconfirmed"));
}

#[test]
fn a_dismissed_doubt_bars_its_order_and_opens_again_only_once_that_is_credited() {
    let desk = Desk::new();
    desk.dismiss(&raise(&desk, success())).succeeds();
    raise(&desk, refund()).has(json!({"status": "dismissed"}));
    confirm(&desk, refund(), []);
    desk.hear(midtrans(desk.paid("100"))).has(held("payment_dismissed"));

    let desk = Desk::new();
    desk.hear(midtrans(desk.paid("100")));
    desk.dismiss(&raise(&desk, success())).succeeds();
    raise(&desk, refund()).has(held("unconfirmed"));
}

#[test]
fn an_unsigned_id_is_contested_only_by_another_id_that_came_before_it() {
    let desk = Desk::new();
    let unsigned = |id| {
        of_payment(
            id,
            Notification { caution: Some(Caution::UnsignedId), ..midtrans(desk.paid("100")) },
        )
    };
    raise(&desk, success());
    desk.receive([unsigned("a"), unsigned("b")]);
    assert_eq!(desk.balance(), 100);
}
