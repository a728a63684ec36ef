//! Counts, from the journal, what period limits and support keys have seen.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use crate::{
    ledger::{
        Account, Book, Currency, Direction, Flow, Kind, LimitView, Period, Periods, Policy,
        Timestamp, TransactionId, Usage, Wallet, Wallets,
    },
    store::{
        Db, JournalFilter, Result, Span, Transaction,
        clock::TimeBound,
        settings::Settings,
        sql::{params, record},
    },
};

const STEPS_PER_QUERY: i64 = 10_000;
const DAY: Duration = Duration::from_secs(86_400);
const MOST_WRONG_STARTS: usize = 4;

/// One entry of a wallet, as its limits see it.
struct Counted {
    id: TransactionId,
    at: Timestamp,
    kind: Kind,
    amount: i64,
    refunded: i64,
    is_incoming: bool,
    previous: Option<TransactionId>,
}

record!(Counted, "chain", key: [id], fixed: [at, kind, amount, refunded, is_incoming, previous], changing: []);

/// Follows wallet `?1` back from entry `?2`, for at most `?3` steps and just past the time `?4`.
static WALK: LazyLock<String> = LazyLock::new(|| {
    let columns = "j.id, j.at, j.kind, j.amount, CASE WHEN j.to_account = ?1 THEN 1 ELSE 0 END,
        CASE WHEN j.to_account = ?1 THEN j.to_previous ELSE j.from_previous END";
    format!(
        "WITH RECURSIVE chain (id, at, kind, amount, is_incoming, previous, step) AS (
            SELECT {columns}, 1 FROM journal j WHERE j.id = ?2
            UNION ALL
            SELECT {columns}, step + 1
            FROM chain JOIN journal j ON j.id = chain.previous WHERE step < ?3 AND chain.at >= ?4
        )
        SELECT id, at, kind, amount, coalesce((SELECT refunded FROM refunds WHERE transaction_id = chain.id), 0),
               is_incoming, previous
        FROM chain ORDER BY id DESC"
    )
});

impl Db<'_> {
    /// While the clock is in doubt, a limit must hold whichever of the two times is right.
    pub(in crate::store) fn allow_for_clock(&mut self, book: &mut Book) -> Result<()> {
        if book.calendar_now == book.now {
            return Ok(());
        }
        let by_clock = Periods::around(book.calendar_now, self.timezone()?);
        let first_ahead = self.first_steady_time(by_clock.of(Period::Day).end, book.now)?;
        book.periods.also_by_clock(by_clock, book.now.0 - book.calendar_now.0, first_ahead);
        Ok(())
    }

    /// When the first movement from a time on was made, or else `now`. A day's movements that a
    /// long silence follows are passed over, since each start with a wrong clock leaves such a day.
    fn first_steady_time(&mut self, from: Timestamp, now: Timestamp) -> Result<Timestamp> {
        let mut first = self.first_time_from(from)?.unwrap_or(now);
        for _ in 0..MOST_WRONG_STARTS {
            let next = self.first_time_from(first + DAY)?.unwrap_or(now);
            if next < first + 7 * DAY {
                break;
            }
            first = next;
        }
        Ok(first)
    }

    /// Costs what the wallet has done this month. The writer keeps the result up to date from then on.
    pub(in crate::store) fn count_usage(
        &mut self,
        wallet: &Wallet,
        now: Timestamp,
        periods: &Periods,
    ) -> Result<Usage> {
        let mut usage = Usage::nothing(now, periods);
        self.count_flows(wallet.id, wallet.last_entry, &mut usage.flows)?;
        Ok(usage)
    }

    /// Adds to each flow the wallet's entries since its start.
    pub(in crate::store) fn count_flows(
        &mut self,
        wallet: Account,
        mut next: Option<TransactionId>,
        flows: &mut [Flow],
    ) -> Result<()> {
        let Some(earliest) = flows.iter().map(|flow| flow.start).min().filter(|_| next.is_some())
        else {
            return Ok(());
        };
        let mut starts = Vec::new();
        for flow in flows.iter() {
            starts.extend(self.time_bound(Some(flow.start))?);
        }
        while let Some(head) = next.take() {
            for entry in
                self.all::<Counted>(&WALK, params![wallet, head, STEPS_PER_QUERY, earliest])?
            {
                let is_within = |start: &TimeBound| !start.is_after(entry.id.0, entry.at);
                if !starts.iter().any(is_within) {
                    return Ok(());
                }
                let (direction, amount) = if entry.is_incoming {
                    (Direction::In, entry.amount)
                } else {
                    (Direction::Out, entry.amount - entry.refunded)
                };
                for (flow, start) in flows.iter_mut().zip(&starts) {
                    if direction.counts(entry.kind) && is_within(start) {
                        flow.add(entry.id, direction, amount);
                    }
                }
                next = entry.previous;
            }
        }
        Ok(())
    }

    /// Each limit that applies to a wallet, as the next operation would find it.
    pub fn limits(&mut self, mut wallet: Wallet) -> Result<Vec<LimitView>> {
        let policy = Policy { default_currency: wallet.currency, stock_drop_alert: i64::MAX };
        let mut book = Book::new(policy, Wallets::default());
        self.ledger_time()?.set_in(&mut book);
        Settings::read(self, 0)?.set_in(&mut book);
        self.allow_for_clock(&mut book)?;
        if book.has_limits(&wallet) && !wallet.knows_usage(&book.periods) {
            wallet.usage = Some(Box::new(self.count_usage(&wallet, book.now, &book.periods)?));
        }
        for hold in self.overdue_holds(&[&wallet], book.now, usize::MAX)? {
            wallet.held -= hold.amount;
        }
        Ok(book.limits_of(&wallet))
    }

    /// What a support key has topped up and refunded since a time. Such a key makes few movements.
    pub(in crate::store) fn moved_by_key(
        &mut self,
        key_id: &str,
        since: Timestamp,
    ) -> Result<BTreeMap<Currency, i64>> {
        let filter = JournalFilter {
            key_id: key_id.parse().ok(),
            from: Some(since),
            ..JournalFilter::default()
        };
        let span =
            self.narrow(Span { after: 0, before: i64::MAX, oldest_first: false }, &filter)?;
        let mut moved = BTreeMap::new();
        for Transaction { movement, .. } in
            self.scan_journal(span, &filter, None, u32::MAX as usize)?
        {
            if matches!(movement.kind, Kind::Topup | Kind::Refund) {
                *moved.entry(movement.currency).or_default() += movement.amount;
            }
        }
        Ok(moved)
    }
}
