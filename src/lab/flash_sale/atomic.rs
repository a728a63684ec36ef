//! Level 0: one guarded UPDATE
//!
//! Prevents: overselling, with no gap between the check and the write.
//!
//! Costs: almost nothing. The lock is held only from the UPDATE to the COMMIT.
//!
//! Fails: when the decision does not fit in a WHERE clause, or nobody checks the rows changed.
//!
//! The second UPDATE waits for the first to commit, tests `stock > 0` against the new value and
//! changes no row. That count is the answer. MySQL and PostgreSQL make it wait for one row; SQLite,
//! for the whole database. Start here, and move on only when you must.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.think();
    racer.sql("BEGIN")?;
    if racer.write("UPDATE products SET stock = stock - 1 WHERE id = 1 AND stock > 0", &[])? == 0 {
        racer.sql("ROLLBACK")?;
        return Ok(Outcome::SoldOut);
    }
    racer.let_rival_run();
    racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
