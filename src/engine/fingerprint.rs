//! Tells a retry from another request that was sent under the same key.

use sha2::{Digest, Sha256};

use crate::{
    ledger::{Currency, Operation, operations::CurrencyField},
    store::{Fingerprint, StoredAnswer},
};

/// The SHA-256 of an operation's canonical JSON, in which the default currency is left unsaid.
/// The operation is left as it was.
pub fn digest_of(operation: &mut Operation, default_currency: Currency) -> [u8; 32] {
    let is_spelled_out = currency_of(operation) == Some(default_currency);
    if is_spelled_out {
        set_currency(operation, None);
    }
    let mut canonical = Vec::with_capacity(256);
    serde_json::to_writer(&mut canonical, operation).expect("an operation is plain data");
    if is_spelled_out {
        set_currency(operation, Some(default_currency));
    }
    Sha256::digest(&canonical).into()
}

pub(super) fn fingerprint_of(operation: &mut Operation, default_currency: Currency) -> Fingerprint {
    let digest = digest_of(operation, default_currency);
    *digest.first_chunk().expect("a digest is longer than a fingerprint")
}

/// Whether an operation with this fingerprint means what the one that got `first` meant.
pub(super) fn is_retry(
    operation: &Operation,
    fingerprint: &Fingerprint,
    first: &StoredAnswer,
    default_currency: Currency,
) -> bool {
    let mut operation = operation.clone();
    if let Some(CurrencyField::Checks(&mut asked)) = operation.rule_mut().currency()
        && let Some(actual) = first.gist().currency
    {
        // The first may have named its currency or not. The two mean the same, and any other does not.
        if asked.is_some_and(|asked| asked != actual) {
            return false;
        }
        return [None, Some(actual)].into_iter().any(|spelling| {
            set_currency(&mut operation, spelling);
            fingerprint_of(&mut operation, default_currency) == first.fingerprint
        });
    }
    *fingerprint == first.fingerprint
}

fn currency_of(operation: &mut Operation) -> Option<Currency> {
    let (CurrencyField::Chooses(field) | CurrencyField::Checks(field)) =
        operation.rule_mut().currency()?;
    *field
}

fn set_currency(operation: &mut Operation, currency: Option<Currency>) {
    if let Some(CurrencyField::Chooses(field) | CurrencyField::Checks(field)) =
        operation.rule_mut().currency()
    {
        *field = currency;
    }
}
