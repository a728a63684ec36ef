//! Top-up intents as callers see them.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Page, Paging};
use crate::{
    ledger::{
        Intent, IntentId, IntentStatus, IntentView, Notification, Payment, Timestamp, UserId,
        Wallet,
    },
    store::{
        Db, Result,
        sql::{Conditions, Lookup, params},
    },
};

pub struct IntentFilter {
    pub user_id: Option<UserId>,
    pub status: Option<IntentStatus>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
}

/// What the wallet still has of the payment that stands; NULL if there is none.
const KEPT: &str = "(SELECT coalesce(p.applied_amount, topup_intents.amount) - p.reversed
    FROM gateway_payments p WHERE p.intent_id = topup_intents.id ORDER BY p.transaction_id DESC LIMIT 1)";

/// An intent has no row number, so a cursor is the first 15 of its id's random digits.
fn cursor_of(id: IntentId) -> i64 {
    (u128::from_be_bytes(id.0) >> 68) as i64
}

impl Db<'_> {
    pub fn intent(&mut self, id: IntentId) -> Result<Option<IntentView>> {
        Ok(self.intents_by_id(&[id])?.pop())
    }

    /// Newest first.
    pub fn intents_by_id(&mut self, ids: &[IntentId]) -> Result<Vec<IntentView>> {
        let mut intents: Vec<Intent> = self.look_up(Lookup::by(&["id"], ids))?;
        intents.sort_by_key(|intent| Reverse(intent.created_at));
        self.intent_views(intents)
    }

    /// Newest first.
    pub fn intents(&mut self, filter: &IntentFilter, paging: Paging) -> Result<Page<IntentView>> {
        let mut last: Option<Intent> = None;
        if let Some(cursor) = paging.cursor {
            let least = IntentId(((cursor.0 as u128) << 68).to_be_bytes());
            last = self.select("WHERE id >= ?1 ORDER BY id LIMIT 1", params![least])?.pop();
            if last.as_ref().is_none_or(|it| cursor_of(it.id) != cursor.0) {
                return Ok(Page { data: Vec::new(), next_cursor: None });
            }
        }

        let mut conditions = Conditions::default()
            .and("wallet_id IN (SELECT id FROM wallets WHERE user_id = ?)", filter.user_id.as_ref())
            .and("created_at >= ?", filter.from.as_ref())
            .and("created_at < ?", filter.to.as_ref())
            .and("created_at <= ?", last.as_ref().map(|it| &it.created_at))
            .and(
                "(created_at < (SELECT created_at FROM topup_intents WHERE id = ?) OR id < ?)",
                last.as_ref().map(|it| &it.id),
            );
        if let Some(status) = filter.status {
            conditions = conditions.and_always(&match status {
                IntentStatus::Pending => format!("{KEPT} IS NULL"),
                IntentStatus::Paid => format!("{KEPT} > 0"),
                IntentStatus::Reversed => format!("{KEPT} <= 0"),
            });
        }
        let conditions = conditions.first(paging.rows(), "created_at DESC, id DESC");
        let intents = self.select(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(self.intent_views(intents)?, paging, |it| cursor_of(it.intent_id)))
    }

    /// Intents that follow `after` and were made by `until`, oldest first.
    pub fn intents_made(
        &mut self,
        (after, after_id): (Timestamp, IntentId),
        until: Timestamp,
        most: usize,
    ) -> Result<Vec<IntentView>> {
        let clause = "WHERE created_at BETWEEN ?1 AND ?3 AND (created_at > ?1 OR id > ?2)
            ORDER BY created_at, id LIMIT ?4";
        let intents = self.select(clause, params![after, after_id, until, most as i64])?;
        self.intent_views(intents)
    }

    /// Each shows the payment that stands, where a voided one was followed by another.
    fn intent_views(&mut self, intents: Vec<Intent>) -> Result<Vec<IntentView>> {
        let wallets: Vec<Wallet> =
            self.look_up(Lookup::by(&["id"], intents.iter().map(|it| &it.wallet_id)))?;
        let wallets: HashMap<_, _> = wallets.into_iter().map(|it| (it.id, it)).collect();
        let mut payments: Vec<Payment> =
            self.look_up(Lookup::by(&["intent_id"], intents.iter().map(|it| &it.id)))?;
        payments.sort_by_key(|it| it.transaction_id);
        let latest: HashMap<_, _> = payments.into_iter().map(|it| (it.intent_id, it)).collect();

        let view = |intent: &Intent| {
            Some(IntentView::new(intent, wallets.get(&intent.wallet_id)?, latest.get(&intent.id)))
        };
        Ok(intents.iter().filter_map(view).collect())
    }
}

impl Db<'_> {
    /// Whether an intent other than this one was made `since`, is unpaid, and asks the customer for the same sum.
    pub fn another_intent_awaits_as_much(
        &mut self,
        id: IntentId,
        since: Timestamp,
    ) -> Result<bool> {
        let sql = "SELECT 1 FROM topup_intents own CROSS JOIN topup_intents i
            WHERE own.id = ?1 AND i.id <> own.id AND i.created_at >= ?2
              AND i.amount + coalesce(i.fee, 0) = own.amount + coalesce(own.fee, 0)
              AND NOT EXISTS (SELECT 1 FROM gateway_payments p WHERE p.intent_id = i.id AND p.reversed < i.amount)
            LIMIT 1";
        Ok(self.one::<i64>(sql, params![id, since])?.is_some())
    }

    /// Whether another order's notification named this payment, and Midtrans has not confirmed that.
    pub fn another_order_has_announced(&mut self, fact: &Notification) -> Result<bool> {
        let clause = "WHERE status IN ('unapplied', 'dismissed') AND reason = 'unconfirmed'
            AND payment_id <> ?1";
        let doubts: Vec<Notification> = self.select(clause, params![fact.intent_id])?;
        let mut hints = doubts.iter().flat_map(|it| &it.hints).flat_map(|hints| &hints.0);
        Ok(hints.any(|hint| hint.transaction_id.as_ref() == Some(&fact.payment_id)))
    }
}
