use serde::Serialize;

use super::{CurrencyField, Rule};
use crate::ledger::{
    Account, Book, Currency, Kind, Label, Needs, PaymentReceipt, Posting, Receipt, Refusal,
    SignedAmount, UserId,
};

/// Gives a wallet the balance that it had in another system, which may be zero or a debt.
#[derive(Clone, Debug, Serialize)]
pub struct OpeningBalance {
    pub user_id: UserId,
    pub balance: SignedAmount,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
}

impl Rule for OpeningBalance {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.currency(self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let balance = self.balance.get();
        let name = book.wallet_name(&self.user_id, self.currency);
        let id = match book.wallets.find(&name) {
            Some(wallet) => {
                // The money is the user's already, so no control of the wallet's stops it.
                wallet.can_count(balance)?;
                wallet.can_owe(-balance)?;
                wallet.id
            }
            None => book.open_wallet(name)?,
        };

        let wallet = book.account(id);
        let posting = match balance {
            0 => return Ok(Receipt::Wallet(wallet.into())),
            1.. => Posting::into_wallet(Kind::Opening, Account::FUNDING, wallet, balance),
            ..0 => Posting::out_of_wallet(Kind::Opening, wallet, Account::FUNDING, -balance),
        };
        let transaction = book.post(posting.noted(&self.reference, &None));
        let wallet = book.account_mut(id);
        wallet.debt = wallet.shortfall();
        Ok(Receipt::Payment(PaymentReceipt::new(book, transaction, id, balance.abs())))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
