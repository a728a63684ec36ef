//! Values that are checked once, where they are parsed.

/// Gives a hand-parsed type its OpenAPI schema.
macro_rules! json_schema {
    ($type:ty, $schema:tt) => {
        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                serde_json::from_value(serde_json::json!($schema))
                    .expect("the schema is well formed")
            }
        }
        impl utoipa::ToSchema for $type {}
    };
}

/// Makes a type with `FromStr` and `Display` travel as a JSON string.
macro_rules! as_string {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let text = compact_str::CompactString::deserialize(input)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Declares an enum with one name per variant, the same in JSON and in the database.
macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, utoipa::ToSchema)]
        #[schema(rename_all = "snake_case")]
        pub enum $type { $($(#[$variant_doc])* $variant),+ }

        impl $type {
            #[allow(dead_code, reason = "not every enum is listed")]
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }
        impl std::str::FromStr for $type {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(format!("must be one of {}", [$($name),+].join(", "))),
                }
            }
        }
        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(self.as_str())
            }
        }
        $crate::ledger::as_string!($type);
    };
}

pub(crate) use {as_string, json_schema, named_enum};

mod amount;
mod currency;
mod decimal;
mod id;
mod link;
mod metadata;
mod object;
mod spelling;
mod text;
mod time;

pub use amount::{
    Amount, AmountOrZero, BasisPoints, Decimals, HoldSeconds, Limit, OverlapSeconds, PageSize,
    Quantity, SignedAmount, Stock, StockDelta, TokenSeconds,
};
pub use currency::{Currency, Denomination};
pub use decimal::{Decimal, shown};
pub use id::{
    DeliveryId, DifferenceId, EventId, HoldId, JobId, NotificationId, OrderId, ReconciliationId,
    RowNumber, TransactionId, WebhookId,
};
pub use link::{HoldLink, TransactionLink};
pub use metadata::Metadata;
pub use object::{Fields, Object};
pub use spelling::check_new_id;
pub use text::{Actor, CartId, KeyName, LINE_PATTERN, Label, ProductId, Source, TierName, UserId};
pub use time::Timestamp;
