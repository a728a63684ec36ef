use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule};
use crate::ledger::{
    Account, Amount, Book, Currency, Kind, Label, Metadata, Needs, PaymentReceipt, Portion,
    Portions, Posting, Receipt, Refusal, Source, Timestamp, TransactionId, UserId,
};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// `false` refuses a user who has no wallet, so that a mistyped id opens none.
    #[serde(default = "opens_by_default", skip_serializing_if = "is_default")]
    #[schema(default = true)]
    pub open_wallet: bool,
    /// The source if none is sent. Unlike `source`, it is no part of the fingerprint.
    #[serde(skip)]
    pub usual_source: Option<Source>,
}

fn opens_by_default() -> bool {
    true
}

fn is_default(open_wallet: &bool) -> bool {
    *open_wallet == opens_by_default()
}

impl Topup {
    pub fn new(user_id: UserId, amount: Amount, currency: Option<Currency>) -> Self {
        Self {
            user_id,
            amount,
            expires_at: None,
            currency,
            reference: None,
            metadata: None,
            source: None,
            open_wallet: opens_by_default(),
            usual_source: None,
        }
    }
}

impl Offered for Topup {
    const SUMMARY: &str = "Credit a wallet, creating it if need be";
    const REFUSALS: &[&str] = &[
        "wallet_not_found",
        "wallet_frozen",
        "balance_limit_exceeded",
        "too_many_credits",
        "wallet_closed",
        "period_limit_exceeded",
        "key_limit_exceeded",
    ];
}

impl Rule for Topup {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.currency(self.currency);
        if self.expires_at.is_some() {
            needs.count_holds(&self.user_id, self.currency);
        }
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        if self.expires_at.is_some_and(|expiry| expiry <= book.calendar_now) {
            return Err(Refusal::invalid("expires_at", "must be in the future"));
        }
        let name = book.wallet_name(&self.user_id, self.currency);
        let currency = name.1;
        book.key_may_move(amount, currency)?;
        let wallet = match book.wallets.find(&name) {
            Some(wallet) => {
                book.can_receive(wallet, amount)?;
                if self.expires_at.is_some() {
                    book.has_room_for_credit(wallet.id)?;
                }
                wallet.id
            }
            None if self.open_wallet => book.open_wallet_for(name, amount)?,
            None => return Err(Refusal::wallet_not_found(name)),
        };

        let mut posting =
            Posting::into_wallet(Kind::Topup, Account::FUNDING, book.account(wallet), amount);
        posting.source = self.source.clone().or_else(|| self.usual_source.clone());
        if let Some(expires_at) = self.expires_at {
            // A credit is named after the top-up that gave it.
            let credit = TransactionId(book.next_id);
            posting.from = Account::PROMOTIONS;
            posting.portions = Portions(vec![Portion { credit, amount, expires_at }]);
            book.add_credit(wallet, &posting.portions);
        }
        book.count_for_key(amount, currency);
        let id = book.post(posting.noted(&self.reference, &self.metadata));
        let receipt = PaymentReceipt::new(book, id, wallet, amount);
        Ok(Receipt::Payment(PaymentReceipt { expires_at: self.expires_at, ..receipt }))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}
