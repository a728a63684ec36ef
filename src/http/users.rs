//! What each user may ask of this process, over all of that user's tokens.

use std::{
    num::NonZeroU32,
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    limits::{
        ALL_USERS_READS_AT_ONCE, TRACKED_USERS, USER_ANSWER_MEMORY_BYTES, USER_BURST,
        USER_DAILY_BYTES, USER_READS_AT_ONCE, USER_REQUESTS_AT_ONCE,
    },
    memory::Budget,
};
use crate::{engine::Problem, ledger::UserId};

const DAY: Duration = Duration::from_secs(86_400);

/// An allowance that refills steadily. It is counted in the time that refilling takes.
struct Allowance {
    whole: Duration,
    full_at: Mutex<Instant>,
}

impl Allowance {
    fn new(whole: Duration) -> Self {
        Self { whole, full_at: Mutex::new(Instant::now()) }
    }

    /// If too little is left, tells how long it will be until there is enough.
    fn take(&self, cost: Duration) -> Result<(), Duration> {
        let (now, mut full_at) = (Instant::now(), self.full_at.lock());
        let used = full_at.saturating_duration_since(now) + cost;
        if used > self.whole {
            return Err(used - self.whole);
        }
        *full_at = now + used;
        Ok(())
    }

    fn give_back(&self, cost: Duration) {
        let (now, mut full_at) = (Instant::now(), self.full_at.lock());
        *full_at = now + full_at.saturating_duration_since(now).saturating_sub(cost);
    }
}

pub struct User {
    requests: Allowance,
    storage: Allowance,
    at_once: Arc<Semaphore>,
    reads: Arc<Semaphore>,
    pub answers: Budget,
}

impl User {
    fn new() -> Self {
        Self {
            requests: Allowance::new(USER_BURST),
            storage: Allowance::new(DAY),
            at_once: Semaphore::new(USER_REQUESTS_AT_ONCE).into(),
            reads: Semaphore::new(USER_READS_AT_ONCE).into(),
            answers: Budget::new(USER_ANSWER_MEMORY_BYTES),
        }
    }

    pub fn take_storage(&self, bytes: usize) -> Result<(), Problem> {
        self.storage.take(time_to_refill(bytes)).map_err(|wait| {
            rate_limited("This user has sent too many requests today that paid for nothing.", wait)
        })
    }

    pub fn give_back_storage(&self, bytes: usize) {
        self.storage.give_back(time_to_refill(bytes));
    }
}

fn time_to_refill(bytes: usize) -> Duration {
    DAY.mul_f64(bytes as f64 / f64::from(USER_DAILY_BYTES))
}

pub fn rate_limited(cause: &str, wait: Duration) -> Problem {
    let seconds = wait.as_millis().div_ceil(1000).max(1);
    let detail = format!("{cause} Nothing was done. Retry in {seconds} s, with the same key.");
    Problem::new(429, "rate_limited", detail).with("retry_after", seconds)
}

/// One request of a user's that is being handled.
pub struct Visit {
    pub user: Arc<User>,
    _place: OwnedSemaphorePermit,
}

pub struct Users {
    time_per_request: Duration,
    reads: Arc<Semaphore>,
    known: Mutex<HashMap<UserId, Arc<User>>>,
}

impl Users {
    pub fn new(requests_per_second: NonZeroU32) -> Self {
        Self {
            time_per_request: Duration::from_secs(1) / requests_per_second.get(),
            reads: Semaphore::new(ALL_USERS_READS_AT_ONCE).into(),
            known: Mutex::default(),
        }
    }

    pub fn admit(&self, user_id: &UserId) -> Result<Visit, Problem> {
        let user = self.find(user_id);
        user.requests
            .take(self.time_per_request)
            .map_err(|wait| rate_limited("This user is sending requests too fast.", wait))?;
        let place = user.at_once.clone().try_acquire_owned().map_err(|_| {
            rate_limited("This user has too many requests under way.", Duration::ZERO)
        })?;
        Ok(Visit { user, _place: place })
    }

    /// Waits behind the user's own reads first, so that those hold up nobody else's.
    pub async fn turn_to_read(&self, user: &User) -> Result<[OwnedSemaphorePermit; 2], Problem> {
        let own = user.reads.clone().acquire_owned().await.map_err(|_| Problem::stopping())?;
        let shared = self.reads.clone().acquire_owned().await.map_err(|_| Problem::stopping())?;
        Ok([own, shared])
    }

    fn find(&self, user_id: &UserId) -> Arc<User> {
        let mut known = self.known.lock();
        if let Some(user) = known.get(user_id) {
            return user.clone();
        }
        if known.len() >= TRACKED_USERS {
            forget_lighter_half(&mut known);
        }
        known.entry(user_id.clone()).or_insert_with(|| User::new().into()).clone()
    }
}

/// Whoever is forgotten starts afresh, so those who have stored most are remembered.
fn forget_lighter_half(known: &mut HashMap<UserId, Arc<User>>) {
    let stored = |user: &User| *user.storage.full_at.lock();
    let mut all: Vec<_> = known.values().map(|user| stored(user)).collect();
    let median = *all.select_nth_unstable(known.len() / 2).1;
    known.retain(|_, user| stored(user) > median || Arc::strong_count(user) > 1);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_neither_outgrows_the_table_nor_renews_an_allowance() {
        let users = Users::new(NonZeroU32::MIN);
        let user = |name: &str| users.find(&name.parse().unwrap());
        user("heavy").take_storage(USER_DAILY_BYTES as usize).unwrap();
        for number in 0..2 * TRACKED_USERS {
            user(&format!("user-{number}")).take_storage(1_000).unwrap();
            assert!(users.known.lock().len() <= TRACKED_USERS);
        }
        assert_eq!(user("heavy").take_storage(100_000).unwrap_err().status, 429);
    }
}
