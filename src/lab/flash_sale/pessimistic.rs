//! Level 1: lock, then read
//!
//! Prevents: any change between the read and the write, however involved the decision.
//!
//! Costs: everyone waits while the holder thinks, and each waiter ties up a connection.
//!
//! Fails: by deadlock if rows are locked in different orders, and by pile-up if the holder calls a
//! slow service.
//!
//! Advice: Use it when the decision needs several reads and conflicts are common.
//!
//! Nobody else can get to the read until the holder has committed, so every buyer reads the truth.
//! MySQL and PostgreSQL lock one row with `FOR UPDATE`. SQLite has no row locks: `BEGIN IMMEDIATE`
//! takes the write lock of the whole database, so buyers of other products wait too.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let [stock] = if racer.on_postgres() {
        racer.sql("BEGIN")?;
        racer.read("SELECT stock FROM products WHERE id = 1 FOR UPDATE", &[])?
    } else {
        racer.sql("BEGIN IMMEDIATE")?;
        racer.read("SELECT stock FROM products WHERE id = 1", &[])?
    };
    if stock == 0 {
        racer.sql("ROLLBACK")?;
        return Ok(Outcome::SoldOut);
    }
    racer.think();
    racer.write("UPDATE products SET stock = $1 WHERE id = 1", &[stock - 1])?;
    racer.write("INSERT INTO orders (buyer) VALUES ($1)", &[racer.id])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
