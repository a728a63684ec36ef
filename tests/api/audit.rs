use serde_json::json;

use crate::{harness::*, services::eventually};

/// A stopped server's database with a little of everything, all sealed.
fn busy_database() -> Database {
    let mut server = Server::start();
    server.add_product("tea", 100, 10);
    (1..=4).for_each(|amount| drop(server.topup("u", amount * 1_000)));
    server
        .post("/topup", json!({"user_id": "u", "amount": 900, "expires_at": in_millis(3_600_000)}))
        .ok();
    server.post("/holds", json!({"user_id": "u", "amount": 50})).ok();
    let order = server.post("/products/tea/purchase", json!({"user_id": "u", "quantity": 2})).ok();
    server.post("/refund", json!({"transaction_id": order["transaction_id"], "amount": 20})).ok();
    eventually("all is sealed", || {
        server.database.run(&["audit"]).ok().contains("7 movements (7 sealed)")
    });
    server.signal("TERM");
    server.wait();
    server.database.clone()
}

#[test]
fn each_kind_of_drift_is_named() {
    let database = busy_database();
    for (table, column, fault) in [
        ("wallets", "balance", "wallet \"u\" (IDR) holds"),
        ("wallets", "held", "open holds"),
        ("credits", "remaining", "promotional credit of txn_"),
        ("products", "stock", "product \"tea\" has 9 in stock, but its history leaves 8"),
        ("order_lines", "price", "not paid in full"),
        ("order_lines", "restocked", "restocked units"),
        ("refunds", "refunded", "refunds of txn_"),
    ] {
        database.tamper(&format!("UPDATE {table} SET {column} = {column} + 1"));
        database.run(&["audit"]).fails_with(fault);
        database.tamper(&format!("UPDATE {table} SET {column} = {column} - 1"));
    }
    database.run(&["audit"]).ok();
}

#[test]
fn the_first_altered_missing_or_inserted_record_is_named() {
    let database = busy_database();
    let id = database.number("SELECT id FROM journal WHERE amount = 2000");
    let first_fault =
        || database.run(&["audit"]).fails_with("FAULT").stdout.lines().next().unwrap().to_owned();

    database.tamper("UPDATE journal SET reference = 'edited' WHERE amount >= 2000");
    assert_eq!(
        first_fault(),
        format!("FAULT: record txn_{id:016x} was altered after it was sealed")
    );
    database.tamper("UPDATE journal SET reference = NULL");
    database.tamper(&format!(
        "INSERT INTO journal (id, at, kind, currency, amount, from_account, to_account) VALUES ({}, 0, 'topup', 'IDR', 1, -1, -2)",
        id + 1
    ));
    assert_eq!(
        first_fault(),
        format!("FAULT: record txn_{:016x} was inserted into the sealed journal", id + 1)
    );
    database.tamper(&format!("DELETE FROM journal WHERE id IN ({id}, {id} + 1)"));
    assert_eq!(first_fault(), format!("FAULT: record txn_{id:016x} is missing from the journal"));
}

#[test]
fn a_digest_kept_elsewhere_exposes_a_resealed_history() {
    let database = busy_database();
    let kept = database.run(&["audit"]).ok().split_whitespace().last().unwrap().to_owned();
    let reseal = |movements: usize| {
        let server = Server::on(&database, &[]);
        server.topup("u", 1);
        eventually("all is sealed", || {
            database.run(&["audit"]).ok().contains(&format!("({movements} sealed)"))
        });
    };
    reseal(8);
    assert!(!database.run(&["audit", "--expect", &kept]).ok().contains(&kept));

    database.tamper("UPDATE journal SET reference = 'edited' WHERE amount = 2000; DELETE FROM seals; DELETE FROM account_totals");
    reseal(9);
    database.run(&["audit", "--expect", &kept]).fails_with("rewritten or cut off");
}

#[test]
fn a_failed_background_audit_is_an_anomaly() {
    let database = busy_database();
    database.tamper("UPDATE products SET stock = 99");
    let server = Server::on(&database, &["--audit-every", "200ms"]);
    eventually("it is reported", || {
        server.get("/events?type=anomaly.audit_failed").text.contains("99 in stock")
    });
}

#[test]
fn the_last_verdict_is_served_and_outlasts_a_restart() {
    let mut server = Server::start();
    assert_eq!(
        server.get("/audit").ok(),
        json!({"status": "never", "finished_at": null, "faults": []})
    );
    server.add_product("tea", 100, 10);
    server.assert_sound();
    let sound = server.get("/audit").ok();
    assert!(sound["status"] == "sound" && sound["finished_at"].is_string(), "{sound}");
    server.kill();

    let database = &server.database;
    database.tamper("UPDATE products SET stock = 99");
    let auditing = Server::on(database, &["--audit-every", "200ms"]);
    eventually("the audit fails", || auditing.get("/audit").ok()["status"] == "failed");
    drop(auditing);
    let failed = Server::on(database, &[]).get("/audit").ok();
    assert!(text(&failed["faults"][0]).contains("99 in stock"), "{failed}");
}
