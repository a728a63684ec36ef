//! Idempotency keys: retries, refusals, cancellations and `key:` links.

use sekali::{
    engine::Request,
    ledger::operations::{
        CancelKey, Capture, Charge, CreateProduct, PlaceHold, Purchase, Refund, Release, Topup,
    },
    store::Key,
};
use serde_json::json;

use crate::harness::{DAY, Has, Ledger, ayu, idr, key, keyed, parse, under, with};

fn cancel(name: &str, for_ever: bool) -> Request {
    under(name, CancelKey { for_ever })
}

#[test]
fn a_retry_gets_the_first_answer_and_another_request_is_refused() {
    let ledger = Ledger::new();
    let first = ledger.run_as::<Topup>("k", ayu(10));
    let retry = ledger.run_as::<Topup>("k", ayu(10));
    retry.replays(&first);
    assert_eq!(json!(retry.0.gist().transaction_id), first.field("transaction_id"));
    ledger.run_as::<Topup>("k", ayu(11)).is_refused(422, "idempotency_key_reused");
    ledger.run_as::<Charge>("k", ayu(10)).is_refused(422, "idempotency_key_reused");
    ledger.wallet("ayu").has(json!({"balance": 10}));
}

#[test]
fn a_key_is_answered_once_within_a_batch_too() {
    let ledger = Ledger::new();
    let batch = [("a", 1), ("b", 2), ("b", 2), ("a", 2)];
    assert_eq!(
        ledger.together(batch.map(|(key, amount)| keyed::<Topup>(key, ayu(amount))).into()),
        ["success", "success", "replayed", "idempotency_key_reused"]
    );
}

#[test]
fn each_owner_has_keys_of_its_own() {
    let ledger = Ledger::with_cash(100);
    ledger.run_as::<Charge>("pay", ayu(10)).succeeds();
    let theirs = |name| Some(Key { owner: "user:ayu".into(), ..key(name) });
    let refund = parse::<Refund>(json!({"transaction_id": "key:pay"}));
    let refund = Request::new(refund.into(), theirs("back"), idr());
    ledger.send(refund.clone()).is_refused(404, "transaction_not_found");
    ledger.send(Request::new(parse::<Charge>(ayu(20)).into(), theirs("pay"), idr())).succeeds();
    ledger.send(refund).has(json!({"amount": 20}));
}

#[test]
fn a_refusal_is_forgotten_after_a_day_and_a_success_never() {
    let ledger = Ledger::with_cash(10);
    let refused = ledger.run_as::<Charge>("k", ayu(50));
    refused.is_refused(402, "insufficient_funds");
    ledger.top_up("ayu", 100);
    ledger.pass(DAY - 1);
    ledger.run_as::<Charge>("k", ayu(50)).replays(&refused);
    ledger.pass(1);
    let paid = ledger.run_as::<Charge>("k", ayu(50));
    paid.succeeds();

    ledger.pass(3_650 * DAY);
    assert!(!ledger.engine.forget_refusals().wait().unwrap());
    ledger.run_as::<Charge>("k", ayu(50)).replays(&paid);
    ledger.wallet("ayu").has(json!({"balance": 60}));
}

#[test]
fn a_replayed_refusal_keeps_its_reason_and_has_made_nothing() {
    let ledger = Ledger::with_cash(10);
    let [first, retry] = [(); 2].map(|()| ledger.run_as::<Charge>("k", ayu(50)).0);
    for answer in [first, retry] {
        assert_eq!(answer.detail(), "The wallet has 10 available and this needs 50.");
        assert_eq!(answer.gist().amount, None);
    }
    assert_eq!(ledger.run::<Charge>(ayu(1)).0.detail(), "");
}

#[test]
fn a_request_that_is_malformed_or_names_nothing_does_not_use_up_its_key() {
    let ledger = Ledger::new();
    ledger.run_as::<Topup>("k", with(ayu(5), "currency", "COIN")).is_invalid("currency");
    ledger
        .run_as::<Refund>("k", json!({"transaction_id": "txn_00000000000000ff"}))
        .is_refused(404, "transaction_not_found");
    ledger
        .run_as::<Release>("k", json!({"hold_id": "hold_00000000000000ff"}))
        .is_refused(404, "hold_not_found");
    ledger.run_as::<Topup>("k", ayu(5)).succeeds();
}

#[test]
fn a_retry_may_name_the_currency_of_what_it_acts_on_or_leave_it_out() {
    let ledger = Ledger::new();
    let payment = ledger.run::<Topup>(with(ayu(90), "currency", "USD")).field("transaction_id");
    let refund =
        |amount: i64, code| json!({"transaction_id": payment, "amount": amount, "currency": code});
    for (key, first, second) in [("a", None, Some("USD")), ("b", Some("USD"), None)] {
        let answer = ledger.run_as::<Refund>(key, refund(1, first));
        ledger.run_as::<Refund>(key, refund(1, second)).replays(&answer);
        for other in [refund(1, Some("IDR")), refund(2, first)] {
            ledger.run_as::<Refund>(key, other).is_refused(422, "idempotency_key_reused");
        }
    }
}

#[test]
fn a_currency_that_chooses_a_wallet_is_part_of_the_request() {
    let ledger = Ledger::new();
    ledger.run_as::<Topup>("k", with(ayu(5), "currency", "USD")).succeeds();
    ledger.run_as::<Topup>("k", ayu(5)).is_refused(422, "idempotency_key_reused");
}

#[test]
fn a_purchase_is_the_same_request_whether_or_not_it_asks_to_be_queued() {
    let ledger = Ledger::new();
    ledger.run::<Topup>(with(ayu(90), "currency", "USD")).succeeds();
    let app = json!({"id": "app", "name": "App", "price": 3, "stock": 9, "currency": "USD"});
    ledger.run::<CreateProduct>(app).succeeds();
    let body = json!({"user_id": "ayu", "product_id": "app"});
    let first = ledger.send(under("k", Purchase { queued: true, ..parse(body.clone()) }));
    assert_eq!(json!(first.0.gist().currency), "USD");
    ledger.run_as::<Purchase>("k", with(body, "currency", "USD")).replays(&first);
}

#[test]
fn a_key_that_succeeded_cannot_be_cancelled() {
    let ledger = Ledger::new();
    let first = ledger.run_as::<Topup>("k", ayu(10));
    ledger
        .send(cancel("k", true))
        .is_refused(409, "already_performed")
        .has(json!({"status_code": 200, "body": first.body()}));
    ledger.run_as::<Topup>("k", ayu(10)).replays(&first);
}

#[test]
fn a_cancelled_key_never_performs_anything_even_if_it_was_refused_before() {
    let ledger = Ledger::with_cash(10);
    ledger.run_as::<Charge>("stored", ayu(50)).is_refused(402, "insufficient_funds");
    ledger.together(vec![keyed::<Charge>("same batch", ayu(50)), cancel("same batch", true)]);
    for name in ["stored", "same batch", "unused", "unused"] {
        ledger
            .send(cancel(name, true))
            .has(json!({"status": "cancelled", "idempotency_key": name}));
    }
    ledger.pass(3_650 * DAY);
    for name in ["stored", "same batch", "unused"] {
        ledger.run_as::<Topup>(name, ayu(1)).has(json!({"code": "operation_cancelled"}));
    }
    ledger.events("operation.cancelled").has(json!([
        {"idempotency_key": "same batch"}, {"idempotency_key": "stored"}, {"idempotency_key": "unused"},
    ]));
}

#[test]
fn the_cancellation_of_a_token_lasts_longer_than_any_token_and_leaves_no_event() {
    let ledger = Ledger::new();
    ledger.send(cancel("k", false)).succeeds();
    ledger.pass(31 * DAY - 1);
    ledger.run_as::<Topup>("k", ayu(1)).has(json!({"code": "operation_cancelled"}));
    ledger.pass(1);
    ledger.run_as::<Topup>("k", ayu(1)).succeeds();
    ledger.events("operation.cancelled").has(json!([]));
}

#[test]
fn a_link_and_the_id_that_it_stands_for_are_one_request() {
    let ledger = Ledger::with_cash(100);
    let payment = ledger.run_as::<Charge>("pay", ayu(10)).field("transaction_id");
    let first = ledger.run_as::<Refund>("back", json!({"transaction_id": "key:pay"}));
    first.has(json!({"original_transaction_id": payment}));
    ledger.run_as::<Refund>("back", json!({"transaction_id": payment})).replays(&first);
}

#[test]
fn a_link_reaches_what_was_made_earlier_in_its_batch() {
    let ledger = Ledger::with_cash(100);
    let outcomes = ledger.together(vec![
        keyed::<PlaceHold>("a", ayu(10)),
        keyed::<PlaceHold>("b", ayu(20)),
        keyed::<Release>("c", json!({"hold_id": "key:a"})),
        keyed::<Capture>("d", json!({"hold_id": "key:b"})),
        keyed::<Refund>("e", json!({"transaction_id": "key:d", "amount": 3})),
    ]);
    assert_eq!(outcomes, ["success"; 5]);
    ledger.wallet("ayu").has(json!({"balance": 83, "held": 0}));
}

#[test]
fn a_link_reaches_a_stored_hold_but_not_what_is_no_hold() {
    let ledger = Ledger::with_cash(100);
    ledger.run_as::<PlaceHold>("hold", ayu(10)).succeeds();
    ledger.run_as::<Charge>("paid", ayu(10)).succeeds();
    ledger.run_as::<Charge>("refused", ayu(500)).is_refused(402, "insufficient_funds");
    for link in ["key:paid", "key:refused", "key:unused"] {
        ledger
            .run::<Release>(json!({"hold_id": link}))
            .is_refused(404, "hold_not_found")
            .has(json!({"hold_id": link}));
    }
    let release = keyed::<Release>("k", json!({"hold_id": "key:refused"}));
    assert_eq!(
        ledger.together(vec![keyed::<Charge>("refused", ayu(500)), release]),
        ["replayed", "hold_not_found"]
    );
    ledger.run::<Release>(json!({"hold_id": "key:hold"})).succeeds();
}

#[test]
fn what_a_key_did_can_be_asked_without_using_it() {
    let ledger = Ledger::with_cash(100);
    assert!(ledger.engine.find_answers(vec![key("k")]).wait().unwrap().remove(0).is_none());
    assert!(!ledger.engine.made_by(key("k")).wait().unwrap().can_be_linked());
    let hold = ledger.run_as::<PlaceHold>("k", ayu(10));
    assert_eq!(
        ledger.engine.find_answers(vec![key("k")]).wait().unwrap().remove(0).unwrap().response.0,
        hold.0.body
    );
    assert_eq!(
        json!(ledger.engine.made_by(key("k")).wait().unwrap().hold_id),
        hold.field("hold_id")
    );
}

#[test]
fn a_first_answer_and_its_replay_tell_the_same_facts() {
    let ledger = Ledger::with_cash(100);
    for request in [
        keyed::<PlaceHold>("hold", ayu(10)),
        keyed::<Capture>("capture", json!({"hold_id": "key:hold"})),
    ] {
        let [first, retry] = [(); 2].map(|()| ledger.send(request.clone()).0.gist());
        assert_eq!((first.amount, first.currency), (Some(10), Some(idr())));
        assert_eq!(format!("{first:?}"), format!("{retry:?}"));
    }
}
