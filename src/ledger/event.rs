use std::net::IpAddr;

use compact_str::CompactString;
use serde::Serialize;

use super::*;

/// Something that happened, other than a movement: those are events already, read from the journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub id: EventId,
    pub at: Timestamp,
    /// Callers see the event's type as `topic.action`.
    pub topic: CompactString,
    pub action: CompactString,
    /// A JSON object.
    pub data: String,
}

pub const ANOMALY: &str = "anomaly";

/// Every type of event that a webhook can ask for. `docs/webhooks.md` describes each.
pub const EVENT_TYPES: &[&str] = &[
    "transaction.topup",
    "transaction.charge",
    "transaction.withdraw",
    "transaction.transfer",
    "transaction.refund",
    "transaction.capture",
    "transaction.order",
    "transaction.expiry",
    "transaction.reversal",
    "transaction.reinstatement",
    "order.created",
    "job.succeeded",
    "job.failed",
    "job.parked",
    "hold.created",
    "hold.captured",
    "hold.released",
    "hold.expired",
    "wallet.updated",
    "wallet.indebted",
    "intent.paid",
    "intent.reversed",
    "intent.reinstated",
    "notification.unapplied",
    "notification.dismissed",
    "anomaly.constraint",
    "anomaly.stock_drop",
    "anomaly.audit_failed",
    "anomaly.gateway_mismatch",
    "anomaly.webhook_disabled",
];

/// Who asked for an operation.
#[derive(Clone, Debug, Serialize)]
pub struct Actor {
    pub key_id: CompactString,
    pub address: Option<IpAddr>,
}

impl Actor {
    /// A part of sekali itself, such as a worker or a command.
    pub fn system(name: &str) -> Self {
        Self { key_id: name.into(), address: None }
    }
}

impl Book {
    pub fn emit(&mut self, topic: &str, action: &str, data: &impl Serialize) {
        let data = serde_json::to_string(data).expect("event data has only string keys");
        let event = Event {
            id: EventId(self.take_id()),
            at: self.now,
            topic: topic.into(),
            action: action.into(),
            data,
        };
        self.events.push(event);
    }

    /// Records something that a person should look at, with the key and address behind it.
    pub fn flag(&mut self, anomaly: &str, actor: &Actor, details: &impl Serialize) {
        #[derive(Serialize)]
        struct Data<'a, D> {
            #[serde(flatten)]
            actor: &'a Actor,
            #[serde(flatten)]
            details: D,
        }
        self.emit(ANOMALY, anomaly, &Data { actor, details });
    }
}
