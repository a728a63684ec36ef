//! More requests, connections and bytes than the server can take. It must refuse them, go on
//! serving others, and stay within its memory.

mod capped;
mod connections;
mod one_user;
mod pages;

use std::{collections::BTreeSet, io::Write, net::TcpStream};

use rlimit::Resource;
use sekali::{
    http::limits::{CONNECTIONS, LARGE_HEAD_PLACES},
    limits::{BATCH_BODY_BYTES, BATCH_MEMORY_BYTES, BODY_BYTES, WRITER_QUEUE},
};
use serde_json::json;

use self::capped::{allow_connections, ask_and_stall, assert_survived, has_answer, status_on};
use crate::{
    disk::Disk,
    harness::{Database, Server, at_once, count_status, fresh_key},
    network::{connect, head, post},
    services::{eventually, setting},
};

#[test]
fn requests_beyond_the_queue_are_refused_while_reads_go_on() {
    const SPARE: usize = 200;
    allow_connections(WRITER_QUEUE + SPARE);
    let disk = Disk::new();
    let server = Server::with(&disk.database, |it| capped::cap(disk.under(it)));
    server.topup("ana", 1);
    let send = |mut stream: &TcpStream| {
        let request = post(
            "/topup",
            vec![("Idempotency-Key", fresh_key())],
            r#"{"user_id": "ana", "amount": 1}"#,
        );
        stream.write_all(request.as_bytes()).unwrap();
    };

    // While the disk is stalled, only a refusal can be answered.
    disk.sync_takes(None);
    let mut streams = Vec::new();
    let mut open = |count| {
        streams.extend((0..count).map(|_| connect(&server)).inspect(|stream| send(stream)));
        streams.iter().filter(|stream| has_answer(stream)).count()
    };
    open(WRITER_QUEUE);
    eventually("the queue is full", || open(10) >= SPARE / 2);
    let (refused, mut sent): (Vec<_>, _) =
        (streams.iter().filter(|it| has_answer(it)).collect(), streams.len());
    while sent < WRITER_QUEUE * setting("OVERLOAD", 2) as usize {
        for stream in &refused {
            assert_eq!(status_on(stream), Some(503));
            send(stream);
        }
        sent += refused.len();
        assert_eq!(server.balance("ana"), 1);
    }
    disk.sync_takes(Some(0));

    let statuses: Vec<_> = streams.iter().map(|stream| status_on(stream).unwrap()).collect();
    let paid = statuses.iter().filter(|status| **status == 200).count();
    assert!(statuses.iter().all(|status| [200, 503].contains(status)));
    // Each of the server's workers may have a place in the queue too.
    assert!(paid >= WRITER_QUEUE - 16, "only {paid} were accepted");
    assert_eq!(server.balance("ana"), 1 + paid as i64);
    server.assert_sound();
    assert_survived(&server, &format!("{sent} requests, {paid} accepted"));
}

#[test]
fn idle_and_slow_connections_time_out_while_others_are_served() {
    let count = setting("CONNECTIONS", 1_200) as usize;
    allow_connections(count);
    // Most systems start a process with this limit, and let it ask for more.
    let server = Server::with(&Database::fresh(), |command| {
        capped::limit(
            capped::cap(command),
            Resource::NOFILE,
            1_024,
            Resource::NOFILE.get().unwrap().1,
        )
    });
    let health = "GET /healthz HTTP/1.1\r\nHost: sekali\r\n\r\n";
    let idle = |_| {
        let mut stream = connect(&server);
        stream.write_all(health.as_bytes()).unwrap();
        assert_eq!(status_on(&stream), Some(200));
        stream
    };
    let idle: Vec<_> = (0..count).map(idle).collect();
    assert!(!idle.iter().any(has_answer), "room was made only by closing idle connections");
    server.topup("ana", 1);

    let headers = [("Idempotency-Key", fresh_key()), ("Content-Length", BODY_BYTES.to_string())];
    let all_but_a_byte = head("/topup", &headers) + &" ".repeat(BODY_BYTES - 1);
    let (slow_heads, slow_bodies) = idle.split_at(count / 10);
    for (streams, start) in [(slow_heads, &health[..20]), (slow_bodies, &all_but_a_byte)] {
        for mut stream in streams {
            stream.set_nonblocking(false).unwrap();
            stream.write_all(start.as_bytes()).unwrap();
        }
    }
    let silent = connect(&server);
    server.topup("ana", 1);
    assert!(slow_heads.iter().chain([&silent]).all(|stream| status_on(stream) == Some(408)));
    let mut endings: BTreeSet<_> = slow_bodies.iter().map(status_on).collect();
    // In a large crowd, some of the refused are closed to make room before they have read why.
    if count * LARGE_HEAD_PLACES > CONNECTIONS {
        endings.remove(&None);
    }
    assert_eq!(endings, [Some(408), Some(503)].into(), "some time out, and the rest find no room");
    assert_eq!(server.balance("ana"), 2);
    assert_survived(&server, &format!("{count} connections"));
}

#[test]
fn huge_bodies_are_refused_before_they_are_read() {
    let server = capped::start(&[]);
    for (path, limit) in [("/topup", BODY_BYTES), ("/batch", BATCH_BODY_BYTES)] {
        let mut declared = connect(&server);
        let length = ("Content-Length", (1u64 << 40).to_string());
        declared.write_all(head(path, &[length]).as_bytes()).unwrap();
        assert_eq!(status_on(&declared), Some(413));

        let mut endless = connect(&server);
        endless
            .write_all(head(path, &[("Transfer-Encoding", "chunked".into())]).as_bytes())
            .unwrap();
        let chunk = format!("1000\r\n{}\r\n", " ".repeat(0x1000));
        (0..=limit / 0x1000).for_each(|_| endless.write_all(chunk.as_bytes()).unwrap());
        assert_eq!(status_on(&endless), Some(413));
    }
    server.topup("ana", 1);
}

#[test]
fn deeply_nested_bodies_are_refused_by_name() {
    let server = capped::start(&[]);
    let nested = |bytes: usize| "[".repeat(bytes / 2 - 200) + &"]".repeat(bytes / 2 - 200);
    for field in ["metadata", "amount", "user_id", "items"] {
        for depth in [2_000, BODY_BYTES] {
            let body = format!(r#"{{"{field}": {{"a": {}}}}}"#, nested(depth));
            server.post("/checkout", body).invalid(field);
        }
    }
    let topup = format!(
        r#"{{"type": "topup", "idempotency_key": "k", "metadata": {{"a": {}}}}}"#,
        nested(BATCH_BODY_BYTES)
    );
    server
        .post("/batch", format!(r#"{{"atomic": true, "operations": [{topup}]}}"#))
        .invalid("metadata");
    server.post("/batch", "[".repeat(BATCH_BODY_BYTES)).problem(400, "invalid_request");
    server.topup("ana", 1);
    assert_survived(&server, "nested bodies");
}

#[test]
fn many_large_batches_at_once_share_a_fixed_memory() {
    let server = capped::start(&[]);
    let batches = setting("OVERLOAD", 1) as usize * BATCH_MEMORY_BYTES / BATCH_BODY_BYTES;
    let rows = BATCH_BODY_BYTES / 2_200;
    let body = |batch| {
        let topup = |row| {
            let (key, metadata) = (format!("{batch}-{row}"), json!({"note": "x".repeat(2_000)}));
            json!({"type": "topup", "idempotency_key": key, "user_id": "ana", "amount": 1, "metadata": metadata})
        };
        json!({"operations": (0..rows).map(topup).collect::<Vec<_>>()}).to_string()
    };
    let bodies: Vec<_> = (0..batches).map(body).collect();
    // A batch that is refused unread may see its connection closed while it is still sending.
    let answers = at_once(batches, |batch| server.try_send("POST", "/batch", &[], &bodies[batch]));
    let answers: Vec<_> = answers.into_iter().flatten().collect();
    let paid = count_status(&answers, 200);
    assert!(paid > 0 && paid + count_status(&answers, 503) == answers.len());
    assert_eq!(server.balance("ana"), (paid * rows) as i64);
    assert_survived(&server, &format!("{batches} batches of 8 MB, {paid} accepted"));
}

#[test]
fn clients_that_stop_reading_cost_little_memory() {
    let (server, count) = (capped::start(&[]), setting("CONNECTIONS", 1_200) as usize);
    allow_connections(count);
    let streams: Vec<_> =
        (0..count).map(|_| ask_and_stall(&server, "/docs/swagger-ui-bundle.js")).collect();
    eventually("every download has begun", || streams.iter().all(has_answer));
    server.topup("ana", 1);
    assert_survived(&server, &format!("{count} stalled downloads"));
}
