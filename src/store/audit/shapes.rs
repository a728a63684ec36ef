//! What each kind of movement must look like.

use crate::ledger::Kind;

/// Stands for any wallet.
const WALLET: i64 = 0;
const FUNDING: i64 = -1;
const REVENUE: i64 = -2;
const PAYOUTS: i64 = -3;
const PROMOTIONS: i64 = -4;

/// Whether a kind of movement may go from the one account to the other.
pub fn may_go(kind: Kind, from_account: i64, to_account: i64) -> bool {
    let ways: &[(i64, i64)] = match kind {
        Kind::Topup => &[(FUNDING, WALLET), (PROMOTIONS, WALLET)],
        Kind::Charge | Kind::Capture | Kind::Order => &[(WALLET, REVENUE)],
        Kind::Withdraw => &[(WALLET, PAYOUTS)],
        Kind::Transfer => &[(WALLET, WALLET)],
        Kind::Refund => &[
            (WALLET, WALLET),
            (WALLET, FUNDING),
            (WALLET, PROMOTIONS),
            (REVENUE, WALLET),
            (PAYOUTS, WALLET),
        ],
        Kind::Expiry => &[(WALLET, PROMOTIONS)],
        Kind::Reversal => &[(WALLET, FUNDING), (REVENUE, FUNDING)],
        Kind::Reinstatement => &[(FUNDING, WALLET), (FUNDING, REVENUE)],
        Kind::Opening => &[(FUNDING, WALLET), (WALLET, FUNDING)],
        Kind::Share => &[(REVENUE, WALLET)],
        Kind::ShareRefund => &[(WALLET, REVENUE)],
        Kind::Fee => &[(FUNDING, REVENUE)],
    };
    ways.contains(&(from_account.min(WALLET), to_account.min(WALLET)))
}

pub fn may_be_of_nothing(kind: Kind) -> bool {
    matches!(kind, Kind::Order | Kind::Refund | Kind::Share)
}

/// Whether a movement that has an idempotency key is the one that the key's answer names.
/// Another, such as a fee, only comes with that one.
pub fn is_answered(kind: Kind) -> bool {
    match kind {
        Kind::Topup
        | Kind::Charge
        | Kind::Withdraw
        | Kind::Transfer
        | Kind::Refund
        | Kind::Capture
        | Kind::Order
        | Kind::Opening => true,
        Kind::Expiry
        | Kind::Reversal
        | Kind::Reinstatement
        | Kind::Fee
        | Kind::Share
        | Kind::ShareRefund => false,
    }
}
