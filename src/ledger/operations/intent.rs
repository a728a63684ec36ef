use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Rule};
use crate::{
    ledger::{
        Amount, AmountOrZero, Book, Currency, Intent, IntentId, IntentView, Label, Metadata, Needs,
        Receipt, Refusal, UserId,
    },
    limits::MAX_AMOUNT,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 50_000})))]
pub struct CreateIntent {
    /// Drawn by the server, and so no part of the request's meaning.
    #[serde(skip)]
    pub id: IntentId,
    pub user_id: UserId,
    pub amount: Amount,
    pub currency: Option<Currency>,
    /// Goes on the top-up, which otherwise has the intent's id as its reference.
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// The customer pays `amount + fee`. The wallet gets `amount`, and revenue the fee.
    #[serde(skip_serializing_if = "is_free")]
    pub fee: Option<AmountOrZero>,
}

fn is_free(fee: &Option<AmountOrZero>) -> bool {
    fee.is_none_or(|fee| fee.get() == 0)
}

impl Rule for CreateIntent {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.currency(self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let (name, amount) = (book.wallet_name(&self.user_id, self.currency), self.amount.get());
        if name.1.standard_decimals().is_none() {
            return Err(Refusal::invalid("currency", "a gateway pays only in ISO 4217 currencies"));
        }
        let fee = self.fee.map(AmountOrZero::get).filter(|fee| *fee > 0);
        if amount + fee.unwrap_or(0) > MAX_AMOUNT {
            let reason = format!("together with the amount, must be at most {MAX_AMOUNT}");
            return Err(Refusal::invalid("fee", reason));
        }
        let wallet_id = match book.wallets.find(&name) {
            // Better refused now than after the customer has paid.
            Some(wallet) => book.can_receive(wallet, amount).map(|()| wallet.id)?,
            None => book.open_wallet_for(name, amount)?,
        };

        let intent = Intent {
            id: self.id,
            wallet_id,
            amount,
            fee,
            reference: self.reference.clone(),
            metadata: self.metadata.clone(),
            // Polling and the list of intents go by the system's clock.
            created_at: book.calendar_now,
        };
        let view = IntentView::new(&intent, book.account(wallet_id), None);
        book.inbox.intents.put(self.id, intent);
        Ok(Receipt::Intent(view))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
