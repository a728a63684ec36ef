//! Pins each stored encoding but that of the seals. This binary must write what the released one wrote.

use serde_json::{Value, json};

use crate::{
    answers::Notification,
    fixture::{Fixture, recorded, stop_cleanly, test_each_store},
    gateways::Gateways,
    harness::{Database, Server, in_millis, text},
    rows::{assert_same_lines, rows},
    services::eventually,
};

const KIND_BITS: [(&str, i64); 14] = [
    ("topup", 1),
    ("charge", 2),
    ("withdraw", 4),
    ("transfer", 8),
    ("refund", 16),
    ("capture", 32),
    ("order", 64),
    ("expiry", 128),
    ("reversal", 256),
    ("reinstatement", 512),
    ("opening", 1_024),
    ("fee", 2_048),
    ("share", 4_096),
    ("share_refund", 8_192),
];

test_each_store!(
    fingerprints,
    fingerprints_of_imported_rows,
    kind_bits,
    notification_digests,
    portions,
);

/// Requests name old holds and transactions, so they go to the recorded database, which has lost its keys.
fn fingerprints(fixture: Fixture) {
    let (database, answers) = (fixture.load(), fixture.answers());
    // These three use up no key: the first has expired by now, and the others name what does not exist.
    let stored = "SELECT owner, key, fingerprint FROM idempotency_keys
        WHERE key NOT IN ('credit-brief', 'refused-transaction', 'refused-hold') AND owner <> 'import'
        ORDER BY owner, key";
    let released = rows(&database, stored);
    database.execute("DELETE FROM idempotency_keys");

    let server = Server::on(&database, &[]);
    for request in &answers.keyed {
        let mut request = request.clone();
        // Its cart is ordered by now, and one refusal would leave an atomic batch's keys unused.
        request.body = request.body.replace(r#""atomic":true"#, r#""atomic":false"#);
        answers.send(&server, &request);
    }
    assert_same_lines(&rows(&database, stored), &released, "idempotency_keys");
}

fn fingerprints_of_imported_rows(fixture: Fixture) {
    let database = fixture.load();
    let stored =
        "SELECT owner, key, fingerprint FROM idempotency_keys WHERE owner = 'import' ORDER BY key";
    let released = rows(&database, stored);
    database.execute("DELETE FROM idempotency_keys");
    let file = recorded("imported.csv");
    database.run(&["import", file.to_str().unwrap(), "--open-wallets", "--unit", "minor"]).ok();
    assert_eq!(rows(&database, stored), released);
}

#[test]
fn key_hashes() {
    let (released, database) = (Fixture::Stopped.load(), Database::sqlite());
    stop_cleanly(Server::on(&database, &[]));
    let salt = &rows(&released, "SELECT hex(key_salt) FROM writer_state")[0];
    database.execute(&format!("UPDATE writer_state SET key_salt = x'{salt}'"));

    let server = Server::on(&database, &[]);
    let keys = |owner| {
        rows(&released, &format!("SELECT key FROM idempotency_keys WHERE owner = '{owner}'"))
    };
    let topup =
        |key| json!({"type": "topup", "idempotency_key": key, "user_id": "ana", "amount": 1});
    let operations: Vec<_> = keys("").into_iter().map(topup).collect();
    server.post_without_key("/batch", json!({"operations": operations})).ok();
    for (user_id, owner) in [("ana", "user:ana"), ("budi", "user:budi")] {
        for key in keys(owner) {
            // A refusal is remembered too.
            server
                .as_user(user_id)
                .post_with_key("/products/none/purchase", &key, "{}")
                .expect(404);
        }
    }
    stop_cleanly(server);
    let mut sheet = csv::Writer::from_path(database.file("sheet.csv")).unwrap();
    sheet.write_record(["user_id", "amount", "reference"]).unwrap();
    for key in keys("import") {
        sheet.write_record(["ana", "1", &key]).unwrap();
    }
    sheet.flush().unwrap();
    database.run(&["import", "sheet.csv", "--open-wallets"]).ok();

    let in_format_1 = "SELECT owner, key, printf('%012X', hash + (1 << 47))
        FROM key_index i JOIN idempotency_keys k ON k.id = i.key_id ORDER BY owner, key";
    let in_runs = "WITH RECURSIVE cut (entry, rest) AS (
            SELECT '', hex(entries) FROM key_pages
            UNION ALL SELECT substr(rest, 1, 28), substr(rest, 29) FROM cut WHERE rest <> '')
        SELECT owner, key, substr(entry, 1, 12)
        FROM cut JOIN idempotency_keys ON printf('%016X', id) = substr(entry, 13) ORDER BY owner, key";
    assert_same_lines(&rows(&database, in_runs), &rows(&released, in_format_1), "key_pages");
}

/// The fixtures have too few keys to fill more than one page of a run.
#[test]
fn the_old_index_is_spread_over_the_pages_where_look_ups_go() {
    let database = Fixture::Stopped.load();
    database.execute(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5000)
         INSERT INTO key_index SELECT random() >> 16, -n FROM numbers;
         INSERT INTO key_index VALUES (-(1 << 47), -1), ((1 << 47) - 1, -1)",
    );
    let keys = database.number("SELECT count(*) FROM key_index");
    database.run(&["keys", "create", "--scope", "read"]).ok();
    assert_eq!(database.number("SELECT count(*) FROM key_pages"), keys / 256 + 1);
    assert_eq!(database.number("SELECT sum(length(entries)) FROM key_pages"), keys * 14);
    // The audit looks every real key up.
    database.run(&["audit"]).ok();
}

/// Checks each wallet's marks, and the bits that it has gathered since its last, against [`KIND_BITS`].
#[track_caller]
fn assert_bits_follow_the_table(database: &Database) {
    let cases = KIND_BITS.map(|(kind, bit)| format!("WHEN '{kind}' THEN {bit}")).join(" ");
    let bits = format!("SELECT coalesce(sum(DISTINCT CASE kind {cases} END), 0) FROM journal j");
    let marked = format!(
        "SELECT wallet_id, kinds, ({bits} WHERE wallet_id IN (from_account, to_account) AND j.id <= transaction_id)
         FROM wallet_marks"
    );
    let unmarked = format!(
        "SELECT id, unmarked_kinds, ({bits} WHERE w.id IN (from_account, to_account) AND j.id > (
             SELECT coalesce(max(transaction_id), 0) FROM wallet_marks WHERE wallet_id = w.id))
         FROM wallets w"
    );
    for row in rows(database, &format!("{marked} UNION ALL {unmarked}")) {
        let cells: Vec<_> = row.split('|').collect();
        assert_eq!(cells[1], cells[2], "the bits of wallet {}", cells[0]);
    }
}

/// One wallet meets the kinds one at a time, so each bit is seen as it is set.
fn kind_bits(fixture: Fixture) {
    assert_bits_follow_the_table(&fixture.load());

    let gateways = Gateways::on(&fixture.empty());
    let (server, database) = (&gateways.server, &gateways.server.database);
    let step = |path: &str, body: Value| {
        let answer = server.post(path, body).ok();
        assert_bits_follow_the_table(database);
        answer
    };
    let stripe = |kind: &str, object: Value| {
        let event = json!({"type": kind, "livemode": true, "data": {"object": object}});
        let message =
            Notification { gateway: "stripe".into(), body: event.to_string(), confirmed: true };
        assert_eq!(gateways.notify(&message).ok()["status"], "applied");
        assert_bits_follow_the_table(database);
    };
    let one = json!({"user_id": "ana", "amount": 1});
    let intent = step("/topup-intents", json!({"user_id": "ana", "amount": 100}));
    let metadata = json!({"intent_id": intent["intent_id"]});
    stripe(
        "payment_intent.succeeded",
        json!({"id": "pi", "amount_received": 10_000, "currency": "idr", "metadata": metadata}),
    );
    let charge = step("/charge", one.clone());
    step("/withdraw", one.clone());
    step("/topup", json!({"user_id": "budi", "amount": 1}));
    step("/transfer", json!({"from_user_id": "ana", "to_user_id": "budi", "amount": 1}));
    step("/refund", json!({"transaction_id": charge["transaction_id"]}));
    let hold = step("/holds", one);
    step(&format!("/holds/{}/capture", text(&hold["hold_id"])), json!({}));
    step("/checkout", json!({"user_id": "ana", "cart_id": "cart", "amount": 1}));
    let dispute = json!({"id": "dp", "payment_intent": "pi", "amount": 100, "currency": "idr"});
    stripe("charge.dispute.funds_withdrawn", dispute.clone());
    stripe("charge.dispute.funds_reinstated", dispute);
    step("/topup", json!({"user_id": "ana", "amount": 1, "expires_at": in_millis(3_600_000)}));
    database.execute("UPDATE credits SET expires_at = 1");
    eventually("the credit lapses", || database.number("SELECT count(*) FROM credits") == 0);
    assert_bits_follow_the_table(database);

    server.batch((0..128).map(|_| json!({"type": "topup", "user_id": "ana", "amount": 1}))).ok();
    assert_eq!(rows(database, "SELECT kinds FROM wallet_marks"), ["1023"]);
}

/// A new database has none of their intents, but a digest covers only what the gateway said.
fn notification_digests(fixture: Fixture) {
    let gateways = Gateways::on(&fixture.empty());
    for notification in &fixture.answers().notifications {
        gateways.notify(notification);
    }
    let stored = "SELECT gateway, claim, payment_id, digest FROM gateway_notifications ORDER BY id";
    let (written, released) =
        (rows(&gateways.server.database, stored), rows(&fixture.load(), stored));
    assert_same_lines(&written, &released, "gateway_notifications");
}

/// Two credits, a charge that draws on both, a refund that returns to both, and a hold on both.
fn portions(fixture: Fixture) {
    let (server, answers) = (Server::on(&fixture.empty(), &[]), fixture.answers());
    let mut renamed = Vec::new();
    for key in ["credit-zoned", "credit-utc", "charge-credits", "refund-credits", "hold-open"] {
        let request = answers.request(key);
        let new = server.post(&request.path, rename(&request.body, &renamed)).ok();
        let old = answers.to(key);
        let field = if key == "hold-open" { "hold_id" } else { "transaction_id" };
        renamed.push((text(&old[field]).to_owned(), text(&new[field]).to_owned()));
    }

    let released = fixture.load();
    for (old, new) in &renamed {
        let stored = rename(&portions_of(&released, old), &renamed);
        assert!(stored.starts_with(r#"[{"credit":"txn_"#), "{stored}");
        assert_eq!(portions_of(&server.database, new), stored);
    }
}

/// Puts the ids that the new database gave in place of the recorded ones.
fn rename(text: &str, renamed: &[(String, String)]) -> String {
    renamed.iter().fold(text.into(), |text, (old, new)| text.replace(old, new))
}

fn portions_of(database: &Database, id: &str) -> String {
    let (prefix, digits) = id.split_once('_').unwrap();
    let table = if prefix == "hold" { "holds" } else { "journal" };
    let id = i64::from_str_radix(digits, 16).unwrap();
    rows(database, &format!("SELECT portions FROM {table} WHERE id = {id}")).remove(0)
}

#[test]
fn every_kind_has_its_bit() {
    let bits = sekali::ledger::Kind::ALL
        .iter()
        .map(|kind| (kind.as_str(), sekali::store::kind_bit(*kind)));
    assert_eq!(bits.collect::<Vec<_>>(), KIND_BITS);
}
