use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

const HOUR: i64 = 3_600_000;

fn gift(server: &Server, user: &str, amount: i64, millis: i64) -> Response {
    server
        .post("/topup", json!({"user_id": user, "amount": amount, "expires_at": in_millis(millis)}))
}

fn credits(server: &Server) -> Vec<Value> {
    server.list("/wallets/u/credits").iter().map(|credit| credit["remaining"].clone()).collect()
}

#[test]
fn credit_is_spent_first_and_never_becomes_cash() {
    let server = Server::start();
    server.topup("u", 100);
    server.topup("other", 1);
    let later = gift(&server, "u", 50, 2 * HOUR).ok();
    gift(&server, "u", 30, HOUR).ok();
    server
        .post("/withdraw", json!({"user_id": "u", "amount": 101}))
        .problem(402, "insufficient_funds");
    server
        .post("/transfer", json!({"from_user_id": "u", "to_user_id": "other", "amount": 101}))
        .problem(402, "insufficient_funds");

    server.post("/charge", json!({"user_id": "u", "amount": 20})).ok();
    assert_eq!(credits(&server), [10, 50]);
    let mixed = server.post("/charge", json!({"user_id": "u", "amount": 100})).ok();
    assert_eq!((credits(&server), &server.wallet("u")["withdrawable"]), (vec![], &json!(60)));
    server
        .post("/refund", json!({"transaction_id": later["transaction_id"]}))
        .problem(402, "insufficient_funds");

    server.post("/refund", json!({"transaction_id": mixed["transaction_id"], "amount": 45})).ok();
    assert_eq!(
        (credits(&server), &server.wallet("u")["withdrawable"]),
        (vec![json!(5)], &json!(100))
    );
    server.post("/refund", json!({"transaction_id": mixed["transaction_id"]})).ok();
    assert_eq!(
        (credits(&server), &server.wallet("u")["withdrawable"]),
        (vec![json!(10), json!(50)], &json!(100))
    );
    assert_eq!(
        server.post("/refund", json!({"transaction_id": later["transaction_id"]})).ok()["new_balance"],
        110
    );
    server.assert_sound();
}

#[test]
fn spending_races_expiry_and_every_unit_is_spent_or_lapses() {
    let servers = Server::pair(&[]);
    gift(&servers[0], "u", 1_000_000, 2_000).ok();
    let spent = at_once(8, |thread| {
        let charge = || servers[thread % 2].post("/charge", json!({"user_id": "u", "amount": 7}));
        let responses = std::iter::repeat_with(charge).take(15_000);
        7 * responses
            .take_while(|it| it.status == 200 || it.json()["code"] != "insufficient_funds")
            .count() as i64
    });
    eventually("the rest lapses", || !servers[0].list("/transactions?type=expiry").is_empty());
    let lapsed = servers[0].list("/wallets/u/transactions?type=expiry");
    assert_eq!(
        (lapsed.len(), &lapsed[0]["amount"]),
        (1, &json!(spent.iter().sum::<i64>() - 1_000_000))
    );
    assert_eq!(servers[1].balance("u"), 0);
    servers[0].assert_sound();
}
