//! The writing connection, with its caches and its checkpoints.

use std::path::Path;

use rusqlite::{Connection, ffi};

use super::{
    connection::{connect, end_transaction, impatiently, switch_to_wal},
    key_index::KeyIndex,
    statements::Statements,
    wallet_cache::WalletCache,
};
use crate::{
    ledger::{Book, Needs, Policy, Timestamp},
    store::{Db, Error, Key, Options, Result, StoredAnswer, Writer, load, save::save},
};

/// The log is folded into the database at this many pages (32 MB).
const CHECKPOINT_PAGES: i64 = 8_192;
const WALLETS_PER_SETTLE: usize = 1_024;
const KEYS_PER_TIDY: usize = 1_024;
const REFUSALS_PER_PURGE: i64 = 500;

pub struct SqliteWriter {
    connection: Connection,
    options: Options,
    /// SQLite's `data_version`, which changes when another connection commits.
    version: Option<i64>,
    pub wallets: WalletCache,
    keys: KeyIndex,
    keys_are_current: bool,
    next_id: i64,
    changes_at_begin: u64,
    /// Raised while a long reader keeps the log from being reset, so that it is not waited for at every commit.
    checkpoint_at: i64,
}

impl SqliteWriter {
    pub fn connect(path: &Path, options: Options) -> Result<Self> {
        let connection = connect(path)?;
        switch_to_wal(&connection)?;
        connection.execute_batch(&format!(
            "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {}",
            CHECKPOINT_PAGES * 4096 * 5 / 4
        ))?;
        let keys =
            KeyIndex::new(&mut Db { sql: &mut Statements::new(&connection), now: options.now() })?;
        let mut writer = Self {
            connection,
            options,
            version: None,
            wallets: WalletCache::default(),
            keys,
            keys_are_current: false,
            next_id: 0,
            changes_at_begin: 0,
            checkpoint_at: CHECKPOINT_PAGES,
        };
        // After a failed sync, the log can read whole and have a hole on the disk, which would cut off
        // every later commit. A checkpoint writes those pages again, and begins a new log.
        if let Err(error @ Error::Fatal(_)) = writer.checkpoint("RESTART").map_err(Error::from) {
            return Err(error);
        }
        // A process killed in mid-commit leaves a transaction that is visible and not yet synced.
        // This commit syncs it before any of its answers can be replayed.
        writer.in_transaction(|writer, now| {
            writer.wallets.recover(
                &mut Db { sql: &mut Statements::new(&writer.connection), now },
                writer.next_id - 1,
            )?;
            writer.save_state(writer.next_id + 1, now, writer.next_id)
        })?;
        Ok(writer)
    }

    /// Takes the write lock, drops whatever another process has outdated, and returns the time.
    fn begin(&mut self) -> Result<Timestamp> {
        self.connection.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
        let version = self
            .connection
            .prepare_cached("PRAGMA data_version")?
            .query_row([], |row| row.get(0))?;
        if self.version.replace(version).is_some_and(|known| known != version) {
            self.wallets.note_other_writer();
            self.keys_are_current = false;
        }
        let mut state =
            self.connection.prepare_cached("SELECT next_id, clock FROM writer_state")?;
        let clock;
        (self.next_id, clock) = state.query_row([], |row| row.try_into())?;
        Ok(self.options.now().max(Timestamp(clock)))
    }

    fn catch_up_keys(&mut self, now: Timestamp) -> Result<()> {
        if !self.keys_are_current {
            self.keys.catch_up(&mut Db { sql: &mut Statements::new(&self.connection), now })?;
            self.keys_are_current = true;
        }
        Ok(())
    }

    fn save_state(&self, next_id: i64, now: Timestamp, wallets_written_through: i64) -> Result<()> {
        let sql = "UPDATE writer_state SET next_id = ?1, clock = ?2, wallets_written_through = ?3";
        Ok(self
            .connection
            .prepare_cached(sql)?
            .execute([next_id, now.0, wallets_written_through])
            .map(drop)?)
    }

    fn end(&mut self) -> Result<()> {
        let Err(error) = self.connection.prepare_cached("COMMIT")?.execute([]) else {
            return Ok(());
        };
        match error.sqlite_error().map(|error| error.extended_code.get()) {
            // The commit record was never written whole, so the transaction is certainly gone.
            Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE) => Err(error.into()),
            _ => Err(Error::Fatal(error.to_string())),
        }
    }

    fn in_transaction<T>(
        &mut self,
        work: impl FnOnce(&mut Self, Timestamp) -> Result<T>,
    ) -> Result<T> {
        let result = self
            .begin()
            .and_then(|now| work(self, now))
            .and_then(|value| self.end().map(|()| value));
        result.inspect_err(|_| self.rollback())
    }

    /// Returns how many pages the log holds.
    fn checkpoint(&mut self, mode: &str) -> rusqlite::Result<i64> {
        let sql = format!("PRAGMA wal_checkpoint({mode})");
        impatiently(&mut self.connection, |connection| {
            connection.prepare_cached(&sql)?.query_row([], |row| row.get(1))
        })
    }
}

impl Writer for SqliteWriter {
    fn load(
        &mut self,
        policy: Policy,
        needs: &Needs,
        keys: &[&Key],
    ) -> Result<(Book, Vec<Option<StoredAnswer>>)> {
        let now = self.begin()?;
        if !keys.is_empty() {
            self.catch_up_keys(now)?;
        }
        self.changes_at_begin = self.connection.total_changes();
        let mut db = Db { sql: &mut Statements::new(&self.connection), now };
        self.wallets.recover(&mut db, self.next_id - 1)?;
        let mut book = Book::new(policy, self.wallets.lend());
        (book.now, book.next_id) = (now, self.next_id);
        let locked = load::lock(&mut db, needs, &mut book)?;
        load::fill(&mut db, needs, locked, &mut book)?;
        Ok((book, self.keys.find(&self.connection, keys, now)?))
    }

    fn commit(&mut self, mut book: Book, answers: &[StoredAnswer]) -> Result<()> {
        let mut db = Db { sql: &mut Statements::new(&self.connection), now: book.now };
        let written_through = self.wallets.stage(&mut db, &mut book)?;
        save(&mut db, &book, answers)?;
        let staged = (!answers.is_empty())
            .then(|| self.keys.stage(&self.connection, answers))
            .transpose()?;
        // A batch of replays writes nothing, and so needs no sync.
        if self.connection.total_changes() != self.changes_at_begin || book.next_id != self.next_id
        {
            self.save_state(book.next_id, book.now, written_through)?;
        }
        self.end()?;

        staged.into_iter().for_each(|staged| self.keys.committed(staged));
        self.wallets.committed(book.wallets, book.next_id - 1);
        Ok(())
    }

    fn rollback(&mut self) {
        end_transaction(&self.connection);
        self.wallets.forget();
    }

    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.in_transaction(|writer, now| {
            work(&mut Db { sql: &mut Statements::new(&writer.connection), now })
        })
    }

    fn forget_refusals(&mut self) -> Result<bool> {
        let forgotten = self.in_transaction(|writer, now| {
            writer.keys.forget_refusals(
                &mut Db { sql: &mut Statements::new(&writer.connection), now },
                REFUSALS_PER_PURGE,
            )
        })?;
        Ok(forgotten as i64 == REFUSALS_PER_PURGE)
    }

    fn after_replies(&mut self) -> Result<()> {
        let result = self.checkpoint("NOOP").and_then(|pages| {
            if pages < CHECKPOINT_PAGES {
                self.checkpoint_at = CHECKPOINT_PAGES;
            } else if pages >= self.checkpoint_at {
                self.checkpoint_at = pages + CHECKPOINT_PAGES / 4;
                // RESTART waits for readers to leave the log. Overlapping ones would otherwise keep it growing.
                self.checkpoint("RESTART")?;
            }
            Ok(())
        });
        Ok(result?)
    }

    fn settle(&mut self) -> Result<bool> {
        if self.wallets.is_all_written() {
            return Ok(false);
        }
        self.in_transaction(|writer, now| {
            let (db, last_id) = (
                &mut Db { sql: &mut Statements::new(&writer.connection), now },
                writer.next_id - 1,
            );
            writer.wallets.recover(db, last_id)?;
            let written_through = writer.wallets.write_some(db, WALLETS_PER_SETTLE, last_id)?;
            writer.save_state(writer.next_id, now, written_through)
        })?;
        Ok(!self.wallets.is_all_written())
    }

    /// People move a stopped server's file without its log, so the file alone must hold everything.
    fn close(&mut self) -> Result<()> {
        // Keys left in memory would have to be read again before the next start's first write.
        while self.settle()? || self.tidy()? {
            self.after_replies()?;
        }
        Ok(self.checkpoint("TRUNCATE").map(drop)?)
    }

    fn tidy(&mut self) -> Result<bool> {
        if !self.keys.is_all_on_disk() {
            let staged = self.in_transaction(|writer, now| {
                writer.catch_up_keys(now)?;
                writer.keys.move_to_disk(&writer.connection, KEYS_PER_TIDY)
            })?;
            self.keys.committed(staged);
            return Ok(true);
        }
        self.wallets.shrink();
        self.keys.drop_filter();
        self.checkpoint("PASSIVE")?;
        self.connection.execute_batch("PRAGMA shrink_memory")?;
        Ok(false)
    }
}
