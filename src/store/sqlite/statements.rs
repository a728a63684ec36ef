//! Runs the shared queries on a SQLite connection.

use parking_lot::RwLock;
use rusqlite::{
    Connection, Statement, ToSql,
    types::{Assign, ValueRef},
};

use super::heads::{self, Heads};
use crate::ledger::Wallet;
use crate::store::{
    Error, Result,
    sql::{EachRow, Layout, Lookup, Row, Sql, Value},
};

/// Inserting several rows with one statement opens the table once for all of them.
const ROWS_PER_INSERT: [usize; 3] = [32, 8, 1];

pub struct Statements<'a> {
    pub connection: &'a Connection,
    pub heads: Option<&'a RwLock<Heads>>,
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
        heads::refresh(self.connection, self.heads, wallets)
    }

    fn insert(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()> {
        // Any failure ends the whole transaction, and OR FAIL spares SQLite a statement journal.
        self.insert_rows(
            &format!("INSERT OR FAIL INTO {} ({})", layout.table, layout.columns.join(",")),
            layout.columns.len(),
            values,
        )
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
        Self { connection, heads: None }
    }

    /// Runs an `INSERT` that lacks only its `VALUES`, for rows of `width` values each.
    pub fn insert_rows(&mut self, insert: &str, width: usize, mut values: &[Value]) -> Result<()> {
        let row = format!("({}?)", "?,".repeat(width - 1));
        for rows in ROWS_PER_INSERT {
            let chunks = values.chunks_exact(rows * width);
            values = chunks.remainder();
            if chunks.len() > 0 {
                let mut statement = self
                    .connection
                    .prepare_cached(&format!("{insert} VALUES {}", vec![&*row; rows].join(",")))?;
                for chunk in chunks {
                    bind(&mut statement, chunk)?;
                    statement.raw_execute()?;
                }
            }
        }
        Ok(())
    }
}
