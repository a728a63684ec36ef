use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::Database;
use crate::store::{is_postgres, sqlite};

/// Copy the database to a new file, online, and audit the copy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sekali backup \"backups/sekali-$(date +%F).db\"")]
pub struct Backup {
    #[command(flatten)]
    database: Database,
    /// The new file, whose folder is made if need be. An existing one is never overwritten
    destination: PathBuf,
}

/// Make a new database from a backup, after auditing it
#[derive(clap::Args)]
#[command(
    after_help = "The database that --db names must not exist yet, and no server may be running on it.

Example:
  sekali restore backups/sekali-2027-01-31.db --db sekali.db"
)]
pub struct Restore {
    #[command(flatten)]
    database: Database,
    source: PathBuf,
}

impl Database {
    pub(super) fn file(&self) -> anyhow::Result<&Path> {
        ensure!(
            !is_postgres(&self.db),
            "PostgreSQL has its own tools for this: pg_dump and pg_restore, or pg_basebackup with WAL archiving. \
             Run `sekali audit` on what you restore"
        );
        Ok(Path::new(&self.db))
    }
}

pub fn backup(args: Backup) -> anyhow::Result<()> {
    Ok(super::audit::print(&sqlite::backup::backup(args.database.file()?, &args.destination)?)?)
}

pub fn restore(args: Restore) -> anyhow::Result<()> {
    Ok(super::audit::print(&sqlite::backup::restore(&args.source, args.database.file()?)?)?)
}
