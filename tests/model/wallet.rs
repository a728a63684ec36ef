//! A wallet as heaps of coins. It keeps no running totals, where the ledger keeps little else.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub const MAX: i64 = (1 << 53) - 1;

/// A status and a code.
pub type Refusal = (u16, &'static str);

pub fn require(condition: bool, status: u16, code: &'static str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err((status, code)) }
}

/// When promotional money lapses, and the top-up that gave it.
pub type Promotion = (i64, String);

/// Sums of money in the order in which they were paid. `None` is cash.
#[derive(Clone, Default)]
pub struct Coins(pub Vec<(Option<Promotion>, i64)>);

impl Coins {
    pub fn cash(amount: i64) -> Self {
        Self(vec![(None, amount)])
    }

    pub fn total(&self) -> i64 {
        self.0.iter().map(|coin| coin.1).sum()
    }

    pub fn promotional(&self) -> i64 {
        self.0.iter().filter(|coin| coin.0.is_some()).map(|coin| coin.1).sum()
    }

    pub fn take_last(&mut self, mut amount: i64) -> Self {
        let mut taken = Vec::new();
        for (kind, left) in self.0.iter_mut().rev() {
            let part = amount.min(*left);
            (*left, amount) = (*left - part, amount - part);
            taken.push((kind.clone(), part));
        }
        taken.retain(|coin| coin.1 > 0);
        Self(taken)
    }
}

#[derive(Clone, Default)]
pub struct Wallet {
    pub user: String,
    pub currency: String,
    pub cash: i64,
    pub promotions: BTreeMap<Promotion, i64>,
    /// Open holds by id: when each expires, and what it has set aside.
    pub holds: BTreeMap<String, (i64, Coins)>,
    pub frozen: bool,
    pub overdraft: i64,
    pub ceiling: Option<i64>,
    pub changes: i64,
    pub blocked: bool,
    pub closed: bool,
    pub commission: i64,
    pub tier: Option<String>,
    pub limits: Value,
    pub deeds: Vec<crate::limits::Deed>,
    /// The model fills these in whenever it takes the wallet out.
    pub of_tier: Value,
    pub now: i64,
}

impl Wallet {
    pub fn name(&self) -> String {
        format!("{}/{}", self.user, self.currency)
    }

    /// The wallet once everything that is due by `now` has ended.
    pub fn at(mut self, now: i64) -> Self {
        self.now = now;
        let ended: Vec<_> = self.holds.extract_if(.., |_, hold| hold.0 <= now).collect();
        ended.into_iter().for_each(|(_, (_, coins))| self.give(&coins));
        self.promotions.retain(|(expiry, _), left| *expiry > now && *left > 0);
        self
    }

    pub fn give(&mut self, coins: &Coins) {
        for (kind, amount) in &coins.0 {
            match kind {
                Some(promotion) => *self.promotions.entry(promotion.clone()).or_default() += amount,
                None => self.cash += amount,
            }
        }
    }

    pub fn spend(&mut self, mut amount: i64) -> Result<Coins, Refusal> {
        require(!self.blocked, 409, "wallet_blocked")?;
        require(amount <= self.available(), 402, "insufficient_funds")?;
        self.within_limits("out", amount)?;
        let mut coins = Coins::default();
        for (promotion, left) in &mut self.promotions {
            let part = amount.min(*left);
            (*left, amount) = (*left - part, amount - part);
            coins.0.push((Some(promotion.clone()), part));
        }
        self.cash -= amount;
        coins.0.push((None, amount));
        coins.0.retain(|coin| coin.1 > 0);
        Ok(coins)
    }

    pub fn spend_cash(&mut self, amount: i64) -> Result<Coins, Refusal> {
        require(!self.blocked, 409, "wallet_blocked")?;
        require(amount <= self.withdrawable(), 402, "insufficient_funds")?;
        self.within_limits("out", amount)?;
        self.cash -= amount;
        Ok(Coins::cash(amount))
    }

    pub fn receive(&mut self, coins: &Coins) -> Result<(), Refusal> {
        require(
            self.balance() + coins.total() <= self.lowest_ceiling(),
            409,
            "balance_limit_exceeded",
        )?;
        self.within_limits("in", coins.total())?;
        self.did(false, coins.total(), 0);
        self.give(coins);
        Ok(())
    }

    pub fn lowest_ceiling(&self) -> i64 {
        self.ceiling.unwrap_or(MAX).min(self.of_tier["max_balance"].as_i64().unwrap_or(MAX))
    }

    pub fn unfrozen(self) -> Result<Self, Refusal> {
        require(!self.closed, 409, "wallet_closed")?;
        require(!self.frozen, 409, "wallet_frozen").map(|()| self)
    }

    pub fn held(&self) -> i64 {
        self.holds.values().map(|hold| hold.1.total()).sum()
    }

    fn promotional(&self) -> i64 {
        self.promotions.values().sum()
    }

    pub fn balance(&self) -> i64 {
        self.cash + self.promotional() + self.held()
    }

    pub fn withdrawable(&self) -> i64 {
        (self.cash + self.overdraft).clamp(0, MAX)
    }

    pub fn debt(&self) -> i64 {
        (-self.cash - self.overdraft).max(0)
    }

    pub fn available(&self) -> i64 {
        (self.withdrawable() + self.promotional()).min(MAX - self.held())
    }

    pub fn view(&self) -> Value {
        json!({
            "user_id": self.user, "currency": self.currency, "balance": self.balance(),
            "held": self.held(), "available": self.available(), "withdrawable": self.withdrawable(),
            "promotional": self.promotional(), "debt": self.debt(),
            "frozen": self.frozen, "overdraft_limit": self.overdraft, "max_balance": self.ceiling,
            "blocked": self.blocked, "closed": self.closed, "commission_bps": self.commission, "tier": self.tier,
            "limits": if self.limits.is_null() { json!([]) } else { self.limits.clone() },
            "version": self.changes + 1,
        })
    }
}
