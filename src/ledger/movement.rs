use compact_str::CompactString;

use super::{
    Account, Actor, Currency, KeyName, Label, Metadata, Portions, Source, Timestamp, TransactionId,
    named_enum,
};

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
        /// The balance that a wallet brought from another system.
        Opening = "opening",
        /// What a customer paid a gateway on top of a top-up.
        Fee = "fee",
        /// A payee's part of a payment.
        Share = "share",
        /// A payee's part of a refund.
        ShareRefund = "share_refund",
    }
);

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
    /// A refund's original, a share's payment or refund, a capture's hold, or the top-up of an expiry, fee, reversal or reinstatement.
    pub parent_id: Option<i64>,
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// The three parts of its [`Author`](super::Author). Rows from format 1 have none.
    pub key_id: Option<CompactString>,
    pub actor: Option<Actor>,
    pub idempotency_key: Option<KeyName>,
    pub source: Option<Source>,
    /// How many shares a payment or a refund has. They are the movements with the next ids.
    pub shares: Option<i64>,
    /// What revenue kept of a share.
    pub commission: Option<i64>,
}

impl Movement {
    pub fn share_ids(&self) -> impl Iterator<Item = TransactionId> + use<> {
        (self.id.0 + 1..=self.id.0 + self.shares.unwrap_or(0)).map(TransactionId)
    }
}

/// How much of a movement has been refunded so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Refunded {
    pub transaction_id: TransactionId,
    pub original: i64,
    pub refunded: i64,
}
