//! Trust the button
//!
//! Prevents: an order without its payment, since both are in one transaction.
//!
//! Costs: nothing.
//!
//! Fails: on a double click, a second tab, or a reload that posts the form again.
//!
//! Advice: Use it only where doing the thing twice is harmless.
//!
//! Breaks because: nothing told the server that the two clicks were one cart.
//!
//! Two flawless transactions make two orders. Disabling the button helps an honest browser, and does
//! nothing about a second tab or a proxy that retries.

use super::PRICE;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.think();
    place_order(racer)
}

pub fn place_order(racer: &mut Racer) -> Result<Outcome> {
    racer.sql("BEGIN")?;
    racer.write("INSERT INTO orders (cart) VALUES ($1)", &[racer.item()])?;
    racer.write("UPDATE wallets SET spent = spent + $1 WHERE id = 1", &[PRICE])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
