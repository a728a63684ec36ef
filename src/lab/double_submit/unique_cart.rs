//! The same late retry, against a unique cart
//!
//! Prevents: a second order for a cart, at any time and from any process.
//!
//! Costs: one index, and an id that the cart has before the form is shown.
//!
//! Fails: if the client makes a new cart id for each click.
//!
//! Advice: Use it whenever a form can be posted twice.
//!
//! Bound: Time passes only in the pause of B, so a lock runs out there and at no other step.
//!
//! A retry that gets past the lock still meets the index. The lock is only a filter that spares the
//! database most duplicates; the constraint is the guarantee. `sekali serve` uses both.

use super::{PRICE, late_retry};
use crate::lab::{Outcome, Result, racer::Racer};

pub const SCHEMA: &str = "CREATE UNIQUE INDEX one_order_per_cart ON orders (cart);";

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    late_retry::retry_late(racer, |racer| {
        racer.sql("BEGIN")?;
        if racer.write(
            "INSERT INTO orders (cart) VALUES ($1) ON CONFLICT DO NOTHING",
            &[racer.item()],
        )? == 0
        {
            racer.sql("ROLLBACK")?;
            return Ok(Outcome::Duplicate);
        }
        racer.write("UPDATE wallets SET spent = spent + $1 WHERE id = 1", &[PRICE])?;
        racer.sql("COMMIT")?;
        Ok(Outcome::Done)
    })
}
