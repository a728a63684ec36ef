//! A full disk and I/O errors, at each call that a commit, a recovery or a checkpoint makes.

use fastrand::Rng;
use rusqlite::config::DbConfig;
use serde_json::json;

use crate::{
    disk::{Disk, Fault},
    harness::Server,
    load::{self, Request, Witness},
    services::{eventually, seeded, setting},
};

struct Trial {
    disk: Disk,
    server: Server,
    witness: Witness,
    rng: Rng,
}

impl Trial {
    fn new() -> Self {
        let disk = Disk::new();
        let server = disk.serve();
        Self { witness: Witness::set_up(&server), disk, server, rng: seeded() }
    }

    /// Touches wallets, the journal, holds, stock, orders, events and keys, and cannot be refused.
    fn batch(&mut self) -> Request {
        let order = load::checkout(&mut self.rng);
        let user = &order["user_id"];
        let operations = [
            json!({"type": "topup", "user_id": user, "amount": 500}),
            json!({"type": "stock", "product_id": order["items"][0]["product_id"], "delta": 2}),
            json!({"type": "hold", "user_id": user, "amount": 10}),
            order.clone(),
            load::topup(&mut self.rng),
        ];
        Request::new(operations, false)
    }

    fn commit(&mut self) {
        let attempt = self.batch().attempt(&self.server);
        self.witness.settle(&self.server, vec![attempt]);
    }

    /// Whatever has been acknowledged by now must outlast a power cut.
    fn assert_durable(&mut self) {
        self.server.kill();
        self.disk.cut_power_keeping(|| false);
        self.server = self.disk.serve();
        self.witness.replay_everything(&self.server);
        self.witness.check_totals(&self.server);
        self.disk.assert_sound();
    }

    /// Another program that has the database open, and writes nothing.
    fn bystander(&self) -> rusqlite::Connection {
        let reader = rusqlite::Connection::open(&self.disk.database.location).unwrap();
        reader.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        reader.execute_batch("SELECT count(*) FROM journal").unwrap();
        reader
    }

    fn await_checkpoint(&mut self) {
        let path = self.disk.database.location.clone();
        let modified = || std::fs::metadata(&path).unwrap().modified().unwrap();
        let (before, topup) = (modified(), Request::new([load::topup(&mut self.rng)], false));
        let attempt = topup.attempt(&self.server);
        self.witness.settle(&self.server, vec![attempt]);
        eventually("the idle server checkpoints", || modified() > before);
    }

    fn expect_the_server_to_stop(&mut self) {
        eventually("the server stops", || self.server.log().contains("recovery will settle it"));
        assert_eq!(self.server.wait().code(), Some(1));
    }

    /// Returns false if the commit has fewer calls.
    fn fail_a_commit(&mut self, fault: Fault, call: u64) -> bool {
        self.commit();
        self.disk.arm(fault, call);
        let attempt = self.batch().attempt(&self.server);
        let struck = self.disk.has_struck();
        if fault != Fault::Full && self.disk.struck_a_sync() {
            self.expect_the_server_to_stop();
            self.server = self.disk.serve();
        } else if attempt.1.is_none() {
            // Reads go on, and show no part of the batch.
            self.witness.check_totals(&self.server);
            self.disk.mend();
            // A cache that kept anything of the failed batch would write it now.
            self.commit();
        }
        self.disk.mend();
        self.witness.settle(&self.server, vec![attempt]);
        self.commit();
        self.assert_durable();
        struck
    }

    /// Returns false if recovery, a commit and a checkpoint together have fewer calls.
    fn fail_a_restart(&mut self, fault: Fault, call: u64) -> bool {
        self.commit();
        self.server.kill();
        self.disk.arm(fault, call);
        let run = self.disk.open_and_close();
        self.disk.mend();
        assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
        self.server = self.disk.serve();
        self.commit();
        self.assert_durable();
        if run.code == Some(0) {
            self.server.with_secret(run.stdout.trim()).get("/whoami").ok();
        }
        self.disk.has_struck()
    }
}

fn at_each_call(what: &str, faults: &[Fault], strike: fn(&mut Trial, Fault, u64) -> bool) {
    for &fault in faults {
        let stride = if fault == Fault::SyncFails { 1 } else { setting("STRIDE", 13) };
        let mut trial = Trial::new();
        let calls = (1..).step_by(stride as usize);
        let points = calls.take_while(|call| strike(&mut trial, fault, *call)).count();
        assert!(points > 0, "the shim saw no call");
        println!("{what}: {fault:?} at {points} points");
    }
}

const FAULTS: &[Fault] = &[Fault::Full, Fault::Fails, Fault::FailsLate, Fault::SyncFails];

#[test]
fn a_commit_that_fails_anywhere_is_all_or_nothing() {
    at_each_call("commit", FAULTS, Trial::fail_a_commit);
}

#[test]
fn a_restart_that_fails_anywhere_loses_nothing() {
    at_each_call("restart", FAULTS, Trial::fail_a_restart);
}

#[test]
fn a_full_disk_shows_in_readiness_until_there_is_space() {
    let mut trial = Trial::new();
    trial.disk.arm(Fault::Full, 1);
    let refused = trial.server.post("/topup", json!({"user_id": "u0", "amount": 1}));
    refused.problem(503, "unavailable");
    assert!(refused.header("Retry-After").is_some());
    trial.server.get("/readyz").problem(503, "unavailable");
    trial.disk.mend();
    trial.commit();
    eventually("the server is ready", || trial.server.get("/readyz").status == 200);
}

/// A checkpoint that a reader cuts short is not synced. If the sync of the next one fails, SQLite
/// retries only that one's pages, and then writes over the log. It remembers while any program has the file open.
#[test]
fn a_failed_sync_in_a_checkpoint_loses_nothing() {
    let mut trial = Trial::new();
    let reader = trial.bystander();
    trial.commit();
    reader.execute_batch("BEGIN; SELECT count(*) FROM journal").unwrap();
    trial.await_checkpoint();
    reader.execute_batch("COMMIT").unwrap();
    trial.disk.arm(Fault::CheckpointFails, 1);
    trial.await_checkpoint();

    trial.expect_the_server_to_stop();
    trial.server = trial.disk.serve();
    trial.await_checkpoint();
    drop(reader);
    trial.assert_durable();
}

/// Under load another thread copies the log. A reader stops it short here, so the sync is sekali's own.
#[test]
fn a_failed_sync_beside_the_writer_loses_nothing() {
    let mut trial = Trial::new();
    let reader = trial.bystander();
    trial.commit();
    reader.execute_batch("BEGIN; SELECT count(*) FROM journal").unwrap();
    trial.disk.arm(Fault::CheckpointFails, 1);
    let metadata = json!({"padding": "x".repeat(3_000)});
    let large = |_| json!({"type": "topup", "user_id": "u0", "amount": 1, "metadata": metadata});
    let attempt = Request::new((0..700).map(large), false).attempt(&trial.server);
    eventually("the copy is synced", || trial.disk.has_struck());
    reader.execute_batch("COMMIT").unwrap();

    trial.expect_the_server_to_stop();
    trial.server = trial.disk.serve();
    trial.witness.settle(&trial.server, vec![attempt]);
    trial.commit();
    drop(reader);
    trial.assert_durable();
}

/// Whoever opens the database first recovers it, and so may show a commit that is not on the disk.
#[test]
fn a_commit_that_another_program_recovered_is_stored_before_it_is_replayed() {
    for fault in [Fault::DiesInSync, Fault::SyncFails] {
        let mut trial = Trial::new();
        trial.disk.arm(fault, 1);
        let attempt = trial.batch().attempt(&trial.server);
        trial.server.wait();

        let bystander = trial.bystander();
        trial.server = trial.disk.serve();
        trial.witness.settle(&trial.server, vec![attempt]);
        drop(bystander);
        trial.assert_durable();
    }
}
