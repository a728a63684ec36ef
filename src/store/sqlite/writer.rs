//! The writing connection, with its caches.

use std::{path::Path, sync::Arc};

use parking_lot::Mutex;
use rusqlite::{Connection, ffi};

use super::{
    backup,
    checkpoints::{Checkpoints, LOG_PAGES, empty_log},
    connection::{connect, end_transaction, switch_to_wal},
    files::{PathLock, WrittenFiles},
    keys::KeyIndex,
    overwrites::OverwriteWatch,
    statements::Statements,
    wallets::{Changes, Pace, WriterWallets, heads::Heads},
};
use crate::{
    ledger::{Book, Needs, Policy, Timestamp, Wallets},
    store::{
        AnswerChanges, Db, Error, Key, Options, Result, StoredAnswer, Writer, ids, load,
        marks::count_entries, migrations, save::save, settings::Settings,
    },
};

const REFUSALS_PER_PURGE: i64 = 500;

pub struct SqliteWriter {
    checkpoints: Checkpoints,
    connection: Connection,
    options: Options,
    files: WrittenFiles,
    overwrites: OverwriteWatch,
    _lock: PathLock,
    /// SQLite's `data_version`, which changes when another connection commits.
    version: Option<i64>,
    wallets: WriterWallets,
    heads: Arc<Mutex<Heads>>,
    settings: Settings,
    keys: KeyIndex,
    next_id: i64,
    /// Each ledger has its own.
    salt: Option<[u8; 16]>,
    changes_at_begin: u64,
}

impl SqliteWriter {
    pub fn connect(path: &Path, options: Options, heads: Arc<Mutex<Heads>>) -> Result<Self> {
        let lock = PathLock::for_writing(path)?;
        let connection = connect(path)?;
        switch_to_wal(&connection)?;
        connection.execute_batch(&format!(
            "PRAGMA cache_size = -24576; PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {}",
            LOG_PAGES * 4096 * 5 / 4
        ))?;
        let keys =
            KeyIndex::new(&mut Db { sql: &mut Statements::new(&connection), now: options.now() })?;
        let files = WrittenFiles::at(path)?;
        let mut writer = Self {
            checkpoints: Checkpoints::new(path, files.raw.clone())?,
            overwrites: OverwriteWatch::new(files.raw.clone(), &connection)?,
            connection,
            options,
            files,
            _lock: lock,
            version: None,
            wallets: WriterWallets::default(),
            heads,
            settings: Settings::default(),
            keys,
            next_id: 0,
            salt: None,
            changes_at_begin: 0,
        };
        // After a failed sync, the log can read whole and have a hole on the disk, which would cut off
        // every later commit. A checkpoint writes those pages again, and begins a new log.
        if let Err(error @ Error::Fatal(_)) = writer.checkpoint("RESTART") {
            return Err(error);
        }
        // A process killed in mid-commit leaves a transaction that is visible and not yet synced.
        // This commit syncs it before any of its answers can be replayed.
        writer.in_transaction(|writer, _| {
            let is_new = writer.next_id == 1;
            let next_id = if is_new { 2 } else { ids::short_jump(writer.next_id)? };
            Ok(writer.connection.execute("UPDATE writer_state SET next_id = ?1", [next_id])?)
        })?;
        // Until the file has a mark, a copy that has none would pass for it.
        if let Err(error @ Error::Fatal(_)) = writer.checkpoint("PASSIVE") {
            return Err(error);
        }
        writer.check_not_overwritten()?;
        Ok(writer)
    }

    /// Takes the write lock, drops whatever another process has outdated, and returns the time.
    fn begin(&mut self) -> Result<Timestamp> {
        self.check_not_overwritten()?;
        self.connection.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
        self.changes_at_begin = self.connection.total_changes();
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
                self.keys.doubt();
            }
        }
        let sql = "SELECT next_id, key_salt FROM writer_state";
        let (next_id, salt) =
            self.connection.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
        // sqlite3's `.restore` writes through the log, so the file's marks do not show it.
        if next_id < self.next_id || *self.salt.get_or_insert(salt) != salt {
            return Err(self.files.mark_overwritten());
        }
        self.next_id = next_id;
        Ok(self.options.now())
    }

    fn check_not_overwritten(&mut self) -> Result<()> {
        if self.overwrites.is_overwritten(&self.connection)? {
            return Err(self.files.mark_overwritten());
        }
        Ok(())
    }

    fn has_written(&self) -> bool {
        self.connection.total_changes() != self.changes_at_begin
    }

    fn save_state(&self, next_id: i64, wallets_written_through: i64) -> Result<()> {
        let sql = "UPDATE writer_state SET next_id = ?1, wallets_written_through = ?2";
        self.connection.prepare_cached(sql)?.execute([next_id, wallets_written_through])?;
        Ok(())
    }

    /// Commits, and then makes sure that the next start would find the commit.
    fn end(&mut self) -> Result<()> {
        if self.has_written() {
            self.overwrites.renew(&self.connection)?;
        }
        let Err(error) = self.connection.prepare_cached("COMMIT")?.execute([]) else {
            return self.check_in_place();
        };
        match error.sqlite_error().map(|error| error.extended_code.get()) {
            // The commit record was never written whole, so the transaction is certainly gone.
            Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE) => Err(error.into()),
            _ => {
                // The disk may have failed a copy too, and nothing will ask about that from here on.
                if let Err(error) = self.checkpoints.await_copy() {
                    self.after_failed_checkpoint(&error);
                }
                Err(Error::Fatal(error.to_string()))
            }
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

    fn checkpoint(&mut self, mode: &str) -> Result<()> {
        let outcome = self.checkpoints.run(&mut self.connection, mode);
        outcome.inspect_err(|error| self.after_failed_checkpoint(error))
    }

    fn after_failed_checkpoint(&self, error: &Error) {
        if let Error::Fatal(_) = error
            && let Err(error) = self.files.forget_checkpoints()
        {
            tracing::error!(%error, "close every program that has the database open before the next start");
        }
    }

    /// Runs `work` in a transaction of its own, on an index that is up to date.
    fn with_keys<T>(
        &mut self,
        work: impl FnOnce(&mut KeyIndex, &mut Db) -> Result<T>,
    ) -> Result<T> {
        self.in_transaction(|writer, now| {
            let mut db = Db { sql: &mut Statements::new(&writer.connection), now };
            writer.keys.catch_up(&mut db)?;
            work(&mut writer.keys, &mut db)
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
        let mut db = Db { sql: &mut Statements::new(&self.connection), now };
        self.wallets.recover(&mut db, self.next_id - 1)?;
        let mut book = Book::new(policy, Wallets::default());
        book.next_id = self.next_id;
        db.ledger_time()?.set_in(&mut book);
        let version = db.settings_version()?;
        if !self.settings.is_at(version) {
            self.settings = Settings::read(&mut db, version)?;
        }
        self.settings.set_in(&mut book);

        let mut with_cache =
            Statements { cache: Some(&self.wallets.cache), ..Statements::new(&self.connection) };
        let locked = load::lock(&mut Db { sql: &mut with_cache, now }, needs, &mut book)?;
        let misses = book.wallets.rows.values().len() - with_cache.cache_hits;
        self.wallets.read_ahead(self.files.path(), misses);
        load::fill(&mut db, needs, locked, &mut book)?;

        if keys.is_empty() {
            return Ok((book, Vec::new()));
        }
        self.keys.catch_up(&mut db)?;
        Ok((book, self.keys.find(&mut db, keys)?))
    }

    fn commit(&mut self, mut book: Book, answers: &AnswerChanges) -> Result<()> {
        let mut db = Db { sql: &mut Statements::new(&self.connection), now: book.now };
        book.drop_needless_usage();
        let marks = count_entries(&mut book);
        let changes = self.wallets.sort_changes(&book);
        let step = self.wallets.write_due(&mut db, Pace::UnderLoad, &changes, book.next_id - 1)?;
        save(&mut db, &book, changes.urgent.iter().copied(), &marks, answers)?;
        for answer in &answers.withdrawn {
            self.keys.forget(&mut db, answer.id, &answer.owner, answer.key.as_str())?;
        }
        if !answers.added.is_empty() {
            self.keys.write_due(&mut db)?;
        }
        // A batch of replays writes nothing, and so needs no sync.
        if self.has_written() || book.next_id != self.next_id {
            self.save_state(book.next_id, step.written_through)?;
        }
        self.end()?;

        self.next_id = book.next_id;
        self.keys.committed(&answers.added);
        self.wallets.committed(step, Some((&book, &changes)));
        Ok(())
    }

    fn find_answers(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        self.with_keys(|index, db| {
            let found = index.find(db, keys)?;
            db.only_live(found)
        })
    }

    fn check_in_place(&mut self) -> Result<()> {
        let Err(gone) = self.files.check() else { return self.check_not_overwritten() };
        if let Err(error) = self.checkpoints.await_copy() {
            tracing::warn!(%error, "the last checkpoint failed");
        }
        if let Err(error) = self.files.mark_loss() {
            tracing::warn!(%error, "could not leave word that the database is lost");
        }
        // The log may hold the only copy of acknowledged commits, and it ends with this process.
        // It is left empty, or the next start would apply it to whatever file is at the path.
        if !self.files.has_rival_log() && !empty_log(&self.connection) {
            match backup::rescue(&self.connection, self.files.path()) {
                Ok(copy) => {
                    tracing::error!(copy = %copy.display(), "the database file may lack its latest commits. Restore this copy, which has them")
                }
                Err(error) => {
                    tracing::error!(%error, "the database file may lack its latest commits, and no copy could be saved")
                }
            }
        }
        Err(gone)
    }

    fn rollback(&mut self) {
        end_transaction(&self.connection);
        self.keys.doubt();
        self.overwrites.doubt();
    }

    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.in_transaction(|writer, now| {
            let mut sql =
                Statements { heads: Some(&writer.heads), ..Statements::new(&writer.connection) };
            work(&mut Db { sql: &mut sql, now })
        })
    }

    fn forget_refusals(&mut self) -> Result<bool> {
        let forgotten =
            self.with_keys(|index, db| index.forget_refusals(db, REFUSALS_PER_PURGE))?;
        Ok(forgotten as i64 == REFUSALS_PER_PURGE)
    }

    fn after_replies(&mut self) -> Result<()> {
        let outcome = self.checkpoints.after_commit(&mut self.connection);
        outcome.inspect_err(|error| self.after_failed_checkpoint(error))
    }

    fn write_late_rows(&mut self) -> Result<bool> {
        if self.wallets.is_all_written() {
            return Ok(false);
        }
        let step = self.in_transaction(|writer, now| {
            let mut db = Db { sql: &mut Statements::new(&writer.connection), now };
            let (wallets, last_id) = (&mut writer.wallets, writer.next_id - 1);
            wallets.recover(&mut db, last_id)?;
            let step = wallets.write_due(&mut db, Pace::InLull, &Changes::default(), last_id)?;
            writer.save_state(writer.next_id, step.written_through)?;
            Ok(step)
        })?;
        self.wallets.committed(step, None);
        Ok(!self.wallets.is_all_written())
    }

    /// People move a stopped server's file without its log, so the file alone must hold everything.
    fn close(&mut self) -> Result<()> {
        while self.write_late_rows()? {
            self.after_replies()?;
        }
        // Keys left in memory would have to be read again before the next start's first write.
        self.with_keys(KeyIndex::write_run)?;
        self.checkpoint("TRUNCATE")
    }

    fn tidy(&mut self) -> Result<bool> {
        if !self.keys.is_tidy() {
            self.with_keys(KeyIndex::tidy)?;
            return Ok(true);
        }
        self.wallets.shrink();
        self.heads.lock().clear();
        self.check_in_place()?;
        self.checkpoint("PASSIVE")?;
        self.connection.execute_batch("PRAGMA shrink_memory")?;
        Ok(false)
    }
}
