//! Visits wallets with an overdue hold or credit, so that idle ones get their entries and events too.

use super::Step;
use crate::{engine::Engine, ledger::operations::Expire};

const DUE_PER_STEP: i64 = 500;

pub fn run_once(engine: &Engine) -> Step {
    let due = engine.store().read(|db| db.wallets_due(DUE_PER_STEP))?;
    if !due.is_empty() {
        engine.submit_own("expiry", due.iter().map(|&wallet| Expire { wallet })).wait()?;
    }
    Ok(due.len() as i64 >= DUE_PER_STEP)
}
