//! Why a row cannot be imported: in words, and as a code with fields for a program to word.

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::engine::Answer;

/// A row of any spreadsheet that cannot be read.
#[derive(Debug, Serialize)]
pub struct BadRow {
    pub line: u64,
    pub reason: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ImportFlaw)]
pub struct Flaw {
    pub line: u64,
    /// `unreadable`, `total_row`, `repeated`, `look_alike`, `imported_differently` or a refusal's code.
    pub code: String,
    pub reason: String,
    /// Facts for some codes, such as `first_line`, or those of the refusal.
    #[serde(flatten)]
    #[schema(ignore)]
    pub fields: Map<String, Value>,
}

impl Flaw {
    pub(super) fn new(line: u64, code: &str, reason: impl Into<String>) -> Self {
        Self { line, code: code.into(), reason: reason.into(), fields: Map::new() }
    }

    pub(super) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.into(), json!(value));
        self
    }

    pub(super) fn of_refusal(line: u64, answer: &Answer) -> Self {
        let mut fields: Map<String, Value> = serde_json::from_str(&answer.body).unwrap_or_default();
        let code = fields.remove("code").unwrap_or_default();
        for of_every_problem in ["type", "title", "status", "detail", "reason"] {
            fields.remove(of_every_problem);
        }
        Self { fields, ..Self::new(line, code.as_str().unwrap_or_default(), answer.detail()) }
    }
}

impl From<BadRow> for Flaw {
    fn from(BadRow { line, reason }: BadRow) -> Self {
        Self::new(line, "unreadable", reason)
    }
}
