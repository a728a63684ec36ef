use std::thread;

use serde_json::json;

use crate::{
    await_sessions,
    harness::*,
    services::{
        eventually, output_of,
        postgres::{Postgres, tool},
    },
    top_up,
    traffic::Cluster,
};

/// A primary and its synchronous standby.
fn replicated() -> (Postgres, Postgres) {
    let primary = Postgres::start_with(&["synchronous_standby_names=*"]);
    let standby = Postgres::start_from(&[], |data| {
        let options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--dbname"];
        output_of(tool("pg_basebackup").args(options).arg(primary.url()).arg("-D").arg(data));
    });
    eventually("the standby is synchronous", || {
        primary.sql("SELECT sync_state FROM pg_stat_replication") == "sync"
    });
    (primary, standby)
}

fn url_of(first: &Postgres, second: &Postgres) -> String {
    format!("postgres://postgres@127.0.0.1:{},127.0.0.1:{}/postgres", first.port, second.port)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn three_nodes_follow_the_promotion_of_a_synchronous_standby() {
    let (mut primary, standby) = replicated();
    Cluster::endure(&url_of(&standby, &primary), |cluster| {
        primary.kill();
        assert_eq!(standby.sql("SELECT pg_promote()"), "t");
        cluster.carry_on();
        cluster.kill_and_replace_node(0);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn neither_a_standby_nor_an_old_primary_is_trusted() {
    let (mut primary, standby) = replicated();
    let both = Database::at(&url_of(&primary, &standby));
    let node = Server::on(&both, &[]);
    top_up(&node, "before").ok();
    Database::at(&standby.url()).run(&["keys", "list"]).fails_with("does not allow writes");

    // A frozen host still accepts TCP connections, and is passed over all the same.
    primary.freeze();
    standby.sql("SELECT pg_promote()");
    eventually("the node fails over", || top_up(&node, "after").status == 200);

    primary.thaw();
    standby.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'sekali'");
    eventually("the node reconnects", || top_up(&node, "later").status == 200);
    at_once(8, |_| assert_eq!(node.balance("ana"), 300));
    assert_eq!(standby.sql("SELECT balance FROM balances"), "300");
    both.run(&["keys", "list"]).fails_with("Stop the old primary");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_answer_is_given_or_replayed_before_the_standby_has_it() {
    let (primary, mut standby) = replicated();
    let database = Database::at(&primary.url());
    let node = Server::on(&database, &[]);
    top_up(&node, "first").ok();
    standby.kill();

    // Cancelling the wait leaves the commit in force on the primary alone, and reports success.
    let cancel =
        "SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
    for attempt in ["the first try", "the replay"] {
        thread::scope(|scope| {
            let sending = scope.spawn(|| top_up(&node, "second"));
            eventually(attempt, || database.number(cancel) >= 0 && sending.is_finished());
            assert_eq!(sending.join().unwrap().status, 503, "{attempt}");
        });
        assert_eq!(primary.sql("SELECT balance FROM balances"), "200");
    }

    thread::scope(|scope| {
        let sending = scope.spawn(|| top_up(&node, "second"));
        await_sessions(&database, 1, "wait_event = 'SyncRep'");
        standby.restart();
        assert!(sending.join().unwrap().is_replay());
    });
    eventually("the standby shows it", || standby.sql("SELECT balance FROM balances") == "200");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn without_its_standby_a_node_answers_503_and_leaves_one_commit_waiting() {
    let (primary, mut standby) = replicated();
    let database = Database::at(&primary.url());
    let node = Server::on(&database, &[]);
    standby.kill();
    let pay =
        |user: &str| node.post_with_key("/topup", user, json!({"user_id": user, "amount": 1}));
    for user in ["ana", "budi", "citra"] {
        pay(user).problem(503, "unavailable");
    }
    assert_eq!(
        database.number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"),
        1
    );
    node.get("/wallets/ana").problem(404, "wallet_not_found");

    standby.restart();
    eventually("the first commit is found", || pay("ana").is_replay());
    assert_eq!((pay("budi").status, node.balance("ana")), (200, 1));
}
