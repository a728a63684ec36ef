//! Reads an amount as a spreadsheet or a bank shows it. Where it could mean two things, it refuses.

use super::Locale;
use crate::{
    ledger::{Currency, named_enum, shown},
    limits::MAX_AMOUNT,
};

named_enum!(
    /// What an amount counts, in a currency that has decimals.
    Unit {
        /// 10.50 is ten and a half dollars
        Major = "major",
        /// 1050 is ten and a half dollars
        Minor = "minor",
    }
);

/// How a file writes its amounts of one currency.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub currency: Currency,
    pub decimals: usize,
    pub unit: Unit,
    pub locale: Option<Locale>,
}

/// A number's digits, without its separators.
#[derive(PartialEq)]
pub(super) struct Digits<'a> {
    pub whole: String,
    pub fraction: &'a str,
}

impl Notation {
    /// The amount in the currency's smallest unit. It may be zero or negative.
    pub fn parse(&self, cell: &str) -> Result<i64, String> {
        let (is_negative, number) = without_sign(cell, self.currency);
        let Ok(units @ ..=MAX_AMOUNT) = self.digits_of_units(cell, number)?.parse::<i64>() else {
            let most = shown(MAX_AMOUNT.into(), self.decimals);
            return Err(format!("{cell:?} is beyond the largest amount, {most} {}", self.currency));
        };
        Ok(if is_negative { -units } else { units })
    }

    fn digits_of_units(&self, cell: &str, number: &str) -> Result<String, String> {
        let Self { currency, decimals, .. } = *self;
        if decimals > 0 && self.unit == Unit::Minor {
            // 10.00 or USD 10 would mean ten dollars, and must never become ten cents.
            if !is_plain(cell) {
                return Err(format!(
                    "{cell:?} must be plain digits, in the smallest unit of {currency}: write 1{0} for 1.{0}, or give --unit major",
                    "0".repeat(decimals)
                ));
            }
            return Ok(number.into());
        }

        let Digits { mut whole, fraction } = self.only_reading(cell, number)?;
        // Money seldom has more places than its currency, so these may be badly grouped thousands.
        if (fraction.len() == 3 && decimals < 3) || (fraction.len() > 3 && decimals == 0) {
            return Err(format!(
                "in {cell:?} the separator could mark thousands or decimals. Write it without thousands, and with at most {decimals} decimals"
            ));
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > decimals {
            return Err(match decimals {
                0 => format!("{cell:?} has a fraction, and {currency} counts whole units"),
                _ => format!("{cell:?} has more decimals than the {decimals} of {currency}"),
            });
        }
        whole.push_str(fraction);
        whole.push_str(&"0".repeat(decimals - fraction.len()));
        Ok(whole)
    }

    fn only_reading<'a>(&self, cell: &str, number: &'a str) -> Result<Digits<'a>, String> {
        if is_digits(number) {
            return Ok(Digits { whole: number.into(), fraction: "" });
        }
        let mut found = readings(number, self.locale);
        match (found.pop(), self.locale) {
            (Some(only), _) if found.is_empty() => Ok(only),
            (Some(_), _) => Err(format!(
                "in {cell:?} the separator could mark thousands or decimals. Write plain digits, or give --locale id (10.000 is ten thousand) or --locale en (10,000 is)"
            )),
            (None, Some(locale)) if !readings(number, None).is_empty() => {
                Err(format!("{cell:?} does not have the separators of --locale {locale}"))
            }
            (None, _) => Err(format!("{cell:?} is not an amount of {}", self.currency)),
        }
    }
}

/// Whether a cell is only digits, with a minus sign or without.
pub fn is_plain(cell: &str) -> bool {
    is_digits(cell.strip_prefix('-').unwrap_or(cell))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each thing that a number can mean, in one locale or in any.
pub(super) fn readings(number: &str, locale: Option<Locale>) -> Vec<Digits<'_>> {
    let locales = Locale::ALL.iter().filter(|it| locale.is_none_or(|locale| locale == **it));
    let mut readings: Vec<_> = locales.filter_map(|locale| read(number, *locale)).collect();
    readings.dedup();
    readings
}

fn read(number: &str, locale: Locale) -> Option<Digits<'_>> {
    let (thousands, decimal) = match locale {
        Locale::Id => ('.', ','),
        Locale::En => (',', '.'),
    };
    let (whole, fraction) = number.split_once(decimal).unwrap_or((number, ""));
    // A dash after the decimal mark says that there are no cents.
    let fraction = if fraction == "-" { "" } else { fraction };
    let groups: Vec<_> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped_well = match groups[..] {
        [] | [_] => true,
        [first, ref rest @ ..] => {
            first.len() <= 3 && !first.starts_with('0') && rest.iter().all(|it| it.len() == 3)
        }
    };
    let has_only_digits =
        groups.iter().all(|it| is_digits(it)) && (fraction.is_empty() || is_digits(fraction));
    (is_grouped_well && has_only_digits).then(|| Digits { whole: groups.concat(), fraction })
}

/// Takes off the currency's label and one sign, which may stand inside the label or outside it.
/// Returns whether the amount is negative, and its number.
fn without_sign(cell: &str, currency: Currency) -> (bool, &str) {
    if is_digits(cell) {
        return (false, cell);
    }
    if let Some((is_negative, rest)) = split_sign(cell) {
        let number = without_label(rest.trim(), currency);
        // The accounting format shows zero as a dash.
        let is_dash = number.is_empty() && cell.ends_with('-');
        return (is_negative, if is_dash { "0" } else { number });
    }
    let rest = without_label(cell, currency);
    match split_sign(rest) {
        Some((is_negative, number)) => (is_negative, number.trim()),
        None => (false, rest),
    }
}

fn split_sign(text: &str) -> Option<(bool, &str)> {
    let in_brackets = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let minus_last = text.strip_suffix('-').filter(|it| !it.ends_with(['.', ',']));
    let debit = strip_mark(text, "DB").or(strip_mark(text, "DR"));
    if let Some(rest) = text.strip_prefix(['-', '−']).or(in_brackets).or(minus_last).or(debit) {
        return Some((true, rest));
    }
    text.strip_prefix('+').or(strip_mark(text, "CR")).map(|rest| (false, rest))
}

/// A bank's mark for a debit or a credit. The end of a code such as IDR is not one.
fn strip_mark<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    strip_end(text, mark).filter(|rest| !rest.ends_with(char::is_alphabetic))
}

/// Drops the currency's own code or symbol. That of any other currency stays, and is refused.
fn without_label(text: &str, currency: Currency) -> &str {
    let symbols: &[&str] = match currency.as_str() {
        "IDR" => &["Rp.", "Rp"],
        "USD" => &["US$", "$"],
        "SGD" => &["S$"],
        "MYR" => &["RM"],
        "EUR" => &["€"],
        "GBP" => &["£"],
        "JPY" => &["¥"],
        _ => &[],
    };
    let mut labels = [currency.as_str()].into_iter().chain(symbols.iter().copied());
    let bare = labels.find_map(|label| strip_start(text, label).or(strip_end(text, label)));
    bare.unwrap_or(text).trim()
}

fn strip_start<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

fn strip_end<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
    end.eq_ignore_ascii_case(word).then_some(rest)
}

/// What follows a short label or a sign, in a cell whose currency is not known.
fn from_first_digit(cell: &[u8]) -> Option<&str> {
    let text = str::from_utf8(cell).ok()?.trim_matches([' ', '"']);
    let (label, number) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
    let letters = label.trim_matches(|it: char| !it.is_alphabetic());
    let is_code = letters.parse::<Currency>().is_ok_and(|it| it.standard_decimals().is_some());
    (letters.is_empty() || letters.eq_ignore_ascii_case("Rp") || is_code).then_some(number)
}

pub(super) fn starts_like_one(cell: &[u8]) -> bool {
    from_first_digit(cell).is_some()
}

pub(super) fn is_one(cell: &[u8]) -> bool {
    from_first_digit(cell).is_some_and(|number| !readings(number, None).is_empty())
}
