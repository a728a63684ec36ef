//! Tills and support keys: what they send, and what the model lets them do.

use std::sync::Arc;

use sekali::ledger::Mandate;
use serde_json::{Value, json};

use crate::{
    generate::{Generator, WHALE},
    limits::period_of,
    number,
    rules::{Model, Payment},
    shares::payees_of,
    text,
    wallet::*,
};

/// What each support key may move in a day.
const DAILY_LIMIT: [(&str, i64); 2] = [("IDR", 8_000), ("USD", 1_000)];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sender {
    App,
    /// With its wallet's user.
    Till(String),
    /// With its key's id.
    Support(String),
}

impl Sender {
    /// The id of a till's or a support key, which also owns its idempotency keys.
    pub fn key_id(&self) -> Option<String> {
        match self {
            Self::App => None,
            Self::Till(user) => Some(format!("till-{user}")),
            Self::Support(key_id) => Some(key_id.clone()),
        }
    }

    pub fn mandate(&self) -> Mandate {
        match self {
            Self::App => Mandate::Full,
            Self::Till(user) => Mandate::Till(user.parse().unwrap()),
            Self::Support(_) => {
                let limit = serde_json::from_str(&Value::from_iter(DAILY_LIMIT).to_string());
                Mandate::Support(Arc::new(limit.unwrap()))
            }
        }
    }

    fn kinds(&self) -> &[&str] {
        match self {
            Self::App => &[],
            Self::Till(_) => &["charge", "checkout", "refund"],
            Self::Support(_) => &["topup", "refund"],
        }
    }

    /// What an operation means when this key sends it. The result names the till or the support key.
    pub fn admit(&self, op: &Value) -> Result<Value, Refusal> {
        let (mut op, kind) = (op.clone(), text(&op["type"]));
        let is_allowed = self.kinds().contains(&kind) && op["force"] != true;
        require(is_allowed || *self == Self::App, 403, "forbidden")?;
        match self {
            Self::App => {}
            Self::Support(key_id) => {
                require(op["reference"].is_string(), 400, "invalid_request")?;
                op["support"] = json!(key_id);
            }
            Self::Till(user) => {
                if kind != "refund" && op["amount"].is_number() {
                    let (sent, whole) = (payees_of(&op), [(user.clone(), number(&op["amount"]))]);
                    require(sent.is_empty() || sent == whole, 403, "forbidden")?;
                    op["payees"] = json!([{"user_id": user, "amount": op["amount"]}]);
                }
                if kind == "checkout" {
                    op["cart_id"] = format!("{user}:{}", op["cart_id"]).into();
                }
                op["till"] = json!(user);
            }
        }
        Ok(op)
    }
}

pub fn till_may_sell(op: &Value, product: &Value) -> Result<(), Refusal> {
    require(op["till"].is_null() || op["till"] == product["seller_id"], 403, "forbidden")
}

pub fn till_may_refund(op: &Value, payment: &Payment) -> Result<(), Refusal> {
    let Some(till) = op["till"].as_str() else { return Ok(()) };
    let own = payment.payees.iter().find(|(user, _)| user == till);
    let (_, gross) = own.ok_or((404, "transaction_not_found"))?;
    require(*gross == payment.amount, 403, "forbidden")
}

impl Model {
    fn today_of(&self, key_id: &str, currency: &str) -> String {
        format!("{key_id}/{currency}/{:?}", period_of("day", self.now))
    }

    fn room_of(&self, key_id: &str, currency: &str) -> i64 {
        let limit = DAILY_LIMIT.iter().find(|(code, _)| *code == currency).map_or(0, |it| it.1);
        limit - self.moved_by_keys.get(&self.today_of(key_id, currency)).unwrap_or(&0)
    }

    pub fn within_key_limit(&self, op: &Value, amount: i64, currency: &str) -> Result<(), Refusal> {
        let fits = |key_id| amount <= self.room_of(key_id, currency);
        require(op["support"].as_str().is_none_or(fits), 409, "key_limit_exceeded")
    }

    pub fn count_for_key(&mut self, op: &Value, receipt: &Value) {
        let Some(key_id) = op["support"].as_str() else { return };
        let today = self.today_of(key_id, text(&receipt["currency"]));
        let moved = self.moved_by_keys.get(&today).unwrap_or(&0) + number(&receipt["amount"]);
        self.moved_by_keys.put(&today, moved);
    }
}

impl Generator<'_> {
    pub fn sender(&mut self) -> Sender {
        match self.rng.u8(..20) {
            0..3 => Sender::Till(self.name("u", 3)),
            // One key is used on every day, and the others give way to new ones that have room.
            3 => Sender::Support("desk".into()),
            4 | 5 => Sender::Support(format!("desk-{}", self.count / 500)),
            _ => Sender::App,
        }
    }

    /// Mostly what the sender may do. A support key's edits of wallets are left out.
    pub fn operation_of(&mut self, sender: &Sender) -> Value {
        let mut op = self.operation();
        let is_a_trespass = ["withdraw", "transfer", "hold", "capture", "topup", "charge", "stock"]
            .contains(&text(&op["type"]))
            && self.one_in(8);
        if *sender == Sender::App || is_a_trespass && op["user_id"] != WHALE {
            return op;
        }
        while !sender.kinds().contains(&text(&op["type"])) || op["user_id"] == WHALE {
            op = self.operation();
        }
        match sender {
            Sender::Till(user) if !self.one_in(5) => self.aim_at_till(&mut op, user),
            Sender::Support(key_id) => self.aim_at_limit(&mut op, key_id),
            _ => {}
        }
        op
    }

    fn aim_at_till(&mut self, op: &mut Value, user: &str) {
        op.as_object_mut().unwrap().remove("payees");
        if op["type"] == "refund" {
            let recent = self.model.payments.iter().rev().take(500);
            let mut sales = recent.filter(|(_, it)| it.payees.iter().any(|payee| payee.0 == user));
            if let Some((id, _)) = sales.nth(self.rng.usize(..5)) {
                op["transaction_id"] = json!(id);
            }
        } else if op["items"].is_array()
            && let Some(own) = self.model.products.values().rfind(|it| it["seller_id"] == user)
        {
            op["items"] = json!([{"product_id": own["id"], "quantity": 1}]);
        }
    }

    fn aim_at_limit(&mut self, op: &mut Value, key_id: &str) {
        // The model cannot always tell what listed items are worth, and the limit needs that.
        op.as_object_mut().unwrap().remove("items");
        if !self.one_in(20) {
            op["reference"] = self.name("ticket", 3).into();
        }
        let room = self.model.room_of(key_id, op["currency"].as_str().unwrap_or("IDR"));
        if room < 1_500 && self.one_in(3) {
            op["amount"] = self.near(room).into();
        }
    }
}
