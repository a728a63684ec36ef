//! Trust the lock
//!
//! Prevents: overselling, for as long as every holder finishes within the TTL.
//!
//! Costs: a TTL that has to be guessed. Too short fails like this; too long, and a crash blocks the sale.
//!
//! Fails: when a holder is slow. It cannot know that its lease has run out.
//!
//! Advice: Use it only where doing the work twice is merely wasteful.
//!
//! Breaks because: the lock ran out under its first holder, so both buyers read the stock before
//! either had committed.
//!
//! Bound: The first holder freezes once, after its read. A lock runs out there and at no other
//! step.
//!
//! A lock that expires does what it promised: the next buyer takes it fairly, while the first still
//! believes in what it read. Checking the lock again just before writing is no cure, because the
//! freeze can come right after that check.

use super::{FREEZE, TTL, WAIT};
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.with_lock("product:1", TTL, WAIT, |racer| {
        let [stock] = racer.read("SELECT stock FROM products WHERE id = 1", &[])?;
        if stock == 0 {
            return Ok(Outcome::SoldOut);
        }
        racer.think_or_freeze(FREEZE);
        racer.sql("BEGIN")?;
        racer.write("UPDATE products SET stock = $1 WHERE id = 1", &[stock - 1])?;
        racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
        racer.sql("COMMIT")?;
        Ok(Outcome::Done)
    })
}
