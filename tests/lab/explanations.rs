//! The words under a verdict follow the timeline.

use crate::lessons::sqlite;

/// `address` is a scenario, a level and perhaps a mode, with spaces between.
fn told(address: &str, order: &str) -> (String, String) {
    let lab = sqlite();
    let parts: Vec<_> = address.split(' ').collect();
    let case = lab.case(parts[0], parts[1], parts.get(2).copied()).unwrap();
    let explanation = lab.duel(case, order).unwrap().explanation;
    (explanation.what_happened, explanation.why)
}

#[test]
fn a_racer_is_said_to_have_read_what_it_read() {
    assert_eq!(
        told("isolation write-skew immediate", "").0,
        "A read `total = 100`. B waited for the database lock. A wrote, committed and answered \
         `200 success`. B read `total = 20`, committed and answered `402 insufficient_funds`."
    );
}

#[test]
fn a_retry_is_told_only_if_there_was_one() {
    assert!(told("flash-sale optimistic", "").0.contains("rolled back, backed off to try again"));
    assert_eq!(
        told("flash-sale optimistic", "AAAAAB").0,
        "A read `stock = 1, version = 1`, wrote, committed and answered `200 success`. \
         B read `stock = 0, version = 2` and answered `409 out_of_stock`."
    );
}

#[test]
fn the_reason_is_the_one_of_this_order() {
    for (address, order, reason) in [
        ("flash-sale naive", "", "broke because both buyers read the stock"),
        ("flash-sale naive", "BBBBBA", "luck: A read `stock = 0` only after B's write"),
        ("flash-sale atomic", "", "the check is part of B's `UPDATE`"),
        ("flash-sale optimistic", "", "the check is part of B's `UPDATE`"),
        ("flash-sale optimistic", "AAAAAB", "B read `stock = 0, version = 2` only after A's write"),
        ("flash-sale pessimistic", "BA", "A had to wait for the database lock until B"),
        ("flash-sale queue", "", "only the worker touched the stock"),
        ("double-submit hash-lock", "", "A's lock was still there, and turned B away"),
        ("double-submit unique-cart", "", "the check is part of B's `INSERT`"),
        ("deadlock sorted", "AAAAAAAAAB", "neither racer got in the other's way"),
        // B waits, but only until the lock runs out.
        ("expired-lease guarded", "ABAAAAAAAB", "B read `stock = 0, version = 2` only after"),
        ("isolation lost-update wal", "", "the database refused B's `UPDATE`"),
        ("isolation phantom wal", "", "both of A's reads came from one snapshot"),
        ("isolation dirty-read wal", "", "A had not committed its change when B read"),
        // A sees B's uncommitted row both times, so nothing was hidden from it.
        ("isolation phantom read-uncommitted", "BBAABA", "luck: neither racer"),
    ] {
        let why = told(address, order).1;
        assert!(why.contains(reason), "{address} {order}: {why}");
    }
}
