//! Named locks that expire: in this process, or shared through Redis.
//!
//! A lock only filters. A lease can run out under a slow holder, and a Redis restart forgets every
//! lock, so whatever must happen once needs a guard in the database too.

mod memory;
mod redis;

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;

pub use self::memory::MAX_LOCKS;
pub use self::redis::RedisSetupError;

/// Redis counts in whole milliseconds and refuses zero.
const MIN_TTL: Duration = Duration::from_millis(1);
/// Keeps deadline arithmetic from overflowing, here and in Redis.
const MAX_TTL: Duration = Duration::from_secs(365 * 24 * 60 * 60);
/// Waiters poll, because a holder in another process sends no signal.
const FIRST_POLL: Duration = Duration::from_millis(2);
const SLOWEST_POLL: Duration = Duration::from_millis(32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error("the lock is held for another {retry_after:?}")]
    Held { retry_after: Duration },
    #[error("the lock table is full")]
    Full,
}

/// One owner's claim on one name.
#[derive(Debug)]
struct Lease {
    name: String,
    owner: u128,
    ttl: Duration,
    /// Redis may hold this lease, so it must hear of the release.
    sent_to_redis: bool,
}

trait Table: Send + Sync {
    fn acquire<'a>(&'a self, lease: &'a mut Lease) -> BoxFuture<'a, Result<(), Denied>>;
    /// Frees the name if this lease still owns it. Never waits and needs no runtime.
    fn release(&self, lease: &Lease);
    fn local_count(&self) -> usize;
    fn redis_is_up(&self) -> Option<bool>;
}

#[derive(Clone)]
pub struct Locks(Arc<dyn Table>);

impl Locks {
    pub fn memory() -> Self {
        Self(memory::MemoryTable::start())
    }

    /// Shares locks through Redis under `prefix`, and falls back on this process's own table
    /// while Redis is down or slow. Connects in the background.
    ///
    /// A URL without a password takes the one in `SEKALI_REDIS_PASSWORD`.
    pub fn redis(url: &str, prefix: &str) -> Result<Self, RedisSetupError> {
        Ok(Self(Arc::new(redis::RedisTable::start(url, prefix)?)))
    }

    pub async fn try_lock(&self, name: &str, ttl: Duration) -> Result<Guard, Denied> {
        let lease = Lease {
            name: name.to_owned(),
            owner: uuid::Uuid::new_v4().as_u128(),
            ttl: ttl.clamp(MIN_TTL, MAX_TTL),
            sent_to_redis: false,
        };
        // The guard comes first, so that a caller dropped in mid-wait leaves no lock behind.
        let mut guard = Guard { table: Some(self.0.clone()), lease };
        self.0.acquire(&mut guard.lease).await?;
        Ok(guard)
    }

    /// Tries until `wait` has passed. Waiters are not served in order of arrival.
    pub async fn lock_within(
        &self,
        name: &str,
        ttl: Duration,
        wait: Duration,
    ) -> Result<Guard, Denied> {
        let started = Instant::now();
        let mut poll = FIRST_POLL;
        loop {
            let outcome = self.try_lock(name, ttl).await;
            let left = wait.saturating_sub(started.elapsed());
            if left.is_zero() || !matches!(outcome, Err(Denied::Held { .. })) {
                return outcome;
            }
            tokio::time::sleep(poll.mul_f32(0.5 + fastrand::f32() / 2.0).min(left)).await;
            poll = (poll * 2).min(SLOWEST_POLL);
        }
    }

    /// `None` without Redis; `Some(false)` until the first connection is made.
    pub fn redis_is_up(&self) -> Option<bool> {
        self.0.redis_is_up()
    }

    /// Locks in this process's table, counting expired ones until the next sweep.
    pub fn local_count(&self) -> usize {
        self.0.local_count()
    }
}

/// A held lock. Dropping it, on any thread, releases the lock unless another owner has it by now.
#[must_use = "dropping the guard releases the lock"]
pub struct Guard {
    table: Option<Arc<dyn Table>>,
    lease: Lease,
}

impl Guard {
    /// Leaves the lock held until its TTL runs out.
    pub fn keep(mut self) {
        self.table = None;
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(table) = &self.table {
            table.release(&self.lease);
        }
    }
}

impl std::fmt::Debug for Guard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Guard").field(&self.lease.name).finish()
    }
}
