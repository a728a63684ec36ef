//! Works out the wallets whose rows are behind the journal, after a crash or another process's commit.

use crate::{
    ledger::{Account, Kind, TransactionId, Wallet},
    store::{
        Db, Result,
        marks::count_entry,
        sql::{Lookup, params, record},
    },
};

const ENTRIES_PER_LOOKUP: usize = 4_096;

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
    wallet: Account,
    id: TransactionId,
    kind: Kind,
    change: i64,
}

/// Calls `visit` with each such wallet, as the journal has it.
pub fn each_late_wallet(
    db: &mut Db,
    written_through: i64,
    mut visit: impl FnMut(Wallet),
) -> Result<()> {
    let entries = entries_after(db, written_through)?;
    let by_wallet: Vec<_> = entries.chunk_by(|a, b| a.wallet == b.wallet).collect();
    for some in by_wallet.chunks(ENTRIES_PER_LOOKUP) {
        let ids = some.iter().map(|entries| &entries[0].wallet);
        db.look_up_each(Lookup::by(&["id"], ids), |mut wallet: Wallet| {
            let position = some.partition_point(|entries| entries[0].wallet < wallet.id);
            let written = wallet.last_entry;
            for entry in some[position].iter().filter(|entry| Some(entry.id) > written) {
                wallet.enter(entry.id, entry.change);
                // Marks are never late, so the one that this may yield is stored already.
                count_entry(&mut wallet, entry.kind);
            }
            if wallet.last_entry != written {
                visit(wallet);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// By wallet, and then oldest first.
fn entries_after(db: &mut Db, after: i64) -> Result<Vec<RecentEntry>> {
    let sql = "SELECT id, kind, amount, from_account, to_account FROM journal WHERE id > ?1";
    let mut entries = Vec::new();
    db.each(
        sql,
        params![after],
        |RecentMovement { id, kind, amount, from_account, to_account }| {
            for (wallet, change) in [(from_account, -amount), (to_account, amount)] {
                if wallet.is_wallet() {
                    entries.push(RecentEntry { wallet, id, kind, change });
                }
            }
        },
    )?;
    entries.sort_unstable_by_key(|entry| (entry.wallet, entry.id));
    Ok(entries)
}
