use std::{fmt, ops::Add, str::FromStr, time::Duration};

use chrono::{DateTime, Datelike, SecondsFormat, Utc};

/// Milliseconds since 1970 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(pub i64);

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(span.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = DateTime::from_timestamp_millis(self.0).unwrap_or(DateTime::<Utc>::MAX_UTC);
        out.pad(&time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl FromStr for Timestamp {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        DateTime::parse_from_rfc3339(text)
            .ok()
            .and_then(|time| DateTime::from_timestamp_millis(time.timestamp_millis()))
            // An offset or a leap second can carry a time out of the years that RFC 3339 can write.
            .filter(|time| (0..=9999).contains(&time.year()))
            .map(|time| Self(time.timestamp_millis()))
            .ok_or(
                "must be an RFC 3339 time such as 2027-01-31T17:00:00Z (in a URL, write + as %2B)",
            )
    }
}

as_string!(Timestamp);
json_schema!(Timestamp, {"type": "string", "format": "date-time", "examples": ["2030-01-31T17:00:00Z"]});
