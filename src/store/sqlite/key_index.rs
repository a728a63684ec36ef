//! Finds idempotency keys without paying a random page write for each.
//!
//! `idempotency_keys` is append-only and is the truth. The hashes of its newest rows wait in memory,
//! and move to `key_index` in hash order, many to a page. Memory is rebuilt from the rows after
//! `keys_indexed_through`, so a crash or another process loses nothing. A hash only nominates rows:
//! the whole key is always compared.

use std::{collections::BTreeSet, hash::Hasher};

use compact_str::CompactString;
use rusqlite::Connection;
use siphasher::sip::SipHasher13;

use super::{
    key_filter::{HASH_BITS, KeyFilter},
    statements::Statements,
};
use crate::store::{
    Db, Error, Key, Result, StoredAnswer,
    sql::{Value, params},
};

/// How many keys wait in memory under steady load. A sweep moves about twice as many.
const WAITING: usize = 128 * 1024;

/// Keys pile up like this only under steady load, which is when a filter repays its memory.
const WAITING_BEFORE_FILTER: usize = 4_096;
const LEARNT_PER_NEW_KEY: usize = 32;

/// A hash and the id of its key's row.
type IndexRow = (i64, i64);

#[derive(Clone, Copy)]
pub(super) struct KeyHasher(SipHasher13);

impl KeyHasher {
    pub fn load(db: &mut Db) -> Result<Self> {
        let salt = db.one("SELECT key_salt FROM writer_state", &[])?;
        salt.map(|salt| Self(SipHasher13::new_with_key(&salt)))
            .ok_or_else(|| Error::Rejected("writer_state is empty".into()))
    }

    /// 48 bits, which SQLite stores in six bytes.
    pub fn hash(mut self, owner: &str, key: &str) -> i64 {
        self.0.write(owner.as_bytes());
        self.0.write(&[0]);
        self.0.write(key.as_bytes());
        self.0.finish() as i64 >> (64 - HASH_BITS)
    }
}

/// One pass through the hashes in order. When it ends, every key that it began with is on disk.
#[derive(Clone, Copy)]
struct Sweep {
    next: IndexRow,
    through: i64,
}

pub struct KeyIndex {
    hasher: KeyHasher,
    waiting: BTreeSet<IndexRow>,
    /// Every key up to this id is waiting or on disk.
    seen_through: i64,
    sweep: Option<Sweep>,
    filter: Option<KeyFilter>,
}

/// What a transaction did to the index. It takes effect in memory only after the commit.
#[must_use]
pub struct Staged {
    added: Vec<IndexRow>,
    moved: Vec<IndexRow>,
    sweep: Option<Sweep>,
}

impl KeyIndex {
    pub fn new(db: &mut Db) -> Result<Self> {
        Ok(Self {
            hasher: KeyHasher::load(db)?,
            waiting: BTreeSet::new(),
            seen_through: 0,
            sweep: None,
            filter: None,
        })
    }

    pub fn is_all_on_disk(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Reads the keys that earlier runs and other processes have stored and not yet indexed.
    pub fn catch_up(&mut self, db: &mut Db) -> Result<()> {
        let indexed = indexed_through(db)?;
        if self.seen_through < indexed {
            // Some keys went to disk unseen.
            self.filter = None;
        }
        if self.seen_through <= indexed {
            (self.waiting, self.sweep, self.seen_through) = (BTreeSet::new(), None, indexed);
        }
        let mut entries = Vec::new();
        let sql = "SELECT id, owner, key FROM idempotency_keys WHERE id > ?1";
        db.each(
            sql,
            params![self.seen_through],
            |(id, owner, key): (i64, CompactString, String)| {
                entries.push((self.hasher.hash(&owner, &key), id));
            },
        )?;
        self.add(entries);
        Ok(())
    }

    fn add(&mut self, entries: Vec<IndexRow>) {
        self.seen_through = entries.iter().map(|(_, id)| *id).fold(self.seen_through, i64::max);
        if let Some(filter) = &mut self.filter {
            for (hash, _) in &entries {
                filter.add(*hash);
            }
        }
        if self.waiting.is_empty() {
            self.waiting = entries.into_iter().collect();
        } else {
            self.waiting.extend(entries);
        }
    }

    /// Each key's newest answer, which may have expired.
    pub fn find(&self, db: &mut Db, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        let hashes: Vec<_> =
            keys.iter().map(|key| self.hasher.hash(&key.owner, key.name.as_str())).collect();
        // Asked in a loop of their own, the filter's cache misses overlap.
        let is_new: Vec<_> = match &self.filter {
            Some(filter) => hashes.iter().map(|hash| filter.rules_out(*hash)).collect(),
            None => vec![false; keys.len()],
        };
        let mut found = Vec::with_capacity(keys.len());
        for ((key, hash), is_new) in keys.iter().zip(hashes).zip(is_new) {
            found.push(if is_new { None } else { self.find_one(db, key, hash)? });
        }
        Ok(found)
    }

    fn find_one(&self, db: &mut Db, key: &Key, hash: i64) -> Result<Option<StoredAnswer>> {
        let mut ids: Vec<i64> =
            db.all("SELECT key_id FROM key_index WHERE hash = ?1", params![hash])?;
        ids.extend(self.waiting.range((hash, 0)..=(hash, i64::MAX)).map(|(_, id)| id));
        // Format 1 left an expired refusal beside the later answer to its key.
        ids.sort_unstable();
        for id in ids.into_iter().rev() {
            let answer = db.select::<StoredAnswer>("WHERE id = ?1", params![id])?.pop();
            if answer.as_ref().is_some_and(|it| it.owner == key.owner && it.key == key.name) {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    /// Teaches the filter the next stretch of the keys on disk.
    fn extend_filter(&mut self, connection: &Connection, count: usize) -> Result<()> {
        if self.filter.as_ref().is_some_and(|filter| filter.is_outgrown(self.seen_through)) {
            self.filter = None;
        }
        let filter = self.filter.get_or_insert_with(|| {
            let mut filter = KeyFilter::new(self.seen_through);
            for (hash, _) in &self.waiting {
                filter.add(*hash);
            }
            filter
        });
        if filter.complete_below < i64::MAX {
            let mut next = connection
                .prepare_cached("SELECT hash FROM key_index WHERE hash >= ?1 LIMIT ?2")?;
            let (mut learnt, mut last) = (0, 0);
            for hash in next.query_map([filter.complete_below, count as i64], |row| row.get(0))? {
                (learnt, last) = (learnt + 1, hash?);
                filter.add(last);
            }
            filter.complete_below = if learnt < count { i64::MAX } else { last };
        }
        Ok(())
    }

    pub fn drop_filter(&mut self) {
        self.filter = None;
    }

    /// Takes in a transaction's new keys, and moves as many older ones to disk as keeps memory level.
    pub fn stage(&mut self, connection: &Connection, answers: &[StoredAnswer]) -> Result<Staged> {
        if self.waiting.len() >= WAITING_BEFORE_FILTER {
            self.extend_filter(connection, answers.len() * LEARNT_PER_NEW_KEY)?;
        }
        let added: Vec<_> = answers
            .iter()
            .map(|it| (self.hasher.hash(&it.owner, it.key.as_str()), it.id))
            .collect();
        let excess = self.waiting.len().saturating_sub(WAITING);
        // A backlog from before a restart drains a little at a time, unless it is out of all bounds.
        let count = excess.min(added.len() * 2).max(excess.saturating_sub(4 * WAITING));
        Ok(Staged { added, ..self.move_to_disk(connection, count)? })
    }

    pub fn move_to_disk(&self, connection: &Connection, count: usize) -> Result<Staged> {
        if count == 0 {
            return Ok(Staged { added: Vec::new(), moved: Vec::new(), sweep: self.sweep });
        }
        let sweep = self.sweep.unwrap_or(Sweep { next: (i64::MIN, 0), through: self.seen_through });
        let mut ahead = self.waiting.range(sweep.next..).copied();
        let moved: Vec<_> = ahead.by_ref().take(count).collect();
        let values: Vec<_> =
            moved.iter().flat_map(|&(hash, id)| [Value::Int(hash), Value::Int(id)]).collect();
        // Another process, or this one before a restart, may have moved some of them already.
        Statements::new(connection).insert_rows("INSERT OR IGNORE INTO key_index", 2, &values)?;
        let next = ahead.next();
        if next.is_none() {
            let sql =
                "UPDATE writer_state SET keys_indexed_through = max(keys_indexed_through, ?1)";
            let emptied = moved.len() == self.waiting.len();
            connection.execute(sql, [if emptied { self.seen_through } else { sweep.through }])?;
        }
        Ok(Staged { added: Vec::new(), moved, sweep: next.map(|next| Sweep { next, ..sweep }) })
    }

    pub fn committed(&mut self, staged: Staged) {
        if let (Some(&first), Some(&last)) = (staged.moved.first(), staged.moved.last()) {
            self.waiting.extract_if(first..=last, |_| true).for_each(drop);
        }
        self.sweep = staged.sweep;
        self.add(staged.added);
    }

    /// Deletes up to `count` expired refusals, and returns how many it found.
    pub fn forget_refusals(&self, db: &mut Db, count: i64) -> Result<usize> {
        let now = db.ledger_time()?.now;
        let sql = "DELETE FROM idempotency_keys WHERE id IN \
                   (SELECT id FROM idempotency_keys WHERE expires_at <= ?1 LIMIT ?2) RETURNING id, owner, key";
        let expired: Vec<(i64, String, String)> = db.all(sql, params![now, count])?;
        for (id, owner, key) in &expired {
            self.forget(db, *id, owner, key)?;
        }
        Ok(expired.len())
    }

    /// Drops a deleted row from the index on disk. One that still waits in memory nominates nothing.
    pub fn forget(&self, db: &mut Db, id: i64, owner: &str, key: &str) -> Result<()> {
        let sql = "DELETE FROM key_index WHERE hash = ?1 AND key_id = ?2";
        db.sql.execute(sql, params![self.hasher.hash(owner, key), id])?;
        Ok(())
    }
}

pub(super) fn indexed_through(db: &mut Db) -> Result<i64> {
    Ok(db.one("SELECT keys_indexed_through FROM writer_state", &[])?.unwrap_or(0))
}
