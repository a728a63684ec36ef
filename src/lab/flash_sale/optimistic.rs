//! Level 2: write only if the version is unchanged
//!
//! Prevents: a write based on a stale read, with no lock held while thinking.
//!
//! Costs: every loser does its work again.
//!
//! Fails: under heavy contention. It stays correct, but turns buyers away while stock remains.
//!
//! Advice: Use it when conflicts are rare, or a person edits between the read and the write.
//!
//! Bound: A buyer tries at most three times. With one rival, the second try is always the last.
//!
//! Each write names the version that it read, and raises it. A write from a stale read matches no
//! row, and its buyer starts again. Each round has one winner: in a crowd, see how many give up
//! after three tries.

use std::time::Duration;

use crate::lab::{Outcome, Result, racer::Racer};

const TRIES: u32 = 3;
const BACKOFF: Duration = Duration::from_millis(25);

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    for attempt in 0..TRIES {
        if attempt > 0 {
            racer.back_off(BACKOFF * 2u32.pow(attempt));
        }
        let [stock, version] =
            racer.read("SELECT stock, version FROM products WHERE id = 1", &[])?;
        if stock == 0 {
            return Ok(Outcome::SoldOut);
        }
        racer.think();
        racer.sql("BEGIN")?;
        let changed = racer.write(
            "UPDATE products SET stock = $1, version = version + 1 WHERE id = 1 AND version = $2",
            &[stock - 1, version],
        )?;
        if changed == 1 {
            racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
            racer.sql("COMMIT")?;
            return Ok(Outcome::Done);
        }
        racer.sql("ROLLBACK")?;
    }
    Ok(Outcome::Conflict)
}
