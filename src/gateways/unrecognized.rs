//! Keeps a genuine message that sekali does not read, if it names an intent.

use super::json::Json;
use crate::ledger::{Claim, Gateway, IntentId, Label, Notification};

/// `kind` is what the message calls itself, and `object` what it is about. The caller adds an amount.
pub fn keep(
    gateway: Gateway,
    sandbox: bool,
    body: &[u8],
    kind: &str,
    object: &Json,
) -> Option<Notification> {
    let intent = Label::from(IntentId::in_text(&String::from_utf8_lossy(body))?);
    let payment_id = object.id(&["payment_intent", "payment_id", "id"]).unwrap_or(intent.clone());
    let fact = Notification {
        intent_id: Some(intent),
        alias: object.get("payment_request_id"),
        currency: object.get("currency"),
        ..Notification::new(gateway, sandbox, Claim::Unrecognized, payment_id)
    };
    Some(described(fact, &format!("{kind} {}", object.text("status"))))
}

/// Each kind of message about one payment gets a row of its own.
pub fn described(fact: Notification, kind: &str) -> Notification {
    let kind: Option<Label> = kind.trim().parse().ok();
    let called = kind.as_ref().map_or(String::new(), |kind| format!(" ({kind})"));
    let detail = format!(
        "sekali does not read this kind of message{called}. Look the payment up at the gateway."
    );
    Notification { part_id: kind, detail: Some(detail), ..fact }
}
