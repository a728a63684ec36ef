use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    CurrencyField, Offered, Rule,
    rule::{refusals_of_payer, same_currency},
};
use crate::ledger::{
    Account, Amount, Book, Currency, Gist, Hold, HoldId, HoldLink, HoldReceipt, HoldSeconds,
    HoldStatus, KeyName, Kind, Label, Metadata, Needs, Payee, Payees, PaymentReceipt, Posting,
    Receipt, Refusal, UserId,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "amount": 20_000, "expires_in": 900})))]
pub struct PlaceHold {
    pub user_id: UserId,
    pub amount: Amount,
    /// Seven days if left out.
    #[serde(default)]
    pub expires_in: HoldSeconds,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Offered for PlaceHold {
    const SUMMARY: &str = "Reserve money in a wallet";
    const REFUSALS: &[&str] = refusals_of_payer!["too_many_holds"];
}

impl Rule for PlaceHold {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
        needs.count_holds(&self.user_id, self.currency);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        let wallet = book.wallet(&self.user_id, self.currency)?;
        book.can_pay(wallet, amount)?;
        book.has_room_for_hold(wallet.id)?;

        let wallet_id = wallet.id;
        let hold = Hold {
            id: HoldId(book.take_id()),
            wallet_id,
            amount,
            portions: book.draw_credit(wallet_id, amount),
            reference: self.reference.clone(),
            metadata: self.metadata.clone(),
            created_at: book.now,
            expires_at: book.now + Duration::from_secs(self.expires_in.get().unsigned_abs()),
            status: HoldStatus::Held,
            transaction_id: None,
        };
        book.add_hold(hold.clone());
        Ok(Receipt::Hold(HoldReceipt::new(book, &hold)))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"amount": 20_000})))]
pub struct Capture {
    pub hold_id: HoldLink,
    /// The whole hold if left out. The rest is freed.
    pub amount: Option<Amount>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// Pays these wallets, in cash. What is not assigned goes to revenue.
    #[serde(default, skip_serializing_if = "Payees::is_empty")]
    #[schema(value_type = Option<Vec<Payee>>, max_items = 100)]
    pub payees: Payees,
}

impl Offered for Capture {
    const SUMMARY: &str = "Pay revenue or payees from a hold, and free the rest of it";
    const REFUSALS: &[&str] = &[
        "hold_not_found",
        "hold_closed",
        "hold_expired",
        "wallet_frozen",
        "currency_mismatch",
        "capture_exceeds_hold",
        "wallet_closed",
        "wallet_blocked",
        "period_limit_exceeded",
        "wallet_not_found",
        "balance_limit_exceeded",
    ];
}

impl Rule for Capture {
    fn needs(&self, needs: &mut Needs) {
        needs.holds.extend(self.hold_id.id());
        needs.users.extend(self.payees.0.iter().map(|payee| payee.user_id.clone()));
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let hold = book.open_hold(&self.hold_id)?;
        // Its funds and limits were judged when the hold was placed.
        let wallet = book.account(hold.wallet_id).unblocked()?;
        same_currency(self.currency, wallet.currency)?;
        let amount = self.amount.map_or(hold.amount, Amount::get);
        if amount > hold.amount {
            return Err(Refusal::CaptureExceedsHold {
                held: hold.amount,
                currency: wallet.currency,
            });
        }
        let shares = book.approve_shares(wallet, amount, &self.payees)?;

        let payment = Posting {
            parent_id: Some(hold.id.0),
            portions: hold.portions.between(0, amount),
            reference: self.reference.clone().or_else(|| hold.reference.clone()),
            metadata: self.metadata.clone().or_else(|| hold.metadata.clone()),
            ..Posting::out_of_wallet(Kind::Capture, wallet, Account::REVENUE, amount)
        };
        let (hold_id, wallet) = (hold.id, wallet.id);
        book.free_hold(hold_id, amount);
        let id = book.post_with_shares(payment, &shares);
        book.close_hold(hold_id, HoldStatus::Captured, Some(id));
        let receipt = PaymentReceipt::new(book, id, wallet, amount).with_shares(book, &shares);
        Ok(Receipt::Payment(PaymentReceipt { hold_id: Some(hold_id), ..receipt }))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Checks(&mut self.currency))
    }

    fn linked_key(&self) -> Option<&KeyName> {
        self.hold_id.key()
    }

    fn follow_link(&mut self, made: &Gist) {
        if let Some(id) = made.hold_id {
            self.hold_id = HoldLink::Id(id);
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({})))]
pub struct Release {
    pub hold_id: HoldLink,
}

impl Offered for Release {
    const SUMMARY: &str = "Free all of a hold";
    const REFUSALS: &[&str] = &["hold_not_found", "hold_closed", "hold_expired"];
}

impl Rule for Release {
    fn needs(&self, needs: &mut Needs) {
        needs.holds.extend(self.hold_id.id());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let id = book.open_hold(&self.hold_id)?.id;

        book.free_hold(id, 0);
        let hold = book.close_hold(id, HoldStatus::Released, None);
        Ok(Receipt::Hold(HoldReceipt::new(book, &hold)))
    }

    fn linked_key(&self) -> Option<&KeyName> {
        self.hold_id.key()
    }

    fn follow_link(&mut self, made: &Gist) {
        if let Some(id) = made.hold_id {
            self.hold_id = HoldLink::Id(id);
        }
    }
}
