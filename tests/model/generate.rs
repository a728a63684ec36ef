//! Random operations, aimed at the edges of the model's present state.

use fastrand::Rng;
use sekali::{
    http::parse,
    ledger::{Claim, Fields, Gateway, Notification, Operation, operations::*},
};
use serde_json::{Value, json};

use crate::{gateway::intent_id, map::Map, rules::Model, text, time, wallet::MAX};

/// Users and products are drawn from a window that moves on after this many operations.
const OPERATIONS_PER_ERA: u64 = 4_000;
/// The only user of huge amounts, so that the others go on running out of money.
pub const WHALE: &str = "whale";

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub model: &'a Model,
    pub count: u64,
}

impl Generator<'_> {
    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    pub fn name(&mut self, prefix: &str, window: u64) -> String {
        // The lesser of two draws makes a few names busy and leaves others idle for long.
        let offset = self.rng.u64(..window).min(self.rng.u64(..window));
        format!("{prefix}{}", self.count / OPERATIONS_PER_ERA + offset)
    }

    fn user(&mut self) -> String {
        match self.rng.u32(..75) {
            0..3 => WHALE.into(),
            3 => self.leaver(),
            _ => self.name("u", 8),
        }
    }

    /// A user who is seldom busy, so that the wallet is often empty enough to close.
    fn leaver(&self) -> String {
        format!("leaver{}", self.count / 1_000)
    }

    fn item(&mut self) -> Value {
        let quantity = if self.one_in(50) { MAX / 4 } else { self.rng.i64(1..4) };
        json!({"product_id": self.name("p", 5), "quantity": quantity})
    }

    /// Mostly a recent id; sometimes an old one, or one that this very batch may give out.
    fn id<V>(&mut self, prefix: &str, known: &Map<V>) -> String {
        let newest = self.model.payments.keys().next_back();
        let newest = newest.map_or(1, |id| u64::from_str_radix(&id[4..], 16).unwrap());
        let id = |number| format!("{prefix}_{number:016x}");
        let found = match self.rng.u32(..10) {
            0 => None,
            1 => known.range(id(self.rng.u64(..=newest))..).next(),
            _ => known.iter().nth_back(self.rng.usize(..12)),
        };
        found.map_or_else(|| id(newest + self.rng.u64(1..40)), |(id, _)| id.clone())
    }

    fn price(&mut self) -> i64 {
        if self.one_in(12) { 0 } else { self.rng.i64(1..150) }
    }

    pub fn near(&mut self, edge: i64) -> i64 {
        (edge + self.rng.i64(-1..=1)).clamp(1, MAX)
    }

    fn amount(&mut self, op: &Value, payer: &str) -> i64 {
        let wallet = self.model.wallet_of(op, payer).unwrap_or_default();
        match self.rng.u32(..16) {
            0..6 if op[payer] == WHALE && op["type"] != "transfer" => self.rng.i64(1..=MAX),
            0 if op["type"] == "topup" && (wallet.ceiling.is_some() || op[payer] == WHALE) => {
                self.near(wallet.ceiling.unwrap_or(MAX) - wallet.balance())
            }
            _ if op["type"] == "topup" || op[payer] == WHALE => self.rng.i64(1..1500),
            1 => self.near(wallet.available()),
            2 => self.near(wallet.withdrawable()),
            3 => self.near(wallet.room("out").into_iter().min().unwrap_or(200)),
            _ => self.rng.i64(1..400),
        }
    }

    pub fn operation(&mut self) -> Value {
        let (model, user) = (self.model, self.user());
        let mut op = match self.rng.u32(..111) {
            0..14 => json!({"type": "topup", "user_id": user}),
            14..22 => {
                // Whole seconds, so that the clock often stops exactly on an expiry.
                let expiry = time(model.now + 1000 * self.rng.i64(0..90));
                json!({"type": "topup", "user_id": user, "expires_at": expiry})
            }
            22..31 => json!({"type": "charge", "user_id": user}),
            31..35 => json!({"type": "withdraw", "user_id": user}),
            35..43 => json!({"type": "transfer", "from_user_id": user, "to_user_id": self.user()}),
            43..52 => json!({"type": "hold", "user_id": user, "expires_in": self.rng.i64(1..90)}),
            52..58 => json!({"type": "capture", "hold_id": self.id("hold", &model.holds)}),
            58..60 => return json!({"type": "release", "hold_id": self.id("hold", &model.holds)}),
            60..73 => json!({"type": "refund", "transaction_id": self.id("txn", &model.payments)}),
            73..80 => {
                let mut op = self.item();
                (op["type"], op["user_id"]) = ("purchase".into(), user.into());
                op["queued"] = self.one_in(3).into();
                op
            }
            80..87 => {
                let cart = self.count / 50 + self.rng.u64(..3);
                json!({"type": "checkout", "user_id": user, "cart_id": cart})
            }
            87..90 => {
                let delta = if self.one_in(40) { MAX - 20 } else { self.rng.i64(-10..30) };
                return json!({"type": "stock", "product_id": self.name("p", 5), "delta": delta});
            }
            90..92 => json!({
                "type": "create_product", "id": self.name("p", 5), "name": "A product",
                "price": self.price(), "stock": self.rng.i64(0..20), "seller_id": self.seller(),
            }),
            92..94 => {
                let id = self.name("p", 5);
                let version = model.products.get(&id).map_or(1, |it| crate::number(&it["version"]));
                return json!({
                    "type": "edit_product", "product_id": id, "price": self.price(),
                    "seller_id": self.seller(), "active": !self.one_in(8), "if_version": version - i64::from(self.one_in(4)),
                });
            }
            94..99 => self.controls(user),
            99..105 => return self.gateway(),
            106..109 => self.limit_controls(user),
            109 => {
                let leaver = self.leaver();
                let exists = model.wallets.contains_key(&format!("{leaver}/IDR"));
                match exists {
                    true => {
                        json!({"type": "close_wallet", "user_id": leaver, "closed": !self.one_in(4)})
                    }
                    false => json!({"type": "open_wallet", "user_id": leaver}),
                }
            }
            110 => {
                let name = if self.one_in(3) { "default" } else { "gold" };
                let max_balance = self.one_in(6).then(|| self.rng.i64(2_000..20_000));
                json!({"type": "put_tier", "name": name, "max_balance": max_balance, "limits": self.limits(200_000)})
            }
            105 | 111.. => {
                let code = if self.one_in(2) { "USD".into() } else { self.name("COIN", 2) };
                return json!({"type": "declare_currency", "code": code, "decimals": 0});
            }
        };
        match self.rng.u32(..30) {
            0..3 => op["currency"] = "USD".into(),
            3 => op["currency"] = self.name("COIN", 3).into(),
            _ => {}
        }
        self.details(&mut op);
        op
    }

    fn gateway(&mut self) -> Value {
        let known = self.model.intents.iter().nth_back(self.rng.usize(..6));
        let Some((id, intent)) = known.filter(|_| !self.one_in(4)) else {
            let (user, amount) = (self.name("u", 8), self.rng.i64(1..1500));
            return json!({"type": "intent", "intent": self.count, "user_id": user, "amount": amount});
        };
        let (kind, amount) = match self.rng.u32(..6) {
            0 | 1 => ("refunded", self.rng.i64(1..=intent.amount + 50)),
            2 => ("paid", self.near(intent.amount)),
            _ => ("paid", intent.amount),
        };
        json!({"type": kind, "intent": u64::from_str_radix(&id[3..], 16).unwrap(), "amount": amount})
    }

    fn controls(&mut self, user: String) -> Value {
        let most = if user == WHALE { MAX } else { 600 };
        let mut op = json!({"type": "open_wallet", "user_id": user, "frozen": self.one_in(10)});
        if self.one_in(2) {
            op["overdraft_limit"] = json!(if self.one_in(2) { 0 } else { self.rng.i64(0..=most) });
            op["max_balance"] = json!(self.one_in(4).then(|| self.rng.i64(0..5000)));
        }
        if self.one_in(2) {
            let changes = self.model.wallet_of(&op, "user_id").map_or(0, |it| it.changes);
            op["type"] = "edit_wallet".into();
            op["if_version"] = json!(self.one_in(2).then(|| changes + self.rng.i64(0..2)));
        }
        op
    }

    fn seller(&mut self) -> Option<String> {
        self.one_in(2).then(|| self.name("u", 8))
    }

    fn limits(&mut self, most: i64) -> Value {
        let mut limits = Vec::new();
        for direction in ["in", "out"] {
            for period in ["day", "week", "month"] {
                if self.one_in(6) {
                    limits.push(json!({"direction": direction, "period": period, "amount": self.rng.i64(0..most)}));
                }
            }
        }
        limits.into()
    }

    fn limit_controls(&mut self, user: String) -> Value {
        let kind = if self.one_in(2) { "open_wallet" } else { "edit_wallet" };
        let mut op = json!({"type": kind, "user_id": user, "blocked": self.one_in(10)});
        match self.rng.u32(..4) {
            0 => op["commission_bps"] = [0, 1, 250, 3_333, 10_000][self.rng.usize(..5)].into(),
            1 => {
                op["tier"] = json!(
                    [None, Some("default"), Some("gold"), Some("gold"), Some("tin")]
                        [self.rng.usize(..5)]
                )
            }
            _ => op["limits"] = self.limits(30_000),
        }
        op
    }

    fn add_payees(&mut self, op: &mut Value) {
        let most = op["amount"].as_i64().unwrap_or(100).min(MAX / 4) * 6 / 10 + 1;
        let count = self.rng.u32(..4);
        if self.one_in(2) {
            let mut payee =
                || json!({"user_id": self.name("u", 8), "amount": self.rng.i64(0..=most)});
            op["payees"] = (0..count).map(|_| payee()).collect();
        }
    }

    fn details(&mut self, op: &mut Value) {
        match text(&op["type"]) {
            "topup" | "charge" | "withdraw" | "hold" => {
                op["amount"] = self.amount(op, "user_id").into()
            }
            "transfer" => op["amount"] = self.amount(op, "from_user_id").into(),
            "checkout" if self.one_in(3) => op["amount"] = self.amount(op, "user_id").into(),
            "checkout" => op["items"] = (0..self.rng.u32(1..4)).map(|_| self.item()).collect(),
            "capture" if self.one_in(2) => op["amount"] = self.rng.i64(1..250).into(),
            "refund" => {
                let payment = self.model.payments.get(text(&op["transaction_id"]));
                match self.rng.u32(..4) {
                    0 => {}
                    1 => {
                        op["amount"] =
                            self.near(payment.map_or(1, |it| it.unrefunded.total())).into()
                    }
                    _ if self.one_in(10) => op["amount"] = 0.into(),
                    _ => op["amount"] = self.rng.i64(1..120).into(),
                }
                if self.one_in(4) {
                    op["force"] = true.into();
                }
                let product = payment.and_then(|it| it.units_out.keys().next());
                if self.one_in(if product.is_some() { 2 } else { 40 }) {
                    op["restock"] = true.into();
                    if let Some(product) = product.filter(|_| self.one_in(2)) {
                        op["items"] =
                            json!([{"product_id": product, "quantity": self.rng.i64(1..3)}]);
                    }
                }
            }
            "purchase" if self.one_in(3) => {
                let product = self.model.products.get(text(&op["product_id"]));
                let price = product.map_or(0, |it| crate::number(&it["price"]));
                op["expected_amount"] =
                    self.near(price * crate::number(&op["quantity"]).min(3)).into();
            }
            "capture" | "purchase" => {}
            _ => return,
        }
        if matches!(text(&op["type"]), "charge" | "capture" | "checkout") && op["items"].is_null() {
            self.add_payees(op);
        }
        if self.one_in(6) {
            op["reference"] = self.name("ref", 3).into();
        }
    }
}

/// Parses an operation as the API would, spelled in one of the ways that mean the same.
pub fn spelled(op: &Value, rng: &mut Rng) -> Operation {
    fn read<T: serde::de::DeserializeOwned>(json: &str, also_skipped: &str) -> T {
        let skipped = &["type", "queued", "if_version", also_skipped];
        parse::json(json.as_bytes(), Fields { skipped, ..Fields::default() })
            .unwrap_or_else(|problem| panic!("{problem} in {json}"))
    }
    let (kind, if_version, mut sent) = (text(&op["type"]), op["if_version"].as_i64(), op.clone());
    if rng.bool() && op["amount"].is_number() {
        sent["amount"] = op["amount"].to_string().into();
    }
    if rng.bool() && ["topup", "charge", "withdraw", "transfer", "hold"].contains(&kind) {
        sent["currency"] = op["currency"].as_str().unwrap_or("IDR").to_lowercase().into();
    }
    let (json, user_id) = (&sent.to_string(), || text(&op["user_id"]).parse().unwrap());
    let precondition = if_version.map_or(Precondition::None, Precondition::Version);
    match kind {
        "topup" => read::<Topup>(json, "").into(),
        "charge" => read::<Charge>(json, "").into(),
        "withdraw" => read::<Withdraw>(json, "").into(),
        "transfer" => read::<Transfer>(json, "").into(),
        "hold" => read::<PlaceHold>(json, "").into(),
        "capture" => read::<Capture>(json, "").into(),
        "release" => read::<Release>(json, "").into(),
        "refund" => read::<Refund>(json, "").into(),
        "purchase" => Purchase { queued: op["queued"] == true, ..read(json, "") }.into(),
        "checkout" => read::<Checkout>(json, "").into(),
        "stock" => read::<AdjustStock>(json, "").into(),
        "create_product" => read::<CreateProduct>(json, "").into(),
        "edit_product" => EditProduct { if_version, ..read(json, "") }.into(),
        "open_wallet" => {
            OpenWallet { user_id: user_id(), controls: read(json, "user_id"), precondition }.into()
        }
        "edit_wallet" => {
            EditWallet { user_id: user_id(), controls: read(json, "user_id"), precondition }.into()
        }
        "put_tier" => read::<PutTier>(json, "").into(),
        "close_wallet" => {
            let currency = op["currency"].as_str().map(|code| code.parse().unwrap());
            let (closed, precondition) = (op["closed"] == true, Default::default());
            SetClosed { user_id: user_id(), currency, closed, precondition }.into()
        }
        "intent" => {
            CreateIntent { id: intent_id(op).parse().unwrap(), ..read(json, "intent") }.into()
        }
        "paid" | "refunded" => {
            let claim = if kind == "paid" { Claim::Paid } else { Claim::RefundTotal };
            let payment = format!("payment-{}", op["intent"]).parse().unwrap();
            let fact = Notification {
                intent_id: intent_id(op).parse().ok().filter(|_| kind == "paid"),
                amount: op["amount"].to_string().parse().ok(),
                currency: "IDR".parse().ok(),
                ..Notification::new(Gateway::Stripe, false, claim, payment)
            };
            Receive { facts: vec![fact], confirmed: None, sandbox: false }.into()
        }
        _ => read::<DeclareCurrency>(json, "").into(),
    }
}
