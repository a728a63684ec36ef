//! Runs servers a few minutes after the recording, whatever today's date.

use std::{process::Command, sync::LazyLock};

use chrono::{TimeZone, Utc};

use crate::{
    harness::{Database, Server},
    services::clocks::{
        SHADOW_POSTGRES_CLOCK, preload_faketime, set_postgres_clock, unlink_shared_memory,
    },
};

pub static SECONDS_AHEAD: LazyLock<i64> = LazyLock::new(|| {
    let after_the_recording = Utc.with_ymd_and_hms(2100, 1, 1, 0, 5, 0).unwrap();
    (after_the_recording - Utc::now()).num_seconds()
});

pub fn set_ahead(command: &mut Command) -> &mut Command {
    preload_faketime(command).env("FAKETIME", format!("{:+}", *SECONDS_AHEAD))
}

/// On PostgreSQL the ledger goes by the database's clock.
pub fn set_postgres_ahead(database: &Database) {
    database.execute(SHADOW_POSTGRES_CLOCK);
    database.execute(&set_postgres_clock(*SECONDS_AHEAD));
}

pub fn serve(database: &Database) -> Server {
    let server = Server::with(database, set_ahead);
    unlink_shared_memory(server.pid());
    server
}
