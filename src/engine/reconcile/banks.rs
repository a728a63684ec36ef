//! A bank's references repeat, so each top-up is tied to the one row that it has matched, in any file.

use foldhash::HashMap;

use super::{ROWS_PER_READ, line::Line, period::Covered};
use crate::{
    engine::{Engine, Problem},
    ledger::{Timestamp, TransactionId},
    store::{self, BankRow, Credited, Db},
};

/// What earlier runs have matched, of the top-ups that some lines may mean.
pub struct Ties {
    rows: HashMap<TransactionId, BankRow>,
    /// The days that were given for this file.
    given: Covered,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    ToThisRow,
    None,
    ToAnotherRow,
}

impl Ties {
    pub fn load(db: &mut Db, top_ups: &[TransactionId], given: Covered) -> store::Result<Self> {
        let rows = db.bank_rows(top_ups)?.into_iter().map(|it| (it.transaction_id, it)).collect();
        Ok(Self { rows, given })
    }

    pub fn row_of(&self, line: &Line, credit: &Credited) -> BankRow {
        BankRow {
            transaction_id: credit.id,
            cells: line.identity.cast_signed(),
            day: line.bank_day,
            file_from: self.given.from,
            file_to: self.given.to,
        }
    }

    pub fn between(&self, line: &Line, credit: &Credited) -> Tie {
        match self.rows.get(&credit.id) {
            None => Tie::None,
            Some(known) if is_one_transfer(known, &self.row_of(line, credit)) => Tie::ToThisRow,
            Some(_) => Tie::ToAnotherRow,
        }
    }

    /// Least for the likeliest top-up: the first since the transfer's day, or else the last before it.
    pub fn distance(&self, line: &Line, credit: &Credited) -> (bool, u64) {
        match line.bank_day.or(self.given.from) {
            Some(day) => (credit.at < day, credit.at.0.abs_diff(day.0)),
            None => (false, 0),
        }
    }
}

/// Of two rows with one reference and amount. A download may number or lay out its rows differently.
fn is_one_transfer(a: &BankRow, b: &BankRow) -> bool {
    if a.cells != b.cells {
        return a.day.is_some() && a.day == b.day;
    }
    let ends_before = |a: &BankRow, b: &BankRow| {
        a.file_to.zip(b.file_from).is_some_and(|(end, start)| end <= start)
    };
    a.day.is_some() || b.day.is_some() || !(ends_before(a, b) || ends_before(b, a))
}

/// Tells a row from others with its text and amount. Rows with no date can be alike in every cell.
pub fn row_hash(cells: u64, day: Option<Timestamp>, file_from: Option<Timestamp>) -> String {
    match file_from.filter(|_| day.is_none()) {
        Some(from) => format!("{cells:016x}-{:x}", from.0),
        None => format!("{cells:016x}"),
    }
}

/// In short commits, so that a live server's writes pass between them.
pub fn keep(engine: &Engine, rows: &[BankRow]) -> Result<(), Problem> {
    for rows in rows.chunks(ROWS_PER_READ).map(<[_]>::to_vec) {
        engine.chore(move |db| db.keep_bank_rows(&rows)).wait()?;
    }
    Ok(())
}
