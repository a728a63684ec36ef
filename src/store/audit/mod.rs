//! Rebuilds every balance and stock count from history, and checks the journal's seals.
//!
//! It shares no rule with the writer: it reads plain rows and does its own sums. It reads in short
//! snapshots, so it can run beside a live server without holding up its checkpoints.

mod answers;
mod balances;
mod chain;
mod credits;
mod gateways;
mod merchants;
mod relations;
mod shapes;
mod totals;

use super::{Digest, Error, Result, Store};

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
    merchants::check_usage(store, &mut report)?;
    totals::check(store, &mut report)?;
    store.read(|db| answers::check(db, &mut report))?;
    for fault in store.own_faults()? {
        report.fault(fault);
    }
    Ok(report)
}

/// Like [`audit`], but a row that makes no sense is a fault and not an error.
pub fn audit_to_the_end(store: &(dyn Store + 'static), expected: Option<Digest>) -> Result<Report> {
    match audit(store, expected) {
        Err(unreadable @ Error::Rejected(_)) => {
            Ok(Report { faults: vec![unreadable.to_string()], ..Report::default() })
        }
        result => result,
    }
}

fn transaction(id: i64) -> String {
    format!("txn_{id:016x}")
}
