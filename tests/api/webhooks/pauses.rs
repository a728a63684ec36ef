//! Endpoints that ask to be left alone, and endpoints that keep failing.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, SystemTime},
};

use sekali::limits::WEBHOOK_CONNECTIONS;
use serde_json::{Value, json};

use super::{delivery_with, event_ids, rows, subscribe, switchable, topups};
use crate::{
    harness::*,
    mock::{Mock, status},
    services::eventually,
};

const MINUTE_MS: i64 = 60_000;

/// Refuses its first request, and takes the others.
pub fn refusing_once(code: u16, headers: &str) -> Mock {
    let (headers, seen) = (headers.to_owned(), AtomicUsize::new(0));
    Mock::start(move |_| match seen.fetch_add(1, Ordering::SeqCst) {
        0 => (code, headers.clone(), String::new()),
        _ => status(200),
    })
}

/// Waits until the endpoint is paused, and returns until when.
#[track_caller]
pub fn paused_until(server: &Server, id: &str) -> String {
    let mut until = Value::Null;
    eventually("it is paused", || {
        until = server.get(&format!("/webhooks/{id}")).ok()["paused_until"].clone();
        until.is_string()
    });
    text(&until).to_owned()
}

/// Lets a second endpoint get three events in turn, in which time any other would have had one.
pub fn let_deliveries_run(server: &Server) {
    let (witness, _) = switchable(200);
    subscribe(server, &witness, Value::Null);
    for count in 1..=3 {
        server.topup("ana", 5);
        eventually("the witness has it", || witness.count() >= count);
    }
}

#[test]
fn a_pause_holds_for_every_event_and_process_and_after_a_restart() {
    let mut servers = Server::pair(&[]);
    let busy = Mock::start(|_| (429, "Retry-After: 3600\r\n".into(), String::new()));
    let id = subscribe(&servers[0], &busy, Value::Null);
    topups(&servers[0], 50);
    let until = paused_until(&servers[1], &id);
    assert!(until > in_millis(50 * MINUTE_MS) && until < in_millis(61 * MINUTE_MS), "{until}");
    let_deliveries_run(&servers[1]);
    let sent = busy.count();
    assert!(sent <= WEBHOOK_CONNECTIONS, "{sent}");

    servers.iter_mut().for_each(Server::kill);
    let server = Server::on(&servers[0].database, &[]);
    server.database.execute("UPDATE webhooks SET leased_until = 0");
    let waiting = &server.list(&format!("/webhook-deliveries?webhook_id={id}"))[0];
    let path = format!("/webhook-deliveries/{}/redeliver", text(&waiting["delivery_id"]));
    assert_eq!(server.post(&path, "").ok()["next_attempt_at"], paused_until(&server, &id));
    let_deliveries_run(&server);
    assert_eq!(busy.count(), sent);

    let (other, _) = switchable(200);
    let moved = server.patch(&format!("/webhooks/{id}"), json!({"url": other.url})).ok();
    assert_eq!((&moved["paused_until"], &moved["failing_since"]), (&Value::Null, &Value::Null));
    server
        .database
        .execute("UPDATE webhook_deliveries SET next_attempt_at = 0 WHERE status = 'pending'");
    eventually("nothing is lost", || event_ids(&other).len() == 56);
}

#[test]
fn a_pause_lasts_as_long_as_was_asked_up_to_a_day() {
    let server = Server::start();
    let in_two_hours = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(7_200));
    let slow_clock =
        "Date: Mon, 01 Jan 2001 10:00:00 GMT\r\nRetry-After: Mon, 01 Jan 2001 13:00:00 GMT\r\n";
    let pauses = [
        (503, "Retry-After: 3600\r\n", 60),
        (429, &format!("Retry-After: {in_two_hours}\r\n"), 120),
        (429, slow_clock, 180),
        (429, "Retry-After: 18446744073709551615\r\n", 24 * 60),
    ];
    for (code, headers, minutes) in pauses {
        let id = subscribe(&server, &refusing_once(code, headers), Value::Null);
        server.topup("ana", 5);
        let until = paused_until(&server, &id);
        assert!(until > in_millis((minutes - 10) * MINUTE_MS), "{headers} {until}");
        assert!(until < in_millis((minutes + 1) * MINUTE_MS), "{headers} {until}");
    }
}

#[test]
fn a_pause_ends_by_itself_or_when_the_endpoint_is_enabled() {
    let server = Server::start();
    let brief = refusing_once(429, "Retry-After: 1\r\n");
    let long = refusing_once(429, "Retry-After: 3600\r\n");
    let brief_id = subscribe(&server, &brief, Value::Null);
    let long_id = subscribe(&server, &long, Value::Null);
    server.topup("ana", 5);
    eventually("the brief one is over", || rows(&server, "status = 'delivered'") == 1);
    assert_eq!(server.get(&format!("/webhooks/{brief_id}")).ok()["paused_until"], Value::Null);

    paused_until(&server, &long_id);
    server.topup("ana", 5);
    server.patch(&format!("/webhooks/{long_id}"), json!({"enabled": true})).ok();
    eventually("the long one is ended", || event_ids(&long).len() == 2);
}

#[test]
fn a_slow_answer_during_a_pause_still_counts() {
    let (server, seen) = (Server::start(), Arc::new(AtomicUsize::new(0)));
    let endpoint = Mock::start(move |_| {
        if seen.fetch_add(1, Ordering::SeqCst) == 1 {
            return (429, "Retry-After: 3600\r\n".into(), String::new());
        }
        thread::sleep(Duration::from_secs(3));
        status(200)
    });
    subscribe(&server, &endpoint, Value::Null);
    topups(&server, 2);
    eventually("it is recorded", || rows(&server, "status = 'delivered'") == 1);
}

#[test]
fn an_endpoint_is_failing_from_its_first_failure_to_its_next_success() {
    let (server, (endpoint, code)) = (Server::start(), switchable(503));
    subscribe(&server, &endpoint, Value::Null);
    let listed = || server.list("/webhooks").remove(0);
    assert_eq!(listed()["failing_since"], Value::Null);
    server.topup("ana", 5);
    eventually("it has failed", || rows(&server, "attempts >= 1") == 1);
    let since = listed()["failing_since"].clone();
    assert!(text(&since) > text(&listed()["created_at"]));
    eventually("it has failed again", || rows(&server, "attempts >= 2") == 1);
    assert_eq!((&listed()["failing_since"], &listed()["paused_until"]), (&since, &Value::Null));

    code.store(200, Ordering::SeqCst);
    server.topup("ana", 5);
    delivery_with(&server, "status", "delivered");
    assert_eq!(listed()["failing_since"], Value::Null);
}
