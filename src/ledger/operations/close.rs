use serde::Serialize;

use super::{CurrencyField, Precondition, Rule, controls::set_controls};
use crate::ledger::{Book, Currency, Needs, Receipt, Refusal, UserId, Wallet};

/// Closes an empty wallet to every movement, or opens it again. Its history stays.
#[derive(Clone, Debug, Serialize)]
pub struct SetClosed {
    pub user_id: UserId,
    pub currency: Option<Currency>,
    pub closed: bool,
    pub precondition: Precondition,
}

impl Rule for SetClosed {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let wallet = book.wallet(&self.user_id, self.currency)?.clone();
        self.precondition.check_wallet(Some(&wallet))?;
        let Wallet { id, balance, held, currency, .. } = wallet;
        if self.closed && (balance != 0 || held != 0) {
            return Err(Refusal::WalletNotEmpty { balance, held, currency });
        }

        set_controls(book, Wallet { closed: self.closed, ..wallet });
        Ok(Receipt::Wallet(book.account(id).into()))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
