//! The writer's wallets, whose rows may be written late.
//!
//! A journal row records its wallets' new balances, so rewriting their rows at every commit would
//! dirty a random page each to say the same again. Under load the rows wait here instead, and are
//! written in id order, many to a page. Every row includes the journal up to
//! `wallets_written_through`, and after a crash the entries past that are simply entered again.

use std::{
    collections::BTreeSet,
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use parking_lot::RwLock;

use super::heads::{Head, Heads};
use crate::{
    ledger::{Account, Book, Kind, TransactionId, Wallet, Wallets},
    limits::{CACHED_WALLETS, MAX_AMOUNT},
    store::{
        Db, Result,
        marks::count_entry,
        sql::{Lookup, record},
    },
};

/// A commit with fewer movements than this is not load, and writes its rows at once.
const BUSY_MOVEMENTS: usize = 8;
/// A sweep is paced to write the waiting rows within about this many movements.
const MOVEMENTS_PER_SWEEP: usize = 48 * 1024;
const FEWEST_ROWS_PER_WRITE: usize = 256;
/// Each of another process's transactions would have to redo the late rows, so none waits meanwhile.
const WARY_AFTER_OTHER_WRITER: Duration = Duration::from_secs(10);

/// One pass through the waiting rows. When it ends, every row includes the journal up to `through`.
#[derive(Clone, Copy)]
struct Sweep {
    next: Account,
    through: i64,
    rows: usize,
}

#[derive(Default)]
pub struct WalletCache {
    wallets: Wallets,
    /// The wallets that are ahead of their rows. They stay in the cache until written.
    waiting: BTreeSet<Account>,
    sweep: Option<Sweep>,
    /// Rows that the sweep is due to write, times `MOVEMENTS_PER_SWEEP`.
    owed: usize,
    /// `None` while the rows may be behind and the cache does not know how.
    written_through: Option<i64>,
    other_writer_seen: Option<Instant>,
    /// What the open transaction will tell readers once it commits.
    unpublished: Vec<(Account, Head)>,
    heads: Arc<RwLock<Heads>>,
}

impl WalletCache {
    pub fn heads(&self) -> Arc<RwLock<Heads>> {
        self.heads.clone()
    }

    pub fn is_all_written(&self) -> bool {
        self.written_through.is_some() && self.waiting.is_empty()
    }

    /// Drops everything. The next transaction brings the rows up to date from the journal.
    pub fn forget(&mut self) {
        *self = Self {
            heads: self.heads(),
            other_writer_seen: self.other_writer_seen,
            ..Self::default()
        };
    }

    pub fn note_other_writer(&mut self) {
        self.other_writer_seen = Some(Instant::now());
        self.forget();
    }

    /// Frees the cache's memory, unless rows are waiting.
    pub fn shrink(&mut self) {
        if self.is_all_written() {
            self.wallets = Wallets::default();
        }
    }

    /// Makes sure that every row that is not in the cache is current. `last_id` is the last id given out.
    pub fn recover(&mut self, db: &mut Db, last_id: i64) -> Result<()> {
        if self.written_through.is_none() {
            enter_missed_entries(db)?;
            self.written_through = Some(last_id);
        }
        Ok(())
    }

    /// Lends the wallets to a book. Only [`WalletCache::committed`] takes them back.
    pub fn lend(&mut self) -> Wallets {
        mem::take(&mut self.wallets)
    }

    /// Keeps back the changed rows that can wait, and returns the others.
    pub fn keep_back<'a>(&mut self, book: &'a Book) -> Vec<&'a Wallet> {
        let alone =
            self.other_writer_seen.is_none_or(|seen| seen.elapsed() > WARY_AFTER_OTHER_WRITER);
        let busy = alone && book.journal.len() >= BUSY_MOVEMENTS;
        let mut urgent = Vec::new();
        for (before, wallet) in book.wallets.rows.changes() {
            match Head::of(wallet) {
                Some(head) if busy && can_wait(before, wallet) => {
                    self.unpublished.push((wallet.id, head));
                    self.waiting.insert(wallet.id);
                }
                _ => {
                    self.waiting.remove(&wallet.id);
                    urgent.push(wallet);
                }
            }
        }
        urgent
    }

    /// Writes the waiting rows whose turn has come, and returns the new `wallets_written_through`.
    pub fn write_due(&mut self, db: &mut Db, book: &Book) -> Result<i64> {
        let pace = self.waiting.len().max(self.sweep.map_or(0, |sweep| sweep.rows));
        self.owed += pace * book.journal.len();
        let due = self.owed / MOVEMENTS_PER_SWEEP;
        let count = if due >= FEWEST_ROWS_PER_WRITE.min(pace) { due } else { 0 };
        self.owed -= count * MOVEMENTS_PER_SWEEP;
        self.write_rows(db, &book.wallets, count, book.next_id - 1)
    }

    /// Writes up to `count` waiting rows outside any batch, and returns the new `wallets_written_through`.
    pub fn write_some(&mut self, db: &mut Db, count: usize, last_id: i64) -> Result<i64> {
        let wallets = self.lend();
        let written_through = self.write_rows(db, &wallets, count, last_id);
        self.wallets = wallets;
        written_through
    }

    fn write_rows(
        &mut self,
        db: &mut Db,
        wallets: &Wallets,
        count: usize,
        last_id: i64,
    ) -> Result<i64> {
        if count > 0 {
            let sweep = self.sweep.unwrap_or(Sweep {
                next: Account(0),
                through: last_id,
                rows: self.waiting.len(),
            });
            let due: Vec<_> = self.waiting.extract_if(sweep.next.., |_| true).take(count).collect();
            db.update(
                due.iter().map(|id| wallets.rows.get(id).expect("a waiting wallet stays cached")),
            )?;
            self.sweep =
                self.waiting.range(sweep.next..).next().map(|&next| Sweep { next, ..sweep });
            if self.sweep.is_none() {
                self.written_through = Some(sweep.through);
            }
        }
        if self.waiting.is_empty() {
            (self.written_through, self.sweep, self.owed) = (Some(last_id), None, 0);
        }
        Ok(self.written_through.expect("recovery comes before any write"))
    }

    pub fn committed(&mut self, mut wallets: Wallets, last_id: i64) {
        wallets.rows.carry_over();
        wallets.ids.carry_over();
        if wallets.rows.values().len() > CACHED_WALLETS.max(self.waiting.len() * 5 / 4) {
            self.keep_only_waiting(&mut wallets);
        }
        self.wallets = wallets;
        if let Some(written_through) = self.written_through {
            self.heads.write().publish(written_through, last_id, self.unpublished.drain(..));
        }
    }

    /// Empties and refills the tables, because one that is only thinned out soon doubles its memory.
    fn keep_only_waiting(&self, wallets: &mut Wallets) {
        let all = wallets.rows.take_all();
        let waiting: Vec<_> = all.filter(|wallet| self.waiting.contains(&wallet.id)).collect();
        drop(wallets.ids.take_all());
        for wallet in waiting {
            wallets.load(wallet);
        }
    }
}

/// A row can wait only if the journal records all that changed in it. One that a CHECK could have
/// a word about is written at once, so that the database still judges it.
fn can_wait(before: &Wallet, now: &Wallet) -> bool {
    let with_new_entries = Wallet {
        balance: now.balance,
        last_entry: now.last_entry,
        entries: now.entries,
        unmarked_kinds: now.unmarked_kinds,
        ..before.clone()
    };
    with_new_entries == *now && (now.held + now.promotional..=MAX_AMOUNT).contains(&now.balance)
}

struct RecentMovement {
    id: TransactionId,
    kind: Kind,
    amount: i64,
    from_account: Account,
    to_account: Account,
}

record!(RecentMovement, "journal", key: [id], fixed: [kind, amount, from_account, to_account], changing: []);

/// One wallet's side of a recent movement.
struct RecentEntry {
    id: TransactionId,
    kind: Kind,
    change: i64,
}

fn enter_missed_entries(db: &mut Db) -> Result<()> {
    let clause = "WHERE id > (SELECT wallets_written_through FROM writer_state) ORDER BY id";
    let mut entries = HashMap::<Account, Vec<RecentEntry>>::default();
    for RecentMovement { id, kind, amount, from_account, to_account } in db.select(clause, &[])? {
        for (account, change) in [(from_account, -amount), (to_account, amount)] {
            if account.is_wallet() {
                entries.entry(account).or_default().push(RecentEntry { id, kind, change });
            }
        }
    }

    let mut caught_up = Vec::new();
    for mut wallet in db.look_up::<Wallet>(Lookup::by(&["id"], entries.keys()))? {
        let written = wallet.last_entry;
        for entry in entries[&wallet.id].iter().filter(|entry| Some(entry.id) > written) {
            wallet.enter(entry.id, entry.change);
            // Marks are never late, so the one that this may yield is stored already.
            count_entry(&mut wallet, entry.kind);
        }
        if wallet.last_entry != written {
            caught_up.push(wallet);
        }
    }
    db.update(&caught_up)
}
