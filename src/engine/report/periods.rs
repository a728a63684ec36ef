//! The dates that a report covers.

use std::{fmt, str::FromStr};

use chrono::{Datelike, Days, Months, NaiveDate};
use chrono_tz::Tz;

use crate::ledger::{
    Interval, Refusal, Timestamp, as_string, json_schema, named_enum, start_of_day,
};

/// A report's periods times its currencies.
pub const MOST_ROWS: usize = 2_000;

named_enum!(By { Day = "day", Month = "month" });

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Date(pub NaiveDate);

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The length keeps out short years: 01-02-03 could be any of three dates.
        let date = text.parse().ok().filter(|_| text.len() == 10);
        date.map(Self).ok_or("must be a date such as 2027-01-31")
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

as_string!(Date);
json_schema!(Date, {"type": "string", "format": "date", "examples": ["2027-01-01"]});

/// Periods that follow one another, as the dates and the instants between them.
pub struct Periods {
    dates: Vec<Date>,
    instants: Vec<Timestamp>,
}

impl Periods {
    pub fn new(
        (from, to): (Date, Date),
        by: Option<By>,
        currencies: usize,
        zone: Tz,
    ) -> Result<Self, Refusal> {
        if to <= from {
            let reason = format!("must be later than {from}: it is the first day that is left out");
            return Err(Refusal::invalid("to", reason));
        }
        let mut dates = vec![from];
        let mut date = from.0;
        while date < to.0 {
            if dates.len() * currencies > MOST_ROWS {
                let reason = format!(
                    "makes more than {MOST_ROWS} rows. Ask for fewer dates, longer periods or one currency"
                );
                return Err(Refusal::invalid("to", reason));
            }
            let next = match by {
                Some(By::Day) => date + Days::new(1),
                Some(By::Month) => date - Days::new(date.day0().into()) + Months::new(1),
                None => to.0,
            };
            date = next.min(to.0);
            dates.push(Date(date));
        }
        let instants = dates.iter().map(|date| start_of_day(date.0, zone)).collect();
        Ok(Self { dates, instants })
    }

    /// Each period's first day, and the day after its last.
    pub fn dates(&self) -> impl Iterator<Item = (Date, Date)> {
        self.dates.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub fn whole(&self) -> Interval {
        Interval { start: self.instants[0], end: self.instants[self.instants.len() - 1] }
    }

    /// How many periods have begun by a time. It is 0 for all that came before the first.
    pub fn begun_by(&self, time: Timestamp) -> usize {
        self.instants.partition_point(|start| *start <= time)
    }
}
