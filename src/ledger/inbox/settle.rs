//! Applies whatever can be applied among the notifications of one payment and its intent.

use super::case::{Case, Obstacle};
use crate::ledger::{
    Book, Caution, Claim, Notification, NotificationId, NotificationStatus, Reason,
};

/// `sandbox` is the installation's mode.
pub fn settle(book: &mut Book, first: NotificationId, sandbox: bool) {
    if let Some(names) = book.inbox.notifications.get(&first).map(Notification::names) {
        Case::around(book, names, sandbox).settle();
    }
}

/// A gateway's dismissed reversal stays open: if its payment is ever credited, that money has still gone back.
fn is_open(fact: &Notification) -> bool {
    fact.transaction_id.is_none()
        && match fact.claim {
            Claim::Unconfirmed | Claim::Unrecognized => false,
            Claim::Paid => fact.status != NotificationStatus::Dismissed,
            _ => fact.status != NotificationStatus::Dismissed || !fact.is_from_file(),
        }
}

impl Case<'_> {
    pub fn settle(mut self) {
        for (fact, obstacle) in self.apply_open_facts() {
            match (fact.claim, obstacle.0) {
                _ if fact.status == NotificationStatus::Dismissed => {}
                // A denied card needs nobody's attention. The fact is kept in case its payment is late.
                (Claim::Voided | Claim::Released, Reason::PaymentNotCredited)
                    if !self.may_void_a_credit(&fact) =>
                {
                    self.book.mark_applied(fact.id, None);
                }
                (Claim::Paid, _) if self.is_voided(&fact) && self.credit_of(&fact).is_none() => {
                    self.book.mark_not_paid(fact.id);
                }
                _ => self.book.mark_unapplied(fact.id, obstacle),
            }
        }
        self.freeze_debtors();
    }

    /// A payment that an admin applied from a file or an unread message may have another id at its
    /// gateway. Only a person can tell whether a void that comes after it is of that payment.
    fn may_void_a_credit(&self, fact: &Notification) -> bool {
        if (fact.claim, fact.status) != (Claim::Voided, NotificationStatus::Unapplied) {
            return false;
        }
        let is_credit = |it: &&Notification| {
            it.claim == Claim::Paid && it.gateway == fact.gateway && it.transaction_id.is_some()
        };
        let (second_hand, gateways_own): (Vec<&Notification>, Vec<_>) = self
            .facts()
            .filter(is_credit)
            .partition(|it| matches!(it.caution, Some(Caution::FromFile | Caution::Unrecognized)));
        second_hand
            .iter()
            .any(|it| gateways_own.iter().all(|own| own.transaction_id != it.transaction_id))
    }

    /// Returns those that are left. One fact can clear the way for another, as a void does for a second payment.
    fn apply_open_facts(&mut self) -> Vec<(Notification, Obstacle)> {
        loop {
            let mut open: Vec<_> = self.facts().filter(|fact| is_open(fact)).cloned().collect();
            // A release must be known before the refund that stands for it, or that would be taken.
            // So must a file's refund before the gateway's own, which may repeat it.
            open.sort_by_key(|fact| {
                let is_files_refund = fact.is_from_file() && fact.is_reversal();
                (fact.claim != Claim::Paid, fact.claim != Claim::Released, !is_files_refund)
            });
            let (tried, mut left) = (open.len(), Vec::new());
            for fact in open {
                if let Err(obstacle) = self.apply(&fact) {
                    left.push((fact, obstacle));
                }
            }
            if left.len() == tried {
                return left;
            }
        }
    }

    fn apply(&mut self, fact: &Notification) -> Result<(), Obstacle> {
        self.is_in_our_mode(fact)?;
        let credited = self.credit_of(fact);
        // A file's refund goes with the payment that an admin applies, and moves nothing by itself.
        let is_by_hand = credited.as_ref().is_some_and(|it| it.payment.applied_amount.is_some());
        if fact.is_from_file() && fact.is_reversal() && !is_by_hand {
            return Err((Reason::FoundInFile, "A report file shows this refund.".into()));
        }
        let top_up = match (fact.claim, credited) {
            (Claim::Paid, None) => {
                let terms = self.terms_of(fact)?;
                self.credit(fact, terms)
            }
            (Claim::Paid, Some(credited)) => {
                self.agrees_with(fact, &credited)?;
                credited.payment.transaction_id
            }
            (_, Some(credited)) => {
                self.repeats_no_row(fact, &credited)?;
                self.reverse(fact, credited)?
            }
            (_, None) => {
                let detail = "Its payment has not been credited. It is applied as soon as that is.";
                return Err((Reason::PaymentNotCredited, detail.into()));
            }
        };
        self.book.mark_applied(fact.id, Some(top_up));
        Ok(())
    }
}
