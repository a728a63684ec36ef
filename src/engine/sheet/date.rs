//! Reads a date as a spreadsheet or a bank shows it. Where it could mean two days, it refuses.

use chrono::{DateTime, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};

use super::{Locale, amount::is_digits};
use crate::ledger::Timestamp;

/// In English and in Indonesian.
const MONTHS: [[&str; 2]; 12] = [
    ["january", "januari"],
    ["february", "februari"],
    ["march", "maret"],
    ["april", "april"],
    ["may", "mei"],
    ["june", "juni"],
    ["july", "juli"],
    ["august", "agustus"],
    ["september", "september"],
    ["october", "oktober"],
    ["november", "november"],
    ["december", "desember"],
];
const NAMED_OFFSETS: [(&str, &str); 5] =
    [("UTC", "Z"), ("GMT", "Z"), ("WIB", "+07"), ("WITA", "+08"), ("WIT", "+09")];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// A time, as exactly as its cell states it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Day(NaiveDate),
    Local(NaiveDateTime),
    Exact(Timestamp),
}

impl Moment {
    pub fn parse(cell: &str, locale: Option<Locale>) -> Result<Self, String> {
        if let Ok(time) = cell.parse() {
            return Ok(Self::Exact(time));
        }
        let (day, clock) = split_at_clock(cell);
        let day = day_of(day, locale).map_err(|why| format!("{cell:?} {why}"))?;
        if clock.is_empty() {
            return Ok(Self::Day(day));
        }
        at_time(day, clock).ok_or_else(|| {
            format!("{cell:?} has a time that cannot be read. Write it as 2027-12-31 17:00")
        })
    }

    /// When it begins, by the clocks of `zone`.
    pub fn start(self, zone: &impl TimeZone) -> Result<Timestamp, String> {
        let time = match self {
            Self::Exact(time) => return Ok(time),
            Self::Local(time) => zone.from_local_datetime(&time).single().ok_or_else(|| {
                format!("the clocks skip or repeat {time}. Add its offset, such as +01:00")
            })?,
            // Where the clocks skip midnight, the day begins with its first hour that exists.
            Self::Day(day) => (0..=24)
                .map(|hour| day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour))
                .find_map(|time| zone.from_local_datetime(&time).earliest())
                .ok_or_else(|| format!("the calendar skips {day}"))?,
        };
        within_range(time.timestamp_millis()).ok_or_else(|| "is past the year 9999".into())
    }

    /// When it is over. A day lasts until the next one begins.
    pub fn end(self, zone: &impl TimeZone) -> Result<Timestamp, String> {
        match self {
            Self::Day(day) => Self::Day(day + Days::new(1)).start(zone),
            _ => self.start(zone),
        }
    }
}

/// A time that RFC 3339 cannot write could be stored, but never read back.
fn within_range(millis: i64) -> Option<Timestamp> {
    Timestamp(millis).to_string().parse().ok()
}

/// The clock begins with the digits before the first colon.
pub(super) fn split_at_clock(cell: &str) -> (&str, &str) {
    let Some((before, _)) = cell.split_once(':') else { return (cell, "") };
    let day = before.trim_end_matches(|it: char| it.is_ascii_digit());
    (day.trim_end_matches(['T', ' ', ',']), &cell[day.len()..])
}

pub(super) fn time_of_day(clock: &str) -> Option<NaiveTime> {
    CLOCKS.iter().find_map(|format| NaiveTime::parse_from_str(clock, format).ok())
}

fn at_time(day: NaiveDate, clock: &str) -> Option<Moment> {
    let named = NAMED_OFFSETS
        .iter()
        .find_map(|(name, offset)| Some(format!("{}{offset}", clock.strip_suffix(name)?)));
    let text = format!("{day} {}", named.as_deref().unwrap_or(clock));
    CLOCKS.iter().find_map(|format| {
        if let Ok(time) = NaiveDateTime::parse_from_str(&text, &format!("%F {format}")) {
            return Some(Moment::Local(time));
        }
        let time = DateTime::parse_from_str(&text, &format!("%F {format} %#z")).ok()?;
        within_range(time.timestamp_millis()).map(Moment::Exact)
    })
}

pub(super) fn parts_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty())
}

/// The month that a name, or at least its first three letters, stands for.
pub(super) fn month_named(word: &str) -> Option<u32> {
    let word = word.to_ascii_lowercase();
    let word = if matches!(&*word, "agt" | "ags") { "agu" } else { &word };
    let is_meant = |names: &[&str; 2]| names.iter().any(|name| name.starts_with(word));
    let index = MONTHS.iter().position(is_meant).filter(|_| word.len() >= 3)?;
    Some(index as u32 + 1)
}

fn day_of(text: &str, locale: Option<Locale>) -> Result<NaiveDate, &'static str> {
    const UNREADABLE: &str = "is not a date. Write it as 2027-12-31";
    let is_year = |part: &str| part.len() == 4 && is_digits(part);
    let date = |year: &str, month: &str, day: &str| {
        let month = month.parse().ok().or_else(|| month_named(month))?;
        NaiveDate::from_ymd_opt(year.parse().ok()?, month, day.parse().ok()?)
    };
    match parts_of(text).collect::<Vec<_>>()[..] {
        [year, month, day] if is_year(year) => date(year, month, day).ok_or(UNREADABLE),
        [first, second, year] if is_year(year) => {
            let day_first = date(year, second, first);
            if locale == Some(Locale::Id) {
                return day_first.ok_or("is not a date with the day first, as --locale id has it");
            }
            // English puts the month first in America, and the day first elsewhere.
            match (day_first, date(year, first, second)) {
                (Some(one), Some(other)) if one != other => Err(
                    "could have the day or the month first. Write it as 2027-12-31, or give --locale id if the day is first",
                ),
                (one, other) => one.or(other).ok_or(UNREADABLE),
            }
        }
        [_, _, year] if year.len() == 2 && is_digits(year) => {
            Err("does not say which part is the year. Write it as 2027-12-31")
        }
        [days] | [days, _] if days.len() == 5 && is_digits(days) => {
            Err("looks like a spreadsheet's count of days. Format the column as 2027-12-31")
        }
        _ => Err(UNREADABLE),
    }
}
