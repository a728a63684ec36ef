//! Keeps a genuine message that sekali does not read, if it names an intent.

use super::json::Json;
use crate::ledger::{Caution, Claim, Gateway, IntentId, Label, Notification};

/// `kind` is what the message calls itself, and `object` what it is about. `payment_id` is the id that
/// its refunds would name. The caller adds an amount.
pub fn keep(
    gateway: Gateway,
    sandbox: bool,
    body: &[u8],
    kind: &str,
    object: &Json,
    payment_id: Option<Label>,
) -> Option<Notification> {
    let intent = Label::from(IntentId::in_text(&String::from_utf8_lossy(body))?);
    let caution = payment_id.is_none().then_some(Caution::NoPaymentId);
    let payment_id = payment_id.or_else(|| object.get("id")).unwrap_or(intent.clone());
    let fact = Notification {
        intent_id: Some(intent),
        currency: object.get("currency"),
        caution,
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
