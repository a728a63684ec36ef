use serde_json::json;

use crate::{
    harness::*,
    mock::{Mock, status},
    services::eventually,
};

/// The series that start so, in order.
fn series(server: &Server, start: &str) -> Vec<String> {
    let scrape = server.get("/metrics").text;
    let mut lines: Vec<_> =
        scrape.lines().filter_map(|it| it.strip_prefix(start)).map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn requests_that_never_reach_the_ledger_are_counted_by_code() {
    let server = Server::start();
    server.post("/topup", json!({"user_id": "ayu"})).invalid("amount");
    server.get("/wallets?serach=a").invalid("serach");
    server.anonymous().get("/wallets").expect(401);
    server.with_scope("read").post("/topup", "").expect(403);
    server.get("/wallets/nobody").expect(404);
    server.topup("ayu", 1);
    let charge = json!({"type": "charge", "user_id": "ayu", "amount": 5});
    server.batch([charge]).problem(409, "batch_failed");
    server.post("/charge", json!({"user_id": "ayu", "amount": 5})).expect(402);
    assert_eq!(
        series(&server, "sekali_rejections_total"),
        [r#"{code="forbidden"} 1"#, r#"{code="invalid_request"} 2"#, r#"{code="unauthorized"} 1"#]
    );
}

#[test]
fn an_endpoint_that_fails_is_counted_as_failing() {
    let (server, endpoint) = (Server::start(), Mock::start(|_| status(500)));
    let webhook = server.post("/webhooks", json!({"url": endpoint.url})).expect(201);
    let count = |state| series(&server, &format!("sekali_webhooks{{state=\"{state}\"}} "));
    assert_eq!(count("healthy"), ["1"]);
    server.topup("ayu", 1);
    eventually("it fails", || count("failing") == ["1"]);
    server
        .patch(&format!("/webhooks/{}", text(&webhook["webhook_id"])), json!({"enabled": false}))
        .ok();
    assert_eq!([count("healthy"), count("failing"), count("disabled")], [["0"], ["0"], ["1"]]);
}

#[test]
fn a_queued_purchase_counts_once_and_a_rehearsal_never() {
    let server = Server::start();
    server.topup("ayu", 100);
    server.add_product("tea", 10, 1);
    for key in ["first", "second"] {
        let headers = [("Idempotency-Key", key), ("Prefer", "respond-async")];
        server
            .send("POST", "/products/tea/purchase", &headers, r#"{"user_id": "ayu"}"#)
            .expect(202);
    }
    eventually("both have run", || server.list("/jobs?status=queued").is_empty());
    server.patch("/wallets/ayu", json!({"frozen": true})).ok();
    server.post_without_key("/imports/plan", "user_id,amount,reference\nayu,5,a\n").ok();
    assert_eq!(
        series(&server, "sekali_operations_total{operation="),
        [
            r#""create_product",outcome="success"} 1"#,
            r#""edit_wallet",outcome="success"} 1"#,
            r#""purchase",outcome="out_of_stock"} 1"#,
            r#""purchase",outcome="success"} 1"#,
            r#""topup",outcome="success"} 1"#,
        ]
    );
}
