//! Narrows a list to a range of times.

use super::{JournalFilter, Span};
use crate::{
    ledger::TimeRange,
    store::{
        Db, Result,
        sql::{Conditions, params},
    },
};

impl<'a> Conditions<'a> {
    pub(super) fn during(self, column: &str, range: &'a TimeRange) -> Self {
        self.and(&format!("{column} >= ?"), range.from.as_ref())
            .and(&format!("{column} < ?"), range.to.as_ref())
    }

    pub(super) fn within(self, span: &'a Span) -> Self {
        self.and("id > ?", Some(&span.after)).and("id < ?", Some(&span.before))
    }
}

impl Db<'_> {
    /// Shrinks a span of a large table that has no index by time. Its ids come from the journal's
    /// counter, so the movements on either side of the range enclose its rows.
    pub(super) fn enclose(&mut self, span: Span, range: TimeRange) -> Result<Span> {
        let mut narrow = self.narrow(span, &JournalFilter::during(range))?;
        if narrow.before < span.before {
            // Other rows may lie between the range's last movement and the next one.
            let sql = "SELECT id FROM journal WHERE id >= ?1 ORDER BY id LIMIT 1";
            let next = self.one(sql, params![narrow.before])?;
            narrow.before = span.before.min(next.unwrap_or(i64::MAX));
        }
        Ok(narrow)
    }
}
