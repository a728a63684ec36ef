use std::{fmt, str::FromStr};

/// Declares an id shown as a prefix and 16 hex digits. The digits are the row's number, so ids sort
/// by age and need no index of their own.
macro_rules! row_id {
    ($type:ident, $prefix:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(pub i64);

        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(concat!($prefix, "_"))?;
                std::fmt::Display::fmt(&$crate::ledger::RowNumber(self.0), out)
            }
        }

        impl std::str::FromStr for $type {
            type Err = &'static str;
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.strip_prefix(concat!($prefix, "_"))
                    .and_then(|digits| digits.parse().ok())
                    .map(|$crate::ledger::RowNumber(number)| Self(number))
                    .ok_or(concat!("must be an id such as ", $prefix, "_000000000000002a"))
            }
        }

        $crate::ledger::as_string!($type);
        $crate::ledger::json_schema!($type, {
            "type": "string",
            "pattern": concat!("^", $prefix, "_[0-7][0-9a-f]{15}$"),
            "examples": [concat!($prefix, "_000000000000002a")],
        });
    };
}

row_id!(TransactionId, "txn");
row_id!(HoldId, "hold");
row_id!(OrderId, "ord");
row_id!(JobId, "job");
row_id!(EventId, "evt");
row_id!(NotificationId, "ntf");
row_id!(WebhookId, "whk");
row_id!(DeliveryId, "dlv");
row_id!(ReconciliationId, "rec");
row_id!(DifferenceId, "dif");

/// A row's number as 16 hex digits: the tail of every id, and every cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowNumber(pub i64);

impl fmt::Display for RowNumber {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [0; 16];
        hex::encode_to_slice(self.0.to_be_bytes(), &mut digits).map_err(|_| fmt::Error)?;
        out.write_str(std::str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for RowNumber {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lower_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        i64::from_str_radix(text, 16)
            .ok()
            .filter(|_| text.len() == 16 && text.bytes().all(lower_hex))
            .map(Self)
            .ok_or("must be the next_cursor of an earlier answer")
    }
}

as_string!(RowNumber);
json_schema!(RowNumber, {
    "type": "string", "pattern": "^[0-7][0-9a-f]{15}$", "description": "A position in a list.",
});
