//! Ends holds and promotional credits whose time has come.

use super::{operations::close_hold, *};

/// Runs before a batch's first operation, so no rule ever sees anything overdue, whether or not
/// the expiry worker has been by.
pub fn expire_due(book: &mut Book) {
    let now = book.now;
    let mut holds: Vec<_> =
        book.holds.values().filter(|hold| hold.is_due(now)).map(|hold| hold.id).collect();
    holds.sort();
    for id in holds {
        close_hold(book, id, HoldStatus::Expired, None);
    }

    let overdue = book.credits.values().filter(|credit| credit.expires_at <= now);
    let mut wallets: Vec<_> = overdue.map(|credit| credit.wallet_id).collect();
    wallets.sort();
    wallets.dedup();
    for wallet in wallets {
        lapse_credits(book, wallet);
    }
}

/// Journals the loss of each of the wallet's credits that is past its expiry.
pub(super) fn lapse_credits(book: &mut Book, wallet: Account) {
    let overdue = book.credits_of(wallet).take_while(|credit| credit.expires_at <= book.now);
    let whole = |credit: &Credit| Portion {
        credit: credit.id,
        amount: credit.remaining,
        expires_at: credit.expires_at,
    };
    for portion in overdue.map(whole).collect::<Vec<_>>() {
        let portions = Portions(vec![portion]);
        book.remove_credit(wallet, &portions);
        let posting = Posting::new(Kind::Expiry, wallet, Account::PROMOTIONS, portion.amount);
        book.post(Posting { parent_id: Some(portion.credit.0), portions, ..posting });
    }
}
