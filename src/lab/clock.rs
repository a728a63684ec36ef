//! The time in a duel, which passes only when a racer pauses.
//!
//! By the wall clock, a slow machine could end a lease between any two steps, and one order would
//! not give one result. So a duel takes its locks in the real table for long, and this clock
//! releases each when its TTL is over. Crowds leave the TTL to the table.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::locks::Guard;

#[derive(Default)]
pub struct Clock(Mutex<Vec<Lease>>);

struct Lease {
    name: String,
    time_left: Duration,
    /// `None` once the lock is released or has run out.
    guard: Option<Guard>,
}

impl Clock {
    pub fn time(self: &Arc<Self>, name: &str, ttl: Duration, guard: Guard) -> Lock {
        let mut leases = self.0.lock();
        leases.push(Lease { name: name.to_owned(), time_left: ttl, guard: Some(guard) });
        Lock::InDuel(Claim { clock: Some(self.clone()), lease: leases.len() - 1 })
    }

    /// Returns the names of the locks that ran out.
    pub fn advance(&self, time: Duration) -> Vec<String> {
        let mut ran_out = Vec::new();
        for lease in self.0.lock().iter_mut() {
            lease.time_left = lease.time_left.saturating_sub(time);
            if lease.time_left.is_zero() && lease.guard.take().is_some() {
                ran_out.push(lease.name.clone());
            }
        }
        ran_out
    }

    /// Releases the locks that the last duel kept.
    pub fn reset(&self) {
        self.0.lock().clear();
    }
}

/// A held lock. Dropping it releases the lock, unless it has run out.
pub enum Lock {
    InCrowd(Guard),
    InDuel(Claim),
}

impl Lock {
    /// Leaves the lock held until its TTL runs out.
    pub fn keep(self) {
        match self {
            Self::InCrowd(guard) => guard.keep(),
            Self::InDuel(mut claim) => claim.clock = None,
        }
    }
}

pub struct Claim {
    clock: Option<Arc<Clock>>,
    lease: usize,
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(clock) = &self.clock {
            clock.0.lock()[self.lease].guard = None;
        }
    }
}
