//! A summary as CSV for a spreadsheet, or as tables for a person.

use std::{collections::BTreeSet, fmt::Write as _, iter};

use chrono::{Days, NaiveDate};

use super::{
    Summary,
    row::{Activity, Row, Tally},
};
use crate::{
    engine::{
        sheet::Locale,
        spreadsheet::{Spreadsheet, decimals_of, inert, translated},
    },
    ledger::{Denomination, shown},
};

const OTHER_SOURCES: &str = "other_sources";

/// One figure of a row.
struct Figure<'a> {
    /// An account, `funding_by_source`, `other_sources` or `liabilities`.
    section: &'static str,
    item: &'a str,
    count: Option<i64>,
    amount: i128,
}

impl<'a> Figure<'a> {
    fn balance(section: &'static str, item: &'a str, amount: i128) -> Self {
        Self { section, item, count: None, amount }
    }

    fn tally(section: &'static str, item: &'a str, tally: &Tally) -> Self {
        Self { section, item, count: Some(tally.count), amount: tally.amount }
    }
}

fn figures(row: &Row) -> Vec<Figure<'_>> {
    let mut figures = Vec::new();
    let mut add_account = |name, activity: &Activity| {
        figures.push(Figure::balance(name, "opening_balance", activity.opening));
        for (kind, tally) in &activity.types {
            figures.push(Figure::tally(name, kind.as_str(), tally));
        }
        figures.push(Figure::balance(name, "closing_balance", activity.closing));
    };
    add_account("wallets", &row.wallets);
    let Some(books) = &row.books else { return figures };
    for (name, activity) in books.accounts.named() {
        add_account(name, activity);
    }
    for (source, tally) in &books.funding_by_source {
        figures.push(Figure::tally("funding_by_source", source, tally));
    }
    if let Some(tally) = &books.other_sources {
        figures.push(Figure::tally(OTHER_SOURCES, "", tally));
    }
    let owed = books.liabilities;
    for (item, amount) in
        [("cash", owed.cash), ("promotional", owed.promotional), ("overdrawn", owed.overdrawn)]
    {
        figures.push(Figure::balance("liabilities", item, amount));
    }
    figures
}

/// One line for each figure, so that the columns are the same whatever happened.
pub fn csv(summary: &Summary) -> csv::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    csv.write_record(["from", "to", "currency", "section", "item", "count", "amount"])?;
    for row in &summary.data {
        for Figure { section, item, count, amount } in figures(row) {
            csv.serialize((row.from, row.to, row.currency, section, inert(item), count, amount))?;
        }
    }
    csv.into_inner().map_err(|error| error.into_error().into())
}

/// The same lines for a person: in major units, and with each period's last day.
pub fn spreadsheet(summary: &Summary, locale: Locale, currencies: &[Denomination]) -> Vec<u8> {
    let headings = [
        ("First day", "Hari pertama"),
        ("Last day", "Hari terakhir"),
        ("Currency", "Mata uang"),
        ("Section", "Bagian"),
        ("Item", "Pos"),
        ("Count", "Banyaknya"),
        ("Amount", "Jumlah"),
    ];
    let mut sheet = Spreadsheet::starting_with(locale, &headings.map(|it| translated(it, locale)));
    for row in &summary.data {
        let decimals = decimals_of(row.currency, currencies);
        for Figure { section, item, count, amount } in figures(row) {
            sheet.add_row(&[
                row.from.to_string(),
                last_day(row).to_string(),
                sheet.text(&row.currency.to_string()),
                section.into(),
                sheet.text(item),
                count.map(|count| count.to_string()).unwrap_or_default(),
                sheet.amount(amount, decimals),
            ]);
        }
    }
    sheet.into_bytes()
}

/// In major units, with the thousands apart: `-1,250.50`.
fn money(amount: i128, decimals: usize) -> String {
    let mut text = shown(amount, decimals);
    let first_digit = usize::from(amount < 0);
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// People name a period by its last day, and not by the day after.
fn last_day(row: &Row) -> NaiveDate {
    row.to.0 - Days::new(1)
}

fn period(row: &Row) -> String {
    match last_day(row) {
        last if last == row.from.0 => last.to_string(),
        last => format!("{} to {last}", row.from),
    }
}

/// A statement of each currency if there is one period, and otherwise tables with a line for each period.
pub fn table(summary: &Summary, owner: &str, currencies: &[Denomination]) -> String {
    let mut text = String::new();
    for rows in summary.data.chunk_by(|a, b| a.currency == b.currency) {
        let currency = rows[0].currency;
        let decimals = decimals_of(currency, currencies);
        if !text.is_empty() {
            text.push('\n');
        }
        let _ = writeln!(text, "{owner}, in {currency}. Days begin in {}.", summary.timezone);
        let tables = match rows {
            [row] => vec![statement(row, decimals)],
            _ => tables_by_period(rows, decimals),
        };
        for table in tables {
            text.push('\n');
            text += &aligned(&table);
        }
    }
    text
}

type Table = Vec<Vec<String>>;

fn label(figure: &Figure) -> String {
    match (figure.count, figure.item) {
        (Some(_), "") if figure.section == OTHER_SOURCES => "(all)".into(),
        (Some(_), "") => "(no source)".into(),
        (Some(_), item) => item.into(),
        (None, item) => item.replace('_', " "),
    }
}

fn title(section: &str) -> String {
    section[..1].to_uppercase() + &section[1..].replace('_', " ")
}

fn statement(row: &Row, decimals: usize) -> Table {
    let mut table = vec![vec![period(row), "count".into(), "amount".into()]];
    for section in figures(row).chunk_by(|a, b| a.section == b.section) {
        table.push(vec![title(section[0].section)]);
        for figure in section {
            let count = figure.count.map(|count| money(count.into(), 0)).unwrap_or_default();
            table.push(vec![format!("  {}", label(figure)), count, money(figure.amount, decimals)]);
        }
    }
    table
}

fn tables_by_period(rows: &[Row], decimals: usize) -> Vec<Table> {
    let figures: Vec<_> = rows.iter().map(figures).collect();
    let mut sections = Vec::new();
    for figure in figures.iter().flatten() {
        if !sections.contains(&figure.section) {
            sections.push(figure.section);
        }
    }

    let column = |figure: &Figure| {
        let place = match (figure.count, figure.item) {
            (None, "opening_balance") => 0,
            (None, "closing_balance") => 2,
            _ => 1,
        };
        (place, label(figure))
    };
    let mut tables = Vec::new();
    for section in sections {
        let is_here = |figure: &&Figure| figure.section == section;
        let columns: BTreeSet<_> = figures.iter().flatten().filter(is_here).map(column).collect();
        let labels = columns.iter().map(|(_, label)| label.clone());
        let mut table = vec![iter::once(title(section)).chain(labels).collect()];
        for (row, figures) in rows.iter().zip(&figures) {
            let mut line = vec![period(row)];
            for wanted in &columns {
                let figure = figures.iter().filter(is_here).find(|it| column(it) == *wanted);
                line.push(money(figure.map_or(0, |it| it.amount), decimals));
            }
            table.push(line);
        }
        tables.push(table);
    }
    tables
}

/// The first column to the left, and the figures to the right.
fn aligned(table: &Table) -> String {
    let width = |column: usize| {
        let cells = table.iter().filter_map(|line| line.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..table[0].len()).map(width).collect();
    let mut text = String::new();
    for cells in table {
        let mut line = format!("{:<1$}", cells[0], widths[0]);
        for (cell, width) in cells.iter().zip(&widths).skip(1) {
            let _ = write!(line, "  {cell:>width$}");
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
