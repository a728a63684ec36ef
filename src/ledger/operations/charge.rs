use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule};
use crate::ledger::{
    Account, Amount, Book, Currency, Kind, Label, Metadata, Needs, PaymentReceipt, Posting,
    Receipt, Refusal, UserId,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 15_000})))]
pub struct Charge {
    pub user_id: UserId,
    pub amount: Amount,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Offered for Charge {
    const SUMMARY: &str = "Pay revenue from a wallet, promotional credit first";
    const REFUSALS: &[&str] = &["wallet_not_found", "wallet_frozen", "insufficient_funds"];
}

impl Rule for Charge {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        let wallet = book.wallet(&self.user_id, self.currency)?.active()?;
        wallet.can_spend(amount)?;

        let posting = Posting::out_of_wallet(Kind::Charge, wallet, Account::REVENUE, amount);
        let wallet = wallet.id;
        let id = book.spend(posting.noted(&self.reference, &self.metadata));
        Ok(Receipt::Payment(PaymentReceipt::new(book, id, wallet, amount)))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
