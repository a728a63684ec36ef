//! The writer's wallets, whose rows may be written late.
//!
//! A journal row records its wallets' new balances, so rewriting their rows at every commit would
//! dirty a random page each to say the same again. Under load the rows wait in the cache instead, and are
//! written in id order, many to a page. Every row includes the journal up to
//! `wallets_written_through`, and after a crash the entries past that are simply entered again.
//!
//! Memory changes only once a transaction has committed, so a rollback has nothing to undo.

mod cache;
pub mod heads;
mod read_ahead;
mod recovery;
mod sweep;

use std::{
    mem,
    path::Path,
    time::{Duration, Instant},
};

pub use self::cache::Cache;
use self::{
    cache::{Cached, FETCHED_TOGETHER, Place, Standing},
    read_ahead::ReadAhead,
    sweep::Sweep,
};
use crate::{
    ledger::{Book, Wallet},
    limits::MAX_AMOUNT,
    store::{Db, Result},
};

/// Load begins with a commit of this many movements, and lasts until no row is late.
const BUSY_MOVEMENTS: usize = 8;
/// Each of another process's transactions would have to redo the late rows, so none waits meanwhile.
const WARY_AFTER_OTHER_WRITER: Duration = Duration::from_secs(10);
/// After this many wallets have been looked up one by one, reading the table straight through is cheaper.
const MISSES_BEFORE_READING_AHEAD: usize = 4_096;
const ROWS_PER_STEP_IN_LULL: usize = 1_024;

#[derive(Clone, Copy)]
pub enum Pace {
    UnderLoad,
    InLull,
}

#[derive(Default)]
pub struct WriterWallets {
    pub cache: Cache,
    /// `None` while rows may be behind and the cache does not know how.
    written_through: Option<i64>,
    sweep: Option<Sweep>,
    /// The wallets that have turned late since the sweep began.
    next_sweep: Vec<Place>,
    other_writer_seen: Option<Instant>,
    misses: usize,
    read_ahead: Option<ReadAhead>,
}

/// What a transaction has done about late rows.
#[must_use]
pub struct Step {
    /// The new value of `wallets_written_through`.
    pub written_through: i64,
    last_id: i64,
    rows_swept: usize,
}

/// The rows that a batch has changed.
#[derive(Default)]
pub struct Changes<'a> {
    pub urgent: Vec<&'a Wallet>,
    kept_back: Vec<&'a Wallet>,
}

impl WriterWallets {
    pub fn is_all_written(&self) -> bool {
        self.written_through.is_some() && self.sweep.is_none()
    }

    /// Drops everything. The next transaction finds the late rows again from the journal.
    pub fn note_other_writer(&mut self) {
        *self = Self { other_writer_seen: Some(Instant::now()), ..Self::default() };
    }

    fn is_alone(&self) -> bool {
        self.other_writer_seen.is_none_or(|seen| seen.elapsed() > WARY_AFTER_OTHER_WRITER)
    }

    /// Frees the cache's memory, unless rows are waiting.
    pub fn shrink(&mut self) {
        if self.is_all_written() {
            let Self { written_through, other_writer_seen, .. } = *self;
            *self = Self { written_through, other_writer_seen, ..Self::default() };
        }
    }

    /// Makes sure that every row that is not in the cache is current. `last_id` is the last id given out.
    pub fn recover(&mut self, db: &mut Db, last_id: i64) -> Result<()> {
        if self.written_through.is_some() {
            return Ok(());
        }
        *self = Self { other_writer_seen: self.other_writer_seen, ..Self::default() };
        let sql = "SELECT wallets_written_through FROM writer_state";
        let written_through = db.one(sql, &[])?.unwrap_or(0);
        recovery::each_late_wallet(db, written_through, |wallet| {
            self.next_sweep.extend(self.cache.put(&wallet, true).newly_late);
        })?;
        self.begin_sweep(last_id);
        self.written_through = Some(written_through);
        Ok(())
    }

    fn begin_sweep(&mut self, last_id: i64) {
        if self.sweep.is_none() && !self.next_sweep.is_empty() {
            self.sweep = Some(Sweep::new(mem::take(&mut self.next_sweep), last_id));
        }
    }

    /// Caches more of the table, in proportion to the wallets that a batch had to look up.
    pub fn read_ahead(&mut self, database: &Path, misses: usize) {
        let earlier_misses = self.misses;
        self.misses += misses;
        if (earlier_misses..self.misses).contains(&MISSES_BEFORE_READING_AHEAD) {
            self.read_ahead = Some(ReadAhead::begin(database));
        }
        if let Some(read_ahead) = &self.read_ahead {
            read_ahead.fill(&mut self.cache, misses);
        }
    }

    /// Tells the changed rows that can wait from those that cannot.
    pub fn sort_changes<'a>(&self, book: &'a Book) -> Changes<'a> {
        let is_loaded = book.journal.len() >= BUSY_MOVEMENTS || self.sweep.is_some();
        let is_busy = is_loaded && self.is_alone();
        let mut changes = Changes::default();
        for (before, wallet) in book.wallets.rows.changes() {
            if is_busy && can_wait(before, wallet) {
                changes.kept_back.push(wallet);
            } else {
                changes.urgent.push(wallet);
            }
        }
        changes
    }

    /// Writes the late rows whose turn has come. They are as the last commit
    /// left them, so this comes before the batch's own changes are saved.
    pub fn write_due(
        &self,
        db: &mut Db,
        pace: Pace,
        changes: &Changes,
        last_id: i64,
    ) -> Result<Step> {
        let written_through = self.written_through.expect("recovery comes before any write");
        let mut step = Step { written_through, last_id, rows_swept: 0 };
        if let Some(sweep) = &self.sweep {
            let left = sweep.left();
            let due = match pace {
                _ if !self.is_alone() => left.len(),
                Pace::UnderLoad => sweep.rows_due(),
                Pace::InLull => ROWS_PER_STEP_IN_LULL,
            };
            step.rows_swept = due.min(left.len());
            for places in left[..step.rows_swept].chunks(4_096) {
                let late = places.iter().filter_map(|place| self.cache.late_at(*place));
                db.update(&late.map(Cached::standing).collect::<Vec<_>>())?;
            }
            if step.rows_swept < left.len() {
                return Ok(step);
            }
            step.written_through = sweep.through;
        }
        if self.next_sweep.is_empty() && changes.kept_back.is_empty() {
            step.written_through = last_id;
        }
        Ok(step)
    }

    /// Takes in what a transaction has committed, with its batch if it had one.
    pub fn committed(&mut self, step: Step, batch: Option<(&Book, &Changes)>) {
        // If this panics halfway, the next transaction starts again from the journal.
        self.written_through = None;
        if let Some(sweep) = &mut self.sweep {
            for place in &sweep.left()[..step.rows_swept] {
                self.cache.mark_written(*place);
            }
            sweep.advance(step.rows_swept);
            if sweep.left().is_empty() {
                self.sweep = None;
            }
        }
        if let Some((book, changes)) = batch {
            self.cache_batch(book, changes);
        }
        self.begin_sweep(step.last_id);
        self.written_through = Some(step.written_through);
    }

    fn cache_batch(&mut self, book: &Book, changes: &Changes) {
        for wallet in book.wallets.rows.unchanged_rows() {
            self.cache.learn(Cached::as_stored(wallet));
        }
        for wallet in book.wallets.rows.new_rows().chain(changes.urgent.iter().copied()) {
            self.cache.put(wallet, false);
        }
        let mut bytes_kept_back = 0;
        for some in changes.kept_back.chunks(FETCHED_TOGETHER) {
            self.cache.fetch_ahead(some.iter().map(|it| (&it.user_id, &it.currency)));
            for wallet in some {
                let put = self.cache.put(wallet, true);
                bytes_kept_back += put.bytes;
                self.next_sweep.extend(put.newly_late);
            }
        }
        if let Some(sweep) = &mut self.sweep {
            sweep.count(book.journal.len(), bytes_kept_back);
        }
        if self.cache.is_full() {
            self.read_ahead = None;
            self.cache.make_room();
        }
    }
}

/// A row can wait only if the journal records all that changed in it. One that a CHECK could have
/// a word about is written at once, so that the database still judges it.
fn can_wait(before: &Wallet, now: &Wallet) -> bool {
    Standing::of(now).given_to(before.clone()) == *now
        && (now.held + now.promotional..=MAX_AMOUNT).contains(&now.balance)
}
