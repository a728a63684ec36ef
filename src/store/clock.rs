//! The ledger's time: the system's clock, unless that is behind what the ledger has recorded.
//!
//! sekali cannot tell which of the two was wrong. So the ledger's time runs on from where it was, and
//! holds and tokens last as long as was asked, until the clock catches up or is declared right.

use super::{
    Db, Error, Result,
    sql::{Cells, FromRow, params},
};
use crate::ledger::{Book, Timestamp};

/// A clock that is behind by no more than this is simply waited for.
const TOLERANCE_MS: i64 = 5_000;
/// After a longer gap the lead is measured anew, because the clock may have been set in between.
const LEAD_LASTS_MS: i64 = 60_000;

/// What a [`ClockState`] is read from.
pub(super) const CLOCK_STATE: &str = "lead_ms, seen_at,
    (SELECT at FROM journal WHERE id > trusted_after ORDER BY id DESC LIMIT 1),
    (SELECT created_at FROM holds WHERE id > trusted_after ORDER BY id DESC LIMIT 1)
    FROM ledger_clock";

pub(super) struct ClockState {
    lead_ms: i64,
    /// The latest time that the ledger is known to have reached.
    latest: Timestamp,
}

impl FromRow for ClockState {
    fn take(cells: &mut Cells) -> Result<Self> {
        let (lead_ms, seen_at, last_movement, last_hold): (_, _, Option<_>, Option<_>) =
            FromRow::take(cells)?;
        let latest = [last_movement, last_hold].into_iter().flatten().fold(seen_at, Timestamp::max);
        Ok(Self { lead_ms, latest })
    }
}

impl ClockState {
    pub(super) fn time_at(&self, system: Timestamp) -> LedgerTime {
        if system.0 >= self.latest.0 - TOLERANCE_MS {
            return LedgerTime { now: system.max(self.latest), lead_ms: 0 };
        }
        let running_on = system.0 + self.lead_ms;
        let is_steady = (self.latest.0..self.latest.0 + LEAD_LASTS_MS).contains(&running_on);
        let now = if is_steady { Timestamp(running_on) } else { self.latest };
        LedgerTime { now, lead_ms: now.0 - system.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LedgerTime {
    pub now: Timestamp,
    /// How far the system's clock is behind. Zero unless the clock is in doubt.
    pub lead_ms: i64,
}

impl LedgerTime {
    pub fn is_in_doubt(self) -> bool {
        self.lead_ms > 0
    }

    /// What the dates that callers send are compared with.
    pub fn calendar_now(self) -> Timestamp {
        Timestamp(self.now.0 - self.lead_ms)
    }

    pub(super) fn set_in(self, book: &mut Book) {
        book.now = self.now;
        book.calendar_now = self.calendar_now();
    }
}

/// A time to compare movements with. One from before a reset counts as made by the time of that reset.
#[derive(Clone, Copy, Debug)]
pub struct TimeBound {
    pub time: Timestamp,
    /// Every movement up to this id is earlier, whatever time it has.
    pub earlier_through: i64,
}

impl TimeBound {
    pub fn is_after(&self, id: i64, at: Timestamp) -> bool {
        id <= self.earlier_through || at < self.time
    }
}

impl Db<'_> {
    fn clock_state(&mut self) -> Result<ClockState> {
        let state = self.one(&format!("SELECT {CLOCK_STATE}"), &[])?;
        state.ok_or_else(|| Error::Rejected("ledger_clock is empty".into()))
    }

    pub fn ledger_time(&mut self) -> Result<LedgerTime> {
        Ok(self.clock_state()?.time_at(self.now))
    }

    /// The lead that was last recorded.
    pub fn known_lead_ms(&mut self) -> Result<i64> {
        Ok(self.clock_state()?.lead_ms)
    }

    /// Records the ledger's time, which keeps it running while the clock is in doubt.
    pub fn note_ledger_time(&mut self, time: LedgerTime) -> Result<()> {
        let sql = "UPDATE ledger_clock SET lead_ms = ?1, seen_at = ?2";
        self.sql.execute(sql, params![time.lead_ms, time.now])?;
        Ok(())
    }

    /// For a deadline that no movement or hold records: a clock that goes back must not stretch it.
    pub(super) fn mark_ledger_time(&mut self) -> Result<()> {
        let now = self.ledger_time()?.now;
        self.sql.execute("UPDATE ledger_clock SET seen_at = ?1", params![now])?;
        Ok(())
    }

    /// Brings the ledger's time back to the system's clock, and every deadline with it.
    /// Returns the ledger's time before that.
    pub fn accept_clock(&mut self) -> Result<LedgerTime> {
        // Every batch reads this table, so none is under way from here to the commit.
        self.sql.lock_table("ledger_clock")?;
        let (time, now) = (self.ledger_time()?, self.now);
        if !time.is_in_doubt() {
            return Ok(time);
        }
        // A hold from before the clock went wrong has the right deadline already.
        let sql = "UPDATE holds SET expires_at = expires_at - ?1 WHERE status = 'held' AND created_at > ?2";
        self.sql.execute(sql, params![time.lead_ms, now])?;
        for (table, rows) in
            [("user_tokens", "true"), ("idempotency_keys", "expires_at IS NOT NULL")]
        {
            let sql = format!("UPDATE {table} SET expires_at = expires_at - ?1 WHERE {rows}");
            self.sql.execute(&sql, params![time.lead_ms])?;
        }
        let sql = "UPDATE topup_intents SET created_at = ?1 WHERE created_at > ?1";
        self.sql.execute(sql, params![now])?;
        let last_hold = self.one("SELECT id FROM holds ORDER BY id DESC LIMIT 1", &[])?;
        let last_id = self.last_journal_id()?.max(last_hold.unwrap_or(0));
        let sql = "UPDATE ledger_clock SET lead_ms = 0, seen_at = ?1, trusted_after = ?2";
        self.sql.execute(sql, params![now, last_id])?;
        self.sql.execute("INSERT INTO clock_resets VALUES (?1, ?2)", params![last_id, now])?;
        Ok(time)
    }

    pub(super) fn time_bound(&mut self, time: Option<Timestamp>) -> Result<Option<TimeBound>> {
        let Some(time) = time else { return Ok(None) };
        let sql =
            "SELECT through_id FROM clock_resets WHERE at < ?1 ORDER BY through_id DESC LIMIT 1";
        Ok(Some(TimeBound { time, earlier_through: self.one(sql, params![time])?.unwrap_or(0) }))
    }
}
