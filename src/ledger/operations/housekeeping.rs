//! Operations that sekali sends to itself.

use serde::Serialize;

use super::Rule;
use crate::ledger::{Book, HoldId, Needs, Receipt, Refusal, TransactionId};

/// Only has holds and credits loaded: every batch begins by expiring whatever it has that is due.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Expire {
    pub holds: Vec<HoldId>,
    pub credits: Vec<TransactionId>,
}

impl Rule for Expire {
    fn needs(&self, needs: &mut Needs) {
        needs.expiring_holds.extend(&self.holds);
        needs.expiring_credits.extend(&self.credits);
    }

    fn decide(&self, _: &mut Book) -> Result<Receipt, Refusal> {
        Ok(Receipt::Done)
    }
}

/// Records an anomaly that was found outside any rule.
#[derive(Clone, Debug, Serialize)]
pub struct ReportAnomaly {
    pub anomaly: &'static str,
    /// A JSON object.
    pub details: serde_json::Value,
}

impl Rule for ReportAnomaly {
    fn needs(&self, _: &mut Needs) {}

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        book.flag(self.anomaly, &self.details);
        Ok(Receipt::Done)
    }
}
