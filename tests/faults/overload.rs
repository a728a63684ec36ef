//! More requests, connections and bytes than the server can take. It must refuse them, go on
//! serving others, and stay within its memory.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::Command,
};

use sekali::limits::{BATCH_BODY_BYTES, BATCH_MEMORY_BYTES, BODY_BYTES, WRITER_QUEUE};
use serde_json::json;
use socket2::{Domain, Socket, Type};

use crate::{
    disk::Disk,
    harness::{Database, Server, at_once, count_status, fresh_key},
    network::{connect, head, post},
    services::{eventually, setting},
};

const MEMORY_CAP_MB: u64 = 512;

/// The kernel's own record of the most memory that the process has had.
#[track_caller]
fn assert_within_memory(server: &Server, what: &str) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    let peak = kilobytes.parse::<u64>().unwrap() / 1024;
    println!("{what}: peak memory {peak} MB");
    assert!(peak < MEMORY_CAP_MB, "{what} took {peak} MB");
}

fn allow_connections(count: usize) {
    let allowed = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    assert!(
        allowed as usize > count + 1_000,
        "this test needs a higher `ulimit -Hn` than {allowed}"
    );
}

/// Reads one answer, and gives its status; `None` if the server closed the connection instead.
fn status_on(stream: &TcpStream) -> Option<u16> {
    stream.set_nonblocking(false).unwrap();
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        match reader.read_line(&mut head) {
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {
                panic!("no answer came")
            }
            Ok(0) | Err(_) => return None,
            Ok(_) => {}
        }
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    reader.read_exact(&mut vec![0; length.map_or(0, |it| it.parse().unwrap())]).unwrap();
    head[9..12].parse().ok()
}

fn has_answer(stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut [0]).is_ok()
}

#[test]
fn requests_beyond_the_queue_are_refused_while_reads_go_on() {
    const SPARE: usize = 200;
    allow_connections(WRITER_QUEUE + SPARE);
    let disk = Disk::new();
    let server = disk.serve();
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
    assert!(paid >= WRITER_QUEUE && statuses.iter().all(|status| [200, 503].contains(status)));
    assert_eq!(server.balance("ana"), 1 + paid as i64);
    server.assert_sound();
    assert_within_memory(&server, &format!("{sent} requests, {paid} accepted"));
}

#[test]
fn idle_and_slow_connections_time_out_while_others_are_served() {
    let count = setting("CONNECTIONS", 1_200) as usize;
    allow_connections(count);
    // Most systems start a process with this limit, and let it ask for more.
    let server = Server::with(&Database::fresh(), |command| {
        let mut limited = Command::new("sh");
        limited.args(["-c", r#"ulimit -Sn 1024 && exec "$0" "$@""#]);
        limited.arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => limited.env(name, value),
                None => limited.env_remove(name),
            };
        }
        *command = limited;
        command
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
    let endings: BTreeSet<_> = slow_bodies.iter().map(status_on).collect();
    assert_eq!(endings, [Some(408), Some(503)].into(), "some time out, and the rest find no room");
    assert_eq!(server.balance("ana"), 2);
    assert_within_memory(&server, &format!("{count} connections"));
}

#[test]
fn huge_bodies_are_refused_before_they_are_read() {
    let server = Server::start();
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
    let server = Server::start();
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
    assert_within_memory(&server, "nested bodies");
}

#[test]
fn many_large_batches_at_once_share_a_fixed_memory() {
    let server = Server::start();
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
    assert_within_memory(&server, &format!("{batches} batches of 8 MB, {paid} accepted"));
}

#[test]
fn clients_that_stop_reading_cost_little_memory() {
    let (server, count) = (Server::start(), setting("CONNECTIONS", 1_200) as usize);
    allow_connections(count);
    let address: SocketAddr = server.url.trim_start_matches("http://").parse().unwrap();
    let ask_for_the_largest_file = |_| {
        // Loopback's own large segments would let the kernel take the whole file at once.
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(2_048).and_then(|()| socket.set_tcp_mss(1_400)).unwrap();
        socket.connect(&address.into()).unwrap();
        socket.send(b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: sekali\r\n\r\n").unwrap();
        TcpStream::from(socket)
    };
    let streams: Vec<_> = (0..count).map(ask_for_the_largest_file).collect();
    eventually("every download has begun", || streams.iter().all(has_answer));
    server.topup("ana", 1);
    assert_within_memory(&server, &format!("{count} stalled downloads"));
}
