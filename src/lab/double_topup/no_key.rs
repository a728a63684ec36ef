//! Credit whatever arrives
//!
//! Prevents: a lost update, since the addition happens inside one statement.
//!
//! Costs: nothing.
//!
//! Fails: on every retry, even one that comes a day later.
//!
//! Advice: Never use it for a request that can be sent again.
//!
//! Breaks because: nothing told the server that the two notices were one payment.
//!
//! The SQL is atomic and each request is correct by itself. No lock can help, because the two need
//! not overlap. The server has to know that they are the same payment, and that takes a key.

use super::AMOUNT;
use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.think();
    racer.write("UPDATE wallets SET balance = balance + $1 WHERE id = 1", &[AMOUNT])?;
    Ok(Outcome::Done)
}
