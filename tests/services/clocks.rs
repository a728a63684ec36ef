//! Wrong clocks: libfaketime's for a process, and a function that stands in for PostgreSQL's.

use std::{fs, process::Command};

/// The caller says what time it is, with `FAKETIME` or `FAKETIME_TIMESTAMP_FILE`. The `faketime`
/// command would stand between a test and the process that it signals.
pub fn preload_faketime(command: &mut Command) -> &mut Command {
    let folders = fs::read_dir("/usr/lib").unwrap().map(|folder| folder.unwrap().path());
    let mut libraries = folders.map(|folder| folder.join("faketime/libfaketimeMT.so.1"));
    let library = libraries.find(|it| it.exists()).expect("libfaketime must be installed");
    command.env("LD_PRELOAD", library).env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
}

/// libfaketime makes these as a process starts, and a killed one would leave them behind.
pub fn unlink_shared_memory(pid: u32) {
    for name in ["faketime_shm", "sem.faketime_sem"] {
        let _ = fs::remove_file(format!("/dev/shm/{name}_{pid}"));
    }
}

/// Shadows the function from which sekali reads PostgreSQL's time, in one database only.
pub const SHADOW_POSTGRES_CLOCK: &str = "
    CREATE SCHEMA wrong;
    CREATE TABLE wrong.clock AS SELECT 0::bigint AS seconds_ahead;
    CREATE FUNCTION wrong.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
        'SELECT pg_catalog.clock_timestamp() + make_interval(secs => seconds_ahead) FROM wrong.clock';
    DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET search_path = public, wrong, pg_catalog', current_database());
    END $$";

/// The statement that sets the shadowed clock.
pub fn set_postgres_clock(seconds_ahead: i64) -> String {
    format!("UPDATE wrong.clock SET seconds_ahead = {seconds_ahead}")
}
