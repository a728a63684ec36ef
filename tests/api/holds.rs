use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

fn place(server: &Server, user: &str, amount: i64, seconds: i64) -> String {
    let hold = server
        .post("/holds", json!({"user_id": user, "amount": amount, "expires_in": seconds}))
        .ok();
    format!("/holds/{}", text(&hold["hold_id"]))
}

fn amounts(server: &Server, user: &str) -> Value {
    let wallet = server.wallet(user);
    json!([wallet["balance"], wallet["held"], wallet["available"]])
}

#[test]
fn a_hold_reserves_and_a_partial_capture_frees_the_rest() {
    let server = Server::start();
    server.topup("u", 1_000);
    let hold = place(&server, "u", 700, 600);
    assert_eq!(amounts(&server, "u"), json!([1_000, 700, 300]));
    assert_eq!(server.list("/wallets/u/holds").len(), 1);
    server
        .post("/charge", json!({"user_id": "u", "amount": 301}))
        .problem(402, "insufficient_funds");
    server
        .post(&format!("{hold}/capture"), json!({"amount": 701}))
        .problem(409, "capture_exceeds_hold");

    let capture = server.post(&format!("{hold}/capture"), json!({"amount": 250})).ok();
    assert_eq!(amounts(&server, "u"), json!([750, 0, 750]));
    assert_eq!(server.get(&hold).ok()["transaction_id"], capture["transaction_id"]);
    server.post(&format!("{hold}/capture"), "").problem(409, "hold_closed");
    server.post(&format!("{hold}/release"), "").problem(409, "hold_closed");

    let hold = place(&server, "u", 750, 600);
    assert_eq!(server.post(&format!("{hold}/release"), "").ok()["available"], 750);
    server.post("/holds/hold_00000000000fffff/release", "").problem(404, "hold_not_found");
    server.assert_sound();
}

#[test]
fn an_idle_wallets_hold_expires_by_itself() {
    let server = Server::start();
    server.topup("u", 100);
    let hold = place(&server, "u", 100, 1);
    eventually("the hold expires", || server.list("/events?type=hold.expired").len() == 1);
    server.post(&format!("{hold}/capture"), "").problem(409, "hold_expired");
    assert_eq!(amounts(&server, "u"), json!([100, 0, 100]));
}

/// Sends a capture and a release at once, to different servers, and returns how the hold ended.
fn race(servers: &[Server; 2], hold: &str) -> String {
    let ends = at_once(2, |side| {
        servers[side].post(&format!("{hold}/{}", ["capture", "release"][side]), "")
    });
    let status = text(&servers[1].get(hold).ok()["status"]).to_owned();
    let codes: Vec<_> = ends.iter().map(|end| end.json()["code"].clone()).collect();
    let expected = match &*status {
        "captured" => json!([null, "hold_closed"]),
        "released" => json!(["hold_closed", null]),
        _ => json!(["hold_expired", "hold_expired"]),
    };
    assert_eq!(json!(codes), expected, "{status}");
    status
}

/// Races for holds that all expire at one instant, from before it until after it, without a pause.
/// Returns how each ended, or `None` if the races did not reach across that instant.
fn race_across_expiry(servers: &[Server; 2], user: &str) -> Option<Vec<String>> {
    servers[0].topup(user, 1_000);
    let hold = json!({"type": "hold", "user_id": user, "amount": 1, "expires_in": 2});
    let placed = servers[0].batch(vec![hold; 1_000]).ok();
    let holds: Vec<_> =
        placed["results"].as_array().unwrap().iter().map(|it| &it["body"]).collect();
    let expiry = chrono::DateTime::parse_from_rfc3339(text(&holds[0]["expires_at"])).unwrap();
    let start = expiry.to_utc() - chrono::TimeDelta::milliseconds(200);
    std::thread::sleep((start - chrono::Utc::now()).to_std().unwrap_or_default());

    let mut ends = Vec::new();
    for hold in holds {
        ends.push(race(servers, &format!("/holds/{}", text(&hold["hold_id"]))));
        if ends.iter().filter(|end| *end == "expired").count() == 3 {
            return (ends.len() > 3).then_some(ends);
        }
    }
    None
}

#[test]
fn capture_release_and_expiry_race_to_one_outcome() {
    let servers = Server::pair(&[]);
    let (user, ends) = (0..10)
        .map(|round| format!("u{round}"))
        .find_map(|user| Some((user.clone(), race_across_expiry(&servers, &user)?)))
        .expect("the races never met the expiry");

    let (before, after) = ends.split_at(ends.len() - 3);
    assert!(before.iter().all(|end| end != "expired") && after.iter().all(|end| end == "expired"));
    let left = 1_000 - before.iter().filter(|end| *end == "captured").count();
    assert_eq!(amounts(&servers[0], &user), json!([left, 0, left]));
    servers[0].assert_sound();
}

#[test]
fn a_wallet_has_at_most_a_thousand_open_holds() {
    let server = Server::start();
    server.topup("u", 5_000);
    server.batch(vec![json!({"type": "hold", "user_id": "u", "amount": 1}); 999]).ok();
    let last = place(&server, "u", 1, 600);
    server.post("/holds", json!({"user_id": "u", "amount": 1})).problem(409, "too_many_holds");
    server.post(&format!("{last}/release"), "").ok();
    place(&server, "u", 1, 600);
}

#[test]
fn credit_that_is_held_counts_towards_the_limit_of_credits() {
    let server = Server::start();
    let credit =
        json!({"type": "topup", "user_id": "u", "amount": 1, "expires_at": in_millis(3_600_000)});
    let hold_all = json!({"type": "hold", "user_id": "u", "amount": 1_000});
    let in_one_batch = [vec![credit.clone(); 1_000], vec![hold_all, credit.clone()]].concat();
    let refused = server.batch(in_one_batch).problem(409, "batch_failed");
    assert_eq!(refused["cause"]["code"], "too_many_credits");

    server.batch(vec![credit.clone(); 1_000]).ok();
    let hold = place(&server, "u", 1_000, 600);
    let refused = server.batch([credit.clone()]).problem(409, "batch_failed");
    assert_eq!(refused["cause"]["code"], "too_many_credits");
    server.post(&format!("{hold}/capture"), json!({"amount": 1})).ok();
    server.batch([credit]).ok();
    server.assert_sound();
}
