use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Page, Paging};
use crate::{
    ledger::*,
    store::{
        Db, Result,
        sql::{Conditions, Lookup, params, record},
    },
};

#[derive(Clone, Debug, Default)]
pub struct JournalFilter {
    pub kind: Option<Kind>,
    pub reference: Option<Label>,
    /// At or after this time.
    pub from: Option<Timestamp>,
    /// Before this time.
    pub to: Option<Timestamp>,
}

/// A movement with the owners of its wallets.
#[derive(Debug)]
pub struct Transaction {
    pub movement: Movement,
    pub from_user_id: Option<UserId>,
    pub to_user_id: Option<UserId>,
}

struct Owner {
    id: Account,
    user_id: UserId,
}

record!(Owner, "wallets", key: [id], fixed: [user_id], changing: []);

#[derive(Debug, Serialize, ToSchema)]
pub struct TransactionView {
    pub transaction_id: TransactionId,
    pub processed_at: Timestamp,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub currency: Currency,
    pub amount: i64,
    /// The wallet's owner; the sender, where there are two.
    pub user_id: Option<UserId>,
    /// `wallets`, `funding`, `revenue`, `payouts` or `promotions`.
    pub from_account: &'static str,
    pub from_user_id: Option<UserId>,
    pub from_balance_after: Option<i64>,
    pub to_account: &'static str,
    pub to_user_id: Option<UserId>,
    pub to_balance_after: Option<i64>,
    /// The part of the amount that was promotional credit.
    pub promotional_amount: i64,
    /// What a refund pays back, or the top-up that expired, was reversed or was reinstated.
    pub original_transaction_id: Option<TransactionId>,
    pub hold_id: Option<HoldId>,
    pub order_id: Option<OrderId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl From<Transaction> for TransactionView {
    fn from(Transaction { movement, from_user_id, to_user_id }: Transaction) -> Self {
        let parent = |kinds: &[Kind]| movement.parent_id.filter(|_| kinds.contains(&movement.kind));
        Self {
            transaction_id: movement.id,
            processed_at: movement.at,
            kind: movement.kind,
            currency: movement.currency,
            amount: movement.amount,
            user_id: from_user_id.clone().or_else(|| to_user_id.clone()),
            from_account: movement.from_account.name(),
            from_user_id,
            from_balance_after: movement.from_balance,
            to_account: movement.to_account.name(),
            to_user_id,
            to_balance_after: movement.to_balance,
            promotional_amount: movement.portions.total(),
            original_transaction_id: parent(&[
                Kind::Refund,
                Kind::Expiry,
                Kind::Reversal,
                Kind::Reinstatement,
            ])
            .map(TransactionId),
            hold_id: parent(&[Kind::Capture]).map(HoldId),
            order_id: (movement.kind == Kind::Order).then_some(OrderId(movement.id.0)),
            reference: movement.reference,
            metadata: movement.metadata,
        }
    }
}

/// A stretch of ids, both ends excluded, and the end to start from.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub after: i64,
    pub before: i64,
    pub oldest_first: bool,
}

impl Span {
    pub(super) fn order(self, column: &str) -> String {
        format!("{column} {}", if self.oldest_first { "ASC" } else { "DESC" })
    }
}

/// Nodes draw a batch's ids and its time in separate steps, so the two orders may differ slightly.
const CLOCK_SLACK_MS: i64 = 250;

impl Db<'_> {
    pub fn transaction(&mut self, id: TransactionId) -> Result<Option<Transaction>> {
        Ok(self.transactions_by_id(&[id])?.pop())
    }

    /// Newest first.
    pub(super) fn transactions_by_id(&mut self, ids: &[TransactionId]) -> Result<Vec<Transaction>> {
        let mut movements: Vec<Movement> = self.look_up(Lookup::by(&["id"], ids))?;
        movements.sort_by_key(|movement| Reverse(movement.id));
        self.with_owners(movements)
    }

    fn with_owners(&mut self, movements: Vec<Movement>) -> Result<Vec<Transaction>> {
        let sides =
            movements.iter().flat_map(|movement| [&movement.from_account, &movement.to_account]);
        let owners: Vec<Owner> =
            self.look_up(Lookup::by(&["id"], sides.filter(|side| side.is_wallet())))?;
        let owners: HashMap<_, _> =
            owners.into_iter().map(|owner| (owner.id, owner.user_id)).collect();
        let named = |movement: Movement| Transaction {
            from_user_id: owners.get(&movement.from_account).cloned(),
            to_user_id: owners.get(&movement.to_account).cloned(),
            movement,
        };
        Ok(movements.into_iter().map(named).collect())
    }

    pub fn refunded(&mut self, id: TransactionId) -> Result<i64> {
        Ok(self
            .one("SELECT refunded FROM refunds WHERE transaction_id = ?1", params![id])?
            .unwrap_or(0))
    }

    pub fn transactions(
        &mut self,
        filter: &JournalFilter,
        paging: Paging,
    ) -> Result<Page<Transaction>> {
        let span =
            self.narrow(Span { after: 0, before: paging.before(), oldest_first: false }, filter)?;
        Ok(Page::cut(self.scan_journal(span, filter, None, paging.rows())?, paging, |it| {
            it.movement.id.0
        }))
    }

    /// The first `rows` matches in a span, of one wallet if it is given.
    pub fn scan_journal(
        &mut self,
        span: Span,
        filter: &JournalFilter,
        wallet: Option<Account>,
        rows: usize,
    ) -> Result<Vec<Transaction>> {
        let by_kind = match (filter.kind, &filter.reference) {
            // Top-ups have no index by kind, and a reference narrows the search far more.
            (Some(Kind::Topup), _) | (_, Some(_)) => "kind || '' = ?",
            _ => "kind <> 'topup' AND kind = ?",
        };
        let conditions = Conditions::default()
            .and("id > ?", Some(&span.after))
            .and("id < ?", Some(&span.before))
            .and(by_kind, filter.kind.as_ref())
            .and("reference = ?", filter.reference.as_ref())
            .and("at >= ?", filter.from.as_ref())
            .and("at < ?", filter.to.as_ref())
            .and("? IN (from_account, to_account)", wallet.as_ref())
            .first(rows, &span.order("id"));
        let movements = self.select(conditions.clause(), &conditions.params)?;
        self.with_owners(movements)
    }

    /// Shrinks a span to the filter's times. Times rise with ids, so they need no index.
    pub fn narrow(&mut self, mut span: Span, filter: &JournalFilter) -> Result<Span> {
        if let Some(from) = filter.from {
            span.after = span.after.max(self.first_id_at(from.0 - CLOCK_SLACK_MS)? - 1);
        }
        if let Some(to) = filter.to {
            span.before = span.before.min(self.first_id_at(to.0 + CLOCK_SLACK_MS)?);
        }
        Ok(span)
    }

    fn first_id_at(&mut self, time: i64) -> Result<i64> {
        let (mut low, mut high) = (1, self.last_journal_id()? + 1);
        while low < high {
            let middle = low.midpoint(high);
            let sql = "SELECT id, at FROM journal WHERE id >= ?1 ORDER BY id LIMIT 1";
            match self.one::<(i64, i64)>(sql, params![middle])? {
                Some((id, at)) if at < time => low = id + 1,
                _ => high = middle,
            }
        }
        Ok(low)
    }

    pub(in crate::store) fn last_journal_id(&mut self) -> Result<i64> {
        Ok(self.one("SELECT id FROM journal ORDER BY id DESC LIMIT 1", &[])?.unwrap_or(0))
    }
}
