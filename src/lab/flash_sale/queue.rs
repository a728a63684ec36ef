//! Level 4: a queue with one worker
//!
//! Prevents: the race itself. Only one connection ever touches the stock.
//!
//! Costs: the buyer hears "queued", not "yours", and must ask again. One worker sets the pace.
//!
//! Fails: when a second worker is started, or a job is removed in a different transaction from its
//! order.
//!
//! Advice: Use it when a burst is more than the database can take, and the outcome can wait.
//!
//! Bound: The worker looks at the queue only when a job is waiting, and once more at the end.
//!
//! Buyers only add a row, so they get an answer quickly however slow the sale is. The worker can read
//! and write naively, because it has no rival. The job is deleted in the transaction that makes the
//! order: a crash leaves both or neither.

use crate::lab::{Outcome, Result, racer::Racer};

pub fn run(racer: &mut Racer) -> Result<Outcome> {
    let added = racer.write(
        "INSERT INTO jobs (buyer) SELECT $1 WHERE (SELECT COUNT(*) FROM jobs) < 10000",
        &[racer.id],
    )?;
    Ok(if added == 1 { Outcome::Queued } else { Outcome::Busy })
}

pub fn work(worker: &mut Racer) -> Result<Option<Outcome>> {
    let [job] = worker.read("SELECT COALESCE(MIN(id), 0) AS job FROM jobs", &[])?;
    if job == 0 {
        return Ok(None);
    }
    [worker.id] = worker.read("SELECT buyer FROM jobs WHERE id = $1", &[job])?;
    let [stock] = worker.read("SELECT stock FROM products WHERE id = 1", &[])?;
    if stock == 0 {
        worker.write("DELETE FROM jobs WHERE id = $1", &[job])?;
        return Ok(Some(Outcome::SoldOut));
    }
    worker.think();
    worker.sql("BEGIN")?;
    worker.write("UPDATE products SET stock = $1 WHERE id = 1", &[stock - 1])?;
    worker.write("INSERT INTO orders (buyer) VALUES ($1)", &[worker.id])?;
    worker.write("DELETE FROM jobs WHERE id = $1", &[job])?;
    worker.sql("COMMIT")?;
    Ok(Some(Outcome::Done))
}
