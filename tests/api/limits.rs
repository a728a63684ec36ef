//! Period limits, tiers, blocks, low balances and closing.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::SeqCst},
};

use sekali::{
    engine::{Engine, Request, Submission},
    ledger::{
        Author, Operation, Timestamp,
        operations::{Charge, OpenWallet, Refund, Topup},
    },
    store,
};
use serde_json::{Value, json};

pub use crate::harness::around_noon;
use crate::{harness::*, merchants::open};

fn daily(amount: i64) -> Value {
    json!({"limits": [{"direction": "out", "period": "day", "amount": amount}]})
}

fn of(user: &str, amount: i64) -> Value {
    json!({"user_id": user, "amount": amount})
}

fn remaining(server: &Server, user: &str) -> Value {
    server.list(&format!("/wallets/{user}/limits"))[0]["remaining"].clone()
}

#[test]
fn simultaneous_charges_never_pass_a_limit_and_it_survives_a_kill() {
    let mut servers = Server::pair(&around_noon());
    servers[0].topup("pupil", 1_000_000);
    servers[0].patch("/wallets/pupil", daily(25_000)).ok();
    let answers = at_once(50, |racer| servers[racer % 2].post("/charge", of("pupil", 3_000)));
    assert_eq!((count_status(&answers, 200), count_status(&answers, 409)), (8, 42));

    servers.iter_mut().for_each(Server::kill);
    let server = Server::on(&servers[0].database, &[]);
    let refused = server.post("/charge", of("pupil", 1_001)).problem(409, "period_limit_exceeded");
    assert_eq!(refused["remaining"], 1_000);
    assert_eq!(refused["resets_at"], server.list("/wallets/pupil/limits")[0]["resets_at"]);
    server.post("/charge", of("pupil", 1_000)).ok();
    server.assert_sound();
}

#[test]
fn a_limit_counts_the_morning_open_holds_and_refunds() {
    let server = Server::on(&Database::fresh(), &around_noon());
    server.topup("pupil", 100_000);
    server.topup("friend", 1);
    server.post_with_key("/charge", "breakfast", of("pupil", 8_000)).ok();
    server.post("/refund", json!({"transaction_id": "key:breakfast", "amount": 1_000})).ok();
    server.post("/withdraw", of("pupil", 2_000)).ok();
    server
        .post(
            "/transfer",
            json!({"from_user_id": "pupil", "to_user_id": "friend", "amount": 1_000}),
        )
        .ok();
    server.patch("/wallets/pupil", daily(25_000)).ok();
    assert_eq!(remaining(&server, "pupil"), 15_000);

    server.post_with_key("/holds", "lunch", of("pupil", 15_000)).ok();
    server.post("/charge", of("pupil", 1)).problem(409, "period_limit_exceeded");
    server.post("/holds/key:lunch/capture", json!({"amount": 12_000})).ok();
    server.post("/refund", json!({"transaction_id": "key:breakfast"})).ok();
    assert_eq!(remaining(&server, "pupil"), 10_000);

    server.patch("/wallets/pupil", json!({"limits": []})).ok();
    server.post("/charge", of("pupil", 50_000)).ok();
    assert_eq!(
        server.database.number("SELECT count(usage) FROM wallets"),
        0,
        "no limits, and nothing to keep"
    );
    server.assert_sound();
}

#[test]
fn a_day_runs_from_local_midnight_to_local_midnight() {
    let database = Database::fresh();
    let clock = Arc::new(AtomicI64::new(0));
    let set_clock = |time: &str| clock.store(time.parse::<Timestamp>().unwrap().0, SeqCst);
    set_clock("2030-10-26T12:00:00+02:00");
    let reading = clock.clone();
    let options = store::Options {
        create: true,
        currency: None,
        clock: Some(Arc::new(move || Timestamp(reading.load(SeqCst)))),
    };
    let engine = Engine::start(store::open(&database.location, options).unwrap(), 100).unwrap();
    let set_zone = |zone| engine.chore(move |db| db.keep_timezone(Some(zone))).wait().unwrap();
    let run = |operation: Operation| {
        let submission = Submission::new(vec![Request::unkeyed(operation)], Author::system("test"));
        serde_json::from_str::<Value>(&engine.submit(submission).wait().unwrap().single().body)
            .unwrap()
    };
    let charge =
        |amount| run(serde_json::from_str::<Charge>(&of("u", amount).to_string()).unwrap().into());
    let room = || {
        let refused = charge(101);
        (refused["remaining"].as_i64().unwrap(), text(&refused["resets_at"]).to_owned())
    };
    set_zone(chrono_tz::Europe::Berlin);
    run(serde_json::from_str::<Topup>(&of("u", 10_000).to_string()).unwrap().into());
    let controls = serde_json::from_value(daily(100)).unwrap();
    run(OpenWallet { user_id: "u".parse().unwrap(), controls, precondition: Default::default() }
        .into());

    set_clock("2030-10-26T23:59:59.999+02:00");
    let yesterday = charge(100)["transaction_id"].clone();
    assert_eq!(room(), (0, "2030-10-26T22:00:00.000Z".into()));
    // The clocks go back, so this day has 25 hours.
    set_clock("2030-10-27T00:00:00+02:00");
    charge(60);
    run(serde_json::from_str::<Refund>(&json!({"transaction_id": yesterday}).to_string())
        .unwrap()
        .into());
    set_clock("2030-10-27T23:59:59.999+01:00");
    assert_eq!(room(), (40, "2030-10-27T23:00:00.000Z".into()));
    set_clock("2030-10-28T00:00:00+01:00");
    charge(30);
    assert_eq!(room(), (70, "2030-10-28T23:00:00.000Z".into()));

    // In Azores time, that last charge and none before it is today's.
    set_zone(chrono_tz::Atlantic::Azores);
    assert_eq!(room(), (70, "2030-10-28T01:00:00.000Z".into()));
    set_zone(chrono_tz::America::Sao_Paulo);
    assert_eq!(room(), (70, "2030-10-28T03:00:00.000Z".into()));
    assert_eq!(store::audit::audit(engine.store(), None).unwrap().faults, [""; 0]);
    engine.stop();
}

#[test]
fn a_new_wallet_is_under_the_default_tier_until_it_is_verified() {
    let servers = Server::pair(&around_noon());
    let [server, other] = &servers;
    other.topup("warm", 1);
    let cap = json!([{"direction": "in", "period": "month", "amount": 3_000_000}]);
    server
        .send(
            "PUT",
            "/tiers/default",
            &[],
            json!({"max_balance": 2_000_000, "limits": cap}).to_string(),
        )
        .expect(201);
    server.send("PUT", "/tiers/verified", &[], r#"{"max_balance": 20000000}"#).expect(201);

    for path in ["/topup", "/topup-intents"] {
        other.post(path, of("new", 2_000_001)).problem(409, "balance_limit_exceeded");
    }
    other.get("/wallets/new").problem(404, "wallet_not_found");
    other.topup("new", 2_000_000);
    other.post_with_key("/charge", "spree", of("new", 2_000_000)).ok();
    for path in ["/topup", "/topup-intents"] {
        assert_eq!(
            other.post(path, of("new", 1_000_001)).problem(409, "period_limit_exceeded")["remaining"],
            1_000_000
        );
    }
    other.post("/refund", json!({"transaction_id": "key:spree"})).ok();

    server.patch("/wallets/new", json!({"tier": "verifed"})).problem(404, "tier_not_found");
    assert_eq!(server.patch("/wallets/new", json!({"tier": "verified"})).ok()["tier"], "verified");
    other.topup("new", 18_000_000);
    other.post("/topup", of("new", 1)).problem(409, "balance_limit_exceeded");
    other.post("/topup", json!({"user_id": "new", "amount": 90_000_000, "currency": "USD"})).ok();
    assert_eq!(server.list("/tiers").len(), 2);
    server.assert_sound();
}

#[test]
fn a_blocked_wallet_receives_and_does_not_spend() {
    let server = Server::start();
    server.add_product("tea", 1, 9);
    server.topup("pupil", 100);
    server.topup("parent", 100);
    server.post_with_key("/holds", "h", of("pupil", 1)).ok();
    server.post_with_key("/charge", "stolen", of("pupil", 50)).ok();
    server.patch("/wallets/pupil", json!({"blocked": true})).ok();
    let transfer = |from, to| json!({"from_user_id": from, "to_user_id": to, "amount": 1});
    for (path, body) in [
        ("/charge", of("pupil", 1)),
        ("/withdraw", of("pupil", 1)),
        ("/holds", of("pupil", 1)),
        ("/holds/key:h/capture", json!({})),
        ("/transfer", transfer("pupil", "parent")),
        ("/products/tea/purchase", json!({"user_id": "pupil"})),
        ("/checkout", json!({"user_id": "pupil", "cart_id": "c", "amount": 1})),
    ] {
        server.post(path, body).problem(409, "wallet_blocked");
    }
    server.topup("pupil", 10);
    server.post("/transfer", transfer("parent", "pupil")).ok();
    server.post("/refund", json!({"transaction_id": "key:stolen"})).ok();
    assert_eq!(server.balance("pupil"), 111);
    assert_eq!(server.list("/wallets/pupil/changes")[0]["blocked"], true);
}

#[test]
fn a_low_balance_is_announced_once_each_time() {
    let server = Server::start();
    open(&server, "u", json!({"low_balance": 100}));
    let warnings = || {
        server
            .list("/events?type=wallet.low_balance")
            .iter()
            .map(|it| it["data"]["available"].clone())
            .collect::<Value>()
    };
    server.topup("u", 150);
    server.post("/charge", of("u", 50)).ok();
    assert_eq!(warnings(), json!([]));
    server.post("/charge", of("u", 1)).ok();
    server.post("/charge", of("u", 9)).ok();
    server.topup("u", 110);
    let step = |kind, amount| json!({"type": kind, "user_id": "u", "amount": amount});
    server.batch([step("charge", 150), step("charge", 999)]).problem(409, "batch_failed");
    server.post("/holds", of("u", 130)).ok();
    assert_eq!(warnings(), json!([70, 99]));
}

#[test]
fn only_an_empty_wallet_closes_and_then_nothing_reaches_it() {
    let server = Server::start();
    open(&server, "leaver", json!({"overdraft_limit": 10}));
    server.topup("other", 100);
    server.topup("leaver", 5);
    server.post("/wallets/leaver/close", "").problem(409, "wallet_not_empty");
    server.post_with_key("/charge", "last", of("leaver", 5)).ok();
    server.post_with_key("/holds", "h", of("leaver", 1)).ok();
    assert_eq!(
        server.post("/wallets/leaver/close", "").problem(409, "wallet_not_empty")["held"],
        1
    );
    server.post("/holds/key:h/release", "").ok();
    for _ in 0..2 {
        assert_eq!(server.post("/wallets/leaver/close", "").ok()["closed"], true);
    }

    for (path, body) in [
        ("/topup", of("leaver", 1)),
        ("/topup-intents", of("leaver", 1)),
        ("/charge", of("leaver", 1)),
        ("/refund", json!({"transaction_id": "key:last", "force": true})),
        ("/transfer", json!({"from_user_id": "other", "to_user_id": "leaver", "amount": 1})),
        ("/charge", json!({"user_id": "other", "amount": 1, "payees": [of("leaver", 1)]})),
    ] {
        server.post(path, body).problem(409, "wallet_closed");
    }
    server.send("PUT", "/wallets/leaver", &[], "{}").problem(409, "wallet_closed");
    assert_eq!(server.list("/wallets/leaver/transactions").len(), 2);
    server.post("/wallets/leaver/reopen", "").ok();
    server.topup("leaver", 1);
    server.assert_sound();
}
