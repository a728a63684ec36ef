//! A database that refuses, loses a race, or fails.

use sekali::{
    engine::Pending,
    store::{self, Error},
};
use serde_json::{Value, json};

use super::{
    code,
    spy::{POISON, Spy, Trick},
    top_up,
};
use crate::harness::{Has, Ledger, block_on};

fn conflict() -> Trick {
    Trick::Fail(Error::Conflict("another node".into()))
}

/// Sends top-ups that wait together, and returns what became of each.
fn together<const N: usize>(ledger: &Ledger, amounts: [i64; N]) -> [&'static str; N] {
    let pause = ledger.pause();
    let pending = amounts.map(|amount| top_up(ledger, amount));
    drop(pause);
    pending.map(code)
}

#[test]
fn a_lost_race_is_run_again_up_to_ten_times_in_all() {
    for (conflicts, outcome) in [(9, "success"), (10, "unavailable")] {
        let (ledger, spy) = Spy::on_a_new_ledger();
        for _ in 0..conflicts {
            spy.plan("commit", conflict());
        }
        assert_eq!(code(top_up(&ledger, 5)), outcome);
        assert_eq!(spy.count("commit"), 10);
        assert!(ledger.engine.is_writing());
    }
}

#[test]
fn a_submission_that_the_database_refuses_fails_alone_and_is_reported() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    assert_eq!(
        together(&ledger, [1, 2, POISON, 4, 8]),
        ["success", "success", "internal_error", "success", "success"]
    );
    // The batch is halved, and the report moves no money.
    assert_eq!(*spy.commits.lock(), [5, 2, 3, 1, 0, 2]);
    ledger.wallet("ayu").has(json!({"balance": 15}));
    ledger
        .events("anomaly.constraint")
        .has(json!([{"operation": "topup", "cause": "poison", "key_id": "test"}]));
    assert!(ledger.engine.is_writing());
}

#[test]
fn a_panic_fails_only_its_own_transaction() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("commit", Trick::Panic);
    assert_eq!(code(top_up(&ledger, 5)), "internal_error");
    ledger.top_up("ayu", 1);
    ledger.wallet("ayu").has(json!({"balance": 1}));
}

#[test]
fn an_outage_fails_the_whole_batch_once_and_makes_the_engine_unready() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("commit", Trick::Fail(Error::Unavailable("the disk is full".into())));
    assert_eq!(together(&ledger, [1, 2]), ["unavailable"; 2]);
    assert!(!ledger.engine.is_writing());
    assert_eq!((spy.count("commit"), ledger.engine.failure()), (1, None));
    assert_eq!(ledger.wallet("ayu"), Value::Null);
    ledger.top_up("ayu", 1);
}

#[test]
fn after_a_commit_of_unknown_outcome_the_database_is_not_touched_again() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("commit", Trick::Fail(Error::Fatal("the sync failed".into())));
    assert_eq!(code(top_up(&ledger, 5)), "unavailable");
    let reason = ledger.engine.failure().unwrap();
    assert!(reason.contains("the sync failed. Start sekali again"), "{reason}");
    assert_eq!(block_on(ledger.engine.broken()), reason);
    assert!(!ledger.engine.is_writing());

    assert_eq!(code(top_up(&ledger, 5)), "unavailable");
    ledger.engine.stop();
    assert_eq!((spy.last_call(), spy.count("commit")), ("commit", 1));
}

#[test]
fn a_fatal_error_after_the_replies_stops_the_writer_too() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("commit", Trick::Pass);
    spy.plan("after_replies", Trick::Fail(Error::Replaced("the file is gone".into())));
    assert_eq!(code(top_up(&ledger, 5)), "success");
    ledger.engine.stop();
    assert_eq!(ledger.engine.failure().unwrap(), "the file is gone");
}

/// Queues chores that wait together. Each ends with its result.
fn chores<const N: usize>(ledger: &Ledger, results: [store::Result<u8>; N]) -> [Pending<u8>; N] {
    let _pause = ledger.pause();
    results.map(|result| ledger.engine.chore(move |_| result.clone()))
}

#[test]
fn chores_share_a_transaction_and_each_gets_its_own_result() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    assert_eq!(chores(&ledger, [Ok(7), Ok(8)]).map(|it| it.wait().unwrap()), [7, 8]);
    // The pause is a chore too.
    assert_eq!((spy.count("transact"), spy.count("load")), (2, 0));
}

#[test]
fn a_chore_that_is_refused_fails_alone_and_an_outage_fails_them_all() {
    let ledger = Ledger::new();
    let refused = Err(Error::Rejected("a constraint".into()));
    assert_eq!(chores(&ledger, [Ok(7), refused]).map(code), ["success", "internal_error"]);
    let outage = Err(Error::Unavailable("the disk is full".into()));
    assert_eq!(chores(&ledger, [Ok(7), outage]).map(code), ["unavailable"; 2]);
}
