//! Pins the hash of the journal's chain.

use crate::{
    fixture::{Fixture, await_seals, stop_cleanly, test_each_store},
    harness::{Database, Server},
    rows::rows,
};

const ROW_OF_FORMAT_1: &str = "
    INSERT INTO wallets (id, user_id, currency, created_at, balance, held, promotional, debt,
        overdraft_limit, frozen, version, last_entry, entries, unmarked_kinds)
    VALUES (101, 'ana é', 'IDR', 1700000000000, 300, 0, 0, 0, 0, 0, 1, 106, 4, 25),
           (102, 'budi', 'IDR', 1700000000000, 200, 0, 0, 0, 0, 0, 1, 106, 3, 24);
    INSERT INTO journal (id, at, kind, currency, amount, from_account, from_balance, from_previous,
        to_account, to_balance, to_previous, parent_id, portions, reference, metadata)
    VALUES (103, 1700000000001, 'topup', 'IDR', 500, -1, NULL, NULL, 101, 500, NULL, NULL, '[]', 'nota é', '{}')";
/// What the released binary stored for that row.
const DIGEST_OF_FORMAT_1: &str = "2b38052c5564ca8cedb92041c4a98ade86d5f64b6a5dec8b0d42766cc194235d";

/// All of the new columns, then one text in two different columns, and an empty one.
const ROWS_OF_FORMAT_2: &str = "
    INSERT INTO journal (id, at, kind, currency, amount, from_account, from_balance, from_previous,
        to_account, to_balance, to_previous, parent_id, key_id, actor, idempotency_key, source)
    VALUES (104, 1700000000002, 'transfer', 'IDR', 300, 101, 200, 103, 102, 300, NULL, NULL, 'key_env', 'kasir é', 'pay-1', 'cash'),
           (105, 1700000000003, 'refund', 'IDR', 50, 102, 250, 104, 101, 250, 104, 104, NULL, 'x', NULL, NULL),
           (106, 1700000000004, 'refund', 'IDR', 50, 102, 200, 105, 101, 300, 105, 104, NULL, NULL, 'x', '')";
/// Worked out by a separate program, from the encoding that `extend_chain` describes.
const DIGEST_OF_FORMAT_2: &str = "975e37d38f6803f7b8309b67cbf8613d14fde4fed78edc11b95b8aed39d7ac7c";

test_each_store!(fixed_rows_have_fixed_digests, every_column_of_an_old_row_is_sealed);

/// Returns the head of the chain once a server has sealed the rows.
fn seal(database: &Database, inserts: &str) -> String {
    database.execute(inserts);
    let server = Server::on(database, &[]);
    await_seals(database);
    stop_cleanly(server);
    rows(database, "SELECT digest FROM seals ORDER BY last_id DESC").remove(0).replace("\\x", "")
}

fn fixed_rows_have_fixed_digests(fixture: Fixture) {
    let database = fixture.empty();
    stop_cleanly(Server::on(&database, &[]));
    if !database.is_postgres() {
        database.execute("UPDATE writer_state SET next_id = 200, wallets_written_through = 199");
    }
    assert_eq!(seal(&database, ROW_OF_FORMAT_1), DIGEST_OF_FORMAT_1);
    assert_eq!(seal(&database, ROWS_OF_FORMAT_2), DIGEST_OF_FORMAT_2);
}

/// The audit accepts the released binary's seals only if it hashes as that did. This shows that it looks.
fn every_column_of_an_old_row_is_sealed(fixture: Fixture) {
    let database = fixture.load();
    // This upgrades it, which adds the last four columns below.
    database.run(&["keys", "create", "--scope", "read"]).ok();
    let id = database
        .number("SELECT min(id) FROM journal WHERE kind = 'refund' AND metadata IS NOT NULL");
    let change =
        |edit: &str| database.tamper(&format!("UPDATE journal SET {edit} WHERE id = {id}"));
    let assert_caught = |what: &str| {
        let printed = database.run(&["audit"]).fails_with("FAULT").stdout;
        let names_it =
            |line: &str| line.contains(&format!("txn_{id:016x}")) && line.contains("seal");
        assert!(printed.lines().any(names_it), "after a change of {what}: {printed}");
    };
    let numbers = "at amount from_account from_balance from_previous to_account to_balance to_previous parent_id";
    for column in numbers.split(' ') {
        change(&format!("{column} = {column} + 100000"));
        assert_caught(column);
        change(&format!("{column} = {column} - 100000"));
    }
    for (column, other) in [
        ("kind", "transfer"),
        ("currency", "USD"),
        ("portions", "[]"),
        ("reference", "x"),
        ("metadata", "{}"),
        ("key_id", "key_env"),
        ("actor", "x"),
        ("idempotency_key", "x"),
        ("source", "cash"),
    ] {
        let sql = format!(
            "SELECT coalesce('''' || {column} || '''', 'NULL') FROM journal WHERE id = {id}"
        );
        let literal = rows(&database, &sql).remove(0);
        change(&format!("{column} = '{other}'"));
        assert_caught(column);
        change(&format!("{column} = {literal}"));
    }
    assert_eq!(database.run(&["audit"]).ok(), fixture.audit());
}
