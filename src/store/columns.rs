//! How each type is stored: as an integer, as text or as bytes.

use compact_str::CompactString;
use serde::Serialize;

use super::sql::{Column, Value};
use crate::ledger::{
    Account, Actor, CartId, Currency, DailyLimit, DeliveryId, EventId, HoldId, HoldStatus, JobId,
    JobStatus, KeyName, Kind, Label, Metadata, NotificationId, OrderId, PeriodLimits, Portions,
    ProductId, RowNumber, Source, TierName, Timestamp, TransactionId, Usage, UserId, WebhookId,
};

macro_rules! column {
    ($type:ty, $variant:ident, |$this:ident| $to:expr, |$stored:ident| $from:expr) => {
        impl $crate::store::sql::Column for $type {
            fn to_value(&self) -> $crate::store::sql::Value<'_> {
                let $this = self;
                $crate::store::sql::Value::$variant($to)
            }

            fn from_value(value: $crate::store::sql::Value) -> Option<Self> {
                let $crate::store::sql::Value::$variant($stored) = value else { return None };
                $from
            }
        }
    };
}

/// For newtypes of `i64`.
macro_rules! integer_columns {
    ($($type:ty),+) => { $($crate::store::columns::column!($type, Int, |this| this.0, |number| Some(Self(number)));)+ };
}

/// For types with `as_str` and `FromStr`.
macro_rules! text_columns {
    ($($type:ty),+) => { $($crate::store::columns::column!($type, Text, |this| this.as_str().into(), |text| text.parse().ok());)+ };
}

pub(super) use {column, integer_columns, text_columns};

column!(i64, Int, |this| *this, |number| Some(number));
column!(bool, Int, |this| i64::from(*this), |number| Some(number != 0));
column!(i128, Text, |this| this.to_string().into(), |text| text.parse().ok());
column!(Vec<u8>, Blob, |this| this, |bytes| Some(bytes.to_vec()));
column!([u8; 16], Blob, |this| this, |bytes| bytes.try_into().ok());
column!([u8; 32], Blob, |this| this, |bytes| bytes.try_into().ok());

integer_columns!(Account, Timestamp, RowNumber, TransactionId, HoldId, OrderId, JobId, EventId);
integer_columns!(NotificationId, WebhookId, DeliveryId);
text_columns!(String, CompactString, Currency, UserId, ProductId, CartId, Label, KeyName, Metadata);
text_columns!(TierName, Actor, Source, Kind, HoldStatus, JobStatus);

impl<T: Column> Column for Option<T> {
    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// For lists, which are stored as JSON, or as NULL when they are empty.
macro_rules! list_columns {
    ($($type:ty),+) => {$(
        impl Column for $type {
            fn to_value(&self) -> Value<'_> {
                if self.0.is_empty() { Value::Null } else { Value::Text(json_of(self).into()) }
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::Null => Some(Self::default()),
                    Value::Text(json) => serde_json::from_str(&json).ok(),
                    _ => None,
                }
            }
        }
    )+};
}

list_columns!(Portions, PeriodLimits, DailyLimit);
column!(Box<Usage>, Text, |this| json_of(this).into(), |json| serde_json::from_str(&json).ok());

fn json_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a column is plain data")
}
