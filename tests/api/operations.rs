//! Learning what became of an idempotency key, cancelling it, and using it in place of an id.

use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

fn cancel(client: &Client, key: &str) -> Response {
    client.post_without_key(&format!("/operations/{key}/cancel"), "")
}

fn charge(client: &Client, key: &str, amount: i64) -> Response {
    client.post_with_key("/charge", key, json!({"user_id": "u", "amount": amount}))
}

fn statuses(batch: &Value) -> Vec<i64> {
    let results = batch["results"].as_array().unwrap();
    results.iter().map(|result| result["status_code"].as_i64().unwrap()).collect()
}

#[test]
fn a_key_is_looked_up_without_performing_or_using_anything() {
    let server = Server::start();
    server.topup("u", 100);
    server.get("/operations/pay%2F1").problem(404, "operation_not_found");
    let paid = charge(&server, "pay/1", 60).ok();
    let refused = charge(&server, "pay-2", 60).problem(402, "insufficient_funds");

    let reader = server.with_scope("read");
    assert_eq!(
        reader.get("/operations/pay%2F1").ok(),
        json!({"idempotency_key": "pay/1", "status_code": 200, "body": paid})
    );
    assert_eq!(
        reader.get("/operations/pay-2").ok(),
        json!({"idempotency_key": "pay-2", "status_code": 402, "body": refused})
    );
    assert_eq!(server.balance("u"), 40);
}

#[test]
fn a_token_reads_and_cancels_only_its_own_users_keys() {
    let server = Server::start();
    server.add_product("tea", 10, 5);
    server.topup("u", 100);
    charge(&server, "paid", 1).ok();
    let (user, stranger) = (server.as_user("u"), server.as_user("stranger"));
    user.get("/operations/paid").problem(404, "operation_not_found");

    cancel(&stranger, "next").ok();
    user.post_with_key("/products/tea/purchase", "next", "{}").ok();
    charge(&server, "next", 1).ok();
    cancel(&user, "last").ok();
    user.post_with_key("/products/tea/purchase", "last", "{}").problem(409, "operation_cancelled");
    assert_eq!(server.balance("u"), 88);
    server.assert_sound();
}

#[test]
fn a_cancelled_key_never_performs_anything() {
    let mut server = Server::start();
    server.topup("u", 100);
    charge(&server, "refused", 101).expect(402);
    for key in ["unused", "refused"] {
        let first = cancel(&server, key).ok();
        assert_eq!(cancel(&server, key).ok(), first);
    }
    assert_eq!(server.list("/events?type=operation.cancelled").len(), 2);
    server.kill();

    let server = Server::on(&server.database, &[]);
    for key in ["unused", "refused"] {
        charge(&server, key, 1).problem(409, "operation_cancelled");
        let cart = json!({"user_id": "u", "cart_id": "c", "amount": 1});
        server.post_with_key("/checkout", key, cart).problem(409, "operation_cancelled");
        let batch = |key: &str| json!({"operations": [{"type": "charge", "idempotency_key": key, "user_id": "u", "amount": 1}]});
        assert_eq!(statuses(&server.post("/batch", batch(key)).ok()), [409]);
        server.post_with_key("/batch", key, batch("other")).problem(409, "operation_cancelled");
        let found = server.get(&format!("/operations/{key}")).ok();
        assert_eq!(found["body"]["code"], "operation_cancelled");
    }
    // Unlike the refusal that it replaced, it is never forgotten.
    let expiring = "SELECT count(*) FROM idempotency_keys WHERE expires_at IS NOT NULL";
    assert_eq!((server.database.number(expiring), server.balance("u")), (0, 100));
    server.assert_sound();
}

#[test]
fn a_key_that_has_succeeded_cannot_be_cancelled() {
    let server = Server::start();
    server.topup("u", 100);
    let first = charge(&server, "k", 60);
    cancel(&server, "k").problem(409, "already_performed");
    assert_eq!(charge(&server, "k", 60).text, first.text);
    assert_eq!(server.balance("u"), 40);
}

#[test]
fn a_cancellation_and_its_operation_race_to_one_winner() {
    let servers = Server::pair(&[]);
    servers[0].topup("u", 1_000_000);
    let (mut performed, mut cancelled) = (0, 0);
    // The loser of each round has a head start in the next, which keeps the race close.
    let mut head_start_micros = 0_i64;
    while performed < 25 || cancelled < 25 {
        assert!(performed + cancelled < 1_000, "{performed} performed, {cancelled} cancelled");
        let key = fresh_key();
        let answers = at_once(2, |side| {
            let wait = [-head_start_micros, head_start_micros][side].max(0);
            std::thread::sleep(std::time::Duration::from_micros(wait.unsigned_abs()));
            if side == 0 { charge(&servers[0], &key, 1) } else { cancel(&servers[1], &key) }
        });
        if answers[0].status == 200 {
            answers[1].problem(409, "already_performed");
            performed += 1;
            head_start_micros -= 300;
        } else {
            answers[0].problem(409, "operation_cancelled");
            answers[1].ok();
            cancelled += 1;
            head_start_micros += 300;
        }
        assert_eq!(charge(&servers[1], &key, 1).text, answers[0].text);
    }
    assert_eq!(servers[1].balance("u"), 1_000_000 - performed);
    servers[0].assert_sound();
}

#[test]
fn a_key_stands_for_the_transaction_or_hold_that_it_made() {
    let server = Server::start();
    server.topup("u", 1_000);
    let refund = |link: &Value| {
        server.post_with_key("/refund", "back", json!({"transaction_id": link, "amount": 30}))
    };
    refund(&json!("key:pay-1")).problem(404, "transaction_not_found");
    let paid = charge(&server, "pay-1", 100).ok();
    assert_eq!(
        server.get("/transactions/key:pay-1").ok()["transaction_id"],
        paid["transaction_id"]
    );
    assert_eq!(refund(&json!("key:pay-1")).ok()["original_transaction_id"], paid["transaction_id"]);
    assert!(refund(&paid["transaction_id"]).is_replay());
    charge(&server, "pay-2", 100).ok();
    refund(&json!("key:pay-2")).problem(422, "idempotency_key_reused");

    for key in ["hold-1", "hold-2"] {
        server.post_with_key("/holds", key, json!({"user_id": "u", "amount": 200})).ok();
    }
    server.post_with_key("/holds/key:hold-1/capture", "taken", json!({"amount": 50})).ok();
    server.post("/holds/key:hold-2/release", "").ok();
    assert_eq!(server.get("/holds/key:hold-2").ok()["status"], "released");
    server.post("/refund", json!({"transaction_id": "key:taken", "amount": 5})).ok();
    assert_eq!(server.wallet("u")["available"], 1_000 - 70 - 100 - 45);
    server.assert_sound();
}

#[test]
fn a_key_that_made_no_such_thing_names_nothing() {
    let server = Server::start();
    server.topup("u", 100);
    server.add_product("tea", 10, 5);
    server.post_with_key("/holds", "hold", json!({"user_id": "u", "amount": 5})).ok();
    charge(&server, "charge", 1).ok();
    charge(&server, "refused", 1_000).expect(402);
    cancel(&server, "cancelled").ok();
    server.as_user("u").post_with_key("/products/tea/purchase", "the-users", "{}").ok();

    for key in ["hold", "refused", "cancelled", "the-users"] {
        let refund = server.post("/refund", json!({"transaction_id": format!("key:{key}")}));
        refund.problem(404, "transaction_not_found");
        server.get(&format!("/transactions/key:{key}")).problem(404, "transaction_not_found");
    }
    server.post("/holds/key:charge/capture", "").problem(404, "hold_not_found");
    server.post("/refund", json!({"transaction_id": "key:"})).invalid("transaction_id");
    assert_eq!(server.balance("u"), 89);
}

#[test]
fn a_batch_links_to_its_own_earlier_operations() {
    let server = Server::start();
    server.add_product("tea", 100, 5);
    for atomic in [true, false] {
        let key = |name: &str| format!("{name}-{atomic}");
        let link = |name: &str| format!("key:{name}-{atomic}");
        let user = key("u");
        let batch = json!({"atomic": atomic, "operations": [
            {"type": "topup", "idempotency_key": key("in"), "user_id": user, "amount": 1_000},
            {"type": "hold", "idempotency_key": key("hold"), "user_id": user, "amount": 300},
            {"type": "capture", "idempotency_key": key("take"), "hold_id": link("hold"), "amount": 200},
            {"type": "refund", "idempotency_key": key("give"), "transaction_id": link("take"), "amount": 50},
            {"type": "purchase", "idempotency_key": key("buy"), "user_id": user, "product_id": "tea"},
            {"type": "refund", "idempotency_key": key("return"), "transaction_id": link("buy"), "restock": true},
            {"type": "refund", "idempotency_key": key("less"), "transaction_id": link("in"), "amount": 1},
        ]});
        let first = server.post("/batch", &batch).ok();
        assert_eq!(statuses(&first), [200; 7], "{first}");
        let again = server.post("/batch", &batch).ok();
        assert!(again["results"].as_array().unwrap().iter().all(|it| it["replayed"] == true));
        assert_eq!((server.balance(&user), server.stock("tea")), (849, 5));
    }

    let backwards = json!({"operations": [
        {"type": "refund", "idempotency_key": "early", "transaction_id": "key:late"},
        {"type": "charge", "idempotency_key": "late", "user_id": "u-true", "amount": 9},
    ]});
    assert_eq!(statuses(&server.post("/batch", &backwards).ok()), [404, 200]);
    server.assert_sound();
}

#[test]
fn the_key_of_a_queued_purchase_stands_for_its_order() {
    let server = Server::start();
    server.add_product("tea", 100, 1);
    server.topup("u", 500);
    for key in ["first", "too-late"] {
        let headers = [("Idempotency-Key", key), ("Prefer", "respond-async")];
        server.send("POST", "/products/tea/purchase", &headers, r#"{"user_id":"u"}"#).expect(202);
    }
    eventually("both have run", || server.list("/jobs?status=queued").is_empty());
    cancel(&server, "first").problem(409, "already_performed");

    let refund = |link| server.post("/refund", json!({"transaction_id": link, "restock": true}));
    refund("key:too-late").problem(404, "transaction_not_found");
    assert_eq!(server.get("/transactions/key:first").ok()["amount"], 100);
    assert_eq!(refund("key:first").ok()["new_balance"], 500);
    assert_eq!(server.stock("tea"), 1);
    server.assert_sound();
}

#[test]
fn a_batchs_own_key_names_that_batch_and_its_answer_counts_failures() {
    let server = Server::start();
    let batch = |keys: [&str; 2]| {
        json!({"operations": [
            {"type": "topup", "idempotency_key": keys[0], "user_id": "u", "amount": 100},
            {"type": "charge", "idempotency_key": keys[1], "user_id": "u", "amount": 5_000},
            {"type": "topup", "user_id": "u", "amount": 1},
        ]})
    };
    let first = server.post_with_key("/batch", "payroll", batch(["a", "b"])).ok();
    assert_eq!((statuses(&first), &first["failed"]), (vec![200, 402, 400], &json!(2)));
    let again = server.post_with_key("/batch", "payroll", batch(["a", "b"])).ok();
    assert_eq!(again["results"][0]["body"], first["results"][0]["body"]);

    // A retry that makes new keys for its operations would otherwise pay twice.
    server
        .post_with_key("/batch", "payroll", batch(["c", "d"]))
        .problem(422, "idempotency_key_reused");
    charge(&server, "payroll", 1).problem(422, "idempotency_key_reused");
    // Cancelling such a key would stop one operation, and seem to have stopped the batch.
    server.post_with_key("/batch", "x", batch(["x", "y"])).invalid("Idempotency-Key");
    assert_eq!(server.balance("u"), 100);

    let atomic = |key: &str, amount: i64| json!({"atomic": true, "operations": [{"type": "charge", "idempotency_key": key, "user_id": "u", "amount": amount}]});
    server.post_with_key("/batch", "bills", atomic("e", 101)).problem(409, "batch_failed");
    assert_eq!(server.post_with_key("/batch", "bills", atomic("f", 1)).ok()["failed"], 0);
    assert_eq!(server.post_with_key("/batch", "g", atomic("g", 1)).ok()["failed"], 0);
    assert_eq!(server.balance("u"), 98);
    server.assert_sound();
}
