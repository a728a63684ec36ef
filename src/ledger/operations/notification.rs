//! What gateways say, and what an admin does about it. None needs a key: each can be repeated.

use serde::Serialize;
use utoipa::ToSchema;

use super::Rule;
use crate::ledger::{
    Book, Claim, Label, Needs, Notification, NotificationId,
    NotificationStatus::{Applied, Dismissed, Unapplied},
    NotificationView, Reason, Receipt, Refusal,
    inbox::settle,
};

/// Stores the facts in one genuine message from a gateway, and applies what it can.
#[derive(Clone, Debug, Serialize)]
pub struct Receive {
    #[serde(skip)]
    pub facts: Vec<Notification>,
    /// An order whose state the gateway has just confirmed.
    pub confirmed: Option<Label>,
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
        let names = self.facts.iter().flat_map(Notification::names).chain(&self.confirmed);
        needs.gateway_names.extend(names.cloned());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let doubts = self.confirmed.iter().flat_map(|order| book.inbox.mentioning(order));
        let doubts = doubts.filter(|it| (it.claim, it.status) == (Claim::Unconfirmed, Unapplied));
        for id in doubts.map(|it| it.id).collect::<Vec<_>>() {
            book.mark_applied(id, None);
        }

        let (ids, new): (Vec<_>, Vec<_>) = self.facts.iter().map(|fact| store(book, fact)).unzip();
        for (fact, &id) in self.facts.iter().zip(&ids) {
            if fact.claim == Claim::Unconfirmed {
                let why = (Reason::Unconfirmed, fact.detail.clone().unwrap_or_default());
                // A dismissal keeps the order from being credited. Once it is, a new doubt is about a reversal.
                let dismissed = book.inbox.notification(id).is_ok_and(|it| it.status == Dismissed);
                if !dismissed
                    || book.inbox.mentioning(&fact.payment_id).any(|it| it.transaction_id.is_some())
                {
                    book.mark_unapplied(id, why);
                }
            } else {
                settle(book, id, self.sandbox);
            }
        }
        let statuses = ids.iter().filter_map(|id| book.inbox.notifications.get(id));
        let status = statuses.map(|it| it.status).min().map_or("ignored", |it| it.as_str());
        Ok(Receipt::Acknowledgement(Acknowledgement { status, new: new.contains(&true) }))
    }
}

/// Returns the fact's id, and whether it is new.
fn store(book: &mut Book, fact: &Notification) -> (NotificationId, bool) {
    let digest = fact.fact_digest();
    if let Some(known) = book.inbox.mentioning(&fact.payment_id).find(|it| it.digest == digest) {
        return (known.id, false);
    }
    let id = NotificationId(book.take_id());
    book.inbox.add(Notification { id, digest, received_at: book.now, ..fact.clone() });
    (id, true)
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
        if book.inbox.notification(self.id)?.status == Dismissed {
            return Err(Refusal::NotificationClosed {
                notification_id: self.id,
                notification_status: Dismissed,
            });
        }

        settle(book, self.id, self.sandbox);
        Ok(Receipt::Notification(book.inbox.notification(self.id)?.into()))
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
