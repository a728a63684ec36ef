//! What a wallet is owed, given the facts that gateways have stated.

mod by_hand;
mod doubts;
mod from_files;
mod payments;
mod reversals;

use std::{
    ops::Deref,
    sync::atomic::{AtomicU8, Ordering},
};

use sekali::ledger::{
    Claim, Gateway, IntentId, Label, Notification, NotificationId, NotificationView,
    operations::{Apply, CreateIntent, DismissNotification, Receive, RetryNotification},
};
use serde_json::{Value, json};

use crate::harness::{Ledger, Reply, ayu, idr, parse, under, with};

/// A ledger in which ayu has an intent for 100.
pub struct Desk {
    ledger: Ledger,
    pub intent: IntentId,
    intents: AtomicU8,
}

impl Deref for Desk {
    type Target = Ledger;

    fn deref(&self) -> &Ledger {
        &self.ledger
    }
}

impl Desk {
    pub fn new() -> Self {
        Self::with_fee(0)
    }

    fn with_fee(fee: i64) -> Self {
        let desk = Self { ledger: Ledger::new(), intent: IntentId([1; 16]), intents: 1.into() };
        desk.create_intent(with(ayu(100), "fee", fee)).succeeds();
        desk
    }

    fn create_intent(&self, body: Value) -> Reply {
        let id = IntentId([self.intents.fetch_add(1, Ordering::SeqCst); 16]);
        self.send(under(&id.to_string(), CreateIntent { id, ..parse(body) }))
    }

    pub fn another_intent(&self, amount: i64) -> IntentId {
        parse(self.create_intent(ayu(amount)).field("intent_id"))
    }

    /// The payment `pay-1` of the intent.
    pub fn paid(&self, amount: &str) -> Notification {
        Notification { intent_id: Some(self.intent.into()), ..fact(Claim::Paid, amount) }
    }

    pub fn receive(&self, facts: impl Into<Vec<Notification>>) -> Reply {
        self.perform(Receive { facts: facts.into(), confirmed: None, sandbox: false })
    }

    /// Receives one fact, and returns it as an admin then sees it.
    pub fn hear(&self, fact: Notification) -> Value {
        let digest = fact.fact_digest();
        self.receive([fact]).succeeds();
        let stored = self.stored().into_iter().find(|it| it.digest == digest).unwrap();
        json!(NotificationView::from(&stored))
    }

    pub fn stored(&self) -> Vec<Notification> {
        let newest = self.engine.store().horizon().unwrap();
        self.read(|db| {
            (1..=newest).filter_map(|id| db.notification(NotificationId(id)).transpose()).collect()
        })
    }

    /// A notification as it is now.
    pub fn again(&self, heard: &Value) -> Value {
        json!(NotificationView::from(&self.read(|db| db.notification(id_of(heard))).unwrap()))
    }

    fn retry(&self, heard: &Value) -> Reply {
        self.perform(RetryNotification { id: id_of(heard), sandbox: false })
    }

    pub fn dismiss(&self, heard: &Value) -> Reply {
        self.perform(DismissNotification(id_of(heard)))
    }

    pub fn apply(&self, heard: &Value, body: Value) -> Reply {
        self.perform(parse::<Apply>(with(
            body,
            "notification_id",
            heard["notification_id"].clone(),
        )))
    }

    pub fn balance(&self) -> i64 {
        self.wallet("ayu")["balance"].as_i64().unwrap()
    }
}

fn id_of(heard: &Value) -> NotificationId {
    parse(heard["notification_id"].clone())
}

pub fn label(text: &str) -> Label {
    text.parse().unwrap()
}

/// About the payment `pay-1`, in rupiah.
pub fn fact(claim: Claim, amount: &str) -> Notification {
    Notification {
        amount: Some(amount.parse().unwrap()),
        currency: Some(idr()),
        ..Notification::new(Gateway::Stripe, false, claim, label("pay-1"))
    }
}

pub fn of_payment(payment_id: &str, fact: Notification) -> Notification {
    Notification { payment_id: label(payment_id), ..fact }
}

fn held(reason: &str) -> Value {
    json!({"status": "unapplied", "reason": reason})
}

fn applied() -> Value {
    json!({"status": "applied", "reason": null})
}
