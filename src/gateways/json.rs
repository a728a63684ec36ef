use std::{collections::HashMap, str::FromStr};

use serde_json::value::RawValue;

use crate::{engine::Problem, ledger::Label};

/// A gateway's JSON object, read leniently: gateways add fields and change their types.
/// Numbers keep their digits.
#[derive(Default)]
pub struct Json<'a>(HashMap<String, &'a RawValue>);

impl<'a> Json<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, Problem> {
        serde_json::from_slice(body)
            .map(Self)
            .map_err(|_| Problem::invalid("body", "must be a JSON object"))
    }

    fn nested(value: &'a RawValue) -> Self {
        Self::parse(value.get().as_bytes()).unwrap_or_default()
    }

    /// Empty if the field is missing or no object.
    pub fn object(&self, field: &str) -> Self {
        self.0.get(field).map(|value| Self::nested(value)).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn objects(&self, field: &str) -> Vec<Self> {
        let items = self.0.get(field).and_then(|it| serde_json::from_str::<Vec<_>>(it.get()).ok());
        items.into_iter().flatten().map(Self::nested).collect()
    }

    /// A string's contents, or a number or a boolean as it was written; otherwise empty.
    pub fn text(&self, field: &str) -> String {
        let value = self.0.get(field).map_or("null", |value| value.get());
        match value.as_bytes()[0] {
            b'"' => serde_json::from_str(value).unwrap_or_default(),
            b'{' | b'[' | b'n' => String::new(),
            _ => value.into(),
        }
    }

    pub fn get<T: FromStr>(&self, field: &str) -> Option<T> {
        self.text(field).parse().ok()
    }

    /// The first of these fields that is there. One that is there and unreadable is not passed over.
    pub fn first<T: FromStr>(&self, fields: &[&str]) -> Option<T> {
        self.get(fields.iter().find(|field| !self.text(field).is_empty())?)
    }

    /// The first of these fields that holds an id. Nothing can be stored without one.
    pub fn id(&self, fields: &[&str]) -> Result<Label, Problem> {
        let id = fields.iter().find_map(|field| self.get(field));
        id.ok_or_else(|| Problem::invalid(fields[0], "must be an id of 1 to 255 characters"))
    }
}
