//! Searches the whole journal.

use super::{Page, Paging};
use crate::{
    ledger::{Account, Actor, Kind, Label, Movement, TimeRange, Timestamp, TransactionId},
    store::{
        Db, Result, Transaction,
        clock::TimeBound,
        seals::KeySpan,
        sql::{Conditions, params},
    },
};

#[derive(Clone, Debug, Default)]
pub struct JournalFilter {
    pub kind: Option<Kind>,
    pub reference: Option<Label>,
    pub key_id: Option<Label>,
    pub actor: Option<Actor>,
    /// At or after this time.
    pub from: Option<Timestamp>,
    /// Before this time.
    pub to: Option<Timestamp>,
}

impl JournalFilter {
    pub fn during(TimeRange { from, to }: TimeRange) -> Self {
        Self { from, to, ..Self::default() }
    }

    fn has_narrow_index(&self) -> bool {
        self.reference.is_some() || self.actor.is_some()
    }
}

/// A filter, ready to be put to the journal.
struct Search<'a> {
    filter: &'a JournalFilter,
    wallet: Option<Account>,
    from: Option<TimeBound>,
    to: Option<TimeBound>,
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
    pub fn transactions(
        &mut self,
        filter: &JournalFilter,
        paging: Paging,
    ) -> Result<Page<Transaction>> {
        let span = self.narrow(paging.span(), filter)?;
        Ok(Page::cut(self.scan_journal(span, filter, None, paging.rows())?, paging, |it| {
            it.movement.id.0
        }))
    }

    pub fn refunds_of(&mut self, id: TransactionId, paging: Paging) -> Result<Page<Transaction>> {
        let span = Span { after: id.0, ..paging.span() };
        let conditions = Conditions::default()
            .within(&span)
            .and("kind <> 'topup' AND kind = 'refund' AND parent_id = ?", Some(&id))
            .first(paging.rows(), "id DESC");
        let refunds = self.select(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(self.with_owners(refunds, None)?, paging, |it| it.movement.id.0))
    }

    /// The first `rows` matches in a span, of one wallet if it is given.
    pub fn scan_journal(
        &mut self,
        span: Span,
        filter: &JournalFilter,
        wallet: Option<Account>,
        rows: usize,
    ) -> Result<Vec<Transaction>> {
        let search = Search {
            filter,
            wallet,
            from: self.time_bound(filter.from)?,
            to: self.time_bound(filter.to)?,
        };
        let movements = match &filter.key_id {
            Some(key_id) if !filter.has_narrow_index() => {
                self.search_key(span, &search, key_id, rows)?
            }
            _ => self.search(span, &search, rows)?,
        };
        self.with_owners(movements, None)
    }

    fn search(&mut self, span: Span, search: &Search, rows: usize) -> Result<Vec<Movement>> {
        let Search { filter, wallet, from, to } = search;
        // Top-ups have no index by kind, and a reference or an actor narrows the search far more.
        let by_kind = if filter.kind == Some(Kind::Topup) || filter.has_narrow_index() {
            "kind || '' = ?"
        } else {
            "kind <> 'topup' AND kind = ?"
        };
        let after = span.after.max(from.map_or(0, |from| from.earlier_through));
        let earlier = format!("(at < ? OR id <= {})", to.map_or(0, |to| to.earlier_through));
        let conditions = Conditions::default()
            .and("id > ?", Some(&after))
            .and("id < ?", Some(&span.before))
            .and(by_kind, filter.kind.as_ref())
            .and("reference = ?", filter.reference.as_ref())
            .and("actor = ?", filter.actor.as_ref())
            .and("key_id = ?", filter.key_id.as_ref())
            .and("at >= ?", filter.from.as_ref())
            .and(&earlier, filter.to.as_ref())
            .and("? IN (from_account, to_account)", wallet.as_ref())
            .first(rows, &span.order("id"));
        let select = |db: &mut Self| db.select(conditions.clause(), &conditions.params);
        let follows_ids = filter.kind.is_none() && !filter.has_narrow_index();
        if follows_ids { self.by_index(select) } else { select(self) }
    }

    /// Searches only the stretches in which a key has made movements.
    fn search_key(
        &mut self,
        mut span: Span,
        search: &Search,
        key_id: &Label,
        rows: usize,
    ) -> Result<Vec<Movement>> {
        let sealed = self.last_seal()?.0;
        let mut found = Vec::new();
        while found.len() < rows && span.after + 1 < span.before {
            let Some(stretch) = self.next_stretch(span, key_id, sealed)? else { break };
            let overlap = Span {
                after: stretch.after.max(span.after),
                before: stretch.before.min(span.before),
                ..span
            };
            found.extend(self.search(overlap, search, rows - found.len())?);
            if span.oldest_first {
                span.after = overlap.before - 1;
            } else {
                span.before = overlap.after + 1;
            }
        }
        Ok(found)
    }

    /// The first stretch at a span's starting end that may hold a key's movements.
    fn next_stretch(&mut self, span: Span, key_id: &Label, sealed: i64) -> Result<Option<Span>> {
        let unsealed = Span { after: sealed, before: i64::MAX, ..span };
        let of = |it: KeySpan| Span { after: it.first_id - 1, before: it.last_id + 1, ..span };
        let later = "WHERE key_id = ?1 AND last_id > ?2 ORDER BY last_id LIMIT 1";
        if span.oldest_first {
            let next = self.select(later, params![*key_id, span.after])?.pop();
            return Ok(Some(next.map_or(unsealed, of)));
        }
        if span.before > sealed + 1 {
            return Ok(Some(unsealed));
        }
        let across: Option<KeySpan> = self.select(later, params![*key_id, span.before - 1])?.pop();
        if let Some(across) = across.filter(|it| it.first_id < span.before) {
            return Ok(Some(of(across)));
        }
        let earlier = "WHERE key_id = ?1 AND last_id < ?2 ORDER BY last_id DESC LIMIT 1";
        Ok(self.select(earlier, params![*key_id, span.before])?.pop().map(of))
    }

    /// Shrinks a span to the filter's times. Times rise with ids, so they need no index.
    pub fn narrow(&mut self, mut span: Span, filter: &JournalFilter) -> Result<Span> {
        if let Some(from) =
            self.time_bound(filter.from.map(|it| Timestamp(it.0 - CLOCK_SLACK_MS)))?
        {
            span.after = span.after.max(self.first_id_at(from)? - 1);
        }
        if let Some(to) = self.time_bound(filter.to.map(|it| Timestamp(it.0 + CLOCK_SLACK_MS)))? {
            span.before = span.before.min(self.first_id_at(to)?);
        }
        Ok(span)
    }

    /// When the first movement at or after a time was made.
    pub(super) fn first_time_from(&mut self, time: Timestamp) -> Result<Option<Timestamp>> {
        let Some(bound) = self.time_bound(Some(time))? else { return Ok(None) };
        let id = self.first_id_at(bound)?;
        self.one("SELECT at FROM journal WHERE id >= ?1 ORDER BY id LIMIT 1", params![id])
    }

    fn first_id_at(&mut self, bound: TimeBound) -> Result<i64> {
        let mut low = bound.earlier_through + 1;
        let mut high = self.last_journal_id()? + 1;
        while low < high {
            let middle = low.midpoint(high);
            let sql = "SELECT id, at FROM journal WHERE id >= ?1 ORDER BY id LIMIT 1";
            match self.one::<(i64, Timestamp)>(sql, params![middle])? {
                Some((id, at)) if at < bound.time => low = id + 1,
                _ => high = middle,
            }
        }
        Ok(low)
    }

    pub(in crate::store) fn last_journal_id(&mut self) -> Result<i64> {
        Ok(self.one("SELECT id FROM journal ORDER BY id DESC LIMIT 1", &[])?.unwrap_or(0))
    }
}
