//! Reads the stored totals, and the part of the journal that they do not cover.

use super::{
    DayTotal, RunTotal,
    stretch::{CreditByWallet, Stretch},
};
use crate::{
    ledger::{Account, Interval, Kind, RowNumber, Timestamp, Wallet},
    store::{
        Db, JournalFilter, Paging, Result, Span, StatementLine,
        sql::{Record, params},
    },
};

/// Some entries of one wallet, of one kind and on one day.
pub struct WalletDay {
    pub day: Timestamp,
    pub kind: Kind,
    pub movements: i64,
    /// Negative when money left the wallet.
    pub amount: i128,
}

const STEPS_PER_WALK: i64 = 512;

/// Follows wallet `?1` back from entry `?2`, for at most `?4` steps and only above `?3`.
fn walk_sql() -> String {
    let columns = "j.id, CASE WHEN j.to_account = ?1 THEN j.to_previous ELSE j.from_previous END,
        j.at, j.kind, CASE WHEN j.to_account = ?1 THEN j.amount ELSE -j.amount END";
    format!(
        "WITH RECURSIVE chain (id, previous, at, kind, amount, step) AS (
            SELECT {columns}, 1 FROM journal j WHERE j.id = ?2
            UNION ALL
            SELECT {columns}, step + 1
            FROM chain JOIN journal j ON j.id = chain.previous WHERE chain.previous > ?3 AND step < ?4
        ) SELECT id, previous, at, kind, amount FROM chain ORDER BY id DESC"
    )
}

impl Db<'_> {
    /// Visits totals that cover each movement before `end` once. `end` is the start of a day.
    pub fn each_day_total(
        &mut self,
        end: Timestamp,
        mut visit: impl FnMut(DayTotal),
    ) -> Result<()> {
        let mut days = self.days()?;
        let totalled = self.totalled_through(&days)?;
        if totalled > 0 {
            let sql = format!("SELECT {} FROM day_totals t WHERE day < ?1", DayTotal::columns("t"));
            self.each(&sql, params![end], &mut visit)?;
        }

        let rest = Span { after: totalled, before: i64::MAX, oldest_first: true };
        let mut rest = self.narrow(rest, &JournalFilter { to: Some(end), ..Default::default() })?;
        let mut credit = CreditByWallet::default();
        while let Some(stretch) = Stretch::read(self, &mut days, rest.after, rest.before - 1)? {
            if totalled > 0 {
                credit.load(self, &stretch)?;
            }
            for total in stretch.day_totals(&mut credit) {
                if total.day < end {
                    visit(total);
                }
            }
            rest.after = stretch.last_id();
        }
        Ok(())
    }

    /// The next wallets in the order of their ids.
    pub fn wallets_after(&mut self, after: Account, rows: usize) -> Result<Vec<Wallet>> {
        let mut wallets =
            self.select("WHERE id > ?1 ORDER BY id LIMIT ?2", params![after, rows as i64])?;
        self.sql.refresh(&mut wallets)?;
        Ok(wallets)
    }

    /// A wallet's last entry that is earlier than a time and below an id, where these are given.
    pub fn entry_before(
        &mut self,
        wallet: &Wallet,
        time: Option<Timestamp>,
        below: Option<RowNumber>,
    ) -> Result<Option<StatementLine>> {
        let filter = JournalFilter { to: time, ..Default::default() };
        let last = self.history(wallet, &filter, Paging { limit: 1, cursor: below })?.data.pop();
        Ok(last.map(|last| StatementLine::new(wallet.id, last)))
    }

    /// Visits totals that cover each of a wallet's entries in some whole days once.
    /// Returns its balance at their end.
    pub fn each_wallet_day(
        &mut self,
        wallet: &Wallet,
        within: Interval,
        mut visit: impl FnMut(WalletDay),
    ) -> Result<i64> {
        let Some(last) = self.entry_before(wallet, Some(within.end), None)? else { return Ok(0) };
        let mut days = self.days()?;
        let newest_id = last.transaction_id.0.min(self.totalled_through(&days)?);
        let totals: Vec<RunTotal> = self.select(
            "WHERE wallet_id = ?1 AND last_id <= ?2 AND day >= ?3 ORDER BY last_id DESC",
            params![wallet.id, newest_id, within.start],
        )?;
        let mut runs = totals.chunk_by(|a, b| a.last_id == b.last_id).peekable();

        let walk = walk_sql();
        let mut next = Some(last.transaction_id.0);
        while let Some(head) = next.take() {
            if let Some(run) = runs.next_if(|run| run[0].last_id == head) {
                for &RunTotal { day, kind, movements, amount, .. } in run {
                    visit(WalletDay { day, kind, movements, amount });
                }
                next = run[0].previous_id;
                continue;
            }
            let floor = runs.peek().map_or(0, |run| run[0].last_id);
            let steps: Vec<(_, _, _, i64)> =
                self.all(&walk, params![wallet.id, head, floor, STEPS_PER_WALK])?;
            for ((id, previous), at, kind, amount) in steps {
                let day = days.day_of(id, at);
                if day < within.start {
                    return Ok(last.balance_after);
                }
                visit(WalletDay { day, kind, movements: 1, amount: amount.into() });
                next = previous;
            }
        }
        Ok(last.balance_after)
    }
}
