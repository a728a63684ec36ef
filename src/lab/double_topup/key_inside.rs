//! Claim the key in the transaction that credits
//!
//! Prevents: a second credit, whether the copy overlaps, comes late or follows a crash.
//!
//! Costs: one row for each payment, kept for as long as a copy can arrive. On SQLite the claim
//! takes the one write lock, so think times add up; on PostgreSQL only a copy waits.
//!
//! Fails: if keys expire too soon, or the sender makes a new key for each retry.
//!
//! Advice: Use it whenever the same request can arrive twice.
//!
//! The INSERT is the check. A copy that overlaps waits to learn whether the first commits. If the
//! first crashes, its key is rolled back with its money, and the copy goes through. This is what
//! `sekali serve` does.

use super::AMOUNT;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.sql("BEGIN")?;
    if racer
        .write("INSERT INTO idempotency_keys VALUES ($1) ON CONFLICT DO NOTHING", &[racer.item()])?
        == 0
    {
        racer.sql("ROLLBACK")?;
        return Ok(Outcome::Replayed);
    }
    racer.think();
    racer.write("UPDATE wallets SET balance = balance + $1 WHERE id = 1", &[AMOUNT])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
