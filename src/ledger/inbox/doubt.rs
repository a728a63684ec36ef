//! What Midtrans has announced and its status API has not yet shown. An order has one such doubt.

use serde::{Deserialize, Serialize};

use crate::{
    ledger::{
        Book, Claim, Decimal, Label, Notification, NotificationId, NotificationStatus, Reason,
    },
    limits::HINTS_PER_ORDER,
};

/// What one signed notification gives reason to ask about. It never moves money.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    /// Not signed.
    pub transaction_id: Option<Label>,
    pub signed_amount: Option<Decimal>,
    /// Signed. If so, a status that is still pending is out of date.
    pub claims_success: bool,
    /// Not signed.
    pub claims_reversal: Option<Reversal>,
    /// It came with the notification URL's secret, so all of it is Midtrans's own.
    #[serde(default)]
    pub has_token: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reversal {
    /// The total refunded so far, if it is stated.
    Partial(Option<Decimal>),
    Whole,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hints(pub Vec<Hint>);

/// The status API has caught up with this hint.
#[derive(Clone, Debug, Serialize)]
pub struct Confirmed {
    pub order_id: Label,
    pub hint: Hint,
}

impl Hint {
    /// Whether confirming this one confirms the other too.
    fn covers(&self, other: &Self) -> bool {
        (other.transaction_id.is_none() || other.transaction_id == self.transaction_id)
            && self.claims_success >= other.claims_success
            && self.claims_reversal >= other.claims_reversal
            && self.has_token >= other.has_token
    }
}

impl Notification {
    pub fn is_open_doubt(&self) -> bool {
        self.claim == Claim::Unconfirmed && self.status == NotificationStatus::Unapplied
    }

    /// What must be confirmed before it closes. Format 1 kept no hints, so its doubts await a payment.
    pub fn open_hints(&self) -> Vec<Hint> {
        match &self.hints {
            _ if !self.is_open_doubt() => Vec::new(),
            Some(Hints(hints)) => hints.clone(),
            None => vec![Hint { claims_success: true, ..Hint::default() }],
        }
    }
}

impl Book {
    /// Opens the stored doubt `id`, or adds to it what `news` could not get confirmed.
    pub(in crate::ledger) fn raise_doubt(&mut self, id: NotificationId, news: &Notification) {
        let Some(doubt) = self.inbox.notifications.get(&id) else { return };
        // A dismissal keeps the order from being credited. Once it is, a new doubt is about a reversal.
        let is_credited =
            self.inbox.mentioning(&doubt.payment_id).any(|it| it.transaction_id.is_some());
        if doubt.is_dismissed_by_admin() && !is_credited {
            return;
        }

        let mut hints = doubt.open_hints();
        for hint in news.open_hints() {
            if !hints.iter().any(|known| known.covers(&hint)) {
                hints.retain(|known| !hint.covers(known));
                hints.push(hint);
            }
        }
        hints.truncate(HINTS_PER_ORDER);
        self.inbox.notifications.edit(&id).hints = Some(Hints(hints));
        let detail = news.detail.clone().unwrap_or_default();
        self.mark_unapplied(id, (Reason::Unconfirmed, detail));
    }

    /// A doubt stays open while any of its hints does: an old settlement confirms no refund.
    pub(in crate::ledger) fn lift_doubt(&mut self, Confirmed { order_id, hint }: &Confirmed) {
        let order: Vec<_> = self.inbox.mentioning(order_id).collect();
        let is_paid = order.iter().any(|it| it.claim == Claim::Paid);
        let doubt = order.iter().find(|it| it.is_open_doubt() && it.payment_id == *order_id);
        let Some(doubt) = doubt else { return };

        let (id, mut hints) = (doubt.id, doubt.open_hints());
        hints.retain(|open| !hint.covers(open));
        let is_lifted = hints.is_empty();
        self.inbox.notifications.edit(&id).hints = Some(Hints(hints));
        if is_lifted && is_paid {
            self.mark_applied(id, None);
        } else if is_lifted {
            self.mark_not_paid(id);
        }
    }

    /// What became of a notification's payment. For a lifted doubt, that is in another notification.
    pub(in crate::ledger) fn outcome_of<'a>(&'a self, asked: &'a Notification) -> &'a Notification {
        if (asked.claim, asked.status) != (Claim::Unconfirmed, NotificationStatus::Applied) {
            return asked;
        }
        let facts = self.inbox.mentioning(&asked.payment_id).filter(|it| {
            it.gateway == asked.gateway && (it.claim == Claim::Paid || it.transaction_id.is_some())
        });
        let telling = facts.max_by_key(|it| {
            (it.status == NotificationStatus::Unapplied, it.transaction_id.is_some(), it.id)
        });
        telling.unwrap_or(asked)
    }
}
