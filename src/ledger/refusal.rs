use super::*;
use crate::limits::{CREDITS_PER_WALLET, MAX_AMOUNT, QUEUED_JOBS};

/// Why an operation changed nothing. The message tells the caller what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("{field}: {reason}")]
    Invalid { field: &'static str, reason: String },
    #[error("User {0} has no {1} wallet. A top-up or PUT /wallets/{{user_id}} creates one.")]
    WalletNotFound(UserId, Currency),
    #[error("There is no transaction {0}.")]
    TransactionNotFound(TransactionId),
    #[error("There is no hold {0}.")]
    HoldNotFound(HoldId),
    #[error("There is no product {0}.")]
    ProductNotFound(ProductId),
    #[error("There is no job {0}.")]
    JobNotFound(JobId),
    #[error("There is no notification {0}.")]
    NotificationNotFound(NotificationId),
    #[error("Notification {0} is already {1}.")]
    NotificationClosed(NotificationId, NotificationStatus),
    #[error("The wallet has {available} available and this needs {amount}.")]
    InsufficientFunds { available: i64, amount: i64 },
    #[error(
        "The wallet has {available} in cash and this needs {amount}. The rest is promotional credit, which can only be spent."
    )]
    InsufficientCash { available: i64, amount: i64 },
    #[error("The wallet of {0} is frozen. Unfreeze it with PATCH /wallets/{{user_id}}.")]
    WalletFrozen(UserId),
    #[error("This would take the wallet of {user_id} past its maximum balance of {ceiling}.")]
    BalanceLimit { user_id: UserId, ceiling: i64 },
    #[error(
        "The wallet already has {CREDITS_PER_WALLET} promotional credits that are not used up."
    )]
    TooManyCredits,
    #[error("This is in {actual}, not {asked}.")]
    CurrencyMismatch { asked: Currency, actual: Currency },
    #[error("{} already has {} decimals, and decimals never change.", .0.code, .0.decimals)]
    CurrencyExists(Denomination),
    #[error("Hold {0} is already {1}.")]
    HoldClosed(HoldId, HoldStatus),
    #[error("The hold is for {0}; capture that much or less.")]
    CaptureExceedsHold(i64),
    #[error("{0}")]
    NotRefundable(&'static str),
    #[error("Only {0} of this transaction is left to refund.")]
    RefundExceedsOriginal(i64),
    #[error("Only {left} of {product_id} from this order can still be restocked.")]
    RestockExceedsOrder { product_id: ProductId, left: i64 },
    #[error("Product {0} already exists. Edit it with PATCH, or adjust its stock.")]
    ProductExists(ProductId),
    #[error("Product {0} is not on sale.")]
    ProductInactive(ProductId),
    #[error("Product {product_id} has {stock} in stock.")]
    OutOfStock { product_id: ProductId, stock: i64 },
    #[error("Stock cannot be more than {MAX_AMOUNT}.")]
    StockLimit,
    #[error("The order's total is more than {MAX_AMOUNT}.")]
    TotalTooLarge,
    #[error("This cart was already ordered, as {0}.")]
    CartAlreadyOrdered(OrderId),
    #[error("Someone else changed this first; it is now at version {0}. Read it again, then edit.")]
    VersionMismatch(i64),
    #[error("{QUEUED_JOBS} purchases are queued already. Try again shortly, with the same key.")]
    BacklogFull,
}

impl Refusal {
    pub fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }

    /// The status and the stable code that callers see.
    pub fn class(&self) -> (u16, &'static str) {
        match self {
            Self::Invalid { .. } => (400, "invalid_request"),
            Self::InsufficientFunds { .. } | Self::InsufficientCash { .. } => {
                (402, "insufficient_funds")
            }
            Self::WalletNotFound(..) => (404, "wallet_not_found"),
            Self::TransactionNotFound(_) => (404, "transaction_not_found"),
            Self::HoldNotFound(_) => (404, "hold_not_found"),
            Self::ProductNotFound(_) => (404, "product_not_found"),
            Self::JobNotFound(_) => (404, "job_not_found"),
            Self::NotificationNotFound(_) => (404, "notification_not_found"),
            Self::NotificationClosed(..) => (409, "notification_closed"),
            Self::WalletFrozen(_) => (409, "wallet_frozen"),
            Self::BalanceLimit { .. } => (409, "balance_limit_exceeded"),
            Self::TooManyCredits => (409, "too_many_credits"),
            Self::CurrencyMismatch { .. } => (409, "currency_mismatch"),
            Self::CurrencyExists(_) => (409, "currency_exists"),
            Self::HoldClosed(_, HoldStatus::Expired) => (409, "hold_expired"),
            Self::HoldClosed(..) => (409, "hold_closed"),
            Self::CaptureExceedsHold(_) => (409, "capture_exceeds_hold"),
            Self::NotRefundable(_) => (409, "not_refundable"),
            Self::RefundExceedsOriginal(_) => (409, "refund_exceeds_original"),
            Self::RestockExceedsOrder { .. } => (409, "restock_exceeds_order"),
            Self::ProductExists(_) => (409, "product_exists"),
            Self::ProductInactive(_) => (409, "product_inactive"),
            Self::OutOfStock { .. } => (409, "out_of_stock"),
            Self::StockLimit => (409, "stock_limit_exceeded"),
            Self::TotalTooLarge => (409, "total_too_large"),
            Self::CartAlreadyOrdered(_) => (409, "cart_already_ordered"),
            Self::VersionMismatch(_) => (412, "version_mismatch"),
            Self::BacklogFull => (503, "backlog_full"),
        }
    }
}
