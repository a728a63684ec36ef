//! Totals by day, which spare a report most of the journal.
//!
//! They are derived, a stretch of the journal at a time. A report adds whatever they do not cover yet, so it
//! is right without them too. When the days move, as with a new time zone, they are worked out again.

mod days;
mod reading;
mod stretch;

pub use days::Days;
pub use reading::WalletDay;
pub use stretch::{ALL_WALLETS, DayTotal};
pub(super) use stretch::{CreditTotal, ENTRIES_PER_RUN, ROWS_PER_STRETCH, RunTotal, SOURCE};

use self::stretch::{CreditByWallet, Stretch};
use super::{
    Db, Result,
    sql::{params, record},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Progress {
    id: i64,
    /// The [`Days::basis`] on which the totals were worked out.
    pub basis: String,
    pub through_id: i64,
}

record!(Progress, "totals_progress", key: [id], fixed: [basis, through_id], changing: []);

/// A stretch's totals that have been worked out on a snapshot and are not stored yet.
pub struct Draft {
    /// What was stored on that snapshot.
    seen: Option<Progress>,
    next: Progress,
    starts_afresh: bool,
    days: Vec<DayTotal>,
    runs: Vec<RunTotal>,
    credits: Vec<CreditTotal>,
}

impl Draft {
    pub fn is_full(&self) -> bool {
        self.days.iter().map(|total| total.movements).sum::<i64>() == ROWS_PER_STRETCH
    }
}

impl Db<'_> {
    pub(super) fn totals_progress(&mut self) -> Result<Option<Progress>> {
        Ok(self.select("", &[])?.pop())
    }

    /// The id up to which the stored totals may be used. It is 0 if they count other days than these.
    fn totalled_through(&mut self, days: &Days) -> Result<i64> {
        let progress = self.totals_progress()?.filter(|it| it.basis == days.basis());
        Ok(progress.map_or(0, |it| it.through_id))
    }

    /// Whether a whole stretch of the journal has no totals.
    pub fn has_stretch_to_total(&mut self) -> Result<bool> {
        let days = self.days()?;
        let after = self.totalled_through(&days)?;
        let sql = "SELECT id FROM journal WHERE id > ?1 ORDER BY id LIMIT 1 OFFSET ?2";
        Ok(self.one::<i64>(sql, params![after, ROWS_PER_STRETCH - 1])?.is_some())
    }

    /// Works out the next stretch's totals, if any rows up to `horizon` have none.
    pub fn draft_totals(&mut self, horizon: i64) -> Result<Option<Draft>> {
        let mut days = self.days()?;
        let after = self.totalled_through(&days)?;
        let Some(stretch) = Stretch::read(self, &mut days, after, horizon)? else {
            return Ok(None);
        };
        let mut credit = CreditByWallet::default();
        if after > 0 {
            credit.load(self, &stretch)?;
        }
        let totals = stretch.day_totals(&mut credit);
        Ok(Some(Draft {
            seen: self.totals_progress()?,
            next: Progress { id: 1, basis: days.basis(), through_id: stretch.last_id() },
            starts_afresh: after == 0,
            days: totals,
            runs: stretch.run_totals(),
            credits: credit.changed(),
        }))
    }

    /// Stores a stretch's totals, unless another process was first.
    pub fn add_totals(&mut self, draft: &Draft) -> Result<()> {
        if self.totals_progress()? != draft.seen {
            return Ok(());
        }
        if draft.starts_afresh {
            for table in ["day_totals", "wallet_totals", "credit_totals"] {
                self.sql.execute(&format!("DELETE FROM {table}"), &[])?;
            }
        }
        self.sql.execute("DELETE FROM totals_progress", &[])?;
        self.insert([&draft.next])?;
        self.insert(&draft.days)?;
        self.insert(&draft.runs)?;
        self.delete(&draft.credits)?;
        self.insert(draft.credits.iter().filter(|it| it.promotional != 0))
    }
}
