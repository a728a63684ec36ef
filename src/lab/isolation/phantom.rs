//! Phantom
//!
//! Rule: A counts a buyer's orders twice while B adds one. Both counts must be the same.
//!
//! Prevents: one snapshot for the whole transaction, or a lock on more than the rows that exist.
//!
//! Costs: the same as repeatable reads. InnoDB's locking reads also lock the gaps between rows.
//!
//! Fails: under READ COMMITTED and outside a transaction. `FOR UPDATE` on PostgreSQL does not help.
//!
//! Breaks because: B's new row became visible between A's two counts.
//!
//! No row that was read has to change: a new one was not there to be locked. This is how "one for
//! each customer" gets broken.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.in_mode(|racer| {
        if racer.id == 1 {
            let [before] =
                racer.read("SELECT COUNT(*) AS found FROM orders WHERE buyer = 7", &[])?;
            racer.let_rival_run();
            let [after] =
                racer.read("SELECT COUNT(*) AS found FROM orders WHERE buyer = 7", &[])?;
            racer.sightings.extend([before, after]);
        } else {
            racer.write("INSERT INTO orders (buyer) VALUES (7)", &[])?;
        }
        Ok(Outcome::Done)
    })
}
