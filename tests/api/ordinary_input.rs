//! What apps send in good faith, and what must not move the wrong money.

use serde_json::json;

use crate::{harness::*, services::eventually};

/// Each id, and what its refusal must say.
const LOOKALIKES: [(&str, &str); 12] = [
    ("sari ", "ends with a space (U+0020)"),
    (" sari", "begins with a space (U+0020)"),
    (" ", "only spaces"),
    ("sari  dewi", "two spaces"),
    ("sa\u{200B}ri", "U+200B"),
    ("\u{FEFF}sari", "U+FEFF"),
    ("sari\u{A0}", "U+00A0"),
    ("sa\u{AD}ri", "U+00AD"),
    ("\u{202E}iras", "U+202E"),
    ("jose\u{301}", "U+0301"),
    ("jos\u{FFFD}", "U+FFFD"),
    ("josÃ©", "wrong encoding"),
];

fn encoded(id: &str) -> String {
    id.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

#[test]
fn an_id_that_looks_like_another_opens_no_wallet_and_no_product() {
    let server = Server::start();
    for (id, cause) in LOOKALIKES {
        let money = json!({"user_id": id, "amount": 1_000});
        let product = json!({"id": id, "name": "Tea", "price": 1, "stock": 1});
        for problem in [
            server.post("/topup", &money).invalid("user_id"),
            server.post("/topup-intents", &money).invalid("user_id"),
            server.send("PUT", &format!("/wallets/{}", encoded(id)), &[], "").invalid("user_id"),
            server.post("/products", product).invalid("id"),
        ] {
            assert!(text(&problem["detail"]).contains(cause), "{id:?}: {problem}");
        }
    }
    assert!(server.list("/wallets").is_empty() && server.list("/products").is_empty());
}

#[test]
fn real_names_in_any_script_open_wallets() {
    let server = Server::start();
    for id in [
        "sari dewi",
        "josé",
        "CAFÉ’s",
        "Ångström",
        "Nguyễn",
        "李雷",
        "محمد",
        "सीता",
        "김민준",
        "☕",
    ] {
        assert_eq!(server.topup(id, 1)["user_id"], id);
    }
}

#[test]
fn a_wallet_or_product_that_already_has_such_an_id_keeps_working() {
    let database = Database::fresh();
    let first = Server::on(&database, &[]);
    first.send("PUT", "/wallets/sari", &[], "").expect(201);
    first.add_product("tea", 10, 5);
    drop(first);
    database.tamper(
        "UPDATE wallets SET user_id = 'sari '; UPDATE products SET id = 'tea ';
         UPDATE stock_changes SET product_id = 'tea '",
    );

    let server = Server::on(&database, &[]);
    server.topup("sari ", 100);
    server.send("PUT", "/wallets/sari%20", &[], r#"{"max_balance": 500}"#).ok();
    server.as_user("sari ").post("/products/tea%20/purchase", "{}").ok();
    assert_eq!(server.balance("sari%20"), 90);
    server.assert_sound();
}

#[test]
fn a_buyer_pays_only_the_total_that_they_saw() {
    let server = Server::start();
    server.add_product("tea", 10_000, 9);
    server.topup("u", 100_000);
    server.send("PATCH", "/products/tea", &[("If-Match", "\"1\"")], r#"{"price": 15000}"#).ok();
    let buyer = server.as_user("u");
    let checkout = |expected: i64| {
        let items = json!([{"product_id": "tea", "quantity": 2}]);
        buyer
            .post("/checkout", json!({"cart_id": "c", "items": items, "expected_amount": expected}))
    };
    for expected in [20_000, 30_001, 0] {
        assert_eq!(checkout(expected).problem(409, "price_changed")["amount"], 30_000);
    }
    let stale = json!({"user_id": "u", "expected_amount": 10_000});
    buyer.post("/products/tea/purchase", &stale).problem(409, "price_changed");
    let headers = [("Idempotency-Key", "later"), ("Prefer", "respond-async")];
    server.send("POST", "/products/tea/purchase", &headers, stale.to_string()).expect(202);
    eventually("the job fails", || server.list("/jobs?status=failed").len() == 1);
    assert_eq!(server.list("/jobs")[0]["error"]["code"], "price_changed");
    assert_eq!((server.balance("u"), server.stock("tea")), (100_000, 9));

    assert_eq!(checkout(30_000).ok()["new_balance"], 70_000);
    server.assert_sound();
}

#[test]
fn what_is_free_makes_an_order_with_no_debit() {
    let server = Server::start();
    server.add_product("sample", 0, 2);
    server.send("PUT", "/wallets/u", &[], "").expect(201);
    let sample = server.post("/products/sample/purchase", json!({"user_id": "u"})).ok();
    let cart = json!({"user_id": "u", "cart_id": "all-by-voucher", "amount": 0});
    assert_eq!(server.post("/checkout", &cart).ok()["amount"], 0);
    server.post("/checkout", &cart).problem(409, "cart_already_ordered");
    assert_eq!((server.list("/orders?user_id=u").len(), server.stock("sample")), (2, 1));

    server
        .post("/refund", json!({"transaction_id": sample["transaction_id"], "restock": true}))
        .ok();
    assert_eq!((server.balance("u"), server.stock("sample")), (0, 2));
    server.assert_sound();
}

#[test]
fn goods_come_back_after_the_money_has() {
    let server = Server::start();
    server.add_product("tea", 100, 5);
    server.topup("u", 300);
    let order = server.post("/products/tea/purchase", json!({"user_id": "u", "quantity": 3})).ok();
    let id = &order["transaction_id"];
    server.post("/refund", json!({"transaction_id": id})).ok();

    let one = json!({"transaction_id": id, "restock": true, "items": [{"product_id": "tea"}]});
    assert_eq!(server.post("/refund", &one).ok()["amount"], 0);
    assert_eq!(server.stock("tea"), 3);
    let rest = json!({"transaction_id": id, "restock": true});
    server.post("/refund", &rest).ok();
    server.post("/refund", &rest).problem(409, "refund_exceeds_original");
    server.post("/refund", &one).problem(409, "restock_exceeds_order");
    assert_eq!((server.balance("u"), server.stock("tea")), (300, 5));
    server.assert_sound();
}

#[test]
fn a_forced_refund_passes_a_maximum_balance_and_a_freeze() {
    let server = Server::start();
    let refund = |receipt: &serde_json::Value, force: bool| {
        server.post("/refund", json!({"transaction_id": receipt["transaction_id"], "force": force}))
    };
    server.topup("u", 1_000);
    let charge = server.post("/charge", json!({"user_id": "u", "amount": 400})).ok();
    server.patch("/wallets/u", json!({"max_balance": 700})).ok();
    refund(&charge, false).problem(409, "balance_limit_exceeded");
    assert_eq!(refund(&charge, true).ok()["new_balance"], 1_000);
    refund(&charge, true).problem(409, "refund_exceeds_original");

    let mistake = server.topup("v", 9_000);
    server.post("/charge", json!({"user_id": "v", "amount": 2_000})).ok();
    server.patch("/wallets/v", json!({"frozen": true})).ok();
    refund(&mistake, false).problem(409, "wallet_frozen");
    refund(&mistake, true).ok();
    let wallet = server.wallet("v");
    assert_eq!(
        json!([wallet["balance"], wallet["debt"], wallet["frozen"]]),
        json!([-2_000, 2_000, true])
    );
    assert_eq!(server.list("/events?type=wallet.indebted").len(), 1);
    server.assert_sound();
}

#[test]
fn phps_empty_list_is_read_as_an_empty_object() {
    let server = Server::start();
    let topup = |metadata| {
        server.post_with_key(
            "/topup",
            "k",
            json!({"user_id": "u", "amount": 90, "metadata": metadata}),
        )
    };
    topup(json!([])).ok();
    assert!(topup(json!({})).is_replay());
    assert_eq!(server.list("/transactions")[0]["metadata"], json!({}));

    for (key, end) in [("a", "capture"), ("b", "release")] {
        server.post_with_key("/holds", key, json!({"user_id": "u", "amount": 10})).ok();
        server.post(&format!("/holds/key:{key}/{end}"), "[ ]").ok();
    }
    server.send("PUT", "/wallets/v", &[], "[]").expect(201);
    server.post("/topup", "[]").invalid("user_id");
    server.batch([json!({"type": "charge", "user_id": "u", "amount": 1, "metadata": []})]).ok();
    // Inside metadata, a list is the app's own data.
    server.post("/charge", json!({"user_id": "u", "amount": 1, "metadata": {"tags": []}})).ok();
    assert_eq!(server.list("/transactions")[0]["metadata"], json!({"tags": []}));
}

#[test]
fn a_repeated_sign_up_can_leave_a_wallets_controls_alone() {
    let server = Server::start();
    let put = |user: &str, condition: (&str, &str)| {
        server.send("PUT", &format!("/wallets/{user}"), &[condition], r#"{"max_balance": 2000000}"#)
    };
    let created = put("u", ("If-None-Match", "*"));
    created.expect(201);
    server.patch("/wallets/u", json!({"max_balance": 20_000_000})).ok();
    put("u", ("If-None-Match", "*")).problem(412, "wallet_exists");
    put("u", ("If-Match", created.header("ETag").unwrap())).problem(412, "version_mismatch");
    put("nobody", ("If-Match", "*")).problem(412, "version_mismatch");
    assert_eq!(server.wallet("u")["max_balance"], 20_000_000);
    assert_eq!(server.list("/wallets").len(), 1);

    let current = server.get("/wallets/u");
    assert_eq!(
        put("u", ("If-Match", current.header("ETag").unwrap())).ok()["max_balance"],
        2_000_000
    );
}

#[test]
fn a_retry_may_name_the_currency_that_the_first_request_had_and_no_other() {
    let server = Server::start();
    let dollars = json!({"user_id": "u", "amount": 1_000, "currency": "USD"});
    server.post_with_key("/topup", "paid", &dollars).ok();
    server.post("/topup", &dollars).ok();
    server.post_with_key("/holds", "held", &dollars).ok();
    server
        .post(
            "/products",
            json!({"id": "tea", "name": "Tea", "price": 1, "stock": 9, "currency": "USD"}),
        )
        .expect(201);

    for (path, mut body) in [
        ("/refund", json!({"transaction_id": "key:paid", "amount": 1})),
        ("/holds/key:held/capture", json!({})),
        ("/products/tea/purchase", json!({"user_id": "u"})),
        ("/checkout", json!({"user_id": "u", "cart_id": "c", "items": [{"product_id": "tea"}]})),
    ] {
        let key = fresh_key();
        let first = server.post_with_key(path, &key, &body);
        first.ok();
        body["currency"] = "usd".into();
        assert_eq!(server.post_with_key(path, &key, &body).text, first.text, "{path}");
        body["currency"] = "IDR".into();
        server.post_with_key(path, &key, &body).problem(422, "idempotency_key_reused");
    }
}
