//! Payments that reach payees and sellers, and their refunds.

use serde_json::{Value, json};

use crate::{harness::*, services::seeded};

pub fn open(server: &Client, user: &str, controls: Value) {
    let status = server.send("PUT", &format!("/wallets/{user}"), &[], controls.to_string()).status;
    assert!([200, 201].contains(&status), "{status}");
}

fn market() -> Server {
    let server = Server::start();
    open(&server, "stall", json!({"commission_bps": 250}));
    open(&server, "courier", json!({}));
    server.topup("buyer", 100_000);
    server
}

fn split(amount: i64) -> Value {
    let payees =
        json!([{"user_id": "stall", "amount": 18_001}, {"user_id": "courier", "amount": 4_000}]);
    json!({"user_id": "buyer", "amount": amount, "payees": payees})
}

fn revenue(server: &Server) -> i64 {
    let accounts = server.list("/trial-balance")[0]["accounts"].clone();
    let revenue =
        accounts.as_array().unwrap().iter().find(|it| it["account"] == "revenue").cloned();
    revenue.map_or(0, |it| it["balance"].as_i64().unwrap())
}

fn balances(server: &Server) -> [i64; 4] {
    [server.balance("buyer"), server.balance("stall"), server.balance("courier"), revenue(server)]
}

#[test]
fn a_charge_a_capture_and_a_checkout_pay_alike() {
    let server = market();
    let shares =
        json!([{"user_id": "stall", "amount": 17_551}, {"user_id": "courier", "amount": 4_000}]);
    let mut checkout = split(23_000);
    checkout["cart_id"] = "c".into();
    server.post_with_key("/holds", "h", json!({"user_id": "buyer", "amount": 30_000})).ok();
    let capture = json!({"amount": 23_000, "payees": split(0)["payees"]});

    for (paid, (path, body)) in (1..).zip([
        ("/charge", split(23_000)),
        ("/checkout", checkout),
        ("/holds/key:h/capture", capture),
    ]) {
        let receipt = server.post(path, body).ok();
        assert_eq!(receipt["shares"], shares, "{path}");
        assert_eq!(
            server.get(&format!("/transactions/{}", text(&receipt["transaction_id"]))).ok()["shares"],
            shares
        );
        assert_eq!(
            balances(&server),
            [100_000 - 23_000 * paid, 17_551 * paid, 4_000 * paid, 1_449 * paid]
        );

        let line = &server.list("/wallets/stall/transactions")[0];
        let expected = json!(["share", 17_551, "buyer", receipt["transaction_id"]]);
        assert_eq!(
            json!([
                line["type"],
                line["amount"],
                line["counterparty_user_id"],
                line["original_transaction_id"]
            ]),
            expected
        );
    }
    assert_eq!(server.list("/wallets/buyer/transactions").len(), 4);
    server.assert_sound();
}

#[test]
fn the_order_of_payees_is_no_part_of_a_retry() {
    let server = market();
    let (first, mut again) = (split(23_000), split(23_000));
    again["payees"].as_array_mut().unwrap().reverse();
    let answer = server.post_with_key("/charge", "k", first);
    assert_eq!(server.post_with_key("/charge", "k", &again).text, answer.text);
    again["payees"][0]["amount"] = 1.into();
    server.post_with_key("/charge", "k", again).problem(422, "idempotency_key_reused");
}

#[test]
fn however_a_refund_is_cut_everyone_ends_where_they_began() {
    let (server, mut rng) = (market(), seeded());
    let gift = json!({"user_id": "buyer", "amount": 9_000, "expires_at": "2999-01-01T00:00:00Z"});
    server.post("/topup", gift).ok();
    for largest in [3, 700, 23_000] {
        let id = server.post("/charge", split(23_000)).ok()["transaction_id"].clone();
        assert_eq!(server.wallet("stall")["withdrawable"], 17_551, "credit pays a payee in cash");
        let part =
            |_| json!({"type": "refund", "transaction_id": id, "amount": rng.i64(1..=largest)});
        server.batch((0..(23_000 / largest).min(30)).map(part)).ok();
        server.post("/refund", json!({"transaction_id": id}));
        assert_eq!(balances(&server), [109_000, 0, 0, 0]);
        assert_eq!(server.wallet("buyer")["promotional"], 9_000);
    }
    server.assert_sound();
}

#[test]
fn a_payee_that_cannot_take_its_share_refuses_the_whole_payment() {
    let server = market();
    for (controls, code) in [
        (json!({"frozen": true}), "wallet_frozen"),
        (json!({"frozen": false, "max_balance": 3_999}), "balance_limit_exceeded"),
    ] {
        server.patch("/wallets/courier", controls).ok();
        assert_eq!(server.post("/charge", split(23_000)).problem(409, code)["user_id"], "courier");
    }
    server.post("/charge", split(22_000)).invalid("payees");
    let to = |user: &str| json!({"user_id": "buyer", "amount": 5, "payees": [{"user_id": user, "amount": 5}]});
    server.post("/charge", to("nobody")).problem(404, "wallet_not_found");
    server.post("/charge", to("buyer")).invalid("user_id");
    assert_eq!(balances(&server), [100_000, 0, 0, 0]);
}

#[test]
fn a_share_that_is_spent_comes_back_only_by_force() {
    let server = market();
    let id = server.post("/charge", split(23_000)).ok()["transaction_id"].clone();
    server.post("/withdraw", json!({"user_id": "courier", "amount": 3_000})).ok();
    let refused =
        server.post("/refund", json!({"transaction_id": id})).problem(402, "insufficient_funds");
    assert_eq!(
        json!([refused["user_id"], refused["available"], refused["amount"]]),
        json!(["courier", 1_000, 4_000])
    );
    let share = &server.list("/transactions?type=share")[0]["transaction_id"];
    let refused =
        server.post("/refund", json!({"transaction_id": share})).problem(409, "not_refundable");
    assert_eq!(refused["original_transaction_id"], id);

    server.post("/refund", json!({"transaction_id": id, "force": true})).ok();
    assert_eq!(balances(&server), [100_000, 0, -3_000, 0]);
    assert_eq!(server.list("/events?type=wallet.indebted")[0]["data"]["debt"], 3_000);
    server.assert_sound();
}

#[test]
fn returned_items_are_paid_back_by_their_own_seller() {
    let server = market();
    for (id, price, seller) in [
        ("rice", 3_333, json!("stall")),
        ("ride", 4_000, json!("courier")),
        ("bag", 500, Value::Null),
    ] {
        server
            .post(
                "/products",
                json!({"id": id, "name": id, "price": price, "stock": 9, "seller_id": seller}),
            )
            .expect(201);
    }
    let items = json!([{"product_id": "rice", "quantity": 3}, {"product_id": "ride"}, {"product_id": "bag"}]);
    let order =
        server.post("/checkout", json!({"user_id": "buyer", "cart_id": "c", "items": items})).ok();
    assert_eq!(balances(&server), [85_501, 9_750, 4_000, 749]);
    // What changes after the sale does not change who pays it back.
    server.patch("/wallets/stall", json!({"commission_bps": 5_000})).ok();
    server.send("PATCH", "/products/rice", &[("If-Match", "*")], r#"{"seller_id":"courier"}"#).ok();

    let give_back = |product: &str| {
        let body = json!({"transaction_id": order["transaction_id"], "restock": true, "items": [{"product_id": product}]});
        server.post("/refund", body).ok()["amount"].clone()
    };
    assert_eq!(["rice"; 3].map(give_back), [3_333; 3]);
    assert_eq!(balances(&server), [95_500, 0, 4_000, 500]);
    assert_eq!(give_back("bag"), 500);
    assert_eq!(balances(&server), [96_000, 0, 4_000, 0]);
    server
        .post("/refund", json!({"transaction_id": order["transaction_id"], "amount": 1_000}))
        .ok();
    assert_eq!(give_back("ride"), 3_000);
    assert_eq!(balances(&server), [100_000, 0, 0, 0]);
    server.assert_sound();
}

#[test]
fn a_payout_that_came_back_is_refunded() {
    let server = market();
    server.post_with_key("/withdraw", "payout", json!({"user_id": "buyer", "amount": 60_000})).ok();
    assert_eq!(
        server.post("/refund", json!({"transaction_id": "key:payout"})).ok()["new_balance"],
        100_000
    );
    server
        .post("/refund", json!({"transaction_id": "key:payout"}))
        .problem(409, "refund_exceeds_original");
    server.assert_sound();
}

#[test]
fn the_audit_names_damage_to_shares_tiers_and_counts() {
    let mut server = market();
    server.send("PUT", "/tiers/gold", &[], "{}").expect(201);
    let limits = json!([{"direction": "out", "period": "month", "amount": 90_000}]);
    server.patch("/wallets/buyer", json!({"tier": "gold", "limits": limits})).ok();
    let id = server.post("/charge", split(23_000)).ok()["transaction_id"].clone();
    server.post("/refund", json!({"transaction_id": id, "amount": 1_000})).ok();
    server.signal("TERM");
    server.wait();
    let database = &server.database;
    for (table, damage, repair, fault) in [
        (
            "refunds",
            "refunded = refunded + 1 WHERE original = 4000",
            "refunded = refunded - 1 WHERE original = 4000",
            "of share txn_",
        ),
        (
            "journal",
            "commission = commission + 1000",
            "commission = commission - 1000",
            "with their commission are more",
        ),
        ("journal", "shares = shares - 1", "shares = shares + 1", "is not one of the shares"),
        (
            "wallets",
            "usage = replace(usage, '22000', '21999')",
            "usage = replace(usage, '21999', '22000')",
            "have counted other amounts",
        ),
        (
            "wallets",
            "commission_bps = commission_bps + 1",
            "commission_bps = commission_bps - 1",
            "other controls",
        ),
        ("tiers", "name = 'tin'", "name = 'gold'", "a tier that does not exist"),
    ] {
        database.tamper(&format!("UPDATE {table} SET {damage}"));
        database.run(&["audit"]).fails_with(fault);
        database.tamper(&format!("UPDATE {table} SET {repair}"));
    }
    database.run(&["audit"]).ok();
}

#[test]
fn a_buyer_and_a_seller_learn_nothing_of_each_other_through_their_tokens() {
    let server = market();
    let product =
        json!({"id": "tea", "name": "Tea", "price": 1_000, "stock": 99, "seller_id": "stall"});
    server.post("/products", product).expect(201);
    let buy = |key, quantity| {
        let order = json!({"quantity": quantity});
        server.as_user("buyer").post_with_key("/products/tea/purchase", key, order)
    };
    buy("order-of-buyer", 1).ok();
    let statement = server.as_user("stall").get("/wallets/stall/transactions");
    assert_eq!(statement.ok()["data"][0]["amount"], 975);
    assert!(!statement.text.contains("buyer"), "{}", statement.text);

    let limits = json!([{"direction": "in", "period": "month", "amount": 7_777}]);
    for (controls, code) in [
        (json!({"limits": limits}), "period_limit_exceeded"),
        (json!({"max_balance": 7_777}), "balance_limit_exceeded"),
    ] {
        open(&server, "stall", controls);
        let refused = buy(code, 50);
        assert_eq!(refused.problem(409, code)["user_id"], "stall");
        assert!(!refused.text.contains("7777") && !refused.text.contains("remaining"));
    }
}
