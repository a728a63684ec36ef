//! Holds and promotional credits that are due to end, or have ended.

use serde::Serialize;

use super::Span;
use crate::{
    ledger::{
        Credit, Gist, Hold, HoldId, TimeRange, Timestamp, TransactionId, Wallet, operations::Expire,
    },
    store::{
        Db, Error, Result,
        sql::{Lookup, params},
    },
};

/// What has lapsed lately: how many of each kind, and the first few.
#[derive(Debug, Serialize)]
pub struct Lapses {
    pub expired_holds: i64,
    pub expired_credits: i64,
    pub hold_ids: Vec<HoldId>,
    /// The `expiry` movements.
    pub transaction_ids: Vec<TransactionId>,
}

impl Db<'_> {
    pub(in crate::store) fn credits_of(&mut self, wallets: &[&Wallet]) -> Result<Vec<Credit>> {
        let with_credit = wallets.iter().filter(|wallet| wallet.promotional > 0);
        self.look_up(Lookup::by(&["wallet_id"], with_credit.map(|wallet| &wallet.id)))
    }

    /// Gives up as soon as it has found more than `most`.
    pub(in crate::store) fn overdue_holds(
        &mut self,
        wallets: &[&Wallet],
        now: Timestamp,
        most: usize,
    ) -> Result<Vec<Hold>> {
        let with_holds = wallets.iter().filter(|wallet| wallet.held > 0).map(|wallet| &wallet.id);
        let overdue =
            Lookup::by(&["wallet_id"], with_holds).filter("status = 'held' AND expires_at <= ?");
        let mut holds = Vec::new();
        self.look_up_each(overdue.with(&now), |hold| {
            holds.push(hold);
            if holds.len() > most { Err(Error::TooMuchOverdue) } else { Ok(()) }
        })?;
        Ok(holds)
    }

    /// The longest overdue holds and credits, as many as change about `rows` rows between them.
    pub fn next_to_expire(&mut self, rows: usize) -> Result<Expire> {
        let time = self.ledger_time()?;
        let mut step = Expire { holds: Vec::new(), credits: Vec::new() };
        let mut room = rows as i64;

        // A portion's JSON is longer than this, so the count is never too low.
        const PORTION_BYTES: i64 = 64;
        let sql = "SELECT id, coalesce(length(portions), 0) FROM holds
                   WHERE status = 'held' AND expires_at <= ?1 ORDER BY expires_at LIMIT ?2";
        for (id, bytes) in self.all::<(HoldId, i64)>(sql, params![time.now, room])? {
            if room > 0 {
                step.holds.push(id);
                room -= 1 + bytes / PORTION_BYTES;
            }
        }
        let sql = "SELECT id FROM credits WHERE expires_at <= ?1 ORDER BY expires_at LIMIT ?2";
        step.credits = self.all(sql, params![time.calendar_now(), room.max(0)])?;
        Ok(step)
    }

    /// What has expired since the store's horizon was `after`. It names at most `named` of each kind.
    pub fn lapses_since(&mut self, after: i64, named: i64) -> Result<Lapses> {
        self.lapses(after, Timestamp(i64::MIN), named)
    }

    /// The same for what is dated later than `time`.
    pub fn lapses_after(&mut self, time: Timestamp, named: i64) -> Result<Lapses> {
        let all = Span { after: 0, before: i64::MAX, oldest_first: true };
        let span = self.enclose(all, TimeRange { from: Some(time), to: None })?;
        self.lapses(span.after, time, named)
    }

    fn lapses(&mut self, after: i64, time: Timestamp, named: i64) -> Result<Lapses> {
        let holds =
            "FROM events WHERE topic = 'hold' AND action = 'expired' AND id > ?1 AND at > ?2";
        let credits =
            "FROM journal WHERE kind <> 'topup' AND kind = 'expiry' AND id > ?1 AND at > ?2";
        let first = |what: &str, rows: &str| format!("SELECT {what} {rows} ORDER BY id LIMIT ?3");

        let events: Vec<String> = self.all(&first("data", holds), params![after, time, named])?;
        Ok(Lapses {
            expired_holds: self
                .one(&format!("SELECT count(*) {holds}"), params![after, time])?
                .unwrap_or(0),
            expired_credits: self
                .one(&format!("SELECT count(*) {credits}"), params![after, time])?
                .unwrap_or(0),
            hold_ids: events.iter().filter_map(|data| Gist::of_stored(data).hold_id).collect(),
            transaction_ids: self.all(&first("id", credits), params![after, time, named])?,
        })
    }
}
