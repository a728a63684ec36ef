//! Top-ups or opening balances from a spreadsheet. The whole file is rehearsed first, and applied
//! only if its plan has no bad row and no doubt. Each row has an idempotency key, so running the
//! file again, or after an interruption, is safe.

mod entry;
mod feeder;
mod flaw;
mod plan;
mod planner;
mod total_row;
mod twins;

use std::io::Read;

use serde::Serialize;

use self::{
    entry::{ImportRow, Reading},
    feeder::{Decided, Feeder},
    planner::Planner,
};
use super::{
    Engine, Mode, Problem,
    sheet::{Locale, Sheet, SheetError, amount::Unit},
};
use crate::{ledger::Author, store};

pub use flaw::{BadRow, Flaw};
pub use plan::{Doubt, NewWallet, NewWallets, Plan, Summary, Total};

/// The source of imported movements, their usual author, and the owner of the top-ups' keys.
const OWNER: &str = "import";

#[derive(Clone, Debug, Default, Serialize)]
pub struct Options {
    /// The rows are balances from another system, and not top-ups.
    pub opening_balances: bool,
    pub open_wallets: bool,
    /// By name or, for a column that has none, by number.
    pub ignored_columns: Vec<String>,
    pub unit: Option<Unit>,
    pub locale: Option<Locale>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Engine(#[from] Problem),
    #[error("the column {0} is one that an import reads, so it cannot be ignored")]
    NotIgnorable(&'static str),
    #[error("{0}, so nothing was imported")]
    NotReady(String),
    #[error(
        "line {line}: {reason} Other rows may be imported. Put this right, and run the same file again"
    )]
    Interrupted { line: u64, reason: String },
}

/// Is told how many bytes of the file a pass has read.
pub type Progress<'a> = &'a mut dyn FnMut(u64);

pub struct Import {
    engine: Engine,
    sheet: Sheet,
    reading: Reading,
    author: Author,
}

impl Import {
    pub fn open(engine: &Engine, file: impl Read, options: Options) -> Result<Self, ImportError> {
        let reading = Reading::new(engine, options)?;
        let sheet = Sheet::open(file, reading.columns())?;
        Ok(Self { engine: engine.clone(), sheet, reading, author: Author::system(OWNER) })
    }

    /// Records who asked for it on each movement.
    pub fn by(self, author: Author) -> Self {
        Self { author, ..self }
    }

    pub fn bytes(&self) -> u64 {
        self.sheet.bytes()
    }

    /// Rehearses every row through the real rules, and changes nothing.
    pub fn plan(&mut self, progress: Progress) -> Result<Plan, ImportError> {
        let mut planner = Planner::new(&self.engine, &self.reading, self.sheet.other_columns());
        let mut rows = self.sheet.rows()?;
        while let Some(row) = rows.next_row()? {
            progress(row.bytes_read);
            planner.add(&row)?;
        }
        planner.finish()
    }

    /// Carries out this import's plan. Each chunk is atomic, so a refusal uses up no reference.
    pub fn apply(&mut self, plan: &Plan, progress: Progress) -> Result<Summary, ImportError> {
        plan.check_ready()?;
        let mut summary = Summary::default();
        let mut count = |decided: Decided<ImportRow>| {
            for (entry, answer) in decided {
                if !answer.is_success() {
                    let reason = self.reading.flaw_of(entry.line, &answer).reason;
                    return Err(ImportError::Interrupted { line: entry.line, reason });
                }
                summary.count(&entry, answer.replayed);
            }
            Ok(())
        };

        let mut feeder = Feeder::new(&self.engine, Mode::Atomic, self.author.clone());
        let mut rows = self.sheet.rows()?;
        while let Some(row) = rows.next_row()? {
            progress(row.bytes_read);
            let interrupted = |reason| ImportError::Interrupted { line: row.line, reason };
            let (entry, request) = self.reading.read(&row).map_err(interrupted)?;
            count(feeder.push(entry, request)?)?;
        }
        count(feeder.finish()?)?;
        Ok(summary)
    }
}
