use compact_str::CompactString;
use serde::Serialize;

use super::{
    Actor, Author, Currency, PeriodLimit, PeriodLimits, Periods, Refusal, Table, TierName,
    Timestamp, TransactionId, Usage, UserId, table::Part,
};
use crate::limits::MAX_AMOUNT;

/// One side of a movement: a wallet's id, or one of the negative system accounts.
/// System accounts have no row, so no two writers ever wait on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Account(pub i64);

impl Account {
    pub const FUNDING: Self = Self(-1);
    pub const REVENUE: Self = Self(-2);
    pub const PAYOUTS: Self = Self(-3);
    pub const PROMOTIONS: Self = Self(-4);

    pub fn is_wallet(self) -> bool {
        self.0 > 0
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FUNDING => "funding",
            Self::REVENUE => "revenue",
            Self::PAYOUTS => "payouts",
            Self::PROMOTIONS => "promotions",
            _ => "wallets",
        }
    }
}

pub type WalletName = (UserId, Currency);

#[derive(Clone, Debug, PartialEq)]
pub struct Wallet {
    pub id: Account,
    pub user_id: UserId,
    pub currency: Currency,
    pub created_at: Timestamp,
    pub balance: i64,
    pub held: i64,
    /// The part of the balance that is promotional and not held.
    pub promotional: i64,
    /// How far the wallet is past its overdraft limit, after a chargeback or a lowered limit.
    pub debt: i64,
    pub overdraft_limit: i64,
    pub max_balance: Option<i64>,
    pub frozen: bool,
    pub blocked: bool,
    pub closed: bool,
    pub tier: Option<TierName>,
    pub limits: PeriodLimits,
    pub low_balance: Option<i64>,
    pub commission_bps: i64,
    pub usage: Option<Box<Usage>>,
    /// Counts changes of the controls, for `If-Match`.
    pub version: i64,
    pub last_entry: Option<TransactionId>,
    /// These two are the store's, for its index of the wallet's history. No rule reads them.
    pub entries: i64,
    pub unmarked_kinds: i64,
}

impl Wallet {
    pub fn new(id: Account, (user_id, currency): WalletName, now: Timestamp) -> Self {
        Self {
            id,
            user_id,
            currency,
            created_at: now,
            balance: 0,
            held: 0,
            promotional: 0,
            debt: 0,
            overdraft_limit: 0,
            max_balance: None,
            frozen: false,
            blocked: false,
            closed: false,
            tier: None,
            limits: PeriodLimits::default(),
            low_balance: None,
            commission_bps: 0,
            usage: None,
            version: 1,
            last_entry: None,
            entries: 0,
            unmarked_kinds: 0,
        }
    }

    pub fn name(&self) -> WalletName {
        (self.user_id.clone(), self.currency)
    }

    /// Cash and overdraft together; negative when the wallet is in debt.
    fn headroom(&self) -> i64 {
        self.balance - self.held - self.promotional + self.overdraft_limit
    }

    pub fn shortfall(&self) -> i64 {
        (-self.headroom()).max(0)
    }

    /// What can be withdrawn or transferred.
    pub fn withdrawable(&self) -> i64 {
        self.headroom().clamp(0, MAX_AMOUNT)
    }

    /// What can be spent.
    pub fn available(&self) -> i64 {
        (self.withdrawable() + self.promotional).min(MAX_AMOUNT - self.held)
    }

    /// Money coming in pays the debt off. Only a deliberate assignment ever raises it, so the
    /// database's CHECK still catches an overdraft that no rule meant to allow.
    pub fn repay_debt(&mut self) {
        self.debt = self.debt.min(self.shortfall());
    }

    /// Takes one side of a movement.
    pub fn enter(&mut self, id: TransactionId, change: i64) {
        self.balance += change;
        self.repay_debt();
        self.last_entry = Some(id);
    }

    pub fn knows_usage(&self, periods: &Periods) -> bool {
        self.usage.as_ref().is_some_and(|usage| usage.can_tell(periods))
    }

    pub fn open(&self) -> Result<&Self, Refusal> {
        if self.closed {
            return Err(Refusal::WalletClosed { user_id: self.user_id.clone() });
        }
        Ok(self)
    }

    /// Open and not frozen.
    pub fn active(&self) -> Result<&Self, Refusal> {
        if self.open()?.frozen {
            return Err(Refusal::WalletFrozen { user_id: self.user_id.clone() });
        }
        Ok(self)
    }

    /// Active, and free to spend.
    pub fn unblocked(&self) -> Result<&Self, Refusal> {
        if self.active()?.blocked {
            return Err(Refusal::WalletBlocked { user_id: self.user_id.clone() });
        }
        Ok(self)
    }

    pub fn can_spend(&self, amount: i64) -> Result<(), Refusal> {
        let (available, currency) = (self.available(), self.currency);
        if amount > available {
            return Err(Refusal::InsufficientFunds { available, amount, currency });
        }
        Ok(())
    }

    pub fn can_spend_cash(&self, amount: i64) -> Result<(), Refusal> {
        let (available, currency) = (self.withdrawable(), self.currency);
        if amount <= available {
            Ok(())
        } else if amount <= self.available() {
            Err(Refusal::InsufficientCash { available, amount, currency })
        } else {
            Err(Refusal::InsufficientFunds { available, amount, currency })
        }
    }

    /// For money that is taken whether or not it is there.
    pub fn can_owe(&self, amount: i64) -> Result<(), Refusal> {
        if self.open()?.balance - amount < -MAX_AMOUNT {
            return Err(Refusal::DebtLimit { user_id: self.user_id.clone() });
        }
        Ok(())
    }

    /// For money that passes the wallet's own maximum.
    pub fn can_count(&self, amount: i64) -> Result<(), Refusal> {
        self.open()?.stays_within(MAX_AMOUNT, amount)
    }

    pub(super) fn stays_within(&self, max_balance: i64, amount: i64) -> Result<(), Refusal> {
        if self.balance + amount > max_balance {
            let (user_id, currency) = (self.user_id.clone(), self.currency);
            return Err(Refusal::BalanceLimit { user_id, max_balance, currency });
        }
        Ok(())
    }
}

/// The controls of a wallet after one change, and who made it.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct WalletChange {
    #[serde(skip)]
    pub id: i64,
    #[serde(skip)]
    pub wallet_id: Account,
    pub at: Timestamp,
    #[schema(value_type = String)]
    pub key_id: CompactString,
    pub actor: Option<Actor>,
    pub frozen: bool,
    pub overdraft_limit: i64,
    pub max_balance: Option<i64>,
    pub blocked: bool,
    pub closed: bool,
    pub tier: Option<TierName>,
    #[schema(value_type = Vec<PeriodLimit>)]
    pub limits: PeriodLimits,
    pub low_balance: Option<i64>,
    pub commission_bps: i64,
}

impl WalletChange {
    pub fn new(id: i64, at: Timestamp, author: &Author, wallet: &Wallet) -> Self {
        Self {
            id,
            wallet_id: wallet.id,
            at,
            key_id: author.key_id.clone(),
            actor: author.actor.clone(),
            frozen: wallet.frozen,
            overdraft_limit: wallet.overdraft_limit,
            max_balance: wallet.max_balance,
            blocked: wallet.blocked,
            closed: wallet.closed,
            tier: wallet.tier.clone(),
            limits: wallet.limits.clone(),
            low_balance: wallet.low_balance,
            commission_bps: wallet.commission_bps,
        }
    }
}

/// Loaded wallets, by id and by name.
#[derive(Clone, Debug, Default)]
pub struct Wallets {
    pub rows: Table<Account, Wallet>,
    pub ids: Table<WalletName, Account>,
}

impl Wallets {
    pub fn load(&mut self, wallet: Wallet) {
        self.ids.load(wallet.name(), wallet.id);
        self.rows.load(wallet.id, wallet);
    }

    pub(super) fn add(&mut self, wallet: Wallet) {
        self.ids.put(wallet.name(), wallet.id);
        self.rows.put(wallet.id, wallet);
    }

    /// A wallet that a caller named. See [`Table::find`].
    #[track_caller]
    pub fn find(&self, name: &WalletName) -> Option<&Wallet> {
        self.rows.get(self.ids.find(name)?)
    }

    pub fn loaded(&self, name: &WalletName) -> Option<&Wallet> {
        self.rows.get(self.ids.get(name)?)
    }

    pub(super) fn each_part(&mut self, visit: &mut impl FnMut(&mut dyn Part)) {
        visit(&mut self.rows);
        visit(&mut self.ids);
    }
}
