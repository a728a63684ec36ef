//! What an import compares its rows with.

use foldhash::HashSet;

use crate::{
    ledger::{Account, Currency, UserId, Wallet, WalletName},
    store::{
        Db, Result, StoredAnswer,
        sql::{Lookup, params},
    },
};

impl Db<'_> {
    pub fn existing_wallets<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a WalletName>,
    ) -> Result<HashSet<WalletName>> {
        let found: Vec<Wallet> = self.look_up(Lookup::by_pair(&["user_id", "currency"], names))?;
        Ok(found.into_iter().map(|wallet| (wallet.user_id, wallet.currency)).collect())
    }

    /// The next wallets in the order of their ids.
    pub fn wallet_names(
        &mut self,
        after: Account,
        rows: usize,
    ) -> Result<Vec<(Account, UserId, Currency)>> {
        let sql = "SELECT id, user_id, currency FROM wallets WHERE id > ?1 ORDER BY id LIMIT ?2";
        self.all(sql, params![after, rows as i64])
    }

    /// An owner's next successful answers in the order of their ids.
    pub fn successes_of(
        &mut self,
        owner: &str,
        after: i64,
        rows: usize,
    ) -> Result<Vec<StoredAnswer>> {
        let clause = "WHERE owner = ?1 AND status < 300 AND id > ?2 ORDER BY id LIMIT ?3";
        self.select(clause, params![owner.to_owned(), after, rows as i64])
    }
}
