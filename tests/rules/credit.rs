//! Promotional credit.

use sekali::{
    engine::{Mode, Request},
    ledger::operations::{Capture, Charge, PlaceHold, Refund, Release, Topup, Transfer, Withdraw},
    limits::CREDITS_PER_WALLET,
};
use serde_json::{Value, json};

use crate::harness::{DAY, Has, Ledger, SECOND, ayu, idr, newly_keyed, submission, unkeyed, with};

/// What is left of each of ayu's credits, in the order of spending.
fn credits(ledger: &Ledger) -> Vec<i64> {
    let wallet = ledger.read(|db| db.wallet(&("ayu".parse().unwrap(), idr()))).unwrap();
    ledger.read(|db| db.credits(wallet.id)).iter().map(|credit| credit.remaining).collect()
}

fn gift(ledger: &Ledger, user: &str, amount: i64) -> Request {
    unkeyed::<Topup>(json!({"user_id": user, "amount": amount, "expires_at": ledger.time_in(DAY)}))
}

fn refund(id: &Value, amount: i64) -> Value {
    json!({"transaction_id": id, "amount": amount})
}

#[test]
fn credit_comes_from_promotions_and_must_expire_in_the_future() {
    let ledger = Ledger::new();
    let expiring_in = |millis| with(ayu(5), "expires_at", ledger.time_in(millis));
    ledger.run::<Topup>(expiring_in(0)).is_invalid("expires_at");
    let reply = ledger.run::<Topup>(expiring_in(1));
    reply.has(json!({"expires_at": ledger.time_in(1)}));
    ledger
        .transaction(&reply.field("transaction_id"))
        .has(json!({"from_account": "promotions", "promotional_amount": 5}));
}

#[test]
fn the_credit_that_expires_soonest_is_spent_first_and_cash_last() {
    let ledger = Ledger::with_cash(100);
    ledger.gift(20, 2 * DAY);
    ledger.gift(10, DAY);
    ledger.charge(4);
    assert_eq!(credits(&ledger), [6, 20]);
    ledger.charge(9);
    assert_eq!(credits(&ledger), [17]);
    ledger.transaction(&ledger.charge(50)).has(json!({"promotional_amount": 17}));
    ledger.wallet("ayu").has(json!({"balance": 67, "promotional": 0}));
}

#[test]
fn a_wallet_spends_only_its_own_credit() {
    let ledger = Ledger::with_cash(100);
    ledger.together(vec![gift(&ledger, "budi", 50), unkeyed::<Charge>(ayu(30))]);
    ledger.wallet("ayu").has(json!({"balance": 70, "promotional": 0}));
    ledger.wallet("budi").has(json!({"balance": 50, "promotional": 50}));
}

#[test]
fn credit_never_leaves_as_cash() {
    let ledger = Ledger::with_cash(10);
    ledger.gift(50, DAY);
    ledger.top_up("budi", 1);
    let transfer = json!({"from_user_id": "ayu", "to_user_id": "budi", "amount": 11});
    for reply in [ledger.run::<Withdraw>(ayu(60)), ledger.run::<Transfer>(transfer)] {
        reply.is_refused(402, "insufficient_funds").has(json!({"available": 10}));
        assert!(reply.0.detail().contains("promotional credit"));
    }
    assert!(!ledger.run::<Withdraw>(ayu(61)).0.detail().contains("promotional credit"));
    ledger.run::<Withdraw>(ayu(10)).succeeds();
    assert_eq!(credits(&ledger), [50]);
}

#[test]
fn what_is_left_of_a_credit_lapses_on_time_with_no_worker() {
    let ledger = Ledger::with_cash(100);
    let early = ledger.gift(10, DAY);
    ledger.gift(20, 2 * DAY);
    ledger.pass(DAY - 1);
    ledger.charge(3);
    ledger.wallet("ayu").has(json!({"available": 127}));

    ledger.pass(1);
    ledger.run::<Charge>(ayu(121)).has(json!({"available": 120}));
    ledger.events("transaction.expiry").has(json!([{
        "amount": 7, "promotional_amount": 7, "original_transaction_id": early,
        "to_account": "promotions", "key_id": "expiry",
    }]));
}

#[test]
fn the_last_credit_of_a_wallet_lapses_too() {
    let ledger = Ledger::new();
    ledger.gift(10, DAY);
    ledger.pass(DAY);
    ledger.run::<Charge>(ayu(1)).is_refused(402, "insufficient_funds");
    ledger.wallet("ayu").has(json!({"balance": 0}));
}

#[test]
fn a_hold_keeps_its_credit_from_lapsing_until_it_ends() {
    let ledger = Ledger::with_cash(100);
    ledger.gift(10, SECOND);
    let hold = ledger.hold(15, 60);
    ledger.pass(2 * SECOND);
    let capture = ledger.run::<Capture>(json!({"hold_id": hold, "amount": 4}));
    capture.has(json!({"new_balance": 100}));
    ledger.transaction(&capture.field("transaction_id")).has(json!({"promotional_amount": 4}));
    ledger.events("transaction.expiry").has(json!([{"amount": 6, "key_id": "expiry"}]));
    ledger.events("hold.captured").has(json!([{"key_id": "test"}]));
}

#[test]
fn a_refund_returns_cash_first_and_then_each_credit_as_itself() {
    let ledger = Ledger::with_cash(100);
    ledger.gift(10, DAY);
    ledger.gift(20, 2 * DAY);
    let payment = ledger.charge(45);
    ledger.run::<Refund>(refund(&payment, 15)).succeeds();
    assert_eq!(credits(&ledger), [0; 0]);
    ledger.run::<Refund>(refund(&payment, 7)).succeeds();
    assert_eq!(credits(&ledger), [7]);
    ledger.run::<Refund>(refund(&payment, 16)).succeeds();
    assert_eq!(credits(&ledger), [3, 20]);
    ledger.wallet("ayu").has(json!({"balance": 123, "promotional": 23}));
}

#[test]
fn credit_that_is_refunded_after_its_expiry_lapses_at_once() {
    let ledger = Ledger::with_cash(100);
    ledger.gift(10, DAY);
    let payment = ledger.charge(15);
    ledger.pass(DAY);
    ledger.run::<Refund>(refund(&payment, 15)).has(json!({"new_balance": 100}));
    ledger.events("transaction.expiry").has(json!([{"amount": 10}]));
}

#[test]
fn a_gift_is_taken_back_only_from_what_is_left_of_it() {
    let ledger = Ledger::with_cash(100);
    let gift = ledger.gift(10, DAY);
    ledger.charge(4);
    for force in [false, true] {
        ledger
            .run::<Refund>(with(refund(&gift, 7), "force", force))
            .is_refused(402, "insufficient_funds")
            .has(json!({"available": 6}));
    }
    ledger.run::<Refund>(refund(&gift, 2)).succeeds();
    ledger.run::<Refund>(refund(&gift, 4)).succeeds();
    ledger.wallet("ayu").has(json!({"balance": 100, "promotional": 0}));
}

#[test]
fn undone_spending_and_undone_gifts_leave_the_credits_as_they_were() {
    let ledger = Ledger::with_cash(100);
    ledger.gift(10, 2 * DAY);
    let mut undone = submission(vec![gift(&ledger, "ayu", 5), unkeyed::<Charge>(ayu(50))]);
    undone.mode = Mode::Rehearsal;

    let pause = ledger.pause();
    drop(ledger.engine.submit(undone));
    let charge = ledger.engine.submit(submission(vec![unkeyed::<Charge>(ayu(4))]));
    drop(pause);
    charge.wait().unwrap();
    assert_eq!(credits(&ledger), [6]);
}

#[test]
fn a_wallet_has_a_limited_number_of_credits_counting_those_that_are_held() {
    let ledger = Ledger::new();
    let one_more = || gift(&ledger, "ayu", 2);
    ledger.together(vec![one_more(); CREDITS_PER_WALLET - 1]);
    // All of three credits, and a part of a fourth.
    let hold = ledger.hold(7, 60);
    assert_eq!(ledger.together(vec![one_more(), one_more()]), ["success", "too_many_credits"]);
    ledger.top_up("ayu", 1);

    let other_hold = ledger.run::<PlaceHold>(ayu(1)).field("hold_id");
    assert_eq!(
        ledger.together(vec![
            newly_keyed::<Release>(json!({"hold_id": other_hold})),
            one_more(),
            newly_keyed::<Capture>(json!({"hold_id": hold, "amount": 2})),
            one_more(),
            one_more(),
        ]),
        ["success", "too_many_credits", "success", "success", "too_many_credits"]
    );
}
