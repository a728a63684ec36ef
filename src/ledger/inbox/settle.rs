//! Applies whatever can be applied among the notifications of one payment and its intent.

use std::collections::BTreeMap;

use serde_json::json;

use super::reversals::reversed;
use crate::{
    ledger::{
        Account, Book, Claim, Currency, Intent, IntentId, IntentView, Kind, Notification,
        NotificationId, NotificationStatus, Payment, Posting, Reason, TransactionId, WalletView,
        operations::Controls,
    },
    limits::MAX_AMOUNT,
};

type Obstacle = (Reason, String);

/// `sandbox` is the installation's mode.
pub fn settle(book: &mut Book, first: NotificationId, sandbox: bool) {
    let Some(first) = book.inbox.notifications.get(&first) else { return };
    let ids = book.inbox.case_of(first);
    let mut case = Case { book, ids, sandbox, first_debts: BTreeMap::new() };

    // One fact can clear the way for an earlier one, as a payment does for its refund.
    let obstacles = loop {
        let open: Vec<_> = case.facts().filter(|fact| is_open(fact)).cloned().collect();
        let blocked = |fact: &Notification| Some((fact.clone(), case.apply(fact).err()?));
        let obstacles: Vec<_> = open.iter().filter_map(blocked).collect();
        if obstacles.len() == open.len() {
            break obstacles;
        }
    };
    for (fact, obstacle) in obstacles {
        match (fact.status, fact.claim, obstacle.0) {
            (NotificationStatus::Dismissed, ..) => {}
            // A denied card needs nobody's attention. The fact is kept in case its payment is late.
            (_, Claim::Voided, Reason::PaymentNotCredited) => case.book.mark_applied(fact.id, None),
            _ => case.book.mark_unapplied(fact.id, obstacle),
        }
    }
    case.freeze_debtors();
}

/// A dismissed reversal stays open: if its payment is ever credited, that money has still gone back.
fn is_open(fact: &Notification) -> bool {
    fact.transaction_id.is_none()
        && match fact.claim {
            Claim::Unconfirmed => false,
            Claim::Paid => fact.status != NotificationStatus::Dismissed,
            _ => true,
        }
}

struct Case<'a> {
    book: &'a mut Book,
    ids: Vec<NotificationId>,
    sandbox: bool,
    /// What each wallet owed before the case moved its money, and for which intent it did.
    first_debts: BTreeMap<Account, (i64, IntentId)>,
}

impl Case<'_> {
    fn facts(&self) -> impl Iterator<Item = &Notification> {
        self.ids.iter().filter_map(|id| self.book.inbox.notifications.get(id))
    }

    fn payment_of(&self, fact: &Notification) -> Option<&Payment> {
        self.book.inbox.payments.get(&fact.transaction_id?)
    }

    fn intent(&self, id: IntentId) -> Option<Intent> {
        self.book.inbox.intents.get(&id).cloned()
    }

    fn apply(&mut self, fact: &Notification) -> Result<(), Obstacle> {
        if fact.sandbox != self.sandbox {
            let (its, ours) = if fact.sandbox { ("sandbox", "live") } else { ("live", "sandbox") };
            let detail = format!("This is a {its} payment, and the installation is {ours}.");
            return Err((Reason::ModeMismatch, detail));
        }
        let credited = self
            .facts()
            .filter(|other| other.claim == Claim::Paid && other.shares_payment_with(fact))
            .find_map(|other| self.payment_of(other))
            .and_then(|payment| Some((payment.clone(), self.intent(payment.intent_id)?)));
        let top_up = match (fact.claim, credited) {
            (Claim::Paid, None) => self.credit(fact)?,
            (Claim::Paid, Some((payment, intent))) => {
                if fact.intent_id.is_some() && fact.intent() != Some(intent.id) {
                    let detail = format!("This payment was already credited to {}.", intent.id);
                    return Err((Reason::IntentMismatch, detail));
                }
                self.pays_exactly(fact, &intent)?;
                payment.transaction_id
            }
            (_, Some((payment, intent))) => self.reverse(fact, payment, &intent)?,
            (_, None) => {
                let detail = "Its payment has not been credited. It is applied as soon as that is.";
                return Err((Reason::PaymentNotCredited, detail.into()));
            }
        };
        self.book.mark_applied(fact.id, Some(top_up));
        Ok(())
    }

    fn credit(&mut self, fact: &Notification) -> Result<TransactionId, Obstacle> {
        let order_id = fact.intent_id.as_ref().ok_or_else(|| {
            let detail =
                "It names no intent. It is applied if another notification of this payment does.";
            (Reason::NoIntent, detail.into())
        })?;
        let intent = fact.intent().and_then(|id| self.intent(id)).ok_or_else(|| {
            (Reason::UnknownIntent, format!("There is no top-up intent {order_id}."))
        })?;
        self.pays_exactly(fact, &intent)?;
        self.is_first_payment(fact, &intent)?;
        let wallet = self.book.account(intent.wallet_id);
        wallet.active().map_err(|why| (Reason::WalletFrozen, why.to_string()))?;
        self.book
            .can_receive(wallet, intent.amount)
            .map_err(|why| (Reason::BalanceLimitExceeded, why.to_string()))?;

        let posting = Posting::into_wallet(Kind::Topup, Account::FUNDING, wallet, intent.amount);
        let payment = Payment {
            transaction_id: self.post(posting, &intent),
            gateway: fact.gateway,
            payment_id: fact.payment_id.clone(),
            intent_id: intent.id,
            reversed: 0,
        };
        Ok(self.record("paid", payment, &intent))
    }

    /// The fact's amount in the smallest unit of the intent's currency.
    fn units(&self, fact: &Notification, intent: &Intent) -> Result<i64, Obstacle> {
        let ours = self.book.account(intent.wallet_id).currency;
        // A reversal is in its payment's currency unless it says otherwise. A payment must say.
        let theirs = fact.currency.or((fact.claim != Claim::Paid).then_some(ours));
        if theirs != Some(ours) {
            let theirs = theirs.as_ref().map_or("no readable currency", Currency::as_str);
            let detail = format!("The gateway states {theirs}, and the intent is in {ours}.");
            return Err((Reason::CurrencyMismatch, detail));
        }
        let mismatch = |detail| (Reason::AmountMismatch, detail);
        let amount =
            fact.amount.ok_or_else(|| mismatch("The gateway states no readable amount.".into()))?;
        amount.units(ours).ok_or_else(|| {
            mismatch(format!("{amount} {ours} cannot be counted in that currency's smallest unit."))
        })
    }

    fn pays_exactly(&self, fact: &Notification, intent: &Intent) -> Result<(), Obstacle> {
        let (paid, due) = (self.units(fact, intent)?, intent.amount);
        if paid != due {
            let detail = format!("The gateway states {paid}, and the intent is for {due}.");
            return Err((Reason::AmountMismatch, detail));
        }
        Ok(())
    }

    /// A second payment of an intent may be the first under another id, so a person must decide.
    fn is_first_payment(&self, fact: &Notification, intent: &Intent) -> Result<(), Obstacle> {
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
        let dismissed =
            self.facts().filter(|it| it.status == NotificationStatus::Dismissed).find(|it| {
                let same_order = it.intent_id == fact.intent_id;
                match it.claim {
                    Claim::Paid => {
                        (same_order || it.intent_id.is_none()) && it.shares_payment_with(fact)
                    }
                    Claim::Unconfirmed => same_order,
                    _ => false,
                }
            });
        dismissed.map_or(Ok(()), |it| {
            Err((Reason::PaymentDismissed, format!("This payment was dismissed as {}.", it.id)))
        })
    }

    /// The money has moved at the gateway already, so no freeze or limit of the wallet's stops this.
    fn reverse(
        &mut self,
        fact: &Notification,
        payment: Payment,
        intent: &Intent,
    ) -> Result<TransactionId, Obstacle> {
        if fact.claim != Claim::Voided {
            self.units(fact, intent)?;
        }
        let (wallet, top_up) = (self.book.account(intent.wallet_id), payment.transaction_id);
        let applied = self.facts().filter(|it| it.transaction_id == Some(top_up));
        let facts: Vec<_> = applied.chain([fact]).collect();
        let reversed = reversed(&facts, intent.amount, wallet.currency);
        let change = payment.reversed - reversed;
        if (wallet.balance + change).abs() > MAX_AMOUNT {
            let detail = format!("The balance would be more than {MAX_AMOUNT} away from zero.");
            return Err((Reason::BalanceLimitExceeded, detail));
        }

        let (posting, action) = match change {
            0 => return Ok(top_up),
            ..0 => (
                Posting::out_of_wallet(Kind::Reversal, wallet, Account::FUNDING, -change),
                "reversed",
            ),
            1.. => (
                Posting::into_wallet(Kind::Reinstatement, Account::FUNDING, wallet, change),
                "reinstated",
            ),
        };
        self.post(Posting { parent_id: Some(top_up.0), ..posting }, intent);
        let wallet = self.book.account_mut(intent.wallet_id);
        wallet.debt = wallet.shortfall();
        Ok(self.record(action, Payment { reversed, ..payment }, intent))
    }

    fn post(&mut self, posting: Posting, intent: &Intent) -> TransactionId {
        let debt = self.book.account(intent.wallet_id).debt;
        self.first_debts.entry(intent.wallet_id).or_insert((debt, intent.id));
        let reference = intent.reference.clone().or_else(|| intent.id.to_string().parse().ok());
        self.book.post(posting.noted(&reference, &intent.metadata))
    }

    fn record(&mut self, action: &str, payment: Payment, intent: &Intent) -> TransactionId {
        let view = IntentView::new(intent, self.book.account(intent.wallet_id), Some(&payment));
        self.book.emit("intent", action, &view);
        let top_up = payment.transaction_id;
        self.book.inbox.payments.put(top_up, payment);
        top_up
    }

    /// Judged last, so that facts which cancel out freeze nobody.
    fn freeze_debtors(self) {
        for (wallet, (first_debt, intent_id)) in self.first_debts {
            if self.book.account(wallet).debt > first_debt {
                Controls { frozen: Some(true), ..Controls::default() }.apply(self.book, wallet);
                let mut data = json!(WalletView::from(self.book.account(wallet)));
                data["intent_id"] = json!(intent_id);
                self.book.emit("wallet", "indebted", &data);
            }
        }
    }
}
