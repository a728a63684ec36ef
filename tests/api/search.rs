use serde_json::{Value, json};

use crate::{harness::*, keys, services::eventually};

fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn search(client: &Client, text: &str) -> Value {
    client.get(&format!("/search?q={}", encoded(text))).ok()
}

fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn open_all(server: &Server, users: impl IntoIterator<Item = String>) {
    let topup = |user| json!({"type": "topup", "user_id": user, "amount": 1});
    server.batch(users.into_iter().map(topup)).ok();
}

#[test]
fn a_wallet_is_found_by_any_part_of_its_id_in_any_case() {
    let server = Server::start();
    let users = [
        "Dewi@Mail.id",
        "sri-DEWI",
        "José",
        "jose",
        "Иван",
        "ΟΔΟΣ",
        "a%b",
        "a_b",
        "axb",
        "a\\b",
        "王伟",
    ];
    open_all(&server, users.map(String::from));
    for (text, expected) in [
        (" dewi\t", &["Dewi@Mail.id", "sri-DEWI"][..]),
        ("@mail.", &["Dewi@Mail.id"]),
        ("OSÉ", &["José"]),
        ("иВА", &["Иван"]),
        ("οσ", &["ΟΔΟΣ"]),
        ("伟", &["王伟"]),
        ("%", &["a%b"]),
        ("a_b", &["a_b"]),
        ("\\", &["a\\b"]),
        ("' OR 1=1", &[]),
    ] {
        assert_eq!(column(&search(&server, text)["wallets"], "user_id"), expected, "{text}");
    }
    assert_eq!(search(&server, &"x".repeat(255))["wallets"], json!([]));
    for text in ["", "%20", &"x".repeat(256)] {
        server.get(&format!("/search?q={text}")).invalid("q");
    }
}

#[test]
fn the_whole_id_comes_first_and_the_rest_can_be_paged() {
    let server = Server::start();
    // All of these pass the database's own filter for `é`, and are read in several turns.
    open_all(&server, (0..4_500).map(|index| format!("a-ana-ä{index:04}")));
    open_all(&server, ["ana", "üzoé"].map(String::from));
    server.post("/topup", json!({"user_id": "üzoé", "amount": 7, "currency": "USD"})).ok();

    let found = search(&server, "ANA");
    let users = column(&found["wallets"], "user_id");
    assert_eq!((users.len(), &users[0], &found["more_wallets"]), (20, &json!("ana"), &json!(true)));
    assert_eq!(column(&search(&server, "É")["wallets"], "balance"), [1, 7]);

    assert_eq!(server.list("/wallets?contains=ANA&limit=1000").len(), 4_501);
    assert_eq!(server.list("/wallets?contains=ZO&limit=1").len(), 2);
    assert_eq!(server.list("/wallets?contains=ZO&currency=USD").len(), 1);
}

#[test]
fn everything_else_is_found_by_its_id_cart_reference_or_key() {
    let server = Server::start();
    server.topup("ayu", 1_000);
    server.add_product("tea", 10, 5);
    let till = keys::till(&server, "stall");
    let support = keys::make(&server, json!({"scope": "support", "daily_limit": {"IDR": 9}})).0;
    let payment = json!({"user_id": "ayu", "amount": 5, "reference": "INV-1"});
    let charge = server.post_with_key("/charge", "pay-1", &payment).ok();
    let cart = json!({"user_id": "ayu", "cart_id": "cart-7", "amount": 5});
    let order = server.post("/checkout", &cart).ok();
    let sale = till.post_with_key("/checkout", "receipt-1", &cart).ok();
    let goodwill = json!({"user_id": "ayu", "amount": 5, "reference": "T-9"});
    let goodwill = support.post_with_key("/topup", "ticket-9", goodwill).ok();
    let hold = server.post_with_key("/holds", "hold-1", &payment).ok();
    let intent = server.post("/topup-intents", &payment).ok();
    let headers = [("Idempotency-Key", "later-1"), ("Prefer", "respond-async")];
    let job = server
        .send("POST", "/products/tea/purchase", &headers, r#"{"user_id": "ayu"}"#)
        .expect(202);

    let id = |of: &Value, field: &str| text(&of[field]).to_uppercase();
    for reader in [server.with_scope("read"), support] {
        for (text, list, field, expected) in [
            (id(&charge, "transaction_id"), "transactions", "transaction_id", vec![&charge]),
            ("INV-1".into(), "transactions", "transaction_id", vec![&charge]),
            ("pay-1".into(), "transactions", "transaction_id", vec![&charge]),
            ("ticket-9".into(), "transactions", "transaction_id", vec![&goodwill]),
            ("receipt-1".into(), "orders", "order_id", vec![&sale]),
            (id(&order, "order_id"), "orders", "order_id", vec![&order]),
            ("cart-7".into(), "orders", "order_id", vec![&sale, &order]),
            ("art-7".into(), "orders", "order_id", vec![]),
            (id(&hold, "hold_id"), "holds", "hold_id", vec![&hold]),
            ("hold-1".into(), "holds", "hold_id", vec![&hold]),
            (id(&intent, "intent_id"), "intents", "intent_id", vec![&intent]),
            ("INV-1".into(), "intents", "intent_id", vec![&intent]),
            (id(&job, "job_id"), "jobs", "job_id", vec![&job]),
            ("later-1".into(), "jobs", "job_id", vec![&job]),
        ] {
            let expected: Vec<_> = expected.iter().map(|it| it[field].clone()).collect();
            assert_eq!(column(&search(&reader, &text)[list], field), expected, "{text}");
        }
    }
    eventually("a queued purchase's key leads to its order", || {
        column(&search(&server, "later-1")["orders"], "amount") == [10]
    });

    server
        .post_with_key("/charge", "too-much", json!({"user_id": "ayu", "amount": 9_999}))
        .expect(402);
    assert_eq!(search(&server, "too-much")["operation"]["body"]["code"], "insufficient_funds");
    assert_eq!(search(&server, "receipt-1")["operation"], Value::Null, "it is the till's answer");
}

#[test]
fn a_payment_is_found_by_the_gateways_id_and_names_its_user() {
    let server = Server::with(&Database::fresh(), |it| {
        it.env("SEKALI_XENDIT_CALLBACK_TOKEN", "token-0123456789abcdef")
    });
    let intent = server.post("/topup-intents", json!({"user_id": "ayu", "amount": 50_000})).ok();
    for (id, order) in [("inv-1", text(&intent["intent_id"])), ("inv-2", "foreign")] {
        let paid = json!({"id": id, "external_id": order, "status": "PAID", "paid_amount": 40_000, "currency": "IDR"});
        let token = [("x-callback-token", "token-0123456789abcdef")];
        server.send("POST", "/gateways/xendit", &token, paid.to_string()).ok();
    }

    let found = search(&server, "inv-1");
    assert_eq!(column(&found["intents"], "intent_id"), [intent["intent_id"].clone()]);
    let held = &found["notifications"][0];
    assert_eq!((&held["reason"], &held["user_id"]), (&json!("amount_mismatch"), &json!("ayu")));
    assert_eq!((&held["amount"], &held["intent"]["amount"]), (&json!(40_000), &json!(50_000)));
    let id = text(&held["notification_id"]);
    assert_eq!(server.get(&format!("/gateway-notifications/{id}")).ok(), *held);
    assert_eq!(search(&server, id)["notifications"], json!([held]));
    assert_eq!(search(&server, "inv-2")["intents"], json!([]));
}

#[test]
fn a_list_says_that_there_is_more_only_past_its_twenty_rows() {
    let server = Server::start();
    let more = || {
        let found = search(&server, "x");
        [found["more_wallets"] == true, found["more_transactions"] == true]
    };
    let topup = |number| json!({"type": "topup", "user_id": format!("x{number}"), "amount": 1, "reference": "x"});
    server.batch((0..19).map(topup)).ok();
    assert_eq!(more(), [false, false]);
    server.batch([topup(19)]).ok();
    assert_eq!(more(), [false, false]);
    server.post_with_key("/topup", "x", json!({"user_id": "x20", "amount": 1})).ok();
    assert_eq!(more(), [true, true]);
}
