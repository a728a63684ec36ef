//! Copies a database, live or not, to a new file that appears only once it is whole and sound.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::{
    Sqlite, connection,
    files::{PathLock, beside, overwrite_marker, rescue_of},
    format,
};
use crate::store::{
    Error, FORMAT_VERSION, Result,
    audit::{Report, audit},
    ids,
};

/// Returns the audit of the copy, which has the format of its source.
pub fn backup(source: &Path, destination: &Path) -> Result<Report> {
    let folder = folder_of(destination)?;
    refuse_to_overwrite(destination)?;
    let (source, version) = format::open_as_it_is(source)?;
    create_private_folder(&folder).map_err(|error| unusable(&folder, error))?;
    let copy = copy_into(&source, &folder)?;
    let report = if version == FORMAT_VERSION {
        verify(copy.path())?
    } else {
        // The sekali that wrote it must be able to restore it, so the audit upgrades a second copy.
        let scratch = copy_into(&connection::connect(copy.path())?, &folder)?;
        verify(scratch.path())?
    };
    publish(copy, destination, &folder)?;
    Ok(report)
}

pub fn restore(source: &Path, destination: &Path) -> Result<Report> {
    if !source.exists() {
        return Err(unusable(source, "there is no such backup"));
    }
    let folder = folder_of(destination)?;
    create_private_folder(&folder).map_err(|error| unusable(&folder, error))?;
    let _lock = PathLock::for_restoring(destination)?;
    refuse_to_overwrite(destination)?;
    let copy = copy_into(&format::open_as_it_is(source)?.0, &folder)?;
    jump_ids(&connection::connect(copy.path())?)?;
    let report = verify(copy.path())?;
    publish(copy, destination, &folder)?;
    Ok(report)
}

/// Saves all that a connection can still read, beside the path that its database had.
pub(super) fn rescue(source: &Connection, database: &Path) -> Result<PathBuf> {
    let (folder, destination) = (folder_of(database)?, rescue_of(database));
    publish(copy_into(source, &folder)?, &destination, &folder)?;
    Ok(destination)
}

fn jump_ids(copy: &Connection) -> Result<()> {
    let next_id = copy.query_row("SELECT next_id FROM writer_state", [], |row| row.get(0))?;
    copy.execute("UPDATE writer_state SET next_id = ?1", [ids::after_restore(next_id)?])?;
    Ok(())
}

fn unusable(path: &Path, why: impl fmt::Display) -> Error {
    Error::Unusable(format!("{}: {why}", path.display()))
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(file).map_err(|error| unusable(file, error))?;
    absolute.parent().map(Path::to_owned).ok_or_else(|| unusable(file, "is not a file name"))
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn refuse_to_overwrite(destination: &Path) -> Result<()> {
    // SQLite would apply a log left by an earlier database of the same name to the new one.
    let log = beside(destination, "-wal");
    for existing in [destination.to_owned(), log, overwrite_marker(destination)] {
        if existing.symlink_metadata().is_ok() {
            let existing = existing.display();
            return Err(Error::Unusable(format!(
                "{existing} already exists, and is never overwritten"
            )));
        }
    }
    Ok(())
}

/// Whether a file is a copy that was never finished.
pub fn is_partial(name: &str) -> bool {
    name.starts_with(".sekali-") && name.contains(".partial")
}

pub(super) fn copy_into(source: &Connection, folder: &Path) -> Result<NamedTempFile> {
    let copy = tempfile::Builder::new().prefix(".sekali-").suffix(".partial").tempfile_in(folder);
    let copy = copy.map_err(|error| unusable(folder, error))?;
    let name =
        copy.path().to_str().ok_or_else(|| unusable(folder, "the path is not valid UTF-8"))?;
    // Unlike the backup API, this reads one snapshot and does not start again when a writer commits.
    source.execute("VACUUM INTO ?1", [name])?;
    Ok(copy)
}

fn verify(copy: &Path) -> Result<Report> {
    let verdict: String =
        connection::connect(copy)?.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Error::Unusable(format!("the copy is damaged, and was discarded: {verdict}")));
    }
    let report = audit(&Sqlite::open_copy(copy)?, None)?;
    match report.faults.first() {
        Some(fault) => {
            Err(Error::Unusable(format!("the copy fails its audit, and was discarded: {fault}")))
        }
        None => Ok(report),
    }
}

fn publish(copy: NamedTempFile, destination: &Path, folder: &Path) -> Result<()> {
    copy.as_file().sync_all().map_err(|error| unusable(destination, error))?;
    copy.persist_noclobber(destination).map_err(|error| unusable(destination, error))?;
    if cfg!(unix) {
        let synced = fs::File::open(folder).and_then(|folder| folder.sync_all());
        synced.map_err(|error| unusable(folder, error))?;
    }
    Ok(())
}
