//! Every read, and the few writes that move no money, as methods of [`Db`](super::Db).

mod audits;
mod bank_rows;
mod credentials;
mod credited;
mod deliveries;
mod differences;
mod events;
mod expiry;
mod history;
mod imports;
mod inbox;
mod intents;
mod journal;
mod limits;
mod page;
mod range;
mod reconciliations;
mod sales;
mod search;
mod shares;
mod shop;
mod transactions;
mod wallets;
mod webhooks;

pub use audits::LastAudit;
pub use bank_rows::BankRow;
pub use credentials::{ApiKey, Digest, Scope, UserToken};
pub use credited::{Background, Credited, Side, TakenBack};
pub use deliveries::{Delivery, DeliveryStatus};
pub use differences::{
    Difference, DifferenceItem, DifferenceKind, DifferenceStatus, Finding, Issuer,
};
pub use events::{EventFilter, EventPattern, EventView};
pub use expiry::Lapses;
pub use history::StatementLine;
pub use intents::IntentFilter;
pub use journal::{JournalFilter, Span};
pub use page::{PAGE_BYTES, Page, Paging};
pub use reconciliations::{NewRun, Reconciliation, RunSummary, RunView};
pub use shop::OrderView;
pub use transactions::{Transaction, TransactionView};
pub use wallets::{CreditView, HoldView, WalletFilter};
pub use webhooks::{Headline, Subscription, Webhook};
