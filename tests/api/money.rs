use serde_json::{Value, json};

use crate::harness::*;

const MAX: i64 = (1 << 53) - 1;

#[test]
fn each_route_moves_money_between_the_right_accounts() {
    let server = Server::start();
    let topup = server
        .post(
            "/topup",
            json!({"user_id": "a", "amount": 1_000, "reference": "r1", "metadata": {"n": 1}}),
        )
        .ok();
    assert_eq!(
        (&topup["status"], &topup["currency"], &topup["new_balance"]),
        (&json!("success"), &json!("IDR"), &json!(1_000))
    );
    server.send("PUT", "/wallets/b", &[], "").expect(201);
    server.send("PUT", "/wallets/b", &[], "").expect(200);
    assert_eq!(
        server.post("/charge", json!({"user_id": "a", "amount": 100})).ok()["new_balance"],
        900
    );
    assert_eq!(
        server.post("/withdraw", json!({"user_id": "a", "amount": 200})).ok()["new_balance"],
        700
    );
    assert_eq!(
        server
            .post("/transfer", json!({"from_user_id": "a", "to_user_id": "b", "amount": 300}))
            .ok()["new_balance"],
        400
    );

    let entries = server.list("/wallets/a/transactions?limit=3");
    let entries: Vec<_> =
        entries.iter().map(|it| json!([it["type"], it["amount"], it["balance_after"]])).collect();
    assert_eq!(
        json!(entries),
        json!([
            ["transfer", -300, 400],
            ["withdraw", -200, 700],
            ["charge", -100, 900],
            ["topup", 1_000, 1_000]
        ])
    );
    let found =
        server.get(&format!("/transactions/{}", topup["transaction_id"].as_str().unwrap())).ok();
    assert_eq!((&found["from_account"], &found["metadata"]), (&json!("funding"), &json!({"n": 1})));
    assert_eq!(
        server.list("/transactions?reference=r1")[0]["transaction_id"],
        topup["transaction_id"]
    );

    let trial = &server.list("/trial-balance")[0];
    let accounts: Vec<_> = trial["accounts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["account"], it["balance"]]))
        .collect();
    assert_eq!(
        json!(accounts),
        json!([["funding", -1_000], ["payouts", 200], ["revenue", 100], ["wallets", 700]])
    );
    // The total is zero by construction, so each account's sides are compared with what was sent.
    let sides = trial["accounts"].as_array().unwrap().iter();
    let sides: Vec<_> = sides.map(|it| json!([it["debits"], it["credits"]])).collect();
    assert_eq!(json!(sides), json!([[1_000, 0], [0, 200], [0, 100], [600, 1_300]]));
    assert_eq!(server.database.number("SELECT balance FROM balances WHERE user_id = 'b'"), 300);
    server.assert_sound();
}

#[test]
fn bad_amounts_are_named_and_change_nothing() {
    let server = Server::start();
    server.topup("u", 100);
    let amounts = r#"0 -1 -0 1.5 10.00 1e3 9007199254740992 18446744073709551616 1e999 "0" "-1" "+1" "1e3" "10.000" "10,000" "" "ten" "١٢" true null [1] {}"#;
    for amount in amounts.split(' ') {
        for path in ["/topup", "/charge", "/withdraw", "/holds"] {
            server.post(path, format!(r#"{{"user_id":"u","amount":{amount}}}"#)).invalid("amount");
        }
    }
    let advice =
        server.post("/topup", json!({"user_id": "u", "amount": "10.000"})).invalid("amount");
    assert!(advice["detail"].as_str().unwrap().contains("send 1000 for 10.00 dollars"));
    assert_eq!(server.list("/transactions").len(), 1);
}

#[test]
fn bad_bodies_name_their_field() {
    let server = Server::start();
    let deep = format!(
        r#"{{"user_id":"u","amount":1,"metadata":{}1{}}}"#,
        r#"{"a":"#.repeat(9),
        "}".repeat(9)
    );
    for (body, field) in [
        (r#"{"user_id":"u"}"#, "amount"),
        (r#"{"user_id":"u","amount":1,"amout":1}"#, "amout"),
        (r#"{"user_id":"u","amount":1,"amount":2}"#, "amount"),
        (r#"{"user_id":"","amount":1}"#, "user_id"),
        (r#"{"user_id":4.0,"amount":1}"#, "user_id"),
        (r#"{"user_id":"a\u0000b","amount":1}"#, "user_id"),
        (r#"{"user_id":"u","amount":1,"currency":"I R"}"#, "currency"),
        (r#"{"user_id":"u","amount":1,"expires_at":"tomorrow"}"#, "expires_at"),
        (r#"{"user_id":"u","amount":1,"expires_at":"2001-01-01T00:00:00Z"}"#, "expires_at"),
        (r#"{"user_id":"u","amount":1,"metadata":[1]}"#, "metadata"),
        (r#"{"user_id":"u","amount":1,"metadata":{"a":1,"a":2}}"#, "metadata"),
        (&deep, "metadata"),
        (r#"["u",1]"#, "body"),
        (r#"{"user_id":"u","amount":1} x"#, "body"),
        ("user_id=u&amount=1", "body"),
    ] {
        server.post("/topup", body).invalid(field);
    }
    server.post("/topup?currency=USD", json!({"user_id": "u", "amount": 1})).invalid("currency");
    assert!(server.list("/wallets").is_empty());
}

#[test]
fn text_and_numbers_come_back_as_they_were_sent() {
    let server = Server::start();
    let body = "\u{feff}{\"user_id\":\"a/b c%'é\",\"amount\":1,\"metadata\":{\"n\":123456789012345678901234567890.10}}";
    server
        .send("POST", "/topup", &[("Idempotency-Key", "k"), ("Content-Type", "text/plain")], body)
        .ok();
    let history = server.get("/wallets/a%2Fb%20c%25'%C3%A9/transactions");
    assert!(history.text.contains(r#"{"n":123456789012345678901234567890.10}"#), "{history:?}");
}

#[test]
fn an_unknown_wallet_is_never_created_by_a_debit_or_a_transfer() {
    let server = Server::start();
    server.topup("a", 100);
    server.post("/charge", json!({"user_id": "A", "amount": 1})).problem(404, "wallet_not_found");
    server
        .post("/transfer", json!({"from_user_id": "a", "to_user_id": "typo", "amount": 1}))
        .problem(404, "wallet_not_found");
    server
        .post("/transfer", json!({"from_user_id": "a", "to_user_id": "a", "amount": 1}))
        .invalid("to_user_id");
    server.get("/wallets/a?currency=USD").problem(404, "wallet_not_found");
    assert_eq!((server.list("/wallets").len(), server.balance("a")), (1, 100));
}

#[test]
fn balances_stop_at_the_ceiling_and_totals_pass_it() {
    let server = Server::start();
    let cycle =
        |_| ["topup", "charge"].map(|kind| json!({"type": kind, "user_id": "u", "amount": MAX}));
    server.batch((0..1_100).flat_map(cycle)).ok();
    server.topup("u", MAX);
    server
        .post("/topup", json!({"user_id": "u", "amount": 1}))
        .problem(409, "balance_limit_exceeded");
    assert!(server.get("/trial-balance").text.contains(&(i128::from(MAX) * 1_100).to_string()));
    server.assert_sound();
}

#[test]
fn currencies_are_separate_and_their_decimals_are_fixed() {
    let server = Server::start();
    let coins = json!({"user_id": "u", "amount": 7, "currency": "coin"});
    server.post("/topup", &coins).invalid("currency");
    server.post("/currencies", json!({"code": "Coin", "decimals": 0})).expect(201);
    server.post("/currencies", json!({"code": "COIN", "decimals": 0})).expect(200);
    server
        .post("/currencies", json!({"code": "COIN", "decimals": 2}))
        .problem(409, "currency_exists");
    server
        .post("/currencies", json!({"code": "USD", "decimals": 0}))
        .problem(409, "currency_exists");
    assert_eq!(server.post("/topup", &coins).ok()["currency"], "COIN");
    server.post("/topup", json!({"user_id": "u", "amount": 1_000, "currency": "usd"})).ok();

    assert_eq!(server.get("/wallets/u?currency=coin").ok()["balance"], 7);
    let listed: Vec<_> =
        server.list("/currencies").iter().map(|it| json!([it["code"], it["decimals"]])).collect();
    assert_eq!(json!(listed), json!([["COIN", 0], ["IDR", 0], ["USD", 2]]));
    server
        .database
        .run(&["serve", "--listen", "127.0.0.1:0", "--currency", "USD"])
        .fails_with("default currency is IDR");
}

#[test]
fn simultaneous_debits_never_overdraw() {
    let servers = Server::pair(&[]);
    for user in (0..5).map(|round| format!("u{round}")) {
        let first = at_once(8, |index| {
            servers[index % 2].post("/topup", json!({"user_id": user, "amount": 125}))
        });
        assert_eq!(count_status(&first, 200), 8);
        let debits = at_once(32, |index| {
            servers[index % 2]
                .post(["/charge", "/withdraw"][index / 16], json!({"user_id": user, "amount": 80}))
        });
        assert_eq!((count_status(&debits, 200), count_status(&debits, 402)), (12, 20));
        assert_eq!(servers[0].balance(&user), 40);
    }
    servers[0].assert_sound();
}

#[test]
fn crossing_transfers_conserve_money() {
    let servers = Server::pair(&[]);
    let users = ["a", "b", "c"];
    users.iter().for_each(|user| drop(servers[0].topup(user, 1_000)));
    at_once(16, |thread| {
        let mut random = fastrand::Rng::with_seed(thread as u64);
        for _ in 0..40 {
            let from = random.usize(0..3);
            let body = json!({"from_user_id": users[from], "to_user_id": users[(from + random.usize(1..3)) % 3], "amount": random.i64(1..700)});
            assert!([200, 402].contains(&servers[thread % 2].post("/transfer", body).status));
        }
    });
    assert_eq!(users.iter().map(|user| servers[1].balance(user)).sum::<i64>(), 3_000);
    servers[0].assert_sound();
}

#[test]
fn a_write_that_the_database_rejects_fails_alone_and_is_an_anomaly() {
    let server = Server::start();
    ["a", "b"].iter().for_each(|user| drop(server.topup(user, 1_000)));
    server.database.reject_inserts("journal", "NEW.amount = 666");
    let transfer = |amount| {
        server.post("/transfer", json!({"from_user_id": "a", "to_user_id": "b", "amount": amount}))
    };
    let responses = at_once(20, |index| transfer(if index == 7 { 666 } else { 1 }));

    assert!(!responses[7].problem(500, "internal_error").to_string().contains("planted"));
    assert_eq!(count_status(&responses, 200), 19);
    assert_eq!(transfer(1).ok()["new_balance"], 980);
    let anomalies: Vec<Value> = server.list("/events?type=anomaly.constraint");
    assert_eq!(
        anomalies
            .iter()
            .map(|it| json!([it["data"]["key_id"], it["data"]["address"]]))
            .collect::<Vec<_>>(),
        [json!(["key_env", "127.0.0.1"])]
    );
    server.assert_sound();
}
