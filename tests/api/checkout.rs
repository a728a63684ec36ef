use serde_json::{Value, json};

use crate::{
    harness::*,
    services::{eventually, redis::Redis},
};

/// Long enough that no lock runs out during a test on a busy machine.
const LONG_LOCK: [&str; 2] = ["--lock-ttl", "5m"];

fn cart(id: &str) -> Value {
    json!({"user_id": "u", "cart_id": id, "amount": 100})
}

/// Sends five identical checkouts at once, and returns the codes of the four that were turned away.
fn five_at_once(servers: &[Server], cart_id: &str) -> Vec<String> {
    let responses = at_once(5, |index| {
        servers[index % servers.len()].post_without_key("/checkout", cart(cart_id))
    });
    assert_eq!(
        (count_status(&responses, 200), count_status(&responses, 409)),
        (1, 4),
        "{responses:#?}"
    );
    responses
        .iter()
        .filter(|it| it.status == 409)
        .map(|it| text(&it.json()["code"]).into())
        .collect()
}

#[test]
fn five_identical_checkouts_make_one_order() {
    let servers = [Server::on(&Database::fresh(), &LONG_LOCK)];
    servers[0].topup("u", 1_000);
    assert_eq!(five_at_once(&servers, "c"), ["duplicate_submission"; 4]);
    let respelled = servers[0].post_without_key(
        "/checkout",
        r#"{"amount":"100","currency":"idr","cart_id":"c","user_id":"u"}"#,
    );
    respelled.problem(409, "duplicate_submission");
    assert!((1..=300).contains(&respelled.header("Retry-After").unwrap().parse::<u32>().unwrap()));
    assert_eq!(servers[0].balance("u"), 900);
}

#[test]
#[ignore = "needs redis-server"]
fn two_processes_share_locks_through_redis_and_outlive_it() {
    let mut redis = Redis::start();
    let servers = Server::pair(&[
        "--redis",
        &redis.url(),
        "--redis-prefix",
        "shop:",
        LONG_LOCK[0],
        LONG_LOCK[1],
    ]);
    let redis_is = |state| {
        eventually("both see Redis so", || {
            servers.iter().all(|it| it.get("/readyz").ok()["redis"] == state)
        })
    };
    servers[0].topup("u", 10_000);
    redis_is("up");
    assert_eq!(five_at_once(&servers, "before"), ["duplicate_submission"; 4]);
    assert!(redis.cli(&["keys", "*"]).starts_with("shop:lock:checkout:u:"));

    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..20).for_each(|round| drop(five_at_once(&servers, &format!("during-{round}"))))
        });
        eventually("some carts are ordered", || servers[0].balance("u") <= 9_500);
        redis.kill();
    });
    redis_is("down");
    assert!(five_at_once(&servers, "without").contains(&"cart_already_ordered".into()));
    assert!(servers[0].log().contains("Redis"));

    redis.restart();
    redis_is("up");
    assert_eq!(five_at_once(&servers, "after"), ["duplicate_submission"; 4]);
    assert_eq!(servers[1].balance("u"), 10_000 - 23 * 100);
    servers[0].assert_sound();
}

#[test]
fn a_retry_after_the_lock_finds_the_cart_ordered() {
    let server = Server::on(&Database::fresh(), &["--lock-ttl", "50ms"]);
    server.topup("u", 1_000);
    let order = server.post_without_key("/checkout", cart("c")).ok();
    eventually("the lock runs out", || {
        server.post_without_key("/checkout", cart("c")).json()["code"] != "duplicate_submission"
    });
    assert_eq!(
        server.post_without_key("/checkout", cart("c")).problem(409, "cart_already_ordered")["order_id"],
        order["order_id"]
    );
    server
        .post("/checkout", json!({"user_id": "u", "cart_id": "c", "amount": 5}))
        .problem(409, "cart_already_ordered");
    assert_eq!(server.balance("u"), 900);
}

#[test]
fn a_failure_releases_the_lock_and_a_key_gets_the_first_answer() {
    let server = Server::on(&Database::fresh(), &LONG_LOCK);
    server.topup("u", 50);
    server.post_without_key("/checkout", cart("c")).problem(402, "insufficient_funds");
    server.topup("u", 150);
    server.post_without_key("/checkout", cart("c")).ok();

    let keyed = at_once(5, |_| server.post_with_key("/checkout", "k", cart("d")));
    assert!(keyed.iter().all(|it| it.status == 200 && it.text == keyed[0].text));
    assert_eq!(server.balance("u"), 0);
}

#[test]
fn a_bundle_is_all_or_nothing_at_the_servers_price() {
    let server = Server::start();
    server.topup("u", 1_000);
    server.add_product("tea", 100, 5);
    server.add_product("cake", 250, 1);
    let user = server.as_user("u");
    let order = |cakes| json!({"cart_id": "c", "items": [{"product_id": "tea"}, {"product_id": "cake", "quantity": cakes}, {"product_id": "tea"}]});
    assert_eq!(user.post("/checkout", order(2)).problem(409, "out_of_stock")["product_id"], "cake");
    user.post("/checkout", json!({"cart_id": "c", "amount": 1})).problem(403, "forbidden");
    user.post("/checkout", json!({"cart_id": "c", "items": [{"product_id": "tea", "price": 1}]}))
        .invalid("items[0].price");
    user.post("/checkout", json!({"cart_id": "c", "items": []})).invalid("items");
    assert_eq!((server.stock("tea"), server.balance("u")), (5, 1_000));

    let paid = user.post("/checkout", order(1)).ok();
    assert_eq!((&paid["amount"], server.stock("tea"), server.stock("cake")), (&json!(450), 3, 0));
    let shown = user.get(&format!("/orders/{}", text(&paid["order_id"]))).ok();
    assert_eq!(
        shown["items"][1],
        json!({"product_id": "tea", "quantity": 2, "price": 100, "restocked": 0, "seller_id": null})
    );
    assert_eq!(user.list("/orders"), [shown]);
    server.assert_sound();
}

#[test]
fn products_are_edited_under_if_match_and_stocked_by_delta() {
    let server = Server::on(&Database::fresh(), &["--stock-drop-alert", "10"]);
    server.add_product("tea", 100, 20);
    server
        .post("/products", json!({"id": "tea", "name": "x", "price": 1, "stock": 1}))
        .problem(409, "product_exists");
    let tag = server.get("/products/tea").header("ETag").unwrap().to_owned();
    let edit = |body: Value| {
        server.send("PATCH", "/products/tea", &[("If-Match", &tag)], body.to_string())
    };
    server.patch("/products/tea", json!({"price": 1})).problem(428, "if_match_required");
    edit(json!({"stock": 1})).invalid("stock");
    let edits = at_once(8, |index| edit(json!({"price": 200 + index, "active": false})));
    assert_eq!((count_status(&edits, 200), count_status(&edits, 412)), (1, 7));
    assert_ne!(server.get("/products/tea").header("ETag").unwrap(), tag);
    server.topup("u", 1_000);
    server.post("/products/tea/purchase", json!({"user_id": "u"})).problem(409, "product_inactive");

    at_once(8, |_| server.post_with_key("/products/tea/stock", "k", json!({"delta": -11})).ok());
    server.post("/products/tea/stock", json!({"delta": -10})).problem(409, "out_of_stock");
    assert_eq!(server.stock("tea"), 9);
    let drops: Vec<_> =
        server.list("/events?type=anomaly.*").into_iter().map(|it| it["data"].clone()).collect();
    assert_eq!(
        drops,
        [
            json!({"key_id": "key_env", "actor": null, "idempotency_key": "k", "address": "127.0.0.1",
                   "product_id": "tea", "before": 20, "after": 9})
        ]
    );
    assert!(server.get("/metrics").text.contains("sekali_anomalies_total{kind=\"stock_drop\"} 1"));
    assert!(server.log().contains("stock_drop"));
    server.assert_sound();
}
