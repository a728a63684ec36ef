//! Turns what a caller sent into checked values, or into a problem that names the field.

use serde::de::DeserializeOwned;

use crate::{
    engine::Problem,
    ledger::{Fields, KeyName},
};

pub fn json<'a, T: serde::Deserialize<'a>>(body: &'a [u8], fields: Fields) -> Result<T, Problem> {
    // Some Windows tools begin UTF-8 with a byte order mark, and routes with no required field need no body.
    let body = body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body);
    let body = if body.trim_ascii().is_empty() { b"{}" } else { body };
    let mut input = serde_json::Deserializer::from_slice(body);
    let error = match fields.read(&mut input).and_then(|value| input.end().map(|()| value)) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };

    // Tracking the path costs time, so only a body that has failed is read again for it.
    let mut track = serde_path_to_error::Track::new();
    let mut input = serde_json::Deserializer::from_slice(body);
    let _ = fields.read::<T, _>(serde_path_to_error::Deserializer::new(&mut input, &mut track));
    let path = track.path().to_string();
    let message = error.to_string();
    if error.is_data() || message.starts_with("number out of range") {
        Err(field_problem(&path, message.split(" at line ").next().unwrap_or(&message)))
    } else {
        Err(Problem::invalid("body", format!("is not valid JSON: {message}")))
    }
}

pub fn query<T: DeserializeOwned>(query: &str) -> Result<T, Problem> {
    // Bytes that are not UTF-8 would all be read as U+FFFD, and so two ids as one.
    percent_encoding::percent_decode_str(query)
        .decode_utf8()
        .map_err(|_| Problem::invalid("query", "must be percent-encoded UTF-8"))?;
    let input = serde_urlencoded::Deserializer::new(url::form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(input)
        .map_err(|error| field_problem(&error.path().to_string(), &error.inner().to_string()))
}

fn field_problem(path: &str, message: &str) -> Problem {
    // A missing or repeated field is reported at the object that should hold it.
    let named = ["missing field `", "duplicate field `", "unknown field `"]
        .iter()
        .find_map(|it| message.strip_prefix(it));
    let field = match (path, named.and_then(|rest| rest.split('`').next())) {
        ("." | "?", named) => named.unwrap_or("body").into(),
        (item, Some(named)) if item.ends_with(']') => format!("{item}.{named}"),
        (path, _) => path.into(),
    };
    Problem::invalid(&shortened(&field), shortened(message))
}

/// Messages quote what was sent, which may be long.
fn shortened(text: &str) -> String {
    text.chars().take(300).collect()
}

/// Reads a key that is bare, or quoted as a structured-field string.
pub fn idempotency_key(header: &[u8]) -> Result<KeyName, Problem> {
    let invalid = |reason: &str| Problem::invalid("Idempotency-Key", reason);
    let text = str::from_utf8(header).map_err(|_| invalid("must be valid UTF-8"))?;
    let key = if text.starts_with('"') {
        serde_json::from_str::<String>(text)
            .map_err(|_| invalid("begins with a quote, but is not one quoted string"))?
            .parse()
    } else {
        text.parse()
    };
    key.map_err(|reason: String| invalid(&reason))
}
