//! Assertions on answers and on JSON.

use sekali::engine::Answer;
use serde_json::{Value, json};

pub struct Reply(pub Answer);

impl Reply {
    pub fn body(&self) -> Value {
        serde_json::from_str(&self.0.body).unwrap()
    }

    /// It was performed, and is no replay.
    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert_eq!(self.0.outcome, "success", "{}", self.0.body);
        self
    }

    #[track_caller]
    pub fn is_refused(&self, status: u16, code: &str) -> &Self {
        assert_eq!((self.0.status, self.0.outcome), (status, code), "{}", self.0.body);
        self
    }

    #[track_caller]
    pub fn is_invalid(&self, field: &str) {
        self.is_refused(400, "invalid_request").has(json!({"field": field}));
    }

    #[track_caller]
    pub fn replays(&self, first: &Reply) {
        assert!(self.0.replayed, "{}", self.0.body);
        assert_eq!((self.0.status, &self.0.body), (first.0.status, &first.0.body));
    }

    #[track_caller]
    pub fn has(&self, expected: Value) -> &Self {
        self.body().has(expected);
        self
    }

    /// A field of a success.
    #[track_caller]
    pub fn field(&self, name: &str) -> Value {
        self.succeeds().body().get(name).expect(name).clone()
    }
}

pub trait Has {
    /// Objects may have more fields than are expected. Lists must be just as long.
    fn has(&self, expected: Value);
}

impl Has for Value {
    #[track_caller]
    fn has(&self, expected: Value) {
        assert!(includes(self, &expected), "expected {expected}\n   found {self}");
    }
}

fn includes(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => expected
            .iter()
            .all(|(name, value)| found.get(name).is_some_and(|it| includes(it, value))),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(it, value)| includes(it, value))
        }
        _ => found == expected,
    }
}
