//! The database file itself, past SQLite and its log.

pub use platform::RawFile;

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

    /// Closing any handle to a file drops all of SQLite's locks on it in this process. So each file
    /// is opened once, and stays open until it has been deleted.
    static KEPT_OPEN: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());

    #[derive(Clone)]
    pub struct RawFile(Arc<File>);

    impl RawFile {
        pub fn open(path: &Path) -> io::Result<Self> {
            let wanted = fs::metadata(path)?;
            let mut files = KEPT_OPEN.lock();
            files.retain(|file| !file.metadata().is_ok_and(|it| it.nlink() == 0));
            for file in files.iter() {
                let kept = file.metadata()?;
                if (kept.dev(), kept.ino()) == (wanted.dev(), wanted.ino()) {
                    return Ok(Self(file.clone()));
                }
            }
            let file = Arc::new(File::open(path)?);
            files.push(file.clone());
            Ok(Self(file))
        }

        /// Past the end of the file, they are zeros. `None` if it cannot be read just now.
        pub fn bytes_at<const N: usize>(&self, offset: u64) -> Option<[u8; N]> {
            let mut bytes = [0; N];
            self.0.read_at(&mut bytes, offset).ok()?;
            Some(bytes)
        }

        pub fn sync(&self) -> io::Result<()> {
            self.0.sync_data()
        }
    }
}

/// Other systems let no one copy over a file that SQLite has open.
#[cfg(not(unix))]
mod platform {
    #[derive(Clone)]
    pub struct RawFile;

    impl RawFile {
        pub fn open(_: &std::path::Path) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn bytes_at<const N: usize>(&self, _: u64) -> Option<[u8; N]> {
            None
        }

        /// Here SQLite's own syncs do it all.
        pub fn sync(&self) -> std::io::Result<()> {
            Ok(())
        }
    }
}
