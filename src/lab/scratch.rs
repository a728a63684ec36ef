//! A database made for one race and removed after it. The lab opens no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use super::mode::Storage;
use super::progress::Progress;
use super::scenario::{Case, Verdict};
use super::session::Session;
use super::settings::Settings;
use super::{Error, Lab, Result};
use crate::{locks::Locks, store};

/// Longer than the largest crowd can keep a racer waiting its turn.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// `busy_timeout` naps for up to 100 ms, and a crowd would measure those naps instead of the lock.
const BUSY_POLL: Duration = Duration::from_millis(2);

enum Place {
    Folder(TempDir),
    Server(String),
}

/// Counts the stretches of the application's own work.
#[derive(Clone, Copy, Default)]
pub struct Thinking {
    pub times: usize,
    /// Zero if thinking takes no time.
    pub most_at_once: usize,
    at_once: usize,
}

pub struct Scratch {
    pub case: Case,
    pub settings: Settings,
    pub locks: Locks,
    /// Names the schema, and keeps this race's locks apart from every other's.
    pub id: String,
    pub someone_froze: AtomicBool,
    pub thinking: Mutex<Thinking>,
    progress: Arc<Progress>,
    /// Takes no part in the race. Declared before `place`, so that it closes before its folder goes.
    observer: Mutex<Session>,
    place: Place,
}

impl Scratch {
    pub fn create(lab: &Lab, case: Case, settings: Settings) -> Result<Arc<Self>> {
        lab.require_redis()?;
        let id = format!("sekali_lab_{}", uuid::Uuid::new_v4().simple());
        let place = match &lab.postgres {
            Some(url) => Place::Server(url.clone()),
            None => Place::Folder(TempDir::with_prefix("sekali-lab-").map_err(|error| {
                Error::Failed(format!("cannot make a scratch folder: {error}"))
            })?),
        };
        let observer = Mutex::new(open(&place, &id, Storage::Wal)?);
        let scratch = Self {
            case,
            settings,
            locks: lab.locks.clone(),
            id,
            someone_froze: AtomicBool::new(false),
            thinking: Mutex::default(),
            progress: lab.progress.clone(),
            observer,
            place,
        };
        let prepare = match (&scratch.place, scratch.storage()) {
            (Place::Server(_), _) => format!("CREATE SCHEMA {};", scratch.id),
            (_, Storage::Journal) => "PRAGMA journal_mode = DELETE;".into(),
            _ => "PRAGMA journal_mode = WAL;".into(),
        };
        scratch.observer().script(&format!("{prepare} {}", case.schema(settings.stock)))?;
        Ok(Arc::new(scratch))
    }

    /// Puts the first rows back, which is much quicker than making a new database.
    pub fn reset(&self) -> Result<()> {
        let mut script = String::new();
        for statement in self.case.schema(self.settings.stock).lines() {
            match statement.split(' ').collect::<Vec<_>>()[..] {
                ["CREATE", "TABLE", table, ..] => script += &format!("DELETE FROM {table}; "),
                ["INSERT", ..] => script += &format!("{statement} "),
                _ => {}
            }
        }
        self.someone_froze.store(false, Relaxed);
        self.observer().script(&format!("BEGIN; {script} COMMIT"))
    }

    pub fn think(&self) {
        self.thinking.lock().times += 1;
        if self.settings.think_ms == 0 {
            return;
        }
        {
            let mut thinking = self.thinking.lock();
            thinking.at_once += 1;
            thinking.most_at_once = thinking.most_at_once.max(thinking.at_once);
        }
        self.sleep(self.settings.think());
        self.thinking.lock().at_once -= 1;
    }

    /// After a cancel nobody sleeps, so that those who wait for a lock are soon through.
    pub fn sleep(&self, time: Duration) {
        if !self.progress.is_cancelled() {
            std::thread::sleep(time);
        }
    }

    pub fn connect(&self) -> Result<Session> {
        open(&self.place, &self.id, self.storage())
    }

    pub fn observer(&self) -> MutexGuard<'_, Session> {
        self.observer.lock()
    }

    pub fn verdict(&self) -> Result<Verdict> {
        (self.case.level.judge)(&mut self.observer(), &self.settings)
    }

    fn storage(&self) -> Storage {
        self.case.mode.map_or(Storage::Wal, |mode| mode.storage)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Place::Server(_) = self.place {
            let _ = self
                .observer
                .get_mut()
                .script(&format!("DROP SCHEMA IF EXISTS {} CASCADE", self.id));
        }
    }
}

/// Commits are not synced: the data is thrown away, and the disk would hide the cost of the locks.
fn open(place: &Place, schema: &str, storage: Storage) -> Result<Session> {
    match place {
        Place::Folder(folder) => {
            let shared = storage == Storage::SharedCache;
            let cache =
                if shared { OpenFlags::SQLITE_OPEN_SHARED_CACHE } else { OpenFlags::empty() };
            let mut connection = Connection::open_with_flags(
                folder.path().join("lab.db"),
                OpenFlags::default() | cache,
            )?;
            connection.busy_handler(Some(|tries: i32| {
                std::thread::sleep(BUSY_POLL);
                BUSY_POLL * tries.unsigned_abs() < PATIENCE
            }))?;
            connection.execute_batch(&format!(
                "PRAGMA synchronous = OFF; PRAGMA read_uncommitted = {shared}"
            ))?;
            Ok(Session::Sqlite(connection))
        }
        Place::Server(url) => {
            let mut client =
                store::postgres::connect(url).map_err(|error| Error::Failed(error.to_string()))?;
            client.batch_execute(&format!(
                "SET synchronous_commit = off; SET lock_timeout = {}",
                PATIENCE.as_millis()
            ))?;
            Ok(Session::Postgres { client: Box::new(client), schema: schema.to_owned() })
        }
    }
}
