//! Lock on a hash of the payload
//!
//! Prevents: the same user sending the same thing twice within the TTL.
//!
//! Costs: one lock for each checkout, and no help from the client. Other carts never wait.
//!
//! Fails: once the TTL is over, or if the raw bytes are hashed and a copy is spelled differently.
//!
//! Advice: Use it as a filter for forms that carry no key, with a unique index behind it.
//!
//! Bound: Nobody pauses, so the TTL never runs out. The next level tries that.
//!
//! The second click does not wait: it is a duplicate, so it gets 409 at once. A success keeps the
//! lock until the TTL, which also catches a click that comes just after. A failure releases it, so
//! that the customer can try again.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::no_guard;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    once_within(Duration::from_secs(10), racer, no_guard::run)
}

pub fn once_within(
    ttl: Duration,
    racer: &mut Racer,
    checkout: fn(&mut Racer) -> Result<Outcome>,
) -> Result<Outcome> {
    let hash = hex::encode(Sha256::digest(format!("user=1&cart={}", racer.item())));
    // Shortened to fit the timeline. The server uses all 64 digits.
    let Some(lock) = racer.lock(&format!("checkout:1:{}", &hash[..12]), ttl, Duration::ZERO) else {
        return Ok(Outcome::Duplicate);
    };
    let outcome = checkout(racer)?;
    if outcome == Outcome::Done {
        lock.keep();
    }
    Ok(outcome)
}
