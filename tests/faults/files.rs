//! An operator deletes, moves or replaces a SQLite database under its server.

use std::{
    fs,
    path::PathBuf,
    process::Command,
    sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst},
};

use serde_json::json;

use crate::{
    harness::*,
    services::{eventually, output_of},
};

/// A server on `data/sekali.db`, with a backup of it in `backup.db`.
fn serve_with_backup() -> Server {
    let mut database = Database::sqlite();
    fs::create_dir(database.file("data")).unwrap();
    database.location = database.file("data/sekali.db").to_str().unwrap().into();
    let server = Server::on(&database, &[]);
    server.topup("u", 1);
    database.run(&["backup", "backup.db"]).ok();
    server
}

fn shell(server: &Server, script: &str) {
    output_of(Command::new("sh").args(["-ec", script]).current_dir(server.database.file("")));
}

/// Runs the script amid top-ups of 1, and returns the balance that was last acknowledged.
/// None that is sent afterwards may succeed, and the server must stop and say why.
fn disturb(server: &mut Server, script: &str, reason: &str) -> i64 {
    let (is_disturbed, acknowledged) = (AtomicBool::new(false), AtomicI64::new(0));
    let topup = json!({"user_id": "u", "amount": 1}).to_string();
    at_once(2, |thread| {
        if thread == 0 {
            eventually("top-ups flow", || acknowledged.load(SeqCst) > 10);
            shell(server, script);
            return is_disturbed.store(true, SeqCst);
        }
        loop {
            let is_late = is_disturbed.load(SeqCst);
            match server.try_send("POST", "/topup", &[("Idempotency-Key", &fresh_key())], &topup) {
                Ok(answer) if answer.status == 200 => {
                    assert!(!is_late, "a top-up was acknowledged after `{script}`");
                    acknowledged.store(answer.json()["new_balance"].as_i64().unwrap(), SeqCst);
                }
                Ok(answer) => return assert_eq!(answer.status, 503),
                Err(_) => return,
            }
        }
    });
    assert_stops(server, reason);
    acknowledged.into_inner()
}

fn assert_stops(server: &mut Server, reason: &str) {
    eventually("it says why it stops", || server.log().contains("error: "));
    assert!(server.log().contains(reason));
    assert_eq!(server.wait().code(), Some(1));
}

fn balance_in(file: PathBuf) -> i64 {
    let server = Server::on(&Database::at(file.to_str().unwrap()), &[]);
    server.assert_sound();
    server.balance("u")
}

#[test]
fn nothing_is_acknowledged_once_the_files_are_deleted() {
    disturb(&mut serve_with_backup(), "rm data/sekali.db*", "was deleted or moved");
}

#[test]
fn all_that_was_acknowledged_is_wherever_the_database_file_went() {
    for (script, file) in [
        ("mkdir old; mv data/sekali.db* old/", "old/sekali.db"),
        ("mv data/sekali.db alone.db", "alone.db"),
        ("mv data elsewhere", "elsewhere/sekali.db"),
        ("rm data/sekali.db-wal", "data/sekali.db"),
        ("rm data/sekali.db-shm", "data/sekali.db"),
    ] {
        let mut server = serve_with_backup();
        let acknowledged = disturb(&mut server, script, "was deleted or moved");
        // The one top-up that was answered with a 503 may be there too.
        let kept = balance_in(server.database.file(file));
        assert!(
            (acknowledged..=acknowledged + 1).contains(&kept),
            "`{script}` kept {kept} of {acknowledged}"
        );
    }
}

#[test]
fn a_file_that_takes_the_databases_place_is_not_mixed_with_its_log() {
    let mut server = serve_with_backup();
    disturb(&mut server, "mv backup.db data/sekali.db", "sekali.db was replaced");
    assert_eq!(balance_in(server.database.file("data/sekali.db")), 1);
}

/// Another program's snapshot, which keeps later commits from being copied out of the log.
fn hold_a_snapshot(server: &Server) -> rusqlite::Connection {
    let reader = rusqlite::Connection::open(&server.database.location).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM balances").unwrap();
    reader
}

#[test]
fn what_a_reader_kept_in_the_log_is_rescued() {
    for script in ["rm data/sekali.db-wal", "mv data/sekali.db alone.db"] {
        let mut server = serve_with_backup();
        let reader = hold_a_snapshot(&server);
        let acknowledged = disturb(&mut server, script, "sekali.db.rescued");
        drop(reader);
        server.database.run(&["audit"]).fails_with("sekali.db.rescued");

        shell(&server, "mkdir old; mv data/sekali.db* old/");
        server.database.run(&["restore", "old/sekali.db.rescued"]).ok();
        let kept = balance_in(server.database.file("data/sekali.db"));
        assert!((acknowledged..=acknowledged + 1).contains(&kept), "{kept} of {acknowledged}");
    }
}

#[test]
fn a_stop_says_so_if_the_log_is_still_needed() {
    for has_reader in [false, true] {
        let mut server = serve_with_backup();
        let _reader = has_reader.then(|| hold_a_snapshot(&server));
        server.topup("u", 1);
        server.signal("TERM");
        assert!(server.wait().success());
        assert_eq!(server.log().contains("-wal file may still hold commits"), has_reader);
    }
}

/// Copies the live file to `name`, once it holds a balance without its log.
fn copy_after_checkpoint(server: &Server, name: &str, balance: i64) {
    eventually("the file alone has it", || {
        shell(server, &format!("cp data/sekali.db {name}; cp {name} probe.db"));
        let copy = rusqlite::Connection::open(server.database.file("probe.db")).unwrap();
        copy.query_row("SELECT balance FROM balances", [], |row| row.get(0)).ok() == Some(balance)
    });
}

#[test]
fn a_copy_over_a_busy_database_stops_it_until_it_is_restored() {
    let other = serve_with_backup();
    copy_after_checkpoint(&other, "other.db", 1);
    let other = other.database.file("other.db");
    for copy in ["backup.db", "earlier.db", other.to_str().unwrap()] {
        let mut server = serve_with_backup();
        copy_after_checkpoint(&server, "earlier.db", 1);
        server.topup("u", 1);
        copy_after_checkpoint(&server, "later.db", 2);
        // Unlike `cp`, this never leaves the file empty, which would be the easier thing to notice.
        let script = format!("dd if={copy} of=data/sekali.db conv=notrunc bs=16M");
        disturb(&mut server, &script, "sekali.db was overwritten");
        server.database.run(&["audit"]).fails_with("a mixture of two databases");

        shell(&server, "mkdir old; mv data/sekali.db* old/");
        server.database.run(&["restore", "backup.db"]).ok();
        assert_eq!(balance_in(server.database.file("data/sekali.db")), 1, "{copy}");
    }
}

#[test]
fn a_checkpoint_does_not_cover_up_a_copy() {
    let mut server = serve_with_backup();
    copy_after_checkpoint(&server, "earlier.db", 1);
    server.topup("u", 1);
    copy_after_checkpoint(&server, "later.db", 2);
    let other_program = rusqlite::Connection::open(&server.database.location).unwrap();
    server.topup("u", 1);
    server.signal("STOP");
    shell(&server, "cp earlier.db data/sekali.db");
    other_program.execute_batch("PRAGMA wal_checkpoint").unwrap();
    server.signal("CONT");
    assert_stops(&mut server, "sekali.db was overwritten");
}

#[test]
fn an_earlier_or_another_ledger_that_comes_through_the_log_is_an_overwrite_too() {
    for change in ["next_id = next_id - 1", "key_salt = zeroblob(16)"] {
        let mut server = serve_with_backup();
        server.database.execute(&format!("UPDATE writer_state SET {change}"));
        let topup = json!({"user_id": "u", "amount": 1}).to_string();
        let answer = server.try_send("POST", "/topup", &[("Idempotency-Key", "late")], &topup);
        assert!(!answer.is_ok_and(|it| it.status == 200));
        assert_stops(&mut server, "sekali.db was overwritten");
    }
}

#[test]
fn a_new_database_has_its_mark_before_it_takes_a_request() {
    let database = Database::sqlite();
    let options = sekali::store::Options { create: true, ..Default::default() };
    let _writer = sekali::store::open(&database.location, options).unwrap().writer().unwrap();
    output_of(Command::new("grep").args(["-qa", "sekali-a", &database.location]));
}

#[test]
fn another_programs_checkpoints_and_vacuum_are_no_overwrite() {
    let server = serve_with_backup();
    let other_program = rusqlite::Connection::open(&server.database.location).unwrap();
    let moves_the_tables = "CREATE TABLE spare AS SELECT * FROM file_mark_a; VACUUM";
    for sql in ["", "", moves_the_tables, "", "", "DROP TABLE spare; VACUUM", "", ""] {
        other_program.execute_batch(&format!("{sql}; PRAGMA wal_checkpoint(TRUNCATE)")).unwrap();
        server.topup("u", 1);
    }
    assert_eq!(server.balance("u"), 9);
    server.assert_sound();
}

#[test]
fn an_idle_server_stops_too() {
    let mut server = serve_with_backup();
    shell(&server, "rm data/sekali.db*");
    assert_stops(&mut server, "was deleted or moved");
}

#[test]
fn a_restart_after_the_loss_does_not_begin_an_empty_ledger() {
    let mut server = serve_with_backup();
    shell(&server, "rm data/sekali.db*");
    assert_stops(&mut server, "was deleted or moved");
    // If it did serve, the time limit would end it.
    let mut serve = Command::new("timeout");
    serve.args(["20", env!("CARGO_BIN_EXE_sekali"), "serve", "--listen", "127.0.0.1:0", "--db"]);
    Run::of(serve.arg(&server.database.location)).fails_with("while it was being served");
    assert!(!server.database.file("data/sekali.db").exists());

    server.database.run(&["restore", "backup.db"]).ok();
    assert_eq!(balance_in(server.database.file("data/sekali.db")), 1);
    assert!(!server.database.file("data/sekali.db.lost").exists());
}

#[test]
fn a_backup_that_is_copied_into_place_gives_out_no_id_again() {
    let mut server = serve_with_backup();
    let lost = server.topup("u", 1);
    server.kill();
    shell(&server, "rm data/sekali.db*; cp backup.db data/sekali.db");
    let next = Server::on(&server.database, &[]).topup("u", 1);
    assert!(text(&next["transaction_id"]) > "txn_0000003000000000", "{next} after {lost}");
}

#[test]
fn restore_refuses_a_path_that_is_being_served() {
    let mut server = serve_with_backup();
    // Paused, so that it has not noticed and stopped by itself.
    server.signal("STOP");
    shell(&server, "mkdir old; mv data/sekali.db* old/");
    server.database.run(&["restore", "backup.db"]).fails_with("is in use");
    assert!(!server.database.file("data/sekali.db").exists());

    server.kill();
    server.database.run(&["restore", "backup.db"]).ok();
}
