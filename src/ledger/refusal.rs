use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    Currency, Direction, HoldId, HoldLink, HoldStatus, JobId, NotificationId, NotificationStatus,
    OrderId, Period, ProductId, Reason, TierName, Timestamp, TransactionId, TransactionLink,
    UserId, WalletName,
};
use crate::limits::{CREDITS_PER_WALLET, HOLDS_PER_WALLET, MAX_AMOUNT, QUEUED_JOBS, TIERS};

/// Why an operation changed nothing. The message tells the caller what to do about it, and the
/// named fields reach the caller as fields.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(untagged)]
pub enum Refusal {
    #[error("{field}: {reason}")]
    Invalid {
        field: &'static str,
        #[serde(skip)]
        reason: String,
    },
    #[error(
        "User {user_id} has no {currency} wallet. A top-up or PUT /wallets/{{user_id}} creates one."
    )]
    WalletNotFound { user_id: UserId, currency: Currency },
    #[error("There is no transaction {transaction_id}.")]
    TransactionNotFound { transaction_id: TransactionLink },
    #[error("There is no hold {hold_id}.")]
    HoldNotFound { hold_id: HoldLink },
    #[error("There is no product {product_id}.")]
    ProductNotFound { product_id: ProductId },
    #[error("There is no job {job_id}.")]
    JobNotFound { job_id: JobId },
    #[error("There is no notification {notification_id}.")]
    NotificationNotFound { notification_id: NotificationId },
    #[error("Notification {notification_id} is already {notification_status}.")]
    NotificationClosed { notification_id: NotificationId, notification_status: NotificationStatus },
    #[error("{detail}")]
    NotApplicable {
        reason: Option<Reason>,
        #[serde(skip)]
        detail: String,
    },
    #[error("The gateway was paid {paid}, and no more than that can be credited.")]
    ApplyExceedsPayment { paid: i64, currency: Currency },

    #[error("The wallet has {available} available and this needs {amount}.")]
    InsufficientFunds { available: i64, amount: i64, currency: Currency },
    #[error(
        "The wallet has {available} in cash and this needs {amount}. The rest is promotional credit, which can only be spent."
    )]
    InsufficientCash { available: i64, amount: i64, currency: Currency },
    #[error("The wallet of {user_id} is frozen. Unfreeze it with PATCH /wallets/{{user_id}}.")]
    WalletFrozen { user_id: UserId },
    #[error("The wallet of {user_id} is blocked, so it cannot spend.")]
    WalletBlocked { user_id: UserId },
    #[error("The wallet of {user_id} is closed.")]
    WalletClosed { user_id: UserId },
    #[error("The wallet has a balance of {balance}, with {held} held. Both must be 0 to close it.")]
    WalletNotEmpty { balance: i64, held: i64, currency: Currency },
    #[error(
        "The wallet of {user_id} may have {limit} go {direction} each {period}, and {remaining} of that is left until {resets_at}."
    )]
    PeriodLimit {
        user_id: UserId,
        direction: Direction,
        period: Period,
        limit: i64,
        remaining: i64,
        resets_at: Timestamp,
        currency: Currency,
    },
    #[error(
        "This key may top up and refund {limit} each day in {currency}, and {remaining} of that is left until {resets_at}."
    )]
    KeyLimit { limit: i64, remaining: i64, resets_at: Timestamp, currency: Currency },
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("There are {TIERS} tiers already. Change one of those instead.")]
    TooManyTiers,
    #[error("There is no tier {tier} for {currency}. PUT /tiers/{{name}} makes one.")]
    TierNotFound { tier: TierName, currency: Currency },
    #[error(
        "The wallet of {user_id} has {available} available, and must give back {amount} of its share."
    )]
    ShareSpent { user_id: UserId, available: i64, amount: i64, currency: Currency },
    #[error("This would take the wallet of {user_id} past its maximum balance of {max_balance}.")]
    BalanceLimit { user_id: UserId, max_balance: i64, currency: Currency },
    /// In place of a limit's own refusal, whose figures are not the payer's to know.
    #[error("The wallet of {user_id} cannot receive this much now.")]
    PayeeFull {
        user_id: UserId,
        #[serde(skip)]
        code: &'static str,
    },
    #[error("This would leave the wallet of {user_id} more than {MAX_AMOUNT} below zero.")]
    DebtLimit { user_id: UserId },
    #[error(
        "The wallet already has {CREDITS_PER_WALLET} promotional credits that are not used up."
    )]
    TooManyCredits,
    #[error("The wallet already has {HOLDS_PER_WALLET} open holds. Capture or release one first.")]
    TooManyHolds,
    #[error("This is in {currency}, not {asked}.")]
    CurrencyMismatch { asked: Currency, currency: Currency },
    #[error("{currency} already has {decimals} decimals, and decimals never change.")]
    CurrencyExists { currency: Currency, decimals: i64 },

    #[error("Hold {hold_id} is already {hold_status}.")]
    HoldClosed { hold_id: HoldId, hold_status: HoldStatus },
    #[error("The hold is for {held}; capture that much or less.")]
    CaptureExceedsHold { held: i64, currency: Currency },
    #[error("{0}")]
    NotRefundable(&'static str),
    #[error(
        "A gateway paid this top-up. Refund it there, and its notification will reverse it here."
    )]
    PaidByGateway,
    #[error(
        "This transaction has had {refunded} refunded and {restocked} units restocked, which is not what you expected. Read it again, then refund."
    )]
    RefundOutdated { refunded: i64, restocked: i64, currency: Currency },
    #[error("This is one share of {original_transaction_id}. Refund that payment instead.")]
    OnlyAShare { original_transaction_id: TransactionId },
    #[error("Only {refundable} of this transaction is left to refund.")]
    RefundExceedsOriginal { refundable: i64, currency: Currency },
    #[error("Only {quantity} of {product_id} from this order can still be restocked.")]
    RestockExceedsOrder { product_id: ProductId, quantity: i64 },

    #[error("Product {product_id} already exists. Edit it with PATCH, or adjust its stock.")]
    ProductExists { product_id: ProductId },
    #[error("Product {product_id} is not on sale.")]
    ProductInactive { product_id: ProductId },
    #[error("Product {product_id} has {stock} in stock.")]
    OutOfStock { product_id: ProductId, stock: i64 },
    #[error("Stock cannot be more than {MAX_AMOUNT}.")]
    StockLimit,
    #[error("The order's total is more than {MAX_AMOUNT}.")]
    TotalTooLarge,
    #[error(
        "The total is {amount}, not the {expected_amount} that was expected. Nothing was paid."
    )]
    PriceChanged { amount: i64, expected_amount: i64, currency: Currency },
    #[error("This cart was already ordered, as {order_id}.")]
    CartAlreadyOrdered { order_id: OrderId },
    #[error("{QUEUED_JOBS} purchases are queued already. Try again shortly, with the same key.")]
    BacklogFull,

    #[error(
        "This is now at version {version}, which is not what the request expected. Read it again, then edit."
    )]
    VersionMismatch { version: i64 },
    #[error("This wallet exists already, at version {version}, so it was left as it is.")]
    WalletExists { version: i64 },
    #[error("It does not exist, so there is no version of it to match.")]
    NoVersionToMatch,
}

impl Refusal {
    pub fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }

    pub fn wallet_not_found((user_id, currency): WalletName) -> Self {
        Self::WalletNotFound { user_id, currency }
    }

    /// All that a program needs to say it in its own words.
    pub fn fields(&self) -> Map<String, Value> {
        let mut fields = match json!(self) {
            Value::Object(fields) => fields,
            _ => Map::new(),
        };
        if let Some(reason) = self.reason() {
            fields.insert("reason".into(), reason.into());
        }
        fields
    }

    /// Tells apart the refusals that share a code.
    fn reason(&self) -> Option<&'static str> {
        match self {
            Self::InsufficientCash { .. } => Some("promotional"),
            Self::ShareSpent { .. } => Some("share_spent"),
            Self::DebtLimit { .. } => Some("debt"),
            Self::NotRefundable(_) => Some("type"),
            Self::PaidByGateway => Some("gateway_topup"),
            Self::OnlyAShare { .. } => Some("share"),
            _ => None,
        }
    }

    /// The stable name that programs act on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid { .. } => "invalid_request",
            Self::WalletNotFound { .. } => "wallet_not_found",
            Self::TransactionNotFound { .. } => "transaction_not_found",
            Self::HoldNotFound { .. } => "hold_not_found",
            Self::ProductNotFound { .. } => "product_not_found",
            Self::JobNotFound { .. } => "job_not_found",
            Self::NotificationNotFound { .. } => "notification_not_found",
            Self::NotificationClosed { .. } => "notification_closed",
            Self::NotApplicable { .. } => "not_applicable",
            Self::ApplyExceedsPayment { .. } => "apply_exceeds_payment",
            Self::InsufficientFunds { .. }
            | Self::InsufficientCash { .. }
            | Self::ShareSpent { .. } => "insufficient_funds",
            Self::WalletFrozen { .. } => "wallet_frozen",
            Self::BalanceLimit { .. } | Self::DebtLimit { .. } => "balance_limit_exceeded",
            Self::WalletBlocked { .. } => "wallet_blocked",
            Self::WalletClosed { .. } => "wallet_closed",
            Self::WalletNotEmpty { .. } => "wallet_not_empty",
            Self::PeriodLimit { .. } => "period_limit_exceeded",
            Self::PayeeFull { code, .. } => code,
            Self::KeyLimit { .. } => "key_limit_exceeded",
            Self::Forbidden(_) => "forbidden",
            Self::TierNotFound { .. } => "tier_not_found",
            Self::TooManyTiers => "too_many_tiers",
            Self::TooManyCredits => "too_many_credits",
            Self::TooManyHolds => "too_many_holds",
            Self::CurrencyMismatch { .. } => "currency_mismatch",
            Self::CurrencyExists { .. } => "currency_exists",
            Self::HoldClosed { hold_status: HoldStatus::Expired, .. } => "hold_expired",
            Self::HoldClosed { .. } => "hold_closed",
            Self::CaptureExceedsHold { .. } => "capture_exceeds_hold",
            Self::NotRefundable(_) | Self::PaidByGateway | Self::OnlyAShare { .. } => {
                "not_refundable"
            }
            Self::RefundOutdated { .. } => "refund_outdated",
            Self::RefundExceedsOriginal { .. } => "refund_exceeds_original",
            Self::RestockExceedsOrder { .. } => "restock_exceeds_order",
            Self::ProductExists { .. } => "product_exists",
            Self::ProductInactive { .. } => "product_inactive",
            Self::OutOfStock { .. } => "out_of_stock",
            Self::StockLimit => "stock_limit_exceeded",
            Self::TotalTooLarge => "total_too_large",
            Self::PriceChanged { .. } => "price_changed",
            Self::CartAlreadyOrdered { .. } => "cart_already_ordered",
            Self::BacklogFull => "backlog_full",
            Self::VersionMismatch { .. } | Self::NoVersionToMatch => "version_mismatch",
            Self::WalletExists { .. } => "wallet_exists",
        }
    }
}
