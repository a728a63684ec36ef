use std::time::Duration;

use serde_json::json;

use super::*;
use crate::ledger::expiry::lapse_credits;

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

impl Rule for PlaceHold {
    fn needs(&self, needs: &mut Needs) {
        needs.wallet(&self.user_id, self.currency);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        let amount = self.amount.get();
        let wallet = book.wallet(&self.user_id, self.currency)?.active()?;
        wallet.can_spend(amount)?;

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
        book.account_mut(wallet_id).held += amount;
        announce(book, "created", &hold);
        let receipt = HoldReceipt::new(book, &hold);
        book.holds.put(hold.id, hold);
        Ok(Receipt::Hold(receipt))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"amount": 20_000})))]
pub struct Capture {
    pub hold_id: HoldId,
    /// The whole hold if left out. The rest is freed.
    pub amount: Option<Amount>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Rule for Capture {
    fn needs(&self, needs: &mut Needs) {
        needs.holds.push(self.hold_id);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        let hold = open_hold(book, self.hold_id)?;
        let wallet = book.account(hold.wallet_id).active()?;
        same_currency(self.currency, wallet.currency)?;
        let amount = self.amount.map_or(hold.amount, Amount::get);
        if amount > hold.amount {
            return Err(Refusal::CaptureExceedsHold(hold.amount));
        }

        let wallet = wallet.id;
        let payment = Posting {
            parent_id: Some(hold.id.0),
            portions: hold.portions.between(0, amount),
            reference: self.reference.clone().or_else(|| hold.reference.clone()),
            metadata: self.metadata.clone().or_else(|| hold.metadata.clone()),
            ..Posting::new(Kind::Capture, wallet, Account::REVENUE, amount)
        };
        let hold = close_hold(book, self.hold_id, HoldStatus::Captured, Some(payment));
        let id = hold.transaction_id.expect("a captured hold has its payment");
        let receipt = PaymentReceipt::new(book, id, wallet, amount);
        Ok(Receipt::Payment(PaymentReceipt { hold_id: Some(hold.id), ..receipt }))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({})))]
pub struct Release {
    pub hold_id: HoldId,
}

impl Rule for Release {
    fn needs(&self, needs: &mut Needs) {
        needs.holds.push(self.hold_id);
    }

    fn decide(&self, book: &mut Book, _: &Actor) -> Result<Receipt, Refusal> {
        open_hold(book, self.hold_id)?;

        let hold = close_hold(book, self.hold_id, HoldStatus::Released, None);
        Ok(Receipt::Hold(HoldReceipt::new(book, &hold)))
    }
}

fn open_hold(book: &Book, id: HoldId) -> Result<&Hold, Refusal> {
    match book.holds.get(&id) {
        None => Err(Refusal::HoldNotFound(id)),
        Some(hold) if hold.status != HoldStatus::Held => Err(Refusal::HoldClosed(id, hold.status)),
        Some(hold) => Ok(hold),
    }
}

/// Ends an open hold, posts its payment if there is one, and frees the rest.
pub(in crate::ledger) fn close_hold(
    book: &mut Book,
    id: HoldId,
    status: HoldStatus,
    payment: Option<Posting>,
) -> Hold {
    let mut hold = Hold { status, ..book.holds.edit(&id).clone() };
    let paid = payment.as_ref().map_or(0, |payment| payment.amount);
    book.account_mut(hold.wallet_id).held -= hold.amount;
    book.add_credit(hold.wallet_id, &hold.portions.between(paid, hold.amount));
    hold.transaction_id = payment.map(|payment| book.post(payment));
    book.account_mut(hold.wallet_id).repay_debt();
    lapse_credits(book, hold.wallet_id);
    announce(book, status.as_str(), &hold);
    book.holds.put(id, hold.clone());
    hold
}

fn announce(book: &mut Book, what: &str, hold: &Hold) {
    let wallet = book.account(hold.wallet_id);
    let data = json!({
        "hold_id": hold.id,
        "user_id": wallet.user_id,
        "currency": wallet.currency,
        "amount": hold.amount,
        "reference": hold.reference,
    });
    book.emit("hold", what, &data);
}
