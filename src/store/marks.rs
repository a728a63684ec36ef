//! Signposts in each wallet's chain of entries, so that a search by time or kind can skip along it.

use super::sql::record;
use crate::ledger::{Account, Book, Kind, Timestamp, TransactionId, Wallet};

/// A wallet gets a [`Mark`] at every this many entries.
pub const ENTRIES_PER_MARK: i64 = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub wallet_id: Account,
    pub transaction_id: TransactionId,
    pub at: Timestamp,
    /// The kinds of the entries after the previous mark, up to this one.
    pub kinds: i64,
}

record!(Mark, "wallet_marks", key: [wallet_id, transaction_id], fixed: [at, kinds], changing: []);

/// These bits are stored, so a kind keeps its number for ever.
pub fn kind_bit(kind: Kind) -> i64 {
    let number = match kind {
        Kind::Topup => 0,
        Kind::Charge => 1,
        Kind::Withdraw => 2,
        Kind::Transfer => 3,
        Kind::Refund => 4,
        Kind::Capture => 5,
        Kind::Order => 6,
        Kind::Expiry => 7,
        Kind::Reversal => 8,
        Kind::Reinstatement => 9,
        Kind::Opening => 10,
        Kind::Fee => 11,
        Kind::Share => 12,
        Kind::ShareRefund => 13,
    };
    1 << number
}

/// Counts one entry of a wallet. If a mark is due at it, returns the kinds for that mark.
pub fn count_entry(wallet: &mut Wallet, kind: Kind) -> Option<i64> {
    wallet.entries += 1;
    wallet.unmarked_kinds |= kind_bit(kind);
    if wallet.entries % ENTRIES_PER_MARK != 0 {
        return None;
    }
    Some(std::mem::take(&mut wallet.unmarked_kinds))
}

/// Counts each entry that a batch has made, and returns the marks that fall among them.
pub fn count_entries(book: &mut Book) -> Vec<Mark> {
    let mut marks = Vec::new();
    for movement in book.journal.iter() {
        for wallet_id in [movement.from_account, movement.to_account] {
            if wallet_id.is_wallet()
                && let Some(kinds) = count_entry(book.wallets.rows.edit(&wallet_id), movement.kind)
            {
                marks.push(Mark { wallet_id, transaction_id: movement.id, at: movement.at, kinds });
            }
        }
    }
    marks
}
