//! Closes a database to writes while its ledger moves to PostgreSQL, and for good once it has.

use std::{path::Path, sync::Arc, time::Duration};

use rusqlite::{Connection, ErrorCode};

use super::{connection, format, writer::SqliteWriter};
use crate::store::{Error, Options, Result, Writer};

const MOVING: &str = "moving_to_postgres";
const MOVED: &str = "moved_to_postgres";

pub struct Handover {
    /// While it is open, no second handover can begin.
    connection: Connection,
    /// An earlier one was cut short, perhaps after its target had committed.
    resumed: bool,
}

/// Every writer changes `writer_state` as it connects, so this trigger turns them all away.
fn bar(name: &str, message: &str) -> String {
    format!(
        "DROP TRIGGER IF EXISTS {MOVING};
         CREATE TRIGGER {name} BEFORE UPDATE ON writer_state BEGIN SELECT RAISE(ABORT, '{message}'); END;"
    )
}

impl Handover {
    pub fn begin(path: &Path) -> Result<Self> {
        let refuse = |why: &str| Error::Unusable(format!("{}: {why}", path.display()));
        let (file, _) = format::prepare(path, &Options::default())?;
        let connection = connection::connect(&file)?;
        // A restored file has no log yet, and a connection that first meets one while it holds the
        // exclusive lock can never give that lock up.
        connection::switch_to_wal(&connection)?;
        let has = |trigger: &str| {
            connection.prepare("SELECT 1 FROM sqlite_schema WHERE name = ?1")?.exists([trigger])
        };
        if !has(MOVING)? && !has(MOVED)? {
            // Closing brings up to date any rows of wallets that a crash left behind the journal.
            SqliteWriter::connect(&file, Options::default(), Arc::default())?.close()?;
        }
        // This lock is refused while any other process has the file open, even an idle one.
        connection.busy_timeout(Duration::from_millis(200))?;
        match connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                return Err(refuse("it is in use. Stop every sekali that serves it, then migrate"));
            }
            locked => locked?,
        }
        connection.busy_timeout(connection::BUSY_TIMEOUT)?;
        if has(MOVED)? {
            return Err(refuse("its ledger has already moved to PostgreSQL"));
        }
        let resumed = has(MOVING)?;
        let message = "this ledger is being moved to PostgreSQL. If that was cut short, run `sekali migrate` again";
        connection.execute_batch(&format!(
            "{} PRAGMA locking_mode = NORMAL; COMMIT",
            bar(MOVING, message)
        ))?;
        // The exclusive lock lasts until the next read.
        has(MOVING)?;
        Ok(Self { connection, resumed })
    }

    pub fn finish(self) -> Result<()> {
        let message = "this ledger has moved to PostgreSQL, and this file takes no more writes. Give --db the new URL";
        Ok(self.connection.execute_batch(&format!("BEGIN; {} COMMIT", bar(MOVED, message)))?)
    }

    /// Opens the database again. Call it only if this handover's target has certainly not committed.
    pub fn cancel(self) -> Result<()> {
        if !self.resumed {
            self.connection.execute_batch(&format!("DROP TRIGGER {MOVING}"))?;
        }
        Ok(())
    }
}
