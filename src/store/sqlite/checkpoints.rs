//! Folds the write-ahead log into the database file.
//!
//! Another thread copies and syncs most of it while commits go on. The writer does only the last
//! stretch, since the log can begin again only at a moment when all of it is in the file.

use std::{
    path::Path,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rusqlite::Connection;

use super::{
    connection::{BUSY_TIMEOUT, connect, impatiently},
    raw_file::RawFile,
};
use crate::store::{Error, Result};

/// The log begins again at this many pages (32 MB).
pub const LOG_PAGES: i64 = 8_192;
/// A copy starts once this many pages are waiting (2 MB).
const PAGES_PER_COPY: i64 = 512;

pub struct Checkpoints {
    file: RawFile,
    copier: Arc<Mutex<Connection>>,
    copy: Option<JoinHandle<Result<()>>>,
    /// The size of the log when the last copy began.
    copied_at: i64,
    /// Raised while a long reader keeps the log from being reset, so that it is not waited for at every commit.
    restart_at: i64,
}

impl Checkpoints {
    pub fn new(path: &Path, file: RawFile) -> Result<Self> {
        let mut copier = connect(path)?;
        // This opens the log now, while its name is known to lead to the right file.
        checkpoint(&mut copier, "NOOP")?;
        let copier = Arc::new(Mutex::new(copier));
        Ok(Self { file, copier, copy: None, copied_at: 0, restart_at: LOG_PAGES })
    }

    pub fn after_commit(&mut self, writer: &mut Connection) -> Result<()> {
        if self.copy.as_ref().is_some_and(JoinHandle::is_finished) {
            self.await_copy()?;
        }
        let pages = checkpoint(writer, "NOOP")?;
        if pages < self.copied_at {
            self.copied_at = 0;
        }
        if pages < LOG_PAGES {
            self.restart_at = LOG_PAGES;
        }

        if pages >= self.restart_at {
            self.restart_at = pages + LOG_PAGES / 4;
            // RESTART waits for readers to leave the log. Overlapping ones would otherwise keep it growing.
            self.run(writer, "RESTART")?;
        } else if self.copy.is_none() && pages >= self.copied_at + PAGES_PER_COPY {
            self.copied_at = pages;
            self.begin_copy()?;
        }
        Ok(())
    }

    /// Checkpoints on the writer's own connection, in one of SQLite's modes.
    pub fn run(&mut self, writer: &mut Connection, mode: &str) -> Result<()> {
        self.await_copy()?;
        checkpoint(writer, mode)?;
        Ok(())
    }

    fn begin_copy(&mut self) -> Result<()> {
        let (copier, file) = (self.copier.clone(), self.file.clone());
        let copy = move || {
            checkpoint(&mut copier.lock(), "PASSIVE")?;
            // SQLite syncs the file only when it reaches the end of the log, which would leave it all to the writer.
            file.sync().map_err(|error| Error::Fatal(format!("disk I/O error: {error}")))
        };
        let thread = thread::Builder::new().name("checkpoint".into()).spawn(copy);
        self.copy = Some(thread.map_err(|error| Error::Unavailable(error.to_string()))?);
        Ok(())
    }

    pub fn await_copy(&mut self) -> Result<()> {
        let Some(copy) = self.copy.take() else { return Ok(()) };
        copy.join().map_err(|_| Error::Fatal("a checkpoint panicked".into()))?
    }
}

impl Drop for Checkpoints {
    fn drop(&mut self) {
        if let Err(error) = self.await_copy() {
            tracing::warn!(%error, "the last checkpoint failed");
        }
    }
}

/// Folds the whole log into the file. Returns false if that fails, or another program's snapshot is in the way.
pub fn empty_log(connection: &Connection) -> bool {
    const IS_BUSY: i64 = 1;
    let began = Instant::now();
    // SQLite waits for readers, but not for another process's checkpoint.
    while began.elapsed() < BUSY_TIMEOUT {
        match connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)) {
            Ok(IS_BUSY) => thread::sleep(Duration::from_millis(20)),
            Ok(_) => return true,
            Err(error) => {
                tracing::error!(%error, "could not fold the log into the database file");
                break;
            }
        }
    }
    false
}

/// Returns how many pages the log holds.
fn checkpoint(connection: &mut Connection, mode: &str) -> rusqlite::Result<i64> {
    let sql = format!("PRAGMA wal_checkpoint({mode})");
    impatiently(connection, |connection| {
        connection.prepare_cached(&sql)?.query_row([], |row| row.get(1))
    })
}
