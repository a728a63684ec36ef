//! One wallet's entries, found by following its chain through the journal and skipping by marks.

use std::sync::LazyLock;

use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use super::{JournalFilter, Page, Paging, Transaction};
use crate::{
    ledger::{
        Account, Actor, Currency, KeyName, Kind, Label, Metadata, Timestamp, TransactionId, UserId,
        Wallet,
    },
    store::{
        Db, Result,
        clock::TimeBound,
        marks::{ENTRIES_PER_MARK, kind_bit},
        sql::{params, record},
    },
};

/// A movement as one wallet saw it.
#[derive(Debug, Serialize, ToSchema)]
pub struct StatementLine {
    pub transaction_id: TransactionId,
    pub processed_at: Timestamp,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub currency: Currency,
    /// Negative when money left the wallet.
    pub amount: i64,
    pub balance_after: i64,
    /// The other wallet's owner, a payment's only payee, or a share's payer. User tokens are not shown it.
    pub counterparty_user_id: Option<UserId>,
    /// What a refund pays back, or the payment of a share.
    pub original_transaction_id: Option<TransactionId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// User tokens are not shown this or `actor`.
    #[schema(value_type = Option<String>)]
    pub key_id: Option<CompactString>,
    pub actor: Option<Actor>,
    pub idempotency_key: Option<KeyName>,
}

impl StatementLine {
    pub fn new(
        wallet: Account,
        Transaction { movement, from_user_id, to_user_id, parties, .. }: Transaction,
    ) -> Self {
        let (amount, balance_after, counterparty_user_id) = if movement.to_account == wallet {
            (movement.amount, movement.to_balance, from_user_id)
        } else {
            (-movement.amount, movement.from_balance, to_user_id)
        };
        let only_payee = match &parties.shares[..] {
            [only] => Some(only.user_id.clone()),
            _ => None,
        };
        let refunded =
            movement.parent_id.filter(|_| movement.kind == Kind::Refund).map(TransactionId);
        Self {
            transaction_id: movement.id,
            processed_at: movement.at,
            kind: movement.kind,
            currency: movement.currency,
            amount,
            balance_after: balance_after.unwrap_or_default(),
            counterparty_user_id: counterparty_user_id.or(parties.payer).or(only_payee),
            original_transaction_id: parties.payment.or(refunded),
            reference: movement.reference,
            metadata: movement.metadata,
            key_id: movement.key_id,
            actor: movement.actor,
            idempotency_key: movement.idempotency_key,
        }
    }
}

const ANY_KIND: i64 = -1;

/// One entry in a wallet's chain.
struct Step {
    id: i64,
    at: Timestamp,
    previous: Option<i64>,
    balance: i64,
    is_wanted: bool,
}

record!(Step, "chain", key: [id], fixed: [at, previous, balance, is_wanted], changing: []);

/// Follows wallet `?1` back from entry `?2`, no further than `?3`, for at most `?4` steps or until `?5`
/// entries are wanted. Returns those and the last step. An empty label or kind stands for any, since no real one is empty.
static WALK: LazyLock<String> = LazyLock::new(|| {
    let columns = "j.id, j.at, CASE WHEN j.to_account = ?1 THEN j.to_previous ELSE j.from_previous END,
        CASE WHEN j.to_account = ?1 THEN j.to_balance ELSE j.from_balance END,
        CASE WHEN j.id < ?6 AND (j.id <= ?7 OR j.at < ?8) AND ?9 IN ('', j.kind)
            AND ?10 IN ('', j.reference) AND ?11 IN ('', j.key_id) AND ?12 IN ('', j.actor) THEN 1 ELSE 0 END";
    let goes_on =
        "coalesce(chain.previous, 0) > ?3 AND step < ?4 AND wanted_before + is_wanted < ?5";
    format!(
        "WITH RECURSIVE chain (id, at, previous, balance, is_wanted, step, wanted_before) AS (
            SELECT {columns}, 1, 0 FROM journal j WHERE j.id = ?2
            UNION ALL
            SELECT {columns}, step + 1, wanted_before + is_wanted
            FROM chain JOIN journal j ON j.id = chain.previous WHERE {goes_on}
        ) SELECT id, at, previous, balance, is_wanted FROM chain WHERE is_wanted = 1 OR NOT ({goes_on}) ORDER BY id DESC"
    )
});

impl Db<'_> {
    pub fn history(
        &mut self,
        wallet: &Wallet,
        filter: &JournalFilter,
        paging: Paging,
    ) -> Result<Page<Transaction>> {
        let found = if self.is_rare_reference(filter.reference.as_ref(), wallet)? {
            self.scan_journal(paging.span(), filter, Some(wallet.id), paging.rows())?
        } else {
            let steps = self
                .by_index(|db| db.follow_chain(wallet, filter, paging.before(), paging.rows()))?;
            let ids: Vec<_> = steps.iter().map(|step| TransactionId(step.id)).collect();
            let movements = self.movements_by_id(&ids)?;
            self.with_owners(movements, Some(wallet))?
        };
        Ok(Page::cut(found, paging, |it| it.movement.id.0))
    }

    /// Whether fewer movements have this reference than the wallet has entries. The shorter of the
    /// two lists is searched, so a wallet's query never costs more than that wallet holds.
    fn is_rare_reference(&mut self, reference: Option<&Label>, wallet: &Wallet) -> Result<bool> {
        let Some(reference) = reference else { return Ok(false) };
        let sql = "SELECT count(*) FROM (SELECT id FROM journal WHERE reference = ?1 ORDER BY id LIMIT ?2) found";
        let count: i64 = self.one(sql, params![*reference, wallet.entries])?.unwrap_or(0);
        Ok(count < wallet.entries)
    }

    /// The balance after the last entry at or before `time`.
    pub fn balance_at(&mut self, wallet: &Wallet, time: Timestamp) -> Result<i64> {
        let filter = JournalFilter { to: Some(Timestamp(time.0 + 1)), ..JournalFilter::default() };
        let last = self.by_index(|db| db.follow_chain(wallet, &filter, i64::MAX, 1))?.pop();
        Ok(last.map_or(0, |last| last.balance))
    }

    /// The newest `rows` matching entries below `before`.
    fn follow_chain(
        &mut self,
        wallet: &Wallet,
        filter: &JournalFilter,
        before: i64,
        rows: usize,
    ) -> Result<Vec<Step>> {
        let (from, to) = (self.time_bound(filter.from)?, self.time_bound(filter.to)?);
        let reference = filter.reference.as_ref().map_or("", Label::as_str).to_owned();
        let key_id = filter.key_id.as_ref().map_or("", Label::as_str).to_owned();
        let actor = filter.actor.as_ref().map_or("", Actor::as_str).to_owned();
        let kind = filter.kind.map_or("", |kind| kind.as_str()).to_owned();
        let end = to.unwrap_or(TimeBound { time: Timestamp(i64::MAX), earlier_through: 0 });
        let stride = ENTRIES_PER_MARK.max(rows as i64);

        let mut found = Vec::new();
        let mut next = self.chain_start(wallet, to, before)?;
        while let Some(head) = next.take() {
            // A search by kind stops at each mark, to skip the stretches that lack the kind.
            let floor = match filter.kind {
                Some(_) => self.mark_below(wallet.id, head, ANY_KIND)?.unwrap_or(0),
                None => 0,
            };
            let lacking = (rows - found.len()) as i64;
            let params = params![
                wallet.id,
                head,
                floor,
                stride,
                lacking,
                before,
                end.earlier_through,
                end.time,
                kind,
                reference,
                key_id,
                actor
            ];
            for step in self.all::<Step>(&WALK, params)? {
                if from.is_some_and(|from| from.is_after(step.id, step.at)) {
                    return Ok(found);
                }
                next = step.previous;
                if step.is_wanted {
                    found.push(step);
                }
                if found.len() == rows {
                    return Ok(found);
                }
            }
            if let (Some(kind), Some(mark)) = (filter.kind, next) {
                next = self.mark_below(wallet.id, mark + 1, kind_bit(kind))?;
            }
        }
        Ok(found)
    }

    /// The oldest mark that is still newer than everything wanted, or else the wallet's last entry.
    fn chain_start(
        &mut self,
        wallet: &Wallet,
        to: Option<TimeBound>,
        before: i64,
    ) -> Result<Option<i64>> {
        let mut starts = vec![wallet.last_entry.map(|entry| entry.0)];
        if before < i64::MAX {
            let sql = "SELECT transaction_id FROM wallet_marks
                       WHERE wallet_id = ?1 AND transaction_id >= ?2 ORDER BY transaction_id LIMIT 1";
            starts.push(self.one(sql, params![wallet.id, before])?);
        }
        if let Some(to) = to {
            // Adding zero keeps the planner to the index by time.
            let sql = "SELECT transaction_id FROM wallet_marks
                       WHERE wallet_id = ?1 AND at >= ?2 AND transaction_id + 0 > ?3
                       ORDER BY at, transaction_id LIMIT 1";
            starts.push(self.one(sql, params![wallet.id, to.time, to.earlier_through])?);
        }
        Ok(starts.into_iter().flatten().min())
    }

    fn mark_below(&mut self, wallet: Account, id: i64, kinds: i64) -> Result<Option<i64>> {
        let sql = "SELECT transaction_id FROM wallet_marks WHERE wallet_id = ?1 AND transaction_id < ?2 \
                   AND (kinds & ?3) <> 0 ORDER BY transaction_id DESC LIMIT 1";
        self.one(sql, params![wallet, id, kinds])
    }
}
