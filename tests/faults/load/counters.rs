//! The load's till and support desk, and what its limits should have counted.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{OpenHolds, Request, held_by, topup, user};
use crate::harness::{Client, text};

/// The till's wallet.
pub const STALL: &str = "stall";
const LIMITED_USERS: [&str; 3] = ["u0", "u1", "u2"];
/// What each limit has left when it has been tightened. A few operations use it up.
const ROOM: i64 = 1_000;
const NEVER_MET: i64 = 1 << 50;

#[derive(Default)]
pub struct Counters {
    till_secret: String,
    till_sales: Vec<String>,
    desk_secret: String,
    moved_by_desk: i64,
    /// Each user's payments, less their refunds.
    spent: BTreeMap<String, i64>,
}

fn make_key(client: &Client, key: Value) -> String {
    text(&client.post("/keys", key).expect(201)["secret"]).into()
}

fn make_desk(client: &Client) -> String {
    make_key(client, json!({"scope": "support", "daily_limit": {"IDR": ROOM}}))
}

fn limit(client: &Client, user: &str, amount: i64) {
    let limits = json!([{"direction": "out", "period": "day", "amount": amount}]);
    client
        .patch(&format!("/wallets/{user}"), json!({"limits": limits, "commission_bps": 250}))
        .ok();
}

fn refund_one_of(payments: &[String], rng: &mut Rng) -> Option<Value> {
    let id = payments.iter().nth_back(rng.usize(..20))?;
    Some(json!({"type": "refund", "transaction_id": id, "amount": rng.i64(1..200)}))
}

impl Counters {
    /// Even limits that are never met are counted, and every audit checks the counts.
    pub fn set_up(client: &Client) -> Self {
        for user in LIMITED_USERS {
            limit(client, user, NEVER_MET);
        }
        Self {
            till_secret: make_key(client, json!({"scope": "till", "user_id": STALL})),
            desk_secret: make_desk(client),
            ..Self::default()
        }
    }

    fn used_by(&self, user: &str, holds: &OpenHolds) -> i64 {
        self.spent.get(user).unwrap_or(&0) + held_by(user, holds)
    }

    pub fn tighten(&mut self, client: &Client, holds: &OpenHolds) {
        for user in LIMITED_USERS {
            limit(client, user, self.used_by(user, holds) + ROOM);
        }
        (self.desk_secret, self.moved_by_desk) = (make_desk(client), 0);
    }

    pub fn at_the_till(&self, rng: &mut Rng) -> Request {
        let op = match refund_one_of(&self.till_sales, rng) {
            Some(refund) if rng.u8(..3) == 0 => refund,
            _ => json!({"type": "charge", "user_id": user(rng), "amount": rng.i64(1..600)}),
        };
        Request::new([op], false).sent_by(&self.till_secret)
    }

    pub fn at_the_desk(&self, payments: &[String], rng: &mut Rng) -> Request {
        let op = match refund_one_of(payments, rng) {
            Some(refund) if rng.bool() => refund,
            _ => topup(rng),
        };
        Request::new([op], false).sent_by(&self.desk_secret)
    }

    /// Takes note of a success, if the till or the desk had it.
    pub fn note(&mut self, secret: &str, op: &Value, receipt: &Value) {
        if secret == self.desk_secret {
            self.moved_by_desk += op["amount"].as_i64().unwrap();
        } else if secret == self.till_secret {
            assert_eq!(
                receipt["shares"],
                json!([{"user_id": STALL, "amount": op["amount"]}]),
                "{op} at the till"
            );
            if op["type"] == "charge" {
                self.till_sales.push(text(&receipt["transaction_id"]).into());
            }
        }
    }

    pub fn count_spending(&mut self, user: &str, amount: i64) {
        *self.spent.entry(user.into()).or_default() += amount;
    }

    /// No limit has been passed, and each has just the room left that the answers add up to.
    pub fn check(&self, client: &Client, holds: &OpenHolds) {
        for user in LIMITED_USERS {
            let limit = &client.list(&format!("/wallets/{user}/limits"))[0];
            let left = limit["amount"].as_i64().unwrap() - self.used_by(user, holds);
            assert_eq!(limit["remaining"], left, "the limit of {user}");
        }
        let too_much = json!({"user_id": STALL, "amount": ROOM + 1, "reference": "too much"});
        let refusal = client.with_secret(&self.desk_secret).post("/topup", too_much);
        let remaining = &refusal.problem(409, "key_limit_exceeded")["remaining"];
        assert_eq!(*remaining, ROOM - self.moved_by_desk, "the support key's limit");
    }
}
