//! Sets up connections to the database file.

use std::{path::Path, time::Duration};

use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

use crate::store::{Error, Result};

pub const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
pub const FLAGS: OpenFlags =
    OpenFlags::SQLITE_OPEN_READ_WRITE.union(OpenFlags::SQLITE_OPEN_NO_MUTEX);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let extended = error.sqlite_error().map(|error| error.extended_code.get());
        match error.sqlite_error_code() {
            // The system forgets which pages a failed sync left unstored. Only recovery writes them all again.
            _ if extended == Some(ffi::SQLITE_IOERR_FSYNC) => Self::Fatal(error.to_string()),
            None
            | Some(
                ErrorCode::ConstraintViolation
                | ErrorCode::TypeMismatch
                | ErrorCode::TooBig
                | ErrorCode::Unknown,
            ) => Self::Rejected(error.to_string()),
            Some(_) => Self::Unavailable(error.to_string()),
        }
    }
}

pub fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open_with_flags(path, FLAGS)?;
    set_up(&mut connection)?;
    Ok(connection)
}

fn set_up(connection: &mut Connection) -> rusqlite::Result<()> {
    connection.set_prepared_statement_cache_capacity(128);
    // Without this, SQLite plans a statement anew for each set of parameters that might suit a partial index.
    connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.busy_handler(Some(wait_for_lock))?;
    connection
        .execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")
}

/// SQLite's own handler backs off to 100 ms between tries, and starves behind a busy process.
fn wait_for_lock(tries: i32) -> bool {
    const PAUSE: Duration = Duration::from_micros(200);
    std::thread::sleep(PAUSE);
    PAUSE * tries.unsigned_abs() < BUSY_TIMEOUT
}

/// Runs `work` giving up on locks much sooner than usual.
pub fn impatiently<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    connection.busy_handler(Some(|tries| tries < 100 && wait_for_lock(tries)))?;
    let result = work(connection);
    connection.busy_handler(Some(wait_for_lock))?;
    result
}

pub fn set_up_reader(connection: &mut Connection) -> rusqlite::Result<()> {
    set_up(connection)?;
    connection.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -1024")
}

pub fn switch_to_wal(connection: &Connection) -> Result<()> {
    // Two processes switching at once can each hold the lock that the other wants, and SQLite then
    // fails one of them without calling its busy handler.
    let mut tries = 0;
    let mode = loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |row| row.get::<_, String>(0)) {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && tries < 100 =>
            {
                tries += 1;
                std::thread::sleep(Duration::from_millis(fastrand::u64(1..20)));
            }
            mode => break mode?,
        }
    };
    if mode == "wal" {
        Ok(())
    } else {
        Err(Error::Unusable("this file system does not support SQLite's WAL mode".into()))
    }
}

pub struct Snapshot<'a>(&'a Connection);

impl<'a> Snapshot<'a> {
    pub fn begin(connection: &'a Connection) -> Result<Self> {
        connection.prepare_cached("BEGIN")?.execute([])?;
        Ok(Self(connection))
    }
}

impl Drop for Snapshot<'_> {
    fn drop(&mut self) {
        end_transaction(self.0);
    }
}

/// Rolls back, unless an error has done so already.
pub fn end_transaction(connection: &Connection) {
    if !connection.is_autocommit()
        && let Err(error) = connection.prepare_cached("ROLLBACK").and_then(|mut it| it.execute([]))
    {
        tracing::error!(%error, "could not roll back");
    }
}
