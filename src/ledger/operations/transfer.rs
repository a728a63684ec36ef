use super::*;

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

impl Rule for Transfer {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.from_user_id, self.currency);
        needs.wallet(&self.to_user_id, self.currency);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        if self.from_user_id == self.to_user_id {
            return Err(Refusal::invalid("to_user_id", "must differ from from_user_id"));
        }
        let amount = self.amount.get();
        let from = book.wallet(&self.from_user_id, self.currency)?.active()?;
        let to = book.wallet(&self.to_user_id, self.currency)?.active()?;
        from.can_spend_cash(amount)?;
        to.can_receive(amount)?;

        let (from, to) = (from.id, to.id);
        let id = book.post(
            Posting::new(Kind::Transfer, from, to, amount).noted(&self.reference, &self.metadata),
        );
        Ok(Receipt::Payment(PaymentReceipt {
            from_user_id: Some(self.from_user_id.clone()),
            to_user_id: Some(self.to_user_id.clone()),
            ..PaymentReceipt::new(book, id, from, amount)
        }))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}
