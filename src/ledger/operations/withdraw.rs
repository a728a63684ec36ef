use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule, rule::refusals_of_payer};
use crate::ledger::{
    Account, Amount, Book, Currency, Kind, Label, Metadata, Needs, PaymentReceipt, Posting,
    Receipt, Refusal, UserId,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 15_000})))]
pub struct Withdraw {
    pub user_id: UserId,
    pub amount: Amount,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Offered for Withdraw {
    const SUMMARY: &str = "Pay cash out of a wallet";
    const REFUSALS: &[&str] = refusals_of_payer![];
}

impl Rule for Withdraw {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        let wallet = book.wallet(&self.user_id, self.currency)?;
        book.can_pay_cash(wallet, amount)?;

        let posting = Posting::out_of_wallet(Kind::Withdraw, wallet, Account::PAYOUTS, amount);
        let wallet = wallet.id;
        let id = book.post(posting.noted(&self.reference, &self.metadata));
        Ok(Receipt::Payment(PaymentReceipt::new(book, id, wallet, amount)))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
