//! Writes a book's changes: each table once, and each row after those that it refers to.

use std::hash::Hash;

use super::{
    Db, Result, StoredAnswer,
    sql::{Record, params},
};
use crate::ledger::*;

pub fn save(db: &mut Db, book: &Book, answers: &[StoredAnswer]) -> Result<()> {
    table(db, &book.currencies)?;
    table(db, &book.wallets.rows)?;
    db.insert(book.journal.iter())?;
    db.insert(book.marks.iter())?;
    db.insert(book.wallet_changes.iter())?;
    table(db, &book.refunds)?;
    table(db, &book.holds)?;
    credits(db, &book.credits)?;
    table(db, &book.products)?;
    db.insert(book.orders.iter())?;
    db.insert(book.order_lines.new_rows().flatten())?;
    db.update(book.order_lines.changed_rows().flatten())?;
    db.insert(book.stock_changes.iter())?;
    table(db, &book.jobs)?;
    table(db, &book.inbox.intents)?;
    table(db, &book.inbox.payments)?;
    table(db, &book.inbox.notifications)?;
    db.insert(book.events.iter())?;
    db.insert(answers)
}

fn table<K: Clone + Eq + Hash, V: Clone + Record>(db: &mut Db, table: &Table<K, V>) -> Result<()> {
    db.insert(table.new_rows())?;
    db.update(table.changed_rows())
}

fn credits(db: &mut Db, credits: &Table<TransactionId, Credit>) -> Result<()> {
    db.insert(credits.new_rows().filter(|credit| credit.remaining != 0))?;
    db.update(credits.changed_rows().filter(|credit| credit.remaining != 0))?;
    for used_up in credits.changed_rows().filter(|credit| credit.remaining == 0) {
        db.sql.execute("DELETE FROM credits WHERE id = ?1", params![used_up.id])?;
    }
    Ok(())
}
