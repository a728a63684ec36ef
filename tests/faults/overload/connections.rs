//! Connections that are many, idle, or send more than they are asked for.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpStream},
};

use rlimit::Resource;
use sekali::http::limits::{CONNECTIONS, HEAD_BYTES};

use super::capped::{self, allow_connections, assert_survived, get, has_answer, status_on};
use crate::{
    disk::Disk,
    harness::{ADMIN_KEY, Server, fresh_key},
    network::{connect, head, post},
    services::eventually,
};

const TOPUP: &str = r#"{"user_id": "ana", "amount": 1}"#;

fn topup(body: &str) -> String {
    post("/topup", vec![("Idempotency-Key", fresh_key())], body)
}

/// Sends as much as the kernel will take at once. The server may have closed the connection already.
fn offer(mut stream: &TcpStream, bytes: &str) {
    stream.set_nonblocking(true).unwrap();
    let _ = stream.write_all(bytes.as_bytes());
}

#[test]
fn a_head_is_served_up_to_its_limit_and_refused_by_name_past_it() {
    let server = capped::start(&[]);
    let with_cookie = |bytes| server.send("GET", "/healthz", &[("Cookie", &"c".repeat(bytes))], "");
    for _ in 0..3 {
        with_cookie(HEAD_BYTES - 500).ok();
    }
    with_cookie(HEAD_BYTES).problem(431, "headers_too_large");
}

#[test]
fn thousands_of_large_heads_stay_within_memory() {
    let count = CONNECTIONS + 500;
    allow_connections(count);
    for bytes in [6_000, HEAD_BYTES - 500, 120_000] {
        let server = capped::start(&[]);
        let headers: String =
            (0..90).map(|it| format!("h{it}: {}\r\n", "x".repeat(bytes / 90 - 7))).collect();
        // The body never ends, so each head is kept for as long as the server waits for it.
        let request = head("/topup", &[("Content-Length", "8000".into())])
            .replace("Host:", &format!("{headers}Host:"))
            + &" ".repeat(7_999);
        let streams: Vec<_> =
            (0..count).map(|_| connect(&server)).inspect(|it| offer(it, &request)).collect();
        eventually("every connection is answered or closed", || {
            streams.iter().all(|it| has_answer(it) || it.peer_addr().is_err())
        });
        server.topup("ana", 1);
        assert_survived(&server, &format!("{count} heads of {bytes} bytes"));
    }
}

#[test]
fn requests_sent_ahead_of_their_turn_wait_outside_the_server() {
    const COUNT: usize = 1_000;
    allow_connections(COUNT);
    let disk = Disk::new();
    let server = Server::with(&disk.database, |it| capped::cap(disk.under(it)));
    server.topup("ana", 1);
    disk.sync_takes(None);
    let ahead = "GET / HTTP/1.1\r\n\r\n".repeat(3_000);
    let streams: Vec<_> = (0..COUNT).map(|_| connect(&server)).collect();
    for stream in &streams {
        offer(stream, &(topup(TOPUP) + &ahead));
    }
    eventually("every top-up waits for the disk", || {
        let metrics = server.get("/metrics").text;
        let depth = metrics.lines().find(|it| !it.starts_with('#') && it.contains("queue_depth"));
        depth.unwrap().rsplit(' ').next().unwrap().parse::<usize>().unwrap() >= COUNT / 2
    });
    assert_survived(&server, &format!("{COUNT} connections of 3,000 requests each"));
}

#[test]
fn requests_sent_together_are_all_answered_in_order() {
    let server = capped::start(&[]);
    let spaced = format!("\n\n\r\n\r\n{TOPUP}\n\n{}\n\n", " ".repeat(20_000));
    let chunked = || {
        head("/topup", &[("Idempotency-Key", fresh_key()), ("Transfer-Encoding", "chunked".into())])
            + &format!("{:x}\r\n{TOPUP}\r\n0\r\n\r\n", TOPUP.len())
    };
    let round = |_| topup(TOPUP) + &topup(&spaced) + &chunked() + &get(&server, "/wallets/ana");
    let requests: String = (0..20).map(round).collect();
    let (stream, mut answers) = (connect(&server), String::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (&stream).write_all(requests.as_bytes()).unwrap();
            stream.shutdown(Shutdown::Write).unwrap();
        });
        (&stream).read_to_string(&mut answers).unwrap();
    });
    let number = |rest: &str| rest.split(',').next().unwrap().parse::<i64>().unwrap();
    let balances: Vec<_> = answers.split(r#""balance":"#).skip(1).map(number).collect();
    assert_eq!(balances, (1..=20).map(|round| round * 3).collect::<Vec<_>>());
}

#[test]
fn a_client_that_sends_all_of_a_refused_body_still_reads_the_refusal() {
    let server = capped::start(&[]);
    let mut stream = connect(&server);
    let request = topup(&" ".repeat(500_000)).replace(ADMIN_KEY, "unknown");
    stream.write_all(request.as_bytes()).unwrap();
    assert_eq!(status_on(&stream), Some(401));
    assert_eq!(status_on(&stream), None);
}

#[test]
fn idle_connections_make_room_and_a_write_under_way_keeps_its_own() {
    // With this few descriptors the server has room for 200 connections.
    let (descriptors, count) = (400, 600);
    allow_connections(count);
    let disk = Disk::new();
    let server = Server::with(&disk.database, |it| {
        capped::limit(capped::cap(disk.under(it)), Resource::NOFILE, descriptors, descriptors)
    });
    server.topup("ana", 1);
    disk.sync_takes(None);
    let mut waiting = connect(&server);
    waiting.write_all(topup(TOPUP).as_bytes()).unwrap();

    let health = get(&server, "/healthz");
    let idle = |_| {
        let mut stream = connect(&server);
        stream.write_all(health.as_bytes()).unwrap();
        assert_eq!(status_on(&stream), Some(200));
        stream
    };
    let idle: Vec<_> = (0..count).map(idle).collect();
    let is_closed = has_answer;
    assert!(idle[..300].iter().all(is_closed), "the quietest make room");
    assert!(!idle[count - 100..].iter().any(is_closed));
    disk.sync_takes(Some(0));
    assert_eq!(status_on(&waiting), Some(200));
    assert_survived(&server, &format!("{count} idle connections"));
}
