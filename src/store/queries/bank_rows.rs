//! Which row of a bank's statement each top-up has matched. One top-up answers for one transfer.

use foldhash::HashSet;

use crate::{
    ledger::{Timestamp, TransactionId},
    store::{
        Db, Result,
        sql::{Lookup, record},
    },
};

#[derive(Clone, Copy, Debug)]
pub struct BankRow {
    pub transaction_id: TransactionId,
    /// A hash of them.
    pub cells: i64,
    /// Its start, if the row has a date.
    pub day: Option<Timestamp>,
    /// The days that were given for its file.
    pub file_from: Option<Timestamp>,
    pub file_to: Option<Timestamp>,
}

record!(BankRow, "bank_rows", key: [transaction_id], fixed: [cells, day, file_from, file_to], changing: []);

impl Db<'_> {
    pub fn bank_rows(&mut self, top_ups: &[TransactionId]) -> Result<Vec<BankRow>> {
        self.look_up(Lookup::by(&["transaction_id"], top_ups))
    }

    /// A top-up that another run has matched meanwhile keeps that row.
    pub fn keep_bank_rows(&mut self, rows: &[BankRow]) -> Result<()> {
        self.sql.lock_table("bank_rows")?;
        let ids: Vec<_> = rows.iter().map(|it| it.transaction_id).collect();
        let known: HashSet<_> = self.bank_rows(&ids)?.iter().map(|it| it.transaction_id).collect();
        self.insert(rows.iter().filter(|it| !known.contains(&it.transaction_id)))
    }
}
