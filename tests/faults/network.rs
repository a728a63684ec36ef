//! Clients that vanish in mid-request, and a Redis that is killed, frozen and flushed.

use std::{io::Write, net::TcpStream, time::Duration};

use serde_json::json;

use crate::{
    disk::Disk,
    harness::{ADMIN_KEY, Client, Database, Server, at_once, count_status},
    load::{Request, Witness},
    services::{eventually, redis::Redis, seeded, setting},
};

pub fn connect(client: &Client) -> TcpStream {
    let stream = TcpStream::connect(client.url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream
}

pub fn head(path: &str, headers: &[(&str, String)]) -> String {
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!(
        "POST {path} HTTP/1.1\r\nHost: sekali\r\nAuthorization: Bearer {ADMIN_KEY}\r\n{headers}\r\n"
    )
}

pub fn post(path: &str, mut headers: Vec<(&str, String)>, body: &str) -> String {
    headers.push(("Content-Length", body.len().to_string()));
    head(path, &headers) + body
}

/// A socket that is closed with an answer unread sends a reset, where any other would say goodbye.
fn primed_to_reset(client: &Client) -> TcpStream {
    let mut stream = connect(client);
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: sekali\r\n\r\n").unwrap();
    stream.peek(&mut [0]).unwrap();
    stream
}

#[test]
fn requests_cut_off_anywhere_apply_once() {
    let (server, mut rng) = (Server::start(), seeded());
    let mut witness = Witness::set_up(&server);
    for _ in 0..setting("RESETS", 200) / 20 {
        let cut_off = |_| {
            // A refused atomic batch uses up no key, so a copy still on its way could succeed later.
            let request = Request { atomic: false, ..witness.request(&mut rng) };
            let (path, headers, body) = request.on_the_wire();
            let bytes =
                post(&path, headers, &body).replace(ADMIN_KEY, &request.secret).into_bytes();
            let mut stream = if rng.bool() { primed_to_reset(&server) } else { connect(&server) };
            let sent = if rng.bool() { bytes.len() } else { rng.usize(..bytes.len()) };
            stream.write_all(&bytes[..sent]).unwrap();
            std::thread::sleep(Duration::from_micros(rng.u64(..1_500)));
            (request, None)
        };
        let attempts: Vec<_> = (0..20).map(cut_off).collect();
        witness.settle(&server, attempts);
    }
    witness.replay_everything(&server);
    server.assert_sound();
    println!("RESETS: {} sent, {} applied", witness.unknown, witness.unknown_but_applied);
}

#[test]
fn a_checkout_whose_client_resets_keeps_its_lock_only_if_it_succeeds() {
    let disk = Disk::new();
    let server = Server::with(&disk.database, |it| disk.under(it).args(["--lock-ttl", "1h"]));
    server.topup("ana", 100);
    let cart = |amount: i64| json!({"user_id": "ana", "cart_id": amount, "amount": amount});
    let checkout = |amount| server.post_without_key("/checkout", cart(amount));

    disk.sync_takes(None);
    for amount in [60, 500] {
        let mut stream = primed_to_reset(&server);
        let key = vec![("Idempotency-Key", format!("cart-{amount}"))];
        stream.write_all(post("/checkout", key, &cart(amount).to_string()).as_bytes()).unwrap();
        eventually("the server has read the checkout", || unread_by_server(&stream) == 0);
        checkout(amount).problem(409, "duplicate_submission");
    }
    disk.sync_takes(Some(0));

    eventually("the refused checkout frees its lock", || checkout(500).status == 402);
    checkout(60).problem(409, "duplicate_submission");
    assert_eq!(server.balance("ana"), 40);
}

/// How many of the bytes sent on `stream` are still in the kernel at the server's end.
fn unread_by_server(stream: &TcpStream) -> u64 {
    let [server, client] = [stream.peer_addr(), stream.local_addr()].map(|it| it.unwrap().port());
    let ends = format!(":{server:04X} 0100007F:{client:04X} ");
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let row = sockets.split_once(&ends).map_or("01 0:1", |(_, row)| row);
    u64::from_str_radix(row.split([' ', ':', '\n']).nth(2).unwrap(), 16).unwrap()
}

#[test]
#[ignore = "needs redis-server"]
fn a_failing_redis_doubles_no_order_and_leaves_no_lock() {
    let (mut redis, mut rng, database) = (Redis::start(), seeded(), Database::fresh());
    let options = ["--redis", &redis.url(), "--lock-ttl", "1s"];
    let servers = [Server::on(&database, &options), Server::on(&database, &options)];
    servers[0].topup("ana", 1_000_000);
    let mut orders = 0;
    let mut click_five_times = || {
        let cart = json!({"user_id": "ana", "cart_id": orders, "amount": 1});
        let clicks = at_once(5, |click| servers[click % 2].post_without_key("/checkout", &cart));
        assert_eq!((count_status(&clicks, 200), count_status(&clicks, 409)), (1, 4), "{clicks:?}");
        let too_dear = json!({"user_id": "ana", "cart_id": "dear", "amount": 2_000_000});
        servers[orders % 2].post_without_key("/checkout", too_dear);
        orders += 1;
    };

    let faults = setting("REDIS_FAULTS", 3);
    for fault in 0..faults {
        let is_up = |server: &Server| server.get("/readyz").ok()["redis"] == "up";
        eventually("both servers use Redis", || servers.iter().all(is_up));
        let delay = Duration::from_micros(rng.u64(..20_000));
        std::thread::scope(|scope| {
            let clicks = scope.spawn(|| (0..8).for_each(|_| click_five_times()));
            std::thread::sleep(delay);
            match fault % 3 {
                0 => redis.kill(),
                1 => redis.freeze(),
                _ => {
                    while !clicks.is_finished() {
                        redis.cli(&["flushall"]);
                    }
                }
            }
        });
        if fault % 3 == 0 { redis.restart() } else { redis.thaw() }
    }

    eventually("every lock in Redis has ended", || redis.cli(&["keys", "lock:*"]).is_empty());
    let first = json!({"user_id": "ana", "cart_id": 0, "amount": 1});
    for server in &servers {
        let code = || server.post_without_key("/checkout", &first).json()["code"].clone();
        eventually("every local lock has ended", || code() == "cart_already_ordered");
    }
    assert_eq!(servers[0].list("/orders?limit=1000").len(), orders);
    assert_eq!(servers[1].balance("ana"), 1_000_000 - orders as i64);
    servers[0].assert_sound();
    println!("REDIS_FAULTS: {faults} faults, {orders} carts");
}
