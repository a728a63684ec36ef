//! Writes CSV that a spreadsheet opens as it was meant: numbers as numbers, and text as text.

use std::borrow::Cow;

use csv::{QuoteStyle, Writer, WriterBuilder};

use super::sheet::Locale;
use crate::ledger::{Currency, Denomination, shown};

/// Without it, Excel reads UTF-8 as the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The words that may follow a digit in a number or a time.
const MARKS: &[&str] = &["e", "t", "z", "a", "p", "am", "pm"];
const CURRENCY_WORDS: &[&str] = &["rp", "idr", "usd"];
const TRUTH_WORDS: &[&str] = &["true", "false", "benar", "salah"];
const MONTHS: &[&str] = &[
    "january",
    "februari",
    "february",
    "januari",
    "march",
    "maret",
    "april",
    "may",
    "mei",
    "june",
    "juni",
    "july",
    "juli",
    "august",
    "agustus",
    "agt",
    "september",
    "october",
    "oktober",
    "november",
    "december",
    "desember",
];

/// A file for a person, in the notation of that person's spreadsheet.
pub struct Spreadsheet {
    locale: Locale,
    csv: Writer<Vec<u8>>,
}

impl Spreadsheet {
    pub fn starting_with(locale: Locale, headings: &[&str]) -> Self {
        let mut sheet = Self::after(locale, BYTE_ORDER_MARK.into());
        sheet.add_row(headings);
        sheet
    }

    /// For the rows of a file whose start has been sent.
    pub fn continuing(locale: Locale) -> Self {
        Self::after(locale, Vec::new())
    }

    fn after(locale: Locale, start: Vec<u8>) -> Self {
        let separator = if locale == Locale::Id { b';' } else { b',' };
        let csv = WriterBuilder::new()
            .delimiter(separator)
            .quote_style(QuoteStyle::NonNumeric)
            .from_writer(start);
        Self { locale, csv }
    }

    pub fn add_row(&mut self, cells: &[impl AsRef<[u8]>]) {
        self.csv.write_record(cells).expect("memory takes any row");
    }

    /// In major units, without grouping.
    pub fn amount(&self, units: impl Into<i128>, decimals: usize) -> String {
        let amount = shown(units.into(), decimals);
        if self.locale == Locale::Id { amount.replace('.', ",") } else { amount }
    }

    /// A caller's own text, with an apostrophe before it if it would be read as anything else.
    pub fn text(&self, text: &str) -> String {
        let other_separator = if self.locale == Locale::Id { ',' } else { ';' };
        let text = without_formulas(text, other_separator);
        if could_be_a_value(&text) { format!("'{text}") } else { text.into() }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.csv.into_inner().expect("memory takes any row")
    }
}

pub fn translated<'a>((english, indonesian): (&'a str, &'a str), locale: Locale) -> &'a str {
    if locale == Locale::Id { indonesian } else { english }
}

pub fn decimals_of(currency: Currency, declared: &[Denomination]) -> usize {
    currency.decimals_among(declared).unwrap_or(0)
}

/// Whether a spreadsheet could make a number, a date or a truth value of it, as of `007` or `MAR-1`.
fn could_be_a_value(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    if TRUTH_WORDS.contains(&text.as_str()) {
        return true;
    }
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|it| it.starts_with(word));
    let digit_is_first = text.chars().find(|it| it.is_alphanumeric()).is_some_and(char::is_numeric);
    let fits = |word: &str| {
        CURRENCY_WORDS.contains(&word)
            || is_month(word)
            || (digit_is_first && MARKS.contains(&word))
    };
    let mut words = text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    !text.starts_with('\'') && text.contains(char::is_numeric) && words.all(fits)
}

/// For a file with commas that programs read too, so that it changes as little as it can.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    without_formulas(text, ';')
}

/// Puts an apostrophe wherever a spreadsheet could see the start of a formula. That includes just
/// after the separator of the other language, where one set to that language starts a new cell.
fn without_formulas(text: &str, other_separator: char) -> Cow<'_, str> {
    let is_formula = |cell: &str| {
        cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    if !text.split(other_separator).any(is_formula) {
        return text.into();
    }
    let defuse = |cell| if is_formula(cell) { format!("'{cell}") } else { cell.into() };
    let cells: Vec<_> = text.split(other_separator).map(defuse).collect();
    cells.join(&other_separator.to_string()).into()
}
