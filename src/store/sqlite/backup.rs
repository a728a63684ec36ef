//! Copies a database, live or not, to a new file that appears only once it is whole and sound.

use std::{fs, path::Path};

use super::{Sqlite, connection};
use crate::store::{
    Error, Options, Result,
    audit::{Report, audit},
};

/// Far more than any writer can use.
const IDS_PER_MILLISECOND: i64 = 4_096;

/// Returns the audit of the copy.
pub fn backup(source: &Path, destination: &Path) -> Result<Report> {
    copy(source, destination, |_| Ok(()))
}

/// Apps still hold the ids that were given out after the backup was made. Were those used again, a
/// refund of one would pay a stranger. So the counter jumps past all that there has been time to use.
pub fn restore(source: &Path, destination: &Path) -> Result<Report> {
    if !source.exists() {
        return Err(Error::Unusable(format!("{}: there is no such backup", source.display())));
    }
    copy(source, destination, |copy| {
        let sql = "UPDATE writer_state SET next_id = max(next_id, (max(clock, ?1) - (SELECT created_at FROM installation)) * ?2)";
        Ok(connection::connect(copy)?
            .execute(sql, [Options::default().now().0, IDS_PER_MILLISECOND])
            .map(drop)?)
    })
}

fn copy(
    source: &Path,
    destination: &Path,
    adjust: impl FnOnce(&Path) -> Result<()>,
) -> Result<Report> {
    let failed =
        |why: &dyn std::fmt::Display| Error::Unusable(format!("{}: {why}", destination.display()));
    // SQLite would apply a log left by an earlier database of the same name to the new one.
    for existing in [destination.to_owned(), connection::beside(destination, "-wal")] {
        if existing.symlink_metadata().is_ok() {
            return Err(Error::Unusable(format!(
                "{} already exists, and is never overwritten",
                existing.display()
            )));
        }
    }
    let (source, _) = connection::prepare_file(source, &Options::default())?;
    let destination = std::path::absolute(destination).map_err(|error| failed(&error))?;
    let folder = destination.parent().ok_or_else(|| failed(&"is not a file name"))?;
    let partial =
        tempfile::Builder::new().prefix(".sekali-").suffix(".partial").tempfile_in(folder);
    let partial = partial.map_err(|error| failed(&error))?;

    // Unlike the backup API, this reads one snapshot and does not start again when a writer commits.
    let name = partial.path().to_str().ok_or_else(|| failed(&"the path is not valid UTF-8"))?;
    connection::connect(&source)?.execute("VACUUM INTO ?1", [name])?;
    adjust(partial.path())?;
    let report = verify(partial.path())?;

    partial.as_file().sync_all().map_err(|error| failed(&error))?;
    partial.persist_noclobber(&destination).map_err(|error| failed(&error))?;
    #[cfg(unix)]
    fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(|error| failed(&error))?;
    Ok(report)
}

fn verify(copy: &Path) -> Result<Report> {
    let verdict: String =
        connection::connect(copy)?.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Error::Unusable(format!("the copy is damaged, and was discarded: {verdict}")));
    }
    let report = audit(&Sqlite::open(copy, Options::default())?, None)?;
    match report.faults.first() {
        Some(fault) => {
            Err(Error::Unusable(format!("the copy fails its audit, and was discarded: {fault}")))
        }
        None => Ok(report),
    }
}
