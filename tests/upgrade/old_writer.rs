//! A server of format 1 that is still running cannot write once the database is upgraded.
//!
//! It checks the format only as it connects. These are its transactions, with values in place of parameters.

use std::collections::HashMap;

use crate::{
    clock::serve,
    fixture::{Fixture, stop_cleanly, test_each_store},
    harness::Database,
    history::assert_same_rows,
    services::eventually,
};

const SQLITE_BEGINS: &[&str] = &["BEGIN IMMEDIATE", "SELECT next_id, clock FROM writer_state"];
const SQLITE_SAVES_STATE: &str = "UPDATE writer_state SET next_id = 1000000001, clock = 4102444900000, wallets_written_through = 1000000000";
const POSTGRES_BEGINS_BATCH: &[&str] = &[
    "BEGIN",
    "SELECT id, balance FROM wallets WHERE user_id = 'Ana' AND currency = 'IDR' FOR NO KEY UPDATE",
    "SELECT pg_advisory_xact_lock(
        ('id_blocks'::regclass::oid::bigint << 32) | (pg_current_xact_id()::text::bigint & 4294967295))",
    "SELECT nextval('id_blocks'), floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint,
        (SELECT at FROM journal ORDER BY id DESC LIMIT 1)",
];
const POSTGRES_BEGINS_CHORE: &[&str] =
    &["BEGIN", "SELECT pg_advisory_xact_lock('id_blocks'::regclass::oid::int, 1)"];

// `(SELECT digest FROM seals …)` is a blob that both stores accept.
const TOPUP: &[&str] = &[
    "INSERT INTO journal (id, at, kind, currency, amount, from_account, from_balance, from_previous,
         to_account, to_balance, to_previous, parent_id, portions, reference, metadata)
     SELECT 1000000000, 4102444900000, 'topup', currency, 5, -1, NULL, NULL, id, balance + 5, last_entry, NULL, NULL, NULL, NULL
     FROM wallets WHERE user_id = 'Ana'",
    "UPDATE wallets SET balance = balance + 5, last_entry = 1000000000, entries = entries + 1 WHERE user_id = 'Ana'",
];
/// Operations that leave the journal alone.
const FREEZE: &[&str] =
    &["UPDATE wallets SET frozen = 1, version = version + 1 WHERE user_id = 'Ana'"];
const REFUSAL: &[&str] = &[
    "INSERT INTO idempotency_keys (id, owner, key, fingerprint, status, response, expires_at)
     VALUES (1000000000, '', 'late', (SELECT digest FROM seals WHERE after_id = 0), 402, '{}', 4102531300000)",
];
const NEW_KEY: &[&str] = &["INSERT INTO api_keys (id, digest, scope, name, created_at, revoked_at)
     VALUES ('key_000000000000', (SELECT digest FROM seals WHERE after_id = 0), 'admin', NULL, 4102444900000, NULL)"];
const REVOCATION: &[&str] =
    &["UPDATE api_keys SET revoked_at = coalesce(revoked_at, 4102444900000) WHERE name = 'owner'"];
const TOKEN: &[&str] = &["INSERT INTO user_tokens (digest, user_id, issuer, expires_at)
     SELECT digest, 'ana', digest, 4102448500000 FROM seals WHERE after_id = 0"];
const SEAL: &[&str] = &[
    "INSERT INTO seals (last_id, after_id, at, digest, links)
     SELECT 1000000000, last_id, at, digest, links FROM seals WHERE last_id = (SELECT max(last_id) FROM seals)
     ON CONFLICT DO NOTHING",
    "DELETE FROM account_totals",
];
const WEBHOOK: &[&str] =
    &["UPDATE webhooks SET after_id = 1000000000, last_delivery = last_delivery + 32"];

/// Each transaction's statements, up to its `COMMIT`.
fn transactions(database: &Database) -> Vec<Vec<&'static str>> {
    let mut all = Vec::new();
    for batch in [TOPUP, FREEZE, REFUSAL] {
        if database.is_postgres() {
            all.push([POSTGRES_BEGINS_BATCH, batch].concat());
        } else {
            all.push([SQLITE_BEGINS, batch, &[SQLITE_SAVES_STATE]].concat());
        }
    }
    for chore in [NEW_KEY, REVOCATION, TOKEN, SEAL, WEBHOOK] {
        let begins = if database.is_postgres() { POSTGRES_BEGINS_CHORE } else { SQLITE_BEGINS };
        all.push([begins, chore].concat());
    }
    all
}

/// A connection that keeps its prepared statements, as the server's does.
enum OldWriter {
    Sqlite(rusqlite::Connection),
    Postgres(Box<postgres::Client>, HashMap<&'static str, postgres::Statement>),
}

impl OldWriter {
    fn connect(database: &Database) -> Self {
        if database.is_postgres() {
            return Self::Postgres(database.postgres_client().into(), HashMap::new());
        }
        let connection = rusqlite::Connection::open(&database.location).unwrap();
        connection.set_prepared_statement_cache_capacity(128);
        Self::Sqlite(connection)
    }

    fn run(&mut self, statements: &[&'static str]) -> anyhow::Result<()> {
        for sql in statements {
            match self {
                Self::Sqlite(connection) => {
                    connection.prepare_cached(sql)?.query([])?.next()?;
                }
                Self::Postgres(client, prepared) => {
                    if !prepared.contains_key(sql) {
                        prepared.insert(sql, client.prepare(sql)?);
                    }
                    client.execute(&prepared[sql], &[])?;
                }
            }
        }
        Ok(())
    }

    /// Runs the rest of a transaction, and returns whether it committed.
    fn finish(&mut self, statements: &[&'static str]) -> bool {
        let committed = self.run(statements).and_then(|()| self.run(&["COMMIT"])).is_ok();
        if !committed {
            let _ = self.run(&["ROLLBACK"]);
        }
        committed
    }
}

test_each_store!(needs faketime: it_cannot_write_after_the_upgrade);

fn it_cannot_write_after_the_upgrade(fixture: Fixture) {
    let database = fixture.load();
    let mut writer = OldWriter::connect(&database);
    for transaction in transactions(&database) {
        writer.run(&transaction).unwrap();
        writer.run(&["ROLLBACK"]).unwrap();
    }

    stop_cleanly(serve(&database));
    for transaction in transactions(&database) {
        assert!(!writer.finish(&transaction), "this committed: {transaction:#?}");
    }
    assert_same_rows(&database, &fixture.load());
}

/// SQLite has one writer at a time, so only PostgreSQL could upgrade in the middle of a batch.
#[test]
#[ignore = "needs PostgreSQL"]
fn a_batch_under_way_ends_before_the_upgrade_or_fails() {
    let waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    let batch = [POSTGRES_BEGINS_BATCH, TOPUP].concat();
    for done in 1..=batch.len() {
        let (begun, rest) = batch.split_at(done);
        let database = Fixture::Postgres.load();
        let mut writer = OldWriter::connect(&database);
        writer.run(&batch).unwrap();
        writer.run(&["ROLLBACK"]).unwrap();
        writer.run(begun).unwrap();

        std::thread::scope(|scope| {
            let starting = scope.spawn(|| serve(&database));
            eventually("the upgrade ends or waits", || {
                starting.is_finished() || database.number(waiting) > 0
            });
            let is_upgraded = starting.is_finished();
            let committed = writer.finish(rest);
            assert_eq!(committed, !is_upgraded, "after {begun:#?}");
            let server = starting.join().unwrap();
            assert_eq!(server.balance("Ana"), if committed { 1_407 } else { 1_402 });
        });
    }
}
