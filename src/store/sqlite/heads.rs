//! Brings wallets whose rows are late up to a reader's snapshot.
//!
//! The journal past `wallets_written_through` has all that the rows lack. This process's writer
//! publishes the same by wallet, which spares its readers the search.

use foldhash::HashMap;
use parking_lot::RwLock;
use rusqlite::Connection;

use crate::{
    ledger::{Account, TransactionId, Wallet},
    store::Result,
};

/// A wallet's last entry, and its balance after it.
#[derive(Clone, Copy)]
pub struct Head {
    entry: TransactionId,
    balance: i64,
}

impl Head {
    pub fn of(wallet: &Wallet) -> Option<Self> {
        wallet.last_entry.map(|entry| Self { entry, balance: wallet.balance })
    }

    fn apply(self, wallet: &mut Wallet) {
        if Some(self.entry) > wallet.last_entry {
            (wallet.last_entry, wallet.balance) = (Some(self.entry), self.balance);
        }
    }
}

/// The head of each wallet whose row was kept back at an entry after `after`, up to `through`.
#[derive(Default)]
pub struct Heads {
    by_wallet: HashMap<Account, Head>,
    after: i64,
    through: i64,
}

impl Heads {
    pub fn publish(
        &mut self,
        after: i64,
        through: i64,
        heads: impl Iterator<Item = (Account, Head)>,
    ) {
        self.by_wallet.extend(heads);
        if after == through {
            self.by_wallet = HashMap::default();
        } else if after != self.after {
            self.by_wallet.retain(|_, head| head.entry.0 > after);
        }
        (self.after, self.through) = (after, through);
    }

    /// Updates the wallets as far as it can for a snapshot that ends at `last_id`, and returns how far that is.
    fn advance(&self, wallets: &mut [Wallet], written_through: i64, last_id: i64) -> i64 {
        let head_of = |wallet: &Wallet| self.by_wallet.get(&wallet.id).copied();
        // The writer may have moved on since the snapshot began.
        if self.after > written_through
            || wallets.iter().filter_map(head_of).any(|head| head.entry.0 > last_id)
        {
            return written_through;
        }
        for wallet in wallets {
            if let Some(head) = head_of(wallet) {
                head.apply(wallet);
            }
        }
        self.through.max(written_through)
    }
}

pub fn refresh(
    connection: &Connection,
    heads: Option<&RwLock<Heads>>,
    wallets: &mut [Wallet],
) -> Result<()> {
    let mut state = connection
        .prepare_cached("SELECT wallets_written_through, next_id - 1 FROM writer_state")?;
    let (written_through, last_id): (i64, i64) = state.query_row([], |row| row.try_into())?;
    if written_through >= last_id {
        return Ok(());
    }
    let known_through = heads
        .map_or(written_through, |heads| heads.read().advance(wallets, written_through, last_id));
    if known_through >= last_id {
        return Ok(());
    }

    let mut sought: HashMap<_, _> =
        wallets.iter_mut().map(|wallet| (wallet.id.0, wallet)).collect();
    let sql = "SELECT id, from_account, from_balance, to_account, to_balance FROM journal WHERE id > ?1 ORDER BY id DESC";
    let mut newest_first = connection.prepare_cached(sql)?;
    let mut rows = newest_first.query([known_through])?;
    while let Some(row) = rows.next()?.filter(|_| !sought.is_empty()) {
        for side in [1, 3] {
            if let Some(wallet) = sought.remove(&row.get::<_, i64>(side)?) {
                Head { entry: TransactionId(row.get(0)?), balance: row.get(side + 1)? }
                    .apply(wallet);
            }
        }
    }
    Ok(())
}
