use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::harness::*;

#[test]
fn a_backup_under_load_restores_with_its_keys() {
    let server = Server::on(&Database::sqlite(), &[]);
    let topup = json!({"user_id": "early", "amount": 700});
    let first = server.post_with_key("/topup", "k", &topup);
    let (backup, done) = (server.database.file("backup.db"), AtomicBool::new(false));
    let backup = backup.to_str().unwrap();
    at_once(3, |thread| match thread {
        0 => {
            let runs = [server.database.run(&["audit"]), server.database.run(&["backup", backup])];
            done.store(true, Ordering::Relaxed);
            runs.into_iter().for_each(|run| drop(run.ok()));
        }
        _ => (0..500).take_while(|_| !done.load(Ordering::Relaxed)).for_each(|_| {
            server
                .batch((0..40).map(|user| json!({"type": "topup", "user_id": user, "amount": 1})))
                .ok();
        }),
    });
    server.database.run(&["backup", backup]).fails_with("never overwritten");
    server.database.run(&["restore", backup]).fails_with("is in use");
    server.database.run(&["restore", backup, "--db", backup]).fails_with("never overwritten");

    let lost = server.topup("late", 1);
    let restored = Database::sqlite();
    restored.run(&["restore", backup]).ok();
    let restored = Server::on(&restored, &[]);
    let again = restored.post_with_key("/topup", "k", &topup);
    assert!(again.is_replay() && again.text == first.text);
    assert!(text(&restored.topup("0", 1)["transaction_id"]) > text(&lost["transaction_id"]));
    restored.assert_sound();
}

#[test]
fn a_bad_backup_leaves_no_database_behind() {
    let server = Server::on(&Database::sqlite(), &[]);
    server.topup("u", 1);
    server.database.run(&["backup", "backup.db"]).ok();
    let backup = server.database.file("backup.db");
    let target = Database::sqlite();
    let restore = || target.run(&["restore", backup.to_str().unwrap()]);

    rusqlite::Connection::open(&backup)
        .unwrap()
        .execute("UPDATE wallets SET balance = 9", [])
        .unwrap();
    restore().fails_with("fails its audit");
    std::fs::File::options().write(true).open(&backup).unwrap().set_len(9_000).unwrap();
    restore().fails_with("malformed");
    let left = std::fs::read_dir(target.file("")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(left.collect::<Vec<_>>(), [".sekali.db.lock"]);

    std::fs::write(target.file("sekali.db-wal"), "left over").unwrap();
    restore().fails_with("sekali.db-wal already exists");
    target.run(&["backup", "x.db", "--db", "postgres://127.0.0.1:1/none"]).fails_with("pg_dump");
}
