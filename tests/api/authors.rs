//! Who made each movement, and under which idempotency key.

use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

fn send_as(client: &Client, actor: &str, key: &str, path: &str, body: Value) -> Response {
    let headers = [("Idempotency-Key", key), ("Sekali-Actor", actor)];
    client.send("POST", path, &headers, body.to_string())
}

fn author_of(row: &Value) -> Value {
    json!([row["key_id"], row["actor"], row["idempotency_key"]])
}

fn key_id_of(client: &Client) -> String {
    text(&client.get("/whoami").ok()["key_id"]).into()
}

fn amounts(rows: &[Value]) -> Vec<i64> {
    rows.iter().map(|row| row["amount"].as_i64().unwrap()).collect()
}

#[test]
fn a_manual_top_up_is_traced_in_every_view() {
    let server = Server::start();
    let desk = server.with_scope("write");
    let key_id = key_id_of(&desk);
    let body = json!({"user_id": "ayu", "amount": 9_000_000});
    let receipt = send_as(&desk, "Sari, desk 2", "manual-1", "/topup", body).ok();
    let author = json!([key_id, "Sari, desk 2", "manual-1"]);

    let by_id = server.get(&format!("/transactions/{}", text(&receipt["transaction_id"]))).ok();
    let exported = server.database.run(&["export", "--format", "jsonl"]).ok();
    for row in [
        &by_id,
        &server.list("/transactions")[0],
        &server.list("/wallets/ayu/transactions")[0],
        &server.list("/events?type=transaction.topup")[0]["data"],
        &serde_json::from_str(&exported).unwrap(),
    ] {
        assert_eq!(author_of(row), author, "{row}");
    }
    let csv = server.database.run(&["export"]).ok();
    assert!(csv.contains(",key_id,actor,idempotency_key"), "{csv}");
    assert!(csv.contains(&format!(",{key_id},\"Sari, desk 2\",manual-1")), "{csv}");

    let own = &server.as_user("ayu").list("/wallets/ayu/transactions")[0];
    assert_eq!(json!([own["key_id"], own["actor"]]), json!([null, null]));
}

#[test]
fn the_actor_is_no_part_of_a_requests_meaning() {
    let server = Server::start();
    let topup =
        |actor: &str| send_as(&server, actor, "k", "/topup", json!({"user_id": "u", "amount": 5}));
    topup(&"x".repeat(129)).invalid("Sekali-Actor");
    let first = topup("=SUM(A1)");
    let again = topup("someone else");
    assert!(again.is_replay() && again.text == first.text);
    assert_eq!(server.list("/transactions")[0]["actor"], "=SUM(A1)");
    assert!(!server.database.run(&["export"]).ok().contains(",=SUM"));
}

#[test]
fn filters_find_the_same_movements_before_and_after_they_are_sealed() {
    let server = Server::start();
    let desk = server.with_scope("write");
    let key_id = key_id_of(&desk);
    let await_seals = |count: i64| {
        eventually("all is sealed", || {
            server.database.run(&["audit"]).ok().contains(&format!("({count} sealed)"))
        })
    };
    let assert_found = |last: i64| {
        let every = |step| (1..=last).rev().filter(|it| it % step == 0).collect::<Vec<_>>();
        let by_key = format!("key_id={key_id}");
        for (filter, step) in
            [(&*by_key, 2), ("actor=sari", 3), (&format!("{by_key}&actor=sari"), 6)]
        {
            let found = server.list(&format!("/transactions?limit=2&{filter}"));
            assert_eq!(amounts(&found), every(step), "{filter}");
        }
        for (flag, value, step) in [("--key-id", &*key_id, 2), ("--actor", "sari", 3)] {
            for wallet in [&[][..], &["--user-id", "u"]] {
                let export = [&["export", "--format", "jsonl", flag, value], wallet].concat();
                let lines = server.database.run(&export).ok();
                let rows: Vec<_> =
                    lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
                let mut found = amounts(&rows);
                found.sort_by(|a, b| b.cmp(a));
                assert_eq!(found, every(step), "{export:?}");
            }
        }
    };
    for amount in 1..=21 {
        let client = if amount % 2 == 0 { &desk } else { &server.client };
        let actor = if amount % 3 == 0 { "sari" } else { "budi" };
        let body = json!({"user_id": "u", "amount": amount});
        send_as(client, actor, &fresh_key(), "/topup", body).ok();
        if amount % 7 == 0 {
            assert_found(amount);
            await_seals(amount);
            assert_found(amount);
        }
    }
    assert!(server.list("/transactions?key_id=key_000000000000").is_empty());
}

#[test]
fn each_operation_of_a_batch_and_each_event_has_its_own_key() {
    let server = Server::start();
    let operations = json!([
        {"type": "topup", "idempotency_key": "in", "user_id": "u", "amount": 50},
        {"type": "hold", "idempotency_key": "held", "user_id": "u", "amount": 20, "expires_in": 1},
        {"type": "charge", "idempotency_key": "out", "user_id": "u", "amount": 5},
    ]);
    send_as(&server, "payroll", "run-1", "/batch", json!({"operations": operations})).ok();
    eventually("the hold expires", || server.list("/events?type=hold.expired").len() == 1);

    let authors: Vec<_> = server.list("/events").iter().map(|it| author_of(&it["data"])).collect();
    assert_eq!(
        json!(authors),
        json!([
            ["expiry", null, null],
            ["key_env", "payroll", "out"],
            ["key_env", "payroll", "held"],
            ["key_env", "payroll", "in"],
        ])
    );
}

#[test]
fn a_queued_purchase_is_its_buyers_and_a_token_cannot_name_another_actor() {
    let server = Server::start();
    server.add_product("tea", 100, 5);
    server.topup("ayu", 500);
    let headers =
        [("Idempotency-Key", "buy"), ("Sekali-Actor", "the boss"), ("Prefer", "respond-async")];
    server.as_user("ayu").send("POST", "/products/tea/purchase", &headers, "{}").expect(202);
    eventually("the job has run", || server.balance("ayu") == 400);

    let order = &server.list("/transactions?type=order")[0];
    assert_eq!(author_of(order), json!(["key_env", "ayu", "buy"]));
    server.assert_sound();
}
