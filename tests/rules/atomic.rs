//! Submissions that are undone: atomic ones, rehearsals, and those whose name is taken.

use sekali::{
    engine::{Mode, Request, Submission},
    ledger::operations::{Charge, Checkout, NameBatch, PlaceHold, Refund, Topup},
};
use serde_json::json;

use crate::{
    harness::{Has, Ledger, SECOND, ayu, keyed, outcomes, submission, under, with},
    shop::{cart, shop},
};

/// Changes most tables of a book.
fn busy_batch() -> Vec<Request> {
    vec![
        keyed::<Topup>("new wallet", with(ayu(5), "currency", "USD")),
        keyed::<PlaceHold>("hold", ayu(100)),
        keyed::<Checkout>("order", cart(&[("tea", 2)])),
        keyed::<Refund>("refund", json!({"transaction_id": "key:order", "amount": 7})),
    ]
}

#[test]
fn one_refusal_undoes_an_atomic_submission_and_uses_up_none_of_its_keys() {
    let ledger = shop();
    let mut requests = busy_batch();
    requests.extend([keyed::<Charge>("too much", ayu(999)), keyed::<Charge>("unreached", ayu(1))]);
    let outcome = ledger.submit(Mode::Atomic, requests);
    assert!(!outcome.applied);
    assert_eq!(outcomes(&outcome)[3..], ["success", "insufficient_funds"]);
    ledger.wallet("ayu").has(json!({"balance": 1_000, "held": 0}));
    ledger.product("tea").has(json!({"stock": 10}));
    ledger.events("order.created").has(json!([]));

    let outcome = ledger.submit(Mode::Atomic, busy_batch());
    assert!(outcome.applied);
    assert_eq!((outcomes(&outcome), outcome.requests.len()), (vec!["success"; 4], 4));
    ledger.run_as::<Charge>("too much", ayu(1)).succeeds();
}

#[test]
fn an_undone_submission_leaves_its_neighbours_in_the_transaction_alone() {
    let ledger = shop();
    let pause = ledger.pause();
    let send = |mode, requests| ledger.engine.submit(Submission { mode, ..submission(requests) });
    let before = send(Mode::Atomic, vec![keyed::<Charge>("before", ayu(1))]);
    let undone = send(Mode::Rehearsal, busy_batch());
    let after = send(Mode::Independent, busy_batch());
    drop(pause);

    assert_eq!(outcomes(&before.wait().unwrap()), ["success"]);
    assert!(!undone.wait().unwrap().applied);
    assert_eq!(outcomes(&after.wait().unwrap()), ["success"; 4]);
    ledger.wallet("ayu").has(json!({"balance": 946, "held": 100}));
    ledger.events("transaction.charge").has(json!([{"amount": 1}]));
    assert!(ledger.run_as::<Charge>("before", ayu(1)).0.replayed);
}

#[test]
fn a_rehearsal_answers_everything_and_does_not_even_expire_what_is_due() {
    let ledger = Ledger::with_cash(100);
    ledger.hold(100, 1);
    ledger.pass(SECOND);
    let requests = vec![keyed::<Charge>("a", ayu(101)), keyed::<Charge>("b", ayu(100))];
    let outcome = ledger.submit(Mode::Rehearsal, requests);
    assert_eq!(outcomes(&outcome), ["insufficient_funds", "success"]);
    ledger.events("hold.expired").has(json!([]));
    ledger.run_as::<Charge>("a", ayu(100)).succeeds();
}

#[test]
fn a_rehearsal_lets_no_credit_lapse() {
    let ledger = Ledger::new();
    ledger.gift(5, SECOND);
    ledger.pass(SECOND);
    ledger.submit(Mode::Rehearsal, vec![keyed::<Charge>("a", ayu(1))]);
    ledger.events("transaction.expiry").has(json!([]));
}

#[test]
fn a_batch_runs_only_if_its_own_key_is_free_or_names_the_same_batch() {
    let ledger = Ledger::with_cash(100);
    let send = |digest: u8, key: &str| {
        let requests = vec![
            under("batch", NameBatch { digest: [digest; 32] }),
            keyed::<Charge>("too much", ayu(500)),
            keyed::<Charge>(key, ayu(1)),
        ];
        let named = Submission { is_named: true, ..submission(requests) };
        outcomes(&ledger.engine.submit(named).wait().unwrap())
    };
    assert_eq!(send(1, "a"), ["success", "insufficient_funds", "success"]);
    assert_eq!(send(1, "a"), ["replayed"; 3]);
    assert_eq!(send(2, "b"), ["idempotency_key_reused"]);
    ledger.wallet("ayu").has(json!({"balance": 99}));
}
