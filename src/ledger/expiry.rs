//! Ends holds and promotional credits whose time has come.

use super::{Account, Author, Book, Credit, HoldStatus, Kind, Portion, Portions, Posting};

const AUTHOR: &str = "expiry";

/// Runs before a batch's first operation, so no rule ever sees anything overdue, whether or not
/// the expiry worker has been by.
pub fn expire_due(book: &mut Book) {
    book.author = Author::system(AUTHOR);
    let overdue = book.holds.values().filter(|hold| hold.is_due(book.now));
    let mut holds: Vec<_> = overdue.map(|hold| hold.id).collect();
    holds.sort();
    for id in holds {
        book.free_hold(id, 0);
        book.close_hold(id, HoldStatus::Expired, None);
        book.warn_of_low_balances();
    }

    let overdue = book.credits.rows.values().filter(|it| it.expires_at <= book.calendar_now);
    let mut wallets: Vec<_> = overdue.map(|credit| credit.wallet_id).collect();
    wallets.sort();
    wallets.dedup();
    for wallet in wallets {
        lapse_credits(book, wallet);
        book.warn_of_low_balances();
    }
}

/// Journals the loss of each of the wallet's credits that is past its expiry.
pub(super) fn lapse_credits(book: &mut Book, wallet: Account) {
    let overdue = book.credits.of(wallet).take_while(|it| it.expires_at <= book.calendar_now);
    let overdue: Vec<Credit> = overdue.cloned().collect();
    for Credit { id, remaining, expires_at, .. } in overdue {
        let portions = Portions(vec![Portion { credit: id, amount: remaining, expires_at }]);
        book.remove_credit(wallet, &portions);
        let lapse = Posting {
            parent_id: Some(id.0),
            portions,
            ..Posting::out_of_wallet(
                Kind::Expiry,
                book.account(wallet),
                Account::PROMOTIONS,
                remaining,
            )
        };
        // Whoever happened to bring the credit back did not ask for it to lapse.
        book.on_behalf_of(Author::system(AUTHOR), |book| book.post(lapse));
    }
}
