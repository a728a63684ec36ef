//! Replays the journal, and compares the result with each wallet, its marks and its credits.

use std::mem;

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Report, credits::CreditHistory, shapes, transaction};
use crate::{
    ledger::{Account, Kind, Timestamp, TransactionId},
    store::{
        Db, Result, Store,
        marks::{ENTRIES_PER_MARK, Mark, kind_bit},
        sql::{Lookup, Record, params, record},
    },
};

/// A larger ledger is replayed in several passes, which bounds the memory that an audit takes.
const WALLETS_PER_PASS: i64 = 400_000;
const ROWS_PER_SNAPSHOT: i64 = 20_000;

struct JournalRow {
    id: i64,
    at: i64,
    kind: Kind,
    currency: CompactString,
    amount: i64,
    from_account: i64,
    from_balance: Option<i64>,
    from_previous: Option<i64>,
    to_account: i64,
    to_balance: Option<i64>,
    to_previous: Option<i64>,
    portions: Option<String>,
}

record!(JournalRow, "journal", key: [id], fixed: [
    at, kind, currency, amount, from_account, from_balance, from_previous, to_account, to_balance, to_previous, portions
], changing: []);

/// What a row says of one of its two accounts.
struct Side {
    account: i64,
    balance: Option<i64>,
    previous: Option<i64>,
    /// 1 where the amount entered, and -1 where it left.
    sign: i64,
}

impl JournalRow {
    fn sides(&self) -> [Side; 2] {
        [
            Side {
                account: self.from_account,
                balance: self.from_balance,
                previous: self.from_previous,
                sign: -1,
            },
            Side {
                account: self.to_account,
                balance: self.to_balance,
                previous: self.to_previous,
                sign: 1,
            },
        ]
    }
}

struct BalanceRow {
    id: i64,
    user_id: CompactString,
    currency: CompactString,
    balance: i64,
    last_entry: Option<i64>,
    entries: i64,
}

record!(BalanceRow, "balances", key: [id], fixed: [user_id, currency, balance, last_entry, entries], changing: []);

/// What a wallet's entries add up to.
#[derive(Default)]
struct History {
    balance: i64,
    last_entry: i64,
    entries: i64,
    unmarked_kinds: i64,
    currency: CompactString,
}

/// The share of the wallets that one replay covers.
#[derive(Clone, Copy)]
struct Pass {
    number: u64,
    of: u64,
}

impl Pass {
    fn covers(self, id: i64) -> bool {
        // Ids are spaced regularly, so they are scrambled before they are dealt to passes.
        let scrambled = id.unsigned_abs().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        id > 0 && scrambled % self.of == self.number
    }
}

struct Replay<'a> {
    report: &'a mut Report,
    pass: Pass,
    last_id: i64,
    wallets: HashMap<i64, History>,
    credits: CreditHistory,
    /// The marks that the rows just replayed should have.
    due_marks: Vec<Mark>,
    marks_found: i64,
}

pub fn check(store: &(dyn Store + 'static), report: &mut Report) -> Result<()> {
    let wallets: i64 = store.read(|db| db.one("SELECT count(*) FROM wallets", &[]))?.unwrap_or(0);
    let passes = (wallets / WALLETS_PER_PASS + 1).unsigned_abs();
    for number in 0..passes {
        report.movements = 0;
        let mut replay = Replay {
            report,
            pass: Pass { number, of: passes },
            last_id: 0,
            wallets: HashMap::default(),
            credits: CreditHistory::default(),
            due_marks: Vec::new(),
            marks_found: 0,
        };
        let mut replayed = ROWS_PER_SNAPSHOT;
        while replayed == ROWS_PER_SNAPSHOT {
            let horizon = store.horizon()?;
            replayed = store.read(|db| replay.journal(db, horizon, ROWS_PER_SNAPSHOT))?;
        }
        // The last rows and the wallets must come from the same snapshot.
        store.read(|db| replay.finish(db))?;
    }
    Ok(())
}

impl Replay<'_> {
    /// Returns how many rows it replayed.
    fn journal(&mut self, db: &mut Db, through: i64, limit: i64) -> Result<i64> {
        let (after, before) = (self.last_id, self.report.movements);
        let columns = JournalRow::columns("j");
        let sql = format!(
            "SELECT {columns} FROM journal j WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3"
        );
        db.each(&sql, params![after, through, limit], |row| self.movement(&row))?;
        self.compare_marks(db)?;
        Ok(self.report.movements - before)
    }

    fn movement(&mut self, row: &JournalRow) {
        self.last_id = row.id;
        self.report.movements += 1;
        if self.pass.number == 0 {
            self.check_shape(row);
        }
        for side in row.sides() {
            if self.pass.covers(side.account) {
                self.enter(row, &side);
            }
        }
    }

    fn check_shape(&mut self, row: &JournalRow) {
        let fault = if !shapes::may_go(row.kind, row.from_account, row.to_account) {
            "between the wrong accounts"
        } else if row.amount == 0 && !shapes::may_be_of_nothing(row.kind) {
            "of nothing"
        } else {
            return;
        };
        self.report.fault(format!("{} is a \"{}\" {fault}", transaction(row.id), row.kind));
    }

    fn enter(&mut self, row: &JournalRow, side: &Side) {
        let new = || History { currency: row.currency.clone(), ..History::default() };
        let history = self.wallets.entry(side.account).or_insert_with(new);
        let due = history.balance.saturating_add(row.amount.saturating_mul(side.sign));
        let mut fault = |what: &str| self.report.fault(format!("{} {what}", transaction(row.id)));
        if side.previous.unwrap_or(0) != history.last_entry {
            fault("does not follow its wallet's previous entry");
        } else if side.balance != Some(due) {
            let recorded = side.balance.unwrap_or(0);
            fault(&format!(
                "records a balance of {recorded}, but its wallet's history gives {due}"
            ));
        } else if history.currency != row.currency {
            fault("is not in its wallet's currency");
        }

        history.balance = due;
        history.last_entry = row.id;
        history.entries += 1;
        history.unmarked_kinds |= kind_bit(row.kind);
        if history.entries % ENTRIES_PER_MARK == 0 {
            self.due_marks.push(Mark {
                wallet_id: Account(side.account),
                transaction_id: TransactionId(row.id),
                at: Timestamp(row.at),
                kinds: mem::take(&mut history.unmarked_kinds),
            });
        }
        if let Some(portions) = &row.portions {
            self.credits.add_portions(side.account, portions, side.sign, self.report);
        }
    }

    fn compare_marks(&mut self, db: &mut Db) -> Result<()> {
        let due = mem::take(&mut self.due_marks);
        let keys: Vec<_> = due.iter().map(|mark| (mark.wallet_id, mark.transaction_id)).collect();
        let found: Vec<Mark> =
            db.look_up(Lookup::by_pair(&["wallet_id", "transaction_id"], &keys))?;
        self.marks_found += found.len() as i64;
        let found: HashMap<_, _> =
            found.into_iter().map(|mark| ((mark.wallet_id, mark.transaction_id), mark)).collect();
        for (key, mark) in keys.iter().zip(&due) {
            if found.get(key) != Some(mark) {
                self.report.fault(format!(
                    "the mark at {} is missing or wrong, so a filtered statement would lose entries",
                    mark.transaction_id
                ));
            }
        }
        Ok(())
    }

    fn finish(mut self, db: &mut Db) -> Result<()> {
        self.journal(db, i64::MAX, i64::MAX)?;
        self.count_marks(db)?;
        self.compare_unmarked_kinds(db)?;
        self.compare_wallets(db)?;
        self.credits.compare(db, |id| self.pass.covers(id), self.report)
    }

    fn count_marks(&mut self, db: &mut Db) -> Result<()> {
        let mut stored = 0;
        db.each("SELECT wallet_id FROM wallet_marks", &[], |wallet: i64| {
            stored += i64::from(self.pass.covers(wallet));
        })?;
        if stored > self.marks_found {
            let extra = stored - self.marks_found;
            self.report.fault(format!("wallet_marks has {extra} rows where no mark belongs"));
        }
        Ok(())
    }

    /// These bits go into the wallet's next mark. A row that is written late is not judged yet.
    fn compare_unmarked_kinds(&mut self, db: &mut Db) -> Result<()> {
        let sql = "SELECT id, entries, unmarked_kinds FROM wallets";
        db.each(sql, &[], |(id, entries, kinds): (i64, i64, i64)| {
            if let Some(history) = self.wallets.get(&id)
                && history.entries == entries
                && history.unmarked_kinds != kinds
            {
                self.report.fault(format!(
                    "the wallet whose last entry is {} has the wrong unmarked_kinds",
                    transaction(history.last_entry)
                ));
            }
        })
    }

    fn compare_wallets(&mut self, db: &mut Db) -> Result<()> {
        let sql = format!("SELECT {} FROM balances b", BalanceRow::columns("b"));
        db.each(&sql, &[], |wallet: BalanceRow| {
            if self.pass.covers(wallet.id) {
                self.compare_wallet(wallet);
            }
        })?;
        for history in mem::take(&mut self.wallets).into_values() {
            let last_entry = transaction(history.last_entry);
            self.report.fault(format!("the wallet of {last_entry} is missing"));
        }
        Ok(())
    }

    fn compare_wallet(&mut self, wallet: BalanceRow) {
        self.report.wallets += 1;
        let BalanceRow { id, user_id, currency, balance, last_entry, entries } = wallet;
        let empty = || History { currency: currency.clone(), ..History::default() };
        let history = self.wallets.remove(&id).unwrap_or_else(empty);
        if balance != history.balance {
            let due = history.balance;
            self.report.fault(format!(
                "wallet {user_id:?} ({currency}) holds {balance}, but its history sums to {due}"
            ));
        } else if last_entry.unwrap_or(0) != history.last_entry
            || entries != history.entries
            || currency != history.currency
        {
            self.report.fault(format!(
                "wallet {user_id:?} ({currency}) does not point at its own history"
            ));
        }
    }
}
