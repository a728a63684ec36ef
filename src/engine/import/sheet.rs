//! Finds the header and the separator of a CSV file, and turns its rows into top-ups.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
    str::FromStr,
};

use csv::{ByteRecord, Reader};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::amount::{self, Locale};
use crate::ledger::{Currency, Denomination, operations::Topup};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may stand, below titles and notes.
const HEADER_SEARCH_ROWS: usize = 50;
const COLUMNS: [&str; 5] = ["user_id", "amount", "reference", "currency", "expires_at"];
const REQUIRED_COLUMNS: usize = 3;
const FORMULA_ERRORS: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("cannot read the file")]
    Read(#[from] io::Error),
    #[error("cannot read the file")]
    Csv(#[from] csv::Error),
    #[error("{0}")]
    Header(String),
}

/// Where each of [`COLUMNS`] stands in a row.
type Positions = [Option<usize>; COLUMNS.len()];

pub struct Sheet {
    /// A private copy, so that the rows applied are the very rows that were checked.
    text: File,
    separator: u8,
    header: ByteRecord,
    rows_above: usize,
    positions: Positions,
    locale: Option<Locale>,
    default_currency: Currency,
    decimals: BTreeMap<Currency, i64>,
}

pub struct ReadRow {
    pub line: u64,
    pub bytes: u64,
    pub topup: Result<Topup, String>,
}

/// `User ID`, `user-id` and `USER_ID` are one name.
fn column_named(cell: &[u8]) -> Option<usize> {
    let letters = |name: &[u8]| {
        name.iter()
            .filter(|b| !b" _-\t\"".contains(b))
            .map(u8::to_ascii_lowercase)
            .collect::<Vec<_>>()
    };
    let name = letters(String::from_utf8_lossy(cell).trim().as_bytes());
    COLUMNS.iter().position(|column| letters(column.as_bytes()) == name)
}

fn reader(mut text: &File, separator: u8) -> io::Result<Reader<&File>> {
    text.rewind()?;
    Ok(csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text))
}

/// In UTF-8, and with every line ended by a line feed, which is what the CSV reader counts.
fn private_copy(source: impl Read) -> io::Result<File> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut copy = BufWriter::new(tempfile::tempfile()?);
    for line in BufReader::new(decoded).split(b'\n') {
        let line = line?;
        for line in line.strip_suffix(b"\r").unwrap_or(&line).split(|byte| *byte == b'\r') {
            copy.write_all(line)?;
            copy.write_all(b"\n")?;
        }
    }
    Ok(copy.into_inner()?)
}

impl Sheet {
    pub fn open(
        source: impl Read,
        locale: Option<Locale>,
        default_currency: Currency,
        currencies: Vec<Denomination>,
    ) -> Result<Self, SheetError> {
        let text = private_copy(source)?;
        let required_in = |row: &ByteRecord| {
            (0..REQUIRED_COLUMNS)
                .filter(|it| row.iter().any(|cell| column_named(cell) == Some(*it)))
                .count()
        };
        let mut best = (0, b',', 0, ByteRecord::new());
        for separator in SEPARATORS {
            for (rows_above, row) in
                reader(&text, separator)?.into_byte_records().take(HEADER_SEARCH_ROWS).enumerate()
            {
                let row = row?;
                if required_in(&row) > best.0 {
                    best = (required_in(&row), separator, rows_above, row);
                }
            }
        }
        let (_, separator, rows_above, header) = best;
        let decimals = currencies.into_iter().map(|it| (it.code, it.decimals)).collect();
        let positions = positions(&header)?;
        let sheet = Self {
            text,
            separator,
            positions,
            header,
            rows_above,
            locale,
            default_currency,
            decimals,
        };
        // A quote in the row below closes the header's, and then leaves its partner as text.
        let has = |byte| sheet.header.as_slice().contains(&byte);
        if has(b'\n') && has(b'"') || sheet.swallows_a_row(&sheet.header) {
            return Err(SheetError::Header("the header has a quote that is not closed".into()));
        }
        Ok(sheet)
    }

    pub fn bytes(&self) -> u64 {
        self.text.metadata().map_or(0, |text| text.len())
    }

    pub fn ignored_columns(&self) -> Vec<String> {
        let ignored = self
            .header
            .iter()
            .filter(|cell| column_named(cell).is_none() && !cell.trim_ascii().is_empty());
        ignored.map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
    }

    pub fn rows(&self) -> Result<impl Iterator<Item = Result<ReadRow, SheetError>>, SheetError> {
        let (mut reader, mut row) = (reader(&self.text, self.separator)?, ByteRecord::new());
        for _ in 0..=self.rows_above {
            reader.read_byte_record(&mut row)?;
        }
        let mut next = move || {
            while reader.read_byte_record(&mut row)? {
                let is_blank =
                    row.iter().all(|cell| String::from_utf8_lossy(cell).trim().is_empty());
                if !is_blank && !row.iter().eq(&self.header) {
                    // A record's own position is that of the empty lines above it, so count back from its end.
                    let breaks =
                        row.as_slice().iter().filter(|byte| **byte == b'\n').count() as u64;
                    let (end, start) =
                        (reader.position(), row.position().map_or(1, |it| it.line()));
                    let (line, bytes) = ((end.line() - 1 - breaks).max(start), end.byte());
                    return Ok(Some(ReadRow { line, bytes, topup: self.topup(&row) }));
                }
            }
            Ok(None)
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }

    fn topup(&self, row: &ByteRecord) -> Result<Topup, String> {
        let unnamed = |(index, cell): (usize, &[u8])| {
            !cell.trim_ascii().is_empty()
                && (index >= self.header.len()
                    || (index > 0
                        && self.header.iter().skip(index).all(|it| it.trim_ascii().is_empty())))
        };
        if row.iter().enumerate().any(unnamed) {
            return Err("has more cells than the header. Put quotes around a cell that holds the separator.".into());
        }
        // An unclosed quote in a note would swallow the rows below it.
        if self.swallows_a_row(row) {
            return Err(
                "has a quote that is not closed, so the lines below it are read as one cell."
                    .into(),
            );
        }
        let cell = |column: usize| -> Result<Option<&str>, String> {
            let bytes =
                self.positions[column].and_then(|position| row.get(position)).unwrap_or_default();
            let text = str::from_utf8(bytes).map_err(|_| {
                format!("{}: is not UTF-8. Save the file as \"CSV UTF-8\".", COLUMNS[column])
            })?;
            Ok(Some(text.trim()).filter(|text| !text.is_empty()))
        };
        let required =
            |column: usize| cell(column)?.ok_or_else(|| format!("{}: is empty.", COLUMNS[column]));

        let currency: Option<Currency> = cell(3)?.map(|text| parse(3, text)).transpose()?;
        let code = currency.unwrap_or(self.default_currency);
        let decimals =
            self.decimals.get(&code).copied().or_else(|| code.standard_decimals()).unwrap_or(0);
        Ok(Topup {
            user_id: parse(0, required(0)?)?,
            amount: amount::parse(required(1)?, code, decimals, self.locale)
                .map_err(|why| format!("amount: {why}."))?,
            reference: Some(parse(2, required(2)?)?),
            currency,
            expires_at: cell(4)?.map(|text| parse(4, text)).transpose()?,
            metadata: None,
            source: None,
            usual_source: None,
        })
    }

    fn swallows_a_row(&self, record: &ByteRecord) -> bool {
        let mut inner_lines = record.iter().flat_map(|it| it.split(|byte| *byte == b'\n').skip(1));
        // A quoted cell further down closes the stray quote, and its own last quote is left as text.
        let has_a_spare_quote = || record.iter().any(|cell| cell.ends_with(b"\""));
        inner_lines.any(|line| self.looks_like_a_row(line) || has_a_spare_quote())
    }

    /// Whether a line inside a cell has an amount, a user and a reference where a row would.
    fn looks_like_a_row(&self, line: &[u8]) -> bool {
        let cells: Vec<_> =
            line.split(|byte| *byte == self.separator).map(String::from_utf8_lossy).collect();
        let cell = |column: usize| self.positions[column].and_then(|position| cells.get(position));
        let is_amount = |text: &str| amount::looks_like_one(text, self.default_currency);
        (0..REQUIRED_COLUMNS).all(|column| cell(column).is_some())
            && cell(1).is_some_and(|text| is_amount(text))
    }
}

fn parse<T: FromStr<Err: std::fmt::Display>>(column: usize, text: &str) -> Result<T, String> {
    let name = COLUMNS[column];
    if amount::is_scientific(text) {
        return Err(format!(
            "{name}: {text:?} has lost digits to scientific notation. Format the column as text."
        ));
    }
    if FORMULA_ERRORS.contains(&text) {
        return Err(format!("{name}: {text} is a formula's error, not a value."));
    }
    text.parse().map_err(|why| format!("{name}: {why}."))
}

fn positions(header: &ByteRecord) -> Result<Positions, SheetError> {
    let mut positions = Positions::default();
    for (position, column) in header
        .iter()
        .enumerate()
        .filter_map(|(position, cell)| Some((position, column_named(cell)?)))
    {
        if positions[column].replace(position).is_some() {
            return Err(SheetError::Header(format!(
                "the header has two {} columns",
                COLUMNS[column]
            )));
        }
    }
    let missing: Vec<_> = (0..REQUIRED_COLUMNS)
        .filter(|column| positions[*column].is_none())
        .map(|column| COLUMNS[column])
        .collect();
    if missing.is_empty() {
        return Ok(positions);
    }
    Err(SheetError::Header(format!(
        "the header has no {} column. The file must be CSV text (not .xlsx), with user_id, amount and reference named in one of its first {HEADER_SEARCH_ROWS} rows",
        missing.join(" or ")
    )))
}
