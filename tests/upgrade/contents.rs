//! The fixtures hold what the other tests rely on them to hold.

use crate::{
    fixture::{Fixture, test_each_fixture},
    rows::{format_of, rows, tables},
};

const LATE_WALLETS: &str =
    "SELECT count(*) FROM wallets w JOIN balances b USING (id) WHERE w.balance <> b.balance";
const UNINDEXED_KEYS: &str =
    "SELECT count(*) FROM idempotency_keys WHERE id NOT IN (SELECT key_id FROM key_index)";
const UNSEALED_ROWS: &str =
    "SELECT count(*) FROM journal WHERE id > (SELECT max(last_id) FROM seals)";

test_each_fixture!(it_is_format_1_with_every_kind_of_row);

fn it_is_format_1_with_every_kind_of_row(fixture: Fixture) {
    let database = fixture.load();
    assert_eq!(format_of(&database), 1);
    for table in tables(&database) {
        assert!(database.number(&format!("SELECT count(*) FROM {table}")) > 0, "{table} is empty");
    }
    for (table, column, values) in [
        (
            "journal",
            "kind",
            "capture charge expiry order refund reinstatement reversal topup transfer withdraw",
        ),
        ("journal", "currency", "COIN IDR KWD USD"),
        ("holds", "status", "captured expired held released"),
        ("jobs", "status", "failed parked succeeded"),
        ("idempotency_keys", "owner", " import user:ana user:budi"),
        ("idempotency_keys", "status", "200 201 202 402 404 409"),
        ("gateway_notifications", "gateway", "midtrans stripe xendit"),
        ("gateway_notifications", "status", "applied dismissed unapplied"),
        (
            "gateway_notifications",
            "claim",
            "chargeback chargeback_won paid refund refund_failed refund_total unconfirmed voided",
        ),
        ("webhook_deliveries", "status", "delivered failed pending"),
        ("events", "topic", "anomaly hold intent job notification order wallet"),
        ("api_keys", "scope", "admin read write"),
    ] {
        let found = rows(&database, &format!("SELECT DISTINCT {column} FROM {table} ORDER BY 1"));
        assert_eq!(found.join(" "), values);
    }
}

#[test]
fn only_the_killed_server_left_work_undone() {
    let (killed, stopped) = (Fixture::Killed.load(), Fixture::Stopped.load());
    for (undone, count) in [(LATE_WALLETS, 3), (UNINDEXED_KEYS, 12), (UNSEALED_ROWS, 12)] {
        assert_eq!((killed.number(undone), stopped.number(undone)), (count, 0), "{undone}");
    }
}

#[test]
fn the_killed_servers_last_batch_is_only_in_its_log() {
    let (whole, bare) = (Fixture::Killed.load(), Fixture::Killed.load());
    std::fs::remove_file(bare.file("sekali.db-wal")).unwrap();
    let movements = "SELECT count(*) FROM journal";
    assert_eq!(whole.number(movements) - bare.number(movements), 12);
}
