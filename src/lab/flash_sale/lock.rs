//! Level 3: a named lock with a TTL
//!
//! Prevents: two buyers at once, and keeps those who wait out of the database.
//!
//! Costs: polling, in no fair order; a 429 after three seconds; Redis, once there are two processes.
//!
//! Fails: when the holder outlives the TTL, Redis loses the key, or other code skips the lock.
//!
//! Advice: Use it to keep waiters off the database, and add a guard in the database too.
//!
//! Bound: Nobody pauses, so neither the TTL nor the wait runs out. The expired-lease scenario tries
//! that.
//!
//! The code inside the lock is the naive level, unchanged. It is right only while the lock really
//! has one holder, and the database knows nothing of that. The expired-lease scenario breaks it.

use std::time::Duration;

use crate::lab::{Outcome, Result, racer::Racer};

const TTL: Duration = Duration::from_secs(10);
const WAIT: Duration = Duration::from_secs(3);

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.with_lock("product:1", TTL, WAIT, super::naive::run)
}
