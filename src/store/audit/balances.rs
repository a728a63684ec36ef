//! Replays the journal, and compares the result with each wallet and promotional credit.

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Report, transaction};
use crate::store::{
    Db, Result, Store,
    sql::{FromRow, params},
};

/// A larger ledger is replayed in several passes, which bounds the memory that an audit takes.
const WALLETS_PER_PASS: i64 = 400_000;
const ROWS_PER_SNAPSHOT: i64 = 20_000;

const JOURNAL: &str = "SELECT id, kind, currency, amount, from_account, from_balance, from_previous,
    to_account, to_balance, to_previous, portions FROM journal WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3";

/// An account, its balance afterwards and its previous entry.
type Side = (i64, Option<i64>, Option<i64>);
type JournalRow = ((i64, CompactString, CompactString, i64), Side, Side, Option<String>);

#[derive(Default)]
struct History {
    balance: i64,
    last_entry: i64,
    entries: i64,
    currency: CompactString,
}

#[derive(serde::Deserialize)]
struct Portion {
    credit: String,
    amount: i64,
}

struct Replay<'a> {
    report: &'a mut Report,
    pass: u64,
    passes: u64,
    last_id: i64,
    wallets: HashMap<i64, History>,
    /// What should be left of each credit, by wallet and top-up.
    credits: HashMap<(i64, String), i64>,
}

pub fn check(store: &(dyn Store + 'static), report: &mut Report) -> Result<()> {
    let wallets: i64 = store.read(|db| db.one("SELECT count(*) FROM wallets", &[]))?.unwrap_or(0);
    let passes = (wallets / WALLETS_PER_PASS + 1).unsigned_abs();
    for pass in 0..passes {
        report.movements = 0;
        let mut replay = Replay {
            report,
            pass,
            passes,
            last_id: 0,
            wallets: HashMap::default(),
            credits: HashMap::default(),
        };
        loop {
            let horizon = store.horizon()?;
            if store.read(|db| replay.journal(db, horizon, ROWS_PER_SNAPSHOT))? < ROWS_PER_SNAPSHOT
            {
                break;
            }
        }
        // The last rows and the wallets must come from the same snapshot.
        store.read(|db| {
            replay.journal(db, i64::MAX, i64::MAX)?;
            replay.compare_wallets(db)?;
            replay.compare_credits(db)
        })?;
    }
    Ok(())
}

impl Replay<'_> {
    fn covers(&self, account: i64) -> bool {
        // Ids are spaced regularly, so they are scrambled before they are dealt to passes.
        account > 0
            && (account.unsigned_abs().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % self.passes
                == self.pass
    }

    fn journal(&mut self, db: &mut Db, through: i64, limit: i64) -> Result<i64> {
        let (after, before) = (self.last_id, self.report.movements);
        db.sql.query(JOURNAL, params![after, through, limit], &mut |row| {
            FromRow::from_row(row).map(|row| self.movement(row))
        })?;
        Ok(self.report.movements - before)
    }

    fn movement(&mut self, ((id, kind, currency, amount), from, to, portions): JournalRow) {
        self.last_id = id;
        self.report.movements += 1;
        let shape = (kind.as_str(), from.0.min(0), to.0.min(0));
        let sound = matches!(
            shape,
            ("topup", -1 | -4, 0)
                | ("charge" | "capture" | "order", 0, -2)
                | ("withdraw", 0, -3)
                | ("transfer", 0, 0)
                | ("expiry", 0, -4)
                | ("refund", 0, 0 | -1 | -4)
                | ("refund", -2, 0)
                | ("reversal", 0, -1)
                | ("reinstatement", -1, 0)
        );
        if !sound && self.pass == 0 {
            self.report
                .fault(format!("{} is a {kind:?} between the wrong accounts", transaction(id)));
        }
        for ((account, balance, previous), sign) in [(from, -1), (to, 1)] {
            if !self.covers(account) {
                continue;
            }
            let history = self
                .wallets
                .entry(account)
                .or_insert_with(|| History { currency: currency.clone(), ..History::default() });
            let due = history.balance.saturating_add(amount.saturating_mul(sign));
            let fault = if previous.unwrap_or(0) != history.last_entry {
                Some("does not follow its wallet's previous entry".into())
            } else if balance != Some(due) {
                Some(format!(
                    "records a balance of {}, but its wallet's history gives {due}",
                    balance.unwrap_or(0)
                ))
            } else {
                (history.currency != currency).then(|| "is not in its wallet's currency".into())
            };
            (history.balance, history.last_entry, history.entries) = (due, id, history.entries + 1);
            fault.into_iter().for_each(|fault: String| {
                self.report.fault(format!("{} {fault}", transaction(id)))
            });
            self.shift_credits(account, portions.as_deref(), sign);
        }
    }

    fn shift_credits(&mut self, wallet: i64, portions: Option<&str>, sign: i64) {
        let Some(portions) = portions else { return };
        let Ok(portions) = serde_json::from_str::<Vec<Portion>>(portions) else {
            return self.report.fault(format!("the promotional part {portions:?} is unreadable"));
        };
        portions.into_iter().for_each(|portion| {
            self.shift_credit(wallet, portion.credit, portion.amount.saturating_mul(sign))
        });
    }

    fn shift_credit(&mut self, wallet: i64, credit: String, change: i64) {
        let key = (wallet, credit);
        let left = self.credits.remove(&key).unwrap_or(0).saturating_add(change);
        if left != 0 {
            self.credits.insert(key, left);
        }
    }

    fn compare_wallets(&mut self, db: &mut Db) -> Result<()> {
        type WalletRow = ((i64, CompactString, CompactString), i64, Option<i64>, i64);
        let sql = "SELECT id, user_id, currency, balance, last_entry, entries FROM balances";
        db.each(sql, &[], |((id, user_id, currency), balance, last_entry, entries): WalletRow| {
            if !self.covers(id) {
                return;
            }
            self.report.wallets += 1;
            let history = self
                .wallets
                .remove(&id)
                .unwrap_or_else(|| History { currency: currency.clone(), ..History::default() });
            if balance != history.balance {
                let due = history.balance;
                self.report.fault(format!(
                    "wallet {user_id:?} ({currency}) holds {balance}, but its history sums to {due}"
                ));
            } else if (last_entry.unwrap_or(0), entries, &currency)
                != (history.last_entry, history.entries, &history.currency)
            {
                self.report.fault(format!(
                    "wallet {user_id:?} ({currency}) does not point at its own history"
                ));
            }
        })?;
        for (_, history) in std::mem::take(&mut self.wallets) {
            self.report
                .fault(format!("the wallet of {} is missing", transaction(history.last_entry)));
        }
        Ok(())
    }

    fn compare_credits(&mut self, db: &mut Db) -> Result<()> {
        let held =
            "SELECT wallet_id, portions FROM holds WHERE status = 'held' AND portions IS NOT NULL";
        db.each(held, &[], |(wallet, portions): (i64, String)| {
            if self.covers(wallet) {
                self.shift_credits(wallet, Some(&portions), -1);
            }
        })?;
        db.each(
            "SELECT wallet_id, id, remaining FROM credits",
            &[],
            |(wallet, id, remaining): (i64, i64, i64)| {
                if self.covers(wallet) {
                    self.shift_credit(wallet, transaction(id), -remaining);
                }
            },
        )?;
        for ((_, credit), difference) in std::mem::take(&mut self.credits) {
            self.report.fault(format!(
                "the promotional credit of {credit} differs from its history by {difference}"
            ));
        }
        Ok(())
    }
}
