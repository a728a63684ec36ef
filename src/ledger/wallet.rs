use serde::{Deserialize, Serialize};

use super::*;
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
    /// Counts changes of the controls, for `If-Match`.
    pub version: i64,
    pub last_entry: Option<TransactionId>,
    pub entries: i64,
    /// The kinds of the entries since the last [`Mark`], one bit each.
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

    /// Takes one side of a movement. If a [`Mark`] is due at it, returns the kinds for that mark.
    pub fn enter(&mut self, id: TransactionId, kind: Kind, change: i64) -> Option<i64> {
        self.balance += change;
        self.repay_debt();
        self.last_entry = Some(id);
        self.entries += 1;
        self.unmarked_kinds |= kind.bit();
        (self.entries % ENTRIES_PER_MARK == 0).then(|| std::mem::take(&mut self.unmarked_kinds))
    }

    pub fn active(&self) -> Result<&Self, Refusal> {
        if self.frozen { Err(Refusal::WalletFrozen(self.user_id.clone())) } else { Ok(self) }
    }

    pub fn can_spend(&self, amount: i64) -> Result<(), Refusal> {
        covers(self.available(), amount, self.available())
    }

    pub fn can_spend_cash(&self, amount: i64) -> Result<(), Refusal> {
        covers(self.withdrawable(), amount, self.available())
    }

    pub fn can_receive(&self, amount: i64) -> Result<(), Refusal> {
        let ceiling = self.max_balance.unwrap_or(MAX_AMOUNT);
        if self.balance + amount > ceiling {
            return Err(Refusal::BalanceLimit { user_id: self.user_id.clone(), ceiling });
        }
        Ok(())
    }
}

fn covers(available: i64, amount: i64, with_promotional: i64) -> Result<(), Refusal> {
    if amount <= available {
        Ok(())
    } else if amount <= with_promotional {
        Err(Refusal::InsufficientCash { available, amount })
    } else {
        Err(Refusal::InsufficientFunds { available, amount })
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
    pub key_id: String,
    pub frozen: bool,
    pub overdraft_limit: i64,
    pub max_balance: Option<i64>,
}

/// What is left of one promotional top-up.
#[derive(Clone, Debug, PartialEq)]
pub struct Credit {
    pub id: TransactionId,
    pub wallet_id: Account,
    pub expires_at: Timestamp,
    pub remaining: i64,
}

/// The part of a movement or hold that came from one promotional credit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    pub credit: TransactionId,
    pub amount: i64,
    pub expires_at: Timestamp,
}

/// The promotional part of a payment, soonest expiry first. Cash pays for what follows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Portions(pub Vec<Portion>);

impl Portions {
    pub fn total(&self) -> i64 {
        self.0.iter().map(|portion| portion.amount).sum()
    }

    /// The portions that paid for the stretch of the payment from `start` to `end`.
    pub fn between(&self, start: i64, end: i64) -> Self {
        let mut paid = 0;
        let overlap = |portion: &Portion| {
            let amount = (paid + portion.amount).min(end) - paid.max(start);
            paid += portion.amount;
            (amount > 0).then_some(Portion { amount, ..*portion })
        };
        Self(self.0.iter().filter_map(overlap).collect())
    }
}

named_enum!(HoldStatus { Held = "held", Captured = "captured", Released = "released", Expired = "expired" });

#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub id: HoldId,
    pub wallet_id: Account,
    pub amount: i64,
    /// Promotional credit that the hold keeps from lapsing until it ends.
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    pub status: HoldStatus,
    pub transaction_id: Option<TransactionId>,
}

impl Hold {
    pub fn is_due(&self, now: Timestamp) -> bool {
        self.status == HoldStatus::Held && self.expires_at <= now
    }
}
