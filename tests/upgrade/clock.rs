//! Runs servers a few minutes after the recording, whatever today's date.

use std::{process::Command, sync::LazyLock};

use chrono::{TimeZone, Utc};

use crate::{
    harness::{Database, Server},
    services::output_of,
};

pub static SECONDS_AHEAD: LazyLock<i64> = LazyLock::new(|| {
    let after_the_recording = Utc.with_ymd_and_hms(2100, 1, 1, 0, 5, 0).unwrap();
    (after_the_recording - Utc::now()).num_seconds()
});

/// `faketime` itself would stand between a test and the process that it signals.
static LIBRARY: LazyLock<String> = LazyLock::new(|| {
    output_of(Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]))
});

pub fn set_ahead(command: &mut Command) -> &mut Command {
    command
        .env("LD_PRELOAD", &*LIBRARY)
        .env("FAKETIME", format!("{:+}", *SECONDS_AHEAD))
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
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
    Server::with(database, set_ahead)
}
