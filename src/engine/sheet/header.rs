//! Finds the header among a file's first rows, and with it the separator.

use std::fs::File;

use csv::ByteRecord;

use super::{SheetError, amount, is_blank, reader};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may stand, below titles and notes.
const SEARCH_ROWS: usize = 50;

/// A column that the caller wants.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: String,
    aliases: Vec<String>,
    pub(super) is_required: bool,
    /// An amount tells a row from a title, and from a line of a note.
    pub(super) is_amount: bool,
    pub(super) position: Option<usize>,
}

impl Column {
    pub fn optional(name: &str) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            is_required: false,
            is_amount: false,
            position: None,
        }
    }

    pub fn required(name: &str) -> Self {
        Self { is_required: true, ..Self::optional(name) }
    }

    /// A required column of money.
    pub fn amount(name: &str) -> Self {
        Self { is_amount: true, ..Self::required(name) }
    }

    /// Another name that the header may give it.
    pub fn or(mut self, alias: &str) -> Self {
        self.aliases.push(alias.into());
        self
    }

    fn is_named_by(&self, cell: &[u8]) -> bool {
        let cell = String::from_utf8_lossy(cell);
        is_same_name(&self.name, &cell) || self.aliases.iter().any(|it| is_same_name(it, &cell))
    }
}

/// `User ID`, `user-id` and `USER_ID` are one name.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let is_filler =
            |it: &char| it.is_whitespace() || it.is_control() || matches!(it, '_' | '-' | '"');
        name.chars().filter(move |it| !is_filler(it)).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

pub(super) struct Header {
    pub separator: u8,
    pub rows_above: usize,
    pub columns: Vec<Column>,
    /// How many cells a row may have: up to the last one that is named.
    pub width: usize,
    /// The positions within that width that have no name.
    pub unnamed: Vec<usize>,
    pub cells: ByteRecord,
    /// How many required columns it does not name.
    pub lacking: usize,
}

impl Header {
    /// Takes the row, under any separator, that names the most required columns.
    pub fn find(text: &File, columns: Vec<Column>) -> Result<Self, SheetError> {
        let mut header = Self {
            separator: b',',
            rows_above: 0,
            columns,
            width: 0,
            unnamed: Vec::new(),
            cells: ByteRecord::new(),
            lacking: 0,
        };
        let mut most_named = 0;
        for separator in SEPARATORS {
            let rows = reader(text, separator)?.into_byte_records().take(SEARCH_ROWS);
            for (rows_above, row) in rows.enumerate() {
                let row = row?;
                let is_named = |column: &&Column| row.iter().any(|cell| column.is_named_by(cell));
                let named = header.required().filter(is_named).count();
                if named > most_named {
                    most_named = named;
                    header = Self { separator, rows_above, cells: row, ..header };
                }
            }
        }
        Ok(Self { lacking: header.required().count() - most_named, ..header })
    }

    pub fn checked(mut self) -> Result<Self, SheetError> {
        self.place_columns().map_err(SheetError::Header)?;

        // A quote in the row below closes the header's, and then leaves its partner as text.
        let has = |byte| self.cells.as_slice().contains(&byte);
        if has(b'\n') && has(b'"') || self.is_a_row_inside(&self.cells) {
            return Err(SheetError::Header("the header has a quote that is not closed".into()));
        }
        Ok(self)
    }

    fn place_columns(&mut self) -> Result<(), String> {
        for (position, cell) in self.cells.iter().enumerate() {
            if !is_blank(cell) {
                self.unnamed.extend(self.width..position);
                self.width = position + 1;
            }
            if let Some(column) = self.columns.iter_mut().find(|it| it.is_named_by(cell))
                && column.position.replace(position).is_some()
            {
                return Err(format!("the header has two {} columns", column.name));
            }
        }

        let required: Vec<_> = self.required().map(|it| it.name.as_str()).collect();
        let missing = self.required().filter(|it| it.position.is_none());
        let missing: Vec<_> = missing.map(|it| it.name.as_str()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        Err(format!(
            "the header has no {} column. The file must be CSV text (not .xlsx), and one of its first {SEARCH_ROWS} rows must name the columns {}",
            missing.join(" or "),
            required.join(", ")
        ))
    }

    pub fn required(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_required)
    }

    pub fn other_names(&self) -> Vec<String> {
        let is_wanted = |cell: &[u8]| self.columns.iter().any(|column| column.is_named_by(cell));
        let others = self.cells.iter().filter(|cell| !is_blank(cell) && !is_wanted(cell));
        others.map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect()
    }

    /// Files that were joined repeat their header, each with its own byte order mark.
    pub fn is_repeated_by(&self, record: &ByteRecord) -> bool {
        let cells = record.iter().map(|it| it.strip_prefix("\u{feff}".as_bytes()).unwrap_or(it));
        cells.eq(&self.cells)
    }

    /// Whether a quote that is not closed has made one cell of the rows below it.
    pub fn is_a_row_inside(&self, record: &ByteRecord) -> bool {
        if !record.as_slice().contains(&b'\n') {
            return false;
        }
        // A quoted cell further down closes the stray quote, and its own last quote is left as text.
        let has_a_spare_quote = record.iter().any(|cell| cell.ends_with(b"\""));
        let mut inner_lines = record.iter().flat_map(|it| it.split(|byte| *byte == b'\n').skip(1));
        has_a_spare_quote || inner_lines.any(|line| self.looks_like_a_row(line))
    }

    /// Whether a line inside a cell has each required cell, and an amount where a row would.
    fn looks_like_a_row(&self, line: &[u8]) -> bool {
        let cells: Vec<_> = line.split(|byte| *byte == self.separator).collect();
        self.required().all(|column| match column.position.and_then(|it| cells.get(it)) {
            Some(cell) if column.is_amount => amount::starts_like_one(cell),
            Some(_) => true,
            None => false,
        })
    }
}
