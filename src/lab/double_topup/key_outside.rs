//! Check the key, credit, then save the key
//!
//! Prevents: a retry that arrives after the first request has finished.
//!
//! Costs: two more statements, and a false sense of safety.
//!
//! Fails: when copies overlap, or the process dies between the credit and the key.
//!
//! Advice: Never use it: claiming the key inside the transaction takes no more code.
//!
//! Breaks because: both copies looked for the key before either had saved it.
//!
//! This is the naive sale again, with a key in place of the stock. The primary key does notice an
//! overlapping copy, but only after its money has been committed. A key kept in a cache has the
//! same gap.

use super::AMOUNT;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let payment = racer.item();
    let [seen] = racer
        .read("SELECT COUNT(*) AS seen FROM idempotency_keys WHERE payment = $1", &[payment])?;
    if seen > 0 {
        return Ok(Outcome::Replayed);
    }
    racer.think();
    racer.write("UPDATE wallets SET balance = balance + $1 WHERE id = 1", &[AMOUNT])?;
    racer.write("INSERT INTO idempotency_keys VALUES ($1) ON CONFLICT DO NOTHING", &[payment])?;
    Ok(Outcome::Done)
}
