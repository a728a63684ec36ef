//! Non-repeatable read
//!
//! Rule: A reads the stock twice while B changes it. Both reads must give the same answer.
//!
//! Prevents: one snapshot for the whole transaction, or a read lock held to its end.
//!
//! Costs: a snapshot keeps old versions alive; a read lock makes writers wait.
//!
//! Fails: under READ COMMITTED, which is PostgreSQL's default, and outside a transaction.
//!
//! Breaks because: B's change became visible between A's two reads.
//!
//! If two reads of one row can differ, whatever a transaction checked the first time may no longer
//! be true when it acts.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.in_mode(|racer| {
        if racer.id == 1 {
            let [before] = racer.read("SELECT stock FROM products WHERE id = 1", &[])?;
            racer.let_rival_run();
            let [after] = racer.read("SELECT stock FROM products WHERE id = 1", &[])?;
            racer.sightings.extend([before, after]);
        } else {
            racer.write("UPDATE products SET stock = 0 WHERE id = 1", &[])?;
        }
        Ok(Outcome::Done)
    })
}
