//! Reads a CSV file as people save it: finds its separator and its header, and gives each row with
//! its line and its cells by name. What the rows mean is for the caller to say.

pub mod amount;
pub mod date;
mod header;
pub mod likeness;
mod row;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
};

use csv::{ByteRecord, Reader};
use encoding_rs_io::DecodeReaderBytesBuilder;

use self::header::Header;
use crate::ledger::named_enum;

pub use header::{Column, is_same_name};
pub use row::{Row, is_total_label};

named_enum!(
    /// How the file writes numbers and dates.
    Locale {
        /// 1.000.000,00, and the day before the month
        Id = "id",
        /// 1,000,000.00
        En = "en",
    }
);

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("cannot read the file")]
    Read(#[from] io::Error),
    #[error("cannot read the file")]
    Csv(#[from] csv::Error),
    #[error("{0}")]
    Header(String),
}

pub struct Sheet {
    /// A private copy, so that every pass reads the very same rows.
    text: File,
    header: Header,
}

impl Sheet {
    pub fn open(source: impl Read, columns: Vec<Column>) -> Result<Self, SheetError> {
        Ok(Self::open_as_one_of(source, vec![columns])?.0)
    }

    /// Takes the set of columns that the header comes nearest to, and returns its index too.
    pub fn open_as_one_of(
        source: impl Read,
        choices: Vec<Vec<Column>>,
    ) -> Result<(Self, usize), SheetError> {
        let text = private_copy(source)?;
        let mut headers = Vec::new();
        for columns in choices {
            headers.push(Header::find(&text, columns)?);
        }
        let nearest = headers.into_iter().enumerate().min_by_key(|(_, header)| header.lacking);
        let (index, header) = nearest.expect("the caller wants some columns");
        let sheet = Self { text, header: header.checked()? };
        sheet.check_titles()?;
        Ok((sheet, index))
    }

    pub fn has(&self, column: &str) -> bool {
        self.header.columns.iter().any(|it| it.name == column && it.position.is_some())
    }

    /// Sorting a sheet can move its header below some rows, which would then pass for titles.
    fn check_titles(&self) -> Result<(), SheetError> {
        let mut rows = self.all_records()?;
        for _ in 0..self.header.rows_above {
            rows.reader.read_byte_record(&mut rows.record)?;
            let row = rows.current();
            if row.is_complete() {
                return Err(SheetError::Header(format!(
                    "line {} looks like a row, but stands above the header. Move the header to the top",
                    row.line
                )));
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.text.metadata().map_or(0, |text| text.len())
    }

    /// The names in the header that nobody asked for.
    pub fn other_columns(&self) -> Vec<String> {
        self.header.other_names()
    }

    /// Starts a pass over the rows below the header. Passes share the file, so they take turns.
    pub fn rows(&mut self) -> Result<Rows<'_>, SheetError> {
        let mut rows = self.all_records()?;
        for _ in 0..=self.header.rows_above {
            rows.reader.read_byte_record(&mut rows.record)?;
        }
        Ok(rows)
    }

    fn all_records(&self) -> io::Result<Rows<'_>> {
        let reader = reader(&self.text, self.header.separator)?;
        Ok(Rows { header: &self.header, reader, record: ByteRecord::new() })
    }
}

pub struct Rows<'a> {
    header: &'a Header,
    reader: Reader<&'a File>,
    record: ByteRecord,
}

impl Rows<'_> {
    /// Skips empty rows, and the header where it is repeated.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, SheetError> {
        while self.reader.read_byte_record(&mut self.record)? {
            if !self.record.iter().all(is_blank) && !self.header.is_repeated_by(&self.record) {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    fn current(&self) -> Row<'_> {
        // A record's own position is that of the empty lines above it, so count back from its end.
        let breaks = self.record.as_slice().iter().filter(|byte| **byte == b'\n').count() as u64;
        let start = self.record.position().map_or(1, |it| it.line());
        let end = self.reader.position();
        Row {
            line: (end.line() - 1 - breaks).max(start),
            bytes_read: end.byte(),
            header: self.header,
            record: &self.record,
        }
    }
}

fn is_blank(cell: &[u8]) -> bool {
    str::from_utf8(cell).is_ok_and(|text| text.trim().is_empty())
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
