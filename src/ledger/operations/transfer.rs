use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule, rule::refusals_of_payer};
use crate::ledger::{
    Amount, Book, Currency, Kind, Label, Metadata, Needs, PaymentReceipt, Posting, Receipt,
    Refusal, UserId,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"from_user_id": "user-42", "to_user_id": "user-7", "amount": 10_000})))]
pub struct Transfer {
    pub from_user_id: UserId,
    pub to_user_id: UserId,
    pub amount: Amount,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Offered for Transfer {
    const SUMMARY: &str = "Move cash from one wallet to another";
    const REFUSALS: &[&str] = refusals_of_payer!["balance_limit_exceeded"];
}

impl Rule for Transfer {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.from_user_id, self.currency);
        needs.wallet(&self.to_user_id, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        if self.from_user_id == self.to_user_id {
            return Err(Refusal::invalid("to_user_id", "must differ from from_user_id"));
        }
        let amount = self.amount.get();
        let from = book.wallet(&self.from_user_id, self.currency)?.active()?;
        let to = book.wallet(&self.to_user_id, self.currency)?.active()?;
        book.can_pay_cash(from, amount)?;
        book.can_receive(to, amount)?;

        let posting = Posting::out_of_wallet(Kind::Transfer, from, to.id, amount);
        let from = from.id;
        let id = book.post(posting.noted(&self.reference, &self.metadata));
        Ok(Receipt::Payment(PaymentReceipt {
            from_user_id: Some(self.from_user_id.clone()),
            to_user_id: Some(self.to_user_id.clone()),
            ..PaymentReceipt::new(book, id, from, amount)
        }))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
