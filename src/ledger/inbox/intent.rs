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

impl IntentId {
    const LENGTH: usize = "ti_".len() + 32;

    /// The intent that an order id names. Payment links and sessions put `-` or `_` and more behind it.
    pub fn in_order_id(order_id: &str) -> Option<Self> {
        let (id, suffix) = order_id.split_at_checked(Self::LENGTH)?;
        id.parse().ok().filter(|_| suffix.is_empty() || suffix.starts_with(['-', '_']))
    }

    /// The first intent that a text mentions anywhere.
    pub fn in_text(text: &str) -> Option<Self> {
        text.match_indices("ti_").find_map(|(at, _)| text.get(at..at + Self::LENGTH)?.parse().ok())
    }
}

impl From<IntentId> for Label {
    fn from(id: IntentId) -> Self {
        id.to_string().parse().expect("an intent's id is one short line")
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
    /// What the customer pays on top, for revenue. It is never zero.
    pub fee: Option<i64>,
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
    /// What an admin gave the wallet, in place of the intent's amount.
    pub applied_amount: Option<i64>,
    /// What revenue got.
    pub fee: Option<i64>,
    /// How much of the credit and the fee has been taken back and not reinstated.
    pub reversed: i64,
}

impl Payment {
    /// What the wallet got.
    pub fn credited(&self, intent: &Intent) -> i64 {
        self.applied_amount.unwrap_or(intent.amount)
    }
}

named_enum!(IntentStatus {
    Pending = "pending",
    Paid = "paid",
    /// Paid, and the wallet has had to give it all back.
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
    /// The customer pays `amount + fee`. The wallet gets `amount`, and revenue the fee.
    pub fee: Option<i64>,
    /// What the wallet got, if an admin applied the payment.
    pub applied_amount: Option<i64>,
    /// How much the gateway has taken back, from the wallet first and then from the fee.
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
                Some(payment) if payment.reversed < payment.credited(intent) => IntentStatus::Paid,
                Some(_) => IntentStatus::Reversed,
            },
            user_id: wallet.user_id.clone(),
            currency: wallet.currency,
            amount: intent.amount,
            fee: intent.fee,
            applied_amount: payment.and_then(|it| it.applied_amount),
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
