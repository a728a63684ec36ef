//! Lock the sender, then the receiver
//!
//! Prevents: lost updates. No money goes missing, even in the deadlock.
//!
//! Costs: both wallets are frozen until a timeout or a deadlock detector picks a victim.
//!
//! Fails: when two transfers cross.
//!
//! Advice: Never use it: sorting the locks costs nothing.
//!
//! Breaks because: each transfer held the lock that the other needed, so one had to be given up.
//!
//! Bound: A wait runs out only when neither racer can move.
//!
//! Once two transfers cross, waiting cannot help. PostgreSQL and MySQL find the cycle among their
//! row locks and abort one side. Nothing watches named locks: only a timeout ends it. SQLite has no
//! row locks to cross, so there the lab takes one named lock for each wallet.

use super::transfer;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let [from, to] = transfer::wallets(racer);
    transfer::holding([from, to], racer)
}
