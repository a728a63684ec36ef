//! Money that comes in through payment gateways.
//!
//! Each notification is kept as a fact about a payment. What a wallet is owed follows from the set
//! of facts, so neither their order nor their repetition matters.

mod by_hand;
mod case;
mod credit;
mod doubt;
mod intent;
mod notification;
mod reversals;
mod settle;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{Label, NotificationId, Refusal, Table, TransactionId, table::Part};

pub(super) use by_hand::{Choice, apply_by_hand};
pub use doubt::{Confirmed, Hint, Hints, Reversal};
pub use intent::{Intent, IntentId, IntentStatus, IntentView, Payment};
pub use notification::{
    Caution, Claim, Gateway, Notification, NotificationStatus, NotificationView, Reason,
};
pub(super) use settle::settle;

/// The part of a book that gateways fill.
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    pub intents: Table<IntentId, Intent>,
    /// By the top-up that credited each.
    pub payments: Table<TransactionId, Payment>,
    pub notifications: Table<NotificationId, Notification>,
    /// The notifications that mention each name. It may list some that were undone.
    pub mentions: HashMap<Label, Vec<NotificationId>>,
}

impl Inbox {
    pub fn load(&mut self, notification: Notification) {
        self.index(&notification);
        self.notifications.load(notification.id, notification);
    }

    fn add(&mut self, notification: Notification) {
        self.index(&notification);
        self.notifications.put(notification.id, notification);
    }

    fn index(&mut self, notification: &Notification) {
        for name in notification.names() {
            let mentions = self.mentions.entry(name).or_default();
            if !mentions.contains(&notification.id) {
                mentions.push(notification.id);
            }
        }
    }

    pub(super) fn notification(&self, id: NotificationId) -> Result<&Notification, Refusal> {
        self.notifications.find(&id).ok_or(Refusal::NotificationNotFound { notification_id: id })
    }

    fn mentioning(&self, name: &Label) -> impl Iterator<Item = &Notification> + use<'_> {
        let ids = self.mentions.get(name).into_iter().flatten();
        ids.filter_map(|id| self.notifications.get(id))
    }

    /// Every notification that is linked to these names by a chain of shared names, oldest first.
    fn linked_to(&self, mut names: Vec<Label>) -> Vec<NotificationId> {
        let (mut case, mut seen) = (BTreeSet::new(), HashSet::default());
        while let Some(name) = names.pop() {
            if seen.insert(name.clone()) {
                for notification in self.mentioning(&name).filter(|it| case.insert(it.id)) {
                    names.extend(notification.names());
                }
            }
        }
        case.into_iter().collect()
    }

    #[deny(unused_variables)]
    pub(super) fn each_part(&mut self, visit: &mut impl FnMut(&mut dyn Part)) {
        let Self { intents, payments, notifications, mentions: _ } = self;
        visit(intents);
        visit(payments);
        visit(notifications);
    }
}
