//! Finds whatever a person may have been given to look for: a part of a user's id, or a whole id,
//! cart, reference or idempotency key.

use std::str::FromStr;

use serde::Serialize;
use utoipa::ToSchema;

use super::notifications::{NotificationDetail, in_detail};
use crate::{
    ledger::{
        Gist, IntentId, IntentView, JobView, Label, NotificationView, OrderId, TransactionId,
        UserId, WalletView,
    },
    store::{
        Db, HoldView, JournalFilter, OrderView, Paging, Result, TransactionView, WalletFilter,
    },
};

const MOST_ROWS: usize = 20;
const FIRST_PAGE: Paging = Paging { limit: MOST_ROWS, cursor: None };

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Matches {
    /// Those whose id is the very text come first.
    pub wallets: Vec<WalletView>,
    /// `GET /wallets?contains=` has them all.
    pub more_wallets: bool,
    pub transactions: Vec<TransactionView>,
    /// `GET /transactions?reference=` has them all.
    pub more_transactions: bool,
    pub orders: Vec<OrderView>,
    pub intents: Vec<IntentView>,
    pub holds: Vec<HoldView>,
    pub jobs: Vec<JobView>,
    pub notifications: Vec<NotificationDetail>,
}

/// `made` is what the text has made as an idempotency key, in each namespace.
pub fn search(db: &mut Db, text: &Label, made: &[Gist]) -> Result<Matches> {
    let mut found = Matches::default();
    found.add_wallets(db, text)?;
    found.add_transactions(db, text, made)?;
    found.add_orders(db, text)?;
    found.add_payments(db, text)?;
    for id in as_id(text).into_iter().chain(made.iter().filter_map(|it| it.hold_id)).take(MOST_ROWS)
    {
        found.holds.extend(db.hold(id)?);
    }
    for id in as_id(text).into_iter().chain(made.iter().filter_map(|it| it.job_id)).take(MOST_ROWS)
    {
        found.jobs.extend(db.job(id)?.map(JobView::from));
    }
    Ok(found)
}

/// sekali's own ids are in small letters, however they were copied.
fn as_id<Id: FromStr>(text: &Label) -> Option<Id> {
    text.as_str().to_ascii_lowercase().parse().ok()
}

impl Matches {
    fn add_wallets(&mut self, db: &mut Db, text: &Label) -> Result<()> {
        let Ok(part) = text.as_str().parse::<UserId>() else { return Ok(()) };
        // The whole id could otherwise be lost among the many that contain it.
        let text = text.as_str();
        let mut filters = Vec::new();
        for spelling in [text.to_owned(), text.to_lowercase(), text.to_uppercase()] {
            if let Ok(user_id) = spelling.parse() {
                filters.push(WalletFilter { user_id: Some(user_id), ..WalletFilter::default() });
            }
        }
        filters.push(WalletFilter { part: Some(part), ..WalletFilter::default() });

        for filter in filters {
            let page = db.wallets(&filter, FIRST_PAGE)?;
            self.more_wallets |= page.next_cursor.is_some();
            for wallet in page.data {
                let is_it = |it: &WalletView| {
                    (&it.user_id, it.currency) == (&wallet.user_id, wallet.currency)
                };
                if !self.wallets.iter().any(is_it) {
                    self.wallets.push(wallet);
                }
            }
        }
        self.more_wallets |= self.wallets.len() > MOST_ROWS;
        self.wallets.truncate(MOST_ROWS);
        Ok(())
    }

    fn add_transactions(&mut self, db: &mut Db, text: &Label, made: &[Gist]) -> Result<()> {
        let keyed = made.iter().filter_map(|it| it.transaction_id);
        let named: Vec<TransactionId> =
            as_id(text).into_iter().chain(keyed).take(MOST_ROWS).collect();
        for id in &named {
            self.transactions.extend(db.transaction(*id)?.map(TransactionView::from));
        }
        let filter = JournalFilter { reference: Some(text.clone()), ..JournalFilter::default() };
        let page = db.transactions(&filter, FIRST_PAGE)?.map(TransactionView::from);
        self.transactions
            .extend(page.data.into_iter().filter(|it| !named.contains(&it.transaction_id)));
        self.more_transactions = page.next_cursor.is_some() || self.transactions.len() > MOST_ROWS;
        self.transactions.truncate(MOST_ROWS);
        Ok(())
    }

    /// Those of the transactions that were found, too.
    fn add_orders(&mut self, db: &mut Db, text: &Label) -> Result<()> {
        let mut ids: Vec<OrderId> = as_id(text).into_iter().collect();
        ids.extend(db.orders_of_cart(text, MOST_ROWS)?);
        for id in self.transactions.iter().filter_map(|it| it.order_id) {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        for id in ids.into_iter().take(MOST_ROWS) {
            self.orders.extend(db.order(id)?);
        }
        Ok(())
    }

    /// A gateway's own id for a payment leads through its notifications to the intent.
    fn add_payments(&mut self, db: &mut Db, text: &Label) -> Result<()> {
        let named_intent = IntentId::in_order_id(&text.as_str().to_ascii_lowercase());
        let name = named_intent.map_or_else(|| text.clone(), Label::from);
        let mut notifications = db.notifications_naming(&name, MOST_ROWS)?;
        if let Some(id) = as_id(text) {
            notifications.extend(db.notification(id)?.as_ref().map(NotificationView::from));
        }
        self.notifications = in_detail(db, notifications)?;

        let mut ids = db.intents_with_reference(text, MOST_ROWS)?;
        ids.extend(named_intent);
        ids.extend(self.notifications.iter().flat_map(|it| &it.intent).map(|it| it.intent_id));
        self.intents = db.intents_by_id(&ids)?;
        self.intents.truncate(MOST_ROWS);
        Ok(())
    }
}
