use super::*;

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 15_000})))]
pub struct Debit {
    pub user_id: UserId,
    pub amount: Amount,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Debit {
    fn posting(&self, kind: Kind, from: Account, to: Account) -> Posting {
        Posting::new(kind, from, to, self.amount.get()).noted(&self.reference, &self.metadata)
    }
}

/// Pays revenue from a wallet, promotional credit first.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Charge(pub Debit);

impl Rule for Charge {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.0.user_id, self.0.currency);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        let (debit, amount) = (&self.0, self.0.amount.get());
        let wallet = book.wallet(&debit.user_id, debit.currency)?.active()?;
        wallet.can_spend(amount)?;

        let wallet = wallet.id;
        let id = book.spend(debit.posting(Kind::Charge, wallet, Account::REVENUE));
        Ok(Receipt::Payment(PaymentReceipt::new(book, id, wallet, amount)))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.0.currency)
    }
}

/// Pays cash out of a wallet.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Withdraw(pub Debit);

impl Rule for Withdraw {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.0.user_id, self.0.currency);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        let (debit, amount) = (&self.0, self.0.amount.get());
        let wallet = book.wallet(&debit.user_id, debit.currency)?.active()?;
        wallet.can_spend_cash(amount)?;

        let wallet = wallet.id;
        let id = book.post(debit.posting(Kind::Withdraw, wallet, Account::PAYOUTS));
        Ok(Receipt::Payment(PaymentReceipt::new(book, id, wallet, amount)))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.0.currency)
    }
}
