//! Level 0: one guarded UPDATE
//!
//! Prevents: overselling, with no gap between the check and the write.
//!
//! Costs: a lock from the UPDATE to the COMMIT, and the work of those who just miss the last unit.
//!
//! Fails: when the decision does not fit in a WHERE clause, or nobody checks the rows changed.
//!
//! Advice: Use it whenever the rule fits in a WHERE clause. Start here.
//!
//! An UPDATE that meets another waits for it to commit, then tests `stock > 0` against the new
//! value. The number of rows changed is the answer. MySQL and PostgreSQL make it wait for one row;
//! SQLite, for the whole database.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    // This read only spares late buyers the work. The UPDATE does not rely on it.
    if racer.read("SELECT stock FROM products WHERE id = 1", &[])? == [0] {
        return Ok(Outcome::SoldOut);
    }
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
