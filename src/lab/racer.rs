//! All that a level can do: run SQL on its own connection, take a named lock, and spend time.

use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use humantime::format_duration;

use super::clock::Lock;
use super::outcome::Outcome;
use super::referee::Seat;
use super::scratch::{PATIENCE, Scratch};
use super::session::Session;
use super::timeline::Deed;
use super::{Error, Result};
use crate::locks::Guard;

pub struct Racer {
    /// The number of this request, from 1. In a duel, A is 1 and B is 2. A worker takes its job's.
    pub id: i64,
    pub retries: u64,
    /// Values to enter in the `sightings` table once the duel is over.
    pub sightings: Vec<i64>,
    /// Declared before `scratch`, so that it closes before the database is removed.
    session: Session,
    scratch: Arc<Scratch>,
    seat: Option<Seat>,
    runtime: tokio::runtime::Runtime,
    in_transaction: bool,
    invites_rival: bool,
}

/// For levels.
impl Racer {
    #[track_caller]
    pub fn read<const N: usize>(&mut self, sql: &str, values: &[i64]) -> Result<[i64; N]> {
        self.before_step(|| fill_in(sql, values));
        let row = self.session.read(sql, values);
        let row = self.after_sql(row, |row| {
            let columns: Vec<_> =
                row.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            (Deed::Read, columns.join(", "))
        })?;
        Ok(std::array::from_fn(|column| row[column].1))
    }

    /// Returns the number of rows changed.
    #[track_caller]
    pub fn write(&mut self, sql: &str, values: &[i64]) -> Result<u64> {
        self.before_step(|| fill_in(sql, values));
        let changed = self.session.write(sql, values);
        self.after_sql(changed, |&rows| match rows {
            0 => (Deed::ChangedNoRow, "0 rows".into()),
            1 => (Deed::Wrote, "1 row".into()),
            _ => (Deed::Wrote, format!("{rows} rows")),
        })
    }

    /// Runs BEGIN, COMMIT or ROLLBACK.
    #[track_caller]
    pub fn sql(&mut self, sql: &str) -> Result<()> {
        self.before_step(|| sql.to_owned());
        let deed = match sql {
            "COMMIT" => Deed::Committed,
            "ROLLBACK" => Deed::RolledBack,
            _ => Deed::Began,
        };
        let result = self.session.script(sql);
        self.after_sql(result, |()| (deed, String::new()))?;
        self.in_transaction = deed == Deed::Began;
        Ok(())
    }

    /// Runs `work` as one transaction of the isolation mode under test.
    #[track_caller]
    pub fn in_mode<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(begin) = self.scratch.case.mode.and_then(|mode| mode.begin) else {
            return work(self);
        };
        self.sql(begin)?;
        let result = work(self)?;
        self.sql("COMMIT")?;
        Ok(result)
    }

    /// Waits up to `wait` for the lock, or answers 429.
    #[track_caller]
    pub fn with_lock(
        &mut self,
        name: &str,
        ttl: Duration,
        wait: Duration,
        work: impl FnOnce(&mut Self) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let Some(lock) = self.lock(name, ttl, wait) else { return Ok(Outcome::Busy) };
        let outcome = work(self)?;
        self.before_step(|| format!("unlock {name}, if still mine"));
        drop(lock);
        self.after_step(Deed::Unlocked, "");
        Ok(outcome)
    }

    #[track_caller]
    pub fn lock(&mut self, name: &str, ttl: Duration, wait: Duration) -> Option<Lock> {
        self.before_step(|| format!("lock {name} for {}", format_duration(ttl)));
        let Some(seat) = &self.seat else {
            return self.ask_table(name, ttl, wait).map(Lock::InCrowd);
        };
        loop {
            if let Some(guard) = self.ask_table(name, PATIENCE, Duration::ZERO) {
                self.after_step(Deed::Locked, "taken");
                return Some(seat.referee.clock.time(name, ttl, guard));
            }
            if wait.is_zero() {
                self.after_step(Deed::FoundLockTaken, "already held");
                return None;
            }
            if !seat.wait_for("the lock") {
                let result = format!("gave up after {}", format_duration(wait));
                self.after_step(Deed::GaveUpOnLock, &result);
                return None;
            }
        }
    }

    /// The application's own work, such as pricing. A crowd sleeps here; a duel switches racers.
    pub fn think(&mut self) {
        self.let_rival_run();
        self.scratch.think();
    }

    /// Switches racers in a duel, and costs a crowd nothing.
    pub fn let_rival_run(&mut self) {
        self.invites_rival = true;
    }

    #[track_caller]
    pub fn pause(&mut self, why: &str, time: Duration) {
        self.before_step(|| format!("{why} for {}", format_duration(time)));
        let Some(seat) = &self.seat else { return self.scratch.sleep(time) };
        match seat.referee.clock.advance(time).as_slice() {
            [] => self.after_step(Deed::Paused, ""),
            names => {
                self.after_step(Deed::OutlastedLock, &format!("{} runs out", names.join(", ")))
            }
        }
    }

    /// The first racer to get here freezes, as in a long garbage collection. The others just think.
    #[track_caller]
    pub fn think_or_freeze(&mut self, time: Duration) {
        if self.scratch.someone_froze.swap(true, Relaxed) {
            self.scratch.think();
        } else {
            self.pause("freeze", time);
            self.scratch.think();
            self.let_rival_run();
        }
    }

    /// Sleeps for a random part of `time`, so that losers do not all return together.
    #[track_caller]
    pub fn back_off(&mut self, time: Duration) {
        self.retries += 1;
        self.before_step(|| "back off, then try again".into());
        if self.seat.is_none() {
            self.scratch.sleep(time.mul_f32(fastrand::f32()));
        }
        self.after_step(Deed::BackedOff, "");
    }

    pub fn on_postgres(&self) -> bool {
        matches!(self.session, Session::Postgres { .. })
    }

    /// Which of the distinct payments or carts this request is a copy of, from 1.
    pub fn item(&self) -> i64 {
        (self.id - 1) % self.scratch.settings.stock + 1
    }

    /// Whether an earlier request carried the same item.
    pub fn is_copy(&self) -> bool {
        self.id != self.item()
    }
}

/// For the runners.
impl Racer {
    pub(super) fn new(scratch: &Arc<Scratch>, seat: Option<Seat>) -> Result<Self> {
        let mut session = scratch.connect()?;
        match (&mut session, seat.clone()) {
            (Session::Sqlite(connection), Some(seat)) => {
                connection.busy_handler(Some(move |_| seat.wait_for("the database lock")))?;
            }
            (Session::Sqlite(_), None) => {}
            (postgres, seat) => {
                // Whoever looks for a deadlock first is its victim: in a duel, always A. A role that
                // may not change this keeps the server's setting, and only waits longer.
                let delay_ms = match seat {
                    None => 50,
                    Some(Seat { lane: 0, .. }) => 500,
                    Some(_) => 5000,
                };
                let _ = postgres.script(&format!("SET deadlock_timeout = {delay_ms}"));
            }
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        Ok(Self {
            id: 0,
            retries: 0,
            sightings: Vec::new(),
            session,
            scratch: scratch.clone(),
            seat,
            runtime: runtime.map_err(|error| Error::Failed(error.to_string()))?,
            in_transaction: false,
            invites_rival: false,
        })
    }

    pub(super) fn backend(&mut self) -> Result<Option<i32>> {
        self.session.backend()
    }

    pub(super) fn runs_on(&self, scratch: &Arc<Scratch>) -> bool {
        Arc::ptr_eq(&self.scratch, scratch)
    }

    /// Serves request number `id` at the level under test.
    pub(super) fn serve(&mut self, id: i64) -> Result<Outcome> {
        self.id = id;
        self.invites_rival = false;
        let result = (self.scratch.case.level.run)(self);
        self.conclude(result)
    }

    /// Does one job, if the level has a queue and the queue has a job.
    pub(super) fn work(&mut self) -> Result<Option<Outcome>> {
        let Some(work) = self.scratch.case.level.worker else { return Ok(None) };
        match work(self).transpose() {
            Some(result) => Ok(Some(self.conclude(result)?)),
            None => Ok(None),
        }
    }

    fn conclude(&mut self, result: Result<Outcome>) -> Result<Outcome> {
        if self.in_transaction {
            self.sql("ROLLBACK")?;
        }
        let outcome = match result {
            Err(Error::Aborted(_)) => Outcome::Aborted,
            other => other?,
        };
        if let Some(seat) = &self.seat {
            seat.answer(outcome);
        }
        Ok(outcome)
    }

    #[track_caller]
    fn before_step(&mut self, action: impl FnOnce() -> String) {
        if let Some(seat) = &self.seat {
            seat.before_step(action(), Location::caller(), std::mem::take(&mut self.invites_rival));
        }
    }

    fn after_step(&self, deed: Deed, result: &str) {
        if let Some(seat) = &self.seat {
            seat.after_step(deed, result.to_owned());
        }
    }

    fn after_sql<T>(
        &self,
        result: Result<T>,
        describe: impl FnOnce(&T) -> (Deed, String),
    ) -> Result<T> {
        if let Some(seat) = &self.seat {
            let (deed, text) = match &result {
                Ok(value) => describe(value),
                Err(error) => (Deed::Aborted, error.to_string()),
            };
            seat.after_step(deed, text);
        }
        result
    }

    fn ask_table(&self, name: &str, ttl: Duration, wait: Duration) -> Option<Guard> {
        let key = format!("{}:{name}", self.scratch.id);
        self.runtime.block_on(self.scratch.locks.lock_within(&key, ttl, wait)).ok()
    }
}

/// For the timeline only: the database gets bound parameters.
fn fill_in(sql: &str, values: &[i64]) -> String {
    let mut sql = sql.split_whitespace().collect::<Vec<_>>().join(" ");
    for (index, value) in values.iter().enumerate() {
        sql = sql.replace(&format!("${}", index + 1), &value.to_string());
    }
    sql
}
