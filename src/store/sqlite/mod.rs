//! The default store: one SQLite file, which several processes on one machine may share.

pub mod backup;
mod connection;
pub mod handover;
mod heads;
mod key_filter;
mod key_index;
mod statements;
mod wallet_cache;
mod writer;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use r2d2_sqlite::SqliteConnectionManager;

use self::{heads::Heads, statements::Statements, writer::SqliteWriter};
use super::{Db, Error, Options, Result, Store, Writer};
use crate::ledger::{Currency, Timestamp};

const READERS: u32 = 8;

pub struct Sqlite {
    path: PathBuf,
    options: Options,
    default_currency: Currency,
    readers: r2d2::Pool<SqliteConnectionManager>,
    /// From this process's writer.
    heads: Mutex<Weak<RwLock<Heads>>>,
}

impl Sqlite {
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let (path, default_currency) = connection::prepare_file(path, &options)?;
        let manager = SqliteConnectionManager::file(&path)
            .with_flags(connection::FLAGS)
            .with_init(connection::set_up_reader);
        let readers = r2d2::Pool::builder()
            .max_size(READERS)
            .min_idle(Some(1))
            .test_on_check_out(false)
            .connection_timeout(Duration::from_secs(2))
            .build(manager)?;
        Ok(Self { path, options, default_currency, readers, heads: Mutex::default() })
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
        let writer = SqliteWriter::connect(&self.path, self.options.clone())?;
        *self.heads.lock() = Arc::downgrade(&writer.wallets.heads());
        Ok(Box::new(writer))
    }

    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        let connection = self.readers.get()?;
        // Dropping it ends the transaction, which the pool would hand on still open.
        let _snapshot = connection::Snapshot::begin(&connection)?;
        let heads = self.heads.lock().upgrade();
        work(&mut Db {
            sql: &mut Statements { connection: &connection, heads: heads.as_deref() },
            now: self.now(),
        })
    }

    fn horizon(&self) -> Result<i64> {
        // One writer at a time commits ids in order.
        let last =
            (self as &dyn Store).read(|db| db.one("SELECT next_id - 1 FROM writer_state", &[]))?;
        last.ok_or_else(|| Error::Rejected("writer_state is empty".into()))
    }

    fn own_faults(&self) -> Result<Vec<String>> {
        key_index::faults(self)
    }

    fn wal_bytes(&self) -> Option<u64> {
        Some(std::fs::metadata(connection::beside(&self.path, "-wal")).map_or(0, |wal| wal.len()))
    }
}
