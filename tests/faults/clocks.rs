//! The real binary under a clock that is ahead, goes back, or leaps.

use std::time::{Duration, Instant};

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::{
    harness::*,
    services::eventually,
    wrong_clock::{DAY, HOUR, ProcessClock, Site, YEAR},
};

/// Fails unless a time is this many seconds from now, to within ten minutes.
#[track_caller]
fn assert_is_in(time: &Value, seconds: i64) {
    let ahead = DateTime::parse_from_rfc3339(text(time)).unwrap().to_utc() - Utc::now();
    assert!((ahead.num_seconds() - seconds).abs() < 600, "{time} is not in {seconds} s");
}

fn query_time(seconds_ahead: i64) -> String {
    (Utc::now() + TimeDelta::seconds(seconds_ahead)).to_rfc3339_opts(SecondsFormat::Millis, true)
}

fn anomalies(server: &Server, kind: &str) -> Vec<Value> {
    server.list(&format!("/events?type=anomaly.{kind}"))
}

fn await_clock(server: &Server, state: &str) {
    eventually(&format!("the clock is {state}"), || server.get("/readyz").ok()["clock"] == state);
}

fn hold(server: &Server, key: &str, seconds: i64) -> Value {
    let hold = json!({"user_id": "u", "amount": 10, "expires_in": seconds});
    server.post_with_key("/holds", key, hold).ok()
}

fn token(server: &Server, seconds: i64) -> Client {
    let token = server.post("/tokens", json!({"user_id": "u", "expires_in": seconds})).ok();
    server.with_secret(text(&token["token"]))
}

/// 100 was paid in at the right time, and 20 a year ahead. The clock is right again.
fn after_a_year_ahead() -> (Site, Server) {
    let site = Site::new();
    site.serve().topup("u", 100);
    site.set_clock(YEAR);
    assert_is_in(&site.serve().topup("u", 20)["processed_at"], YEAR);
    site.set_clock(0);
    let server = site.serve();
    (site, server)
}

#[test]
#[ignore = "needs libfaketime"]
fn a_command_that_moves_no_money_changes_no_time() {
    let site = Site::new();
    let server = site.serve();
    let credit = json!({"user_id": "u", "amount": 100, "expires_at": query_time(30 * DAY)});
    server.post("/topup", credit).ok();
    hold(&server, "held", HOUR);
    drop(server);
    std::fs::write(site.database.file("rows.csv"), "user_id,amount,reference\nu,5,r1\n").unwrap();

    site.set_clock(YEAR);
    for command in
        ["keys create --scope read", "import rows.csv --dry-run", "audit", "export", "clock"]
    {
        site.run(&command.split(' ').collect::<Vec<_>>()).ok();
    }
    site.set_clock(0);
    let server = site.serve();
    assert_eq!(server.get("/readyz").ok()["status"], "ready");
    let receipt = server.topup("u", 1);
    assert_is_in(&receipt["processed_at"], 0);
    assert_eq!((&receipt["new_balance"], &server.wallet("u")["held"]), (&json!(101), &json!(10)));
    assert!(anomalies(&server, "*").is_empty());
}

#[test]
#[ignore = "needs libfaketime"]
fn a_clock_behind_the_ledger_is_reported_and_durations_still_hold() {
    let (site, server) = after_a_year_ahead();
    let readiness = server.get("/readyz").ok();
    assert_eq!(json!([readiness["status"], readiness["clock"]]), json!(["degraded", "behind"]));
    eventually("it is an anomaly", || anomalies(&server, "clock_behind").len() == 1);
    assert!(server.log().contains("sekali clock accept"));
    assert!(server.get("/metrics").text.contains("sekali_clock_behind_seconds 3153"));
    site.run(&["clock"]).fails_with("behind the ledger");

    let (started, lasting) = (Instant::now(), token(&server, DAY));
    let brief = token(&server, 2);
    hold(&server, "brief", 2);
    hold(&server, "lasting", HOUR);
    let credit = json!({"user_id": "u", "amount": 7, "expires_at": query_time(30 * DAY)});
    server.post("/topup", credit).ok();
    eventually("the hold expires", || server.list("/events?type=hold.expired").len() == 1);
    assert!(started.elapsed() >= Duration::from_secs(2));
    eventually("the token expires", || brief.get("/wallets/u").status == 401);

    let wallet = lasting.wallet("u");
    assert_eq!(json!([wallet["held"], wallet["promotional"]]), json!([10, 7]));
    assert_eq!(anomalies(&server, "*").len(), 1);
    server.assert_sound();
}

#[test]
#[ignore = "needs libfaketime"]
fn accepting_the_clock_makes_new_records_and_date_filters_right() {
    let (site, server) = after_a_year_ahead();
    let user = token(&server, HOUR);
    hold(&server, "held", DAY);
    assert!(site.run(&["clock", "accept"]).ok().contains("has gone back"));
    await_clock(&server, "ok");
    assert!(site.run(&["clock", "accept"]).ok().contains("Nothing needs doing"));
    assert_is_in(&server.get("/holds/key:held").ok()["expires_at"], DAY);

    let between = query_time(0);
    eventually("that millisecond is over", || query_time(0) > between);
    assert_is_in(&server.topup("u", 3)["processed_at"], 0);
    let soon = query_time(60);
    for path in ["/transactions", "/wallets/u/transactions"] {
        let amounts = |filter: String| {
            let rows = server.list(&format!("{path}?limit=1&{filter}"));
            json!(rows.iter().map(|row| &row["amount"]).collect::<Vec<_>>())
        };
        assert_eq!(amounts(format!("from={between}")), json!([3]), "{path}");
        assert_eq!(amounts(format!("to={between}")), json!([20, 100]), "{path}");
        assert_eq!(amounts(format!("to={soon}")), json!([3, 20, 100]), "{path}");
        assert_eq!(amounts(format!("from={soon}")), json!([]), "{path}");
    }
    assert_eq!(server.balance(&format!("u?at={between}")), 120);
    assert_eq!(server.balance(&format!("u?at={soon}")), 123);
    user.wallet("u");
    server.assert_sound();

    site.set_clock(2 * HOUR);
    eventually("the token has had its hour", || user.get("/wallets/u").status == 401);
}

#[test]
#[ignore = "needs libfaketime"]
fn accepting_the_clock_brings_intents_back_and_leaves_an_earlier_hold_its_deadline() {
    let site = Site::new();
    let server = site.serve();
    server.topup("u", 100);
    let promised = hold(&server, "early", 8 * HOUR)["expires_at"].clone();
    drop(server);
    site.set_clock(7 * HOUR);
    let intend =
        |server: &Server| server.post("/topup-intents", json!({"user_id": "u", "amount": 5})).ok();
    let server = site.serve();
    server.topup("u", 1);
    intend(&server);
    drop(server);
    site.set_clock(0);
    let server = site.serve();
    assert_is_in(&intend(&server)["created_at"], 0);
    site.run(&["clock", "accept"]).ok();
    assert_eq!(server.list(&format!("/topup-intents?to={}", query_time(60))).len(), 2);
    assert_eq!(server.get("/holds/key:early").ok()["expires_at"], promised);
}

#[test]
#[ignore = "needs libfaketime"]
fn a_clock_that_goes_back_under_a_server_stretches_no_token() {
    let site = Site::new();
    site.set_clock(7 * HOUR);
    let server = site.serve();
    let brief = token(&server, 3);
    site.set_clock(0);
    await_clock(&server, "behind");
    eventually("the token expires", || brief.get("/whoami").status == 401);

    site.set_clock(7 * HOUR + 30);
    await_clock(&server, "ok");
    assert_eq!(anomalies(&server, "*").len(), 1);
}

#[test]
#[ignore = "needs libfaketime"]
fn a_leap_forward_is_an_anomaly_that_names_what_lapsed() {
    let site = Site::new();
    let server = site.serve();
    let credit = json!({"user_id": "u", "amount": 100, "expires_at": query_time(30 * DAY)});
    server.post("/topup", credit).ok();
    server.topup("u", 50);
    let held = hold(&server, "held", HOUR);
    // The watch takes its first look before the first seal is made.
    eventually("it is sealed", || site.database.number("SELECT count(*) FROM seals") > 0);

    site.set_clock(YEAR);
    eventually("it is an anomaly", || !anomalies(&server, "clock_leapt").is_empty());
    let leap = &anomalies(&server, "clock_leapt")[0]["data"];
    let lapse = &server.list("/transactions?type=expiry")[0];
    assert_eq!(leap["hold_ids"], json!([held["hold_id"]]));
    assert_eq!(leap["transaction_ids"], json!([lapse["transaction_id"]]));
    assert_eq!(json!([leap["expired_holds"], leap["expired_credits"]]), json!([1, 1]));
    assert_is_in(&leap["from"], 0);
    assert_is_in(&leap["to"], YEAR);
}

#[test]
#[ignore = "needs libfaketime"]
fn what_lapsed_in_a_start_with_a_wrong_clock_is_named_once_the_clock_is_right() {
    let site = Site::new();
    let server = site.serve();
    let credit = json!({"user_id": "u", "amount": 100, "expires_at": query_time(30 * DAY)});
    server.post("/topup", credit).ok();
    hold(&server, "brief", 1);
    eventually("it expires in time", || {
        server.wallet("u")["held"] == 0 && !server.list("/events?type=hold.expired").is_empty()
    });
    let held = hold(&server, "held", HOUR);
    drop(server);

    site.set_clock(YEAR);
    let server = site.serve();
    eventually("all has lapsed", || site.database.number("SELECT sum(balance) FROM balances") == 0);
    drop(server);
    site.set_clock(0);
    let server = site.serve();
    eventually("it is an anomaly", || !anomalies(&server, "clock_behind").is_empty());
    let behind = &anomalies(&server, "clock_behind")[0]["data"];
    let lapses = server.list("/transactions?type=expiry");
    assert_eq!(behind["hold_ids"], json!([held["hold_id"]]));
    assert_eq!(behind["expired_credits"], lapses.len());
    assert_eq!(behind["transaction_ids"][lapses.len() - 1], lapses[0]["transaction_id"]);
}

#[test]
#[ignore = "needs libfaketime"]
fn a_start_with_the_clock_ahead_gives_no_second_day_to_a_limit() {
    // Midday in UTC, so that no real day ends during the test.
    let noon = DAY + 12 * HOUR - Utc::now().timestamp() % DAY;
    let site = Site::new();
    site.set_clock(noon);
    let server = site.serve();
    site.database.execute("UPDATE installation SET timezone = 'UTC', settings_version = 9");
    server.topup("u", 1_000);
    let limits = json!([{"direction": "out", "period": "day", "amount": 100}]);
    server.patch("/wallets/u", json!({"limits": limits})).ok();
    let key =
        server.post("/keys", json!({"scope": "support", "daily_limit": {"IDR": 100}})).expect(201);
    let spend = |server: &Server, amount: i64| {
        let desk = server.with_secret(text(&key["secret"]));
        let gift = json!({"user_id": "v", "amount": amount, "reference": "ticket"});
        let charge = json!({"user_id": "u", "amount": amount});
        [server.post("/charge", charge).status, desk.post("/topup", gift).status]
    };
    assert_eq!(spend(&server, 60), [200; 2]);
    drop(server);

    site.set_clock(noon + YEAR + 11 * HOUR);
    site.serve().topup("bystander", 1);
    site.set_clock(noon);
    let server = site.serve();
    await_clock(&server, "behind");
    assert_eq!(server.list("/wallets/u/limits")[0]["remaining"], 40);
    assert_eq!(spend(&server, 41), [409; 2]);
    assert_eq!(spend(&server, 40), [200; 2]);
    assert_eq!(spend(&server, 1), [409; 2]);
    server.assert_sound();

    site.run(&["clock", "accept"]).ok();
    assert_eq!(spend(&server, 1), [409; 2]);
    site.set_clock(noon + DAY);
    eventually("the next day has begun", || spend(&server, 100) == [200; 2]);
    server.assert_sound();
}

#[test]
#[ignore = "needs libfaketime"]
fn weeks_of_downtime_need_no_flag() {
    let site = Site::new();
    let server = site.serve();
    server.topup("u", 50);
    hold(&server, "held", DAY);
    drop(server);

    site.set_clock(21 * DAY);
    let server = site.serve();
    eventually("the hold expires", || server.list("/events?type=hold.expired").len() == 1);
    assert_is_in(&server.topup("u", 1)["processed_at"], 21 * DAY);
    assert_eq!(server.get("/readyz").ok()["status"], "ready");
    assert!(anomalies(&server, "*").is_empty());
}

#[test]
#[ignore = "needs libfaketime and PostgreSQL"]
fn on_postgres_a_nodes_own_clock_plays_no_part() {
    let database = Database::postgres();
    let clock = ProcessClock::beside(&database);
    let server = clock.serve(&database, &[]);
    server.topup("u", 50);
    hold(&server, "held", HOUR);
    let user = token(&server, HOUR);

    for seconds_ahead in [YEAR, -YEAR] {
        clock.set(seconds_ahead);
        // Long enough for the watch to look twice.
        let until = Instant::now() + Duration::from_millis(2_200);
        while Instant::now() < until {
            assert_eq!(user.wallet("u")["held"], 10);
            assert_eq!(server.get("/readyz").ok()["clock"], "ok");
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_is_in(&server.topup("u", 1)["processed_at"], 0);
    }
    assert!(anomalies(&server, "*").is_empty());
}
