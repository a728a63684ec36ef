use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| text(&event["type"])).collect()
}

#[test]
fn a_follower_meets_every_event_once_while_two_processes_write() {
    const WRITERS: usize = 6;
    let servers = Server::pair(&[]);
    let write = |index: usize| {
        for _ in 0..40 {
            let server = &servers[index % 2];
            server.topup(&format!("u{index}"), 5);
            server.post("/holds", json!({"user_id": format!("u{index}"), "amount": 1})).ok();
        }
    };
    let mut followed = Vec::new();
    std::thread::scope(|scope| {
        let writers = scope.spawn(|| at_once(WRITERS, write));
        let mut cursor = "0".repeat(16);
        loop {
            let was_finished = writers.is_finished();
            let page = servers[0].get(&format!("/events?order=asc&limit=25&cursor={cursor}")).ok();
            let events = page["data"].as_array().unwrap();
            if was_finished && events.is_empty() {
                break assert_eq!(page["next_cursor"], cursor);
            }
            followed.extend(events.iter().cloned());
            cursor = text(&page["next_cursor"]).into();
        }
    });
    followed.reverse();
    assert_eq!(followed.len(), WRITERS * 80);
    assert_eq!(followed, servers[1].list("/events?limit=100"));
}

#[test]
fn each_movement_order_and_job_outcome_has_its_event() {
    let server = Server::start();
    server.add_product("tea", 10, 1);
    let topup =
        server.post("/topup", json!({"user_id": "ana", "amount": 50, "reference": "r"})).ok();
    for outcome in ["job.succeeded", "job.failed"] {
        let headers = [("Idempotency-Key", outcome), ("Prefer", "respond-async")];
        server
            .send("POST", "/products/tea/purchase", &headers, r#"{"user_id": "ana"}"#)
            .expect(202);
        eventually(outcome, || server.list(&format!("/events?type={outcome}")).len() == 1);
    }
    let events = server.list("/events");
    let expected =
        ["job.failed", "job.succeeded", "order.created", "transaction.order", "transaction.topup"];
    assert_eq!(types(&events), expected);
    assert_eq!(events[4]["data"]["transaction_id"], topup["transaction_id"]);
    assert_eq!(types(&server.list("/events?type=transaction.*")), expected[3..]);
    assert_eq!(server.list("/events?reference=r"), events[4..]);
    server.get("/events?type=topup").invalid("type");
}

#[test]
fn an_event_commits_with_its_transaction_or_not_at_all() {
    let mut server = Server::start();
    server.topup("ana", 50);
    let hold = json!({"user_id": "ana", "amount": 5});
    server.database.reject_inserts("events", "NEW.topic = 'hold'");
    assert_eq!(
        (server.post("/holds", &hold).status, &server.wallet("ana")["held"]),
        (500, &json!(0))
    );
    server.database.accept_inserts();
    server.post("/charge", json!({"user_id": "ana", "amount": 51})).expect(402);
    server.post_with_key("/holds", "k", &hold).ok();
    server.kill();

    let server = Server::on(&server.database, &[]);
    server.post_with_key("/holds", "k", &hold).ok();
    assert_eq!(
        types(&server.list("/events")),
        ["hold.created", "anomaly.constraint", "transaction.topup"]
    );
}

#[test]
fn the_manual_describes_every_type_of_event() {
    let manual = include_str!("../../docs/webhooks.md");
    for kind in sekali::ledger::event_types() {
        assert!(manual.contains(&format!("`{kind}`")), "{kind}");
    }
}

#[test]
fn a_filtered_feed_moves_its_cursor_past_what_does_not_match() {
    let server = Server::start();
    let poll = |cursor: &str| {
        server.get(&format!("/events?order=asc&type=transaction.charge&limit=2{cursor}")).ok()
    };
    let after = |page: &serde_json::Value| format!("&cursor={}", text(&page["next_cursor"]));
    server.topup("u", 100);
    let first = poll("");
    let unfiltered = server.get(&format!("/events?order=asc{}", after(&first))).ok();
    assert_eq!((&first["data"], &unfiltered["data"]), (&json!([]), &json!([])));

    for amount in 1..=3 {
        server.post("/charge", json!({"user_id": "u", "amount": amount})).ok();
    }
    let full = poll(&after(&first));
    let rest = poll(&after(&full));
    assert_eq!(full["data"][1]["data"]["amount"], 2);
    assert_eq!(rest["data"][0]["data"]["amount"], 3);
}
