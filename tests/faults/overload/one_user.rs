//! One user's token, used as hard as it can be. Everyone else must be served as before.

use std::{io::Write, net::TcpStream, sync::Arc};

use sekali::{
    engine::{DEFAULT_STOCK_DROP_ALERT, Engine},
    http::limits::{USER_DAILY_BYTES, USER_REQUESTS_AT_ONCE},
    ledger::Timestamp,
    limits::CREDENTIAL_RECHECK,
    store,
    workers::cleanup,
};
use serde_json::json;

use super::capped::{self, count_begun, get, has_answer, status_on};
use crate::{
    disk::{Disk, SLOW_TEXT},
    harness::{Client, Database, Response, Server, at_once, fresh_key},
    network::connect,
    services::eventually,
};

const NO_RATE_LIMIT: [&str; 2] = ["--user-rate-limit", "1000000"];

fn queue(user: &Client, product: &str, key: &str) -> Response {
    let headers = [("Idempotency-Key", key), ("Prefer", "respond-async")];
    let body = json!({"metadata": {"note": "x".repeat(4_000)}}).to_string();
    user.send("POST", &format!("/products/{product}/purchase"), &headers, body)
}

/// Sends until the limit is met, and tells how many requests came before that.
#[track_caller]
fn until_limited(status: u16, send: impl Fn() -> Response) -> usize {
    for count in 0..10_000 {
        let answer = send();
        if answer.status == 429 {
            let seconds = answer.problem(429, "rate_limited")["retry_after"].to_string();
            assert_eq!(answer.header("Retry-After"), Some(&*seconds));
            return count;
        }
        answer.expect(status);
    }
    panic!("no limit was met");
}

#[test]
fn a_user_is_limited_over_all_tokens_and_keeps_the_refused_key() {
    let server = capped::start(&["--user-rate-limit", "1"]);
    server.topup("ana", 100);
    server.topup("budi", 100);
    server.add_product("tea", 1, 100);
    let (ana, again) = (server.as_user("ana"), server.as_user("ana"));
    assert!(until_limited(200, || ana.get("/wallets/ana")) >= 10);

    // The allowance refills meanwhile, so a purchase or two may pass first.
    let buy = |key: &str| again.post_with_key("/products/tea/purchase", key, "{}");
    let (bought, refused) =
        (0..9).map(|it| (it, format!("buy-{it}"))).find(|(_, key)| buy(key).status == 429).unwrap();
    server.as_user("budi").get("/wallets/budi").ok();
    for _ in 0..50 {
        assert_eq!(server.balance("ana"), 100 - bought);
    }
    eventually("the same key goes through", || buy(&refused).status == 200);
    assert_eq!(server.balance("ana"), 99 - bought);
}

#[test]
fn the_default_rate_limit_is_met_only_far_above_real_use() {
    let server = capped::start(&[]);
    let ana = server.as_user("ana");
    let passed = at_once(8, |_| until_limited(200, || ana.get("/whoami")));
    assert!(passed.iter().sum::<usize>() >= 500);
}

fn stored_bytes(server: &Server) -> i64 {
    server.database.number(if server.database.is_postgres() {
        "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r'
         AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)"
    } else {
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    })
}

#[test]
fn a_user_who_spends_nothing_adds_little_in_a_day() {
    let server = capped::start(&NO_RATE_LIMIT);
    server.add_product("dear", 1_000, 1);
    server.add_product("free", 0, 1_000_000);
    let long_key = || format!("{:x>255}", fresh_key());
    let check = |user_id: &str, status, send: &(dyn Fn(&Client) -> Response + Sync)| {
        server.topup(user_id, 1);
        let (user, before) = (server.as_user(user_id), stored_bytes(&server));
        let count: usize = at_once(32, |_| until_limited(status, || send(&user))).iter().sum();
        eventually("the queue is empty", || server.list("/jobs?status=queued").is_empty());
        let added = stored_bytes(&server) - before;
        println!("{user_id}: {count} requests added {added} bytes");
        assert!(count >= 50 && added < 2 * i64::from(USER_DAILY_BYTES));
        user.get(&format!("/wallets/{user_id}")).ok();
    };
    check("refused", 402, &|user| queue(user, "dear", &long_key()));
    check("cancels", 200, &|user| user.post(&format!("/operations/{}/cancel", long_key()), ""));
    assert_eq!(server.database.number("SELECT count(*) FROM jobs"), 0);
    let for_ever = "SELECT count(*) FROM idempotency_keys WHERE owner <> '' AND expires_at IS NULL";
    assert_eq!(server.database.number(for_ever), 0);

    check("queues", 202, &|user| queue(user, "free", &long_key()));
    check("takes", 200, &|user| user.post_with_key("/products/free/purchase", &long_key(), "{}"));
}

#[test]
fn what_a_user_left_without_spending_is_deleted_when_it_expires() {
    let mut server = capped::start(&[]);
    server.topup("ana", 1);
    server.add_product("dear", 1_000, 1);
    let ana = server.as_user("ana");
    queue(&ana, "dear", "refused").problem(402, "insufficient_funds");
    ana.post("/operations/lost/cancel", "").ok();
    server.kill();

    let database = &server.database;
    let kept = || database.number("SELECT count(*) FROM idempotency_keys WHERE owner = 'user:ana'");
    for (days, left) in [(0, 2), (2, 1), (32, 0)] {
        let then = Timestamp(chrono::Utc::now().timestamp_millis() + days * 86_400_000);
        let options = store::Options { clock: Some(Arc::new(move || then)), ..Default::default() };
        let store = store::open(&database.location, options).unwrap();
        let engine = Engine::start(store, DEFAULT_STOCK_DROP_ALERT).unwrap();
        cleanup::run_once(&engine).unwrap();
        engine.stop();
        assert_eq!(kept(), left, "after {days} days");
    }
}

#[test]
fn paid_purchases_and_retries_use_none_of_the_daily_allowance() {
    let server = capped::start(&NO_RATE_LIMIT);
    server.topup("ana", 1_000);
    server.add_product("tea", 1, 1_000);
    server.add_product("free", 0, 1);
    let ana = server.as_user("ana");
    let body = json!({"metadata": {"note": "x".repeat(4_000)}});
    for _ in 0..200 {
        ana.post("/products/tea/purchase", &body).ok();
        ana.post_with_key("/products/free/purchase", "once", &body).ok();
    }
}

#[test]
fn a_statement_finds_its_own_rows_by_a_reference_that_is_common_or_rare() {
    let server = capped::start(&[]);
    let topup = |user_id: &str, reference: &str| json!({"type": "topup", "user_id": user_id, "amount": 1, "reference": reference});
    server.batch([topup("ana", "payroll"), topup("ana", "gift"), topup("ana", "other")]).ok();
    server.batch((0..2_000).map(|it| topup(&format!("user-{it}"), "payroll"))).ok();
    server.batch([topup("ana", "payroll"), topup("budi", "gift")]).ok();
    let ana = server.as_user("ana");
    let balances = |reference: &str| {
        let lines = ana.list(&format!("/wallets/ana/transactions?limit=1&reference={reference}"));
        lines.iter().map(|it| it["balance_after"].as_i64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!((balances("payroll"), balances("gift")), (vec![4, 1], vec![2]));
}

/// Sends one request on each of many connections, and reads no answer.
fn ask_for_products(client: &Client, count: usize) -> Vec<TcpStream> {
    let ask = |_| {
        let mut stream = connect(client);
        stream.write_all(get(client, "/products").as_bytes()).unwrap();
        stream
    };
    (0..count).map(ask).collect()
}

/// The disk holds up every ordinary read, so whatever is answered has not queued behind them.
#[test]
fn credentials_and_readiness_pass_a_full_lane_of_reads() {
    const ORDINARY_READS_AT_ONCE: usize = 6;
    let disk = Disk::new();
    let mut first = disk.serve();
    let key = first.with_scope("write").secret.unwrap();
    let token = first.as_user("ana").secret.unwrap();
    first
        .post_without_key(
            "/products",
            json!({"id": "tea", "name": SLOW_TEXT, "price": 1, "stock": 1}),
        )
        .expect(201);
    first.signal("TERM");
    first.wait();

    // A new process has no page and no credential in its caches.
    disk.stall_reads(true);
    let server = disk.serve();
    let stuck = ask_for_products(&server, 100);
    eventually("the lane is full", || disk.stalled_reads() >= ORDINARY_READS_AT_ONCE);
    // A 403 shows that the secret was looked up, and needs no other read.
    let urgent = [
        (server.anonymous(), "/readyz", 200),
        (server.with_secret(&key), "/keys", 403),
        (server.with_secret(&token), "/keys", 403),
    ];
    for (client, path, status) in urgent {
        let mut stream = connect(&client);
        stream.write_all(get(&client, path).as_bytes()).unwrap();
        assert_eq!(status_on(&stream), Some(status), "{path} waited behind the reads");
    }
    server.with_secret(&key).topup("ana", 1);
    assert!(!stuck.iter().any(has_answer));

    disk.stall_reads(false);
    assert!(stuck.iter().all(|stream| status_on(stream) == Some(200)));
}

/// On PostgreSQL, a lock makes the reads of one table wait.
#[test]
#[ignore = "needs PostgreSQL"]
fn one_users_stuck_reads_hold_up_nobody_else() {
    let server = Server::on(&Database::postgres(), &[]);
    let (key, ana, budi) =
        (server.with_scope("write"), server.as_user("ana"), server.as_user("budi"));
    server.topup("budi", 1);
    let mut blocker = server.database.postgres_client();
    blocker.batch_execute("BEGIN; LOCK TABLE products").unwrap();
    let stuck = || {
        server.database.number("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'products'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
    };

    let of_ana = ask_for_products(&ana, USER_REQUESTS_AT_ONCE + 20);
    eventually("her surplus is refused", || count_begun(&of_ana, 429) == 20 && stuck() == 1);
    budi.get("/wallets/budi").ok();
    key.get("/wallets/budi").ok();

    let of_key = ask_for_products(&key, 100);
    eventually("every ordinary read is stuck", || stuck() == 6);
    std::thread::sleep(CREDENTIAL_RECHECK);
    key.topup("budi", 1);
    server.get("/readyz").ok();
    assert!(!of_key.iter().any(has_answer));

    blocker.batch_execute("ROLLBACK").unwrap();
    eventually("the reads that waited are answered", || {
        count_begun(&of_ana, 200) + count_begun(&of_key, 200) == USER_REQUESTS_AT_ONCE + 100
    });
}
