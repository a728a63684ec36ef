//! Sums a stretch of the journal.

use std::collections::BTreeMap;

use compact_str::CompactString;
use foldhash::HashMap;

use super::Days;
use crate::{
    ledger::{Account, Currency, Kind, Portions, Timestamp},
    store::{
        Db, Result,
        sql::{Lookup, params, record},
    },
};

pub const ROWS_PER_STRETCH: i64 = 16_384;
/// A wallet with fewer entries on one day of a stretch gets no totals: following its chain is quick enough.
pub const ENTRIES_PER_RUN: usize = 32;
pub const ALL_WALLETS: Account = Account(0);

/// The source of a journal row `j` that touches funding, or ''. Format 1 stored none with a gateway's rows.
pub const SOURCE: &str = "coalesce(CASE
    WHEN -1 NOT IN (j.from_account, j.to_account) THEN NULL
    WHEN j.source IS NOT NULL OR j.key_id IS NOT NULL THEN j.source
    ELSE (SELECT gateway FROM gateway_payments p WHERE p.transaction_id = coalesce(j.parent_id, j.id)) END, '')";

/// The like movements of one day within one stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct DayTotal {
    pub last_id: i64,
    pub day: Timestamp,
    pub currency: Currency,
    pub kind: Kind,
    pub from_account: Account,
    pub to_account: Account,
    pub source: CompactString,
    pub movements: i64,
    pub amount: i128,
    /// How much they added to all wallets' promotional credit.
    pub promotional: i128,
    /// How much they added to the cash that all wallets owe.
    pub overdrawn: i128,
}

record!(DayTotal, "day_totals", key: [last_id, day, currency, kind, from_account, to_account, source],
    fixed: [movements, amount, promotional, overdrawn], changing: []);

/// One kind's part of a run: all the entries of a busy wallet on one day within one stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct RunTotal {
    pub wallet_id: Account,
    pub last_id: i64,
    pub kind: Kind,
    /// The wallet's entry before the run.
    pub previous_id: Option<i64>,
    pub day: Timestamp,
    pub movements: i64,
    /// Negative when money left the wallet.
    pub amount: i128,
}

record!(RunTotal, "wallet_totals", key: [wallet_id, last_id, kind], fixed: [previous_id, day, movements, amount], changing: []);

#[derive(Clone, Debug, PartialEq)]
pub struct CreditTotal {
    pub wallet_id: Account,
    pub promotional: i128,
}

record!(CreditTotal, "credit_totals", key: [wallet_id], fixed: [promotional], changing: []);

/// Wallets' promotional credit at a point of the journal, whose rows record only whole balances.
#[derive(Default)]
pub struct CreditByWallet {
    stored: HashMap<Account, i128>,
    /// Those that have changed since the stored totals end.
    changed: HashMap<Account, i128>,
}

impl CreditByWallet {
    /// Reads what is stored of a stretch's wallets.
    pub fn load(&mut self, db: &mut Db, stretch: &Stretch) -> Result<()> {
        if db.one::<Account>("SELECT wallet_id FROM credit_totals LIMIT 1", &[])?.is_none() {
            return Ok(());
        }
        let wallets: Vec<_> = stretch.sides().map(|side| side.wallet).collect();
        let stored: Vec<CreditTotal> = db.look_up(Lookup::by(&["wallet_id"], &wallets))?;
        self.stored = stored.into_iter().map(|it| (it.wallet_id, it.promotional)).collect();
        Ok(())
    }

    /// Returns what the wallet had before.
    fn add(&mut self, wallet: Account, change: i128) -> i128 {
        let before = *self.changed.get(&wallet).or(self.stored.get(&wallet)).unwrap_or(&0);
        if change != 0 {
            self.changed.insert(wallet, before + change);
        }
        before
    }

    pub fn changed(self) -> Vec<CreditTotal> {
        let total = |(wallet_id, promotional)| CreditTotal { wallet_id, promotional };
        let mut changed: Vec<_> = self.changed.into_iter().map(total).collect();
        changed.sort_by_key(|it| it.wallet_id);
        changed
    }
}

/// What the totals need of a movement.
struct DatedMovement {
    id: i64,
    /// Its time, until [`Stretch::read`] makes that the start of its day.
    day: Timestamp,
    kind: Kind,
    currency: Currency,
    amount: i64,
    from_account: Account,
    from_balance: Option<i64>,
    from_previous: Option<i64>,
    to_account: Account,
    to_balance: Option<i64>,
    to_previous: Option<i64>,
    portions: Portions,
    source: CompactString,
}

record!(DatedMovement, "journal", key: [id], fixed: [day, kind, currency, amount, from_account, from_balance, from_previous,
    to_account, to_balance, to_previous, portions, source], changing: []);

/// A movement as one wallet saw it.
struct Side<'a> {
    entry: &'a DatedMovement,
    wallet: Account,
    /// 1 if the money entered the wallet, and -1 if it left.
    sign: i128,
    balance: Option<i64>,
    previous: Option<i64>,
}

impl DatedMovement {
    fn sides(&self) -> impl Iterator<Item = Side<'_>> {
        let side =
            |wallet, sign, balance, previous| Side { entry: self, wallet, sign, balance, previous };
        let from = side(self.from_account, -1, self.from_balance, self.from_previous);
        let to = side(self.to_account, 1, self.to_balance, self.to_previous);
        [from, to].into_iter().filter(|side| side.wallet.is_wallet())
    }
}

impl Side<'_> {
    fn change(&self) -> i128 {
        self.sign * i128::from(self.entry.amount)
    }
}

/// At least one row of the journal, oldest first.
pub struct Stretch(Vec<DatedMovement>);

impl Stretch {
    pub fn read(db: &mut Db, days: &mut Days, after: i64, through: i64) -> Result<Option<Self>> {
        let sql = format!(
            "SELECT id, at, kind, currency, amount, from_account, from_balance, from_previous,
                to_account, to_balance, to_previous, portions, {SOURCE}
             FROM journal j WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3"
        );
        let mut entries: Vec<DatedMovement> =
            db.all(&sql, params![after, through, ROWS_PER_STRETCH])?;
        for entry in &mut entries {
            entry.day = days.day_of(entry.id, entry.day);
        }
        Ok((!entries.is_empty()).then_some(Self(entries)))
    }

    pub fn last_id(&self) -> i64 {
        self.0.last().expect("a stretch has a row").id
    }

    fn sides(&self) -> impl Iterator<Item = Side<'_>> {
        self.0.iter().flat_map(DatedMovement::sides)
    }

    /// Also brings `credit` to the end of the stretch.
    pub fn day_totals(&self, credit: &mut CreditByWallet) -> Vec<DayTotal> {
        let mut totals = HashMap::default();
        for entry in &self.0 {
            let DatedMovement { day, currency, kind, ref source, .. } = *entry;
            let from_account = entry.from_account.min(ALL_WALLETS);
            let to_account = entry.to_account.min(ALL_WALLETS);
            let key = (day, currency, kind, from_account, to_account, source);
            let total = totals.entry(key).or_insert_with(|| DayTotal {
                last_id: self.last_id(),
                day,
                currency,
                kind,
                from_account,
                to_account,
                source: source.clone(),
                movements: 0,
                amount: 0,
                promotional: 0,
                overdrawn: 0,
            });
            total.movements += 1;
            total.amount += i128::from(entry.amount);
            for side in entry.sides() {
                let credit_change = side.sign * i128::from(entry.portions.total());
                let credit_after = credit.add(side.wallet, credit_change) + credit_change;
                let cash_after = i128::from(side.balance.unwrap_or(0)) - credit_after;
                let cash_before = cash_after - (side.change() - credit_change);
                total.promotional += credit_change;
                total.overdrawn += cash_before.min(0) - cash_after.min(0);
            }
        }
        totals.into_values().collect()
    }

    pub fn run_totals(&self) -> Vec<RunTotal> {
        let mut sides: Vec<_> = self.sides().collect();
        sides.sort_unstable_by_key(|side| (side.wallet, side.entry.id));
        let runs = sides.chunk_by(|a, b| (a.wallet, a.entry.day) == (b.wallet, b.entry.day));

        let mut totals = Vec::new();
        for run in runs.filter(|run| run.len() >= ENTRIES_PER_RUN) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let mut by_kind = BTreeMap::new();
            for side in run {
                let total = by_kind.entry(side.entry.kind).or_insert(RunTotal {
                    wallet_id: side.wallet,
                    last_id: last.entry.id,
                    kind: side.entry.kind,
                    previous_id: first.previous,
                    day: side.entry.day,
                    movements: 0,
                    amount: 0,
                });
                total.movements += 1;
                total.amount += side.change();
            }
            totals.extend(by_kind.into_values());
        }
        totals
    }
}
