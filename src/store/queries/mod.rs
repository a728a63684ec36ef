//! Every read, and the few writes that move no money, as methods of [`Db`](super::Db).

mod audits;
mod credentials;
mod deliveries;
mod events;
mod expiry;
mod history;
mod inbox;
mod journal;
mod shop;
mod transactions;
mod wallets;
mod webhooks;

pub use audits::LastAudit;
pub use credentials::{ApiKey, Digest, Scope, UserToken};
pub use deliveries::{Delivery, DeliveryStatus};
pub use events::{EventFilter, EventPattern, EventView};
pub use expiry::Lapses;
pub use history::StatementLine;
pub use journal::{JournalFilter, Span};
pub use shop::OrderView;
pub use transactions::{Transaction, TransactionView};
pub use wallets::{CreditView, HoldView, WalletFilter};
pub use webhooks::{Headline, Subscription, Webhook};

use serde::Serialize;
use utoipa::ToSchema;

use crate::ledger::RowNumber;

#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub limit: usize,
    /// The last row of the page before.
    pub cursor: Option<RowNumber>,
}

impl Paging {
    /// One more than a page, which tells whether another page follows.
    fn rows(self) -> usize {
        self.limit + 1
    }

    fn before(self) -> i64 {
        self.cursor.map_or(i64::MAX, |cursor| cursor.0)
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub data: Vec<T>,
    /// Send it as `cursor` for the next page. `null` on the last.
    pub next_cursor: Option<RowNumber>,
}

impl<T> Page<T> {
    fn cut(mut data: Vec<T>, paging: Paging, number: impl Fn(&T) -> i64) -> Self {
        let more = data.len() > paging.limit;
        data.truncate(paging.limit);
        Self { next_cursor: data.last().filter(|_| more).map(|last| RowNumber(number(last))), data }
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { data: self.data.into_iter().map(convert).collect(), next_cursor: self.next_cursor }
    }
}
