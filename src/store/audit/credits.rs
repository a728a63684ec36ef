//! What should be left of each promotional credit, by the journal's portions.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Report, transaction};
use crate::{
    ledger::Timestamp,
    store::{Db, Result},
};

#[derive(Deserialize)]
struct RecordedPortion {
    credit: String,
    amount: i64,
}

/// By wallet and top-up. A credit that has nothing left is not kept.
#[derive(Default)]
pub struct CreditHistory(HashMap<(i64, String), i64>);

impl CreditHistory {
    /// `sign` is 1 for portions that entered the wallet, and -1 for those that left it.
    pub fn add_portions(&mut self, wallet: i64, json: &str, sign: i64, report: &mut Report) {
        let Ok(portions) = serde_json::from_str::<Vec<RecordedPortion>>(json) else {
            return report.fault(format!("the promotional part {json:?} is unreadable"));
        };
        for portion in portions {
            self.add(wallet, portion.credit, portion.amount.saturating_mul(sign));
        }
    }

    fn add(&mut self, wallet: i64, credit: String, change: i64) {
        let key = (wallet, credit);
        let left = self.0.remove(&key).unwrap_or(0).saturating_add(change);
        if left != 0 {
            self.0.insert(key, left);
        }
    }

    /// What the history leaves of each credit must be in `credits`, or reserved by an open hold.
    pub fn compare(
        mut self,
        db: &mut Db,
        covers: impl Fn(i64) -> bool,
        report: &mut Report,
    ) -> Result<()> {
        let sql =
            "SELECT wallet_id, portions FROM holds WHERE status = 'held' AND portions IS NOT NULL";
        db.each(sql, &[], |(wallet, portions): (i64, String)| {
            if covers(wallet) {
                self.add_portions(wallet, &portions, -1, report);
            }
        })?;
        let sql = "SELECT wallet_id, id, remaining FROM credits";
        db.each(sql, &[], |(wallet, id, remaining): (i64, i64, i64)| {
            if covers(wallet) {
                self.add(wallet, transaction(id), -remaining);
            }
        })?;
        for ((_, credit), difference) in self.0 {
            report.fault(format!(
                "the promotional credit of {credit} differs from its history by {difference}"
            ));
        }

        let sql =
            "SELECT c.id, c.expires_at, j.portions FROM credits c JOIN journal j ON j.id = c.id";
        db.each(sql, &[], |(id, expires_at, given): (i64, Timestamp, Option<String>)| {
            if covers(id) && !given.is_some_and(|json| json.contains(&expires_at.to_string())) {
                let credit = transaction(id);
                report.fault(format!(
                    "the promotional credit of {credit} has another expiry than it was given"
                ));
            }
        })
    }
}
