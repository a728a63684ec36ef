//! Holds: money that is reserved until it is captured, released or expired.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    Account, Book, HoldId, HoldLink, Label, Metadata, Portions, Refusal, Timestamp, TransactionId,
    expiry::lapse_credits, named_enum,
};
use crate::limits::HOLDS_PER_WALLET;

named_enum!(HoldStatus { Held = "held", Captured = "captured", Released = "released", Expired = "expired" });

#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub id: HoldId,
    pub wallet_id: Account,
    pub amount: i64,
    /// Promotional credit that the hold keeps from lapsing until it ends.
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    pub status: HoldStatus,
    pub transaction_id: Option<TransactionId>,
}

impl Hold {
    pub fn is_due(&self, now: Timestamp) -> bool {
        self.status == HoldStatus::Held && self.expires_at <= now
    }
}

/// A count of one wallet's open holds, for its limits.
#[derive(Clone, Debug, Default)]
pub struct OpenHolds {
    pub count: usize,
    /// How many of the holds reserve a part of each credit.
    by_credit: BTreeMap<TransactionId, usize>,
}

impl OpenHolds {
    pub fn add(&mut self, portions: &Portions) {
        self.count += 1;
        for portion in &portions.0 {
            *self.by_credit.entry(portion.credit).or_default() += 1;
        }
    }

    fn remove(&mut self, portions: &Portions) {
        self.count -= 1;
        for portion in &portions.0 {
            *self.by_credit.entry(portion.credit).or_default() -= 1;
        }
    }

    pub fn credits(&self) -> impl Iterator<Item = TransactionId> {
        self.by_credit.iter().filter(|(_, holds)| **holds > 0).map(|(credit, _)| *credit)
    }
}

impl Book {
    /// The hold that a caller named, if it can still be captured or released.
    pub fn open_hold(&self, link: &HoldLink) -> Result<&Hold, Refusal> {
        match link.id().and_then(|id| self.holds.find(&id)) {
            None => Err(Refusal::HoldNotFound { hold_id: link.clone() }),
            Some(hold) if hold.status == HoldStatus::Held => Ok(hold),
            Some(hold) => Err(Refusal::HoldClosed { hold_id: hold.id, hold_status: hold.status }),
        }
    }

    pub fn has_room_for_hold(&self, wallet: Account) -> Result<(), Refusal> {
        match self.open_holds.find(&wallet) {
            Some(open) if open.count >= HOLDS_PER_WALLET => Err(Refusal::TooManyHolds),
            _ => Ok(()),
        }
    }

    /// Reserves the money of a hold whose credit has been drawn already.
    pub fn add_hold(&mut self, hold: Hold) {
        self.account_mut(hold.wallet_id).held += hold.amount;
        if self.open_holds.find(&hold.wallet_id).is_none() {
            self.open_holds.put(hold.wallet_id, OpenHolds::default());
        }
        self.open_holds.edit(&hold.wallet_id).add(&hold.portions);
        self.announce_hold("created", &hold);
        self.holds.put(hold.id, hold);
    }

    /// Ends an open hold, and frees all but the first `captured` of it, which the caller must then post.
    pub fn free_hold(&mut self, id: HoldId, captured: i64) {
        let Hold { wallet_id, amount, portions, .. } = self.holds.edit(&id).clone();
        self.account_mut(wallet_id).held -= amount;
        self.add_credit(wallet_id, &portions.between(captured, amount));
        if self.open_holds.get(&wallet_id).is_some() {
            self.open_holds.edit(&wallet_id).remove(&portions);
        }
    }

    /// Records how a freed hold ended.
    pub fn close_hold(
        &mut self,
        id: HoldId,
        status: HoldStatus,
        capture: Option<TransactionId>,
    ) -> Hold {
        let hold = self.holds.edit(&id);
        hold.status = status;
        hold.transaction_id = capture;
        let hold = hold.clone();
        self.account_mut(hold.wallet_id).repay_debt();
        lapse_credits(self, hold.wallet_id);
        self.announce_hold(status.as_str(), &hold);
        hold
    }

    fn announce_hold(&mut self, action: &str, hold: &Hold) {
        let wallet = self.account(hold.wallet_id);
        let data = json!({
            "hold_id": hold.id,
            "user_id": wallet.user_id,
            "currency": wallet.currency,
            "amount": hold.amount,
            "reference": hold.reference,
        });
        self.emit("hold", action, &data);
    }
}
