//! Dirty read
//!
//! Rule: A empties the stock and then rolls back. B must never see that 0.
//!
//! Prevents: any mode that shows only committed data, which is every default.
//!
//! Costs: nothing where old versions are kept, as in WAL mode, PostgreSQL and InnoDB.
//!
//! Fails: under READ UNCOMMITTED in MySQL, and in SQLite's shared cache with `read_uncommitted`.
//!
//! Breaks because: B read A's change while it was uncommitted, and A then took it back.
//!
//! Whoever reads uncommitted data may act on a value that never existed, such as telling a buyer
//! "sold out" about a unit that is still there.

use crate::lab::{Outcome, Result, Settings, Verdict, racer::Racer, session::Session};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    if racer.id == 1 {
        racer.sql("BEGIN")?;
        racer.write("UPDATE products SET stock = 0 WHERE id = 1", &[])?;
        racer.let_rival_run();
        racer.sql("ROLLBACK")?;
    } else {
        let [stock] =
            racer.in_mode(|racer| racer.read("SELECT stock FROM products WHERE id = 1", &[]))?;
        racer.sightings.push(stock);
    }
    Ok(Outcome::Done)
}

pub fn judge(database: &mut Session, _: &Settings) -> Result<Verdict> {
    let sql =
        "SELECT COUNT(*) AS dirty_reads FROM sightings WHERE seen <> (SELECT stock FROM products)";
    let figures = database.figures(sql)?;
    let count = figures["dirty_reads"];
    let summary = if count > 0 {
        "B saw a value that was never committed"
    } else {
        "B saw only committed data"
    };
    Ok(Verdict { safe: count == 0, summary: summary.into(), count, limit: 0, figures })
}
