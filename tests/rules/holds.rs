use sekali::{
    ledger::operations::{Capture, Charge, Expire, PlaceHold, Release},
    limits::HOLDS_PER_WALLET,
};
use serde_json::{Value, json};

use crate::harness::{DAY, Has, Ledger, SECOND, ayu, newly_keyed, parse, with};

fn stored(ledger: &Ledger, id: &Value) -> Value {
    json!(ledger.read(|db| db.hold(parse(id.clone()))))
}

#[test]
fn a_hold_reserves_money_for_a_week_unless_told_otherwise() {
    let ledger = Ledger::with_cash(100);
    ledger.run::<PlaceHold>(ayu(101)).is_refused(402, "insufficient_funds");
    let reply = ledger.run::<PlaceHold>(with(ayu(30), "reference", "R"));
    reply.has(json!({
        "new_balance": 100, "held": 30, "available": 70, "expires_at": ledger.time_in(7 * DAY),
    }));
    ledger.run::<Charge>(ayu(71)).is_refused(402, "insufficient_funds");
    ledger.events("hold.created").has(json!([
        {"hold_id": reply.field("hold_id"), "user_id": "ayu", "amount": 30, "reference": "R"},
    ]));
}

#[test]
fn a_capture_pays_up_to_the_hold_and_frees_the_rest() {
    let ledger = Ledger::with_cash(100);
    let hold = ledger.hold(30, 60);
    ledger.hold(5, 60);
    let capture = |amount: i64| json!({"hold_id": hold, "amount": amount});
    ledger
        .run::<Capture>(capture(31))
        .is_refused(409, "capture_exceeds_hold")
        .has(json!({"held": 30}));
    ledger.run::<Capture>(with(capture(1), "currency", "USD")).is_refused(409, "currency_mismatch");

    let reply = ledger.run::<Capture>(with(capture(20), "currency", "IDR"));
    reply.has(json!({"hold_id": hold, "amount": 20, "new_balance": 80}));
    ledger.wallet("ayu").has(json!({"held": 5, "available": 75}));
    let id = reply.field("transaction_id");
    stored(&ledger, &hold).has(json!({"status": "captured", "transaction_id": id}));
    ledger.transaction(&id).has(json!({"hold_id": hold, "to_account": "revenue"}));
}

#[test]
fn a_capture_takes_from_its_hold_what_it_leaves_out() {
    let ledger = Ledger::with_cash(100);
    let noted = json!({"user_id": "ayu", "amount": 30, "reference": "R", "metadata": {"a": 1}});
    let capture = |body: Value| {
        let hold = ledger.run::<PlaceHold>(noted.clone()).field("hold_id");
        let reply = ledger.run::<Capture>(with(body, "hold_id", hold));
        ledger.transaction(&reply.field("transaction_id"))
    };
    capture(json!({})).has(json!({"amount": 30, "reference": "R", "metadata": {"a": 1}}));
    let own = json!({"amount": 9, "reference": "S", "metadata": {"a": 2}});
    capture(own.clone()).has(own);
}

#[test]
fn a_hold_ends_once() {
    let ledger = Ledger::with_cash(100);
    let hold = json!({"hold_id": ledger.hold(30, 60)});
    ledger.run::<Release>(hold.clone()).has(json!({"held": 0, "available": 100}));
    // Its time passes, and it stays released.
    ledger.pass(DAY);
    for reply in [ledger.run::<Release>(hold.clone()), ledger.run::<Capture>(hold.clone())] {
        reply.is_refused(409, "hold_closed").has(json!({"hold_status": "released"}));
    }
    ledger.events("hold.released").has(json!([hold]));
}

#[test]
fn a_hold_expires_on_time_with_no_worker() {
    let ledger = Ledger::with_cash(100);
    let hold = json!({"hold_id": ledger.hold(100, 60)});
    ledger.pass(60 * SECOND - 1);
    ledger.wallet("ayu").has(json!({"available": 0}));
    ledger.run::<Charge>(ayu(1)).is_refused(402, "insufficient_funds");

    ledger.pass(1);
    ledger.wallet("ayu").has(json!({"available": 100}));
    ledger.charge(100);
    ledger.run::<Capture>(hold.clone()).is_refused(409, "hold_expired");
    ledger.events("hold.expired").has(json!([with(hold, "key_id", "expiry")]));
}

#[test]
fn a_step_of_expiry_ends_only_what_is_named_and_due() {
    let ledger = Ledger::with_cash(100);
    let [due, early, unnamed] = [1, 2, 1].map(|seconds| ledger.hold(10, seconds));
    let gift = ledger.gift(7, SECOND);
    ledger.pass(SECOND);
    let step = Expire { holds: parse(json!([due, early])), credits: parse(json!([gift])) };
    ledger.perform(step).succeeds();
    ledger.events("hold.expired").has(json!([{"hold_id": due}]));
    ledger.events("transaction.expiry").has(json!([{"amount": 7}]));
    ledger.run::<Release>(json!({"hold_id": unnamed})).is_refused(409, "hold_expired");
}

#[test]
fn a_wallet_has_a_limited_number_of_open_holds() {
    let ledger = Ledger::with_cash(10_000);
    let one_more = || newly_keyed::<PlaceHold>(ayu(1));
    let first = ledger.hold(1, 60);
    let outcomes = ledger.together((0..HOLDS_PER_WALLET).map(|_| one_more()).collect());
    assert_eq!(outcomes[HOLDS_PER_WALLET - 2..], ["success", "too_many_holds"]);

    let release = newly_keyed::<Release>(json!({"hold_id": first}));
    assert_eq!(
        ledger.together(vec![one_more(), release, one_more(), one_more()]),
        ["too_many_holds", "success", "success", "too_many_holds"]
    );
}
