//! Every read, and the few writes that move no money, as methods of [`Db`](super::Db).

mod credentials;
mod deliveries;
mod events;
mod history;
mod inbox;
mod journal;
mod shop;
mod wallets;
mod webhooks;

pub use credentials::*;
pub use deliveries::*;
pub use events::*;
pub use history::*;
pub use journal::*;
pub use shop::*;
pub use wallets::*;
pub use webhooks::*;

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
