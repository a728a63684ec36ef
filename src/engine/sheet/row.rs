//! One row's cells, by the names of their columns. Each error is a sentence that names its column.

use std::{fmt::Display, str::FromStr};

use csv::ByteRecord;

use super::{amount, header::Header, is_blank};

const FORMULA_ERRORS: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

/// Nobody is called this.
const TOTAL_LABELS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sub total",
    "grand total",
    "jumlah",
    "jumlah total",
    "total keseluruhan",
    "saldo awal",
    "saldo akhir",
    "opening balance",
    "closing balance",
];

pub struct Row<'a> {
    /// Where the row begins, as a text editor counts.
    pub line: u64,
    pub bytes_read: u64,
    pub(super) header: &'a Header,
    pub(super) record: &'a ByteRecord,
}

impl<'a> Row<'a> {
    /// Refuses a row whose cells may not stand under their own names. Ask this before reading any.
    pub fn check_shape(&self) -> Result<(), String> {
        if !self.record.iter().skip(self.header.width).all(is_blank) || self.has_a_split_amount() {
            return Err(
                "has more cells than the header. Put quotes around a cell that holds the separator."
                    .into(),
            );
        }
        if self.header.is_a_row_inside(self.record) {
            return Err(
                "has a quote that is not closed, so the lines below it are read as one cell."
                    .into(),
            );
        }
        Ok(())
    }

    /// Without quotes, `10,000` is two cells. If the last column is empty or left off, little else shows it.
    fn has_a_split_amount(&self) -> bool {
        if self.header.separator != b',' {
            return false;
        }
        let is_long = self.record.len() > self.header.cells.len();
        let amounts = self.header.columns.iter().filter(|column| column.is_amount);
        amounts.filter_map(|column| Some(column.position? + 1)).any(|position| {
            let next = self.record.get(position).unwrap_or_default();
            let digits = next.split(|byte| *byte == b'.').next().unwrap_or_default();
            if is_long {
                return (1..=3).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
            }
            digits == b"000" && self.header.columns.iter().all(|it| it.position != Some(position))
        })
    }

    /// The columns that hold something here and have no name in the header, counted from 1.
    pub fn unnamed_columns(&self) -> impl Iterator<Item = usize> {
        let is_filled = |it: &&usize| self.record.get(**it).is_some_and(|cell| !is_blank(cell));
        self.header.unnamed.iter().filter(is_filled).map(|position| position + 1)
    }

    /// Every cell, wanted or not.
    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> {
        self.record.iter()
    }

    /// The cells, with nothing between them.
    pub fn all_bytes(&self) -> &'a [u8] {
        self.record.as_slice()
    }

    /// A cell without the spaces around it. `None` if it is empty, or the file has no such column.
    pub fn text(&self, column: &str) -> Result<Option<&'a str>, String> {
        let Ok(text) = str::from_utf8(self.bytes(column)) else {
            return Err(format!("{column}: is not UTF-8. Save the file as \"CSV UTF-8\"."));
        };
        let text = text.trim();
        if text.is_empty() {
            return Ok(None);
        }
        match damage_of(text) {
            Some(damage) => Err(format!("{column}: {text:?} {damage}.")),
            None => Ok(Some(text)),
        }
    }

    pub fn optional_with<T, E: Display>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        self.text(column)?.map(parse).transpose().map_err(|why| format!("{column}: {why}."))
    }

    pub fn required_with<T, E: Display>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, String> {
        self.optional_with(column, parse)?.ok_or_else(|| format!("{column}: is empty."))
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, column: &str) -> Result<Option<T>, String> {
        self.optional_with(column, str::parse)
    }

    pub fn required<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T, String> {
        self.required_with(column, str::parse)
    }

    /// Whether every required cell is filled, with a number where an amount belongs.
    pub(super) fn is_complete(&self) -> bool {
        self.header.required().all(|column| {
            let cell = self.bytes(&column.name);
            if column.is_amount { amount::is_one(cell) } else { !is_blank(cell) }
        })
    }

    fn bytes(&self, column: &str) -> &'a [u8] {
        let column = self.header.columns.iter().find(|it| it.name == column);
        let position = column.and_then(|it| it.position);
        position.and_then(|position| self.record.get(position)).unwrap_or_default()
    }
}

/// Whether a cell marks its row as a sum of others.
pub fn is_total_label(cell: &str) -> bool {
    let cell = cell.trim_matches([':', '*', '=', '.', ' ']);
    TOTAL_LABELS.iter().any(|label| label.eq_ignore_ascii_case(cell))
}

/// What a program has written in place of the value, if it has.
fn damage_of(text: &str) -> Option<&'static str> {
    if text.starts_with('#') && FORMULA_ERRORS.contains(&text) {
        Some("is a formula's error, not a value")
    } else if text.starts_with("###") && text.bytes().all(|byte| byte == b'#') {
        Some("is what a spreadsheet shows in a column that is too narrow. Widen it, and save again")
    } else if matches!(text, "NULL" | "\\N") {
        Some("is a database's mark for a missing value. Fill the cell, or leave it empty")
    } else if is_scientific(text) {
        Some(
            "has lost digits to scientific notation. Go back to the original file, and format the column as text",
        )
    } else {
        None
    }
}

/// Whether a spreadsheet has rounded a long number, as in `6.28123E+11`.
fn is_scientific(text: &str) -> bool {
    let Some((start, exponent)) = text.split_once('+') else { return false };
    let Some(significand) = start.trim_start_matches('-').strip_suffix(['E', 'e']) else {
        return false;
    };
    let (whole, fraction) = significand.split_once(['.', ',']).unwrap_or((significand, "0"));
    whole.len() == 1 && [whole, fraction, exponent].into_iter().all(amount::is_digits)
}
