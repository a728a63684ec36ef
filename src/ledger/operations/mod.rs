//! One file per operation: what it is sent, what it needs loaded, and its rule.
//!
//! An operation's JSON form is its meaning, which idempotency keys are matched against for ever.
//! So fields keep their names and order, and a new field is skipped while it has its default.

mod checkout;
mod controls;
mod currency;
mod debit;
mod hold;
mod housekeeping;
mod intent;
mod job;
mod notification;
mod product;
mod refund;
mod topup;
mod transfer;

pub use checkout::*;
pub use controls::*;
pub use currency::*;
pub use debit::*;
pub use hold::*;
pub use housekeeping::*;
pub use intent::*;
pub use job::*;
pub use notification::*;
pub use product::*;
pub use refund::*;
pub use topup::*;
pub use transfer::*;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::*;

pub trait Rule {
    fn needs(&self, needs: &mut Needs);

    /// Runs the guards and then, only if all have passed, changes the book.
    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal>;

    /// The field in which the caller may spell out the default currency.
    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        None
    }
}

macro_rules! operations {
    ($($name:literal => $type:ident,)+) => {
        #[derive(Clone, Debug, Serialize)]
        pub enum Operation {
            $(#[serde(rename = $name)] $type($type),)+
        }

        impl Operation {
            pub fn name(&self) -> &'static str {
                match self { $(Self::$type(_) => $name,)+ }
            }

            pub fn rule(&self) -> &dyn Rule {
                match self { $(Self::$type(rule) => rule,)+ }
            }

            pub fn rule_mut(&mut self) -> &mut dyn Rule {
                match self { $(Self::$type(rule) => rule,)+ }
            }
        }

        $(impl From<$type> for Operation {
            fn from(operation: $type) -> Self {
                Self::$type(operation)
            }
        })+
    };
}

operations! {
    "topup" => Topup,
    "charge" => Charge,
    "withdraw" => Withdraw,
    "transfer" => Transfer,
    "refund" => Refund,
    "hold" => PlaceHold,
    "capture" => Capture,
    "release" => Release,
    "purchase" => Purchase,
    "checkout" => Checkout,
    "stock" => AdjustStock,
    "create_product" => CreateProduct,
    "edit_product" => EditProduct,
    "open_wallet" => OpenWallet,
    "edit_wallet" => EditWallet,
    "declare_currency" => DeclareCurrency,
    "create_intent" => CreateIntent,
    "receive_notification" => Receive,
    "retry_notification" => RetryNotification,
    "dismiss_notification" => DismissNotification,
    "run_job" => RunJob,
    "fail_job" => FailJob,
    "expire" => Expire,
    "report_anomaly" => ReportAnomaly,
}

/// Refuses a currency that the caller named, if it is not the one that the thing is in.
fn same_currency(asked: Option<Currency>, actual: Currency) -> Result<(), Refusal> {
    match asked {
        Some(asked) if asked != actual => Err(Refusal::CurrencyMismatch { asked, actual }),
        _ => Ok(()),
    }
}

fn same_version(expected: Option<i64>, actual: i64) -> Result<(), Refusal> {
    match expected {
        Some(expected) if expected != actual => Err(Refusal::VersionMismatch(actual)),
        _ => Ok(()),
    }
}
