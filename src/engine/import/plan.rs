//! What an import would do, and what stands in its way.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use utoipa::ToSchema;

use super::{Flaw, ImportError, entry::ImportRow};
use crate::ledger::{Currency, UserId, shown};

#[derive(Debug, Default, Serialize)]
pub struct Plan {
    /// Of the rows that are good, and whose unit is known.
    #[serde(flatten)]
    pub summary: Summary,
    pub new_wallets: NewWallets,
    /// In the order of their lines.
    pub bad_rows: Vec<Flaw>,
    pub doubts: Vec<Doubt>,
}

impl Plan {
    pub fn check_ready(&self) -> Result<(), ImportError> {
        let obstacle = match (self.bad_rows.len(), self.doubts.len()) {
            (0, 0) => return Ok(()),
            (0, 1) => "1 doubt is not settled".into(),
            (0, doubts) => format!("{doubts} doubts are not settled"),
            (1, _) => "1 row is bad".into(),
            (rows, _) => format!("{rows} rows are bad"),
        };
        Err(ImportError::NotReady(obstacle))
    }
}

#[derive(Debug, Default, Serialize, ToSchema)]
#[schema(as = ImportSummary)]
pub struct Summary {
    /// The rows to pay, by currency.
    #[schema(value_type = BTreeMap<String, Total>)]
    pub new: BTreeMap<Currency, Total>,
    /// How many rows an earlier run has paid.
    pub already_imported: u64,
}

impl Summary {
    pub fn new_rows(&self) -> u64 {
        self.new.values().map(|total| total.rows).sum()
    }

    pub(super) fn count(&mut self, entry: &ImportRow, is_already_imported: bool) {
        if is_already_imported {
            self.already_imported += 1;
            return;
        }
        let empty = Total { rows: 0, amount: 0, decimals: entry.decimals };
        let total = self.new.entry(entry.wallet.1).or_insert(empty);
        total.rows += 1;
        total.amount += i128::from(entry.amount);
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ImportTotal)]
pub struct Total {
    pub rows: u64,
    /// In the currency's smallest unit.
    pub amount: i128,
    pub decimals: usize,
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct NewWallets {
    pub count: u64,
    /// How many of them have an id that resembles another wallet's.
    pub look_alikes: u64,
    /// The first few, with those that resemble another before the rest.
    pub examples: Vec<NewWallet>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct NewWallet {
    pub line: u64,
    pub user_id: UserId,
    pub currency: Currency,
    pub resembles: Option<UserId>,
}

impl fmt::Display for NewWallets {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.count {
            1 => write!(out, "1 new wallet")?,
            count => write!(out, "{count} new wallets")?,
        }
        if self.look_alikes > 0 {
            write!(out, ", {} with an id like that of another wallet", self.look_alikes)?;
        }
        write!(out, ":")?;
        for NewWallet { line, user_id, currency, resembles } in &self.examples {
            write!(out, "\n  {:?} in {currency} (line {line})", user_id.as_str())?;
            if let Some(other) = resembles {
                write!(out, ", which may be meant for {:?}", other.as_str())?;
            }
        }
        match self.count - self.examples.len() as u64 {
            0 => Ok(()),
            rest => write!(out, "\n  and {rest} more"),
        }
    }
}

/// A question that only the file's owner can answer. One option settles each.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schema(as = ImportDoubt)]
pub enum Doubt {
    UnknownColumn { name: String },
    UnnamedColumn { number: usize, line: u64 },
    Unit { currency: Currency, decimals: usize, line: u64 },
    NewWallets(NewWallets),
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const RISK: &str = "and may change what a row means. If it does not, give --ignore-column";
        match self {
            Self::UnknownColumn { name } => {
                write!(out, "The column {name:?} is unknown, {RISK} {}", as_shell_word(name))
            }
            Self::UnnamedColumn { number, line } => {
                write!(
                    out,
                    "Column {number} has no name, is filled on line {line}, {RISK} {number}"
                )
            }
            Self::Unit { currency, decimals, line } => write!(
                out,
                "{currency} has decimals (line {line}), so say what its amounts count. Give --unit major if 25 means {} {currency}, or --unit minor if it means {} {currency}",
                shown(25 * 10_i128.pow(*decimals as u32), *decimals),
                shown(25, *decimals),
            ),
            Self::NewWallets(wallets) => write!(
                out,
                "The file would open {wallets}\nCheck these ids, as a spreadsheet drops leading zeros. If they are right, give --open-wallets"
            ),
        }
    }
}

/// A column's name as it can be pasted into a command. Spaces and dashes do not count in a name.
fn as_shell_word(name: &str) -> String {
    let name = name.trim_start_matches('-').replace(char::is_control, " ");
    if !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-')) {
        return name;
    }
    format!("'{}'", name.replace('\'', r"'\''"))
}
