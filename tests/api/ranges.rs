//! `from` and `to` on the lists that staff read.

use std::{thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::{
    harness::*,
    mock::{Mock, status},
    services::eventually,
};

/// Each list, and the field that its range goes by.
const LISTS: &[(&str, &str)] = &[
    ("/wallets?", "created_at"),
    ("/wallets?search=user&", "created_at"),
    ("/wallets?contains=SER&", "created_at"),
    ("/wallets/ayu/changes?", "at"),
    ("/products?", "created_at"),
    ("/jobs?", "created_at"),
    ("/events?", "timestamp"),
    ("/events?type=wallet.updated&", "timestamp"),
    ("/webhook-deliveries?", "event_at"),
    ("/gateway-notifications?", "received_at"),
    ("/reconciliations?", "ran_at"),
    ("/differences?", "found_at"),
];

/// Makes a row in each list. Some come before the round's first movement, and some after its last.
fn one_of_each(server: &Server, round: usize) {
    server.send("PUT", &format!("/wallets/user-{round}"), &[], "").expect(201);
    server.add_product(&format!("p{round}"), 1, 1);
    server.topup("ayu", 5);
    let headers = [("Idempotency-Key", &*fresh_key()), ("Prefer", "respond-async")];
    let path = format!("/products/p{round}/purchase");
    server.send("POST", &path, &headers, r#"{"user_id": "ayu"}"#).expect(202);
    eventually("the job has run", || server.list("/jobs?status=queued").is_empty());
    server.patch("/wallets/ayu", json!({"overdraft_limit": round + 1})).ok();
    let intent = server.post("/topup-intents", json!({"user_id": "ayu", "amount": 500})).ok();
    let report = format!(
        "Order ID,Transaction status,Amount\n{},settlement,500\n",
        text(&intent["intent_id"])
    );
    server.post_without_key("/reconciliations?gateway=midtrans", report).ok();
}

#[test]
fn every_list_takes_a_range_of_times() {
    let (server, endpoint) = (Server::start(), Mock::start(|_| status(200)));
    server
        .post("/webhooks", json!({"url": endpoint.url, "events": ["wallet.updated"]}))
        .expect(201);
    for round in 0..4 {
        one_of_each(&server, round);
        // Longer than the slack by which ids are narrowed.
        sleep(Duration::from_millis(300));
    }
    eventually("all is delivered", || {
        server.list("/webhook-deliveries?status=delivered").len() == 4
    });

    assert_eq!(server.list("/gateway-notifications")[0]["user_id"], "ayu");
    for (path, field) in LISTS {
        let all = server.list(&format!("{path}limit=1000"));
        let mut times: Vec<_> = all.iter().map(|row| text(&row[field])).collect();
        times.sort();
        times.dedup();
        assert!(times.len() >= 4, "{path} has too few rows");
        let expect = |query: String, keep: &dyn Fn(&str) -> bool| {
            let kept: Vec<Value> =
                all.iter().filter(|row| keep(text(&row[field]))).cloned().collect();
            assert_eq!(server.list(&format!("{path}limit=2&{query}")), kept, "{path}{query}");
        };
        for time in &times {
            expect(format!("from={time}"), &|at| at >= *time);
            expect(format!("to={time}"), &|at| at < *time);
        }
        let (from, to) = (times[1], times[times.len() - 1]);
        expect(format!("from={from}&to={to}"), &|at| (from..to).contains(&at));
        expect("to=2999-01-01T00:00:00Z".into(), &|_| true);
        server.get(&format!("{path}from=yesterday")).invalid("from");
    }
}
