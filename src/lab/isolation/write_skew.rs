//! Write skew
//!
//! Rule: Two wallets hold 50 each. A and B each take 80 from their own, if the total allows. The
//! total must not go below 0.
//!
//! Prevents: SERIALIZABLE, any ordinary SQLite transaction, or locking every row that was read.
//!
//! Costs: aborted transactions to retry, or one writer at a time.
//!
//! Fails: under snapshot isolation, which is what PostgreSQL calls REPEATABLE READ.
//!
//! Breaks because: both read a total of 100, and nothing objected, since they wrote different rows.
//!
//! The rule spans two rows, and each racer writes only one of them. So a lock or a version column
//! on the written row notices nothing.

use crate::lab::{Outcome, Result, Settings, Verdict, racer::Racer, session::Session};

const TOTAL: &str = "SELECT CAST(SUM(balance) AS BIGINT) AS total FROM wallets";

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    racer.in_mode(|racer| {
        let [total] = racer.read(TOTAL, &[])?;
        if total < 80 {
            return Ok(Outcome::NoFunds);
        }
        racer.let_rival_run();
        racer.write("UPDATE wallets SET balance = balance - 80 WHERE id = $1", &[racer.id])?;
        Ok(Outcome::Done)
    })
}

pub fn judge(database: &mut Session, _: &Settings) -> Result<Verdict> {
    let figures = database.figures(TOTAL)?;
    let total = figures["total"];
    let summary = format!("the two wallets total {total}");
    Ok(Verdict { safe: total >= 0, summary, count: 100 - total, limit: 100, figures })
}
