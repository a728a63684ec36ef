//! What each operation should do, one at a time, with no code from the ledger.
//!
//! An operation is the JSON of a batch entry. Ids cannot be foretold, so they come from `real`,
//! the answer that sekali gave.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{gateway::Intent, map::Map, number, senders::*, shares::*, text, time, wallet::*};

#[derive(Clone)]
pub struct Payment {
    pub kind: &'static str,
    pub from: Option<String>,
    pub to: Option<String>,
    pub amount: i64,
    pub unrefunded: Coins,
    /// An order's units that have not been restocked.
    pub units_out: BTreeMap<String, i64>,
    pub prices: BTreeMap<String, i64>,
    /// What each payee's user was paid, before commission.
    pub payees: Vec<(String, i64)>,
    /// What each payee's wallet still has of it.
    pub kept: Vec<(String, i64)>,
}

#[derive(Default)]
pub struct Model {
    pub now: i64,
    pub wallets: Map<Wallet>,
    pub products: Map<Value>,
    pub payments: Map<Payment>,
    /// Each hold's wallet, and whether a capture or a release has closed it.
    pub holds: Map<(String, bool)>,
    pub jobs: Map<Value>,
    pub intents: Map<Intent>,
    /// What the journal must show of each movement that an operation made.
    pub journal: Map<Value>,
    /// What each support key has moved, by currency and day.
    pub moved_by_keys: Map<i64>,
    tiers: Map<Value>,
    carts: Map<()>,
    currencies: Map<()>,
}

/// A status, and fields that the body must have.
pub type Expected = Result<(u16, Value), Refusal>;

fn currency(op: &Value) -> &str {
    op["currency"].as_str().unwrap_or("IDR")
}

fn same_currency(op: &Value, actual: &str) -> Result<(), Refusal> {
    require(op["currency"].as_str().is_none_or(|asked| asked == actual), 409, "currency_mismatch")
}

fn same_version(op: &Value, actual: i64) -> Result<(), Refusal> {
    require(op["if_version"].as_i64().is_none_or(|it| it == actual), 412, "version_mismatch")
}

fn items(op: &Value) -> BTreeMap<String, i64> {
    let mut items = BTreeMap::new();
    for item in op["items"].as_array().map_or(std::slice::from_ref(op), Vec::as_slice) {
        *items.entry(text(&item["product_id"]).into()).or_default() += number(&item["quantity"]);
    }
    items
}

impl Model {
    pub fn settle(&mut self, keep: bool) {
        self.wallets.settle(keep);
        self.products.settle(keep);
        self.payments.settle(keep);
        self.holds.settle(keep);
        self.jobs.settle(keep);
        self.intents.settle(keep);
        self.journal.settle(keep);
        self.moved_by_keys.settle(keep);
        self.tiers.settle(keep);
        self.carts.settle(keep);
        self.currencies.settle(keep);
    }

    pub fn wallet(&self, name: &str) -> Result<Wallet, Refusal> {
        Ok(self.taken_out(self.wallets.get(name).ok_or((404, "wallet_not_found"))?.clone()))
    }

    fn taken_out(&self, wallet: Wallet) -> Wallet {
        let tier = format!("{}/{}", wallet.tier.as_deref().unwrap_or("default"), wallet.currency);
        Wallet {
            of_tier: self.tiers.get(&tier).cloned().unwrap_or_default(),
            ..wallet.at(self.now)
        }
    }

    pub fn wallet_of(&self, op: &Value, field: &str) -> Result<Wallet, Refusal> {
        self.wallet(&format!("{}/{}", text(&op[field]), currency(op)))
    }

    pub fn wallet_or_new(&self, op: &Value) -> Result<Wallet, Refusal> {
        self.known_currency(op)?;
        let (user, currency) = (text(&op["user_id"]).into(), currency(op).into());
        Ok(self
            .wallet_of(op, "user_id")
            .unwrap_or_else(|_| self.taken_out(Wallet { user, currency, ..Wallet::default() })))
    }

    fn known_currency(&self, op: &Value) -> Result<(), Refusal> {
        let code = currency(op);
        let known = ["IDR", "USD"].contains(&code) || self.currencies.contains_key(code);
        require(known, 400, "invalid_request")
    }

    fn product(&self, id: &str) -> Result<Value, Refusal> {
        self.products.get(id).cloned().ok_or((404, "product_not_found"))
    }

    pub fn keep(&mut self, wallet: &Wallet) -> Wallet {
        let wallet = wallet.clone().at(self.now);
        self.wallets.put(&wallet.name(), wallet.clone());
        wallet
    }

    /// Records a movement between wallets that have been changed already, and gives its receipt.
    fn moved(
        &mut self,
        kind: &'static str,
        (mut from, to): (Option<Wallet>, Option<Wallet>),
        coins: Coins,
        real: &Value,
    ) -> Expected {
        let (id, amount) = (real["transaction_id"].as_str().unwrap_or("none"), coins.total());
        assert!(!self.payments.contains_key(id), "{id} was given out twice");
        let user = |side: &Option<Wallet>| side.as_ref().map(|wallet| wallet.user.clone());
        let row = json!({
            "type": kind, "amount": amount, "from_user_id": user(&from), "to_user_id": user(&to),
            "promotional_amount": coins.promotional(), "processed_at": time(self.now),
        });
        self.journal.put(id, row);
        if let Some(payer) = from.as_mut().filter(|_| kind != "refund") {
            payer.did(true, amount, id_number(id));
        }
        let [from, to] = [from, to].map(|side| side.map(|wallet| self.keep(&wallet)));
        let shown = if kind == "refund" { to.as_ref().or(from.as_ref()) } else { from.as_ref() };
        let shown = shown.or(to.as_ref()).unwrap();
        let receipt = json!({
            "status": "success", "user_id": shown.user, "currency": shown.currency, "amount": amount,
            "new_balance": shown.balance(), "processed_at": time(self.now),
        });
        let [from, to] = [from, to].map(|side| side.map(|wallet| wallet.name()));
        let (units_out, prices, payees, kept) = Default::default();
        self.payments.put(
            id,
            Payment { kind, from, to, amount, unrefunded: coins, units_out, prices, payees, kept },
        );
        Ok((200, receipt))
    }

    fn pay(
        &mut self,
        kind: &'static str,
        payer: Wallet,
        coins: Coins,
        payees: &[(String, i64)],
        real: &Value,
    ) -> Expected {
        let parts = self.pay_payees(&payer, coins.total(), payees)?;
        let receipt = self.moved(kind, (Some(payer), None), coins, real);
        let id = real["transaction_id"].as_str().unwrap_or("none");
        self.payments.put(id, Payment { payees: payees.into(), ..self.payments[id].clone() });
        self.share_out("share", parts, real, receipt)
    }

    fn check_seller(&self, op: &Value, currency: &str) -> Result<(), Refusal> {
        let Some(seller) = op["seller_id"].as_str() else { return Ok(()) };
        require(!self.wallet(&format!("{seller}/{currency}"))?.closed, 409, "wallet_closed")
    }

    fn check_tier(&self, op: &Value) -> Result<(), Refusal> {
        let exists = |tier: &str| {
            tier == "default" || self.tiers.contains_key(&format!("{tier}/{}", currency(op)))
        };
        require(op["tier"].as_str().is_none_or(exists), 404, "tier_not_found")
    }

    pub fn apply(&mut self, op: &Value, real: &Value) -> Expected {
        self.decide(op, real).inspect(|(_, receipt)| self.count_for_key(op, receipt))
    }

    fn decide(&mut self, op: &Value, real: &Value) -> Expected {
        let payer = |field| self.wallet_of(op, field)?.unfrozen();
        match text(&op["type"]) {
            "topup" => {
                let expiry = op["expires_at"]
                    .as_str()
                    .map(|it| chrono::DateTime::parse_from_rfc3339(it).unwrap().timestamp_millis());
                require(expiry.is_none_or(|it| it > self.now), 400, "invalid_request")?;
                self.within_key_limit(op, number(&op["amount"]), currency(op))?;
                let mut wallet = self.wallet_or_new(op)?.unfrozen()?;
                let id = real["transaction_id"].as_str().unwrap_or_default();
                let coins = Coins(vec![(expiry.map(|it| (it, id.into())), number(&op["amount"]))]);
                wallet.receive(&coins)?;
                self.moved("topup", (None, Some(wallet)), coins, real)
            }
            "charge" => {
                let mut wallet = payer("user_id")?;
                let coins = wallet.spend(number(&op["amount"]))?;
                self.pay("charge", wallet, coins, &payees_of(op), real)
            }
            "withdraw" => {
                let mut wallet = payer("user_id")?;
                let coins = wallet.spend_cash(number(&op["amount"]))?;
                self.moved("withdraw", (Some(wallet), None), coins, real)
            }
            "transfer" => {
                require(op["from_user_id"] != op["to_user_id"], 400, "invalid_request")?;
                let (mut from, mut to) = (payer("from_user_id")?, payer("to_user_id")?);
                let coins = from.spend_cash(number(&op["amount"]))?;
                to.receive(&coins)?;
                self.moved("transfer", (Some(from), Some(to)), coins, real)
            }
            "hold" => {
                let mut wallet = payer("user_id")?;
                let coins = wallet.spend(number(&op["amount"]))?;
                let id = real["hold_id"].as_str().unwrap_or("none");
                let hold = (self.now + 1000 * number(&op["expires_in"]), coins);
                wallet.holds.insert(id.into(), hold.clone());
                self.holds.put(id, (wallet.name(), false));
                self.hold_receipt(&wallet, &hold)
            }
            "capture" | "release" => self.close_hold(op, real),
            "refund" => self.refund(op, real),
            "intent" => self.create_intent(op),
            "paid" | "refunded" => self.notify(op),
            "purchase" if op["queued"] == true => {
                let product = self.product(text(&op["product_id"]))?;
                same_currency(op, text(&product["currency"]))?;
                self.wallet(&format!("{}/{}", text(&op["user_id"]), text(&product["currency"])))?;
                self.jobs.put(real["job_id"].as_str().unwrap_or("none"), op.clone());
                Ok((202, json!({"status": "queued"})))
            }
            "purchase" => self.sell(op, real),
            "checkout" => {
                let cart = format!("{}/{}", op["user_id"], op["cart_id"]);
                require(!self.carts.contains_key(&cart), 409, "cart_already_ordered")?;
                self.sell(op, real).inspect(|_| self.carts.put(&cart, ()))
            }
            "stock" => {
                require(op["delta"] != 0, 400, "invalid_request")?;
                let product = self.restocked(text(&op["product_id"]), number(&op["delta"]))?;
                self.products.put(text(&op["product_id"]), product.clone());
                Ok((200, json!({"stock": product["stock"], "delta": op["delta"]})))
            }
            "create_product" => {
                require(self.product(text(&op["id"])).is_err(), 409, "product_exists")?;
                self.check_seller(op, currency(op))?;
                self.known_currency(op)?;
                let product = json!({
                    "id": op["id"], "price": op["price"], "stock": op["stock"],
                    "currency": currency(op), "active": true, "version": 1, "seller_id": op["seller_id"],
                });
                self.products.put(text(&op["id"]), product.clone());
                Ok((201, product))
            }
            "edit_product" => {
                let mut product = self.product(text(&op["product_id"]))?;
                same_version(op, number(&product["version"]))?;
                self.check_seller(op, text(&product["currency"]))?;
                product["seller_id"] = op["seller_id"].clone();
                product["version"] = (number(&product["version"]) + 1).into();
                (product["price"], product["active"]) = (op["price"].clone(), op["active"].clone());
                self.products.put(text(&op["product_id"]), product.clone());
                Ok((200, product))
            }
            "open_wallet" => {
                let status = if self.wallet_of(op, "user_id").is_ok() { 200 } else { 201 };
                self.check_tier(op)?;
                let wallet = self.wallet_or_new(op)?;
                require(!wallet.closed, 409, "wallet_closed")?;
                Ok((status, self.control(wallet, op)))
            }
            "edit_wallet" => {
                let wallet = self.wallet_of(op, "user_id")?;
                require(!wallet.closed, 409, "wallet_closed")?;
                same_version(op, wallet.changes + 1)?;
                self.check_tier(op)?;
                Ok((200, self.control(wallet, op)))
            }
            "close_wallet" => {
                let wallet = self.wallet_of(op, "user_id")?;
                let is_empty = wallet.balance() == 0 && wallet.held() == 0;
                require(is_empty || op["closed"] == false, 409, "wallet_not_empty")?;
                Ok((200, self.control(wallet, op)))
            }
            "put_tier" => {
                self.known_currency(op)?;
                let name = format!("{}/{}", text(&op["name"]), currency(op));
                let status = if self.tiers.contains_key(&name) { 200 } else { 201 };
                self.tiers.put(&name, op.clone());
                Ok((status, json!({"limits": op["limits"], "max_balance": op["max_balance"]})))
            }
            "declare_currency" => {
                let code = text(&op["code"]);
                require(code != "USD", 409, "currency_exists")?;
                let status = if self.currencies.contains_key(code) { 200 } else { 201 };
                self.currencies.put(code, ());
                Ok((status, json!({"code": code})))
            }
            other => panic!("the model has no rule for {other}"),
        }
    }

    fn control(&mut self, mut wallet: Wallet, op: &Value) -> Value {
        let before = wallet.view();
        wallet.frozen = op["frozen"].as_bool().unwrap_or(wallet.frozen);
        wallet.overdraft = op["overdraft_limit"].as_i64().unwrap_or(wallet.overdraft);
        wallet.ceiling = op.get("max_balance").map_or(wallet.ceiling, Value::as_i64);
        wallet.blocked = op["blocked"].as_bool().unwrap_or(wallet.blocked);
        wallet.closed = op["closed"].as_bool().unwrap_or(wallet.closed);
        wallet.commission = op["commission_bps"].as_i64().unwrap_or(wallet.commission);
        if let Some(limits) = op.get("limits") {
            wallet.limits = limits.clone();
        }
        if let Some(tier) = op.get("tier") {
            wallet.tier = tier.as_str().filter(|tier| *tier != "default").map(String::from);
        }
        wallet.changes += i64::from(wallet.view() != before);
        self.keep(&wallet).view()
    }

    fn hold_receipt(&mut self, wallet: &Wallet, (expiry, coins): &(i64, Coins)) -> Expected {
        let wallet = self.keep(wallet);
        let receipt = json!({
            "user_id": wallet.user, "amount": coins.total(), "expires_at": time(*expiry),
            "new_balance": wallet.balance(), "held": wallet.held(), "available": wallet.available(),
        });
        Ok((200, receipt))
    }

    fn close_hold(&mut self, op: &Value, real: &Value) -> Expected {
        let id = text(&op["hold_id"]);
        let (name, closed) = self.holds.get(id).ok_or((404, "hold_not_found"))?.clone();
        require(!closed, 409, "hold_closed")?;
        let mut wallet = self.wallet(&name)?;
        let hold = wallet.holds.remove(id).ok_or((409, "hold_expired"))?;
        if op["type"] == "release" {
            wallet.give(&hold.1);
            self.holds.put(id, (name, true));
            return self.hold_receipt(&wallet, &hold);
        }
        let (mut wallet, mut coins) = (wallet.unfrozen()?, hold.1);
        require(!wallet.blocked, 409, "wallet_blocked")?;
        same_currency(op, &wallet.currency)?;
        let freed = coins.total() - op["amount"].as_i64().unwrap_or(coins.total());
        require(freed >= 0, 409, "capture_exceeds_hold")?;
        wallet.give(&coins.take_last(freed));
        self.pay("capture", wallet, coins, &payees_of(op), real)
            .inspect(|_| self.holds.put(id, (name, true)))
    }

    fn restocked(&self, id: &str, delta: i64) -> Result<Value, Refusal> {
        let mut product = self.product(id)?;
        let stock = number(&product["stock"]) + delta;
        require(stock >= 0, 409, "out_of_stock")?;
        require(stock <= MAX, 409, "stock_limit_exceeded")?;
        product["stock"] = stock.into();
        Ok(product)
    }

    pub fn sell(&mut self, op: &Value, real: &Value) -> Expected {
        let (mut op, mut sold) = (op.clone(), Vec::new());
        let units = if op["amount"].is_null() { items(&op) } else { BTreeMap::new() };
        let mut total = i128::from(op["amount"].as_i64().unwrap_or(0));
        for (id, quantity) in &units {
            let product = self.product(id)?;
            till_may_sell(&op, &product)?;
            same_currency(&op, text(&product["currency"]))?;
            op["currency"] = product["currency"].clone();
            require(product["active"] == true, 409, "product_inactive")?;
            sold.push(self.restocked(id, -quantity)?);
            total += i128::from(number(&product["price"])) * i128::from(*quantity);
        }
        require(total <= MAX.into(), 409, "total_too_large")?;
        let mut wallet = self.wallet_of(&op, "user_id")?.unfrozen()?;
        require(
            op["expected_amount"].as_i64().is_none_or(|it| it == total as i64),
            409,
            "price_changed",
        )?;
        let coins = wallet.spend(total as i64)?;

        let earned = |it: &Value| {
            Some((it["seller_id"].as_str()?.into(), number(&it["price"]) * units[text(&it["id"])]))
        };
        let sellers = merged(sold.iter().filter_map(earned).chain(payees_of(&op)));
        let receipt = Ok(self.pay("order", wallet, coins, &sellers, real)?);
        sold.iter().for_each(|product| self.products.put(text(&product["id"]), product.clone()));
        let id = real["transaction_id"].as_str().unwrap_or("none");
        let prices = sold.iter().map(|it| (text(&it["id"]).into(), number(&it["price"]))).collect();
        self.payments.put(id, Payment { units_out: units, prices, ..self.payments[id].clone() });
        receipt
    }

    fn refund(&mut self, op: &Value, real: &Value) -> Expected {
        let id = text(&op["transaction_id"]);
        let Some(mut payment) = self.payments.get(id).cloned() else {
            // A guessed id may be that of a lapse or a gateway's movement, which the model gives no id.
            require(real["code"] != "not_refundable", 409, "not_refundable")?;
            return Err((404, "transaction_not_found"));
        };
        till_may_refund(op, &payment)?;
        require(payment.kind != "refund", 409, "not_refundable")?;
        let [payee, payer] =
            [&payment.from, &payment.to].map(|it| it.as_ref().map(|it| self.wallet(it).unwrap()));
        let currency = payee.as_ref().or(payer.as_ref()).unwrap().currency.clone();
        same_currency(op, &currency)?;

        let (mut restocked, mut units_back) = (Vec::new(), 0);
        if op["restock"] == true {
            require(payment.kind == "order", 400, "invalid_request")?;
            let units = if op["items"].is_null() { payment.units_out.clone() } else { items(op) };
            for (product, quantity) in units {
                let out = payment.units_out.entry(product.clone()).or_default();
                *out -= quantity;
                units_back += quantity;
                require(*out >= 0, 409, "restock_exceeds_order")?;
                restocked.push(self.restocked(&product, quantity)?);
            }
        }
        let left = payment.unrefunded.total();
        let worth = || -> i64 {
            items(op).iter().map(|(product, units)| payment.prices[product] * units).sum()
        };
        let amount = match (op["amount"].as_i64(), op["items"].is_null()) {
            (Some(amount), _) => amount,
            (None, true) => left,
            (None, false) if payment.kept.is_empty() => left.min(worth()),
            // Less comes back if the items' own sellers have less left.
            (None, false) => real["amount"]
                .as_i64()
                .filter(|_| real["code"].is_null())
                .unwrap_or(1)
                .min(left)
                .min(worth()),
        };
        require(op["amount"] != 0 || units_back > 0, 400, "invalid_request")?;
        require(amount <= left && amount + units_back > 0, 409, "refund_exceeds_original")?;
        self.within_key_limit(op, amount, &currency)?;
        let parts = self.take_back_shares(&mut payment, amount, op, real)?;
        let coins = payment.unrefunded.take_last(amount);
        let force = op["force"] == true;
        let (mut payer, mut payee) = (payer, payee);
        if let Some(payer) = &mut payer {
            require(force || !payer.closed, 409, "wallet_closed")?;
            require(force || !payer.frozen, 409, "wallet_frozen")?;
            match &coins.0[0].0 {
                Some(promotion) => {
                    let unspent = payer.promotions.entry(promotion.clone()).or_default();
                    *unspent -= amount;
                    require(*unspent >= 0, 402, "insufficient_funds")?;
                }
                None if force => payer.cash -= amount,
                None => {
                    require(amount <= payer.withdrawable(), 402, "insufficient_funds")?;
                    payer.cash -= amount;
                }
            }
            require(!payer.closed, 409, "wallet_closed")?;
            require(payer.balance() >= -MAX, 409, "balance_limit_exceeded")?;
        }
        if let Some(payee) = payee.as_mut().filter(|_| amount > 0) {
            require(!payee.closed, 409, "wallet_closed")?;
            require(force || !payee.frozen, 409, "wallet_frozen")?;
            let ceiling = if force { MAX } else { payee.lowest_ceiling() };
            // The model cannot know the amount of a return that was refused.
            let is_unsure = op["amount"].is_null()
                && !payment.kept.is_empty()
                && real["code"] == "balance_limit_exceeded";
            require(
                !is_unsure || payee.balance() + left <= ceiling,
                409,
                "balance_limit_exceeded",
            )?;
            require(payee.balance() + amount <= ceiling, 409, "balance_limit_exceeded")?;
            payee.give(&coins);
            let deed = payee.deeds.iter_mut().find(|deed| deed.id == id_number(id));
            deed.unwrap().amount -= amount;
        }

        restocked.iter().for_each(|it| self.products.put(text(&it["id"]), it.clone()));
        let receipt = self.moved("refund", (payer, payee), coins, real);
        let (status, mut receipt) = self.share_out("share_refund", parts, real, receipt)?;
        receipt["refunded_total"] = (payment.amount - left + amount).into();
        self.payments.put(id, payment);
        Ok((status, receipt))
    }
}
