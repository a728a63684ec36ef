use serde::Serialize;
use serde_json::{Map, Value, value::RawValue};
use utoipa::ToSchema;

use crate::{
    ledger::Refusal,
    store::{self, StoredAnswer},
};

/// An error as callers see it (RFC 9457). Internal causes go to the log and never here.
#[derive(Clone, Debug, Serialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
#[schema(examples(json!({
    "type": "about:blank", "title": "Payment Required", "status": 402, "code": "insufficient_funds",
    "detail": "The wallet has 5000 available and this needs 8000.",
})))]
pub struct Problem {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    pub status: u16,
    /// Stable, for programs to act on.
    pub code: &'static str,
    /// What went wrong and what to do, for people.
    pub detail: String,
    /// Facts for some codes, such as `field`, `order_id` or `retry_after`.
    #[serde(flatten)]
    #[schema(ignore)]
    pub extra: Map<String, Value>,
}

impl Problem {
    pub fn new(status: u16, code: &'static str, detail: impl Into<String>) -> Self {
        let title = match status {
            400 => "Bad Request",
            401 => "Unauthorized",
            402 => "Payment Required",
            403 => "Forbidden",
            404 => "Not Found",
            405 => "Method Not Allowed",
            408 => "Request Timeout",
            409 => "Conflict",
            412 => "Precondition Failed",
            413 => "Content Too Large",
            422 => "Unprocessable Content",
            428 => "Precondition Required",
            429 => "Too Many Requests",
            431 => "Request Header Fields Too Large",
            503 => "Service Unavailable",
            _ => "Internal Server Error",
        };
        Self { kind: "about:blank", title, status, code, detail: detail.into(), extra: Map::new() }
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.extra.insert(name.into(), serde_json::json!(value));
        self
    }

    pub fn invalid(field: &str, reason: impl std::fmt::Display) -> Self {
        Self::new(400, "invalid_request", format!("{field}: {reason}")).with("field", field)
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::new(403, "forbidden", detail)
    }

    pub fn key_reused() -> Self {
        let detail = "This idempotency key was first used for a different request. Use a new key for each new operation.";
        Self::new(422, "idempotency_key_reused", detail)
    }

    pub fn cancelled() -> Self {
        let detail = "This idempotency key was cancelled, so nothing was done or ever will be. Use a new key to try again.";
        Self::new(409, "operation_cancelled", detail)
    }

    pub fn already_performed(first: &StoredAnswer) -> Self {
        let detail = "The operation under this key has succeeded, so it cannot be cancelled. `body` is its answer.";
        let body = serde_json::from_str::<&RawValue>(&first.response).ok();
        Self::new(409, "already_performed", detail)
            .with("status_code", first.status)
            .with("body", body)
    }

    pub fn overloaded() -> Self {
        Self::new(
            503,
            "overloaded",
            "The server has too much waiting. Retry shortly, with the same key.",
        )
    }

    pub fn stopping() -> Self {
        Self::new(503, "unavailable", "The server is stopping. Retry shortly, with the same key.")
    }

    pub fn internal() -> Self {
        Self::new(
            500,
            "internal_error",
            "This could not be done, and nothing changed. The server's log has the cause.",
        )
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a problem is plain data")
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let problem = Self::new(status_of(&refusal), refusal.code(), refusal.to_string());
        Self { extra: refusal.fields(), ..problem }
    }
}

fn status_of(refusal: &Refusal) -> u16 {
    match refusal {
        Refusal::Invalid { .. } => 400,
        Refusal::InsufficientFunds { .. }
        | Refusal::InsufficientCash { .. }
        | Refusal::ShareSpent { .. } => 402,
        Refusal::VersionMismatch { .. }
        | Refusal::WalletExists { .. }
        | Refusal::NoVersionToMatch => 412,
        Refusal::Forbidden(_) => 403,
        Refusal::BacklogFull => 503,
        _ if refusal.code().ends_with("_not_found") => 404,
        _ => 409,
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        tracing::error!(%error, "a database call failed");
        match error {
            store::Error::Rejected(_) => Self::internal(),
            store::Error::TooMuchOverdue => Self::new(
                503,
                "overloaded",
                "Many holds of these wallets are expiring just now. Retry shortly, with the same key.",
            ),
            _ => Self::new(
                503,
                "unavailable",
                "The database could not do this now. Retry shortly, with the same key.",
            ),
        }
    }
}
