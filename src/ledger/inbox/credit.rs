//! Whether a payment may be credited, and its credit.

use super::case::{Case, Credited, Obstacle};
use crate::ledger::{
    Account, Caution, Claim, Intent, IntentId, Kind, Notification, Payment, Posting, Reason,
    TransactionId,
};

/// How a payment is shared out.
pub struct Terms {
    pub intent: Intent,
    /// What an admin gives the wallet, in place of the intent's amount.
    pub applied_amount: Option<i64>,
    pub fee: Option<i64>,
}

impl Case<'_> {
    /// The terms of a payment that needs no admin.
    pub fn terms_of(&self, fact: &Notification) -> Result<Terms, Obstacle> {
        let intent = self.intent_of(fact, None)?;
        // A file may know the payment by another id, so its notification can come under that.
        if fact.is_from_file() {
            self.is_first_payment(fact, &intent)?;
        }
        self.needs_no_person(fact)?;
        let (paid, due) = (self.units(fact, &intent)?, intent.amount + intent.fee.unwrap_or(0));
        if paid != due {
            let detail = format!("The gateway states {paid}, and the intent is for {due}.");
            return Err((Reason::AmountMismatch, detail));
        }
        self.is_first_payment(fact, &intent)?;
        // A payment that is refused here waits, and is asked about again until it passes.
        if let Err(refusal) =
            self.book.can_receive(self.book.account(intent.wallet_id), intent.amount)
        {
            return Err((Reason::of_wallet(&refusal), refusal.to_string()));
        }
        Ok(Terms { applied_amount: None, fee: intent.fee, intent })
    }

    /// The intent that an admin has chosen, or else the one that the fact names.
    pub fn intent_of(
        &self,
        fact: &Notification,
        chosen: Option<IntentId>,
    ) -> Result<Intent, Obstacle> {
        let Some(name) = chosen.map(Into::into).or_else(|| fact.intent_id.clone()) else {
            let detail =
                "It names no intent. It is applied if another notification of this payment does.";
            return Err((Reason::NoIntent, detail.into()));
        };
        let intent = chosen.or(fact.intent()).and_then(|id| self.intent(id));
        intent.ok_or_else(|| (Reason::UnknownIntent, format!("There is no top-up intent {name}.")))
    }

    fn needs_no_person(&self, fact: &Notification) -> Result<(), Obstacle> {
        let (reason, detail) = match fact.caution {
            None => return Ok(()),
            Some(Caution::UnsignedId) if !self.is_contested(fact) => return Ok(()),
            Some(Caution::UnsignedId | Caution::ContestedId) => (
                Reason::UnverifiedOrder,
                "Midtrans confirms this payment, but not that it is this order's.",
            ),
            Some(Caution::ConnectedAccount) => (
                Reason::ConnectedAccount,
                "This was paid to a connected Stripe account, and not to your own.",
            ),
            Some(Caution::FromFile) => {
                (Reason::FoundInFile, "A report file shows this payment, and no notification does.")
            }
            Some(Caution::Unrecognized | Caution::NoPaymentId) => {
                (Reason::Unrecognized, "It comes from a message that sekali does not read.")
            }
        };
        Err((reason, detail.into()))
    }

    /// An order's signature vouches for one unsigned id, and never for one that another order has named.
    fn is_contested(&self, fact: &Notification) -> bool {
        let awaits_another = |doubt: &Notification| {
            let mut hints = doubt.hints.iter().flat_map(|hints| &hints.0);
            hints.any(|hint| {
                let other = hint.transaction_id.as_ref().filter(|id| **id != fact.payment_id);
                hint.claims_success && other.is_some()
            })
        };
        self.facts().any(|other| {
            match (other.has_order_of(fact), other.shares_payment_with(fact)) {
                (true, false) if other.id < fact.id => {
                    other.caution == Some(Caution::UnsignedId) || awaits_another(other)
                }
                (false, true) => true,
                _ => false,
            }
        })
    }

    /// A second payment of an intent may be the first under another id, so a person must decide.
    pub fn is_first_payment(&self, fact: &Notification, intent: &Intent) -> Result<(), Obstacle> {
        let voided = |payment: &Payment| {
            self.facts().any(|it| {
                it.claim == Claim::Voided && it.transaction_id == Some(payment.transaction_id)
            })
        };
        let mut payments = self.facts().filter_map(|it| self.payment_of(it));
        if let Some(first) = payments.find(|it| it.intent_id == intent.id && !voided(it)) {
            let detail =
                format!("The intent was already paid by {} {}.", first.gateway, first.payment_id);
            return Err((Reason::IntentAlreadyPaid, detail));
        }
        // Whoever dismissed this payment may have credited it by hand.
        let dismissed = self.facts().filter(|it| it.is_dismissed_by_admin()).find(|it| {
            let same_order = it.has_order_of(fact);
            match it.claim {
                Claim::Paid => {
                    (same_order || it.intent_id.is_none()) && it.shares_payment_with(fact)
                }
                Claim::Unconfirmed => same_order,
                _ => false,
            }
        });
        match dismissed {
            Some(it) => {
                Err((Reason::PaymentDismissed, format!("This payment was dismissed as {}.", it.id)))
            }
            None => Ok(()),
        }
    }

    /// A further notification of a credited payment must tell the same story as the first.
    pub fn agrees_with(&self, fact: &Notification, credited: &Credited) -> Result<(), Obstacle> {
        let Credited { intent, by, .. } = credited;
        let is_same_order = fact.intent() == Some(intent.id) || fact.has_order_of(by);
        if fact.intent_id.is_some() && !is_same_order {
            let detail = format!("This payment was already credited to {}.", intent.id);
            return Err((Reason::IntentMismatch, detail));
        }
        let (now, before) = (self.amount(fact, intent)?, self.amount(by, intent)?);
        if now != before {
            let currency = self.currency_of(intent);
            let detail = format!(
                "The gateway states {now} {currency}, and had stated {before} {currency} for this payment."
            );
            return Err((Reason::AmountMismatch, detail));
        }
        Ok(())
    }

    pub fn credit(&mut self, fact: &Notification, terms: Terms) -> TransactionId {
        let Terms { intent, applied_amount, fee } = terms;
        let wallet = self.book.account(intent.wallet_id);
        let (amount, currency) = (applied_amount.unwrap_or(intent.amount), wallet.currency);
        let top_up = Posting::into_wallet(Kind::Topup, Account::FUNDING, wallet, amount);
        let top_up = self.post(top_up, fact, &intent);
        if let Some(fee) = fee {
            let fee = Posting::new(Kind::Fee, Account::FUNDING, Account::REVENUE, fee, currency);
            self.post(Posting { parent_id: Some(top_up.0), ..fee }, fact, &intent);
        }

        let payment = Payment {
            transaction_id: top_up,
            gateway: fact.gateway,
            payment_id: fact.payment_id.clone(),
            intent_id: intent.id,
            applied_amount,
            fee,
            reversed: 0,
        };
        self.record("paid", payment, &intent);
        top_up
    }
}
