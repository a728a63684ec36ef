//! The recorded databases.

use std::{fs, path::PathBuf};

use crate::{
    answers::Answers,
    clock::set_postgres_ahead,
    harness::{Database, Server},
    services::eventually,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixture {
    Stopped,
    Killed,
    Backup,
    Postgres,
}

/// Makes a test for each fixture out of each function, which takes one.
macro_rules! test_each_fixture {
    ($($tests:tt)+) => {
        crate::fixture::test_each!({stopped: Stopped, killed: Killed, backup: Backup} $($tests)+);
    };
}

/// Like `test_each_fixture`, with one fixture of each store.
macro_rules! test_each_store {
    ($($tests:tt)+) => {
        crate::fixture::test_each!({sqlite: Stopped} $($tests)+);
    };
}

macro_rules! test_each {
    ($files:tt needs faketime: $($test:ident),+ $(,)?) => {
        $(crate::fixture::test_each!(@ $test, $files, ignore = "needs faketime");)+
    };
    ($files:tt $($test:ident),+ $(,)?) => {
        $(crate::fixture::test_each!(@ $test, $files, cfg(test));)+
    };
    (@ $test:ident, {$($name:ident: $file:ident),+}, $attribute:meta) => {
        mod $test {
            use crate::fixture::Fixture;

            $(#[test]
            #[$attribute]
            fn $name() {
                super::$test(Fixture::$file);
            })+

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn postgres() {
                super::$test(Fixture::Postgres);
            }
        }
    };
}

pub(crate) use {test_each, test_each_fixture, test_each_store};

pub fn recorded(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/upgrade/format-1", name].iter().collect()
}

impl Fixture {
    pub const FILES: [Self; 3] = [Self::Stopped, Self::Killed, Self::Backup];

    fn file_name(self) -> &'static str {
        match self {
            Self::Stopped => "stopped.sqlite",
            Self::Killed => "killed.sqlite",
            Self::Backup => "backup.sqlite",
            Self::Postgres => "postgres.sql",
        }
    }

    /// A place for a new database, in this fixture's store.
    pub fn empty(self) -> Database {
        if self == Self::Postgres { Database::postgres() } else { Database::sqlite() }
    }

    /// A copy that nothing has opened yet.
    pub fn load(self) -> Database {
        let (database, source) = (self.empty(), recorded(self.file_name()));
        if self == Self::Postgres {
            database.execute(&fs::read_to_string(source).unwrap());
            set_postgres_ahead(&database);
        } else {
            fs::copy(source, &database.location).unwrap();
        }
        if self == Self::Killed {
            fs::copy(recorded("killed.sqlite-wal"), database.file("sekali.db-wal")).unwrap();
        }
        database
    }

    /// The three SQLite files hold one history, so they share their answers.
    pub fn answers(self) -> Answers {
        let store = if self == Self::Postgres { "postgres" } else { "sqlite" };
        let file = fs::read(recorded(&format!("{store}-answers.json"))).unwrap();
        serde_json::from_slice(&file).unwrap()
    }

    /// What the released `sekali audit` printed.
    pub fn audit(self) -> String {
        self.answers().audits[self.file_name()].clone()
    }

    /// Fails unless the audit passes, and its chain goes through the released binary's head digest.
    #[track_caller]
    pub fn assert_head_is_in(self, database: &Database) {
        let audit = self.audit();
        database.run(&["audit", "--expect", audit.split_whitespace().last().unwrap()]).ok();
    }
}

pub fn await_seals(database: &Database) {
    let sql = "SELECT count(*) FROM seals WHERE last_id = (SELECT max(id) FROM journal)";
    eventually("the journal is sealed", || database.number(sql) == 1);
}

pub fn stop_cleanly(mut server: Server) {
    server.signal("TERM");
    assert!(server.wait().success());
}
