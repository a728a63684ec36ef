//! The time that a file covers. Only what certainly happened within it can be missing from it.

use chrono_tz::Tz;

use super::{Options, line::Time};
use crate::{
    engine::Problem,
    ledger::{Interval, Period, Timestamp, start_of_day},
};

/// How far a gateway's clock and a notification's journey may move a payment across midnight.
const SLACK_MS: i64 = 5 * 60_000;
/// How long a refund may stand in the ledger before its money moves.
const LEAD_MS: i64 = 86_400_000;

/// The days from a file's first payment or refund to its last.
#[derive(Default)]
pub struct Dates {
    first: Option<Time>,
    last: Option<Time>,
}

impl Dates {
    pub fn add(&mut self, time: Time) {
        if self.first.is_none_or(|first| time.at < first.at) {
            self.first = Some(time);
        }
        if self.last.is_none_or(|last| time.at > last.at) {
            self.last = Some(time);
        }
    }

    pub fn covered(&self, options: &Options, zone: Tz) -> Result<Covered, Problem> {
        let (from, to) = options.days()?;
        let start = |day| start_of_day(day, zone);
        Ok(Covered {
            from: from.map(start).or(self.first.map(|time| day_around(time, zone).start)),
            to: to.map(start).or(self.last.map(|time| day_around(time, zone).end)),
        })
    }
}

/// A report with times in UTC may be cut by days there or here, so only what both days share is sure.
fn day_around(time: Time, zone: Tz) -> Interval {
    let here = Period::Day.around(time.at, zone);
    if !time.is_universal {
        return here;
    }
    let there = Period::Day.around(time.at, Tz::UTC);
    Interval { start: here.start.max(there.start), end: here.end.min(there.end) }
}

/// A file with no dates covers all time.
#[derive(Clone, Copy)]
pub struct Covered {
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
}

impl Covered {
    pub fn contains(self, at: Timestamp) -> bool {
        self.from.is_none_or(|from| from <= at) && self.to.is_none_or(|to| at < to)
    }

    pub fn begins_well_after(self, at: Timestamp) -> bool {
        self.from.is_some_and(|from| at.0 < from.0 - SLACK_MS)
    }

    /// Whether a refund is too old to be one of the file's rows.
    pub fn is_long_after(self, at: Timestamp) -> bool {
        self.from.is_some_and(|from| at.0 < from.0 - LEAD_MS)
    }

    /// Without its edges, and without what came after the run began.
    pub fn core(self, began_at: Timestamp) -> Self {
        let to = self.to.map_or(i64::MAX, |to| to.0 - SLACK_MS).min(began_at.0 + 1);
        Self { from: self.from.map(|from| Timestamp(from.0 + SLACK_MS)), to: Some(Timestamp(to)) }
    }
}
