//! Follows the restore procedure of `docs/backup.md`, on the store that the suite is run against.

use std::{collections::BTreeSet, process::Command};

use serde_json::{Value, json};

use crate::{
    harness::*,
    services::{
        eventually, output_of,
        postgres::{Postgres, tool},
    },
    wrong_clock::{HOUR, ProcessClock},
};

enum Backup {
    /// A file in this database's folder.
    Sqlite(Database, String),
    PostgresDump(String),
}

/// Lines with a backslash are psql's own commands.
fn sql_of(dump: &str) -> String {
    dump.lines().filter(|line| !line.starts_with('\\')).collect::<Vec<_>>().join("\n")
}

impl Backup {
    fn of(database: &Database) -> Self {
        if database.is_postgres() {
            let dump = output_of(tool("pg_dump").args(["--inserts", &database.location]));
            return Self::PostgresDump(dump);
        }
        let name = format!("new/folder/{}.db", fresh_key());
        database.run(&["backup", &name]).ok();
        Self::Sqlite(database.clone(), name)
    }

    fn restore(&self) -> Server {
        Server::on(&self.restore_by(Database::run), &[])
    }

    fn restore_by(&self, run: impl Fn(&Database, &[&str]) -> Run) -> Database {
        let database = Database::fresh();
        match self {
            Self::Sqlite(source, name) => {
                run(&database, &["restore", source.file(name).to_str().unwrap()]).ok();
            }
            Self::PostgresDump(dump) => {
                database.execute(&sql_of(dump));
            }
        }
        database
    }
}

#[test]
fn sending_everything_again_brings_back_refunds_and_captures() {
    let server = Server::start();
    let early = server.post_with_key("/topup", "early", json!({"user_id": "u", "amount": 50_000}));
    let backup = Backup::of(&server.database);
    let sent = [
        ("/topup", "early", json!({"user_id": "u", "amount": 50_000})),
        ("/charge", "pay", json!({"user_id": "u", "amount": 20_000})),
        ("/refund", "back", json!({"transaction_id": "key:pay"})),
        ("/holds", "hold", json!({"user_id": "u", "amount": 9_000})),
        ("/holds/key:hold/capture", "take", json!({"amount": 4_000})),
        ("/refund", "part", json!({"transaction_id": "key:take", "amount": 500})),
    ];
    let send_all = |server: &Server| -> Vec<Value> {
        sent.iter().map(|(path, key, body)| server.post_with_key(path, key, body).ok()).collect()
    };
    send_all(&server);

    let restored = backup.restore();
    let answers = send_all(&restored);
    assert_eq!(answers[0], early.ok());
    assert_eq!(send_all(&restored), answers);
    assert_eq!((restored.balance("u"), restored.wallet("u")), (46_500, server.wallet("u")));
    restored.assert_sound();
}

#[test]
fn a_request_that_names_a_lost_id_can_be_corrected_under_its_key() {
    let server = Server::start();
    server.topup("u", 50_000);
    let backup = Backup::of(&server.database);
    let pay = |server: &Server, path, key| {
        server.post_with_key(path, key, json!({"user_id": "u", "amount": 20_000})).ok()
    };
    let (lost_charge, lost_hold) = (pay(&server, "/charge", "pay"), pay(&server, "/holds", "hold"));

    let restored = backup.restore();
    let (charge, hold) = (pay(&restored, "/charge", "pay"), pay(&restored, "/holds", "hold"));
    let refund = |charge: &Value| {
        restored.post_with_key(
            "/refund",
            "back",
            json!({"transaction_id": charge["transaction_id"]}),
        )
    };
    let capture = |hold: &Value| {
        restored.post_with_key(&format!("/holds/{}/capture", text(&hold["hold_id"])), "take", "")
    };
    refund(&lost_charge).problem(404, "transaction_not_found");
    capture(&lost_hold).problem(404, "hold_not_found");
    refund(&charge).ok();
    capture(&hold).ok();
    assert_eq!(restored.balance("u"), 30_000);
}

#[test]
#[ignore = "needs libfaketime"]
fn no_restore_gives_an_id_out_again_whatever_the_clock() {
    let database = Database::fresh();
    let clock = ProcessClock::beside(&database);
    let mut ids = BTreeSet::new();
    let mut work = |server: &Server| {
        for _ in 0..5 {
            let id = text(&server.topup("u", 1)["transaction_id"]).to_owned();
            assert!(ids.insert(id.clone()), "{id} was given out twice");
        }
    };
    let restore =
        |backup: &Backup| clock.serve(&backup.restore_by(|it, args| clock.run(it, args)), &[]);
    clock.set(7 * HOUR);
    let server = clock.serve(&database, &[]);
    work(&server);
    let mut backup = Backup::of(&database);
    work(&server);

    // Each backup is restored twice, and the next is made from what was restored.
    for seconds_ahead in [0, -7 * HOUR, 0] {
        clock.set(seconds_ahead);
        work(&restore(&backup));
        let again = restore(&backup);
        work(&again);
        backup = Backup::of(&again.database);
        work(&again);
        again.assert_sound();
    }
}

#[test]
fn a_snapshot_of_the_file_gives_out_no_id_again() {
    let original = Database::sqlite();
    let mut server = Server::on(&original, &[]);
    server.topup("u", 1);
    server.signal("TERM");
    server.wait();
    let next_id = |_| {
        let copy = Database::sqlite();
        std::fs::copy(&original.location, &copy.location).unwrap();
        text(&Server::on(&copy, &[]).topup("u", 1)["transaction_id"]).to_owned()
    };
    assert_eq!((0..3).map(next_id).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_snapshot_of_the_cluster_s_files_gives_out_no_id_again() {
    let next_id = |postgres: &Postgres| {
        let paid = Server::on(&Database::at(&postgres.url()), &[]).topup("u", 1);
        u64::from_str_radix(text(&paid["transaction_id"]).trim_start_matches("txn_"), 16).unwrap()
    };
    let mut original = Postgres::start();
    let first = next_id(&original);
    assert!(next_id(&original) - first < 1 << 40, "a node's restart must not use ids up");
    original.kill();
    let from_snapshot = || {
        Postgres::start_from(&[], |data| {
            output_of(Command::new("cp").arg("-a").arg(original.data()).arg(data));
        })
    };

    let (once, again) = (next_id(&from_snapshot()), next_id(&from_snapshot()));
    assert_ne!(once, again);
    for id in [once, again] {
        assert!((1 << 45..1 << 50).contains(&(id - first)), "{id:x} came after {first:x}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dump_from_before_the_first_node_started_is_known_for_a_restore() {
    let (source, moved, restored) =
        (Database::sqlite(), Database::postgres(), Database::postgres());
    Server::on(&source, &[]).topup("u", 1);
    source.run(&["migrate", "--to", &moved.location]).ok();
    restored.execute(&sql_of(&output_of(tool("pg_dump").args(["--inserts", &moved.location]))));
    let next_id = |database| Server::on(database, &[]).topup("u", 1)["transaction_id"].clone();
    assert!(text(&next_id(&moved)) < "txn_0000100000000000");
    assert!(text(&next_id(&restored)) > "txn_0004000000000000");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restore_under_a_running_node_gives_out_no_id_again() {
    let server = Server::on(&Database::postgres(), &[]);
    server.topup("u", 1);
    let dump = output_of(tool("pg_dump").args(["--inserts", "--clean", &server.database.location]));
    server.topup("u", 1);
    // It may lose a deadlock with one of the node's workers.
    let restore = || server.database.postgres_client().batch_execute(&sql_of(&dump));
    eventually("it is restored", || restore().is_ok());

    let top_up = || server.post_with_key("/topup", "next", json!({"user_id": "u", "amount": 5}));
    eventually("it writes again", || top_up().status == 200);
    assert!(text(&top_up().ok()["transaction_id"]) > "txn_0004000000000000");
    assert_eq!(server.balance("u"), 6);
}
