use serde_json::{Value, json};

use crate::harness::*;

fn topup() -> Value {
    json!({"user_id": "u1", "amount": 500})
}

#[track_caller]
fn assert_identical(responses: &[Response], fresh: usize) -> String {
    assert!(
        responses.iter().all(|it| it.status == 200 && it.text == responses[0].text),
        "{responses:#?}"
    );
    assert_eq!(responses.iter().filter(|it| !it.is_replay()).count(), fresh);
    responses[0].text.clone()
}

#[test]
fn simultaneous_duplicates_credit_once_even_after_a_kill() {
    let mut server = Server::start();
    let first = assert_identical(&at_once(64, |_| server.post_with_key("/topup", "k", topup())), 1);
    server.kill();

    let server = Server::on(&server.database, &[]);
    let again = assert_identical(&at_once(64, |_| server.post_with_key("/topup", "k", topup())), 0);
    assert_eq!(first, again);
    assert_eq!(server.balance("u1"), 500);
    server.assert_sound();
}

#[test]
fn two_processes_started_together_credit_each_key_once() {
    let database = Database::fresh();
    let servers = at_once(2, |_| Server::on(&database, &[]));
    for round in 0..10 {
        let key = format!("k{round}");
        assert_identical(
            &at_once(64, |index| servers[index % 2].post_with_key("/topup", &key, topup())),
            1,
        );
    }
    assert_eq!((servers[0].balance("u1"), servers[1].balance("u1")), (5_000, 5_000));
    servers[0].assert_sound();
}

#[test]
fn the_fingerprint_is_the_meaning_and_not_the_spelling() {
    let server = Server::start();
    let first = server.post_with_key(
        "/topup",
        "k",
        r#"{"user_id":42,"amount":5,"metadata":{"a":1,"b":["é"]}}"#,
    );
    first.ok();
    for (header, key, body) in [
        (
            "Idempotency-Key",
            "k",
            r#" { "metadata": {"b": [ "\u00e9" ], "a": 1}, "amount": "5", "user_id": "42" }"#,
        ),
        (
            "Idempotency-Key",
            "\"k\"",
            r#"{"user_id":42,"amount":5,"currency":"idr","metadata":{"a":1,"b":["é"]}}"#,
        ),
        (
            "X-Idempotency-Key",
            "k",
            r#"{"user_id":42,"amount":5,"reference":null,"metadata":{"a":1,"b":["é"]}}"#,
        ),
    ] {
        let again = server.send("POST", "/topup", &[(header, key)], body);
        assert!(again.is_replay() && again.text == first.text, "{body}: {again:?}");
    }
    assert_eq!(server.balance("42"), 5);
}

#[test]
fn a_key_reused_for_another_meaning_is_refused() {
    let server = Server::start();
    server.post_with_key("/topup", "k", topup()).ok();
    for (path, body) in [
        ("/topup", json!({"user_id": "u1", "amount": 501})),
        ("/topup", json!({"user_id": "U1", "amount": 500})),
        ("/topup", json!({"user_id": "u1", "amount": 500, "currency": "USD"})),
        ("/topup", json!({"user_id": "u1", "amount": 500, "reference": "x"})),
        ("/charge", topup()),
    ] {
        server.post_with_key(path, "k", body).problem(422, "idempotency_key_reused");
    }
    server.post_with_key("/charge", "c", json!({"user_id": "u1", "amount": 1})).ok();
    server
        .post_with_key("/withdraw", "c", json!({"user_id": "u1", "amount": 1}))
        .problem(422, "idempotency_key_reused");
    assert_eq!(server.balance("u1"), 499);
}

#[test]
fn a_key_is_required_and_bounded() {
    let server = Server::start();
    server.post_without_key("/topup", topup()).problem(400, "idempotency_key_required");
    for key in ["", "\"\"", "\"open", &"k".repeat(256)] {
        server.post_with_key("/topup", key, topup()).invalid("Idempotency-Key");
    }
    let both = [("Idempotency-Key", "a"), ("X-Idempotency-Key", "b")];
    server.send("POST", "/topup", &both, topup().to_string()).invalid("Idempotency-Key");
    server.post_with_key("/topup", &"k".repeat(255), topup()).ok();
    assert_eq!(server.balance("u1"), 500);
}

#[test]
fn a_refusal_is_replayed_but_a_bad_request_leaves_its_key_free() {
    let server = Server::start();
    server.topup("u1", 100);
    let refused = server.post_with_key("/charge", "k", topup());
    refused.problem(402, "insufficient_funds");
    server.topup("u1", 1_000);
    let again = server.post_with_key("/charge", "k", topup());
    assert!(again.is_replay() && again.status == 402 && again.text == refused.text);

    server.post_with_key("/topup", "free", json!({"user_id": "u1", "amount": 0})).invalid("amount");
    server
        .post_with_key("/topup", "free", json!({"user_id": "u1", "amount": 1, "currency": "NOPE"}))
        .invalid("currency");
    server
        .with_secret("wrong")
        .post_with_key("/topup", "free", topup())
        .problem(401, "unauthorized");
    assert_eq!(server.post_with_key("/topup", "free", topup()).ok()["new_balance"], 1_600);
}

#[test]
fn secret_keys_share_a_namespace_and_each_user_has_their_own() {
    let server = Server::start();
    server.post_with_key("/topup", "k", topup()).ok();
    assert!(server.with_scope("write").post_with_key("/topup", "k", topup()).is_replay());

    server.topup("u2", 500);
    server.add_product("tea", 100, 10);
    let buy = |user| server.as_user(user).post_with_key("/products/tea/purchase", "k", "{}");
    assert_ne!(buy("u1").ok()["order_id"], buy("u2").ok()["order_id"]);
    assert!(buy("u1").is_replay());
    assert_eq!((server.balance("u1"), server.balance("u2"), server.stock("tea")), (400, 400, 8));
}
