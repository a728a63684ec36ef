use super::*;

named_enum!(
    /// What a movement was for.
    Kind {
        Topup = "topup",
        Charge = "charge",
        Withdraw = "withdraw",
        Transfer = "transfer",
        Refund = "refund",
        Capture = "capture",
        Order = "order",
        /// Promotional credit that lapsed.
        Expiry = "expiry",
        /// A gateway took back all or part of a top-up that it had paid.
        Reversal = "reversal",
        /// A gateway gave back what it had reversed.
        Reinstatement = "reinstatement",
    }
);

impl Kind {
    /// These bits are stored, so new kinds go at the end of the list.
    pub fn bit(self) -> i64 {
        1 << self as i64
    }
}

/// One row of the journal: an amount that left one account and entered another.
///
/// A wallet's side carries its balance afterwards and its previous entry. Those links are the
/// wallet's history, in place of an index that would dirty a random page for each movement.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub id: TransactionId,
    pub at: Timestamp,
    pub kind: Kind,
    pub currency: Currency,
    pub amount: i64,
    pub from_account: Account,
    pub from_balance: Option<i64>,
    pub from_previous: Option<TransactionId>,
    pub to_account: Account,
    pub to_balance: Option<i64>,
    pub to_previous: Option<TransactionId>,
    /// A refund's original, a capture's hold, or the top-up of an expiry, reversal or reinstatement.
    pub parent_id: Option<i64>,
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

/// A movement that its rule has approved, before the book gives it an id and balances.
pub struct Posting {
    pub kind: Kind,
    pub from: Account,
    pub to: Account,
    pub amount: i64,
    pub parent_id: Option<i64>,
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Posting {
    pub fn new(kind: Kind, from: Account, to: Account, amount: i64) -> Self {
        let portions = Portions::default();
        Self { kind, from, to, amount, parent_id: None, portions, reference: None, metadata: None }
    }

    pub fn noted(self, reference: &Option<Label>, metadata: &Option<Metadata>) -> Self {
        Self { reference: reference.clone(), metadata: metadata.clone(), ..self }
    }
}

/// A wallet gets a [`Mark`] at every this many entries.
pub const ENTRIES_PER_MARK: i64 = 128;

/// A signpost in a wallet's chain of entries, so that a search by time or kind can skip along it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub wallet_id: Account,
    pub transaction_id: TransactionId,
    pub at: Timestamp,
    /// The kinds of the entries after the previous mark, up to this one.
    pub kinds: i64,
}

/// How much of a movement has been refunded so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Refunded {
    pub transaction_id: TransactionId,
    pub original: i64,
    pub refunded: i64,
}
