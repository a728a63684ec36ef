//! The rules of money. Nothing here does I/O or reads a clock.
//!
//! An operation runs its guards against a [`Book`] and changes it only after the last guard has
//! passed, so a refusal leaves the book as it was.

mod allowance;
mod author;
mod book;
mod calendar;
mod credit;
mod event;
mod expiry;
mod hold;
mod inbox;
mod mandate;
mod movement;
mod needs;
pub mod operations;
mod posting;
mod receipt;
mod refusal;
mod shares;
mod shop;
mod table;
mod tier;
mod usage;
mod values;
mod wallet;

pub use allowance::LimitView;
pub use author::Author;
pub use book::{Book, Policy};
pub use calendar::{Interval, Period, TimeRange, date_at, start_of_day};
pub use credit::{Credit, Credits, Portion, Portions};
pub use event::{ANOMALY, Event, event_types};
pub use expiry::expire_due;
pub use hold::{Hold, HoldStatus, OpenHolds};
pub use inbox::{
    Caution, Claim, Confirmed, Gateway, Hint, Hints, Inbox, Intent, IntentId, IntentStatus,
    IntentView, Notification, NotificationStatus, NotificationView, Payment, Reason, Reversal,
};
pub use mandate::{DailyLimit, Mandate};
pub use movement::{Kind, Movement, Refunded};
pub use needs::Needs;
pub use operations::Operation;
pub use posting::Posting;
pub use receipt::{
    Gist, HoldReceipt, JobReceipt, JobView, KeyReceipt, PaymentReceipt, QueuedReceipt, Receipt,
    StockReceipt, WalletView,
};
pub use refusal::Refusal;
pub use shares::{Payee, Payees, SaleView, Share, ShareView};
pub use shop::{Job, JobStatus, Order, OrderLine, Product, StockChange};
pub use table::{Log, Table};
pub use tier::{Direction, PeriodLimit, PeriodLimits, Tier};
pub use usage::{Flow, Periods, Usage};
pub use values::{
    Actor, Amount, AmountOrZero, BasisPoints, CartId, Currency, Decimal, Decimals, DeliveryId,
    Denomination, DifferenceId, EventId, Fields, HoldId, HoldLink, HoldSeconds, JobId, KeyName,
    LINE_PATTERN, Label, Limit, Metadata, NotificationId, Object, OrderId, OverlapSeconds,
    PageSize, ProductId, Quantity, ReconciliationId, RowNumber, SignedAmount, Source, Stock,
    StockDelta, TierName, Timestamp, TokenSeconds, TransactionId, TransactionLink, UserId,
    WebhookId, check_new_id, shown,
};
pub(crate) use values::{as_string, json_schema, named_enum};
pub use wallet::{Account, Wallet, WalletChange, WalletName, Wallets};
