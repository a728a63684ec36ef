//! Requests that were made from an old screen, or sent again.

use serde_json::{Value, json};

use crate::{harness::*, keys, mock::Mock};

fn set_frozen(client: &Client, frozen: bool, headers: &[(&str, &str)]) -> Response {
    client.send("PATCH", "/wallets/ayu", headers, json!({"frozen": frozen}).to_string())
}

#[test]
fn a_stale_or_repeated_unfreeze_leaves_a_newer_freeze() {
    let server = Server::start();
    server.topup("ayu", 5);
    let support = server.with_scope("support");
    let seen = set_frozen(&server, true, &[]).header("etag").unwrap().to_owned();
    let key = [("Idempotency-Key", "unfreeze-1")];
    let first = set_frozen(&support, false, &key);
    assert_eq!(first.ok()["frozen"], false);
    set_frozen(&server, true, &[]).ok();

    let again = set_frozen(&support, false, &key);
    assert!(again.is_replay());
    assert_eq!((&again.text, again.header("etag")), (&first.text, first.header("etag")));
    set_frozen(&support, false, &[("If-Match", &seen)]).problem(412, "version_mismatch");
    assert_eq!(server.wallet("ayu")["frozen"], true);
    server.assert_sound();
}

#[test]
fn an_edit_that_lost_its_answer_gets_it_again() {
    let server = Server::start();
    server.add_product("tea", 5, 1);
    server.send("PUT", "/wallets/ayu", &[], "").expect(201);
    let edit = |path: &str, key: &str, body: Value| {
        let headers = [("Idempotency-Key", key), ("If-Match", "\"1\"")];
        server.send("PATCH", path, &headers, body.to_string())
    };
    for (path, body) in
        [("/products/tea", json!({"price": 6})), ("/wallets/ayu", json!({"blocked": true}))]
    {
        let first = edit(path, path, body.clone()).ok();
        assert_eq!(edit(path, path, body.clone()).ok(), first);
        edit(path, &fresh_key(), body).problem(412, "version_mismatch");
    }
    edit("/wallets/ayu", "/wallets/ayu", json!({"blocked": true, "currency": "IDR"})).ok();
    edit("/wallets/ayu", "/wallets/ayu", json!({"blocked": true, "max_balance": null}))
        .problem(422, "idempotency_key_reused");

    server.post_with_key("/wallets/ayu/close", "close-1", "").ok();
    server.post("/wallets/ayu/reopen", "").ok();
    assert!(server.post_with_key("/wallets/ayu/close", "close-1", "").is_replay());
    assert_eq!(server.wallet("ayu")["closed"], false);
    server.assert_sound();
}

#[test]
fn a_stale_reopen_leaves_a_newer_closing() {
    let server = Server::start();
    server.send("PUT", "/wallets/ayu", &[], "").expect(201);
    let seen = server.post("/wallets/ayu/close", "").header("etag").unwrap().to_owned();
    let as_seen =
        |action| server.send("POST", &format!("/wallets/ayu/{action}"), &[("If-Match", &seen)], "");
    as_seen("reopen").ok();
    as_seen("close").problem(412, "version_mismatch");
    server.post("/wallets/ayu/close", "").ok();
    as_seen("reopen").problem(412, "version_mismatch");
    assert_eq!(server.wallet("ayu")["closed"], true);
}

#[test]
fn of_admins_who_saw_the_same_tier_only_one_changes_it() {
    let servers = Server::pair(&[]);
    for version in 0..20 {
        let tag = version.to_string();
        let (header, status) = match version {
            0 => (("If-None-Match", "*"), 201),
            _ => (("If-Match", tag.as_str()), 200),
        };
        let answers = at_once(8, |index| {
            let tier = json!({"max_balance": version * 10 + index + 1});
            servers[index % 2].send("PUT", "/tiers/gold", &[header], tier.to_string())
        });
        assert_eq!((count_status(&answers, status), count_status(&answers, 412)), (1, 7));
        let saved = answers.iter().find(|it| it.status == status).unwrap().json();
        assert_eq!(saved["version"], version + 1);
        assert_eq!(servers[1].list("/tiers"), [saved]);
    }
}

#[test]
fn of_admins_who_saw_the_same_endpoint_only_one_changes_it() {
    let servers = Server::pair(&[]);
    let receiver = Mock::start(|_| (200, String::new(), String::new()));
    let made = servers[0].post("/webhooks", json!({"url": receiver.url})).expect(201);
    let path = format!("/webhooks/{}", text(&made["webhook_id"]));
    let seen = made["version"].to_string();
    let answers = at_once(8, |index| {
        let edit = json!({"url": format!("{}/{index}", receiver.url)});
        servers[index % 2].send("PATCH", &path, &[("If-Match", &seen)], edit.to_string())
    });
    assert_eq!((count_status(&answers, 200), count_status(&answers, 412)), (1, 7));
    let saved = answers.iter().find(|it| it.status == 200).unwrap().json();
    assert_eq!(servers[1].get(&path).ok(), saved);
}

#[test]
fn of_agents_who_saw_the_same_payment_only_one_refunds_it() {
    let servers = Server::pair(&[]);
    servers[0].post("/topup", json!({"user_id": "ayu", "amount": 9_000, "currency": "USD"})).ok();
    let charge = json!({"user_id": "ayu", "amount": 9_000, "currency": "USD"});
    let id = servers[0].post("/charge", charge).ok()["transaction_id"].clone();
    let refund = |seen| json!({"transaction_id": id, "amount": 1_000, "expected_refunded": seen});

    let answers = at_once(8, |index| servers[index % 2].post("/refund", refund(0)));
    assert_eq!(count_status(&answers, 200), 1);
    let late = servers[0].post("/refund", refund(0)).problem(409, "refund_outdated");
    assert_eq!((&late["refunded"], &late["currency"]), (&json!(1_000), &json!("USD")));
    servers[0].post("/refund", refund(1_000)).ok();

    let other = servers[0].topup("budi", 5);
    servers[0].post("/refund", json!({"transaction_id": other["transaction_id"]})).ok();
    let refunds = servers[1].list(&format!("/transactions/{}/refunds?limit=1", text(&id)));
    assert_eq!(refunds.iter().map(|it| &it["amount"]).collect::<Vec<_>>(), [1_000, 1_000]);
}

#[test]
fn one_line_is_restocked_and_only_once() {
    let server = Server::start();
    server.topup("ayu", 1_000);
    server.add_product("tea", 10, 5);
    server.add_product("rice", 20, 3);
    let items =
        json!([{"product_id": "tea", "quantity": 5}, {"product_id": "rice", "quantity": 3}]);
    let order =
        server.post("/checkout", json!({"user_id": "ayu", "cart_id": "c", "items": items})).ok();
    let two_teas = json!({
        "transaction_id": order["transaction_id"], "amount": 0, "restock": true,
        "items": [{"product_id": "tea", "quantity": 2}], "expected_refunded": 0, "expected_restocked": 0,
    });
    server.post("/refund", &two_teas).ok();
    assert_eq!(server.post("/refund", &two_teas).problem(409, "refund_outdated")["restocked"], 2);
    assert_eq!((server.stock("tea"), server.stock("rice")), (2, 0));
}

#[test]
fn a_top_up_can_refuse_to_open_a_wallet() {
    let server = Server::start();
    let first = json!({"user_id": "dewi", "amount": 5});
    server.post_with_key("/topup", "first", first).ok();
    let topup = |user, opens| json!({"user_id": user, "amount": 5, "open_wallet": opens});
    assert!(server.post_with_key("/topup", "first", topup("dewi", true)).is_replay());
    assert_eq!(server.post("/topup", topup("dewi", false)).ok()["new_balance"], 10);
    server.post("/topup", topup("Dewi", false)).problem(404, "wallet_not_found");
    assert_eq!(server.list("/wallets").len(), 1);
}

#[test]
fn a_support_key_settles_its_own_doubt() {
    let server = Server::start();
    let key = json!({"scope": "support", "name": "Desk", "daily_limit": {"IDR": 100}});
    let support = keys::make(&server, key).0;
    support.post("/operations/lost/cancel", "").ok();
    let topup = json!({"user_id": "ayu", "amount": 5, "reference": "T-1"});
    support.post_with_key("/topup", "lost", topup).problem(409, "operation_cancelled");
    support
        .post_with_key("/topup", "paid", json!({"user_id": "ayu", "amount": 5, "reference": "T-2"}))
        .ok();
    set_frozen(&support, true, &[("Idempotency-Key", "freeze-1")]).ok();
    // Whoever signs in next is told to search for the key.
    assert_eq!(server.get("/search?q=freeze-1").ok()["operation"]["body"]["frozen"], true);
    assert_eq!(server.get("/search?q=lost").ok()["operation"], Value::Null);

    let me = support.get("/whoami").ok();
    assert_eq!((&me["name"], &me["daily_limit"]), (&json!("Desk"), &json!({"IDR": 100})));
    assert_eq!(me["timezone"], support.get("/reports/summary").ok()["timezone"]);
}

#[test]
fn refusals_that_share_a_code_say_which_they_are() {
    let server = Server::start();
    let credit = json!({"user_id": "ayu", "amount": 50, "expires_at": "2999-01-01T00:00:00Z"});
    let credit = server.post("/topup", credit).ok();
    let withdraw = |amount| {
        let answer = server.post("/withdraw", json!({"user_id": "ayu", "amount": amount}));
        answer.problem(402, "insufficient_funds")["reason"].clone()
    };
    assert_eq!((withdraw(50), withdraw(51)), (json!("promotional"), Value::Null));
    let refund =
        |of: &Value| server.post("/refund", json!({"transaction_id": of["transaction_id"]}));
    assert_eq!(refund(&refund(&credit).ok()).problem(409, "not_refundable")["reason"], "type");
}

#[test]
fn a_failed_job_has_the_fields_of_its_refusal() {
    let server = Server::start();
    server.topup("ayu", 4);
    server.add_product("tea", 10, 1);
    let headers = [("Idempotency-Key", "later"), ("Prefer", "respond-async")];
    server.send("POST", "/products/tea/purchase", &headers, r#"{"user_id": "ayu"}"#).expect(202);
    crate::services::eventually("it has failed", || server.list("/jobs?status=failed").len() == 1);
    let error = &server.list("/jobs")[0]["error"];
    assert_eq!([&error["code"], &error["currency"]], ["insufficient_funds", "IDR"]);
    assert_eq!([&error["available"], &error["amount"]], [4, 10]);
}
