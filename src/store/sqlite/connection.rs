//! Creates and recognises the database file, and sets up its connections.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

use super::statements::Statements;
use crate::{
    ledger::Currency,
    store::{Db, Error, FORMAT_VERSION, Options, Result, sql::params},
};

/// "SKLI" in the file's header.
const APPLICATION_ID: i64 = 0x534B_4C49;
const SCHEMA: &str = include_str!("../../../schema.sql");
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

/// The path of a database's `-wal` or `-shm` file.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Makes sure that `path` is a sekali database of a format that this build knows.
/// Returns its absolute path, which SQLite cannot take for `:memory:` or a URI, and its default currency.
pub fn prepare_file(path: &Path, options: &Options) -> Result<(PathBuf, Currency)> {
    let unusable =
        |why: &dyn std::fmt::Display| Error::Unusable(format!("{}: {why}", path.display()));
    let absolute = std::path::absolute(path).map_err(|error| unusable(&error))?;
    if !absolute.exists() {
        if !options.create {
            return Err(unusable(
                &"there is no such database. `sekali serve` creates one; --db names another",
            ));
        }
        options.new_default_currency()?;
        create_private(&absolute).map_err(|error| unusable(&error))?;
    }
    let currency = recognise(&absolute, options).map_err(|error| match error {
        Error::Unusable(why) | Error::Unavailable(why) | Error::Rejected(why) => unusable(&why),
        other => other,
    })?;
    Ok((absolute, currency))
}

/// SQLite gives the `-wal` and `-shm` files the permissions of this one.
fn create_private(path: &Path) -> io::Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn recognise(path: &Path, options: &Options) -> Result<Currency> {
    let connection = connect(path)?;
    // Closing would otherwise fold a refused file's log into it.
    connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if stamp(&connection)? == (0, 0, 0) && options.create {
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(|error| Error::Unusable(error.to_string()))?;
        install(&connection, options)?;
    }
    match stamp(&connection)? {
        (APPLICATION_ID, FORMAT_VERSION, _) => {}
        (APPLICATION_ID, version, _) => {
            return Err(Error::Unusable(format!(
                "its format is version {version}, and this sekali reads version {FORMAT_VERSION}. Upgrade sekali"
            )));
        }
        _ => {
            return Err(Error::Unusable(
                "this is not a sekali database; it was left as it is".into(),
            ));
        }
    }
    let currency =
        Db { sql: &mut Statements::new(&connection), now: options.now() }.default_currency()?;
    connection
        .set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    currency.ok_or_else(|| Error::Unusable("it has no default currency".into()))
}

/// The file's application id, its format version and how many things it defines.
fn stamp(connection: &Connection) -> Result<(i64, i64, i64)> {
    let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    Ok(connection.query_row(sql, [], |row| row.try_into())?)
}

fn install(connection: &Connection, options: &Options) -> Result<()> {
    let currency = options.new_default_currency()?;
    connection.execute_batch("BEGIN IMMEDIATE")?;
    // Another process may have found the same empty file, and been quicker.
    if stamp(connection)? == (0, 0, 0) {
        connection.execute_batch(SCHEMA)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
        let mut db = Db { sql: &mut Statements::new(connection), now: options.now() };
        db.install(&currency)?;
        db.sql.execute(
            "INSERT INTO writer_state VALUES (1, 1, ?1, randomblob(16), 0, 0)",
            params![db.now],
        )?;
    }
    Ok(connection.execute_batch("COMMIT")?)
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
