use std::{fmt, str::FromStr};

use serde::Serialize;
use utoipa::ToSchema;

use crate::ledger::{
    Account, Currency, Gateway, Label, Metadata, Timestamp, TransactionId, UserId, Wallet,
    as_string, json_schema, named_enum,
};

/// Random, because a gateway account outlives any one database and takes each order id only once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntentId(pub [u8; 16]);

impl fmt::Display for IntentId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "ti_{}", hex::encode(self.0))
    }
}

impl FromStr for IntentId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix("ti_")
            .and_then(|digits| hex::FromHex::from_hex(digits).ok())
            .map(Self)
            .filter(|id| id.to_string() == text)
            .ok_or("must be ti_ and 32 hex digits")
    }
}

as_string!(IntentId);
json_schema!(IntentId, {
    "type": "string", "pattern": "^ti_[0-9a-f]{32}$", "examples": ["ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63"],
});

/// A top-up that waits for a gateway to say that it is paid. It never changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Intent {
    pub id: IntentId,
    pub wallet_id: Account,
    pub amount: i64,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
}

/// A gateway's payment that has been credited.
#[derive(Clone, Debug, PartialEq)]
pub struct Payment {
    pub transaction_id: TransactionId,
    pub gateway: Gateway,
    pub payment_id: Label,
    pub intent_id: IntentId,
    /// How much of the credit has been taken back and not reinstated.
    pub reversed: i64,
}

named_enum!(IntentStatus {
    Pending = "pending",
    Paid = "paid",
    /// Paid, and then taken back in full.
    Reversed = "reversed",
});

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct IntentView {
    /// Give this to the gateway as its order id.
    pub intent_id: IntentId,
    pub status: IntentStatus,
    pub user_id: UserId,
    pub currency: Currency,
    pub amount: i64,
    /// How much the gateway has taken back.
    pub reversed: i64,
    pub gateway: Option<Gateway>,
    /// The gateway's id for the payment.
    pub payment_id: Option<Label>,
    /// The top-up.
    pub transaction_id: Option<TransactionId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
}

impl IntentView {
    pub fn new(intent: &Intent, wallet: &Wallet, payment: Option<&Payment>) -> Self {
        Self {
            intent_id: intent.id,
            status: match payment {
                None => IntentStatus::Pending,
                Some(payment) if payment.reversed < intent.amount => IntentStatus::Paid,
                Some(_) => IntentStatus::Reversed,
            },
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            amount: intent.amount,
            reversed: payment.map_or(0, |it| it.reversed),
            gateway: payment.map(|it| it.gateway),
            payment_id: payment.map(|it| it.payment_id.clone()),
            transaction_id: payment.map(|it| it.transaction_id),
            reference: intent.reference.clone(),
            metadata: intent.metadata.clone(),
            created_at: intent.created_at,
        }
    }
}
