//! Power cuts and disk faults while stored rows are rearranged: in the upgrade from format 1, and in
//! a merge of the runs that index the keys.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    disk::{Disk, Fault},
    harness::{Database, Run, Server},
    services::{eventually, seeded, setting},
};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/upgrade/format-1");

fn disk_with_copy_of(original: &Path) -> Disk {
    let database = Database::sqlite();
    fs::copy(original, &database.location).unwrap();
    if let Ok(log) = fs::read(format!("{}-wal", original.display())) {
        fs::write(database.file("sekali.db-wal"), log).unwrap();
    }
    Disk::holding(database)
}

/// Tries one in so many calls, and every sync, until `strike` says that there are no more.
fn at_calls(what: &str, spacing: u64, mut strike: impl FnMut(Fault, u64) -> bool) {
    for fault in [Fault::PowerCut, Fault::Full, Fault::FailsLate, Fault::SyncFails] {
        let stride = if fault == Fault::SyncFails { 1 } else { spacing * setting("STRIDE", 13) };
        let calls = (1..).step_by(stride as usize);
        let points = calls.take_while(|call| strike(fault, *call)).count();
        assert!(points > 0, "the shim saw no call");
        println!("{what}: {fault:?} at {points} points");
    }
}

#[test]
fn an_upgrade_that_fails_anywhere_leaves_the_whole_history() {
    let answers = fs::read(format!("{FORMAT_1}/sqlite-answers.json")).unwrap();
    let answers: Value = serde_json::from_slice(&answers).unwrap();
    let audit = answers["audits"]["killed.sqlite"].as_str().unwrap();
    let head = audit.split_whitespace().last().unwrap();

    let mut rng = seeded();
    at_calls("upgrade", 2, |fault, call| {
        let mut disk = disk_with_copy_of(&Path::new(FORMAT_1).join("killed.sqlite"));
        disk.arm(fault, call);
        disk.open_and_close();
        disk.mend();
        disk.cut_power(&mut rng);

        disk.open_and_close().ok();
        Run::of(disk.under(&mut disk.database.command()).args(["audit", "--expect", head])).ok();
        disk.has_struck()
    });
}

fn topup(number: usize) -> Value {
    json!({"type": "topup", "idempotency_key": format!("k{number}"), "user_id": "u", "amount": 1})
}

/// Enough for a merge to take several transactions.
const KEYS_PER_RUN: usize = 2_200;
const RUNS: usize = 8;

/// Each clean stop writes a run, and no server is idle for long enough after the last to merge them.
fn database_with_runs() -> Database {
    let database = Database::sqlite();
    for run in 0..RUNS {
        let mut server = Server::on(&database, &[]);
        let operations: Vec<_> = (0..KEYS_PER_RUN).map(|it| topup(it * RUNS + run)).collect();
        server.post_without_key("/batch", json!({"operations": operations})).ok();
        server.signal("TERM");
        assert!(server.wait().success());
    }
    database
}

#[test]
fn a_merge_of_keys_that_fails_anywhere_forgets_none() {
    let (original, mut rng) = (database_with_runs(), seeded());
    let some: Vec<_> = (0..KEYS_PER_RUN * RUNS).step_by(19).map(topup).collect();
    at_calls("merge", 10, |fault, call| {
        let mut disk = disk_with_copy_of(Path::new(&original.location));
        let mut server = disk.serve();
        disk.arm(fault, call);
        // A lull follows any request, and the merge is done in that.
        let _ = server.try_send("GET", "/operations/unused", &[], "");
        eventually("the fault strikes, or the merge ends", || {
            disk.has_struck() || disk.is_merged()
        });
        let has_struck = disk.has_struck();
        server.kill();
        disk.mend();
        disk.cut_power(&mut rng);

        let server = disk.serve();
        server.post_without_key("/batch", json!({"operations": some})).ok();
        assert_eq!(server.balance("u"), (KEYS_PER_RUN * RUNS) as i64);
        disk.assert_sound();
        has_struck
    });
}

impl Disk {
    /// This reader must not checkpoint, because the shim would not see it.
    fn is_merged(&self) -> bool {
        let read_only = rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY;
        let reader = rusqlite::Connection::open_with_flags(&self.database.location, read_only);
        let runs = reader.unwrap().query_row("SELECT count(*) FROM key_runs", [], |row| row.get(0));
        runs.ok() == Some(1)
    }
}
