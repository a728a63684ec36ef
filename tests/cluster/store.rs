//! Steps two writers by hand, to force the orders that load reaches only by chance.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::SeqCst},
    },
    thread,
};

use sekali::{
    engine::keys::{self, NewKey},
    ledger::{Account, Book, Needs, Operation, Policy, Timestamp, Wallet, operations},
    store::{self, Error, Key, Options, Scope, Store, StoredAnswer, Writer},
};
use serde_json::json;

use crate::{await_sessions, harness::*, services::eventually, top_up};

fn open(database: &Database, clock: Option<store::Clock>) -> Arc<dyn Store> {
    store::open(&database.location, Options { create: true, currency: None, clock }).unwrap()
}

fn load(writer: &mut dyn Writer, user: &str, keys: &[&Key]) -> (Book, Vec<Option<StoredAnswer>>) {
    let policy = Policy { default_currency: "IDR".parse().unwrap(), stock_drop_alert: 100 };
    let mut needs = Needs::new(policy.default_currency);
    needs.wallet(&user.parse().unwrap(), None);
    writer.load(policy, &needs, keys).unwrap()
}

/// A batch with one top-up, decided and not yet committed.
fn credit(writer: &mut dyn Writer, user: &str) -> Book {
    let (mut book, _) = load(writer, user, &[]);
    let topup: operations::Topup =
        serde_json::from_value(json!({"user_id": user, "amount": 5})).unwrap();
    Operation::from(topup).rule().decide(&mut book).unwrap();
    book
}

fn commit_credit(writer: &mut dyn Writer, user: &str) -> (i64, Timestamp) {
    let book = credit(writer, user);
    let movement = (book.journal[0].id.0, book.now);
    writer.commit(book, &Default::default()).map(|()| movement).unwrap()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_horizon_waits_for_a_slower_batch_and_for_nothing_else() {
    let database = Database::postgres();
    let store = open(&database, None);
    let (mut slow, mut quick) = (store.writer().unwrap(), store.writer().unwrap());
    let mut unrelated = database.postgres_client();
    unrelated
        .batch_execute("BEGIN; CREATE TABLE report (id int); SELECT pg_advisory_xact_lock(7)")
        .unwrap();

    let early = credit(&mut *slow, "ana");
    let (later, _) = commit_credit(&mut *quick, "budi");
    assert!(early.journal[0].id.0 < later);
    thread::scope(|scope| {
        let follower = scope.spawn(|| {
            let horizon = store.horizon().unwrap();
            database.number(&format!("SELECT count(*) FROM journal WHERE id <= {horizon}"))
        });
        await_sessions(&database, 1, "wait_event = 'advisory'");
        commit_credit(&mut *quick, "budi");
        slow.commit(early, &Default::default()).unwrap();
        assert_eq!(follower.join().unwrap(), 2);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_batch_that_waited_for_its_wallet_has_later_ids_and_times() {
    let database = Database::postgres();
    let time = Arc::new(AtomicI64::new(5_000));
    let clock = time.clone();
    let store = open(&database, Some(Arc::new(move || Timestamp(clock.load(SeqCst)))));
    let (mut first, mut second) = (store.writer().unwrap(), store.writer().unwrap());
    commit_credit(&mut *first, "ana");
    let mut obstacle = database.postgres_client();
    obstacle.batch_execute("BEGIN; SELECT FROM wallets FOR UPDATE").unwrap();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| commit_credit(&mut *second, "ana"));
        await_sessions(&database, 1, "wait_event = 'transactionid'");
        time.store(9_000, SeqCst);
        let (overtaker, _) = commit_credit(&mut *first, "budi");
        time.store(1_000, SeqCst);
        obstacle.batch_execute("COMMIT").unwrap();
        let (id, at) = waiting.join().unwrap();
        assert_eq!((id > overtaker, at), (true, Timestamp(9_000)));
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_batch_that_cannot_be_written_whole_writes_nothing() {
    let database = Database::postgres();
    let store = open(&database, None);
    let (mut writer, mut rival) = (store.writer().unwrap(), store.writer().unwrap());

    let second_creator = credit(&mut *writer, "ana");
    commit_credit(&mut *rival, "ana");
    assert!(matches!(writer.commit(second_creator, &Default::default()), Err(Error::Conflict(_))));
    writer.rollback();

    let mut past_its_block = credit(&mut *writer, "ana");
    past_its_block.next_id += 1 << 20;
    assert!(matches!(writer.commit(past_its_block, &Default::default()), Err(Error::Rejected(_))));
    writer.rollback();

    let mut with_a_ghost = credit(&mut *writer, "ana");
    let ghost = Account(i64::MAX);
    with_a_ghost.wallets.load(Wallet::new(
        ghost,
        ("ghost".parse().unwrap(), store.default_currency()),
        store.now(),
    ));
    with_a_ghost.account_mut(ghost).balance = 1;
    assert!(
        writer
            .commit(with_a_ghost, &Default::default())
            .unwrap_err()
            .to_string()
            .contains("vanished")
    );
    writer.rollback();

    commit_credit(&mut *writer, "ana");
    assert_eq!(database.number("SELECT balance FROM wallets"), 10);
    database.run(&["audit"]).ok();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_expired_refusal_frees_its_key_and_is_purged() {
    let database = Database::postgres();
    let node = Server::on(&database, &[]);
    let charge = |key| node.post_with_key("/charge", key, json!({"user_id": "ana", "amount": 30}));
    ["again", "stale", "fresh"].into_iter().for_each(|key| drop(charge(key).expect(404)));
    top_up(&node, "first").ok();
    database.execute("UPDATE idempotency_keys SET expires_at = 1 WHERE key IN ('again', 'stale')");
    assert_eq!(charge("again").ok()["new_balance"], 70);
    assert!(charge("again").is_replay());

    assert!(!open(&database, None).writer().unwrap().forget_refusals().unwrap());
    assert_eq!(database.number("SELECT count(*) FROM idempotency_keys"), 3);
    charge("fresh").expect(404);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn chores_take_turns_and_hold_up_no_other_nodes_money() {
    let database = Database::postgres();
    let store = open(&database, None);
    let mut seen = None;
    thread::scope(|scope| {
        let mut second = Some(|| {
            store
                .writer()
                .unwrap()
                .transact(&mut |db| db.api_keys().map(|it| seen = Some(it.len())))
                .unwrap()
        });
        let mut first = |db: &mut store::Db| {
            scope.spawn(second.take().unwrap());
            await_sessions(&database, 1, "wait_event = 'advisory'");
            commit_credit(&mut *store.writer()?, "ana");
            keys::create(db, &NewKey::plain(Scope::Admin, None))?.unwrap();
            Ok(())
        };
        store.writer().unwrap().transact(&mut first).unwrap();
    });
    assert_eq!(seen, Some(1));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn plans_made_for_tiny_tables_read_no_more_as_they_grow() {
    let database = Database::postgres();
    let mut node = Server::on(&database, &[]);
    top_up(&node, "first").ok();
    database.execute(
        "ALTER TABLE wallets SET (autovacuum_enabled = off); ALTER TABLE idempotency_keys SET (autovacuum_enabled = off); ANALYZE",
    );
    (0..10).for_each(|_| drop(node.topup("ana", 1)));
    node.batch((0..2_000).map(|user| json!({"type": "topup", "user_id": user, "amount": 1}))).ok();
    (0..50).for_each(|_| drop(node.topup("ana", 1)));

    // A session reports its counts as it ends.
    node.kill();
    let total = |column: &str| {
        database.number(&format!("SELECT sum({column}) FROM pg_stat_user_tables WHERE relname IN ('wallets', 'idempotency_keys')"))
    };
    eventually("the counts are in", || total("n_tup_upd") == 60);
    let read = total("seq_tup_read + idx_tup_fetch");
    assert!(read < 10_000, "{read} rows were read");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_read_leaves_no_transaction_open() {
    let database = Database::postgres();
    let store = open(&database, None);
    store.read(|db| db.currencies()).unwrap();
    await_sessions(&database, 1, "state = 'idle' AND query = 'ROLLBACK'");
}
