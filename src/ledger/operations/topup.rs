use super::*;
use crate::limits::CREDITS_PER_WALLET;

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 50_000})))]
pub struct Topup {
    pub user_id: UserId,
    pub amount: Amount,
    /// Makes the money promotional: it is spent first, never leaves as cash, and lapses at this time.
    pub expires_at: Option<Timestamp>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Topup {
    pub fn new(user_id: UserId, amount: Amount, currency: Option<Currency>) -> Self {
        Self { user_id, amount, expires_at: None, currency, reference: None, metadata: None }
    }
}

impl Rule for Topup {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.currency(self.currency);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        if self.expires_at.is_some_and(|expiry| expiry <= book.now) {
            return Err(Refusal::invalid("expires_at", "must be in the future"));
        }
        let name = book.wallet_name(&self.user_id, self.currency);
        let wallet = match book.wallets.named(&name) {
            Some(wallet) => {
                wallet.active()?.can_receive(amount)?;
                if self.expires_at.is_some()
                    && book.credits_of(wallet.id).count() >= CREDITS_PER_WALLET
                {
                    return Err(Refusal::TooManyCredits);
                }
                wallet.id
            }
            None => book.open_wallet(name)?,
        };

        let mut posting = Posting::new(Kind::Topup, Account::FUNDING, wallet, amount);
        if let Some(expires_at) = self.expires_at {
            // A credit is named after the top-up that gave it.
            let credit = TransactionId(book.next_id);
            posting.from = Account::PROMOTIONS;
            posting.portions = Portions(vec![Portion { credit, amount, expires_at }]);
            book.add_credit(wallet, &posting.portions);
        }
        let id = book.post(posting.noted(&self.reference, &self.metadata));
        let receipt = PaymentReceipt::new(book, id, wallet, amount);
        Ok(Receipt::Payment(PaymentReceipt { expires_at: self.expires_at, ..receipt }))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}
