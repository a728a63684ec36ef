use serde_json::json;

use crate::{harness::*, services::eventually};

fn fund(server: &Server, buyers: usize) {
    server
        .batch((0..buyers).map(|buyer| json!({"type": "topup", "user_id": buyer, "amount": 1_000})))
        .ok();
}

fn buy(server: &Server, buyer: usize, prefer: &str) -> Response {
    let headers = [("Idempotency-Key", &*format!("buy-{buyer}")), ("Prefer", prefer)];
    server.send("POST", "/products/shoe/purchase", &headers, json!({"user_id": buyer}).to_string())
}

fn wait_for_jobs(server: &Server) {
    eventually("the queue is empty", || {
        server.get("/jobs?status=queued&limit=1").ok()["data"] == json!([])
    });
}

fn sell(buyers: usize, stock: usize, prefer: &str, expected: &[u16]) -> [Server; 2] {
    let servers = Server::pair(&[]);
    fund(&servers[0], buyers);
    servers[0].add_product("shoe", 600, stock as i64);
    at_once(50, |thread| {
        for buyer in (thread..buyers).step_by(50) {
            let response = buy(&servers[thread % 2], buyer, prefer);
            assert!(expected.contains(&response.status), "{response:?}");
        }
    });
    wait_for_jobs(&servers[0]);

    let users = |rows: Vec<serde_json::Value>| {
        let mut users: Vec<_> = rows.iter().map(|row| text(&row["user_id"]).to_owned()).collect();
        users.sort();
        users
    };
    let winners = users(servers[1].list("/orders?limit=1000"));
    let payers = servers[1]
        .list("/wallets?limit=1000")
        .into_iter()
        .filter(|wallet| wallet["balance"] != 1_000);
    assert_eq!((winners.len(), servers[0].stock("shoe")), (stock, 0));
    assert_eq!(
        users(payers.inspect(|wallet| assert_eq!(wallet["balance"], 400)).collect()),
        winners
    );
    servers[0].assert_sound();
    servers
}

#[test]
fn fifty_buyers_for_one_unit() {
    sell(50, 1, "return=representation", &[200, 409]);
}

#[test]
fn five_thousand_buyers_direct() {
    sell(5_000, 100, "return=representation", &[200, 409]);
}

#[test]
fn five_thousand_buyers_queued() {
    let servers = sell(5_000, 100, "respond-async, wait=10", &[202]);
    assert_eq!(servers[0].list("/jobs?status=succeeded&limit=1000").len(), 100);
    assert!(servers[0].list("/jobs?limit=1000").iter().all(|job| job["attempts"] == 1));
}

#[test]
fn accepted_jobs_survive_a_kill_and_run_in_order() {
    let mut server = Server::start();
    fund(&server, 30);
    server.add_product("shoe", 600, 29);
    let accepted: Vec<_> = (0..30).map(|buyer| buy(&server, buyer, "respond-async")).collect();
    server.kill();

    let server = Server::on(&server.database, &[]);
    wait_for_jobs(&server);
    let jobs: Vec<_> =
        accepted.iter().map(|it| server.get(it.header("Location").unwrap()).ok()).collect();
    assert!(jobs[..29].iter().all(|job| job["status"] == "succeeded"));
    assert!(jobs[..29].is_sorted_by_key(|job| text(&job["order_id"])));
    assert_eq!(
        (&jobs[29]["status"], &jobs[29]["error"]["code"]),
        (&json!("failed"), &json!("out_of_stock"))
    );
    assert_eq!(buy(&server, 0, "return=representation").text, accepted[0].text);
    server.assert_sound();
}

#[test]
fn a_job_that_keeps_failing_is_parked_and_blocks_nothing() {
    let server = Server::start();
    fund(&server, 3);
    server.add_product("shoe", 600, 3);
    server.database.reject_inserts("orders", "NEW.user_id = '1'");
    (0..3).for_each(|buyer| drop(buy(&server, buyer, "respond-async").expect(202)));
    wait_for_jobs(&server);

    let jobs: Vec<_> =
        server.list("/jobs").iter().map(|job| json!([job["status"], job["attempts"]])).collect();
    assert_eq!(json!(jobs), json!([["succeeded", 1], ["parked", 3], ["succeeded", 1]]));
    assert_eq!(
        (server.balance("1"), server.stock("shoe"), server.list("/events?type=job.parked").len()),
        (1_000, 1, 1)
    );
    assert!(server.get("/metrics").text.contains("sekali_jobs{status=\"parked\"} 1"));
}
