//! Tills, support keys, and the life of a key.

use serde_json::{Value, json};

use crate::{harness::*, limits::around_noon, merchants::open, services::eventually};

pub fn make(server: &Client, key: Value) -> (Client, String) {
    let made = server.post("/keys", key).expect(201);
    (server.with_secret(text(&made["secret"])), text(&made["key_id"]).into())
}

pub fn till(server: &Client, stall: &str) -> Client {
    open(server, stall, json!({}));
    make(server, json!({"scope": "till", "name": "A till", "user_id": stall})).0
}

fn lunch() -> Value {
    json!({"user_id": "pupil", "amount": 1_000, "reference": "receipt"})
}

#[test]
fn two_tills_with_one_receipt_number_make_two_charges() {
    let server = Server::start();
    server.topup("pupil", 10_000);
    let tills = ["noodles", "juice"].map(|stall| till(&server, stall));
    for till in tills.iter().chain(&tills) {
        till.post_with_key("/charge", "0001", lunch()).ok();
    }
    assert_eq!(
        ["pupil", "noodles", "juice"].map(|user| server.balance(user)),
        [8_000, 1_000, 1_000]
    );
    server.get("/operations/0001").problem(404, "operation_not_found");
    assert_eq!(tills[1].get("/operations/0001").ok()["body"]["shares"][0]["user_id"], "juice");
    server.assert_sound();
}

#[test]
fn two_stalls_with_one_cart_number_are_both_paid_once() {
    let server = Server::start();
    server.topup("pupil", 10_000);
    let cart = json!({"user_id": "pupil", "cart_id": "0002", "amount": 700});
    for stall in ["noodles", "juice"] {
        let till = till(&server, stall);
        till.post("/checkout", &cart).ok();
        assert_eq!(till.post("/checkout", &cart).status, 409);
        assert_eq!(server.balance(stall), 700);
    }
}

#[test]
fn a_till_pays_only_its_own_wallet() {
    let server = Server::start();
    server.topup("pupil", 10_000);
    let (noodles, _) = (till(&server, "noodles"), till(&server, "juice"));
    let paying = |user, amount| json!({"user_id": "pupil", "amount": 1_000, "payees": [{"user_id": user, "amount": amount}]});
    noodles.post("/charge", paying("juice", 1_000)).problem(403, "forbidden");
    noodles.post("/charge", paying("noodles", 1)).problem(403, "forbidden");
    noodles.post("/charge", paying("noodles", 1_000)).ok();
    noodles.post("/checkout", json!({"user_id": "pupil", "cart_id": "a", "amount": 200})).ok();

    for (product, seller, status) in [
        ("own", json!("noodles"), 200),
        ("other", json!("juice"), 403),
        ("house", Value::Null, 403),
    ] {
        server
            .post(
                "/products",
                json!({"id": product, "name": "x", "price": 30, "stock": 1, "seller_id": seller}),
            )
            .expect(201);
        noodles
            .post(
                "/checkout",
                json!({"user_id": "pupil", "cart_id": product, "items": [{"product_id": product}]}),
            )
            .expect(status);
    }
    assert_eq!(["pupil", "noodles", "juice"].map(|user| server.balance(user)), [8_770, 1_230, 0]);
}

#[test]
fn a_till_reaches_no_sale_but_its_own() {
    let server = Server::start();
    let topup =
        server.post_with_key("/topup", "top", json!({"user_id": "pupil", "amount": 10_000})).ok();
    let (noodles, juice) = (till(&server, "noodles"), till(&server, "juice"));
    let sale = juice.post_with_key("/charge", "0001", lunch()).ok();
    let share = server.list("/wallets/juice/transactions")[0].clone();
    let own_topup = server.topup("noodles", 5);

    let ids = [&sale, &share, &topup, &own_topup].map(|it| text(&it["transaction_id"]));
    for id in ids.into_iter().chain(["key:0001", "key:top"]) {
        noodles
            .post("/refund", json!({"transaction_id": id}))
            .problem(404, "transaction_not_found");
        noodles.get(&format!("/transactions/{id}")).problem(403, "forbidden");
    }
    for path in [
        "/transactions",
        "/orders",
        "/events",
        "/export",
        "/wallets/juice/transactions",
        "/wallets/pupil/transactions",
    ] {
        noodles.get(&format!("{path}?reference=receipt")).problem(403, "forbidden");
    }
    assert_eq!(noodles.list("/wallets/noodles/transactions?reference=receipt"), [Value::Null; 0]);

    let mostly_others =
        json!({"user_id": "pupil", "amount": 900, "payees": [{"user_id": "noodles", "amount": 1}]});
    let id = server.post("/charge", mostly_others).ok()["transaction_id"].clone();
    noodles.post("/refund", json!({"transaction_id": id})).problem(403, "forbidden");
    juice
        .post("/refund", json!({"transaction_id": "key:0001", "force": true}))
        .problem(403, "forbidden");
    juice.post("/refund", json!({"transaction_id": "key:0001"})).ok();
    assert_eq!(server.balance("juice"), 0);
}

#[test]
fn simultaneous_top_ups_and_refunds_never_pass_a_support_keys_limit() {
    let mut servers = Server::pair(&around_noon());
    let (support, _) = make(
        &servers[0],
        json!({"scope": "support", "name": "Desk", "daily_limit": {"IDR": 500_000}}),
    );
    let secret = support.secret.as_deref().unwrap();
    servers[0].topup("rich", 9_000_000);
    let sale = servers[0].post("/charge", json!({"user_id": "rich", "amount": 9_000_000})).ok();
    // The wallets differ, so only the key is shared.
    let answers = at_once(50, |racer| {
        let client = servers[racer % 2].with_secret(secret);
        match racer % 5 {
            0 => client.post("/refund", json!({"transaction_id": sale["transaction_id"], "amount": 40_000, "reference": "T"})),
            _ => client.post("/topup", json!({"user_id": racer, "amount": 40_000, "reference": "T"})),
        }
    });
    assert_eq!((count_status(&answers, 200), count_status(&answers, 409)), (12, 38));

    eventually("all is sealed", || {
        servers[0].database.run(&["audit"]).ok().contains("(14 sealed)")
    });
    servers.iter_mut().for_each(Server::kill);
    let server = Server::on(&servers[0].database, &[]);
    let top_up = |amount, currency| {
        server.with_secret(secret).post(
            "/topup",
            json!({"user_id": "u", "amount": amount, "currency": currency, "reference": "T"}),
        )
    };
    assert_eq!(top_up(20_001, "IDR").problem(409, "key_limit_exceeded")["remaining"], 20_000);
    assert_eq!(top_up(1, "USD").problem(409, "key_limit_exceeded")["remaining"], 0);
    top_up(20_000, "IDR").ok();
}

#[test]
fn a_support_key_cannot_take_an_idempotency_key_from_the_app_or_another_desk() {
    let server = Server::start();
    let desk = || make(&server, json!({"scope": "support", "daily_limit": {"IDR": 100}})).0;
    let (desks, gift) = ([desk(), desk()], json!({"user_id": "u", "amount": 10, "reference": "T"}));
    for desk in desks.iter().chain(&desks) {
        desk.post_with_key("/topup", "1001", &gift).ok();
    }
    server.get("/operations/1001").problem(404, "operation_not_found");
    let allowance = json!({"user_id": "u", "amount": 5_000});
    server.post_with_key("/topup", "1001", allowance).ok();
    assert_eq!(server.balance("u"), 5_020);

    assert_eq!(desks[0].get("/operations/1001").ok()["body"]["amount"], 10);
    let undo = json!({"transaction_id": "key:1001", "reference": "T"});
    assert_eq!(desks[0].post("/refund", &undo).ok()["amount"], 10);
    assert_eq!(server.post("/refund", &undo).ok()["amount"], 5_000);
}

#[test]
fn a_support_key_gives_a_reason_and_only_blocks_or_freezes() {
    let server = Server::start();
    let topup = server.topup("u", 5);
    let (support, _) = make(&server, json!({"scope": "support", "daily_limit": {"idr": 100}}));
    support.post("/topup", json!({"user_id": "u", "amount": 1})).invalid("reference");
    support
        .post("/refund", json!({"transaction_id": topup["transaction_id"], "reference": " "}))
        .invalid("reference");
    let forced =
        json!({"transaction_id": topup["transaction_id"], "reference": "T", "force": true});
    support.post("/refund", forced).problem(403, "forbidden");
    support.patch("/wallets/u", json!({"blocked": true, "frozen": true})).ok();
    for field in ["overdraft_limit", "max_balance", "low_balance", "commission_bps", "tier"] {
        support.patch("/wallets/u", json!({"frozen": false, field: 1})).problem(403, "forbidden");
    }
    support.patch("/wallets/u", json!({"limits": null})).problem(403, "forbidden");
}

#[test]
fn a_setting_that_a_scope_would_ignore_is_refused() {
    let server = Server::start();
    server.post("/keys", json!({"scope": "till"})).invalid("user_id");
    server
        .post("/keys", json!({"scope": "till", "user_id": "typo"}))
        .problem(404, "wallet_not_found");
    server.post("/keys", json!({"scope": "write", "user_id": "stall"})).invalid("user_id");
    server
        .post("/keys", json!({"scope": "write", "daily_limit": {"IDR": 1}}))
        .invalid("daily_limit");
    server
        .post("/keys", json!({"scope": "support", "daily_limit": {"RP": 1}}))
        .invalid("daily_limit");
    server
        .post("/keys", json!({"scope": "read", "expires_at": "2020-01-01T00:00:00Z"}))
        .invalid("expires_at");
    server
        .database
        .run(&["keys", "create", "--scope", "write", "--daily-limit", "IDR=5"])
        .fails_with("only a support key");
    assert_eq!(server.list("/keys"), [Value::Null; 0]);
}

#[test]
fn a_rotated_key_keeps_its_id_its_retries_and_its_tokens() {
    let server = Server::start();
    server.topup("pupil", 10_000);
    open(&server, "noodles", json!({}));
    let (old_till, till_id) = make(&server, json!({"scope": "till", "user_id": "noodles"}));
    let first = old_till.post_with_key("/charge", "0001", lunch());
    let rotated = server.post(&format!("/keys/{till_id}/rotate"), "").ok();
    let again =
        server.with_secret(text(&rotated["secret"])).post_with_key("/charge", "0001", lunch());
    assert!(again.is_replay() && again.text == first.text && rotated["key_id"] == till_id);
    assert!(*text(&rotated["old_secret_expires_at"]) > *in_millis(3_500_000));

    let (old_app, app_id) = make(&server, json!({"scope": "write"}));
    let token = old_app.as_user("pupil");
    let new_app = server.with_secret(
        server.database.run(&["keys", "rotate", &app_id, "--overlap", "0s"]).ok().trim(),
    );
    eventually("the old secret has ended", || old_app.get("/whoami").status == 401);
    assert_eq!(new_app.get("/whoami").ok()["key_id"], app_id);
    let later_token = new_app.as_user("pupil");
    for client in [&token, &later_token, &old_till] {
        client.get("/whoami").ok();
    }

    assert_eq!(server.send("DELETE", &format!("/keys/{app_id}"), &[], "").status, 204);
    for client in [&new_app, &token, &later_token] {
        eventually("the key has ended", || client.get("/whoami").status == 401);
    }
    server.post(&format!("/keys/{app_id}/rotate"), "").problem(409, "key_ended");
    server.send("DELETE", "/keys/key_none", &[], "").problem(404, "key_not_found");
}

#[test]
fn a_key_shows_its_last_use_and_ends_at_its_expiry() {
    let server = Server::start();
    let (used, _) = make(&server, json!({"scope": "read"}));
    assert_eq!(server.list("/keys")[0]["last_used_at"], Value::Null);
    used.get("/whoami").ok();
    eventually("the use is noted", || server.list("/keys")[0]["last_used_at"].is_string());
    assert!(!server.get("/keys").text.contains("sk_"));

    let (brief, _) = make(&server, json!({"scope": "read", "expires_at": in_millis(3_000)}));
    eventually("it has expired", || brief.get("/whoami").status == 401);
    assert!(server.database.run(&["keys", "list"]).ok().contains("expired"));
}
