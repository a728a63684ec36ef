use serde_json::{Value, json};

use crate::harness::*;

fn refund(server: &Server, original: &Value, mut body: Value) -> Response {
    body["transaction_id"] = original["transaction_id"].clone();
    server.post("/refund", body)
}

#[test]
fn each_kind_is_refunded_in_parts_up_to_its_amount() {
    let server = Server::start();
    server.topup("a", 1_000);
    server.topup("b", 1);
    let hold = server.post("/holds", json!({"user_id": "a", "amount": 100})).ok();
    let originals = [
        server.post(&format!("/holds/{}/capture", text(&hold["hold_id"])), "").ok(),
        server.post("/charge", json!({"user_id": "a", "amount": 100})).ok(),
        server
            .post("/transfer", json!({"from_user_id": "a", "to_user_id": "b", "amount": 100}))
            .ok(),
        server.post("/checkout", json!({"user_id": "a", "cart_id": "c", "amount": 100})).ok(),
        server.topup("a", 100),
    ];
    for original in &originals {
        let part = refund(&server, original, json!({"amount": 30})).ok();
        assert_eq!(part["original_transaction_id"], original["transaction_id"]);
        refund(&server, &part, json!({})).problem(409, "not_refundable");
        refund(&server, original, json!({"amount": 71})).problem(409, "refund_exceeds_original");
        assert_eq!(refund(&server, original, json!({})).ok()["amount"], 70);
        refund(&server, original, json!({})).problem(409, "refund_exceeds_original");
    }
    assert_eq!((server.balance("a"), server.balance("b")), (1_000, 1));
    server.assert_sound();
}

#[test]
fn a_top_up_that_was_spent_cannot_be_taken_back() {
    let server = Server::start();
    let topup = server.topup("u", 100);
    server.post("/withdraw", json!({"user_id": "u", "amount": 60})).ok();
    refund(&server, &topup, json!({})).problem(402, "insufficient_funds");
    refund(&server, &topup, json!({"restock": true})).invalid("restock");
    refund(&server, &json!({"transaction_id": "txn_00000000000fffff"}), json!({}))
        .problem(404, "transaction_not_found");
    assert_eq!(server.balance("u"), 40);
}

#[test]
fn an_orders_units_are_restocked_once() {
    let server = Server::start();
    server.topup("u", 1_000);
    server.add_product("tea", 100, 5);
    let order = server.post("/products/tea/purchase", json!({"user_id": "u", "quantity": 3})).ok();
    let some =
        |quantity| json!({"restock": true, "items": [{"product_id": "tea", "quantity": quantity}]});
    refund(&server, &order, json!({"amount": 10})).ok();
    assert_eq!(server.stock("tea"), 2);
    assert_eq!(refund(&server, &order, some(1)).ok()["amount"], 100);
    refund(&server, &order, some(3)).problem(409, "restock_exceeds_order");
    refund(&server, &order, json!({"amount": 10, "restock": true})).ok();
    refund(&server, &order, json!({"restock": true})).ok();
    assert_eq!((server.stock("tea"), server.balance("u")), (5, 1_000));
    assert_eq!(server.list("/orders")[0]["refunded"], 300);
    server.assert_sound();
}

#[test]
fn simultaneous_refunds_never_pass_the_original() {
    let servers = Server::pair(&[]);
    servers[0].topup("u", 1_000);
    for _ in 0..5 {
        let charge = servers[0].post("/charge", json!({"user_id": "u", "amount": 100})).ok();
        let refunds =
            at_once(16, |index| refund(&servers[index % 2], &charge, json!({"amount": 30})));
        assert_eq!((count_status(&refunds, 200), count_status(&refunds, 409)), (3, 13));
    }
    assert_eq!(servers[1].balance("u"), 950);
    servers[0].assert_sound();
}
