use serde_json::json;

use crate::harness::*;

#[test]
fn a_frozen_wallet_neither_pays_nor_receives_and_the_key_is_recorded() {
    let server = Server::start();
    ["a", "b"].iter().for_each(|user| drop(server.topup(user, 100)));
    let support = server.with_scope("write");
    assert_eq!(support.patch("/wallets/a", json!({"frozen": true})).ok()["frozen"], true);
    for path in ["/topup", "/charge", "/withdraw", "/holds"] {
        server.post(path, json!({"user_id": "a", "amount": 1})).problem(409, "wallet_frozen");
    }
    server
        .post("/transfer", json!({"from_user_id": "b", "to_user_id": "a", "amount": 1}))
        .problem(409, "wallet_frozen");
    server
        .send("PATCH", "/wallets/a", &[("If-Match", "\"1\"")], r#"{"frozen":false}"#)
        .problem(412, "version_mismatch");
    server.patch("/wallets/a", json!({"frozen": false})).ok();
    server.topup("a", 1);

    let changes: Vec<_> = server
        .list("/wallets/a/changes")
        .iter()
        .map(|it| json!([it["frozen"], it["key_id"]]))
        .collect();
    assert_eq!(
        json!(changes),
        json!([[false, "key_env"], [true, support.get("/whoami").ok()["key_id"]]])
    );
    server.patch("/wallets/nobody", json!({"frozen": true})).problem(404, "wallet_not_found");
}

#[test]
fn overdraft_and_maximum_balance_bound_a_wallet() {
    let server = Server::start();
    server
        .send("PUT", "/wallets/u", &[], r#"{"overdraft_limit":50,"max_balance":100}"#)
        .expect(201);
    server
        .post("/topup", json!({"user_id": "u", "amount": 101}))
        .problem(409, "balance_limit_exceeded");
    server.topup("u", 100);
    server
        .post("/charge", json!({"user_id": "u", "amount": 151}))
        .problem(402, "insufficient_funds");
    assert_eq!(
        server.post("/charge", json!({"user_id": "u", "amount": 150})).ok()["new_balance"],
        -50
    );

    let lowered = server.patch("/wallets/u", json!({"overdraft_limit": 10})).ok();
    assert_eq!(
        json!([lowered["debt"], lowered["available"], lowered["max_balance"]]),
        json!([40, 0, 100])
    );
    server.assert_sound();
    server.patch("/wallets/u", json!({"max_balance": null})).ok();
    server.topup("u", 1_000);
    assert_eq!(
        json!([server.wallet("u")["debt"], server.wallet("u")["available"]]),
        json!([0, 960])
    );
    server.assert_sound();
}
