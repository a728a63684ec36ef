//! Write skew
//!
//! Prevents: SERIALIZABLE, any ordinary SQLite transaction, or locking every row that was read.
//!
//! Costs: aborted transactions to retry, or one writer at a time.
//!
//! Fails: under snapshot isolation, which is what PostgreSQL calls REPEATABLE READ.
//!
//! Two wallets hold 50 each, and either may go negative while their total does not. Each racer sees
//! 100 and takes 80 from its own wallet. They write different rows, so no row lock or version column
//! notices.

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
