//! Let the database check
//!
//! Prevents: a write by a holder who has been overtaken, whatever became of the lock.
//!
//! Costs: a version column and one more condition.
//!
//! Fails: for effects outside the database, such as an email, which need an idempotency key of their own.
//!
//! Advice: Use it whenever a lock with a TTL protects data.
//!
//! Bound: The first holder freezes once, after its read. A lock runs out there and at no other
//! step.
//!
//! A frozen holder wakes up just as mistaken, but each UPDATE names the version that it read, so
//! only one can match. The version acts as a fencing token. The lock still keeps conflicts rare; it
//! is no longer what keeps the stock right.

use super::{FREEZE, TTL, WAIT};
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.with_lock("product:1", TTL, WAIT, |racer| {
        let [stock, version] =
            racer.read("SELECT stock, version FROM products WHERE id = 1", &[])?;
        if stock == 0 {
            return Ok(Outcome::SoldOut);
        }
        racer.think_or_freeze(FREEZE);
        racer.sql("BEGIN")?;
        let sql =
            "UPDATE products SET stock = $1, version = version + 1 WHERE id = 1 AND version = $2";
        if racer.write(sql, &[stock - 1, version])? == 0 {
            racer.sql("ROLLBACK")?;
            return Ok(Outcome::Conflict);
        }
        racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
        racer.sql("COMMIT")?;
        Ok(Outcome::Done)
    })
}
