use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

use crate::limits::{METADATA_BYTES, METADATA_DEPTH};

/// A caller's JSON object, with sorted keys and no spacing so that equal objects have equal text.
/// Numbers keep their digits: none passes through a float.
#[derive(Clone, Debug, Serialize)]
pub struct Metadata(Box<RawValue>);

impl Metadata {
    pub fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Metadata {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

/// Takes text that is canonical already, as the store holds it.
impl FromStr for Metadata {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> serde_json::Result<Self> {
        RawValue::from_string(text.into()).map(Self)
    }
}

impl<'de> Deserialize<'de> for Metadata {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let sent = Box::<RawValue>::deserialize(input)?;
        // PHP writes an empty map as `[]`.
        if sent.get().strip_prefix('[').is_some_and(|rest| rest.trim_start() == "]") {
            return "{}".parse().map_err(de::Error::custom);
        }
        if !sent.get().starts_with('{') {
            return Err(de::Error::custom("must be a JSON object"));
        }
        if sent.get().len() > METADATA_BYTES {
            return Err(de::Error::custom(format!("must be at most {METADATA_BYTES} bytes")));
        }
        canonical(&sent, METADATA_DEPTH).map(Self).map_err(de::Error::custom)
    }
}

fn canonical(value: &RawValue, depth_left: usize) -> serde_json::Result<Box<RawValue>> {
    let text = value.get();
    let inner = |value| canonical(value, depth_left - 1);
    match text.as_bytes()[0] {
        b'{' | b'[' if depth_left == 0 => {
            Err(de::Error::custom(format!("must nest at most {METADATA_DEPTH} levels deep")))
        }
        b'{' => {
            let mut sorted = BTreeMap::new();
            for (key, value) in serde_json::Deserializer::from_str(text).deserialize_map(Entries)? {
                if sorted.contains_key(&key) {
                    return Err(de::Error::custom(format!("duplicate field `{key}`")));
                }
                sorted.insert(key, inner(value)?);
            }
            serde_json::value::to_raw_value(&sorted)
        }
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            let items: serde_json::Result<Vec<_>> = items.into_iter().map(inner).collect();
            serde_json::value::to_raw_value(&items?)
        }
        b'"' => serde_json::value::to_raw_value(&serde_json::from_str::<String>(text)?),
        _ => Ok(value.to_owned()),
    }
}

/// Reads an object's entries as sent, where a map would hide a repeated key.
struct Entries;

impl<'de> de::Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

json_schema!(Metadata, {
    "type": "object", "examples": [{"channel": "kiosk"}],
    "description": "Any JSON object of up to 4,096 bytes and 8 levels.",
});
