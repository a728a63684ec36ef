//! The same lock, and a retry after its TTL
//!
//! Prevents: copies that arrive within the TTL, as before.
//!
//! Costs: the same as before.
//!
//! Fails: when the answer is lost and the customer tries again a little later.
//!
//! Advice: Never use it as the only guard on a payment.
//!
//! Breaks because: the lock ran out before the retry came, and nothing else remembered the order.
//!
//! Bound: Time passes only in the pause of B, so a lock runs out there and at no other step.
//!
//! A lock forgets, and a retry that comes after that pays again. The TTL is short here to save you
//! the wait; ten seconds fails in the same way at second eleven. A longer TTL only moves the edge.

use std::time::Duration;

use super::{hash_lock, no_guard};
use crate::lab::{Outcome, Result, racer::Racer};

const TTL: Duration = Duration::from_millis(100);

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    retry_late(racer, no_guard::place_order)
}

pub fn retry_late(
    racer: &mut Racer,
    checkout: fn(&mut Racer) -> Result<Outcome>,
) -> Result<Outcome> {
    // Before the lock, which is too short to think in.
    racer.think();
    if racer.is_copy() {
        racer.pause("stare at the spinner", TTL * 2);
    }
    hash_lock::once_within(TTL, racer, checkout)
}
