//! Damages each table in turn, and says of each kind of damage whether the audit finds it.

use std::collections::BTreeSet;

use serde_json::json;

use self::Verdict::{Found, Unseen};
use crate::{harness::*, mock::Mock, reports::total_all, services::eventually};

enum Verdict {
    /// The audit fails, and says this.
    Found(&'static str),
    /// Nothing else in the database records it, so the audit passes. `docs/backup.md` lists these.
    Unseen,
}

/// `DELETE` or `SET`, with the rest of its statement.
type Damage = (&'static str, Verdict);

#[rustfmt::skip]
const TABLES: &[(&str, &[Damage])] = &[
    ("account_totals", &[("DELETE WHERE account = 'revenue'", Found("account_totals")), ("SET debits = '1'", Found("account_totals"))]),
    ("api_keys", &[("DELETE", Unseen), ("SET scope = 'admin'", Unseen)]),
    ("bank_rows", &[("DELETE", Unseen)]),
    ("clock_resets", &[("DELETE", Found("clock_resets")), ("SET through_id = 2", Found("clock_resets")), ("SET at = 5", Unseen)]),
    ("credit_totals", &[("DELETE", Found("credit_totals")), ("SET promotional = '1'", Found("credit_totals"))]),
    ("credits", &[("DELETE", Found("promotional")), ("SET expires_at = expires_at + 1", Found("another expiry"))]),
    ("currencies", &[
        ("DELETE WHERE code = 'COIN'", Found("not in currencies")),
        ("SET decimals = 2 WHERE code = 'IDR'", Found("not its standard")),
        ("SET decimals = 2 WHERE code = 'COIN'", Unseen),
    ]),
    ("day_totals", &[
        ("DELETE", Found("day_totals")),
        ("DELETE WHERE kind = 'capture'", Found("day_totals")),
        ("SET day = day + 1", Found("day_totals")),
        ("SET amount = '1'", Found("day_totals")),
        ("SET overdrawn = '1'", Found("day_totals")),
        ("SET source = 'other' WHERE source = 'xendit'", Found("day_totals")),
    ]),
    ("difference_sightings", &[("DELETE", Unseen)]),
    ("differences", &[("DELETE", Unseen), ("SET settled_as = 'explained'", Unseen)]),
    ("events", &[
        ("DELETE WHERE topic = 'order'", Found("events of them")),
        ("DELETE WHERE topic = 'operation'", Found("cancelled idempotency keys")),
        ("SET action = 'expired' WHERE topic = 'hold'", Found("events of them")),
        ("SET data = '{}' WHERE topic = 'hold'", Unseen),
    ]),
    ("gateway_notifications", &[("DELETE", Found("no notification")), ("SET claim = 'voided'", Found("no notification")), ("SET amount = '1'", Unseen)]),
    ("gateway_payments", &[("DELETE", Found("no credit")), ("SET reversed = 1", Found("reversals"))]),
    ("holds", &[
        ("DELETE WHERE status = 'released'", Found("events of them")),
        ("SET amount = amount + 1 WHERE status = 'released'", Found("holds")),
        ("SET expires_at = expires_at + 1", Unseen),
    ]),
    ("idempotency_keys", &[
        ("DELETE WHERE key = 'topup'", Found("a retry would repeat it")),
        ("DELETE WHERE key = 'held'", Found("a retry would repeat it")),
        ("DELETE WHERE key = 'queued'", Found("a retry would repeat it")),
        ("DELETE WHERE key = 'stock'", Found("a retry would repeat it")),
        ("DELETE WHERE key = 'cancelled'", Found("cancelled idempotency keys")),
        ("SET key = 'other' WHERE key = 'topup'", Found("do not match")),
        ("SET key = 'other' WHERE key = 'held'", Found("a retry")),
        ("SET key = 'other' WHERE key = 'stock'", Found("a retry")),
        ("SET key = 'other' WHERE key = 'cancelled'", Found("a retry")),
        ("SET owner = 'user:u' WHERE key = 'topup'", Found("a retry")),
        ("SET owner = '' WHERE key = 'own'", Found("a retry")),
        ("SET owner = 'other' WHERE key = 'held'", Found("a retry")),
        ("SET expires_at = 1 WHERE key = 'topup'", Found("a retry would repeat it")),
        ("SET response = replace(response, '\x045000', '\x041') WHERE key = 'topup'", Found("do not match")),
        ("DELETE WHERE key = 'refused'", Unseen),
    ]),
    ("installation", &[("DELETE", Found("default currency")), ("SET default_currency = 'COIN'", Unseen)]),
    ("jobs", &[("DELETE", Found("which is missing")), ("SET quantity = 2", Found("no matching order"))]),
    ("journal", &[
        ("DELETE WHERE kind = 'capture'", Found("is missing from the journal")),
        ("SET key_id = 'other'", Found("was altered")),
        ("SET actor = 'other'", Found("was altered")),
        ("SET idempotency_key = 'other'", Found("was altered")),
    ]),
    ("key_secrets", &[("DELETE", Unseen), ("SET expires_at = 1", Unseen)]),
    ("key_spans", &[("DELETE", Found("key_spans")), ("SET first_id = first_id + 1", Found("key_spans"))]),
    ("last_audit", &[("DELETE", Unseen), ("SET finished_at = 0", Unseen)]),
    ("ledger_clock", &[("DELETE", Found("ledger_clock")), ("SET trusted_after = 0", Found("ledger_clock")), ("SET seen_at = 5", Unseen)]),
    ("order_lines", &[("DELETE", Found("its history leaves")), ("SET quantity = quantity + 1", Found("not paid in full"))]),
    ("orders", &[("DELETE", Found("does not exist")), ("SET user_id = 'other'", Found("its buyer")), ("SET cart_id = 'other' WHERE cart_id = 'cart'", Found("cart"))]),
    ("products", &[
        ("DELETE", Found("is missing")),
        ("SET stock = 1", Found("its history leaves")),
        ("SET currency = 'COIN' WHERE id = 'tea'", Found("paid in another currency")),
        ("SET currency = 'COIN' WHERE id = 'unsold'", Found("another currency than it had")),
        ("SET price = 1", Unseen),
    ]),
    ("reconciliations", &[("DELETE", Unseen), ("SET ran_at = 0", Unseen)]),
    ("refunds", &[("DELETE", Found("recorded total")), ("SET original = original + 1", Found("another amount"))]),
    ("seals", &[("DELETE", Found("account_totals")), ("SET digest = (SELECT digest FROM api_keys)", Found("does not match its records"))]),
    ("stock_changes", &[("DELETE WHERE delta = 7", Found("its history leaves")), ("SET delta = delta + 1", Found("its history leaves")), ("SET key_id = 'other'", Unseen)]),
    ("tiers", &[("DELETE", Found("tier")), ("SET max_balance = 1", Unseen)]),
    ("topup_intents", &[("DELETE", Found("intent")), ("SET amount = 1", Found("intent"))]),
    ("totals_progress", &[("DELETE", Unseen), ("SET basis = 'other'", Unseen), ("SET through_id = through_id + 1", Found("totals_progress"))]),
    ("user_tokens", &[("DELETE", Unseen), ("SET user_id = 'other'", Unseen)]),
    ("wallet_changes", &[("DELETE", Found("changes")), ("SET max_balance = 1", Found("other controls")), ("SET key_id = 'other'", Unseen)]),
    ("wallet_marks", &[("DELETE", Found("mark")), ("SET kinds = 1", Found("mark")), ("SET at = 1", Found("mark"))]),
    ("wallet_totals", &[
        ("DELETE WHERE kind = 'charge'", Found("wallet_totals")),
        ("SET amount = '1'", Found("wallet_totals")),
        ("SET previous_id = 1", Found("wallet_totals")),
    ]),
    ("wallets", &[
        ("DELETE WHERE user_id = 'u'", Found("was altered")),
        ("SET user_id = 'other' WHERE user_id = 'u'", Found("was altered")),
        ("SET frozen = 1", Found("other controls")),
        ("SET unmarked_kinds = 0", Found("unmarked_kinds")),
    ]),
    ("webhook_deliveries", &[("DELETE", Unseen), ("SET attempts = 9", Unseen)]),
    ("webhooks", &[("DELETE", Found("its webhook")), ("SET enabled = 0", Unseen)]),
];

const OTHER_FINGERPRINT: &str = "SET fingerprint = (SELECT fingerprint FROM idempotency_keys WHERE key = 'held') WHERE key = 'topup'";
const NO_INTENT_ANSWER: &str = "DELETE WHERE response LIKE '%\"intent_id\"%'";

#[rustfmt::skip]
const POSTGRES_TABLES: &[(&str, &[Damage])] = &[
    ("answer_sums", &[("DELETE", Found("answer_sums")), ("SET total = total + 1", Found("answer_sums"))]),
    ("idempotency_keys", &[(OTHER_FINGERPRINT, Found("answer_sums")), (NO_INTENT_ANSWER, Found("answer_sums"))]),
];

#[rustfmt::skip]
const SQLITE_TABLES: &[(&str, &[Damage])] = &[
    ("idempotency_keys", &[(OTHER_FINGERPRINT, Unseen), (NO_INTENT_ANSWER, Unseen), ("SET response = replace(response, '\x05', '\x059')", Unseen)]),
    ("file_mark_a", &[("DELETE", Unseen)]),
    ("file_mark_b", &[("DELETE", Unseen)]),
    ("key_pages", &[("DELETE", Found("is not whole")), ("SET entries = substr(entries, 15)", Found("missing from the index"))]),
    ("key_runs", &[("DELETE", Found("missing from the index")), ("SET pages = pages + 1", Found("is not whole")), ("SET keys = 0", Unseen)]),
    ("writer_state", &[("DELETE", Found("writer_state")), ("SET next_id = 5", Found("given out again")), ("SET key_salt = zeroblob(16)", Found("missing from the index"))]),
];

const XENDIT_TOKEN: &str = "xendit-token-only-for-tests";

fn move_money(server: &Server) {
    server.post_with_key("/topup", "topup", json!({"user_id": "u", "amount": 5_000})).ok();
    server.post("/currencies", json!({"code": "COIN", "decimals": 0})).expect(201);
    server.post("/topup", json!({"user_id": "gamer", "amount": 1, "currency": "COIN"})).ok();
    let tier = server.send("PUT", "/tiers/basic", &[], r#"{"max_balance": 2000000}"#);
    assert!(tier.status < 300, "{tier:?}");
    server.patch("/wallets/u", json!({"max_balance": 1_000_000, "tier": "basic"})).ok();
    let hold = json!({"user_id": "u", "amount": 50});
    for (key, end) in [("taken", "capture"), ("freed", "release")] {
        server.post_with_key("/holds", key, &hold).ok();
        server.post(&format!("/holds/key:{key}/{end}"), "").ok();
    }
    server.post_with_key("/holds", "held", &hold).ok();
    server.batch((0..130).map(|_| json!({"type": "charge", "user_id": "u", "amount": 1}))).ok();
    server.post("/refund", json!({"transaction_id": "key:topup", "amount": 20})).ok();
    server
        .post_with_key("/charge", "refused", json!({"user_id": "u", "amount": 9_999}))
        .expect(402);
    server.post("/operations/cancelled/cancel", "").ok();
    let credit = json!({"user_id": "u", "amount": 900, "expires_at": in_millis(3_600_000)});
    server.post("/topup", credit).ok();
}

fn sell(server: &Server) {
    server.add_product("tea", 100, 10);
    server.add_product("unsold", 100, 0);
    server.post_with_key("/products/tea/stock", "stock", json!({"delta": 7})).ok();
    let cart = json!({"user_id": "u", "cart_id": "cart", "items": [{"product_id": "tea"}]});
    server.post("/checkout", cart).ok();
    server.as_user("u").post_with_key("/products/tea/purchase", "own", "{}").ok();
    let headers = [("Idempotency-Key", "queued"), ("Prefer", "respond-async")];
    server.send("POST", "/products/tea/purchase", &headers, r#"{"user_id":"u"}"#).expect(202);
    eventually("the job has run", || server.list("/jobs?status=succeeded").len() == 1);
}

fn be_paid_by_a_gateway(server: &Server) {
    let intent = server.post("/topup-intents", json!({"user_id": "payer", "amount": 10_000})).ok();
    let invoice = json!({
        "id": "inv-1", "external_id": intent["intent_id"], "status": "PAID",
        "amount": 10_000, "paid_amount": 10_000, "currency": "IDR",
    });
    let token = [("X-CALLBACK-TOKEN", XENDIT_TOKEN)];
    server.anonymous().send("POST", "/gateways/xendit", &token, invoice.to_string()).ok();
    server.post("/reconciliations?gateway=xendit", "Status,Type,Reference,Amount").ok();
}

/// A stopped server's database, sealed and sound, with rows in every table.
fn full_database() -> Database {
    let database = Database::fresh();
    let mut server =
        Server::with(&database, |it| it.env("SEKALI_XENDIT_CALLBACK_TOKEN", XENDIT_TOKEN));
    let endpoint = Mock::start(|_| (200, String::new(), String::new()));
    server.post("/webhooks", json!({"url": endpoint.url, "events": ["order.*"]})).expect(201);
    server.with_scope("read");
    move_money(&server);
    sell(&server);
    server.send("PUT", "/tiers/gold", &[], "{}").expect(201);
    server.patch("/wallets/u", json!({"tier": "gold"})).ok();
    be_paid_by_a_gateway(&server);
    eventually("all is sealed and delivered", || {
        let sealed = "SELECT count(*) FROM seals WHERE last_id = (SELECT max(id) FROM journal)";
        database.number(sealed) == 1
            && database.number("SELECT count(*) FROM webhook_deliveries") > 0
    });
    server.signal("TERM");
    server.wait();
    database.execute(
        "INSERT INTO clock_resets VALUES (1, 1); UPDATE ledger_clock SET trusted_after = 1",
    );
    database
        .execute("INSERT INTO bank_rows (transaction_id, cells) SELECT min(id), 1 FROM journal");
    total_all(&database);
    database.run(&["audit"]).ok();
    database
}

/// Returns what is wrong with the verdict, if anything. The table is put back as it was.
fn try_damage(database: &Database, table: &str, (damage, verdict): &Damage) -> Option<String> {
    let statement = match damage.strip_prefix("DELETE") {
        Some(rows) => format!("DELETE FROM {table}{rows}"),
        None => format!("UPDATE {table} {damage}"),
    };
    database.tamper(&format!("CREATE TABLE undamaged AS SELECT * FROM {table}; {statement}"));
    let changed =
        format!("SELECT count(*) FROM (SELECT * FROM undamaged EXCEPT SELECT * FROM {table}) t");
    assert!(database.number(&changed) > 0, "{statement} changed nothing");
    let audit = database.run(&["audit"]);
    database.tamper(&format!(
        "DELETE FROM {table}; INSERT INTO {table} SELECT * FROM undamaged; DROP TABLE undamaged"
    ));

    let said = audit.stdout + &audit.stderr;
    let is_as_listed = match verdict {
        Found(fault) => audit.code == Some(1) && said.contains(fault),
        Unseen => audit.code == Some(0),
    };
    (!is_as_listed).then(|| format!("{statement}: {said}"))
}

#[test]
fn the_audit_finds_all_damage_but_what_is_listed() {
    let database = full_database();
    let own_tables = if database.is_postgres() { POSTGRES_TABLES } else { SQLITE_TABLES };
    let mut surprises = Vec::new();
    for (table, damages) in TABLES.iter().chain(own_tables) {
        surprises.extend(damages.iter().filter_map(|damage| try_damage(&database, table, damage)));
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    database.run(&["audit"]).ok();
}

#[test]
fn every_table_is_damaged() {
    let statements = include_str!("../../schema.sql").split("CREATE TABLE ").skip(1);
    let in_schema: BTreeSet<_> = statements.filter_map(|it| it.split(' ').next()).collect();
    let damaged: BTreeSet<_> = TABLES.iter().chain(SQLITE_TABLES).map(|(name, _)| *name).collect();
    assert_eq!(damaged, in_schema);
}
