//! Lost update
//!
//! Rule: A and B each try to buy the last unit. Only one may get it.
//!
//! Prevents: any ordinary SQLite transaction, and REPEATABLE READ or stricter on PostgreSQL.
//!
//! Costs: the loser is aborted and must start again, unless it took the write lock first.
//!
//! Fails: under READ COMMITTED, and in MySQL even under its default, REPEATABLE READ.
//!
//! Breaks because: both read the stock as it was at the start, and the second write was let through
//! on top of the first.
//!
//! This is the naive sale, wrapped in a transaction. Whether that is enough depends on the mode, so
//! code that is safe in SQLite tests can oversell on MySQL or PostgreSQL in production.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.in_mode(|racer| {
        let [stock] = racer.read("SELECT stock FROM products WHERE id = 1", &[])?;
        if stock == 0 {
            return Ok(Outcome::SoldOut);
        }
        racer.think();
        racer.write("UPDATE products SET stock = $1 WHERE id = 1", &[stock - 1])?;
        racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
        Ok(Outcome::Done)
    })
}
