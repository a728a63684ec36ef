//! Days, weeks and months in the installation's time zone.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, NaiveTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Timestamp, named_enum};

named_enum!(Period { Day = "day", Week = "week", Month = "month" });

/// A stretch of time, without its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub start: Timestamp,
    pub end: Timestamp,
}

/// The times to which a list is narrowed. Either end may be open.
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TimeRange {
    /// At or after this time.
    pub from: Option<Timestamp>,
    /// Before this time.
    pub to: Option<Timestamp>,
}

/// The first instant of a date. Where daylight saving skips midnight, that is the first that exists.
pub fn start_of_day(date: NaiveDate, zone: Tz) -> Timestamp {
    let mut time = date.and_time(NaiveTime::MIN);
    loop {
        if let Some(instant) = zone.from_local_datetime(&time).earliest() {
            return Timestamp(instant.timestamp_millis());
        }
        time += TimeDelta::minutes(15);
    }
}

pub fn date_at(time: Timestamp, zone: Tz) -> NaiveDate {
    DateTime::from_timestamp_millis(time.0).unwrap_or_default().with_timezone(&zone).date_naive()
}

impl Period {
    /// The day, the week from Monday or the month that a time is in.
    pub fn around(self, time: Timestamp, zone: Tz) -> Interval {
        let date = date_at(time, zone);
        let first = match self {
            Self::Day => date,
            Self::Week => date - Days::new(date.weekday().num_days_from_monday().into()),
            Self::Month => date - Days::new(date.day0().into()),
        };
        let next = match self {
            Self::Day => first + Days::new(1),
            Self::Week => first + Days::new(7),
            Self::Month => first + Months::new(1),
        };
        Interval { start: start_of_day(first, zone), end: start_of_day(next, zone) }
    }
}
