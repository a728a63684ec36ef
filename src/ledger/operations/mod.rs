//! One file per operation: what it is sent, what it needs loaded, and its rule.
//!
//! An operation's JSON form is its fingerprint, which idempotency keys are matched against for ever.
//! So fields keep their names and order, and a new field is skipped while it has its default.

mod charge;
mod checkout;
mod close;
mod controls;
mod currency;
mod hold;
mod housekeeping;
mod intent;
mod items;
mod job;
mod key;
mod notification;
mod opening;
mod precondition;
mod product;
mod refund;
mod registry;
mod rule;
mod sale;
mod takings;
mod tier;
mod topup;
mod transfer;
mod withdraw;

pub use controls::{Controls, present};
pub use items::{Item, Items};
pub use notification::Acknowledgement;
pub use precondition::Precondition;
pub use rule::{Catalog, CurrencyField, Offered, Rule};

// The name before each operation is part of its fingerprint, so it never changes.
registry::operations! {
    // Each of these is `POST /{name}`, and a type in `/batch`.
    money {
        "topup" => topup::Topup,
        "charge" => charge::Charge,
        "transfer" => transfer::Transfer,
        "withdraw" => withdraw::Withdraw,
        "refund" => refund::Refund,
    }
    // Each of these is a type in `/batch`, and has a route of its own shape in `http::routes`.
    batched {
        "hold" => hold::PlaceHold,
        "capture" => hold::Capture,
        "release" => hold::Release,
        "purchase" => checkout::Purchase,
        "checkout" => checkout::Checkout,
        "stock" => product::AdjustStock,
        "apply" => notification::Apply,
    }
    other {
        "create_product" => product::CreateProduct,
        "edit_product" => product::EditProduct,
        "open_wallet" => controls::OpenWallet,
        "edit_wallet" => controls::EditWallet,
        "close_wallet" => close::SetClosed,
        "put_tier" => tier::PutTier,
        "opening_balance" => opening::OpeningBalance,
        "declare_currency" => currency::DeclareCurrency,
        "cancel" => key::CancelKey,
        "batch" => key::NameBatch,
        "create_intent" => intent::CreateIntent,
        "receive_notification" => notification::Receive,
        "retry_notification" => notification::RetryNotification,
        "dismiss_notification" => notification::DismissNotification,
        "run_job" => job::RunJob,
        "fail_job" => job::FailJob,
        "expire" => housekeeping::Expire,
        "report_anomaly" => housekeeping::ReportAnomaly,
    }
}
