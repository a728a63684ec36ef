//! Runs servers a few minutes after the recording, whatever today's date.

use std::{fs, process::Command, sync::LazyLock};

use chrono::{TimeZone, Utc};

use crate::{
    harness::{Database, Server},
    services::output_of,
};

pub static SECONDS_AHEAD: LazyLock<i64> = LazyLock::new(|| {
    let after_the_recording = Utc.with_ymd_and_hms(2100, 1, 1, 0, 5, 0).unwrap();
    (after_the_recording - Utc::now()).num_seconds()
});

/// The `faketime` command would stand between a test and the process that it signals.
const LIBRARY: &str = "/usr/$LIB/faketime/libfaketimeMT.so.1";

/// The loader only warns of a library that is missing.
static IS_INSTALLED: LazyLock<bool> =
    LazyLock::new(|| output_of(preload(&mut Command::new("date")).args(["-u", "+%Y"])) == "2100");

fn preload(command: &mut Command) -> &mut Command {
    command
        .env("LD_PRELOAD", LIBRARY)
        .env("FAKETIME", format!("{:+}", *SECONDS_AHEAD))
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
}

pub fn set_ahead(command: &mut Command) -> &mut Command {
    assert!(*IS_INSTALLED, "faketime must be installed");
    preload(command)
}

/// The library makes these as a process starts, and a killed one would leave them behind.
pub fn unlink_shared_memory(pid: u32) {
    for name in ["faketime_shm", "sem.faketime_sem"] {
        let _ = fs::remove_file(format!("/dev/shm/{name}_{pid}"));
    }
}

/// On PostgreSQL the ledger goes by the database's clock. Its server is shared, so this database
/// gets a `clock_timestamp` of its own.
pub fn set_postgres_ahead(database: &Database) {
    let name = database.location.rsplit('/').next().unwrap();
    database.execute(&format!(
        "CREATE SCHEMA ahead;
         CREATE FUNCTION ahead.clock_timestamp() RETURNS timestamptz
             RETURN pg_catalog.clock_timestamp() + make_interval(secs => {});
         ALTER DATABASE {name} SET search_path = public, ahead, pg_catalog",
        *SECONDS_AHEAD
    ));
}

pub fn serve(database: &Database) -> Server {
    let server = Server::with(database, set_ahead);
    unlink_shared_memory(server.pid());
    server
}
