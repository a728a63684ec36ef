//! Makes audited backups on a timer, and deletes the oldest.

use std::{
    fs::{self, TryLockError},
    io,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;
use chrono::{DateTime, NaiveDateTime};
use serde_json::json;

use super::Step;
use crate::{
    engine::Engine,
    ledger::{Author, Timestamp},
    metrics::METRICS,
    store::sqlite::backup::{backup, create_private_folder, is_partial},
};

const TIME_FORMAT: &str = "%Y%m%dT%H%M%SZ";
const RETRY_AFTER: Duration = Duration::from_secs(600);
/// A copy that has not been written to for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(86_400);

pub struct BackupPlan {
    pub database: PathBuf,
    pub folder: PathBuf,
    pub every: Duration,
    pub keep: usize,
}

/// A file such as `sekali-000042-20270131T170000Z.db`. The number orders them, whatever the clock did.
struct Made {
    number: u64,
    at: Timestamp,
    path: PathBuf,
}

pub struct Backups {
    plan: BackupPlan,
    /// Starts the name of each backup, so that several databases can share a folder.
    prefix: String,
    last_failure: Option<Instant>,
}

impl Backups {
    /// Makes the folder, so that a path that cannot be used stops the start.
    pub fn new(plan: BackupPlan) -> io::Result<Self> {
        let prefix = format!("{}-", plan.database.file_stem().unwrap_or_default().display());
        create_private_folder(&plan.folder)?;
        tempfile::tempfile_in(&plan.folder)?;
        METRICS.backup_interval_seconds.set(plan.every.as_secs_f64());
        METRICS.note_backup(Duration::ZERO);
        Ok(Self { plan, prefix, last_failure: None })
    }

    pub fn run_once(&mut self, engine: &Engine) -> Step {
        if self.last_failure.is_some_and(|at| at.elapsed() < RETRY_AFTER.min(self.plan.every)) {
            return Ok(false);
        }
        if let Err(error) = self.back_up_if_due(engine.store().now()) {
            self.last_failure = Some(Instant::now());
            let details = json!({"cause": format!("{error:#}")});
            engine.report("backup_failed", Author::system("backup"), details).wait()?;
        }
        Ok(false)
    }

    fn back_up_if_due(&self, now: Timestamp) -> anyhow::Result<()> {
        let unusable = || format!("cannot use {}", self.plan.folder.display());
        let Some(_turn) = self.take_turn().with_context(unusable)? else { return Ok(()) };
        let made = self.list().with_context(unusable)?;
        // One that is dated in the future has no age, and does not count as recent.
        if let Some(newest) = made.last()
            && let Ok(age) = u64::try_from(now.0 - newest.at.0).map(Duration::from_millis)
        {
            METRICS.note_backup(age);
            if age < self.plan.every {
                return Ok(());
            }
        }

        let number = made.last().map_or(1, |newest| newest.number + 1);
        let time = DateTime::from_timestamp_millis(now.0).unwrap_or_default().format(TIME_FORMAT);
        let path = self.plan.folder.join(format!("{}{number:06}-{time}.db", self.prefix));
        let report = backup(&self.plan.database, &path)?;
        METRICS.note_backup(Duration::ZERO);
        tracing::info!(file = %path.display(), movements = report.movements, "backed up");

        // Only a sound new backup makes room, so a run of failures deletes nothing.
        let surplus = (made.len() + 1).saturating_sub(self.plan.keep);
        for old in &made[..surplus] {
            fs::remove_file(&old.path)
                .with_context(|| format!("cannot delete {}", old.path.display()))?;
        }
        Ok(self.delete_abandoned_copies()?)
    }

    /// Locks out the database's other servers until the file is dropped. `None` if one of them is at work.
    fn take_turn(&self) -> io::Result<Option<fs::File>> {
        create_private_folder(&self.plan.folder)?;
        let path = self.plan.folder.join(format!(".{}backups.lock", self.prefix));
        let file = fs::File::options().append(true).create(true).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Oldest first. Files with other names are not ours.
    fn list(&self) -> io::Result<Vec<Made>> {
        let mut made = Vec::new();
        for file in fs::read_dir(&self.plan.folder)? {
            made.extend(self.recognise(file?.path()));
        }
        made.sort_by_key(|it| (it.number, it.at));
        Ok(made)
    }

    fn recognise(&self, path: PathBuf) -> Option<Made> {
        let name = path.file_name()?.to_str()?.strip_prefix(&self.prefix)?.strip_suffix(".db")?;
        let (number, time) = name.split_once('-')?;
        let number = number.parse::<u32>().ok()?.into();
        let at =
            NaiveDateTime::parse_from_str(time, TIME_FORMAT).ok()?.and_utc().timestamp_millis();
        Some(Made { number, at: Timestamp(at), path })
    }

    fn delete_abandoned_copies(&self) -> io::Result<()> {
        for file in fs::read_dir(&self.plan.folder)? {
            let file = file?;
            if is_partial(&file.file_name().to_string_lossy())
                && file.metadata()?.modified()?.elapsed().is_ok_and(|idle| idle > ABANDONED_AFTER)
            {
                fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }
}
