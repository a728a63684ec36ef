//! What gateways say, and what an admin does about it. None needs a key: each can be repeated.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Offered, Rule};
use crate::ledger::{
    Amount, Book, Claim, Confirmed, IntentId, Needs, Notification, NotificationId,
    NotificationStatus::{Applied, Dismissed, Unapplied},
    NotificationView, Reason, Receipt, Refusal,
    inbox::{Choice, apply_by_hand, settle},
};

/// Stores the facts in one genuine message from a gateway, and applies what it can.
#[derive(Clone, Debug, Serialize)]
pub struct Receive {
    #[serde(skip)]
    pub facts: Vec<Notification>,
    pub confirmed: Option<Confirmed>,
    /// The installation's mode.
    pub sandbox: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Acknowledgement {
    /// `applied`, `unapplied`, `dismissed`, or `ignored` if it says nothing about money.
    #[schema(example = "applied")]
    pub status: &'static str,
    /// Whether it said anything that was not known.
    pub new: bool,
}

impl Rule for Receive {
    fn needs(&self, needs: &mut Needs) {
        needs.gateway_names.extend(self.facts.iter().flat_map(Notification::names));
        needs.gateway_names.extend(self.confirmed.as_ref().map(|it| it.order_id.clone()));
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let kept: Vec<_> = self.facts.iter().map(|fact| book.keep_notification(fact)).collect();
        for (fact, &(id, is_new)) in self.facts.iter().zip(&kept) {
            match fact.claim {
                Claim::Unconfirmed => book.raise_doubt(id, fact),
                Claim::Unrecognized if is_new => {
                    let detail = fact.detail.clone().unwrap_or_default();
                    book.mark_unapplied(id, (Reason::Unrecognized, detail));
                }
                // Settling could apply the payment's other facts, and a file moves no money.
                _ if fact.is_from_file() => {
                    if is_new {
                        let detail = fact.detail.clone().unwrap_or_default();
                        book.mark_unapplied(id, (Reason::FoundInFile, detail));
                    }
                }
                _ => settle(book, id, self.sandbox),
            }
        }
        if let Some(confirmed) = &self.confirmed {
            book.lift_doubt(confirmed);
        }

        let stored = kept.iter().filter_map(|(id, _)| book.inbox.notifications.get(id));
        let status = stored.map(|it| it.status).min().map_or("ignored", |it| it.as_str());
        let new = kept.iter().any(|(_, is_new)| *is_new);
        Ok(Receipt::Acknowledgement(Acknowledgement { status, new }))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RetryNotification {
    pub id: NotificationId,
    pub sandbox: bool,
}

impl Rule for RetryNotification {
    fn needs(&self, needs: &mut Needs) {
        needs.notifications.push(self.id);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        if book.inbox.notification(self.id)?.is_dismissed_by_admin() {
            return Err(Refusal::NotificationClosed {
                notification_id: self.id,
                notification_status: Dismissed,
            });
        }

        settle(book, self.id, self.sandbox);
        Ok(Receipt::Notification(book.outcome_of(book.inbox.notification(self.id)?).into()))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"amount": 50_000})))]
pub struct Apply {
    pub notification_id: NotificationId,
    /// The intent that the payment pays, or whose payment the refund is of. Left out, it is the one that is named.
    pub intent_id: Option<IntentId>,
    /// What the wallet gets. Left out, it is the intent's amount, or what was paid if that is less.
    pub amount: Option<Amount>,
    /// The installation's mode.
    #[serde(skip)]
    pub sandbox: bool,
}

impl Offered for Apply {
    const SUMMARY: &str = "Credit a held payment, with an admin key";
    const REFUSALS: &[&str] = &[
        "notification_not_found",
        "notification_closed",
        "not_applicable",
        "apply_exceeds_payment",
        "wallet_frozen",
        "wallet_closed",
        "balance_limit_exceeded",
        "period_limit_exceeded",
    ];
}

impl Rule for Apply {
    fn needs(&self, needs: &mut Needs) {
        needs.notifications.push(self.notification_id);
        needs.gateway_names.extend(self.intent_id.map(Into::into));
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let choice = Choice { intent_id: self.intent_id, amount: self.amount.map(Amount::get) };
        apply_by_hand(book, self.notification_id, choice, self.sandbox)?;
        Ok(Receipt::Notification(book.inbox.notification(self.notification_id)?.into()))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct DismissNotification(pub NotificationId);

impl Rule for DismissNotification {
    fn needs(&self, needs: &mut Needs) {
        needs.notifications.push(self.0);
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let view = NotificationView::from(book.inbox.notification(self.0)?);
        match view.status {
            Applied => Err(Refusal::NotificationClosed {
                notification_id: self.0,
                notification_status: Applied,
            }),
            Dismissed => Ok(Receipt::Notification(view)),
            Unapplied => {
                book.inbox.notifications.edit(&self.0).status = Dismissed;
                let view = NotificationView { status: Dismissed, ..view };
                book.emit("notification", "dismissed", &view);
                Ok(Receipt::Notification(view))
            }
        }
    }
}
