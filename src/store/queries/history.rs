//! One wallet's entries, found by following its chain through the journal and skipping by marks.

use serde::Serialize;
use utoipa::ToSchema;

use super::{JournalFilter, Page, Paging, Span, Transaction};
use crate::{
    ledger::*,
    store::{Db, Result, sql::params},
};

/// A movement as one wallet saw it.
#[derive(Debug, Serialize, ToSchema)]
pub struct Entry {
    pub transaction_id: TransactionId,
    pub processed_at: Timestamp,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub currency: Currency,
    /// Negative when money left the wallet.
    pub amount: i64,
    pub balance_after: i64,
    /// The other wallet's owner. User tokens are not shown it.
    pub counterparty_user_id: Option<UserId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Entry {
    pub fn new(
        wallet: Account,
        Transaction { movement, from_user_id, to_user_id }: Transaction,
    ) -> Self {
        let (amount, balance_after, counterparty_user_id) = if movement.to_account == wallet {
            (movement.amount, movement.to_balance, from_user_id)
        } else {
            (-movement.amount, movement.from_balance, to_user_id)
        };
        Self {
            transaction_id: movement.id,
            processed_at: movement.at,
            kind: movement.kind,
            currency: movement.currency,
            amount,
            balance_after: balance_after.unwrap_or_default(),
            counterparty_user_id,
            reference: movement.reference,
            metadata: movement.metadata,
        }
    }
}

/// One step of a wallet's chain: an entry's id, time and kind, and the entry before it.
type Link = (i64, Timestamp, Kind, Option<i64>);

const WALK: &str = "WITH RECURSIVE chain (id, at, kind, previous, step) AS (
        SELECT id, at, kind, CASE WHEN to_account = ?1 THEN to_previous ELSE from_previous END, 1
        FROM journal WHERE id = ?2
        UNION ALL
        SELECT j.id, j.at, j.kind, CASE WHEN j.to_account = ?1 THEN j.to_previous ELSE j.from_previous END, step + 1
        FROM chain JOIN journal j ON j.id = chain.previous WHERE chain.previous > ?3 AND step < ?4
    ) SELECT id, at, kind, previous FROM chain ORDER BY id DESC";

impl Db<'_> {
    pub fn history(
        &mut self,
        wallet: &Wallet,
        filter: &JournalFilter,
        paging: Paging,
    ) -> Result<Page<Transaction>> {
        let found = if filter.reference.is_some() {
            let span = Span { after: 0, before: paging.before(), oldest_first: false };
            self.scan_journal(span, filter, Some(wallet.id), paging.rows())?
        } else {
            let ids = self.follow_chain(wallet, filter, paging.before(), paging.rows())?;
            self.transactions_by_id(&ids)?
        };
        Ok(Page::cut(found, paging, |it| it.movement.id.0))
    }

    /// The balance after the last entry at or before `time`.
    pub fn balance_at(&mut self, wallet: &Wallet, time: Timestamp) -> Result<i64> {
        let filter = JournalFilter { to: Some(Timestamp(time.0 + 1)), ..JournalFilter::default() };
        let last = self.history(wallet, &filter, Paging { limit: 1, cursor: None })?.data.pop();
        Ok(last.map_or(0, |last| Entry::new(wallet.id, last).balance_after))
    }

    /// The ids of the newest `rows` matching entries below `before`.
    fn follow_chain(
        &mut self,
        wallet: &Wallet,
        filter: &JournalFilter,
        before: i64,
        rows: usize,
    ) -> Result<Vec<TransactionId>> {
        let mut found = Vec::new();
        let mut next = self.chain_start(wallet, filter.to, before)?;
        let unfiltered = filter.kind.is_none() && filter.to.is_none() && before == i64::MAX;
        let steps = if unfiltered { rows as i64 } else { ENTRIES_PER_MARK };
        while let Some(head) = next {
            // A search by kind stops at each mark, to skip the stretches that lack the kind.
            let floor = if filter.kind.is_some() {
                self.mark_below(wallet.id, head, -1)?.unwrap_or(0)
            } else {
                0
            };
            next = None;
            for (id, at, kind, previous) in
                self.all::<Link>(WALK, params![wallet.id, head, floor, steps])?
            {
                if filter.from.is_some_and(|from| at < from) {
                    return Ok(found);
                }
                if id < before
                    && filter.to.is_none_or(|to| at < to)
                    && filter.kind.is_none_or(|it| it == kind)
                {
                    found.push(TransactionId(id));
                }
                if found.len() == rows {
                    return Ok(found);
                }
                next = previous;
            }
            if let (Some(kind), Some(mark)) = (filter.kind, next) {
                next = self.mark_below(wallet.id, mark + 1, kind.bit())?;
            }
        }
        Ok(found)
    }

    /// The oldest mark that is still newer than everything wanted, or else the wallet's last entry.
    fn chain_start(
        &mut self,
        wallet: &Wallet,
        to: Option<Timestamp>,
        before: i64,
    ) -> Result<Option<i64>> {
        let marks = "SELECT transaction_id FROM wallet_marks WHERE wallet_id = ?1 AND";
        let mut starts = vec![wallet.last_entry.map(|entry| entry.0)];
        for (column, bound) in [("transaction_id", Some(before)), ("at", to.map(|to| to.0))] {
            if let Some(bound) = bound.filter(|bound| *bound < i64::MAX) {
                let sql = format!("{marks} {column} >= ?2 ORDER BY transaction_id LIMIT 1");
                starts.push(self.one(&sql, params![wallet.id, bound])?);
            }
        }
        Ok(starts.into_iter().flatten().min())
    }

    fn mark_below(&mut self, wallet: Account, id: i64, kinds: i64) -> Result<Option<i64>> {
        let sql = "SELECT transaction_id FROM wallet_marks WHERE wallet_id = ?1 AND transaction_id < ?2 \
                   AND (kinds & ?3) <> 0 ORDER BY transaction_id DESC LIMIT 1";
        self.one(sql, params![wallet, id, kinds])
    }
}
