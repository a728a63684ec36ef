//! A page ends at its limit of rows or at about a megabyte, whichever comes first.

use std::io;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Span, Transaction};
use crate::ledger::{Job, Notification, NotificationView, RowNumber, Wallet};

/// The row that passes this is the page's last.
pub const PAGE_BYTES: usize = 1024 * 1024;

#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub limit: usize,
    /// The last row of the page before.
    pub cursor: Option<RowNumber>,
}

impl Paging {
    /// One more than a page, which tells whether another page follows.
    pub(super) fn rows(self) -> usize {
        self.limit + 1
    }

    /// The ids that are left, from the newest down.
    pub(super) fn span(self) -> Span {
        Span { after: 0, before: self.before(), oldest_first: false }
    }

    pub(super) fn before(self) -> i64 {
        self.cursor.map_or(i64::MAX, |cursor| cursor.0)
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    /// Fewer rows than `limit` if they are large. Only `next_cursor` tells whether more follow.
    pub data: Vec<T>,
    /// Send it as `cursor` for the next page. `null` on the last.
    pub next_cursor: Option<RowNumber>,
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { data: self.data.into_iter().map(convert).collect(), next_cursor: self.next_cursor }
    }
}

impl<T: Weighed> Page<T> {
    pub(super) fn cut(data: Vec<T>, paging: Paging, number: impl Fn(&T) -> i64) -> Self {
        Self { data, next_cursor: None }.end_after(paging.limit, &number).cut_by_bytes(number)
    }

    pub fn cut_by_bytes(self, number: impl Fn(&T) -> i64) -> Self {
        let mut bytes = 0;
        let last = self.data.iter().position(|row| {
            bytes += row.weight();
            bytes >= PAGE_BYTES
        });
        match last {
            Some(index) => self.end_after(index + 1, number),
            None => self,
        }
    }

    fn end_after(mut self, rows: usize, number: impl Fn(&T) -> i64) -> Self {
        if self.data.len() > rows {
            self.data.truncate(rows);
            self.next_cursor = self.data.last().map(|last| RowNumber(number(last)));
        }
        self
    }
}

pub trait Weighed {
    /// About how many bytes the row takes in an answer.
    fn weight(&self) -> usize;
}

impl<T: Serialize> Weighed for T {
    fn weight(&self) -> usize {
        let mut count = ByteCount(0);
        serde_json::to_writer(&mut count, self).map_or(0, |()| count.0)
    }
}

struct ByteCount(usize);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A row's names, numbers and times, for the rows that are not themselves what callers see.
const FIXED_BYTES: usize = 500;

impl Weighed for Transaction {
    fn weight(&self) -> usize {
        let Self { movement, from_user_id, to_user_id, parties, payment_id } = self;
        let labels = (&movement.reference, &movement.actor, &movement.idempotency_key);
        let users = (from_user_id, to_user_id, &parties.shares);
        FIXED_BYTES + (&movement.metadata, labels, users, payment_id).weight()
    }
}

impl Weighed for Wallet {
    fn weight(&self) -> usize {
        FIXED_BYTES + self.user_id.weight()
    }
}

impl Weighed for Job {
    fn weight(&self) -> usize {
        FIXED_BYTES + (&self.user_id, &self.product_id, &self.error_detail).weight()
    }
}

impl Weighed for Notification {
    fn weight(&self) -> usize {
        NotificationView::from(self).weight()
    }
}
