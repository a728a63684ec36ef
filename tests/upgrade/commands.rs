//! Each command, as the first thing that this binary does to a database of format 1.

use std::fs;

use crate::{
    clock::{serve, set_postgres_ahead},
    fixture::{Fixture, recorded, test_each_fixture},
    harness::Database,
    rows::rows,
};

test_each_fixture!(
    audit_prints_what_it_did,
    audit_finds_an_altered_row,
    export_and_the_list_of_keys_print_what_they_did,
);
test_each_fixture!(needs faketime: a_key_can_be_made, a_key_can_be_revoked, import_pays_only_new_rows);

#[track_caller]
fn assert_serves_as_before(fixture: Fixture, database: &Database) {
    let server = serve(database);
    fixture.answers().assert_all_match(&server, database);
    fixture.assert_head_is_in(database);
}

fn audit_prints_what_it_did(fixture: Fixture) {
    let database = fixture.load();
    assert_eq!(database.run(&["audit"]).ok(), fixture.audit());
    fixture.assert_head_is_in(&database);
    database.run(&["audit", "--expect", &"5".repeat(64)]).fails_with("FAULT");
    if !database.is_postgres() {
        assert_eq!(database.number("PRAGMA user_version"), 1, "reading upgrades no file");
    }
}

fn audit_finds_an_altered_row(fixture: Fixture) {
    let database = fixture.load();
    database.tamper("UPDATE journal SET reference = 'bonus-budi' WHERE reference = 'bonus-ana'");
    let id = database.number("SELECT id FROM journal WHERE reference = 'bonus-budi'");
    database.run(&["audit"]).fails_with(&format!("txn_{id:016x}"));
}

fn export_and_the_list_of_keys_print_what_they_did(fixture: Fixture) {
    fixture.answers().assert_commands_match(&fixture.load());
}

fn a_key_can_be_made(fixture: Fixture) {
    let database = fixture.load();
    let secret = database.run(&["keys", "create", "--scope", "write"]).ok();
    let server = serve(&database);
    fixture.answers().assert_reads_match(&server);
    server.with_secret(secret.trim()).topup("ana", 1);
    fixture.assert_head_is_in(&database);
}

fn a_key_can_be_revoked(fixture: Fixture) {
    let (database, answers) = (fixture.load(), fixture.answers());
    let id = rows(&database, "SELECT id FROM api_keys WHERE name = 'kasir é'");
    database.run(&["keys", "revoke", &id[0]]).ok();
    let server = serve(&database);
    // That key made ana's token, and another made budi's.
    for (caller, status) in [("write", 401), ("ana", 401), ("read", 200), ("budi", 200)] {
        answers.client(&server, caller).get("/whoami").expect(status);
    }
}

fn import_pays_only_new_rows(fixture: Fixture) {
    let database = fixture.load();
    let old_rows = fs::read_to_string(recorded("imported.csv")).unwrap();
    fs::write(database.file("more.csv"), format!("{old_rows}dewi,300,second-bonus-dewi,,\n"))
        .unwrap();
    let printed = database.run(&["import", "more.csv"]).ok();
    assert!(printed.contains("1 new, 4 already imported"), "{printed}");

    let server = serve(&database);
    assert_eq!((server.balance("dewi"), server.balance("dewi?currency=USD")), (2_300, 1_050));
    fixture.answers().assert_keys_replay(&server);
    fixture.assert_head_is_in(&database);
}

#[test]
#[ignore = "needs faketime"]
fn a_backup_of_an_old_database_restores() {
    for fixture in Fixture::FILES {
        let (source, target) = (fixture.load(), Database::sqlite());
        let copy = target.file("copy").to_str().unwrap().to_owned();
        assert_eq!(source.run(&["backup", &copy]).ok(), fixture.audit());
        assert_eq!(target.run(&["restore", &copy]).ok(), fixture.audit());
        assert_serves_as_before(fixture, &target);
    }
}

#[test]
#[ignore = "needs faketime"]
fn an_old_backup_restores_and_is_left_as_it_was() {
    let (backup, target) = (Fixture::Backup.load(), Database::sqlite());
    assert_eq!(target.run(&["restore", &backup.location]).ok(), Fixture::Backup.audit());
    assert_serves_as_before(Fixture::Backup, &target);

    assert!(fs::read(&backup.location).unwrap() == fs::read(recorded("backup.sqlite")).unwrap());
    assert_eq!(fs::read_dir(backup.file("")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_old_file_moves_to_postgres() {
    for fixture in Fixture::FILES {
        let (source, target) = (fixture.load(), Database::postgres());
        set_postgres_ahead(&target);
        let printed = source.run(&["migrate", "--to", &target.location]).ok();
        assert!(printed.starts_with(&fixture.audit()), "{printed}");
        assert_serves_as_before(fixture, &target);
        source.run(&["keys", "create", "--scope", "read"]).fails_with("has moved to PostgreSQL");
    }
}
