use compact_str::CompactString;
use serde::Serialize;
use serde_json::json;

use super::{Book, EventId, Kind, Timestamp};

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

/// The events that are not movements.
const OTHER_EVENT_TYPES: &[&str] = &[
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
    "wallet.low_balance",
    "tier.updated",
    "operation.cancelled",
    "intent.paid",
    "intent.reversed",
    "intent.reinstated",
    "notification.unapplied",
    "notification.dismissed",
    "anomaly.constraint",
    "anomaly.stock_drop",
    "anomaly.audit_failed",
    "anomaly.backup_failed",
    "anomaly.clock_behind",
    "anomaly.clock_leapt",
    "anomaly.gateway_mismatch",
    "anomaly.webhook_disabled",
];

/// Every type of event that a webhook can ask for. `docs/webhooks.md` describes each.
pub fn event_types() -> impl Iterator<Item = String> {
    let movements = Kind::ALL.iter().map(|kind| format!("transaction.{kind}"));
    movements.chain(OTHER_EVENT_TYPES.iter().map(|name| name.to_string()))
}

/// The fields of two objects, as one.
#[derive(Serialize)]
struct Joined<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

impl Book {
    /// `data` is a JSON object. The event has its fields, and the author's.
    pub fn emit(&mut self, topic: &str, action: &str, data: &impl Serialize) {
        let data = serde_json::to_string(&Joined { first: data, second: &self.author });
        let event = Event {
            id: EventId(self.take_id()),
            at: self.now,
            topic: topic.into(),
            action: action.into(),
            data: data.expect("event data has only string keys"),
        };
        self.events.push(event);
    }

    /// Records something that a person should look at, with the key and address behind it.
    pub fn flag(&mut self, anomaly: &str, details: &impl Serialize) {
        let address = json!({"address": self.author.address});
        self.emit(ANOMALY, anomaly, &Joined { first: details, second: address });
    }
}
