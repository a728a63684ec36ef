//! A spreadsheet rewrites whatever it takes for a number or a date, so `007` is saved as `7`.
//! This tells which texts may have been the same before that.

use super::{
    amount::{Digits, is_digits, readings},
    date::{month_named, parts_of},
};

/// A spreadsheet keeps this many digits of a number, and turns the rest to zeros.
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
    for number in numbers_in(text) {
        if number.len() > KEPT_DIGITS && is_digits(&number) {
            let (kept, rest) = number.split_at(KEPT_DIGITS);
            let spelling = if rest.bytes().all(|it| it == b'0') { "cut" } else { "whole" };
            let meaning = format!("{kept} and {} digits", rest.len());
            found.push(Likeness { is_weak: true, ..Likeness::new(meaning, spelling) });
        }
        found.push(Likeness::new(number, text));
    }
    if found.is_empty() {
        found.extend(as_date(text).into_iter().flatten());
    }
    found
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

/// `2027-01-05` comes back as `5/1/2027` or `05-Jan-27`, and `01/05` as `1/5`.
fn as_date(text: &str) -> Option<[Likeness; 2]> {
    let (mut numbers, mut layout) = (Vec::new(), String::new());
    for part in parts_of(text) {
        let (number, kind) = match part.parse::<u32>() {
            Ok(year @ 1900..2100) => (year % 100, 'y'),
            Ok(number @ ..100) => (number, 'n'),
            Ok(_) => return None,
            Err(_) => (month_named(part)?, 'm'),
        };
        numbers.push(number);
        layout.push(kind);
    }
    if !(2..=3).contains(&numbers.len()) {
        return None;
    }
    layout.extend(text.chars().filter(|it| !it.is_alphanumeric()));
    let in_order = Likeness::new(format!("{layout} {numbers:?}"), text);
    // Within one layout, the same numbers in another order are another day.
    numbers.sort_unstable();
    Some([in_order, Likeness::new(format!("{numbers:?}"), &layout)])
}
