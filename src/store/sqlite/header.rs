//! Notices a backup that is copied over a live database. `cp` writes into the same file, so the
//! path does not show it. The file's header does: a live database is in WAL mode, and a backup is not.

pub use platform::Header;

#[cfg(unix)]
mod platform {
    use std::{
        fs::{self, File},
        io,
        os::unix::fs::{FileExt, MetadataExt},
        path::Path,
        sync::Arc,
    };

    use parking_lot::Mutex;

    /// Where the header has its "write version", and what that is in WAL mode.
    const MODE_OFFSET: u64 = 18;
    const WAL_MODE: u8 = 2;

    /// Closing any handle to a file drops all of SQLite's locks on it in this process. So each file
    /// is opened once, and stays open until it has been deleted.
    static KEPT_OPEN: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());

    #[derive(Clone)]
    pub struct Header {
        file: Arc<File>,
        was_in_wal_mode: bool,
    }

    impl Header {
        pub fn of(database: &Path) -> io::Result<Self> {
            let file = kept_open(database)?;
            Ok(Self { was_in_wal_mode: !has_left_wal_mode(&file), file })
        }

        pub fn is_overwritten(&self) -> bool {
            self.was_in_wal_mode && has_left_wal_mode(&self.file)
        }

        /// Syncs the whole file, through the one handle that is safe to have.
        pub fn sync(&self) -> io::Result<()> {
            self.file.sync_data()
        }
    }

    /// A file that has been emptied counts. One that cannot be read just now does not.
    fn has_left_wal_mode(file: &File) -> bool {
        let mut mode = [0];
        file.read_at(&mut mode, MODE_OFFSET).is_ok() && mode != [WAL_MODE]
    }

    fn kept_open(path: &Path) -> io::Result<Arc<File>> {
        let wanted = fs::metadata(path)?;
        let mut files = KEPT_OPEN.lock();
        files.retain(|file| !file.metadata().is_ok_and(|it| it.nlink() == 0));
        for file in files.iter() {
            let kept = file.metadata()?;
            if (kept.dev(), kept.ino()) == (wanted.dev(), wanted.ino()) {
                return Ok(file.clone());
            }
        }
        let file = Arc::new(File::open(path)?);
        files.push(file.clone());
        Ok(file)
    }
}

/// Other systems let no one copy over a file that SQLite has open.
#[cfg(not(unix))]
mod platform {
    #[derive(Clone)]
    pub struct Header;

    impl Header {
        pub fn of(_: &std::path::Path) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn is_overwritten(&self) -> bool {
            false
        }

        /// Here SQLite's own syncs do it all.
        pub fn sync(&self) -> std::io::Result<()> {
            Ok(())
        }
    }
}
