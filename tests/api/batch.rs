use serde_json::{Value, json};

use crate::harness::*;

fn statuses(answer: &Value) -> Vec<i64> {
    answer["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["status_code"].as_i64().unwrap())
        .collect()
}

fn operation(kind: &str, key: &str, amount: i64) -> Value {
    json!({"type": kind, "idempotency_key": key, "user_id": "u", "amount": amount})
}

#[test]
fn independent_operations_run_in_order_and_share_keys_with_the_single_routes() {
    let server = Server::start();
    let single = server.post_with_key("/topup", "a", json!({"user_id": "u", "amount": 100})).ok();
    let operations = [
        operation("topup", "a", 100),
        operation("charge", "b", 150),
        operation("topup", "c", 0),
        operation("topup", "c", 100),
        operation("topup", "c", 100),
        operation("topup", "c", 1),
        operation("charge", "d", 150),
        operation("steal", "e", 1),
        json!({"type": "topup", "user_id": "u", "amount": 1}),
    ];
    let answer = server.post_without_key("/batch", json!({"operations": operations})).ok();
    assert_eq!(statuses(&answer), [200, 402, 400, 200, 200, 422, 200, 400, 400]);
    assert_eq!(answer["results"][0]["body"], single);
    assert!(
        server.post_with_key("/charge", "d", json!({"user_id": "u", "amount": 150})).is_replay()
    );
    assert_eq!(server.balance("u"), 50);
}

#[test]
fn a_failed_atomic_batch_changes_nothing_and_uses_no_key() {
    let server = Server::start();
    server.add_product("tea", 10, 5);
    let batch = |charge| {
        let purchase = json!({"type": "purchase", "idempotency_key": "p", "user_id": "u", "product_id": "tea"});
        let operations = [
            operation("topup", "a", 100),
            operation("hold", "h", 10),
            purchase,
            operation("charge", "b", charge),
        ];
        server.post_without_key("/batch", json!({"atomic": true, "operations": operations}))
    };
    let failed = batch(81).problem(409, "batch_failed");
    assert_eq!(
        (&failed["index"], &failed["cause"]["code"]),
        (&json!(3), &json!("insufficient_funds"))
    );
    assert!(
        text(&batch(0).problem(400, "invalid_request")["detail"])
            .starts_with("operations[3].amount")
    );
    assert!(server.list("/wallets").is_empty() && server.list("/events").is_empty());
    assert_eq!(server.stock("tea"), 5);

    for _ in 0..2 {
        assert_eq!(statuses(&batch(80).ok()), [200; 4]);
    }
    assert_eq!((server.balance("u"), server.stock("tea")), (10, 4));
    server.assert_sound();
}

#[test]
fn an_atomic_batch_exchanges_currencies() {
    let server = Server::start();
    server.topup("u", 200_000);
    server.send("PUT", "/wallets/u?currency=USD", &[], "").expect(201);
    server.send("PUT", "/wallets/desk", &[], "").expect(201);
    server.post("/topup", json!({"user_id": "desk", "amount": 1_500, "currency": "USD"})).ok();
    let exchange = || {
        server.batch([
            json!({"type": "transfer", "from_user_id": "u", "to_user_id": "desk", "amount": 80_000}),
            json!({"type": "transfer", "from_user_id": "desk", "to_user_id": "u", "amount": 1_000, "currency": "USD"}),
        ])
    };
    exchange().ok();
    exchange().problem(409, "batch_failed");
    assert_eq!(
        (server.balance("u"), &server.get("/wallets/u?currency=USD").ok()["balance"]),
        (120_000, &json!(1_000))
    );
}

#[test]
fn a_batch_holds_one_to_ten_thousand_operations() {
    let server = Server::start();
    let of = |count| server.batch((0..count).map(|_| operation("topup", "", 1)));
    of(0).invalid("operations");
    of(10_001).invalid("operations");
    assert_eq!(statuses(&of(10_000).ok()), [200; 10_000]);
    assert_eq!(server.balance("u"), 10_000);
}
