//! What the writer and the workers do while nothing is asked of them.

use std::{
    thread,
    time::{Duration, Instant},
};

use sekali::{engine::Signal, store::Error};

use super::spy::{Spy, Trick};
use crate::harness::block_on;

const LONG: Duration = Duration::from_secs(30);

#[test]
fn in_a_lull_late_rows_are_written_and_then_the_store_is_tidied() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("write_late_rows", Trick::HasMore);
    spy.plan("tidy", Trick::HasMore);
    spy.plan("tidy", Trick::Fail(Error::Replaced("that is enough".into())));
    let started = Instant::now();
    ledger.top_up("ayu", 1);
    block_on(ledger.engine.broken());

    assert!(started.elapsed() >= Duration::from_millis(500), "tidying waits for a real lull");
    let steps = ["write_late_rows", "tidy"].map(|call| spy.count(call));
    assert_eq!(steps, [2, 2]);
}

#[test]
fn an_idle_writer_notices_that_its_database_is_gone() {
    let (ledger, spy) = Spy::on_a_new_ledger();
    spy.plan("check_in_place", Trick::Fail(Error::Replaced("the file is gone".into())));
    spy.wait_for("check_in_place");
    assert_eq!(block_on(ledger.engine.broken()), "the file is gone");
}

#[test]
fn a_ring_is_kept_for_one_sleep() {
    let (signal, short) = (Signal::rung(), Duration::from_millis(20));
    let started = Instant::now();
    signal.sleep(LONG);
    assert!(started.elapsed() < LONG);

    let started = Instant::now();
    signal.sleep(short);
    assert!(started.elapsed() >= short);
}

#[test]
fn a_ring_wakes_a_sleeper() {
    let (signal, started) = (Signal::default(), Instant::now());
    thread::scope(|scope| {
        scope.spawn(|| signal.sleep(LONG));
        signal.ring();
    });
    assert!(started.elapsed() < LONG);
}
