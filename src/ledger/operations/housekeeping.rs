//! Operations that sekali sends to itself.

use super::*;

/// Only has a wallet loaded: every batch begins by expiring whatever is due in its wallets.
#[derive(Clone, Debug, Serialize)]
pub struct Expire {
    #[serde(skip)]
    pub wallet: Account,
}

impl Rule for Expire {
    fn needs(&self, needs: &mut Needs) {
        needs.accounts.push(self.wallet);
    }

    fn decide(&self, _: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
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

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        book.flag(self.anomaly, actor, &self.details);
        Ok(Receipt::Done)
    }
}
