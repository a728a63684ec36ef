//! The default store: one SQLite file, which several processes on one machine may share.

pub mod backup;
mod checkpoints;
mod connection;
mod files;
mod format;
pub mod handover;
mod keys;
mod overwrites;
mod raw_file;
mod statements;
mod wallets;
mod writer;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use r2d2_sqlite::SqliteConnectionManager;

use self::{files::OpenFile, statements::Statements, wallets::heads::Heads, writer::SqliteWriter};
use super::{Db, Error, FORMAT_VERSION, LastAudit, Options, READERS, Result, Store, Writer};
use crate::ledger::{Currency, Timestamp};

pub struct Sqlite {
    path: PathBuf,
    options: Options,
    default_currency: Currency,
    file: OpenFile,
    readers: r2d2::Pool<SqliteConnectionManager>,
    heads: Arc<Mutex<Heads>>,
    /// Holds the file, if it is a copy. It comes last, so that it is deleted once the readers have closed.
    _scratch: Option<tempfile::TempDir>,
}

impl Sqlite {
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let (path, default_currency) = format::prepare(path, &options)?;
        let file = OpenFile::at(&path)?;
        let original = file.clone();
        // A new reader opens whatever has the name now.
        let set_up = move |reader: &mut _| match original.check() {
            Ok(()) => connection::set_up_reader(reader),
            Err(_) => Err(rusqlite::Error::InvalidPath(original.path.clone())),
        };
        let manager =
            SqliteConnectionManager::file(&path).with_flags(connection::FLAGS).with_init(set_up);
        let readers = r2d2::Pool::builder()
            .max_size(READERS)
            .min_idle(Some(1))
            .test_on_check_out(false)
            .connection_timeout(Duration::from_secs(2))
            .build(manager)?;
        Ok(Self {
            path,
            options,
            default_currency,
            file,
            readers,
            heads: Arc::default(),
            _scratch: None,
        })
    }

    /// Upgrading a copy is no news to whoever runs the database.
    fn open_copy(copy: &Path) -> Result<Self> {
        let quiet = tracing::subscriber::NoSubscriber::default();
        tracing::subscriber::with_default(quiet, || Self::open(copy, Options::default()))
    }

    /// Reads a file of an earlier format through an upgraded copy. It may be a backup, or an earlier
    /// sekali may be serving it.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        let (source, version) = format::open_as_it_is(path)?;
        if version == FORMAT_VERSION {
            return Self::open(path, Options::default());
        }
        let failed = |why: &dyn std::fmt::Display| {
            let folder = std::env::temp_dir();
            Error::Unusable(format!(
                "cannot copy this format-{version} database to {}: {why}",
                folder.display()
            ))
        };
        let scratch = tempfile::tempdir().map_err(|error| failed(&error))?;
        let copy = backup::copy_into(&source, scratch.path()).map_err(|error| failed(&error))?;
        let (_, copy) = copy.keep().map_err(|error| failed(&error))?;
        Ok(Self { _scratch: Some(scratch), ..Self::open_copy(&copy)? })
    }
}

impl Store for Sqlite {
    fn default_currency(&self) -> Currency {
        self.default_currency
    }

    fn now(&self) -> Timestamp {
        self.options.now()
    }

    fn writer(&self) -> Result<Box<dyn Writer>> {
        self.file.check()?;
        Ok(Box::new(SqliteWriter::connect(&self.path, self.options.clone(), self.heads.clone())?))
    }

    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.file.check()?;
        let connection = self.readers.get()?;
        // Dropping it ends the transaction, which the pool would hand on still open.
        let _snapshot = connection::Snapshot::begin(&connection)?;
        let mut sql = Statements { heads: Some(&self.heads), ..Statements::new(&connection) };
        work(&mut Db { sql: &mut sql, now: self.now() })
    }

    fn horizon(&self) -> Result<i64> {
        // One writer at a time commits ids in order.
        let last =
            (self as &dyn Store).read(|db| db.one("SELECT next_id - 1 FROM writer_state", &[]))?;
        last.ok_or_else(|| Error::Rejected("writer_state is empty".into()))
    }

    fn own_faults(&self) -> Result<Vec<String>> {
        keys::check::faults(self)
    }

    fn record_audit(&self, audit: &LastAudit) -> Result<()> {
        let connection = connection::connect(&self.path)?;
        // Only a file that has had a writer has a log.
        let mode: String = connection.query_row("PRAGMA journal_mode", [], |row| row.get(0))?;
        if mode != "wal" {
            return Ok(());
        }
        Db { sql: &mut Statements::new(&connection), now: self.now() }.record_audit(audit)
    }

    fn wal_bytes(&self) -> Option<u64> {
        Some(std::fs::metadata(files::beside(&self.path, "-wal")).map_or(0, |wal| wal.len()))
    }
}
