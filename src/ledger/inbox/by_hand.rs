//! An admin's credit of a held payment, or word on which payment a held refund is of.

use super::{
    case::{Case, Credited, Obstacle},
    credit::Terms,
};
use crate::ledger::{
    Book, Caution, Claim, Gateway, IntentId, Notification, NotificationId, NotificationStatus,
    Reason, Refusal,
};

/// What an admin asks for. Each part has a default.
#[derive(Clone, Copy)]
pub struct Choice {
    pub intent_id: Option<IntentId>,
    pub amount: Option<i64>,
}

/// Credits the payment, and then applies whatever waited for it. Doing so again changes nothing.
pub fn apply_by_hand(
    book: &mut Book,
    id: NotificationId,
    choice: Choice,
    sandbox: bool,
) -> Result<(), Refusal> {
    let held = book.inbox.notification(id)?.clone();
    let mut names = held.names();
    names.extend(held.alias.clone());
    names.extend(choice.intent_id.map(Into::into));
    let mut case = Case::around(book, names, sandbox);

    let paid = match held.claim {
        Claim::Paid => held.clone(),
        Claim::Unrecognized if held.caution == Some(Caution::NoPaymentId) => {
            let detail = "This message does not name its payment, so a refund could not find it. \
                Apply the payment's own notification, and dismiss this one.";
            return Err(Refusal::NotApplicable { reason: held.reason, detail: detail.into() });
        }
        Claim::Unrecognized => Notification {
            claim: Claim::Paid,
            caution: Some(Caution::Unrecognized),
            ..held.clone()
        },
        Claim::Unconfirmed => {
            let detail = "Only a payment can be applied, and this notification confirms none.";
            return Err(Refusal::NotApplicable { reason: held.reason, detail: detail.into() });
        }
        _ => return case.apply_reversal(&held, choice),
    };
    match held.status {
        NotificationStatus::Unapplied => {}
        NotificationStatus::Applied if case.was_applied_as(&paid, choice) => return Ok(()),
        notification_status => {
            return Err(Refusal::NotificationClosed { notification_id: id, notification_status });
        }
    }
    let terms = case.chosen_terms(&paid, choice)?;

    let paid_id = case.add(&paid);
    let top_up = case.credit(&paid, terms);
    case.book.mark_applied(paid_id, Some(top_up));
    case.book.mark_applied(id, Some(top_up));
    case.settle();
    Ok(())
}

fn not_applicable((reason, detail): Obstacle) -> Refusal {
    let advice = match reason {
        Reason::IntentAlreadyPaid => " To credit this payment too, apply it to a new intent.",
        Reason::NoIntent | Reason::UnknownIntent => " Give the intent_id that it pays.",
        _ => "",
    };
    Refusal::NotApplicable { reason: Some(reason), detail: detail + advice }
}

impl Case<'_> {
    /// Takes back a refund that only a file shows, or that names its payment by an id of its own.
    fn apply_reversal(mut self, held: &Notification, choice: Choice) -> Result<(), Refusal> {
        let refuse =
            |detail: &str| Refusal::NotApplicable { reason: held.reason, detail: detail.into() };
        if choice.amount.is_some() {
            return Err(refuse("A refund is applied as it is stated, so leave amount out."));
        }
        let credited = self.credit_of(held);
        let is_chosen = |it: &Credited| choice.intent_id.is_none_or(|id| id == it.intent.id);
        match held.status {
            NotificationStatus::Unapplied => {}
            NotificationStatus::Applied if credited.as_ref().is_some_and(is_chosen) => {
                return Ok(());
            }
            notification_status => {
                let notification_id = held.id;
                return Err(Refusal::NotificationClosed { notification_id, notification_status });
            }
        }
        self.is_in_our_mode(held).map_err(not_applicable)?;

        let chosen = choice.intent_id.and_then(|id| self.latest_credit(id, held.gateway));
        match (credited, chosen) {
            (Some(credited), _) if is_chosen(&credited) => {
                let top_up = self.reverse(held, credited).map_err(not_applicable)?;
                self.book.mark_applied(held.id, Some(top_up));
            }
            (None, Some(Credited { payment, intent, by })) if !held.is_from_file() => {
                // The payment is stated once more under the refund's id, so that its other refunds follow.
                let renamed = Notification {
                    payment_id: held.payment_id.clone(),
                    alias: Some(payment.payment_id),
                    intent_id: Some(intent.id.into()),
                    ..by
                };
                let id = self.add(&renamed);
                self.book.mark_applied(id, Some(payment.transaction_id));
            }
            _ => {
                return Err(refuse(
                    "This refund's payment is not credited under its id. If this gateway's payment \
                    was credited under another id, give its intent_id.",
                ));
            }
        }
        self.settle();
        Ok(())
    }

    /// An earlier payment of the intent was voided, so the latest is the one that stands.
    fn latest_credit(&self, intent: IntentId, gateway: Gateway) -> Option<Credited> {
        let paid = self.facts().filter(|it| it.claim == Claim::Paid && it.gateway == gateway);
        let of_intent =
            paid.filter(|it| self.payment_of(it).is_some_and(|it| it.intent_id == intent));
        self.credit_of(of_intent.max_by_key(|it| it.transaction_id)?)
    }

    /// A later file can show that some of a held payment has gone back, and not how much.
    fn has_uncounted_refund(&self, paid: &Notification) -> bool {
        let held = self.facts().filter(|it| it.status == NotificationStatus::Unapplied);
        held.filter(|it| it.is_from_file() && it.is_reversal())
            .any(|it| it.amount.is_none() && it.shares_payment_with(paid))
    }

    fn was_applied_as(&self, paid: &Notification, choice: Choice) -> bool {
        self.credit_of(paid).is_some_and(|it| {
            choice.intent_id.is_none_or(|id| id == it.intent.id)
                && choice.amount.is_none_or(|amount| amount == it.payment.credited(&it.intent))
        })
    }

    /// The wallet comes first. The fee is paid from what is left, and any rest, such as tax, is not sekali's.
    fn chosen_terms(&self, fact: &Notification, choice: Choice) -> Result<Terms, Refusal> {
        self.is_in_our_mode(fact).map_err(not_applicable)?;
        if let Some(credited) = self.credit_of(fact) {
            let detail = format!("This payment was already credited to {}.", credited.intent.id);
            return Err(not_applicable((Reason::IntentMismatch, detail)));
        }
        let intent = self.intent_of(fact, choice.intent_id).map_err(not_applicable)?;
        self.is_first_payment(fact, &intent).map_err(not_applicable)?;
        if fact.is_from_file() && self.has_uncounted_refund(fact) {
            let detail = "A report file shows that some of this payment has gone back. Have the \
                gateway resend its notifications, or dismiss that refund first.";
            return Err(not_applicable((Reason::FoundInFile, detail.into())));
        }

        let currency = self.currency_of(&intent);
        // The admin has looked the payment up, and so vouches for a currency that it does not state.
        let vouched = Notification { currency: fact.currency.or(Some(currency)), ..fact.clone() };
        let stated = self.amount(&vouched, &intent).map_err(not_applicable)?;
        let paid = stated.whole_units(currency).unwrap_or(0);
        let amount = choice.amount.unwrap_or(intent.amount.min(paid));
        if !(1..=paid).contains(&amount) {
            return Err(Refusal::ApplyExceedsPayment { paid, currency });
        }
        self.book.can_receive(self.book.account(intent.wallet_id), amount)?;
        let fee = intent.fee.map(|fee| fee.min(paid - amount)).filter(|fee| *fee > 0);
        Ok(Terms { intent, applied_amount: Some(amount), fee })
    }
}
