//! A transfer that locks both wallets, in the order it is given.

use std::time::Duration;

use crate::lab::scratch::PATIENCE;
use crate::lab::{Outcome, Result, racer::Racer};

/// Short, because this wait keeps the first wallet locked.
const SECOND_WAIT: Duration = Duration::from_millis(50);

/// The sender and the receiver. Every other request goes the opposite way.
pub fn wallets(racer: &Racer) -> [i64; 2] {
    if racer.id % 2 == 1 { [1, 2] } else { [2, 1] }
}

pub fn holding([first, second]: [i64; 2], racer: &mut Racer) -> Result<Outcome> {
    if racer.on_postgres() {
        racer.sql("BEGIN")?;
        racer.read::<1>("SELECT balance FROM wallets WHERE id = $1 FOR UPDATE", &[first])?;
        racer.think();
        racer.read::<1>("SELECT balance FROM wallets WHERE id = $1 FOR UPDATE", &[second])?;
        return move_money(racer);
    }
    racer.with_lock(&format!("wallet:{first}"), PATIENCE, PATIENCE, |racer| {
        racer.think();
        racer.with_lock(&format!("wallet:{second}"), PATIENCE, SECOND_WAIT, |racer| {
            racer.sql("BEGIN")?;
            move_money(racer)
        })
    })
}

fn move_money(racer: &mut Racer) -> Result<Outcome> {
    let [from, to] = wallets(racer);
    racer.write("UPDATE wallets SET balance = balance - 10 WHERE id = $1", &[from])?;
    racer.write("UPDATE wallets SET balance = balance + 10 WHERE id = $1", &[to])?;
    racer.write("INSERT INTO transfers (sender) VALUES ($1)", &[from])?;
    racer.sql("COMMIT")?;
    Ok(Outcome::Done)
}
