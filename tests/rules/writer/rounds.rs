//! The queue, and what is served together.

use std::{iter, time::Duration};

use futures_util::FutureExt;
use sekali::{
    engine::{Lane, Submission},
    ledger::operations::{Charge, Refund, Topup},
    limits::{COMMIT_OPERATIONS, WRITER_QUEUE},
    locks::Locks,
};
use serde_json::json;

use super::{
    code,
    spy::{POISON, Spy, Trick},
    top_up,
};
use crate::harness::{Has, Ledger, ayu, block_on, keyed, submission, unkeyed};

#[test]
fn what_waits_together_commits_together_up_to_a_limit() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    let pause = ledger.pause();
    let sizes = [COMMIT_OPERATIONS - 3, 2, 1, 1, 1];
    let pending =
        sizes.map(|size| ledger.engine.submit(submission(vec![unkeyed::<Topup>(ayu(1)); size])));
    drop(pause);
    assert_eq!(pending.map(|it| it.wait().unwrap().answers.len()), sizes);
    assert_eq!(*spy.commits.lock(), [COMMIT_OPERATIONS, 2]);
    assert_eq!((spy.count("transact"), spy.count("find_answers")), (1, 0));
}

#[test]
fn a_full_queue_refuses_at_once() {
    let ledger = Ledger::new();
    let pause = ledger.pause();
    let waiting: Vec<_> = (0..WRITER_QUEUE).map(|_| ledger.engine.chore(|_| Ok(()))).collect();
    assert_eq!(code(top_up(&ledger, 1)), "overloaded");
    assert_eq!(block_on(top_up(&ledger, 1)).unwrap_err().code, "overloaded");
    drop(pause);
    assert!(waiting.into_iter().all(|chore| code(chore) == "success"));
    assert!(block_on(top_up(&ledger, 1)).unwrap().applied);
}

#[test]
fn stopping_finishes_what_is_queued_closes_the_store_and_takes_no_more() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    drop(top_up(&ledger, 5));
    ledger.engine.stop();
    assert_eq!((spy.count("close"), spy.count("drop")), (1, 1));
    assert_eq!(code(top_up(&ledger, 1)), "unavailable");
    ledger.wallet("ayu").has(json!({"balance": 5}));
    assert_eq!(ledger.engine.failure(), None);
}

#[test]
fn a_read_does_not_wait_for_the_writer() {
    let ledger = Ledger::with_cash(5);
    let _pause = ledger.pause();
    let wallets = block_on(ledger.engine.read(|db| db.wallets_of(&"ayu".parse().unwrap())));
    assert_eq!(wallets.unwrap()[0].balance, 5);
}

#[test]
fn a_full_lane_of_reads_holds_up_no_other() {
    let ledger = Ledger::new();
    let fill = |lane| iter::from_fn(|| ledger.engine.enter(lane).now_or_never()).collect();
    let places: [Vec<_>; 4] = [Lane::Ordinary, Lane::Keys, Lane::Tokens, Lane::Readiness].map(fill);
    assert_eq!(places.map(|taken| taken.len()), [64, 1, 2, 1]);
}

#[test]
fn a_lock_outlasts_only_a_first_success() {
    let (ledger, _) = Spy::on_a_new_ledger();
    let is_kept = |request| {
        let locks = Locks::memory();
        let take = || block_on(locks.try_lock("cart", Duration::from_secs(3_600)));
        let locked = Submission { lock: Some(take().unwrap()), ..submission(vec![request]) };
        let _ = ledger.engine.submit(locked).wait();
        take().is_err()
    };
    assert!(is_kept(keyed::<Topup>("k", ayu(5))));
    assert!(!is_kept(keyed::<Topup>("k", ayu(5))), "a replay");
    assert!(!is_kept(unkeyed::<Charge>(ayu(6))), "a refusal");
    assert!(!is_kept(unkeyed::<Topup>(ayu(POISON))), "a failure");
}

#[test]
fn a_link_is_followed_again_if_its_key_was_answered_meanwhile() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    let payment = keyed::<Topup>("pay", ayu(5));
    ledger.send(payment.clone()).succeeds();
    spy.plan("find_answers", Trick::TooEarly);
    let refund = keyed::<Refund>("back", json!({"transaction_id": "key:pay"}));
    assert_eq!(ledger.together(vec![payment, refund]), ["replayed", "success"]);
}
