//! `serve --backup-dir`.

use std::fs;

use crate::{
    harness::*,
    services::eventually,
    wrong_clock::{ProcessClock, YEAR},
};

const EVERY_SECOND: [&str; 6] =
    ["--backup-dir", "safe/here", "--backup-every", "1s", "--backup-keep", "2"];

/// The finished backups, oldest first.
fn backups(database: &Database) -> Vec<String> {
    let files = fs::read_dir(database.file("safe/here")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.starts_with("sekali-0")).collect();
    names.sort();
    names
}

fn number_of(name: &str) -> u32 {
    name.split('-').nth(1).unwrap().parse().unwrap()
}

fn await_backup(database: &Database, number: u32) {
    eventually("the backup is made", || backups(database).iter().any(|it| number_of(it) >= number));
}

fn metric(server: &Server, name: &str) -> f64 {
    let metrics = server.get("/metrics").text;
    let value = metrics.lines().find_map(|line| line.strip_prefix(&format!("sekali_{name} ")));
    value.unwrap().parse().unwrap()
}

#[test]
fn only_the_newest_backups_are_kept_and_they_restore() {
    let database = Database::sqlite();
    let mut server = Server::on(&database, &EVERY_SECOND);
    let by_hand = database.file("safe/here/sekali-2027-01-31.db");
    fs::write(&by_hand, "not the timer's").unwrap();
    server.topup("u", 700);
    await_backup(&database, backups(&database).last().map_or(0, |it| number_of(it)) + 4);
    eventually("the oldest is deleted", || backups(&database).len() == 2);
    assert_eq!(metric(&server, "backup_interval_seconds"), 1.0);
    server.kill();
    assert!(by_hand.exists());

    let newest = database.file("safe/here").join(backups(&database).pop().unwrap());
    let restored = Database::sqlite();
    restored.run(&["restore", newest.to_str().unwrap()]).ok();
    assert_eq!(Server::on(&restored, &[]).balance("u"), 700);
}

#[test]
fn the_age_of_the_newest_backup_outlasts_a_restart() {
    let database = Database::sqlite();
    fs::create_dir_all(database.file("safe/here")).unwrap();
    let made = (chrono::Utc::now() - chrono::TimeDelta::hours(5)).format("%Y%m%dT%H%M%SZ");
    fs::write(database.file(&format!("safe/here/sekali-000007-{made}.db")), "").unwrap();

    let server = Server::on(&database, &["--backup-dir", "safe/here"]);
    eventually("its age is known", || metric(&server, "backup_age_seconds") >= 18_000.0);
    assert_eq!(
        (backups(&database).len(), metric(&server, "backup_interval_seconds")),
        (1, 86_400.0)
    );
    drop(server);

    let server = Server::on(&database, &["--backup-dir", "safe/here", "--backup-every", "4h"]);
    await_backup(&database, 8);
    eventually("it is fresh", || metric(&server, "backup_age_seconds") < 600.0);
}

#[test]
fn a_backup_that_fails_its_audit_is_an_anomaly_and_deletes_nothing() {
    let database = Database::sqlite();
    let server = Server::on(&database, &EVERY_SECOND);
    server.add_product("tea", 1, 5);
    await_backup(&database, 2);
    database.tamper("UPDATE products SET stock = 99");
    let failures = || server.list("/events?type=anomaly.backup_failed");
    eventually("it fails", || !failures().is_empty());
    let sound = backups(&database);
    eventually("it fails twice more", || failures().len() >= 3);

    assert!(text(&failures()[0]["data"]["cause"]).contains("fails its audit"));
    assert_eq!((sound.len(), backups(&database)), (2, sound));
    assert!(metric(&server, "backup_age_seconds") > 2.0);
}

#[test]
fn servers_that_share_a_folder_take_turns() {
    let database = Database::sqlite();
    drop(Server::on(&database, &[]));
    let servers = at_once(3, |_| Server::on(&database, &EVERY_SECOND));
    await_backup(&database, 4);
    assert_eq!(servers[0].list("/events?type=anomaly.*"), [""; 0]);
}

#[test]
#[ignore = "needs libfaketime"]
fn a_backup_dated_in_the_future_neither_stops_nor_outlives_later_ones() {
    let database = Database::sqlite();
    let clock = ProcessClock::beside(&database);
    clock.set(YEAR);
    let ahead = clock.serve(&database, &["--backup-dir", "safe/here"]);
    await_backup(&database, 1);
    drop(ahead);

    let _server = Server::on(&database, &EVERY_SECOND);
    eventually("it is deleted in its turn", || number_of(&backups(&database)[0]) > 1);
}

#[test]
fn a_folder_that_cannot_be_used_stops_the_start() {
    let database = Database::sqlite();
    fs::write(database.file("taken"), "").unwrap();
    let serve = ["serve", "--listen", "127.0.0.1:0", "--backup-dir", "taken"];
    database.run(&serve).fails_with("cannot write backups to taken");
}
