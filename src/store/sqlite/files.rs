//! Makes sure that the path which was named still leads to the files that are being written.
//!
//! A file that is deleted or moved stays open, and takes writes that no later start would find.

use std::{
    ffi::OsString,
    fs::{self, TryLockError},
    io::{self, Seek, SeekFrom, Write},
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use super::raw_file::RawFile;
use crate::store::{Error, Result};

/// Where SQLite's "WAL-mode File Format" puts `nBackfill` in the `-shm` file.
const COPIED_PAGES_OFFSET: u64 = 96;

/// The path of a database's `-wal` or `-shm` file.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// An empty file that a server leaves when its database vanishes. Without it, a supervisor's
/// restart would begin an empty ledger, and give the same ids out again.
pub fn loss_marker(database: &Path) -> PathBuf {
    beside(database, ".lost")
}

/// An empty file that a server leaves when another file was copied over its database.
pub fn overwrite_marker(database: &Path) -> PathBuf {
    beside(database, ".overwritten")
}

/// A whole copy that a server leaves when it had to stop with commits that were only in its log.
pub fn rescue_of(database: &Path) -> PathBuf {
    beside(database, ".rescued")
}

fn unusable(path: &Path, error: io::Error) -> Error {
    Error::Unusable(format!("{}: {error}", path.display()))
}

/// Opening the file to learn this would drop SQLite's locks on it, so only its name is used.
#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

/// Other systems let no one delete or move a file that SQLite has open.
#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    fs::metadata(path).map(|_| (0, 0))
}

/// A path, and the file that it named when it was opened.
#[derive(Clone)]
pub struct OpenFile {
    pub path: PathBuf,
    identity: (u64, u64),
}

impl OpenFile {
    pub fn at(path: &Path) -> Result<Self> {
        let identity = identity(path).map_err(|error| unusable(path, error))?;
        Ok(Self { path: path.into(), identity })
    }

    pub fn check(&self) -> Result<()> {
        let what = match identity(&self.path) {
            Ok(identity) if identity == self.identity => return Ok(()),
            Ok(_) => "was replaced".into(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => "was deleted or moved".into(),
            Err(error) => format!("went out of reach ({error})"),
        };
        Err(self.lost(&what))
    }

    fn lost(&self, what: &str) -> Error {
        Error::Replaced(format!(
            "{} {what} while sekali had it open, so nothing more can be stored. \
             Move it back or run `sekali restore`, then start sekali again",
            self.path.display()
        ))
    }
}

/// All the files of a database that has a writer.
pub struct WrittenFiles {
    database: OpenFile,
    pub raw: RawFile,
    log: OpenFile,
    log_index: OpenFile,
}

impl WrittenFiles {
    pub fn at(path: &Path) -> Result<Self> {
        // SQLite keeps the log beside the file that a link leads to.
        let real = path.canonicalize().map_err(|error| unusable(path, error))?;
        Ok(Self {
            database: OpenFile::at(path)?,
            raw: RawFile::open(path).map_err(|error| unusable(path, error))?,
            log: OpenFile::at(&beside(&real, "-wal"))?,
            log_index: OpenFile::at(&beside(&real, "-shm"))?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.database.path
    }

    pub fn check(&self) -> Result<()> {
        self.database.check()?;
        self.log.check()?;
        self.log_index.check()
    }

    /// Keeps every later start from serving what is now a mixture of two databases.
    pub fn mark_overwritten(&self) -> Error {
        if let Err(error) = fs::write(overwrite_marker(self.path()), "") {
            tracing::error!(%error, "could not leave word that the database is damaged");
        }
        Error::Replaced(format!(
            "{} was overwritten while sekali had it open, so nothing more can be stored. \
             Move its files to another folder, and run `sekali restore`",
            self.path().display()
        ))
    }

    pub fn mark_loss(&self) -> io::Result<()> {
        if self.database.path.exists() {
            return Ok(());
        }
        fs::write(loss_marker(&self.database.path), "")
    }

    /// Whether someone else has begun another log for this same database file.
    pub fn has_rival_log(&self) -> bool {
        let is_written = fs::metadata(&self.log.path).is_ok_and(|log| log.len() > 0);
        self.database.check().is_ok() && self.log.check().is_err() && is_written
    }

    /// Makes the next checkpoint copy the whole log again. SQLite would skip what it has copied once, though
    /// a failed sync may have lost that, for as long as any program keeps the log's index alive.
    pub fn forget_checkpoints(&self) -> io::Result<()> {
        // Closing it would drop this process's locks on the index.
        let mut index =
            ManuallyDrop::new(fs::File::options().write(true).open(&self.log_index.path)?);
        index.seek(SeekFrom::Start(COPIED_PAGES_OFFSET))?;
        index.write_all(&[0; 4])
    }
}

/// A lock on a database's path, whatever becomes of its files. It ends with the process.
pub struct PathLock {
    _file: fs::File,
}

impl PathLock {
    /// Its name begins with a dot, so that `mv sekali.db*` leaves it behind.
    fn open(database: &Path) -> Result<(PathBuf, fs::File)> {
        let mut name = OsString::from(".");
        name.push(database.file_name().unwrap_or_default());
        name.push(".lock");
        let path = database.with_file_name(name);
        // Reading is enough to lock a file, and another user may have made it.
        let file = fs::File::open(&path).or_else(|_| fs::File::create(&path));
        let file = file.map_err(|error| unusable(&path, error))?;
        Ok((path, file))
    }

    /// Any number of writers may share a path.
    pub fn for_writing(database: &Path) -> Result<Self> {
        let (path, file) = Self::open(database)?;
        let refusal = "is being restored. Start sekali when that has finished";
        Self::taken(file.try_lock_shared(), database, &path, refusal)?;
        Ok(Self { _file: file })
    }

    pub fn for_restoring(database: &Path) -> Result<Self> {
        let (path, file) = Self::open(database)?;
        let refusal = "is in use. Stop every sekali that serves it, then restore";
        Self::taken(file.try_lock(), database, &path, refusal)?;
        Ok(Self { _file: file })
    }

    fn taken(
        attempt: Result<(), TryLockError>,
        database: &Path,
        lock: &Path,
        refusal: &str,
    ) -> Result<()> {
        attempt.map_err(|error| match error {
            TryLockError::WouldBlock => {
                Error::Unusable(format!("{} {refusal}", database.display()))
            }
            TryLockError::Error(error) => unusable(lock, error),
        })
    }
}
