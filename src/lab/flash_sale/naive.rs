//! Read, decide, write
//!
//! Prevents: nothing.
//!
//! Costs: nothing, and it passes every test that sends one request at a time.
//!
//! Fails: whenever two buyers read before either has written.
//!
//! Advice: Use it only where a single writer is certain.
//!
//! Breaks because: both buyers read the stock before either had committed, so both sold the same
//! unit.
//!
//! An oversold stock never goes negative, so `CHECK (stock >= 0)` and a dashboard see nothing
//! wrong; only counting the orders does. Moving the read inside the transaction is no cure at the
//! default isolation level of MySQL or PostgreSQL. SQLite would refuse the second writer.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let [stock] = racer.read("SELECT stock FROM products WHERE id = 1", &[])?;
    if stock == 0 {
        return Ok(Outcome::SoldOut);
    }
    racer.think();
    racer.sql("BEGIN")?;
    racer.write("UPDATE products SET stock = $1 WHERE id = 1", &[stock - 1])?;
    racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
