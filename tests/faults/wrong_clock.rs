//! A clock that a test can set, for whichever store it runs on.

use std::{fs, path::PathBuf, process::Command};

use crate::harness::{Database, Run, Server};

pub const HOUR: i64 = 3_600;
pub const DAY: i64 = 24 * HOUR;
pub const YEAR: i64 = 365 * DAY;

/// The clock that sekali's own processes see, through libfaketime.
pub struct ProcessClock {
    offset_file: PathBuf,
}

impl ProcessClock {
    pub fn beside(database: &Database) -> Self {
        let clock = Self { offset_file: database.file("clock-offset") };
        clock.set(0);
        clock
    }

    /// Running processes follow at once.
    pub fn set(&self, seconds_ahead: i64) {
        let next = self.offset_file.with_extension("next");
        fs::write(&next, format!("{seconds_ahead:+}\n")).unwrap();
        fs::rename(next, &self.offset_file).unwrap();
    }

    pub fn serve(&self, database: &Database, args: &[&str]) -> Server {
        let server = Server::with(database, |command| self.over(command).args(args));
        // libfaketime deletes these as its process exits, which a killed server never does.
        for name in ["faketime_shm", "sem.faketime_sem"] {
            let _ = fs::remove_file(format!("/dev/shm/{name}_{}", server.pid()));
        }
        server
    }

    pub fn run(&self, database: &Database, args: &[&str]) -> Run {
        Run::of(self.over(&mut database.command()).args(args))
    }

    fn over<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let folders = fs::read_dir("/usr/lib").unwrap().map(|folder| folder.unwrap().path());
        let mut libraries = folders.map(|folder| folder.join("faketime/libfaketimeMT.so.1"));
        let library = libraries.find(|it| it.exists()).expect("libfaketime must be installed");
        command
            .env("LD_PRELOAD", library)
            .env("FAKETIME_TIMESTAMP_FILE", &self.offset_file)
            .envs([("FAKETIME_NO_CACHE", "1"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")])
    }
}

/// Shadows the function from which sekali reads PostgreSQL's time, in this database only.
const SHADOW_CLOCK: &str = "
    CREATE SCHEMA wrong;
    CREATE TABLE wrong.clock AS SELECT 0::bigint AS seconds_ahead;
    CREATE FUNCTION wrong.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
        'SELECT pg_catalog.clock_timestamp() + make_interval(secs => seconds_ahead) FROM wrong.clock';
    DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET search_path = public, wrong, pg_catalog', current_database());
    END $$";

/// A fresh database, and the clock that its ledger goes by: the process's, or PostgreSQL's.
pub struct Site {
    pub database: Database,
    process_clock: Option<ProcessClock>,
}

impl Site {
    pub fn new() -> Self {
        let database = Database::fresh();
        if database.is_postgres() {
            database.execute(SHADOW_CLOCK);
            return Self { database, process_clock: None };
        }
        Self { process_clock: Some(ProcessClock::beside(&database)), database }
    }

    pub fn set_clock(&self, seconds_ahead: i64) {
        match &self.process_clock {
            Some(clock) => clock.set(seconds_ahead),
            None => self
                .database
                .execute(&format!("UPDATE wrong.clock SET seconds_ahead = {seconds_ahead}")),
        }
    }

    pub fn serve(&self) -> Server {
        match &self.process_clock {
            Some(clock) => clock.serve(&self.database, &[]),
            None => Server::on(&self.database, &[]),
        }
    }

    pub fn run(&self, args: &[&str]) -> Run {
        match &self.process_clock {
            Some(clock) => clock.run(&self.database, args),
            None => self.database.run(args),
        }
    }
}
