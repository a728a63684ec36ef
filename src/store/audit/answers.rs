//! Checks that whatever was done under an idempotency key still has that key's answer.
//! Without it, a retry would do the same again. A cart's id guards its order in the same way.

use std::hash::{BuildHasher, Hash};

use compact_str::CompactString;
use foldhash::fast::FixedState;
use serde::{Deserialize, de::IgnoredAny};

use super::{Report, shapes, transaction};
use crate::{
    ledger::{HoldId, JobId, Kind, OrderId, Timestamp, TransactionId},
    store::{
        AnswerBody, Db, Result,
        sql::{params, record},
    },
};

const BUCKETS: usize = 4_096;

/// Matches things with their answers in fixed memory. Each thing is added to a bucket and each
/// answer is taken out of it, so what is left over is what has no match.
struct Tally {
    buckets: Vec<Bucket>,
}

#[derive(Clone, Default, PartialEq)]
struct Bucket {
    count: i64,
    /// With one thing left over, this sum is its id.
    ids: i64,
    details: i64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { buckets: vec![Bucket::default(); BUCKETS] }
    }
}

impl Tally {
    /// `detail` is whatever else the thing and its answer must agree on.
    fn add(&mut self, count: i64, id: i64, detail: impl Hash) {
        let hasher = FixedState::default();
        let bucket = &mut self.buckets[hasher.hash_one(id) as usize % BUCKETS];
        let detail = hasher.hash_one((id, detail)) as i64;
        bucket.count += count;
        bucket.ids = bucket.ids.wrapping_add(id.wrapping_mul(count));
        bucket.details = bucket.details.wrapping_add(detail.wrapping_mul(count));
    }

    fn report(self, report: &mut Report, things: &str, name: impl Fn(i64) -> String) {
        for bucket in self.buckets.into_iter().filter(|bucket| *bucket != Bucket::default()) {
            report.fault(match bucket.count {
                1 => format!(
                    "the idempotency key of {} is missing, so a retry would repeat it",
                    name(bucket.ids)
                ),
                -1 => format!(
                    "an idempotency key's answer names {}, which is missing",
                    name(bucket.ids.wrapping_neg())
                ),
                _ => format!("some {things} and the answers in idempotency_keys do not match"),
            });
        }
    }
}

struct MovementRow {
    id: i64,
    kind: Kind,
    amount: i64,
    key_id: Option<CompactString>,
    idempotency_key: Option<CompactString>,
}

const MOVEMENTS: &str = "SELECT id, kind, amount, key_id, idempotency_key FROM journal";

record!(MovementRow, "journal", key: [id], fixed: [kind, amount, key_id, idempotency_key], changing: []);

/// The fields of an answer that say what it made.
#[derive(Deserialize)]
struct Made {
    transaction_id: Option<TransactionId>,
    hold_id: Option<HoldId>,
    job_id: Option<JobId>,
    intent_id: Option<IgnoredAny>,
    amount: Option<i64>,
    delta: Option<i64>,
    processed_at: Option<CompactString>,
}

#[derive(Default)]
struct Tallies {
    movements: Tally,
    holds: Tally,
    jobs: Tally,
    /// By their time, since their answers have no id.
    stock_changes: Tally,
    cancellations: i64,
    /// Up to this id, movements are from format 1 and do not say which key made them.
    last_anonymous: i64,
    /// The checkouts among those, in order. They may or may not have had a key.
    anonymous_checkouts: Vec<i64>,
}

pub fn check(db: &mut Db, report: &mut Report) -> Result<()> {
    let mut tallies = Tallies::default();
    tallies.add_movements(db)?;
    tallies.add_other_things(db)?;

    let sql = "SELECT key, status, response FROM idempotency_keys WHERE expires_at IS NULL";
    db.each(sql, &[], |(key, status, response): (CompactString, i64, AnswerBody)| {
        if status >= 300 {
            tallies.cancellations -= 1;
            return;
        }
        match serde_json::from_str(&response) {
            Ok(made) => tallies.take_answer(key, made),
            Err(_) => report.fault(format!("the answer to idempotency key {key:?} is unreadable")),
        }
    })?;

    tallies.movements.report(report, "movements", transaction);
    tallies.holds.report(report, "holds", |id| HoldId(id).to_string());
    tallies.jobs.report(report, "jobs", |id| JobId(id).to_string());
    let stock_change = |at| format!("the stock change at {}", Timestamp(at));
    tallies.stock_changes.report(report, "stock changes", stock_change);
    if tallies.cancellations != 0 {
        report.fault(
            "the cancelled idempotency keys differ from those that the events record".into(),
        );
    }
    check_carts(db, report)
}

#[derive(Deserialize)]
struct OrderEvent {
    order_id: OrderId,
    cart_id: Option<CompactString>,
}

fn check_carts(db: &mut Db, report: &mut Report) -> Result<()> {
    let mut carts = Tally::default();
    let sql = "SELECT id, cart_id FROM orders";
    db.each(sql, &[], |(id, cart_id): (i64, Option<CompactString>)| carts.add(1, id, cart_id))?;
    let sql = "SELECT data FROM events WHERE topic = 'order' AND action = 'created'";
    db.each(sql, &[], |data: String| {
        if let Ok(OrderEvent { order_id, cart_id }) = serde_json::from_str(&data) {
            carts.add(-1, order_id.0, cart_id);
        }
    })?;
    if carts.buckets.iter().any(|bucket| *bucket != Bucket::default()) {
        report.fault("the carts in orders differ from those that the events record".into());
    }
    Ok(())
}

impl Tallies {
    fn add_movements(&mut self, db: &mut Db) -> Result<()> {
        db.each(MOVEMENTS, &[], |row: MovementRow| self.add_movement(1, row))?;

        // A gateway's payment and a job are applied once by other means, and no answer names their movement.
        for others in [
            "SELECT transaction_id FROM gateway_payments",
            "SELECT order_id FROM jobs WHERE status = 'succeeded'",
        ] {
            db.each(&format!("{MOVEMENTS} WHERE id IN ({others})"), &[], |row| {
                self.add_movement(-1, row)
            })?;
        }
        let checkouts = "SELECT id FROM orders WHERE cart_id IS NOT NULL AND id <= ?1";
        let sql = format!("{MOVEMENTS} WHERE id IN ({checkouts}) ORDER BY id");
        let last_anonymous = self.last_anonymous;
        db.each(&sql, params![last_anonymous], |row: MovementRow| {
            self.anonymous_checkouts.push(row.id);
            self.add_movement(-1, row);
        })
    }

    fn add_movement(&mut self, count: i64, row: MovementRow) {
        let is_anonymous = row.key_id.is_none();
        if is_anonymous {
            self.last_anonymous = self.last_anonymous.max(row.id);
        }
        if shapes::is_answered(row.kind) && (is_anonymous || row.idempotency_key.is_some()) {
            self.movements.add(count, row.id, (row.amount, row.idempotency_key));
        }
    }

    fn add_other_things(&mut self, db: &mut Db) -> Result<()> {
        // Placing a hold has an answer, and so has releasing it.
        let sql = "SELECT id, amount, CASE status WHEN 'released' THEN 2 ELSE 1 END FROM holds";
        db.each(sql, &[], |(id, amount, answers): (i64, i64, i64)| {
            self.holds.add(answers, id, amount)
        })?;

        let sql = "SELECT id FROM jobs WHERE key_id IS NULL OR idempotency_key IS NOT NULL";
        db.each(sql, &[], |id: i64| self.jobs.add(1, id, ()))?;

        // A product's first stock comes with the product, and a return with its refund.
        let sql = "SELECT at, delta FROM stock_changes WHERE order_id IS NULL
                   AND id NOT IN (SELECT min(id) FROM stock_changes GROUP BY product_id)";
        db.each(sql, &[], |(at, delta): (i64, i64)| self.stock_changes.add(1, at, delta))?;

        let sql = "SELECT count(*) FROM events WHERE topic = 'operation' AND action = 'cancelled'";
        self.cancellations = db.one(sql, &[])?.unwrap_or(0);
        Ok(())
    }

    fn take_answer(&mut self, key: CompactString, made: Made) {
        let amount = made.amount.unwrap_or(0);
        if made.intent_id.is_some() {
            // A second intent would move no money.
        } else if let Some(TransactionId(id)) = made.transaction_id {
            if self.anonymous_checkouts.binary_search(&id).is_err() {
                let recorded_key = (id > self.last_anonymous).then_some(key);
                self.movements.add(-1, id, (amount, recorded_key));
            }
        } else if let Some(HoldId(id)) = made.hold_id {
            self.holds.add(-1, id, amount);
        } else if let Some(JobId(id)) = made.job_id {
            self.jobs.add(-1, id, ());
        } else if let Some(delta) = made.delta {
            let at = made.processed_at.and_then(|time| time.parse::<Timestamp>().ok());
            self.stock_changes.add(-1, at.unwrap_or_default().0, delta);
        }
    }
}
