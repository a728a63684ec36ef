//! All that a level can do: run SQL on its own connection, take a named lock, and spend time.

use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::referee::{Kind, Seat};
use super::scratch::Scratch;
use super::session::Session;
use super::{Error, Result};
use crate::locks::Guard;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Done,
    Replayed,
    Queued,
    SoldOut,
    NoFunds,
    Duplicate,
    Conflict,
    Busy,
    Aborted,
}

/// How an outcome is counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Succeeded,
    /// The right answer was no.
    Refused,
    /// Turned away by contention, whatever the right answer was.
    GaveUp,
    Pending,
}

impl Outcome {
    /// The HTTP status and code that a server would answer with.
    pub fn answer(self) -> (u16, &'static str) {
        match self {
            Self::Done => (200, "success"),
            Self::Replayed => (200, "replayed"),
            Self::Queued => (202, "queued"),
            Self::NoFunds => (402, "insufficient_funds"),
            Self::SoldOut => (409, "out_of_stock"),
            Self::Duplicate => (409, "duplicate_submission"),
            Self::Conflict => (409, "version_conflict"),
            Self::Busy => (429, "busy"),
            Self::Aborted => (503, "aborted"),
        }
    }

    pub(super) fn tally(self) -> Tally {
        match self {
            Self::Done => Tally::Succeeded,
            Self::Queued => Tally::Pending,
            Self::Replayed | Self::NoFunds | Self::SoldOut | Self::Duplicate => Tally::Refused,
            Self::Conflict | Self::Busy | Self::Aborted => Tally::GaveUp,
        }
    }
}

pub struct Racer {
    /// The number of this request, from 1. In a duel, A is 1 and B is 2.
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
            row.iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect::<Vec<_>>()
                .join(", ")
        })?;
        Ok(std::array::from_fn(|column| row[column].1))
    }

    /// Returns the number of rows changed.
    #[track_caller]
    pub fn write(&mut self, sql: &str, values: &[i64]) -> Result<u64> {
        self.before_step(|| fill_in(sql, values));
        let changed = self.session.write(sql, values);
        self.after_sql(changed, |&rows| format!("{rows} row{}", if rows == 1 { "" } else { "s" }))
    }

    /// Runs BEGIN, COMMIT or ROLLBACK.
    #[track_caller]
    pub fn sql(&mut self, sql: &str) -> Result<()> {
        self.before_step(|| sql.to_owned());
        let result = self.session.script(sql);
        self.after_sql(result, |()| String::new())?;
        self.in_transaction = sql.starts_with("BEGIN");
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
        let Some(guard) = self.lock(name, ttl, wait) else { return Ok(Outcome::Busy) };
        let outcome = work(self)?;
        self.step(|| format!("unlock {name}, if still mine"), || drop(guard));
        Ok(outcome)
    }

    #[track_caller]
    pub fn lock(&mut self, name: &str, ttl: Duration, wait: Duration) -> Option<Guard> {
        self.before_step(|| format!("lock {name} for {}", humantime::format_duration(ttl)));
        let key = format!("{}:{name}", self.scratch.id);
        let within =
            |wait| self.runtime.block_on(self.scratch.locks.lock_within(&key, ttl, wait)).ok();
        let Some(seat) = &self.seat else { return within(wait) };
        let mut guard = within(Duration::ZERO);
        while guard.is_none() && !wait.is_zero() {
            if !seat.wait_for("the lock") {
                guard = within(wait);
                break;
            }
            guard = within(Duration::ZERO);
        }
        match guard {
            Some(_) => seat.after_step(Kind::Step, "taken".into()),
            None if wait.is_zero() => seat.after_step(Kind::Error, "already held".into()),
            None => seat.after_step(
                Kind::Error,
                format!("gave up after {}", humantime::format_duration(wait)),
            ),
        }
        guard
    }

    /// The application's own work, such as pricing. A crowd sleeps here; a duel switches racers.
    pub fn think(&mut self) {
        self.let_rival_run();
        std::thread::sleep(self.scratch.settings.think());
    }

    /// Switches racers in a duel, and costs a crowd nothing.
    pub fn let_rival_run(&mut self) {
        self.invites_rival = true;
    }

    #[track_caller]
    pub fn pause(&mut self, why: &str, time: Duration) {
        self.step(
            || format!("{why} for {}", humantime::format_duration(time)),
            || std::thread::sleep(time),
        );
    }

    /// The first racer to get here freezes, as in a long garbage collection. The others just think.
    #[track_caller]
    pub fn think_or_freeze(&mut self, time: Duration) {
        if self.scratch.someone_froze.swap(true, Relaxed) {
            std::thread::sleep(self.scratch.settings.think());
        } else {
            self.pause("freeze", time);
            self.let_rival_run();
        }
    }

    /// Sleeps for a random part of `time`, so that losers do not all return together.
    #[track_caller]
    pub fn back_off(&mut self, time: Duration) {
        self.retries += 1;
        self.step(
            || "back off, then try again".into(),
            || std::thread::sleep(time.mul_f32(fastrand::f32())),
        );
    }

    pub fn on_postgres(&self) -> bool {
        matches!(self.session, Session::Postgres { .. })
    }

    /// Which of the distinct payments or carts this request is a copy of, from 1.
    pub fn item(&self) -> i64 {
        (self.id - 1) % self.scratch.settings.distinct_items() + 1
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
                let delay_ms = seat.map_or(50, |seat| if seat.lane == 0 { 500 } else { 5000 });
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
            let (status, code) = outcome.answer();
            seat.answer(format!("{status} {code}"));
        }
        Ok(outcome)
    }

    #[track_caller]
    fn before_step(&mut self, action: impl FnOnce() -> String) {
        if let Some(seat) = &self.seat {
            seat.before_step(action(), Location::caller(), std::mem::take(&mut self.invites_rival));
        }
    }

    fn after_sql<T>(&self, result: Result<T>, describe: impl FnOnce(&T) -> String) -> Result<T> {
        match (&self.seat, &result) {
            (Some(seat), Ok(value)) => seat.after_step(Kind::Step, describe(value)),
            (Some(seat), Err(error)) => seat.after_step(Kind::Error, error.to_string()),
            (None, _) => {}
        }
        result
    }

    #[track_caller]
    fn step(&mut self, action: impl FnOnce() -> String, work: impl FnOnce()) {
        self.before_step(action);
        work();
        if let Some(seat) = &self.seat {
            seat.after_step(Kind::Step, String::new());
        }
    }
}

impl Drop for Racer {
    /// Also after a panic, or the referee would wait for ever.
    fn drop(&mut self) {
        if let Some(seat) = &self.seat {
            seat.leave();
        }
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
