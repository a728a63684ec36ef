//! Writes a book's changes: each table once, and each row after those that it refers to.

use std::hash::Hash;

use super::{
    AnswerChanges, Db, Result, StoredAnswer,
    marks::Mark,
    sql::{Record, params},
};
use crate::ledger::{
    Book, Credit, Currency, Inbox, Table, Tier, TierName, TransactionId, Wallet, Wallets,
};

/// `changed_wallets` are the changed rows of `wallets` to write now. A backend may write the rest later.
///
/// A part of the book that is neither written nor named as derived here does not compile.
#[deny(unused_variables)]
pub fn save<'a>(
    db: &mut Db,
    book: &'a Book,
    changed_wallets: impl IntoIterator<Item = &'a Wallet>,
    marks: &[Mark],
    answers: &AnswerChanges,
) -> Result<()> {
    let Book {
        // These are no rows.
        policy: _,
        now: _,
        calendar_now: _,
        next_id: _,
        author: _,
        periods: _,
        watched: _,
        // These are only read, or are worked out from the tables below.
        originals: _,
        open_holds: _,
        carts: _,
        moved_today: _,
        backlog: _,
        wallets: Wallets { rows: wallets, ids: _ },
        inbox: Inbox { intents, payments, notifications, mentions: _ },
        currencies,
        tiers,
        holds,
        credits,
        refunds,
        products,
        order_lines,
        jobs,
        journal,
        orders,
        events,
        stock_changes,
        wallet_changes,
    } = book;

    save_table(db, currencies)?;
    save_tiers(db, tiers)?;
    db.insert(wallets.new_rows())?;
    db.update(changed_wallets)?;
    db.insert(journal.iter())?;
    db.insert(marks)?;
    db.insert(wallet_changes.iter())?;
    save_table(db, refunds)?;
    save_table(db, holds)?;
    save_credits(db, &credits.rows)?;
    save_table(db, products)?;
    db.insert(orders.iter())?;
    db.insert(order_lines.new_rows().flatten())?;
    db.update(order_lines.changed_rows().flatten())?;
    db.insert(stock_changes.iter())?;
    save_table(db, jobs)?;
    save_table(db, intents)?;
    save_table(db, payments)?;
    save_table(db, notifications)?;
    db.open_shortfalls(notifications.changed_rows())?;
    db.insert(events.iter())?;
    save_answers(db, answers)
}

fn save_tiers(db: &mut Db, tiers: &Table<(TierName, Currency), Tier>) -> Result<()> {
    if tiers.new_rows().chain(tiers.changed_rows()).next().is_some() {
        db.sql.execute("UPDATE installation SET settings_version = settings_version + 1", &[])?;
    }
    save_table(db, tiers)
}

fn save_answers(db: &mut Db, answers: &AnswerChanges) -> Result<()> {
    for StoredAnswer { owner, key, id, .. } in &answers.withdrawn {
        let sql = "DELETE FROM idempotency_keys WHERE owner = ?1 AND key = ?2 AND id = ?3";
        db.sql.execute(sql, params![*owner, *key, *id])?;
    }
    db.insert(&answers.added)
}

fn save_table<K: Clone + Eq + Hash, V: Clone + Record>(
    db: &mut Db,
    table: &Table<K, V>,
) -> Result<()> {
    db.insert(table.new_rows())?;
    db.update(table.changed_rows())
}

fn save_credits(db: &mut Db, credits: &Table<TransactionId, Credit>) -> Result<()> {
    db.insert(credits.new_rows().filter(|credit| credit.remaining != 0))?;
    db.update(credits.changed_rows().filter(|credit| credit.remaining != 0))?;
    db.delete(credits.changed_rows().filter(|credit| credit.remaining == 0))
}
