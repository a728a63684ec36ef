//! The writer thread: what it commits together, and what it does when the database fails.

mod counting;
mod failures;
mod rounds;
mod spy;
mod upkeep;

use sekali::{
    engine::{Outcome, Pending},
    ledger::operations::Topup,
};

use crate::harness::{Ledger, ayu, submission, unkeyed};

/// Queues a top-up for ayu.
fn top_up(ledger: &Ledger, amount: i64) -> Pending<Outcome> {
    ledger.engine.submit(submission(vec![unkeyed::<Topup>(ayu(amount))]))
}

/// `success`, or the code of the problem.
fn code<T>(pending: Pending<T>) -> &'static str {
    pending.wait().map_or_else(|problem| problem.code, |_| "success")
}
