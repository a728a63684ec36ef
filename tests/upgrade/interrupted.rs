//! An upgrade that fails or is killed leaves format 1 whole, and the next start makes it.

use std::{
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
};

use crate::{
    clock::{serve, set_ahead},
    fixture::{Fixture, stop_cleanly, test_each_store},
    harness::Database,
    history::assert_same_rows,
    rows::{assert_same_lines, format_of},
    schema::definitions,
    services::clocks::unlink_shared_memory,
    services::eventually,
};

const SERVE: [&str; 3] = ["serve", "--listen", "127.0.0.1:0"];
const SIGXFSZ: i32 = 25;
/// SQLite writes this much to the `-shm` file before anything else. Each fixture's log is shorter.
const LOG_INDEX_BYTES: u64 = 32_768;

#[track_caller]
fn assert_untouched(database: &Database, fixture: Fixture) {
    let original = fixture.load();
    assert_same_lines(&definitions(database), &definitions(&original), "the schema");
    assert_same_rows(database, &original);
}

#[track_caller]
fn assert_next_start_upgrades(database: &Database, fixture: Fixture) {
    let server = serve(database);
    assert_eq!(format_of(database), sekali::store::FORMAT_VERSION);
    fixture.answers().assert_all_match(&server, database);
    fixture.assert_head_is_in(database);
    stop_cleanly(server);
}

test_each_store!(needs faketime: a_failed_upgrade_changes_nothing);

/// Each obstacle stops a different step, and the last stops the very last.
fn a_failed_upgrade_changes_nothing(fixture: Fixture) {
    let database = fixture.load();
    let last = if database.is_postgres() {
        (
            "ALTER TABLE sekali_format ADD CONSTRAINT stay CHECK (version = 1)",
            "ALTER TABLE sekali_format DROP CONSTRAINT stay",
        )
    } else {
        (
            "CREATE VIEW stay AS SELECT 1; CREATE TRIGGER stay INSTEAD OF DELETE ON stay BEGIN SELECT clock FROM writer_state; END",
            "DROP VIEW stay",
        )
    };
    for (put, remove) in [
        ("CREATE TABLE key_spans (id int)", "DROP TABLE key_spans"),
        ("CREATE TABLE journal_by_actor (id int)", "DROP TABLE journal_by_actor"),
        (
            "ALTER TABLE jobs ADD COLUMN idempotency_key text",
            "ALTER TABLE jobs DROP COLUMN idempotency_key",
        ),
        last,
    ] {
        database.execute(put);
        // Unlike `serve`, this also ends if the obstacle has failed to stop the upgrade.
        database.run(&["keys", "create", "--scope", "read"]).fails_with("the upgrade");
        database.run(&SERVE).fails_with("the upgrade");
        database.execute(remove);
        assert_untouched(&database, fixture);
    }
    assert_next_start_upgrades(&database, fixture);
}

/// Starts a server that the system kills as it writes past this many bytes of any file.
fn start_with_file_limit(database: &Database, bytes: u64) {
    let mut command = Command::new("prlimit");
    command.args([&format!("--fsize={bytes}"), "--core=0", env!("CARGO_BIN_EXE_sekali")]);
    command.args(SERVE).args(["--db", &database.location]).env("SEKALI_API_KEY", "k".repeat(24));
    let mut server =
        set_ahead(&mut command).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let has_listened = BufReader::new(server.stdout.take().unwrap()).lines().next().is_some();
    if has_listened {
        server.kill().unwrap();
    }
    let status = server.wait().unwrap();
    unlink_shared_memory(server.id());
    assert!(has_listened || status.signal() == Some(SIGXFSZ), "{status}");
}

/// Each try dies further into the upgrade's commit, in the middle of a page of the log.
#[test]
#[ignore = "needs faketime"]
fn a_kill_at_any_write_to_sqlite_leaves_one_format_or_the_other() {
    for fixture in [Fixture::Stopped, Fixture::Killed] {
        let mut torn_commits = 0;
        for bytes in (LOG_INDEX_BYTES + 1_000..).step_by(4_096) {
            let database = fixture.load();
            start_with_file_limit(&database, bytes);
            let log_bytes = database.file("sekali.db-wal").metadata().unwrap().len();
            if format_of(&database) != 1 {
                assert_next_start_upgrades(&database, fixture);
                break;
            }
            assert!(log_bytes > LOG_INDEX_BYTES, "it died before the upgrade");
            torn_commits += 1;
            assert_untouched(&database, fixture);
            assert_next_start_upgrades(&database, fixture);
        }
        assert!(torn_commits > 0);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_kill_before_postgres_commits_leaves_format_1() {
    let database = Fixture::Postgres.load();
    // The upgrade stops at its last statement, for as long as this session holds the lock.
    let mut obstacle = database.postgres_client();
    obstacle.batch_execute(
        "SELECT pg_advisory_lock(7);
         CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END $$;
         CREATE TRIGGER stall BEFORE UPDATE ON sekali_format FOR EACH ROW EXECUTE FUNCTION stall()",
    ).unwrap();
    let mut server = database.command().args(SERVE).stderr(Stdio::null()).spawn().unwrap();
    let stalled = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
    eventually("the upgrade reaches its end", || database.number(stalled) == 1);
    server.kill().unwrap();
    server.wait().unwrap();
    drop(obstacle);

    database.execute("DROP FUNCTION stall CASCADE");
    assert_untouched(&database, Fixture::Postgres);
    assert_next_start_upgrades(&database, Fixture::Postgres);
}
