//! Brings wallets whose rows are late up to a reader's snapshot.
//!
//! The journal past `wallets_written_through` has all that the rows lack. A process's readers share
//! what they have read of it, so each of its rows is read once, and the writer does nothing for them.

use foldhash::HashMap;
use parking_lot::Mutex;
use rusqlite::Connection;

use crate::{
    ledger::{Account, TransactionId, Wallet},
    store::Result,
};

/// A wallet's last entry, and its balance after it.
#[derive(Clone, Copy)]
struct Head {
    entry: TransactionId,
    balance: i64,
}

impl Head {
    fn apply(self, wallet: &mut Wallet) {
        if Some(self.entry) > wallet.last_entry {
            (wallet.last_entry, wallet.balance) = (Some(self.entry), self.balance);
        }
    }
}

/// The stretch of the journal that a snapshot's rows may lack.
#[derive(Clone, Copy, Default)]
struct Tail {
    after: i64,
    through: i64,
}

/// The head of each wallet that has an entry in `tail`.
#[derive(Default)]
pub struct Heads {
    by_wallet: HashMap<Account, Head>,
    tail: Tail,
}

impl Heads {
    /// Frees the memory. The next reader reads its tail afresh.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn catch_up(&mut self, connection: &Connection, tail: Tail) -> Result<()> {
        if tail.after > self.tail.after {
            self.by_wallet.retain(|_, head| head.entry.0 > tail.after);
            self.tail = Tail { after: tail.after, through: self.tail.through.max(tail.after) };
        }
        if tail.through > self.tail.through {
            each_head_after(connection, self.tail.through, |wallet, head| {
                let known = self.by_wallet.entry(wallet).or_insert(head);
                if head.entry > known.entry {
                    *known = head;
                }
                true
            })?;
            self.tail.through = tail.through;
        }
        Ok(())
    }

    /// Returns false if a reader with a later snapshot has replaced what this one needs.
    fn apply(&self, wallet: &mut Wallet, tail: Tail) -> bool {
        match self.by_wallet.get(&wallet.id) {
            Some(head) if head.entry.0 > tail.through => false,
            Some(head) => {
                head.apply(wallet);
                true
            }
            None => self.tail.after <= tail.after,
        }
    }
}

pub fn refresh(
    connection: &Connection,
    heads: &Mutex<Heads>,
    wallets: &mut [Wallet],
) -> Result<()> {
    let sql = "SELECT wallets_written_through, next_id - 1 FROM writer_state";
    let (after, through) = connection.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
    if after >= through || wallets.is_empty() {
        return Ok(());
    }
    let tail = Tail { after, through };

    let mut sought = HashMap::default();
    let mut heads = heads.lock();
    heads.catch_up(connection, tail)?;
    for wallet in wallets {
        if !heads.apply(wallet, tail) {
            sought.insert(wallet.id, wallet);
        }
    }
    drop(heads);

    if sought.is_empty() {
        return Ok(());
    }
    each_head_after(connection, after, |id, head| {
        if let Some(wallet) = sought.remove(&id) {
            head.apply(wallet);
        }
        !sought.is_empty()
    })
}

/// Visits each wallet's side of each movement, newest first, until `visit` returns false.
fn each_head_after(
    connection: &Connection,
    after: i64,
    mut visit: impl FnMut(Account, Head) -> bool,
) -> Result<()> {
    let sql = "SELECT id, from_account, from_balance, to_account, to_balance FROM journal WHERE id > ?1 ORDER BY id DESC";
    let mut newest_first = connection.prepare_cached(sql)?;
    let mut rows = newest_first.query([after])?;
    while let Some(row) = rows.next()? {
        for side in [1, 3] {
            let account = Account(row.get(side)?);
            if !account.is_wallet() {
                continue;
            }
            let head = Head { entry: TransactionId(row.get(0)?), balance: row.get(side + 1)? };
            if !visit(account, head) {
                return Ok(());
            }
        }
    }
    Ok(())
}
