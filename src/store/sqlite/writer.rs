//! The writing connection, with its caches and its checkpoints.

use std::path::Path;

use rusqlite::{Connection, ffi};

use super::{
    backup,
    connection::{connect, end_transaction, impatiently, switch_to_wal},
    files::{PathLock, WrittenFiles},
    key_index::KeyIndex,
    statements::Statements,
    wallet_cache::WalletCache,
};
use crate::{
    ledger::{Book, Needs, Policy, Timestamp},
    store::{
        AnswerChanges, Db, Error, Key, Options, Result, StoredAnswer, Writer, load,
        marks::count_entries, migrations, save::save, settings::Settings,
    },
};

/// The log is folded into the database at this many pages (32 MB).
const CHECKPOINT_PAGES: i64 = 8_192;
const LATE_ROWS_PER_STEP: usize = 1_024;
const KEYS_PER_TIDY: usize = 1_024;
const REFUSALS_PER_PURGE: i64 = 500;

pub struct SqliteWriter {
    connection: Connection,
    options: Options,
    files: WrittenFiles,
    _lock: PathLock,
    /// SQLite's `data_version`, which changes when another connection commits.
    version: Option<i64>,
    pub wallets: WalletCache,
    settings: Settings,
    keys: KeyIndex,
    keys_are_current: bool,
    next_id: i64,
    changes_at_begin: u64,
    /// Raised while a long reader keeps the log from being reset, so that it is not waited for at every commit.
    checkpoint_at: i64,
}

impl SqliteWriter {
    pub fn connect(path: &Path, options: Options) -> Result<Self> {
        let lock = PathLock::for_writing(path)?;
        let connection = connect(path)?;
        backup::jump_ids_of_a_copy(&connection)?;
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
            files: WrittenFiles::at(path)?,
            _lock: lock,
            version: None,
            wallets: WalletCache::default(),
            settings: Settings::default(),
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
            writer.save_state(writer.next_id + 1, writer.next_id)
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
        let known = self.version;
        if known != Some(version) {
            let format = self.connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
            migrations::check_still_current(format)?;
            self.version = Some(version);
            if known.is_some() {
                self.wallets.note_other_writer();
                self.keys_are_current = false;
            }
        }
        let mut state = self.connection.prepare_cached("SELECT next_id FROM writer_state")?;
        self.next_id = state.query_row([], |row| row.get(0))?;
        Ok(self.options.now())
    }

    fn catch_up_keys(&mut self, now: Timestamp) -> Result<()> {
        if !self.keys_are_current {
            self.keys.catch_up(&mut Db { sql: &mut Statements::new(&self.connection), now })?;
            self.keys_are_current = true;
        }
        Ok(())
    }

    fn save_state(&self, next_id: i64, wallets_written_through: i64) -> Result<()> {
        let sql = "UPDATE writer_state SET next_id = ?1, wallets_written_through = ?2";
        self.connection.prepare_cached(sql)?.execute([next_id, wallets_written_through])?;
        Ok(())
    }

    /// Commits, and then makes sure that the next start would find the commit.
    fn end(&mut self) -> Result<()> {
        let Err(error) = self.connection.prepare_cached("COMMIT")?.execute([]) else {
            return self.check_in_place();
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
        let attempt = || {
            let now = self.begin()?;
            let value = work(self, now)?;
            self.end()?;
            Ok(value)
        };
        attempt().inspect_err(|_| self.rollback())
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
        book.next_id = self.next_id;
        db.ledger_time()?.set_in(&mut book);
        let version = db.settings_version()?;
        if !self.settings.is_at(version) {
            self.settings = Settings::read(&mut db, version)?;
        }
        self.settings.set_in(&mut book);
        let locked = load::lock(&mut db, needs, &mut book)?;
        load::fill(&mut db, needs, locked, &mut book)?;
        let found = self.keys.find(&mut db, keys)?;
        Ok((book, found))
    }

    fn commit(&mut self, mut book: Book, answers: &AnswerChanges) -> Result<()> {
        let mut db = Db { sql: &mut Statements::new(&self.connection), now: book.now };
        book.drop_needless_usage();
        let marks = count_entries(&mut book);
        let urgent_wallets = self.wallets.keep_back(&book);
        let written_through = self.wallets.write_due(&mut db, &book)?;
        save(&mut db, &book, urgent_wallets, &marks, answers)?;
        for answer in &answers.withdrawn {
            self.keys.forget(&mut db, answer.id, &answer.owner, answer.key.as_str())?;
        }
        let mut staged = None;
        if !answers.added.is_empty() {
            staged = Some(self.keys.stage(&self.connection, &answers.added)?);
        }
        // A batch of replays writes nothing, and so needs no sync.
        if self.connection.total_changes() != self.changes_at_begin || book.next_id != self.next_id
        {
            self.save_state(book.next_id, written_through)?;
        }
        self.end()?;

        if let Some(staged) = staged {
            self.keys.committed(staged);
        }
        self.wallets.committed(book.wallets, book.next_id - 1);
        Ok(())
    }

    fn find_answers(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        self.in_transaction(|writer, now| {
            writer.catch_up_keys(now)?;
            let mut db = Db { sql: &mut Statements::new(&writer.connection), now };
            let found = writer.keys.find(&mut db, keys)?;
            db.only_live(found)
        })
    }

    fn check_in_place(&mut self) -> Result<()> {
        let Err(gone) = self.files.check() else { return Ok(()) };
        if let Err(error) = self.files.mark_loss() {
            tracing::warn!(%error, "could not leave word that the database is lost");
        }
        if self.files.is_overwritten() {
            if let Err(error) = self.files.set_log_aside() {
                tracing::error!(%error, "could not move the overwritten database's log away");
            }
            return Err(gone);
        }
        // The log may hold the only copy of acknowledged commits, and it ends with this process.
        // It is left empty, or the next start would apply it to whatever file is at the path.
        let fold = "PRAGMA wal_checkpoint(TRUNCATE)";
        if !self.files.has_rival_log()
            && let Err(error) = self.connection.query_row(fold, [], |_| Ok(()))
        {
            tracing::error!(%error, "could not fold the log into the database file");
        }
        Err(gone)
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
        let pages = self.checkpoint("NOOP")?;
        if pages < CHECKPOINT_PAGES {
            self.checkpoint_at = CHECKPOINT_PAGES;
        } else if pages >= self.checkpoint_at {
            self.checkpoint_at = pages + CHECKPOINT_PAGES / 4;
            // RESTART waits for readers to leave the log. Overlapping ones would otherwise keep it growing.
            self.checkpoint("RESTART")?;
        }
        Ok(())
    }

    fn write_late_rows(&mut self) -> Result<bool> {
        if self.wallets.is_all_written() {
            return Ok(false);
        }
        self.in_transaction(|writer, now| {
            let mut db = Db { sql: &mut Statements::new(&writer.connection), now };
            let last_id = writer.next_id - 1;
            writer.wallets.recover(&mut db, last_id)?;
            let written_through =
                writer.wallets.write_some(&mut db, LATE_ROWS_PER_STEP, last_id)?;
            writer.save_state(writer.next_id, written_through)
        })?;
        Ok(!self.wallets.is_all_written())
    }

    /// People move a stopped server's file without its log, so the file alone must hold everything.
    fn close(&mut self) -> Result<()> {
        // Keys left in memory would have to be read again before the next start's first write.
        while self.write_late_rows()? || self.tidy()? {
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
        self.check_in_place()?;
        self.checkpoint("PASSIVE")?;
        self.connection.execute_batch("PRAGMA shrink_memory")?;
        Ok(false)
    }
}
