//! What every operation is, and the guards that several share.

use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use crate::ledger::{Book, Currency, Gist, KeyName, Needs, Operation, Receipt, Refusal};

pub trait Rule {
    /// Names every row that `decide` will look for.
    fn needs(&self, needs: &mut Needs);

    /// Runs the guards and then, only if all have passed, changes the book.
    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal>;

    /// Its `currency`, which means the same when it is left out as when it spells out the obvious.
    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        None
    }

    /// The idempotency key by which it names a transaction or a hold, if it does.
    fn linked_key(&self) -> Option<&KeyName> {
        None
    }

    /// Puts the id of what that key made in the key's place.
    fn follow_link(&mut self, _made: &Gist) {}
}

pub enum CurrencyField<'a> {
    /// Picks a wallet. Left out, it is the default currency.
    Chooses(&'a mut Option<Currency>),
    /// Must be the currency of the payment, hold or product. Left out, it is that currency.
    Checks(&'a mut Option<Currency>),
}

/// An operation that callers send as JSON, alone or in a batch.
pub trait Offered: Rule + DeserializeOwned + ToSchema + Into<Operation> + 'static {
    /// One line for the API's description.
    const SUMMARY: &str;
    /// The code of each refusal that its rule can give, besides `invalid_request` and `forbidden`.
    const REFUSALS: &[&str];
}

/// Whoever must know of every offered operation.
pub trait Catalog {
    fn money<T: Offered>(&mut self, name: &'static str);
    fn batched<T: Offered>(&mut self, name: &'static str);
}

/// Refuses a currency that the caller named, if it is not the one that the thing is in.
pub(super) fn same_currency(asked: Option<Currency>, currency: Currency) -> Result<(), Refusal> {
    match asked {
        Some(asked) if asked != currency => Err(Refusal::CurrencyMismatch { asked, currency }),
        _ => Ok(()),
    }
}

pub(super) fn same_version(expected: Option<i64>, version: i64) -> Result<(), Refusal> {
    match expected {
        Some(expected) if expected != version => Err(Refusal::VersionMismatch { version }),
        _ => Ok(()),
    }
}

/// The refusals of an operation that takes money from a wallet, followed by its own.
macro_rules! refusals_of_payer {
    ($($own:literal),* $(,)?) => {
        &[
            "wallet_not_found",
            "wallet_closed",
            "wallet_frozen",
            "wallet_blocked",
            "insufficient_funds",
            "period_limit_exceeded",
            $($own),*
        ]
    };
}

pub(super) use refusals_of_payer;
