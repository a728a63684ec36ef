use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use crate::{
    await_sessions,
    harness::*,
    services::{eventually, postgres::Postgres},
    top_up,
    traffic::Cluster,
};

#[test]
#[ignore = "needs PostgreSQL"]
fn three_nodes_outlive_a_killed_node_and_two_crashes_of_postgresql() {
    // With these settings, a crash loses the last commits of any session that accepts them.
    let mut postgres = Postgres::start_with(&["synchronous_commit=off", "wal_writer_delay=10s"]);
    Cluster::endure(&postgres.url(), |cluster| {
        postgres.restart();
        cluster.carry_on();
        cluster.kill_and_replace_node(1);
        postgres.restart();
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_outage_is_a_503_and_an_idle_node_never_notices_a_restart() {
    let mut postgres = Postgres::start();
    let node = Server::on(&Database::at(&postgres.url()), &[]);
    top_up(&node, "first").ok();
    at_once(8, |_| assert_eq!(node.balance("ana"), 100));

    postgres.restart();
    top_up(&node, "second").ok();
    at_once(8, |_| assert_eq!(node.balance("ana"), 200));

    postgres.kill();
    top_up(&node, "third").problem(503, "unavailable");
    node.get("/readyz").problem(503, "unavailable");
    postgres.restart();
    assert!(!top_up(&node, "third").is_replay());
    eventually("the node is ready", || node.get("/readyz").status == 200);
    assert_eq!(node.balance("ana"), 300);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_frozen_server_is_a_503() {
    let mut postgres = Postgres::start();
    let node = Server::on(&Database::at(&postgres.url()), &[]);
    top_up(&node, "first").ok();
    node.wallet("ana");
    postgres.freeze();
    let answers =
        at_once(
            2,
            |turn| if turn == 0 { top_up(&node, "second") } else { node.get("/wallets/ana") },
        );
    assert_eq!(count_status(&answers, 503), 2);
    postgres.thaw();
    eventually("the retry is taken", || top_up(&node, "second").status == 200);
    assert_eq!(node.balance("ana"), 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_frozen_node_loses_its_locks() {
    let database = Database::postgres();
    let (frozen, healthy) = (Server::on(&database, &[]), Server::on(&database, &[]));
    top_up(&frozen, "first").ok();
    let mut obstacle = database.postgres_client();
    obstacle.batch_execute("BEGIN; SELECT FROM wallets FOR UPDATE").unwrap();
    thread::scope(|scope| {
        let stuck = scope.spawn(|| top_up(&frozen, "second"));
        await_sessions(&database, 1, "wait_event = 'transactionid'");
        frozen.signal("STOP");
        obstacle.batch_execute("COMMIT").unwrap();
        await_sessions(&database, 1, "state = 'idle in transaction' AND backend_xid IS NOT NULL");
        let overtaking = top_up(&healthy, "second");
        frozen.signal("CONT");
        assert_eq!((overtaking.status, overtaking.is_replay()), (200, false));
        stuck.join().unwrap().problem(503, "unavailable");
    });
    assert!(top_up(&frozen, "second").is_replay());
    assert_eq!(healthy.balance("ana"), 200);
}

/// Relays connections to a port. The first that carries `key` is cut in place of its next commit's answer.
fn lossy_relay(port: u16, key: &'static str) -> u16 {
    fn pump(mut from: &TcpStream, mut to: &TcpStream, word: &str, mut cut: impl FnMut() -> bool) {
        let mut buffer = [0; 65_536];
        while let Ok(size @ 1..) = from.read(&mut buffer) {
            let heard = String::from_utf8_lossy(&buffer[..size]).contains(word);
            if (heard && cut()) || to.write_all(&buffer[..size]).is_err() {
                break;
            }
        }
        let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (relay, armed) = (listener.local_addr().unwrap().port(), Arc::new(AtomicBool::new(true)));
    thread::spawn(move || {
        for node in listener.incoming().flatten() {
            let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            let (armed, doomed) = (armed.clone(), AtomicBool::new(false));
            thread::spawn(move || {
                thread::scope(|scope| {
                    scope.spawn(|| pump(&server, &node, "COMMIT", || doomed.load(SeqCst)));
                    pump(&node, &server, key, || {
                        doomed.fetch_or(armed.swap(false, SeqCst), SeqCst);
                        false
                    });
                })
            });
        }
    });
    relay
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lost_acknowledgement_is_a_503_and_the_retry_finds_the_commit() {
    let postgres = Postgres::start();
    let relay = lossy_relay(postgres.port, "unlucky");
    let url = postgres.url().replace(&postgres.port.to_string(), &relay.to_string());
    let node = Server::on(&Database::at(&url), &[]);
    top_up(&node, "unlucky").problem(503, "unavailable");
    assert_eq!(postgres.sql("SELECT balance FROM balances"), "100");
    let retry = top_up(&node, "unlucky");
    assert_eq!((retry.is_replay(), &retry.ok()["new_balance"]), (true, &100.into()));
    assert_eq!(postgres.sql("SELECT count(*) FROM movements"), "1");
}
