mod pauses;
mod time;

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering},
    },
};

use sekali::limits::{DELIVERY_LOG_ROWS, PENDING_DELIVERIES, WEBHOOK_CONNECTIONS, WEBHOOKS};
use serde_json::{Value, json};

use crate::{
    harness::*,
    mock::{Mock, status},
    services::eventually,
};

/// An endpoint that answers with whatever status it is set to.
fn switchable(first: u16) -> (Mock, Arc<AtomicU16>) {
    let code = Arc::new(AtomicU16::new(first));
    let current = code.clone();
    (Mock::start(move |_| status(current.load(Ordering::SeqCst))), code)
}

fn subscribe(server: &Server, endpoint: &Mock, events: Value) -> String {
    let body = json!({"url": format!("{}/hook?token=hidden", endpoint.url), "events": events});
    text(&server.post("/webhooks", body).expect(201)["webhook_id"]).into()
}

fn topups(server: &Server, count: i64) {
    server.batch((0..count).map(|_| json!({"type": "topup", "user_id": "ana", "amount": 1}))).ok();
}

fn event_ids(endpoint: &Mock) -> HashSet<String> {
    endpoint.received().into_iter().map(|it| it.headers["webhook-id"].clone()).collect()
}

/// Waits until the newest delivery has this value in this field.
#[track_caller]
fn delivery_with(server: &Server, field: &str, value: impl Into<Value>) -> Value {
    let (value, mut newest) = (value.into(), Value::Null);
    eventually(&format!("a delivery's {field} is {value}"), || {
        newest = server.get("/webhook-deliveries?limit=1").ok()["data"][0].clone();
        newest[field] == value
    });
    newest
}

fn rows(server: &Server, condition: &str) -> i64 {
    server.database.number(&format!("SELECT count(*) FROM webhook_deliveries WHERE {condition}"))
}

fn lag(server: &Server) -> f64 {
    let metrics = server.get("/metrics").text;
    metrics
        .lines()
        .find_map(|it| it.strip_prefix("sekali_webhook_lag_seconds "))
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn each_endpoint_gets_the_later_events_that_it_asked_for_once() {
    let servers = Server::pair(&[]);
    let ((all, _), (holds, _)) = (switchable(204), switchable(200));
    servers[0].topup("ana", 5);
    subscribe(&servers[0], &all, Value::Null);
    let id = subscribe(&servers[1], &holds, json!(["hold.*", "transaction.charge"]));
    at_once(2, |index| topups(&servers[index], 700));
    servers[0].post("/holds", json!({"user_id": "ana", "amount": 1})).ok();
    servers[1].post("/charge", json!({"user_id": "ana", "amount": 1})).ok();

    eventually("all are delivered", || rows(&servers[0], "status = 'delivered'") == 1_404);
    assert_eq!((all.count(), event_ids(&all).len()), (1_402, 1_402));
    assert!(all.connections() <= 2 * WEBHOOK_CONNECTIONS, "{}", all.connections());
    let mut bodies: Vec<_> = holds.received().into_iter().map(|it| it.body).collect();
    bodies.sort_by_key(|body| body["type"] == "hold.created");
    assert_eq!(json!(bodies), servers[0].get("/events?limit=2").ok()["data"]);
    assert_eq!(servers[0].list("/webhook-deliveries?limit=500").len(), 1_404);
    assert_eq!(
        servers[0].list(&format!("/webhook-deliveries?webhook_id={id}&status=delivered")).len(),
        2
    );
    servers[0].assert_sound();
    servers[0].database.tamper("UPDATE webhooks SET after_id = 0");
    servers[0].database.run(&["audit"]).fails_with("is of no event that its webhook has reached");
}

#[test]
fn a_failure_is_retried_with_the_same_id_after_a_kill() {
    let (mut server, (endpoint, code)) = (Server::start(), switchable(500));
    subscribe(&server, &endpoint, Value::Null);
    server.topup("ana", 5);
    let failing = delivery_with(&server, "last_status_code", 500);
    assert!(text(&failing["next_attempt_at"]) > text(&failing["updated_at"]), "{failing}");
    eventually("the lag shows", || lag(&server) > 0.0);
    server.kill();

    code.store(200, Ordering::SeqCst);
    let server = Server::on(&server.database, &[]);
    let delivered = delivery_with(&server, "status", "delivered");
    assert_eq!(
        (&delivered["last_error"], &delivered["next_attempt_at"]),
        (&Value::Null, &Value::Null)
    );
    assert!(endpoint.count() > 1);
    assert_eq!(event_ids(&endpoint), [text(&delivered["event_id"]).to_owned()].into());
    eventually("the lag is gone", || lag(&server) == 0.0);
}

#[test]
fn a_redirect_is_not_followed_and_the_last_failure_waits_for_a_redelivery() {
    let (server, (elsewhere, _)) = (Server::start(), switchable(200));
    let headers = format!("Location: {}\r\nRetry-After: 7200\r\n", elsewhere.url);
    let id = subscribe(
        &server,
        &Mock::start(move |_| (302, headers.clone(), String::new())),
        Value::Null,
    );
    server.topup("ana", 5);
    let first = delivery_with(&server, "attempts", 1);
    assert!(text(&first["next_attempt_at"]) > in_millis(3_600_000).as_str(), "{first}");
    server.database.execute("UPDATE webhook_deliveries SET attempts = 11, next_attempt_at = 0");
    let failed = delivery_with(&server, "status", "failed");
    assert_eq!((&failed["last_status_code"], elsewhere.count()), (&json!(302), 0));

    server.patch(&format!("/webhooks/{id}"), json!({"url": elsewhere.url})).ok();
    let path = format!("/webhook-deliveries/{}/redeliver", text(&failed["delivery_id"]));
    assert_eq!(server.post(&path, "").ok()["status"], "pending");
    delivery_with(&server, "status", "delivered");
    assert_eq!(elsewhere.count(), 1);
}

#[test]
fn a_410_disables_the_endpoint_which_catches_up_when_enabled() {
    let (server, (endpoint, code)) = (Server::start(), switchable(410));
    let path = format!("/webhooks/{}", subscribe(&server, &endpoint, json!(["transaction.*"])));
    server.topup("ana", 5);
    eventually("it is reported", || {
        server.list("/events?type=anomaly.webhook_disabled").len() == 1
    });
    assert_eq!(server.get(&path).ok()["enabled"], false);
    let failed = delivery_with(&server, "status", "failed");
    let redeliver = format!("/webhook-deliveries/{}/redeliver", text(&failed["delivery_id"]));
    server.post(&redeliver, "").problem(409, "webhook_disabled");
    assert_eq!(server.list("/webhook-deliveries"), [failed]);
    topups(&server, 3);
    code.store(200, Ordering::SeqCst);
    server.patch(&path, json!({"enabled": true})).ok();
    eventually("it has caught up", || rows(&server, "status = 'delivered'") == 3);
    assert_eq!((endpoint.count(), rows(&server, "status = 'failed'")), (4, 1));
    server.post(&redeliver, "").ok();
    eventually("it is sent again", || rows(&server, "status = 'delivered'") == 4);
}

#[test]
fn an_endpoint_that_hangs_holds_up_neither_money_nor_others_nor_a_stop() {
    let (mut server, (quick, _)) = (Server::start(), switchable(200));
    let gate = Arc::new(parking_lot::RwLock::new(()));
    let (shut, waiting) = (gate.write(), gate.clone());
    let hanging = Mock::start(move |_| (waiting.read(), status(200)).1);
    subscribe(&server, &hanging, Value::Null);
    subscribe(&server, &quick, Value::Null);
    topups(&server, 1_000);
    eventually("every sender hangs", || hanging.count() >= WEBHOOK_CONNECTIONS);
    server.topup("ana", 5);
    eventually("the other has all", || event_ids(&quick).len() == 1_001);
    server.signal("TERM");
    assert!(server.wait().success());

    drop(shut);
    let server = Server::on(&server.database, &[]);
    eventually("both have all", || rows(&server, "status = 'delivered'") == 2_002);
    assert_eq!(event_ids(&hanging), event_ids(&quick));
}

#[test]
fn only_the_holder_of_its_lease_serves_an_endpoint() {
    let (server, (witness, _)) = (Server::start(), switchable(200));
    let gate = Arc::new(parking_lot::RwLock::new(()));
    let (shut, waiting) = (gate.write(), gate.clone());
    let endpoint = Mock::start(move |_| (waiting.read(), status(200)).1);
    subscribe(&server, &endpoint, Value::Null);
    server.topup("ana", 5);
    eventually("its courier is busy", || endpoint.count() == 1);
    let soon = chrono::Utc::now().timestamp_millis() + 59_000;
    server.database.execute(&format!("UPDATE webhooks SET holder = 1, leased_until = {soon}"));

    subscribe(&server, &witness, Value::Null);
    for count in 1..=3 {
        server.topup("ana", 5);
        eventually("the witness has it", || witness.count() >= count);
    }
    assert_eq!(endpoint.count(), 1);
    drop(shut);
    server.database.execute("UPDATE webhooks SET leased_until = 0");
    eventually("the lease is taken over", || event_ids(&endpoint).len() == 4);
}

#[test]
fn a_dead_endpoints_backlog_stays_in_the_feed() {
    let server = Server::start();
    let dead = Mock::start(|_| (500, "Retry-After: 3600\r\n".into(), String::new()));
    let path = format!("/webhooks/{}", subscribe(&server, &dead, Value::Null));
    topups(&server, 6_000);
    topups(&server, 6_000);
    eventually("it stops taking events", || {
        rows(&server, "attempts = 1") >= PENDING_DELIVERIES && rows(&server, "attempts = 0") == 0
    });
    assert!(rows(&server, "status = 'pending'") < PENDING_DELIVERIES + 1_000);

    let (revived, _) = switchable(200);
    server.patch(&path, json!({"url": revived.url})).ok();
    server.database.execute("UPDATE webhook_deliveries SET next_attempt_at = 0");
    eventually("nothing is lost", || event_ids(&revived).len() == 12_000);
}

#[test]
fn the_log_is_pruned_by_count_by_age_and_with_its_endpoint() {
    let (server, (endpoint, _)) = (Server::start(), switchable(200));
    let path = format!("/webhooks/{}", subscribe(&server, &endpoint, Value::Null));
    let plant = |count: i64, id: &str, status: &str, next_attempt: &str| {
        server.database.execute(&format!(
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})
             INSERT INTO webhook_deliveries (id, webhook_id, event_id, event_type, event_at, status, attempts, next_attempt_at, updated_at)
             SELECT {id}, id, n, 'a.b', 0, '{status}', 1, {next_attempt}, 0 FROM numbers, webhooks"
        ));
    };
    plant(DELIVERY_LOG_ROWS + 1_500, "id - n", "delivered", "NULL");
    plant(5, "n", "failed", "NULL");
    plant(1, "9", "pending", "9000000000000");
    eventually("the excess is gone", || rows(&server, "true") == DELIVERY_LOG_ROWS + 1);
    assert_eq!(rows(&server, &format!("event_id > {DELIVERY_LOG_ROWS} OR status = 'failed'")), 0);

    assert_eq!(server.send("DELETE", &path, &[], "").status, 204);
    assert_eq!(server.list("/webhook-deliveries").len(), 0);
    eventually("nothing is left", || server.database.number("SELECT count(*) FROM webhooks") == 0);
}

#[test]
fn neither_the_secret_nor_the_url_is_shown_to_those_who_may_not_see_it() {
    let server = Server::start();
    // This endpoint takes each connection and closes it.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://user:hidden@{}/hidden", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let created = server.post("/webhooks", json!({"url": url})).expect(201);
    let path = format!("/webhooks/{}", text(&created["webhook_id"]));
    for shown in [server.get(&path), server.get("/webhooks"), server.patch(&path, "{}")] {
        assert!(shown.text.contains(&url) && !shown.text.contains("whsec_"), "{}", shown.text);
    }
    server.topup("ana", 5);
    eventually("it has failed", || rows(&server, "last_error IS NOT NULL") == 1);
    for shown in [server.get("/webhook-deliveries").text, server.get("/events").text, server.log()]
    {
        assert!(!shown.contains("hidden") && !shown.contains("whsec_"), "{shown}");
    }
}

#[test]
fn endpoints_are_checked_edited_and_limited_in_number() {
    let (servers, (endpoint, _)) = (Server::pair(&[]), switchable(200));
    let [server, _] = &servers;
    for url in ["/hook", "ftp://127.0.0.1/", &format!("{}/{}", endpoint.url, "a".repeat(2_048))] {
        server.post("/webhooks", json!({"url": url})).invalid("url");
    }
    for events in [json!([]), json!(["transactions.*"]), json!(["order.paid"])] {
        server.post("/webhooks", json!({"url": endpoint.url, "events": events})).invalid("events");
    }
    let register =
        |index: usize| servers[index % 2].post("/webhooks", json!({"url": endpoint.url}));
    let answers = at_once(WEBHOOKS as usize + 3, register);
    assert_eq!((count_status(&answers, 201), count_status(&answers, 409)), (WEBHOOKS as usize, 3));

    let path = format!("/webhooks/{}", text(&server.list("/webhooks?limit=7")[31]["webhook_id"]));
    server.patch(&path, json!({"events": ["job.*"]})).ok();
    assert_eq!(server.patch(&path, json!({"enabled": false})).ok()["events"], json!(["job.*"]));
    let edited = server.patch(&path, json!({"events": null})).ok();
    assert_eq!((&edited["events"], &edited["enabled"]), (&Value::Null, &json!(false)));
    assert_eq!(server.send("DELETE", &path, &[], "").status, 204);
    for method in ["GET", "PATCH", "DELETE"] {
        server.send(method, &path, &[], "").problem(404, "webhook_not_found");
    }
    register(0).expect(201);
}
