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

#[test]
fn capture_release_and_expiry_race_to_one_outcome() {
    let servers = Server::pair(&[]);
    servers[0].topup("u", 10_000);
    // Each pair races a little later, so that some meet the expiry at one second.
    let captured = at_once(24, |round| {
        let hold = place(&servers[0], "u", 100, 1);
        std::thread::sleep(std::time::Duration::from_millis(if round < 8 {
            0
        } else {
            900 + round as u64 * 6
        }));
        let ends = at_once(2, |side| {
            servers[(round + side) % 2]
                .post(&format!("{hold}/{}", ["capture", "release"][side]), "")
        });
        let status = servers[1].get(&hold).ok()["status"].clone();
        let expected = match text(&status) {
            "captured" => [200, 409],
            "released" => [409, 200],
            _ => [409, 409],
        };
        assert_eq!([ends[0].status, ends[1].status], expected, "{status}");
        i64::from(status == "captured")
    });
    let left = 10_000 - 100 * captured.iter().sum::<i64>();
    assert_eq!(amounts(&servers[0], "u"), json!([left, 0, left]));
    servers[0].assert_sound();
}
