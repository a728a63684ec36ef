//! Rebuilds every balance and stock count from history, and checks the journal's seals.
//!
//! It shares no rule with the writer: it reads plain rows and does its own sums. It reads in short
//! snapshots, so it can run beside a live server without holding up its checkpoints.

mod balances;
mod chain;
mod gateways;
mod relations;

use super::{Digest, Result, Store};

/// Listing stops here: one fault early in a history upsets everything after it.
const MOST_FAULTS: usize = 20;

#[derive(Debug, Default)]
pub struct Report {
    pub wallets: i64,
    pub movements: i64,
    pub products: i64,
    /// How many movements the chain covers, and its digest after the last of them.
    pub sealed: i64,
    pub head: Digest,
    pub faults: Vec<String>,
}

impl Report {
    fn fault(&mut self, fault: String) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(fault);
        }
    }
}

/// `expected` is a head digest from an earlier audit, which the chain must still pass through.
pub fn audit(store: &(dyn Store + 'static), expected: Option<Digest>) -> Result<Report> {
    let mut report = Report::default();
    chain::check(store, expected, &mut report)?;
    balances::check(store, &mut report)?;
    relations::check(store, &mut report)?;
    store.own_faults()?.into_iter().for_each(|fault| report.fault(fault));
    Ok(report)
}

fn transaction(id: i64) -> String {
    format!("txn_{id:016x}")
}
