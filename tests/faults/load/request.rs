//! One request of the load, and its answers.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use crate::harness::{ADMIN_KEY, Client, fresh_key, text};

/// Batch entries. One alone goes to its own route, and several go as a batch.
#[derive(Clone, Debug)]
pub struct Request {
    pub operations: Vec<Value>,
    pub atomic: bool,
    /// Of the key that sends it.
    pub secret: String,
}

#[derive(Debug, Deserialize)]
pub struct Answer {
    pub status_code: u16,
    pub replayed: bool,
    pub body: Box<RawValue>,
}

/// A request, and its answers if the client heard them.
pub type Attempt = (Request, Option<Vec<Answer>>);

impl Request {
    /// Gives each operation a key, which is also its reference in the journal.
    pub fn new(operations: impl IntoIterator<Item = Value>, atomic: bool) -> Self {
        let keyed = |mut op: Value| {
            op["idempotency_key"] = fresh_key().into();
            if !["stock", "release"].contains(&text(&op["type"])) {
                op["reference"] = op["idempotency_key"].clone();
            }
            op
        };
        Self {
            operations: operations.into_iter().map(keyed).collect(),
            atomic,
            secret: ADMIN_KEY.into(),
        }
    }

    pub fn sent_by(self, secret: &str) -> Self {
        Self { secret: secret.into(), ..self }
    }

    /// The path, the headers and the body.
    pub fn on_the_wire(&self) -> (String, Vec<(&'static str, String)>, String) {
        let [op] = &self.operations[..] else {
            let body = json!({"atomic": self.atomic, "operations": self.operations});
            return ("/batch".into(), Vec::new(), body.to_string());
        };
        let mut op = op.as_object().unwrap().clone();
        let mut take = |field| op.remove(field).map(|value| text(&value).to_owned());
        let mut headers = vec![("Idempotency-Key", take("idempotency_key").unwrap())];
        headers.extend(take("prefer").map(|preference| ("Prefer", preference)));
        let path = match &take("type").unwrap()[..] {
            "hold" => "/holds".into(),
            kind @ ("capture" | "release") => format!("/holds/{}/{kind}", take("hold_id").unwrap()),
            kind @ ("purchase" | "stock") => {
                format!("/products/{}/{kind}", take("product_id").unwrap())
            }
            kind => format!("/{kind}"),
        };
        (path, headers, json!(op).to_string())
    }

    /// `None` if the outcome is unknown: no answer came, or a 503.
    pub fn send(&self, client: &Client) -> Option<Vec<Answer>> {
        #[derive(Deserialize)]
        struct Results {
            results: Vec<Answer>,
        }
        let (path, headers, body) = self.on_the_wire();
        let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, &value[..])).collect();
        let response =
            client.with_secret(&self.secret).try_send("POST", &path, &headers, body).ok()?;
        match (response.status, &path[..]) {
            (503, _) => None,
            (200, "/batch") => {
                Some(serde_json::from_str::<Results>(&response.text).unwrap().results)
            }
            (409, "/batch") => Some(Vec::new()),
            (status_code @ (200 | 202 | 402 | 409), _) => {
                let replayed = response.is_replay();
                let body = RawValue::from_string(response.text).unwrap();
                Some(vec![Answer { status_code, replayed, body }])
            }
            _ => panic!("{self:?} got {response:?}"),
        }
    }

    pub fn attempt(self, client: &Client) -> Attempt {
        let answers = self.send(client);
        (self, answers)
    }
}
