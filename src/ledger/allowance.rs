//! Whether a wallet may pay or receive, by its own controls and its tier's.

use std::{cmp::Reverse, mem};

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Book, Direction, Period, PeriodLimit, Refusal, Tier, TierName, Timestamp, Wallet, WalletView,
};
use crate::limits::MAX_AMOUNT;

/// One limit that applies to a wallet, and how much of it is left.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LimitView {
    pub direction: Direction,
    pub period: Period,
    pub amount: i64,
    pub remaining: i64,
    pub resets_at: Timestamp,
    /// `null` for a limit of the wallet's own.
    pub tier: Option<TierName>,
}

impl Book {
    pub fn tier_of(&self, wallet: &Wallet) -> Option<&Tier> {
        // Most installations have no tiers, and spare every operation the look-up.
        if self.tiers.values().len() == 0 {
            return None;
        }
        let name = wallet.tier.as_ref().unwrap_or(Tier::default_name());
        self.tiers.get(&(name.clone(), wallet.currency))
    }

    pub fn has_limits(&self, wallet: &Wallet) -> bool {
        !wallet.limits.0.is_empty()
            || self.tier_of(wallet).is_some_and(|it| !it.limits.0.is_empty())
    }

    pub fn limits_of(&self, wallet: &Wallet) -> Vec<LimitView> {
        let mut views = Vec::new();
        for limit in &wallet.limits.0 {
            views.push(self.view_of(limit, wallet, None));
        }
        if let Some(tier) = self.tier_of(wallet) {
            for limit in &tier.limits.0 {
                views.push(self.view_of(limit, wallet, Some(tier.name.clone())));
            }
        }
        views
    }

    fn view_of(&self, limit: &PeriodLimit, wallet: &Wallet, tier: Option<TierName>) -> LimitView {
        let PeriodLimit { direction, period, amount } = *limit;
        let usage = wallet.usage.as_ref().expect("a wallet with limits is loaded with its usage");
        let mut used = usage.used(direction, period, &self.periods);
        if direction == Direction::Out {
            used += i128::from(wallet.held);
        }
        LimitView {
            direction,
            period,
            amount: amount.get(),
            remaining: (i128::from(amount.get()) - used).max(0) as i64,
            resets_at: self.periods.of(period).end,
            tier,
        }
    }

    /// Of the limits that `amount` would pass, it names the one with the least room.
    fn stays_within_limits(
        &self,
        wallet: &Wallet,
        direction: Direction,
        amount: i64,
    ) -> Result<(), Refusal> {
        let passed = self
            .limits_of(wallet)
            .into_iter()
            .filter(|it| it.direction == direction && amount > it.remaining);
        match passed.min_by_key(|it| (it.remaining, Reverse(it.resets_at))) {
            None => Ok(()),
            Some(limit) => Err(Refusal::PeriodLimit {
                user_id: wallet.user_id.clone(),
                direction,
                period: limit.period,
                limit: limit.amount,
                remaining: limit.remaining,
                resets_at: limit.resets_at,
                currency: wallet.currency,
            }),
        }
    }

    /// Every guard on paying with credit and cash.
    pub fn can_pay(&self, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        wallet.unblocked()?.can_spend(amount)?;
        self.stays_within_limits(wallet, Direction::Out, amount)
    }

    /// Every guard on paying with cash alone.
    pub fn can_pay_cash(&self, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        wallet.unblocked()?.can_spend_cash(amount)?;
        self.stays_within_limits(wallet, Direction::Out, amount)
    }

    /// Every guard on new money coming in.
    pub fn can_receive(&self, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        self.can_get_back(wallet, amount)?;
        self.stays_within_limits(wallet, Direction::In, amount)
    }

    /// Every guard on a refund coming in.
    pub fn can_get_back(&self, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        let of_tier = self.tier_of(wallet).and_then(|tier| tier.max_balance);
        let max_balance =
            wallet.max_balance.unwrap_or(MAX_AMOUNT).min(of_tier.unwrap_or(MAX_AMOUNT));
        wallet.active()?.stays_within(max_balance, amount)
    }

    /// Emits `wallet.low_balance` for each wallet that has fallen below its mark since the last call.
    pub(super) fn warn_of_low_balances(&mut self) {
        for (id, available_before) in mem::take(&mut self.watched) {
            let wallet = self.account(id);
            if wallet
                .low_balance
                .is_some_and(|mark| available_before >= mark && wallet.available() < mark)
            {
                let view = WalletView::from(wallet);
                self.emit("wallet", "low_balance", &view);
            }
        }
    }

    /// Stops counting for the wallets that have no limits, so that they pay nothing for them.
    pub fn drop_needless_usage(&mut self) {
        let touched = self.wallets.rows.new_rows().chain(self.wallets.rows.changed_rows());
        let needless = touched.filter(|wallet| wallet.usage.is_some() && !self.has_limits(wallet));
        for id in needless.map(|wallet| wallet.id).collect::<Vec<_>>() {
            self.wallets.rows.edit(&id).usage = None;
        }
    }
}
