//! Notices another file being copied over a live database. `cp` writes into the same file, so the
//! path does not show it, and SQLite goes on from its log and its cache.
//!
//! The writer puts a rising mark in a table, and watches for a checkpoint to bring it into the file.
//! Only then does it write the next mark, in a second table. So every checkpoint changes one mark,
//! which an earlier copy lacks, and leaves the other alone, so that it cannot cover up a copy.

use rusqlite::{Connection, ErrorCode, OptionalExtension};

use super::raw_file::RawFile;
use crate::store::{Error, Result};

/// Where the header has its "write version". A live database is in WAL mode, and a backup is not.
const MODE_OFFSET: u64 = 18;
const WAL_MODE: [u8; 1] = [2];
/// Marks rise by chance, so that those of two ledgers differ.
const LARGEST_STEP: u64 = 1 << 24;

/// A table's only row lies at the end of its page. It is a tag and then the mark.
struct Slot {
    table: &'static str,
    tag: [u8; 8],
    offset: u64,
    /// The mark that the file last had, or zero.
    seen: u64,
}

impl Slot {
    fn new(table: &'static str, tag: [u8; 8]) -> Self {
        Self { table, tag, offset: 0, seen: 0 }
    }

    fn mark_in(&self, row: [u8; 16]) -> u64 {
        let mark = row.strip_prefix(&self.tag).and_then(|mark| mark.try_into().ok());
        mark.map_or(0, u64::from_be_bytes)
    }

    /// A read that overlaps a checkpoint's write may be torn, so a change counts once it is read twice.
    fn read(&self, file: &RawFile) -> u64 {
        let mut last = self.seen;
        loop {
            let mark = file.bytes_at(self.offset).map_or(self.seen, |row| self.mark_in(row));
            if mark == last {
                return mark;
            }
            last = mark;
        }
    }
}

pub struct OverwriteWatch {
    file: RawFile,
    was_in_wal_mode: bool,
    slots: [Slot; 2],
    /// The last mark that was written. It may be only in the log.
    latest: u64,
    /// SQLite's `data_version` when the tables were last read.
    version: Option<i64>,
}

impl OverwriteWatch {
    pub fn new(file: RawFile, connection: &Connection) -> Result<Self> {
        let mut watch = Self {
            was_in_wal_mode: file.bytes_at(MODE_OFFSET) == Some(WAL_MODE),
            file,
            slots: [Slot::new("file_mark_a", *b"sekali-a"), Slot::new("file_mark_b", *b"sekali-b")],
            latest: 0,
            version: None,
        };
        watch.follow_other_writers(connection)?;
        for slot in &mut watch.slots {
            slot.seen = slot.read(&watch.file);
            watch.latest = watch.latest.max(slot.seen);
        }
        Ok(watch)
    }

    /// Every error stops the writer, because it may follow a commit.
    pub fn is_overwritten(&mut self, connection: &Connection) -> Result<bool> {
        let mode = self.file.bytes_at(MODE_OFFSET);
        if self.was_in_wal_mode && mode.is_some_and(|mode| mode != WAL_MODE) {
            return Ok(true);
        }
        for index in 0..self.slots.len() {
            let (offset, mark) = (self.slots[index].offset, self.slots[index].read(&self.file));
            if !self.accept(index, mark) {
                match self.follow_other_writers(connection) {
                    Ok(()) => {}
                    Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => {
                        return Ok(true);
                    }
                    Err(error) => return Err(Error::Fatal(error.to_string())),
                }
                let has_moved = self.slots[index].offset != offset;
                if !has_moved && !self.accept(index, mark) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn accept(&mut self, index: usize, mark: u64) -> bool {
        let slot = &mut self.slots[index];
        let is_ours = (slot.seen..=self.latest).contains(&mark);
        if is_ours {
            slot.seen = mark;
        }
        is_ours
    }

    /// Adds the next mark to the open transaction, if the last has reached the file.
    pub fn renew(&mut self, connection: &Connection) -> Result<()> {
        if !self.has_latest_arrived() {
            return Ok(());
        }
        self.follow_other_writers(connection)?;
        if !self.has_latest_arrived() {
            return Ok(());
        }
        let [a, b] = &self.slots;
        let older = if a.seen <= b.seen { a } else { b };
        let mark = self.latest + fastrand::u64(1..LARGEST_STEP);
        let sql = format!("REPLACE INTO {} (rowid, mark) VALUES (1, ?1)", older.table);
        connection.execute(&sql, [[older.tag, mark.to_be_bytes()].concat()])?;
        self.latest = mark;
        Ok(())
    }

    fn has_latest_arrived(&self) -> bool {
        self.slots.iter().any(|slot| slot.seen >= self.latest)
    }

    /// After a rollback, which may have taken the latest mark with it.
    pub fn doubt(&mut self) {
        let [a, b] = &self.slots;
        (self.latest, self.version) = (a.seen.max(b.seen), None);
    }

    /// Another process writes marks too, and its `VACUUM` moves the tables.
    fn follow_other_writers(&mut self, connection: &Connection) -> rusqlite::Result<()> {
        let version = connection.query_row("PRAGMA data_version", [], |row| row.get(0))?;
        if self.version == Some(version) {
            return Ok(());
        }
        for slot in &mut self.slots {
            let sql = "SELECT rootpage * page_size - 16 FROM sqlite_schema, pragma_page_size WHERE name = ?1";
            let offset: i64 = connection.query_row(sql, [slot.table], |row| row.get(0))?;
            if slot.offset != offset.cast_unsigned() {
                (slot.offset, slot.seen) = (offset.cast_unsigned(), 0);
            }
            let sql = format!("SELECT mark FROM {} WHERE length(mark) = 16", slot.table);
            let row = connection.query_row(&sql, [], |row| row.get(0)).optional()?;
            self.latest = self.latest.max(row.map_or(0, |row| slot.mark_in(row)));
        }
        self.version = Some(version);
        Ok(())
    }
}
