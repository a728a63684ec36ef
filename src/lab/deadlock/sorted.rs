//! Lock the lower id first
//!
//! Prevents: deadlock. A cycle needs someone who holds a higher id and wants a lower one.
//!
//! Costs: every lock must be known before the first is taken.
//!
//! Fails: if a single code path, trigger or foreign key takes its locks in another order.
//!
//! Advice: Use it whenever one request takes more than one lock.
//!
//! Bound: A wait runs out only when neither racer can move.
//!
//! Both transfers ask for wallet 1 first. Whoever has to wait holds nothing, so the other can
//! always finish. The whole cure is one sort.

use super::transfer;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let [from, to] = transfer::wallets(racer);
    transfer::holding([from.min(to), from.max(to)], racer)
}
