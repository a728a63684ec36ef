//! Sums each stretch of the journal again, and compares that with the totals that reports read.

use std::collections::BTreeMap;

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Report, transaction};
use crate::{
    ledger::{Portions, Timestamp},
    store::{
        Db, Result, Store,
        sql::{Cells, FromRow, Lookup, params},
        totals::{
            CreditTotal, DayTotal, Days, ENTRIES_PER_RUN, ROWS_PER_STRETCH, RunTotal, SOURCE,
        },
    },
};

/// A journal row, in types that take a damaged one too.
struct Row {
    id: i64,
    at: Timestamp,
    currency: CompactString,
    kind: CompactString,
    amount: i64,
    from: WalletSide,
    to: WalletSide,
    portions: Option<String>,
    source: CompactString,
}

/// The account, its balance afterwards and its previous entry.
type WalletSide = (i64, Option<i64>, Option<i64>);

impl FromRow for Row {
    fn take(cells: &mut Cells) -> Result<Self> {
        let ((id, at, currency, kind), (amount, from, to), portions, source) =
            FromRow::take(cells)?;
        Ok(Self { id, at, currency, kind, amount, from, to, portions, source })
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Group {
    day: Timestamp,
    currency: CompactString,
    kind: CompactString,
    accounts: (i64, i64),
    source: CompactString,
}

#[derive(Default, PartialEq)]
struct Sums {
    movements: i64,
    amount: i128,
    promotional: i128,
    overdrawn: i128,
}

#[derive(Default, PartialEq)]
struct Run {
    previous_id: Option<i64>,
    last_id: i64,
    /// Each kind's count and amount.
    kinds: BTreeMap<CompactString, (i64, i128)>,
}

/// What one stretch should have.
#[derive(Default)]
struct Expected {
    groups: HashMap<Group, Sums>,
    /// By wallet and day.
    runs: HashMap<(i64, Timestamp), Run>,
}

#[derive(Default)]
struct Walk {
    basis: Option<String>,
    last_id: i64,
    /// Each wallet that has promotional credit, and how much.
    credit: HashMap<i64, i128>,
    run_rows: i64,
    fault: Option<String>,
}

pub fn check(store: &(dyn Store + 'static), report: &mut Report) -> Result<()> {
    let mut walk = Walk::default();
    while walk.fault.is_none() && store.read(|db| walk.step(db))? {}
    if let Some(fault) = walk.fault {
        report.fault(format!(
            "{fault}, so reports may be wrong. If the journal is sound, delete the row of totals_progress and restart the server"
        ));
    }
    Ok(())
}

impl Walk {
    /// Checks one stretch, and returns whether there may be another.
    fn step(&mut self, db: &mut Db) -> Result<bool> {
        let mut days = db.days()?;
        let basis = self.basis.get_or_insert_with(|| days.basis());
        // No report reads totals of other days, and the server is replacing them.
        let is_current = |stored: &String| *stored == days.basis() && stored == basis;
        let Some(progress) = db.totals_progress()?.filter(|it| is_current(&it.basis)) else {
            return Ok(false);
        };
        let sql = "SELECT last_id FROM day_totals WHERE last_id > ?1 ORDER BY last_id LIMIT 1";
        let Some(last_id) = db.one(sql, params![self.last_id])? else {
            self.compare_ends(db, progress.through_id)?;
            return Ok(false);
        };
        let expected = self.sum_stretch(db, &mut days, last_id)?;
        self.last_id = last_id;
        self.compare_days(db, &expected.groups)?;
        self.compare_runs(db, expected.runs)?;
        Ok(true)
    }

    fn sum_stretch(&mut self, db: &mut Db, days: &mut Days, last_id: i64) -> Result<Expected> {
        let sql = format!(
            "SELECT id, at, currency, kind, amount, from_account, from_balance, from_previous,
                to_account, to_balance, to_previous, portions, {SOURCE}
             FROM journal j WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3"
        );
        let mut expected = Expected::default();
        let after = self.last_id;
        db.each(&sql, params![after, last_id, ROWS_PER_STRETCH + 1], |row: Row| {
            self.add(&mut expected, days.day_of(row.id, row.at), row);
        })?;
        Ok(expected)
    }

    fn add(&mut self, expected: &mut Expected, day: Timestamp, row: Row) {
        let Row { id, currency, kind, from, to, source, .. } = row;
        let amount = i128::from(row.amount);
        // The audit of balances names a part that is unreadable.
        let portions = row.portions.and_then(|json| serde_json::from_str::<Portions>(&json).ok());
        let promotional: i128 =
            portions.iter().flat_map(|it| &it.0).map(|it| i128::from(it.amount)).sum();

        let accounts = (from.0.min(0), to.0.min(0));
        let group = Group { day, currency, kind: kind.clone(), accounts, source };
        let sums = expected.groups.entry(group).or_default();
        sums.movements += 1;
        sums.amount += amount;
        for ((wallet, balance, previous_id), sign) in [(from, -1), (to, 1)] {
            if wallet <= 0 {
                continue;
            }
            let balance = i128::from(balance.unwrap_or(0));
            let credit_before = self.credit.remove(&wallet).unwrap_or(0);
            let credit = credit_before + sign * promotional;
            if credit != 0 {
                self.credit.insert(wallet, credit);
            }
            let owed_before = (credit_before - (balance - sign * amount)).max(0);
            sums.overdrawn += (credit - balance).max(0) - owed_before;
            sums.promotional += credit - credit_before;

            let new_run = Run { previous_id, ..Run::default() };
            let run = expected.runs.entry((wallet, day)).or_insert(new_run);
            run.last_id = id;
            let (count, sum) = run.kinds.entry(kind.clone()).or_default();
            *count += 1;
            *sum += sign * amount;
        }
    }

    fn mismatch(&mut self, table: &str) {
        let end = transaction(self.last_id);
        self.fault.get_or_insert(format!("{table} does not match the journal up to {end}"));
    }

    fn compare_days(&mut self, db: &mut Db, expected: &HashMap<Group, Sums>) -> Result<()> {
        let mut stored = HashMap::default();
        for total in db.select::<DayTotal>("WHERE last_id = ?1", params![self.last_id])? {
            let DayTotal { day, source, movements, amount, promotional, overdrawn, .. } = total;
            let group = Group {
                day,
                currency: total.currency.as_str().into(),
                kind: total.kind.as_str().into(),
                accounts: (total.from_account.0, total.to_account.0),
                source,
            };
            stored.insert(group, Sums { movements, amount, promotional, overdrawn });
        }
        if stored != *expected {
            self.mismatch("day_totals");
        }
        Ok(())
    }

    fn compare_runs(
        &mut self,
        db: &mut Db,
        mut expected: HashMap<(i64, Timestamp), Run>,
    ) -> Result<()> {
        let entries = |run: &Run| run.kinds.values().map(|(count, _)| count).sum::<i64>();
        expected.retain(|_, run| entries(run) >= ENTRIES_PER_RUN as i64);
        let ends: Vec<_> =
            expected.iter().map(|((wallet, _), run)| (*wallet, run.last_id)).collect();

        let mut stored = HashMap::default();
        for total in db.look_up::<RunTotal>(Lookup::by_pair(&["wallet_id", "last_id"], &ends))? {
            let RunTotal { previous_id, last_id, .. } = total;
            let new_run = Run { previous_id, last_id, kinds: BTreeMap::new() };
            let run = stored.entry((total.wallet_id.0, total.day)).or_insert(new_run);
            run.kinds.insert(total.kind.as_str().into(), (total.movements, total.amount));
            if run.previous_id != previous_id {
                self.mismatch("wallet_totals");
            }
            self.run_rows += 1;
        }
        if stored != expected {
            self.mismatch("wallet_totals");
        }
        Ok(())
    }

    /// What holds only once every stretch has been seen.
    fn compare_ends(&mut self, db: &mut Db, through_id: i64) -> Result<()> {
        if through_id != self.last_id {
            self.fault = Some("day_totals does not end where totals_progress says".into());
        }
        if db.one("SELECT count(*) FROM wallet_totals", &[])? != Some(self.run_rows) {
            self.mismatch("wallet_totals");
        }
        let stored = db.select::<CreditTotal>("", &[])?;
        let stored: HashMap<_, _> =
            stored.into_iter().map(|it| (it.wallet_id.0, it.promotional)).collect();
        if stored != self.credit {
            self.mismatch("credit_totals");
        }
        Ok(())
    }
}
