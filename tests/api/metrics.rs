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
