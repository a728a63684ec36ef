//! Runs the shared queries on a SQLite connection.

use std::slice::ChunksExact;

use parking_lot::Mutex;
use rusqlite::{
    Connection, Statement, ToSql,
    types::{Assign, ValueRef},
};

use super::wallets::{
    Cache,
    heads::{self, Heads},
};
use crate::ledger::{Wallet, WalletName, Wallets};
use crate::store::{
    Error, Result,
    sql::{EachRow, Layout, Lookup, Row, Sql, Value},
};

/// Inserting several rows with one statement opens the table once for all of them.
const ROWS_PER_INSERT: [usize; 3] = [32, 8, 1];

pub struct Statements<'a> {
    pub connection: &'a Connection,
    /// Only for a transaction that adds nothing to the journal.
    pub heads: Option<&'a Mutex<Heads>>,
    /// Only for the writer, as it loads a batch.
    pub cache: Option<&'a Cache>,
    pub cache_hits: usize,
}

impl ToSql for Value<'_> {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => parameter.assign_null(),
            Self::Int(number) => parameter.assign_int(*number),
            Self::Text(text) => parameter.assign_transient_text(text),
            Self::Blob(bytes) => parameter.assign_transient_blob(bytes),
        }
    }
}

impl Row for rusqlite::Row<'_> {
    fn value(&self, index: usize) -> Result<Value<'_>> {
        match self.get_ref(index)? {
            ValueRef::Null => Ok(Value::Null),
            ValueRef::Integer(number) => Ok(Value::Int(number)),
            ValueRef::Blob(bytes) => Ok(Value::Blob(bytes)),
            other => other
                .as_str()
                .map(|text| Value::Text(text.into()))
                .map_err(|error| Error::Rejected(error.to_string())),
        }
    }
}

fn bind<'a>(
    statement: &mut Statement,
    params: impl IntoIterator<Item = &'a Value<'a>>,
) -> Result<()> {
    for (index, value) in params.into_iter().enumerate() {
        statement.raw_bind_parameter(index + 1, value)?;
    }
    Ok(())
}

/// Runs a statement for each set of parameters. Many are as they were the time before, and stay bound.
fn execute_for_each(statement: &mut Statement, sets: ChunksExact<Value>) -> Result<()> {
    let mut bound: &[Value] = &[];
    for set in sets {
        for (index, value) in set.iter().enumerate() {
            if bound.get(index) != Some(value) {
                statement.raw_bind_parameter(index + 1, value)?;
            }
        }
        statement.raw_execute()?;
        bound = set;
    }
    Ok(())
}

fn each_row(statement: &mut Statement, each: EachRow) -> Result<()> {
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        each(row)?;
    }
    Ok(())
}

fn equal_to_parameters(columns: &[&str], separator: &str) -> String {
    columns.join(&format!(" = ?{separator}")) + " = ?"
}

impl Sql for Statements<'_> {
    fn query(&mut self, sql: &str, params: &[Value], each: EachRow) -> Result<()> {
        let mut statement = self.connection.prepare_cached(sql)?;
        bind(&mut statement, params)?;
        each_row(&mut statement, each)
    }

    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<usize> {
        let mut statement = self.connection.prepare_cached(sql)?;
        bind(&mut statement, params)?;
        Ok(statement.raw_execute()?)
    }

    /// `lookup.lock` asks for nothing more here: the transaction has locked the whole database.
    fn look_up(&mut self, layout: &'static Layout, lookup: &Lookup, each: EachRow) -> Result<()> {
        let mut statement = self.connection.prepare_cached(&format!(
            "SELECT {} FROM {} WHERE {} AND {}",
            layout.columns.join(", "),
            layout.table,
            equal_to_parameters(lookup.by, " AND "),
            lookup.filter.unwrap_or("true"),
        ))?;
        for key in lookup.values.chunks(lookup.by.len()) {
            bind(&mut statement, key.iter().chain(&lookup.filter_value))?;
            each_row(&mut statement, each)?;
        }
        Ok(())
    }

    fn delete(&mut self, layout: &'static Layout, keys: &[Value]) -> Result<()> {
        let sql = format!("DELETE FROM {} WHERE {} = ?", layout.table, layout.columns[0]);
        for key in keys.chunks(1) {
            self.execute(&sql, key)?;
        }
        Ok(())
    }

    fn refresh(&mut self, wallets: &mut [Wallet]) -> Result<()> {
        heads::refresh(self.connection, self.heads.unwrap_or(&Mutex::default()), wallets)
    }

    fn load_cached(&mut self, wallets: &mut Wallets, names: &[&WalletName]) {
        if let Some(cache) = self.cache {
            cache.load_into(wallets, names);
            self.cache_hits = wallets.rows.values().len();
        }
    }

    fn insert(&mut self, layout: &'static Layout, mut values: &[Value]) -> Result<()> {
        let (table, width) = (layout.table, layout.columns.len());
        let (columns, row) = (layout.columns.join(","), format!("({}?)", "?,".repeat(width - 1)));
        for rows in ROWS_PER_INSERT {
            let chunks = values.chunks_exact(rows * width);
            values = chunks.remainder();
            if chunks.len() > 0 {
                let rows = vec![&*row; rows].join(",");
                // Any failure ends the whole transaction, and OR FAIL spares SQLite a statement journal.
                let sql = format!("INSERT OR FAIL INTO {table} ({columns}) VALUES {rows}");
                execute_for_each(&mut *self.connection.prepare_cached(&sql)?, chunks)?;
            }
        }
        Ok(())
    }

    fn update(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()> {
        let changing = layout.first_changing();
        let mut statement = self.connection.prepare_cached(&format!(
            "UPDATE OR FAIL {} SET {} WHERE {}",
            layout.table,
            equal_to_parameters(&layout.columns[changing..], ", "),
            equal_to_parameters(layout.key(), " AND "),
        ))?;
        for row in values.chunks(layout.columns.len()) {
            bind(&mut statement, row[changing..].iter().chain(&row[..layout.key_columns]))?;
            if statement.raw_execute()? != 1 {
                return Err(Error::Rejected(format!("a row of {} has vanished", layout.table)));
            }
        }
        Ok(())
    }
}

impl<'a> Statements<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, heads: None, cache: None, cache_hits: 0 }
    }
}
