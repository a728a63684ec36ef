//! Behind a connection pooler.

use serde_json::json;

use crate::{harness::*, pgbouncer::PgBouncer, services::postgres::Postgres};

/// Leaves this many idle sessions in the pool.
fn warm(pool: &Database, sessions: usize) {
    let mut clients: Vec<_> = (0..sessions).map(|_| pool.postgres_client()).collect();
    for sql in ["BEGIN", "COMMIT"] {
        for client in &mut clients {
            client.batch_execute(sql).unwrap();
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_pool_that_shares_sessions_is_refused_and_left_as_it_was() {
    let postgres = Postgres::start();
    for (settings, idle_sessions) in [
        ("pool_mode = transaction", 0),
        ("pool_mode = transaction", 1),
        ("pool_mode = transaction", 5),
        ("pool_mode = transaction\ndefault_pool_size = 1", 1),
        ("pool_mode = transaction\nserver_round_robin = 1", 1),
        ("pool_mode = transaction\nserver_round_robin = 1", 2),
        ("pool_mode = transaction\nserver_round_robin = 1", 3),
        ("pool_mode = statement", 0),
    ] {
        let bouncer = PgBouncer::start(&postgres, settings);
        let pool = Database::at(&bouncer.url);
        warm(&pool, idle_sessions);
        pool.run(&["audit"]).fails_with("pool_mode=session");
        pool.run(&["serve", "--listen", "127.0.0.1:0"]).fails_with("pool_mode=session");

        let traces =
            "SELECT FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
            UNION ALL SELECT FROM pg_prepared_statements";
        let answer = pool.postgres_client().simple_query(traces).unwrap();
        let is_row = |it: &_| matches!(it, postgres::SimpleQueryMessage::Row(_));
        assert!(!answer.iter().any(is_row), "{settings}");
    }
    assert_eq!(postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_pool_of_whole_sessions_serves_two_nodes() {
    let postgres = Postgres::start();
    let bouncer = PgBouncer::start(&postgres, "pool_mode = session\ndefault_pool_size = 30");
    let pool = Database::at(&bouncer.url);
    warm(&pool, 1);
    let nodes = [Server::on(&pool, &[]), Server::on(&pool, &[])];
    at_once(8, |thread| {
        let node = &nodes[thread % 2];
        for _ in 0..25 {
            node.post("/topup", json!({"user_id": "ana", "amount": 1})).ok();
            node.get("/wallets/ana").ok();
        }
    });
    assert_eq!(nodes[0].balance("ana"), 200);
    nodes[1].assert_sound();
}
