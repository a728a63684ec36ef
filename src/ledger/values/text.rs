use std::{fmt, str::FromStr};

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::limits::{ID_CHARS, IDEMPOTENCY_KEY_CHARS, LABEL_CHARS};

/// What a line of text accepts, for schemas.
pub const LINE_PATTERN: &str = r"^[^\x00-\x1f\x7f-\x9f]+$";

/// Reads bounded, single-line text. A whole number stands for its digits, so `42` is `"42"`.
struct Line {
    most_chars: usize,
}

impl Line {
    fn parse(&self, text: &str) -> Result<CompactString, String> {
        if !(1..=self.most_chars).contains(&text.chars().count()) {
            return Err(format!("must be 1 to {} characters long", self.most_chars));
        }
        if text.chars().any(char::is_control) {
            return Err("must not contain control characters such as line breaks".into());
        }
        Ok(text.into())
    }
}

impl de::Visitor<'_> for Line {
    type Value = CompactString;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string or a whole number")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<CompactString, E> {
        Ok(number.to_compact_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<CompactString, E> {
        Ok(number.to_compact_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<CompactString, E> {
        self.parse(text).map_err(E::custom)
    }
}

macro_rules! text {
    ($type:ident, $most_chars:expr, $about:literal, $example:literal) => {
        #[doc = $about]
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $type(CompactString);

        impl $type {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $type {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                Line { most_chars: $most_chars }.parse(text).map(Self)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.pad(&self.0)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(Line { most_chars: $most_chars }).map(Self)
            }
        }

        json_schema!($type, {
            "description": $about,
            "anyOf": [
                {"type": "string", "minLength": 1, "maxLength": $most_chars, "pattern": LINE_PATTERN, "examples": [$example]},
                {"type": "integer"},
            ],
        });
    };
}

text!(UserId, ID_CHARS, "Your own id for a user, exact and case-sensitive.", "user-42");
text!(ProductId, ID_CHARS, "Your own id for a product.", "sneakers");
text!(CartId, ID_CHARS, "Your own id for a cart. A user orders each cart once.", "cart-7");
text!(Label, LABEL_CHARS, "A short line of text.", "INV-1001");
text!(KeyName, IDEMPOTENCY_KEY_CHARS, "Names one operation, however often it is sent.", "pay-1001");
text!(Actor, ID_CHARS, "Your own name for the person behind a request.", "staff-7");
text!(
    Source,
    ID_CHARS,
    "Where the money of a top-up is: a gateway, `import`, or your own label.",
    "cash"
);
text!(
    TierName,
    ID_CHARS,
    "Your own name for a tier. `default` covers wallets that have none.",
    "verified"
);
