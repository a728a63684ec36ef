//! One run of the index: entries spread over its pages by hash, so that a look-up reads one page.

use std::ops::Range;

use super::hash::{KeyHash, SPOTS};
use crate::store::{
    Db, Error, Result,
    sql::{params, record},
};

/// On average. A page of the database has room for 289, and the few that get more spill over.
pub const ENTRIES_PER_PAGE: i64 = 256;
const HASH_BYTES: usize = 6;
const ENTRY_BYTES: usize = HASH_BYTES + 8;

/// A key's hash, and the id of its row in `idempotency_keys`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub hash: KeyHash,
    pub id: i64,
}

impl Entry {
    fn encode(self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.hash.0.to_be_bytes()[8 - HASH_BYTES..]);
        bytes.extend_from_slice(&self.id.to_be_bytes());
    }

    fn decode(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let first = bytes.first_chunk().expect("an entry is longer than a number");
        let last = bytes.last_chunk().expect("an entry is longer than a number");
        Self { hash: KeyHash(u64::from_be_bytes(*first) >> 16), id: i64::from_be_bytes(*last) }
    }
}

pub struct Page {
    id: i64,
    entries: Vec<u8>,
}

record!(Page, "key_pages", key: [id], fixed: [], changing: [entries]);

impl Page {
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.as_chunks().0.iter().map(Entry::decode)
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    /// The id of its page 0, which also names the run.
    pub first_page: i64,
    pub pages: i64,
    /// A merge writes its new run from the first page to the last, and drops the old runs' pages behind it.
    pub pages_written: i64,
    pub pages_dropped: i64,
    pub keys: i64,
    pub merging_into: Option<i64>,
}

record!(Run, "key_runs", key: [first_page], fixed: [pages], changing: [
    pages_written, pages_dropped, keys, merging_into
]);

impl Run {
    /// Stores a run with room for this many keys, and no page yet.
    pub fn begin(db: &mut Db, room: i64) -> Result<Self> {
        let last = "SELECT first_page + pages FROM key_runs ORDER BY first_page DESC LIMIT 1";
        let run = Self {
            first_page: db.one(last, &[])?.unwrap_or(0),
            pages: room / ENTRIES_PER_PAGE + 1,
            pages_written: 0,
            pages_dropped: 0,
            keys: 0,
            merging_into: None,
        };
        db.insert([&run])?;
        Ok(run)
    }

    pub fn is_finished(&self) -> bool {
        self.pages_written == self.pages
    }

    pub fn stored_pages(&self) -> Range<i64> {
        self.pages_dropped..self.pages_written
    }

    pub fn page_of(&self, hash: KeyHash) -> i64 {
        self.page_at(hash.spot())
    }

    /// The spots of the hashes that belong on these pages.
    pub fn spots_of(&self, pages: &Range<i64>) -> Range<u64> {
        let lowest = |page: i64| (page as u64 * SPOTS).div_ceil(self.pages as u64);
        lowest(pages.start)..lowest(pages.end)
    }

    /// The page on which a spot lies. One past the last spot lies one past the last page.
    pub fn page_at(&self, spot: u64) -> i64 {
        (spot * self.pages as u64 / SPOTS) as i64
    }

    /// Taking a lost page for an empty one would let its keys be used again.
    pub fn read_page(&self, db: &mut Db, page: i64) -> Result<Page> {
        let id = self.first_page + page;
        match db.one("SELECT entries FROM key_pages WHERE id = ?1", params![id])? {
            Some(entries) => Ok(Page { id, entries }),
            None => Err(Error::Rejected(format!("page {id} of key_pages has vanished"))),
        }
    }

    /// Writes the next `count` pages. All of `entries` belong on them.
    pub fn write_pages(&mut self, db: &mut Db, count: i64, entries: &[Entry]) -> Result<()> {
        let first_id = self.first_page + self.pages_written;
        let empty = |id| Page { id, entries: Vec::with_capacity(4096) };
        let mut pages: Vec<Page> = (first_id..first_id + count).map(empty).collect();
        for entry in entries {
            let position = self.page_of(entry.hash) - self.pages_written;
            entry.encode(&mut pages[position as usize].entries);
        }
        db.insert(&pages)?;
        self.pages_written += count;
        self.keys += entries.len() as i64;
        db.update([&*self])
    }

    /// Drops the pages before this one, and the run itself with its last page.
    pub fn drop_pages_before(&mut self, db: &mut Db, page: i64) -> Result<()> {
        let sql = "DELETE FROM key_pages WHERE id >= ?1 AND id < ?2";
        db.sql.execute(sql, params![self.first_page, self.first_page + page])?;
        self.pages_dropped = page;
        if page == self.pages { db.delete([&*self]) } else { db.update([&*self]) }
    }

    pub fn remove(&mut self, db: &mut Db, page: Page, unwanted: Entry) -> Result<()> {
        let mut rest = Page { id: page.id, entries: Vec::new() };
        for entry in page.entries().filter(|entry| *entry != unwanted) {
            entry.encode(&mut rest.entries);
        }
        db.update([&rest])?;
        self.keys -= 1;
        db.update([&*self])
    }
}
