//! What the released binary answered, and the checks that this one answers the same.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value, value::RawValue};

use crate::harness::{Client, Database, Response};

#[derive(Deserialize)]
pub struct Answers {
    /// Keys and tokens, by the names that `caller` uses.
    secrets: HashMap<String, String>,
    pub keyed: Vec<Keyed>,
    pub notifications: Vec<Notification>,
    reads: Vec<Read>,
    commands: Vec<Command>,
    /// By the name of the database's file.
    pub audits: HashMap<String, String>,
}

/// A POST under an idempotency key, or a batch of them.
#[derive(Clone, Deserialize)]
pub struct Keyed {
    caller: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
    status: u16,
    answer: String,
}

#[derive(Deserialize)]
pub struct Notification {
    pub gateway: String,
    pub body: String,
    /// Whether Midtrans's status API agreed.
    pub confirmed: bool,
}

#[derive(Deserialize)]
struct Read {
    caller: String,
    path: String,
    status: u16,
    answer: String,
}

#[derive(Deserialize)]
struct Command {
    args: Vec<String>,
    printed: String,
}

impl Answers {
    pub fn client(&self, server: &Client, caller: &str) -> Client {
        server.with_secret(&self.secrets[caller])
    }

    /// The first request that had this key.
    pub fn request(&self, key: &str) -> &Keyed {
        let has_key = |it: &&Keyed| it.headers.get("Idempotency-Key").is_some_and(|it| it == key);
        self.keyed.iter().find(has_key).unwrap()
    }

    pub fn to(&self, key: &str) -> Value {
        serde_json::from_str(&self.request(key).answer).unwrap()
    }

    pub fn send(&self, server: &Client, request: &Keyed) -> Response {
        let headers: Vec<_> =
            request.headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        self.client(server, &request.caller).send("POST", &request.path, &headers, &request.body)
    }

    pub fn assert_keys_replay(&self, server: &Client) {
        for request in &self.keyed {
            let what = format!("{} {:?}", request.path, request.headers);
            let response = self.send(server, request);
            assert_eq!(response.status, request.status, "{what}: {}", response.text);
            if request.path == "/batch" {
                let replayed = request.answer.replace(r#""replayed":false"#, r#""replayed":true"#);
                assert_eq!(batch_results(&response.text), batch_results(&replayed));
            } else {
                assert!(response.is_replay(), "{what} was not replayed: {response:?}");
                assert_eq!(response.text, request.answer, "{what}");
            }
        }
    }

    pub fn assert_reads_match(&self, server: &Client) {
        for read in &self.reads {
            let response = self.client(server, &read.caller).get(&read.path);
            assert_eq!(response.status, read.status, "{}: {}", read.path, response.text);
            if read.status >= 400 {
                // A problem is no stored row, so its new fields may have values.
                let old: Map<String, Value> = serde_json::from_str(&read.answer).unwrap();
                for (name, value) in old {
                    assert_eq!(response.json()[&name], value, "{} .{name}", read.path);
                }
            } else if read.path.starts_with("/export") && !read.path.contains("jsonl") {
                assert_same_csv(&response.text, &read.answer);
            } else {
                assert_same_json_lines(&response.text, &read.answer, &read.path);
            }
        }
    }

    pub fn assert_commands_match(&self, database: &Database) {
        for command in &self.commands {
            let args: Vec<_> = command.args.iter().map(String::as_str).collect();
            let printed = database.run(&args).ok();
            match args[..] {
                ["export"] => assert_same_csv(&printed, &command.printed),
                ["export", "--format", "jsonl"] => {
                    assert_same_json_lines(&printed, &command.printed, "export")
                }
                ["keys", "list"] => assert_same_table(&printed, &command.printed),
                _ => assert_eq!(printed, command.printed),
            }
        }
    }

    /// Holds for as long as nothing new has been written.
    pub fn assert_all_match(&self, server: &Client, database: &Database) {
        self.assert_keys_replay(server);
        self.assert_reads_match(server);
        self.assert_commands_match(database);
    }
}

/// The bytes of the results. What surrounds them is not stored.
fn batch_results(answer: &str) -> &str {
    let fields: HashMap<&str, &RawValue> = serde_json::from_str(answer).unwrap();
    fields["results"].get()
}

fn assert_same_json_lines(new: &str, old: &str, what: &str) {
    assert_eq!(new.lines().count(), old.lines().count(), "the lines of {what}");
    for (new, old) in new.lines().zip(old.lines()) {
        let [new, old] = [new, old].map(|line| serde_json::from_str(line).unwrap());
        assert_same_values(&new, &old, what);
    }
}

/// A table may have gained columns.
fn assert_same_table(new: &str, old: &str) {
    assert_eq!(new.lines().count(), old.lines().count(), "the lines of {new}");
    for (new, old) in new.lines().zip(old.lines()) {
        let mut words = new.split_whitespace();
        for word in old.split_whitespace() {
            assert!(words.any(|it| it == word), "{new} has lost {word}");
        }
    }
}

/// New fields that old rows have too, since they are worked out from other rows.
const DERIVED_FOR_OLD_ROWS: &[&str] = &[
    "original_transaction_id",
    "source",
    "payment_id",
    "user_id",
    "intent",
    "event_at",
    "timezone",
    "name",
    "version",
];

/// An answer may have gained fields, which old rows have no value for.
fn assert_same_values(new: &Value, old: &Value, at: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for name in old.keys() {
                assert!(new.contains_key(name), "{at} has lost {name}");
            }
            for (name, value) in new {
                if DERIVED_FOR_OLD_ROWS.contains(&name.as_str()) && !old.contains_key(name) {
                    continue;
                }
                let is_unset =
                    *value == false || *value == 0 || value.as_array().is_some_and(Vec::is_empty);
                let before = old.get(name).unwrap_or(if is_unset { value } else { &Value::Null });
                assert_same_values(value, before, &format!("{at} .{name}"));
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            assert_eq!(new.len(), old.len(), "the length of {at}");
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_same_values(new, old, &format!("{at} [{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{at}"),
    }
}

/// A file may have gained columns at its end, which are empty in old rows.
fn assert_same_csv(new: &str, old: &str) {
    let [new, old] = [new, old].map(csv_rows);
    assert_eq!(new.len(), old.len(), "the rows of an export");
    for (index, (row, old)) in new.iter().zip(&old).enumerate() {
        assert_eq!(&row[..old.len()], old);
        for (name, cell) in new[0].iter().zip(row).skip(old.len()) {
            let may_be_filled = index == 0 || DERIVED_FOR_OLD_ROWS.contains(&name.as_str());
            assert!(may_be_filled || cell.is_empty(), "an old row has {name} {cell}");
        }
    }
}

fn csv_rows(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}
