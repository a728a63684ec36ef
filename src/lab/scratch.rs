//! A database made for one race and removed after it. The lab opens no other.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use super::mode::Storage;
use super::session::Session;
use super::{Case, Error, Lab, Result, Settings, Verdict};
use crate::{locks::Locks, store};

/// Longer than the largest crowd can keep a racer waiting its turn.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// `busy_timeout` naps for up to 100 ms, and a crowd would measure those naps instead of the lock.
const BUSY_POLL: Duration = Duration::from_millis(2);

enum Place {
    Folder(TempDir),
    Server(String),
}

pub struct Scratch {
    pub case: Case,
    pub settings: Settings,
    pub locks: Locks,
    /// Names the schema, and keeps this race's locks apart from every other's.
    pub id: String,
    pub someone_froze: AtomicBool,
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
        let locks = lab.locks.clone();
        let scratch =
            Self { case, settings, locks, id, someone_froze: false.into(), observer, place };
        let prepare = match (&scratch.place, scratch.storage()) {
            (Place::Server(_), _) => format!("CREATE SCHEMA {};", scratch.id),
            (_, Storage::Journal) => "PRAGMA journal_mode = DELETE;".into(),
            _ => "PRAGMA journal_mode = WAL;".into(),
        };
        let schema = case.scenario.schema.replace("{stock}", &settings.stock.to_string());
        scratch.observer().script(&format!("{prepare} {schema} {}", case.level.extra_schema))?;
        Ok(Arc::new(scratch))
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
