//! Expiry, the queue's count and shutdown, stepped by hand on an engine with no workers.

use sekali::{
    engine::Engine,
    ledger::{
        Amount,
        operations::{Purchase, RunJob, Topup},
    },
    store,
    workers::expiry,
};
use serde_json::json;

use crate::{harness::*, services::eventually};

fn engine_on(database: &Database) -> Engine {
    Engine::start(store::open(&database.location, store::Options::default()).unwrap(), 100).unwrap()
}

fn topup(user: &str) -> Topup {
    Topup::new(user.parse().unwrap(), Amount::new(1).unwrap(), None)
}

/// Gives a wallet 10,000 of credit, and holds of 1 on it in any number, as format 1 allowed.
fn plant_holds(server: &Server, user: &str, count: usize) {
    let credit = json!({"user_id": user, "amount": 10_000, "expires_at": in_millis(3_600_000)});
    server.post("/topup", credit).ok();
    let holds = vec![json!({"type": "hold", "user_id": user, "amount": 1}); count];
    for thousand in holds.chunks(1_000) {
        server.batch(thousand.to_vec()).ok();
        server.database.execute("UPDATE holds SET status = 'uncounted' WHERE status = 'held'");
    }
    server.database.execute("UPDATE holds SET status = 'held' WHERE status = 'uncounted'");
}

#[test]
fn a_wallet_with_more_holds_than_the_limit_keeps_working() {
    let server = Server::start();
    plant_holds(&server, "u", 1_100);
    let hold = json!({"user_id": "u", "amount": 1});
    server.post("/holds", &hold).problem(409, "too_many_holds");
    server.post("/charge", &hold).ok();
    let open = server.get("/wallets/u/holds").ok();
    server.post(&format!("/holds/{}/capture", text(&open["data"][0]["hold_id"])), "").ok();

    server.database.execute("UPDATE holds SET expires_at = 1 WHERE status = 'held'");
    server.post("/holds", &hold).ok();
    assert_eq!(server.wallet("u")["available"], 9_997);
    server.assert_sound();
}

#[test]
fn overdue_holds_end_in_bounded_steps_and_hold_up_no_other_wallet() {
    let mut server = Server::start();
    plant_holds(&server, "hoarder", 2_100);
    plant_holds(&server, "other", 300);
    server.kill();
    let database = &server.database;
    database.execute("UPDATE holds SET expires_at = 1");
    let open_holds = || database.number("SELECT count(*) FROM holds WHERE status = 'held'");

    let engine = engine_on(database);
    let [hoarder, bystander] =
        ["hoarder", "bystander"].map(|it| engine.submit_own("test", [topup(it)]));
    assert_eq!(hoarder.wait().err().map(|problem| problem.status), Some(503));
    assert!(bystander.wait().unwrap().single().is_success());

    let mut left = open_holds();
    assert_eq!(left, 2_400);
    while left > 0 {
        assert!(expiry::run_once(&engine).unwrap());
        let ended = left - open_holds();
        assert!(ended <= 250 && ended >= left.min(100), "a step ended {ended} holds");
        left -= ended;
    }
    assert!(engine.submit_own("test", [topup("hoarder")]).wait().unwrap().single().is_success());
    engine.stop();
    assert_eq!(database.number("SELECT sum(promotional) FROM wallets"), 20_000);
    server.assert_sound();
}

#[test]
fn many_credits_that_lapse_together_end_in_bounded_steps() {
    let mut server = Server::start();
    let expires_at = in_millis(3_600_000);
    let credit =
        |n| json!({"type": "topup", "user_id": n % 2, "amount": 1, "expires_at": expires_at});
    server.batch((0..1_200).map(credit)).ok();
    server.kill();
    let database = &server.database;
    database.execute("UPDATE credits SET expires_at = 1");

    let engine = engine_on(database);
    expiry::run_once(&engine).unwrap();
    assert_eq!(database.number("SELECT count(*) FROM credits"), 950);
    engine.stop();
    let server = Server::on(database, &[]);
    eventually("all have lapsed", || database.number("SELECT count(*) FROM credits") == 0);
    assert_eq!((server.balance("0"), server.balance("1")), (0, 0));
}

#[test]
fn a_job_that_is_run_makes_room_for_exactly_one_more() {
    let mut server = Server::start();
    server.add_product("tea", 1, 10);
    server.topup("u", 10);
    server.kill();
    let engine = engine_on(&server.database);
    let purchase = serde_json::from_str(r#"{"product_id": "tea", "user_id": "u"}"#).unwrap();
    let queued = Purchase { queued: true, ..purchase };
    let filled = engine.submit_own("test", vec![queued.clone(); 10_000]).wait().unwrap();
    assert!(filled.answers.iter().all(|answer| answer.status == 202));

    let first = engine.store().read(|db| db.next_jobs(1)).unwrap()[0];
    let operations: [sekali::ledger::Operation; 4] =
        [queued.clone().into(), RunJob(first).into(), queued.clone().into(), queued.into()];
    let answers = engine.submit_own("test", operations).wait().unwrap().answers;
    assert_eq!(answers.iter().map(|it| it.status).collect::<Vec<_>>(), [503, 200, 202, 503]);
    engine.stop();
}

#[test]
fn shutdown_writes_late_wallet_rows_after_a_failed_transaction() {
    let database = Database::sqlite();
    Server::on(&database, &[]).topup("u", 1);
    let engine = engine_on(&database);
    // The writer waits here until all that follows is queued, so it has no lull in which to catch up.
    let (open_gate, gate) = std::sync::mpsc::channel::<()>();
    let (arrive, arrived) = std::sync::mpsc::channel();
    let waiting = engine.chore(move |_| Ok((arrive.send(()), gate.recv())));
    arrived.recv().unwrap();
    let busy = engine.submit_own("test", vec![topup("u"); 50]);
    let failing = engine.chore(|_| Err::<(), _>(store::Error::Rejected("planted".into())));
    drop(open_gate);
    assert!(waiting.wait().is_ok() && busy.wait().is_ok() && failing.wait().is_err());
    engine.stop();
    assert_eq!(database.number("SELECT balance FROM wallets"), 51);
}
