//! Two ways to name a transaction or a hold: its id, or `key:` and the idempotency key that made it.

use std::{fmt, str::FromStr};

use crate::ledger::{HoldId, KeyName, TransactionId};

const KEY_PREFIX: &str = "key:";

macro_rules! link {
    ($type:ident, $id:ident, $prefix:literal) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum $type {
            Id($id),
            /// The engine replaces it with the id. One that reaches a rule names nothing.
            Key(KeyName),
        }

        impl $type {
            pub fn id(&self) -> Option<$id> {
                match self {
                    Self::Id(id) => Some(*id),
                    Self::Key(_) => None,
                }
            }

            pub fn key(&self) -> Option<&KeyName> {
                match self {
                    Self::Id(_) => None,
                    Self::Key(key) => Some(key),
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    Self::Id(id) => id.fmt(out),
                    Self::Key(key) => write!(out, "{KEY_PREFIX}{key}"),
                }
            }
        }

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text.strip_prefix(KEY_PREFIX) {
                    Some(key) => key.parse().map(Self::Key).map_err(|rule| format!("has a key that {rule}")),
                    None => text.parse().map(Self::Id).map_err(|rule| {
                        format!("{rule}, or {KEY_PREFIX} and the idempotency key that made it")
                    }),
                }
            }
        }

        as_string!($type);
        json_schema!($type, {
            "type": "string",
            "description": "Its id, or `key:` and the idempotency key of the operation that made it.",
            "pattern": concat!("^(", $prefix, r"_[0-7][0-9a-f]{15}|key:[^\x00-\x1f\x7f-\x9f]{1,255})$"),
            "examples": [concat!($prefix, "_000000000000002a"), "key:pay-1001"],
        });
    };
}

link!(TransactionLink, TransactionId, "txn");
link!(HoldLink, HoldId, "hold");
