//! Finds idempotency keys without paying a random page write for each.
//!
//! `idempotency_keys` is append-only and is the truth. The hashes of its newest rows wait in memory,
//! and go to disk together as a new run. Memory is rebuilt from the rows after `keys_indexed_through`,
//! so a crash or another process loses nothing.

pub mod check;
mod filter;
mod hash;
mod run;
mod runs;
mod waiting;

use compact_str::CompactString;

use self::{
    hash::KeyHasher,
    run::{ENTRIES_PER_PAGE, Entry},
    runs::Runs,
    waiting::Waiting,
};
use crate::store::{Db, Key, Result, StoredAnswer, sql::params};

/// Under steady load, the waiting keys become a run when there are this many.
const KEYS_PER_RUN: usize = 64 * 1024;
/// Each key is merged once for each tier, and there are fewer tiers than this.
const MERGED_PER_NEW_KEY: i64 = 8;
/// A step of a merge also rewrites some pages at its edges, so a shorter one would be wasteful.
const PAGES_PER_STEP: i64 = 64;

pub struct KeyIndex {
    hasher: KeyHasher,
    waiting: Waiting,
    indexed_through: i64,
    /// Every key up to this id is waiting or in a run.
    seen_through: i64,
    runs: Runs,
    keys_since_step: i64,
    is_current: bool,
}

impl KeyIndex {
    pub fn new(db: &mut Db) -> Result<Self> {
        Ok(Self {
            hasher: KeyHasher::load(db)?,
            waiting: Waiting::default(),
            indexed_through: 0,
            seen_through: 0,
            runs: Runs::default(),
            keys_since_step: 0,
            is_current: false,
        })
    }

    /// Notes that the database may hold something else than this process last saw.
    pub fn doubt(&mut self) {
        self.is_current = false;
    }

    /// Brings memory up to date. It comes first in a transaction, so that it reads only what is committed.
    pub fn catch_up(&mut self, db: &mut Db) -> Result<()> {
        if self.is_current {
            return Ok(());
        }
        self.runs.reload(db)?;
        let indexed = indexed_through(db)?;
        if indexed != self.indexed_through {
            self.waiting.clear();
            (self.indexed_through, self.seen_through) = (indexed, indexed);
        }
        let sql = "SELECT id, owner, key FROM idempotency_keys WHERE id > ?1 ORDER BY id";
        let after = self.seen_through;
        db.each(sql, params![after], |(id, owner, key): (i64, CompactString, String)| {
            self.wait(id, &owner, &key);
        })?;
        self.is_current = true;
        Ok(())
    }

    fn wait(&mut self, id: i64, owner: &str, key: &str) {
        self.waiting.add(Entry { hash: self.hasher.hash(owner, key), id });
        self.seen_through = id;
    }

    /// Takes in the keys of a transaction that has committed, in the order of their ids.
    pub fn committed(&mut self, added: &[StoredAnswer]) {
        for answer in added {
            self.wait(answer.id, &answer.owner, answer.key.as_str());
        }
        self.keys_since_step += added.len() as i64;
    }

    /// Each key's newest answer, which may have expired.
    pub fn find(&mut self, db: &mut Db, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        let hashes: Vec<_> =
            keys.iter().map(|key| self.hasher.hash(&key.owner, key.name.as_str())).collect();
        let in_runs = self.runs.find(db, &hashes)?;

        let mut found = Vec::with_capacity(keys.len());
        for (key, hash) in keys.iter().zip(&hashes) {
            let mut ids = in_runs.get(hash).cloned().unwrap_or_default();
            ids.extend(self.waiting.ids_under(*hash));
            found.push(newest_answer(db, key, ids)?);
        }
        Ok(found)
    }

    /// Does the upkeep that the keys so far have made due.
    pub fn write_due(&mut self, db: &mut Db) -> Result<()> {
        assert!(self.is_current, "a run must hold other processes' keys too");
        let pages = self.keys_since_step * MERGED_PER_NEW_KEY / ENTRIES_PER_PAGE;
        if self.waiting.entries().len() >= KEYS_PER_RUN {
            return self.write_run(db);
        }
        if pages >= PAGES_PER_STEP {
            self.keys_since_step = 0;
            return self.merge_some(db, pages);
        }
        Ok(())
    }

    pub fn is_tidy(&self) -> bool {
        self.is_current && self.waiting.entries().is_empty() && !self.runs.has_merging_to_do()
    }

    /// Does one short step of the upkeep, due or not.
    pub fn tidy(&mut self, db: &mut Db) -> Result<()> {
        if self.waiting.entries().is_empty() {
            self.merge_some(db, PAGES_PER_STEP)
        } else {
            self.write_run(db)
        }
    }

    /// The keys stay in memory until the next `catch_up` sees that the run has committed.
    pub fn write_run(&mut self, db: &mut Db) -> Result<()> {
        if self.waiting.entries().is_empty() {
            return Ok(());
        }
        self.doubt();
        self.runs.add(db, self.waiting.entries())?;
        let sql = "UPDATE writer_state SET keys_indexed_through = ?1";
        db.sql.execute(sql, params![self.seen_through])?;
        Ok(())
    }

    fn merge_some(&mut self, db: &mut Db, pages: i64) -> Result<()> {
        if self.runs.has_merging_to_do() {
            self.doubt();
            self.runs.merge_some(db, pages)?;
        }
        Ok(())
    }

    /// Deletes up to `count` expired refusals, and returns how many it found.
    pub fn forget_refusals(&mut self, db: &mut Db, count: i64) -> Result<usize> {
        let now = db.ledger_time()?.now;
        let sql = "DELETE FROM idempotency_keys WHERE id IN \
                   (SELECT id FROM idempotency_keys WHERE expires_at <= ?1 LIMIT ?2) RETURNING id, owner, key";
        let expired: Vec<(i64, String, String)> = db.all(sql, params![now, count])?;
        for (id, owner, key) in &expired {
            self.forget(db, *id, owner, key)?;
        }
        Ok(expired.len())
    }

    /// Drops a deleted row from the runs. One that still waits in memory nominates nothing.
    pub fn forget(&mut self, db: &mut Db, id: i64, owner: &str, key: &str) -> Result<()> {
        self.runs.remove(db, Entry { hash: self.hasher.hash(owner, key), id })
    }
}

/// Format 1 left an expired refusal beside the later answer to its key, so there may be several.
fn newest_answer(db: &mut Db, key: &Key, mut ids: Vec<i64>) -> Result<Option<StoredAnswer>> {
    ids.sort_unstable();
    for id in ids.into_iter().rev() {
        let answer = db.select::<StoredAnswer>("WHERE id = ?1", params![id])?.pop();
        if answer.as_ref().is_some_and(|it| it.owner == key.owner && it.key == key.name) {
            return Ok(answer);
        }
    }
    Ok(None)
}

fn indexed_through(db: &mut Db) -> Result<i64> {
    Ok(db.one("SELECT keys_indexed_through FROM writer_state", &[])?.unwrap_or(0))
}
