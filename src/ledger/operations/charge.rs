use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule, rule::refusals_of_payer};
use crate::ledger::{
    Account, Amount, Book, Currency, Kind, Label, Metadata, Needs, Payee, Payees, PaymentReceipt,
    Posting, Receipt, Refusal, UserId,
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
    /// Pays these wallets, in cash. What is not assigned goes to revenue.
    #[serde(default, skip_serializing_if = "Payees::is_empty")]
    #[schema(value_type = Option<Vec<Payee>>, max_items = 100)]
    pub payees: Payees,
}

impl Offered for Charge {
    const SUMMARY: &str = "Pay revenue or payees from a wallet, promotional credit first";
    const REFUSALS: &[&str] = refusals_of_payer!["balance_limit_exceeded"];
}

impl Rule for Charge {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.payees(&self.payees, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        let wallet = book.wallet(&self.user_id, self.currency)?;
        book.can_pay(wallet, amount)?;
        let shares = book.approve_shares(wallet, amount, &self.payees)?;

        let payment = Posting::out_of_wallet(Kind::Charge, wallet, Account::REVENUE, amount);
        let wallet = wallet.id;
        let id = book.pay(payment.noted(&self.reference, &self.metadata), &shares);
        Ok(Receipt::Payment(
            PaymentReceipt::new(book, id, wallet, amount).with_shares(book, &shares),
        ))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
