//! A clock that a test can set, for whichever store it runs on.

use std::{fs, path::PathBuf, process::Command};

use crate::{
    harness::{Database, Run, Server},
    services::clocks::{
        SHADOW_POSTGRES_CLOCK, preload_faketime, set_postgres_clock, unlink_shared_memory,
    },
};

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
        unlink_shared_memory(server.pid());
        server
    }

    pub fn run(&self, database: &Database, args: &[&str]) -> Run {
        Run::of(self.over(&mut database.command()).args(args))
    }

    fn over<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        preload_faketime(command)
            .env("FAKETIME_TIMESTAMP_FILE", &self.offset_file)
            .env("FAKETIME_NO_CACHE", "1")
    }
}

/// A fresh database, and the clock that its ledger goes by: the process's, or PostgreSQL's.
pub struct Site {
    pub database: Database,
    process_clock: Option<ProcessClock>,
}

impl Site {
    pub fn new() -> Self {
        let database = Database::fresh();
        if database.is_postgres() {
            database.execute(SHADOW_POSTGRES_CLOCK);
            return Self { database, process_clock: None };
        }
        Self { process_clock: Some(ProcessClock::beside(&database)), database }
    }

    pub fn set_clock(&self, seconds_ahead: i64) {
        match &self.process_clock {
            Some(clock) => clock.set(seconds_ahead),
            None => self.database.execute(&set_postgres_clock(seconds_ahead)),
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
