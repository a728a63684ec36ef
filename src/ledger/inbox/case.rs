//! The notifications of one payment and its intent, and the one way in which they move money.

use std::collections::BTreeMap;

use serde_json::json;

use crate::ledger::{
    Account, Book, Claim, Currency, Decimal, Intent, IntentId, IntentView, Label, Notification,
    NotificationId, Payment, Posting, Reason, TransactionId, WalletView, operations::Controls,
};

/// Why a notification cannot be applied now, and a sentence that says so.
pub type Obstacle = (Reason, String);

pub struct Case<'a> {
    pub book: &'a mut Book,
    ids: Vec<NotificationId>,
    /// The installation's mode.
    sandbox: bool,
    /// What each wallet owed before the case moved its money, and for which intent it did.
    first_debts: BTreeMap<Account, (i64, IntentId)>,
}

/// A payment that stands in the ledger.
pub struct Credited {
    pub payment: Payment,
    pub intent: Intent,
    /// A notification that says it was paid.
    pub by: Notification,
}

impl<'a> Case<'a> {
    pub fn around(book: &'a mut Book, names: Vec<Label>, sandbox: bool) -> Self {
        let ids = book.inbox.linked_to(names);
        Self { book, ids, sandbox, first_debts: BTreeMap::new() }
    }

    /// Oldest first.
    pub fn facts(&self) -> impl Iterator<Item = &Notification> {
        self.ids.iter().filter_map(|id| self.book.inbox.notifications.get(id))
    }

    /// Stores one more fact of the case.
    pub fn add(&mut self, fact: &Notification) -> NotificationId {
        let (id, _) = self.book.keep_notification(fact);
        if !self.ids.contains(&id) {
            self.ids.push(id);
        }
        id
    }

    pub fn payment_of(&self, fact: &Notification) -> Option<&Payment> {
        self.book.inbox.payments.get(&fact.transaction_id?)
    }

    pub fn intent(&self, id: IntentId) -> Option<Intent> {
        self.book.inbox.intents.get(&id).cloned()
    }

    pub fn currency_of(&self, intent: &Intent) -> Currency {
        self.book.account(intent.wallet_id).currency
    }

    pub fn credit_of(&self, fact: &Notification) -> Option<Credited> {
        let mut paid =
            self.facts().filter(|it| it.claim == Claim::Paid && it.shares_payment_with(fact));
        paid.find_map(|by| {
            let payment = self.payment_of(by)?.clone();
            Some(Credited { intent: self.intent(payment.intent_id)?, payment, by: by.clone() })
        })
    }

    pub fn is_voided(&self, fact: &Notification) -> bool {
        self.facts().any(|it| it.claim == Claim::Voided && it.shares_payment_with(fact))
    }

    pub fn is_in_our_mode(&self, fact: &Notification) -> Result<(), Obstacle> {
        // A file does not state its mode.
        if fact.sandbox != self.sandbox && !fact.is_from_file() {
            let (its, ours) = if fact.sandbox { ("sandbox", "live") } else { ("live", "sandbox") };
            let detail = format!("This is a {its} payment, and the installation is {ours}.");
            return Err((Reason::ModeMismatch, detail));
        }
        Ok(())
    }

    /// The fact's amount, which must be in the intent's currency.
    pub fn amount(&self, fact: &Notification, intent: &Intent) -> Result<Decimal, Obstacle> {
        let ours = self.currency_of(intent);
        // A reversal is in its payment's currency unless it says otherwise. A payment must say, or be applied.
        let may_omit = fact.claim != Claim::Paid || fact.transaction_id.is_some();
        let theirs = fact.currency.or(may_omit.then_some(ours));
        if theirs != Some(ours) {
            let theirs = theirs.as_ref().map_or("no readable currency", Currency::as_str);
            let detail = format!("The gateway states {theirs}, and the intent is in {ours}.");
            return Err((Reason::CurrencyMismatch, detail));
        }
        let unreadable = "The gateway states no readable amount.";
        fact.amount.ok_or_else(|| (Reason::AmountMismatch, unreadable.into()))
    }

    /// The fact's amount in the smallest unit of the intent's currency.
    pub fn units(&self, fact: &Notification, intent: &Intent) -> Result<i64, Obstacle> {
        let (amount, ours) = (self.amount(fact, intent)?, self.currency_of(intent));
        amount.units(ours).ok_or_else(|| {
            let detail =
                format!("{amount} {ours} cannot be counted in that currency's smallest unit.");
            (Reason::AmountMismatch, detail)
        })
    }

    pub fn post(
        &mut self,
        posting: Posting,
        fact: &Notification,
        intent: &Intent,
    ) -> TransactionId {
        let debt = self.book.account(intent.wallet_id).debt;
        self.first_debts.entry(intent.wallet_id).or_insert((debt, intent.id));
        let reference = intent.reference.clone().unwrap_or_else(|| intent.id.into());
        let posting = Posting { source: Some(fact.gateway.into()), ..posting };
        self.book.post(posting.noted(&Some(reference), &intent.metadata))
    }

    pub fn record(&mut self, action: &str, payment: Payment, intent: &Intent) {
        let view = IntentView::new(intent, self.book.account(intent.wallet_id), Some(&payment));
        self.book.emit("intent", action, &view);
        self.book.inbox.payments.put(payment.transaction_id, payment);
    }

    /// Judged last, so that facts which cancel out freeze nobody.
    pub fn freeze_debtors(self) {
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
