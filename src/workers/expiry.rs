//! Ends overdue holds and credits, so that idle wallets get their entries and events too.

use super::Step;
use crate::engine::Engine;

/// Few enough that whoever waits behind a step hardly notices.
const ROWS_PER_STEP: usize = 250;

pub fn run_once(engine: &Engine) -> Step {
    let step = engine.store().read(|db| db.next_to_expire(ROWS_PER_STEP))?;
    if step.holds.is_empty() && step.credits.is_empty() {
        return Ok(false);
    }
    engine.submit_own("expiry", [step.clone()]).wait()?;
    // By the writer's clock they may not be due for another moment.
    let next = engine.store().read(|db| db.next_to_expire(ROWS_PER_STEP))?;
    Ok(next != step)
}
