//! Creates the database file, recognises it, and brings it to this build's format.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, config::DbConfig};

use super::{
    connection::connect,
    files::{loss_marker, overwrite_marker, rescue_of},
    statements::Statements,
};
use crate::{
    ledger::Currency,
    store::{Db, Error, FORMAT_VERSION, Options, Result, migrations},
};

/// "SKLI" in the file's header.
const APPLICATION_ID: i64 = 0x534B_4C49;
const SCHEMA: &str = include_str!("../../../schema.sql");
/// How long to wait for another process that is upgrading the same file.
const UPGRADE_WAIT: Duration = Duration::from_secs(600);

/// Makes sure that `path` is a sekali database of this build's format, upgrading it if need be.
/// Returns its absolute path, which SQLite cannot take for `:memory:` or a URI, and its default currency.
pub fn prepare(path: &Path, options: &Options) -> Result<(PathBuf, Currency)> {
    let prepared = locate(path, options).and_then(|file| {
        let (connection, version) = recognise(&file, options)?;
        if version < FORMAT_VERSION {
            upgrade(&connection)?;
        }
        let mut db = Db { sql: &mut Statements::new(&connection), now: options.now() };
        let currency = db.default_currency()?;
        Ok((file, currency.ok_or_else(|| Error::Unusable("it has no default currency".into()))?))
    });
    prepared.map_err(|error| about(path, error))
}

/// Connects to a sekali database of any format that this build knows, and leaves its format as it is.
pub fn open_as_it_is(path: &Path) -> Result<(Connection, i64)> {
    let options = Options::default();
    let opened = locate(path, &options).and_then(|file| recognise(&file, &options));
    opened.map_err(|error| about(path, error))
}

fn about(path: &Path, error: Error) -> Error {
    match error {
        Error::Unusable(why) | Error::Unavailable(why) | Error::Rejected(why) => {
            Error::Unusable(format!("{}: {why}", path.display()))
        }
        other => other,
    }
}

fn unusable(error: io::Error) -> Error {
    Error::Unusable(error.to_string())
}

fn locate(path: &Path, options: &Options) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(unusable)?;
    let rescue = rescue_of(&absolute);
    if rescue.exists() {
        return Err(Error::Unusable(format!(
            "it may lack its latest commits, which its last server saved in {}. Move both files to another folder, and run `sekali restore` with that one",
            rescue.display()
        )));
    }
    if overwrite_marker(&absolute).exists() {
        let why = "it was overwritten while it was being served, and may be a mixture of two databases. \
            Move it and the files whose names begin like it to another folder, and run `sekali restore`";
        return Err(Error::Unusable(why.into()));
    }
    let marker = loss_marker(&absolute);
    if absolute.exists() {
        // It may be absent or not ours to remove, and it matters only while the database is missing.
        let _ = fs::remove_file(marker);
        return Ok(absolute);
    }
    if marker.exists() {
        return Err(Error::Unusable(format!(
            "it was deleted or moved while it was being served. Move it back or run `sekali restore`. To begin an empty ledger, delete {}",
            marker.display()
        )));
    }
    if !options.create {
        let why = "there is no such database. `sekali serve` creates one; --db names another";
        return Err(Error::Unusable(why.into()));
    }
    options.new_default_currency()?;
    create_private(&absolute).map_err(unusable)?;
    Ok(absolute)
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

/// Returns a connection, and the file's format.
fn recognise(path: &Path, options: &Options) -> Result<(Connection, i64)> {
    let connection = connect(path)?;
    // Closing would otherwise fold a refused file's log into it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if Stamp::of(&connection)?.is_blank() && options.create {
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(unusable)?;
        install(&connection, options)?;
    }
    let stamp = Stamp::of(&connection)?;
    if stamp.application_id != APPLICATION_ID {
        return Err(Error::Unusable("this is not a sekali database; it was left as it is".into()));
    }
    migrations::after(stamp.version)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok((connection, stamp.version))
}

struct Stamp {
    application_id: i64,
    version: i64,
    definitions: i64,
}

impl Stamp {
    fn of(connection: &Connection) -> Result<Self> {
        let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        let (application_id, version, definitions) =
            connection.query_row(sql, [], |row| row.try_into())?;
        Ok(Self { application_id, version, definitions })
    }

    fn is_blank(&self) -> bool {
        self.application_id == 0 && self.version == 0 && self.definitions == 0
    }
}

fn install(connection: &Connection, options: &Options) -> Result<()> {
    let currency = options.new_default_currency()?;
    connection.execute_batch("BEGIN IMMEDIATE")?;
    // Another process may have found the same empty file, and been quicker.
    if Stamp::of(connection)?.is_blank() {
        connection.execute_batch(SCHEMA)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
        connection.execute("INSERT INTO writer_state VALUES (1, 1, randomblob(16), 0, 0)", [])?;
        Db { sql: &mut Statements::new(connection), now: options.now() }.install(&currency)?;
    }
    Ok(connection.execute_batch("COMMIT")?)
}

/// One transaction, which closing the connection rolls back if any step fails.
fn upgrade(connection: &Connection) -> Result<()> {
    let started = Instant::now();
    while let Err(error) = connection.execute_batch("BEGIN IMMEDIATE") {
        let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        if !is_busy || started.elapsed() > UPGRADE_WAIT {
            return Err(error.into());
        }
    }
    // Another process may have upgraded it meanwhile.
    let version = Stamp::of(connection)?.version;
    let steps = migrations::after(version)?;
    if steps.is_empty() {
        return Ok(connection.execute_batch("COMMIT")?);
    }
    let failed = |error: rusqlite::Error| {
        Error::Unusable(format!(
            "the upgrade failed, and the database is still format {version}: {error}"
        ))
    };
    for step in steps {
        connection.execute_batch(step.shared).map_err(failed)?;
        connection.execute_batch(step.sqlite).map_err(failed)?;
    }
    connection.pragma_update(None, "user_version", FORMAT_VERSION)?;
    connection.execute_batch("COMMIT")?;
    migrations::announce(version);
    Ok(())
}
