//! A spreadsheet rewrites whatever it takes for a number or a date, so `007` is saved as `7`.
//! This tells which texts may have been the same before that.

use chrono::{NaiveDate, Timelike};

use super::{
    amount::{Digits, is_digits, readings},
    date::{month_named, parts_of, split_at_clock, time_of_day},
};

/// A spreadsheet keeps this many digits of a number, and cuts or rounds the rest to zeros.
const KEPT_DIGITS: usize = 15;

/// Two texts are alike if they have one `meaning` in two `spelling`s.
#[derive(Debug)]
pub struct Likeness {
    pub meaning: String,
    pub spelling: String,
    /// Whether neighbours in a series are alike too, so that it proves little by itself.
    pub is_weak: bool,
}

impl Likeness {
    pub fn new(meaning: String, spelling: &str) -> Self {
        Self { meaning, spelling: spelling.into(), is_weak: false }
    }
}

/// It is empty for a text that a spreadsheet leaves alone.
pub fn likenesses(text: &str) -> Vec<Likeness> {
    let mut found = Vec::new();
    for number in numbers_in(text).into_iter().chain(as_power_of_ten(text)) {
        if number.len() > KEPT_DIGITS && is_digits(&number) {
            found.extend(as_shortened(&number));
        }
        found.push(Likeness::new(number, text));
    }
    if found.is_empty() {
        found.extend(as_date(text).into_iter().flatten());
        found.extend(as_count_of_days(text));
    }
    found
}

/// What is left of a long number, whether it is cut or rounded.
fn as_shortened(number: &str) -> Vec<Likeness> {
    let (kept, rest) = number.split_at(KEPT_DIGITS);
    let kept: u64 = kept.parse().expect("they are 15 digits");
    let spelling = if rest.bytes().all(|it| it == b'0') { "cut" } else { "whole" };
    let highest = if rest >= "5" { kept + 1 } else { kept };
    let likeness = |kept| Likeness {
        is_weak: true,
        ..Likeness::new(format!("{kept} and {} digits", rest.len()), spelling)
    };
    (kept..=highest).map(likeness).collect()
}

/// `12E3` comes back as `12000`.
fn as_power_of_ten(text: &str) -> Option<String> {
    let (digits, exponent) = text.split_once(['E', 'e'])?;
    let zeros = exponent.parse().ok().filter(|zeros| *zeros < KEPT_DIGITS)?;
    is_digits(digits).then(|| digits.trim_start_matches('0').to_owned() + &"0".repeat(zeros))
}

/// In a cell that is formatted as a number, `2027-02-05` comes back as `46423`.
fn as_count_of_days(text: &str) -> Option<Likeness> {
    let day_zero = NaiveDate::from_ymd_opt(1899, 12, 30)?;
    let days = (text.parse::<NaiveDate>().ok()? - day_zero).num_days();
    Some(Likeness::new(days.to_string(), text))
}

/// Each number that a text can be taken for, in its shortest spelling.
pub fn numbers_in(text: &str) -> Vec<String> {
    // People guard digits from a spreadsheet as '007 or ="007", and the guard comes and goes.
    let bare = text.trim_start_matches(['\'', '=', '"', '+']).trim_end_matches('"');
    if !bare.starts_with(|it: char| it.is_ascii_digit()) {
        return Vec::new();
    }
    let shortest = |Digits { whole, fraction }| {
        let whole = whole.trim_start_matches('0');
        match fraction.trim_end_matches('0') {
            "" => whole.to_owned(),
            fraction => format!("{whole}.{fraction}"),
        }
    };
    readings(bare, None).into_iter().map(shortest).collect()
}

/// `2027-01-05` comes back as `5/1/2027` or `05-Jan-27`, `01/05` as `1/5` or with a year, and a
/// time of day without its seconds.
fn as_date(text: &str) -> Option<Vec<Likeness>> {
    let (day, clock) = split_at_clock(text);
    let time = if clock.is_empty() { None } else { Some(time_of_day(clock)?) };
    let (mut numbers, mut besides_year, mut layout) = (Vec::new(), Vec::new(), String::new());
    for part in parts_of(day) {
        let (number, kind) = match part.parse::<u32>() {
            Ok(year @ 1900..2100) => (year % 100, 'y'),
            Ok(number @ ..100) => (number, 'n'),
            Ok(_) => return None,
            Err(_) => (month_named(part)?, 'm'),
        };
        numbers.push(number);
        layout.push(kind);
        if kind != 'y' {
            besides_year.push(number);
        }
    }
    let is_time_alone = numbers.is_empty() && time.is_some();
    if !(2..=3).contains(&numbers.len()) && !is_time_alone {
        return None;
    }
    layout.extend(text.chars().filter(|it| !it.is_alphanumeric()));
    let mut found = vec![Likeness::new(format!("{layout} {numbers:?} {time:?}"), text)];

    // Within one layout, the same numbers in another order are another day.
    numbers.sort_unstable();
    besides_year.sort_unstable();
    let minute = time.map(|time| (time.hour(), time.minute()));
    found.push(Likeness::new(format!("{numbers:?} {minute:?}"), &layout));
    if besides_year.len() == 2 {
        let spelling = if numbers.len() == 3 { "with a year" } else { "without" };
        found.push(Likeness::new(format!("in any year {besides_year:?} {minute:?}"), spelling));
    }
    Some(found)
}
