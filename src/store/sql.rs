//! The little that the shared queries ask of a backend's connection.

use std::borrow::Cow;

use super::{Error, Result};
use crate::ledger::{Timestamp, Wallet, WalletName, Wallets};

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Int(i64),
    Text(Cow<'a, str>),
    Blob(&'a [u8]),
}

pub trait Row {
    fn value(&self, index: usize) -> Result<Value<'_>>;
}

pub type EachRow<'a> = &'a mut dyn FnMut(&dyn Row) -> Result<()>;

/// How a struct lies in its table.
pub struct Layout {
    pub table: &'static str,
    /// The primary key's columns, then those that never change, then those that do.
    pub columns: &'static [&'static str],
    pub key_columns: usize,
    pub changing_columns: usize,
}

impl Layout {
    pub fn key(&self) -> &'static [&'static str] {
        &self.columns[..self.key_columns]
    }

    pub fn first_changing(&self) -> usize {
        self.columns.len() - self.changing_columns
    }
}

/// Asks for the rows that match any of several values of some columns.
pub struct Lookup<'a> {
    pub by: &'a [&'a str],
    /// One value per column of `by`, for each match in turn.
    pub values: Vec<Value<'a>>,
    /// A further condition in SQL, where `?` stands for `filter_value`.
    pub filter: Option<&'a str>,
    pub filter_value: Option<Value<'a>>,
    /// Keeps other writers from these rows until the commit. Locks are taken in key order.
    pub lock: bool,
}

/// It matters to a backend that plans a statement for its parameters, which can take longer than running it.
#[derive(Clone, Copy, PartialEq)]
pub enum Planning {
    EachTime,
    /// The statement goes straight to its rows by an index, whatever its parameters are.
    Once,
}

/// Statements are written in the SQL that SQLite and PostgreSQL share, with parameters as `?1`.
pub trait Sql {
    fn query(&mut self, sql: &str, params: &[Value], each: EachRow) -> Result<()>;

    /// Returns how many rows changed.
    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<usize>;

    fn look_up(&mut self, layout: &'static Layout, lookup: &Lookup, each: EachRow) -> Result<()>;

    /// `values` holds every column of each row in turn.
    fn insert(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()>;

    /// Like `insert`, but sets the changing columns of rows that exist.
    fn update(&mut self, layout: &'static Layout, values: &[Value]) -> Result<()>;

    /// Deletes the rows whose one key column has these values.
    fn delete(&mut self, layout: &'static Layout, keys: &[Value]) -> Result<()>;

    /// Keeps every other transaction from the table until the commit, where writers run side by side.
    fn lock_table(&mut self, _table: &str) -> Result<()> {
        Ok(())
    }

    /// Says how the next statements are to be planned, and returns what was said before.
    fn set_planning(&mut self, planning: Planning) -> Planning {
        planning
    }

    /// Brings wallets' balances and last entries up to date, for a backend that writes their rows late.
    fn refresh(&mut self, _wallets: &mut [Wallet]) -> Result<()> {
        Ok(())
    }

    /// Loads those of these wallets that such a backend's writer has in memory. They may be ahead of their rows.
    fn load_cached(&mut self, _wallets: &mut Wallets, _names: &[&WalletName]) {}
}

pub trait Column: Sized {
    fn to_value(&self) -> Value<'_>;
    fn from_value(value: Value) -> Option<Self>;
}

/// Reads a row's columns from left to right.
pub struct Cells<'a> {
    row: &'a dyn Row,
    next: usize,
}

pub trait FromRow: Sized {
    fn take(cells: &mut Cells) -> Result<Self>;

    fn from_row(row: &dyn Row) -> Result<Self> {
        Self::take(&mut Cells { row, next: 0 })
    }
}

impl<T: Column> FromRow for T {
    fn take(cells: &mut Cells) -> Result<Self> {
        let index = cells.next;
        cells.next += 1;
        T::from_value(cells.row.value(index)?).ok_or_else(|| {
            Error::Rejected(format!(
                "column {} of a stored row is not a valid {}",
                index + 1,
                std::any::type_name::<T>()
            ))
        })
    }
}

macro_rules! tuple_rows {
    ($(($($part:ident),+))+) => {$(
        impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn take(cells: &mut Cells) -> Result<Self> {
                Ok(($($part::take(cells)?,)+))
            }
        }
    )+};
}

tuple_rows!((A, B)(A, B, C)(A, B, C, D));

pub trait Record: FromRow {
    const LAYOUT: &'static Layout;

    fn push_values<'a>(&'a self, values: &mut Vec<Value<'a>>);

    /// The columns for a `SELECT`, each behind a table's alias.
    fn columns(alias: &str) -> String {
        Self::LAYOUT
            .columns
            .iter()
            .map(|column| format!("{alias}.{column}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Maps a struct to a table whose columns have the names of its fields.
macro_rules! record {
    ($type:ty, $table:literal, key: [$($key:ident),+], fixed: [$($fixed:ident),*], changing: [$($changing:ident),*]) => {
        impl $crate::store::sql::Record for $type {
            const LAYOUT: &'static $crate::store::sql::Layout = &$crate::store::sql::Layout {
                table: $table,
                columns: &[$(stringify!($key),)+ $(stringify!($fixed),)* $(stringify!($changing),)*],
                key_columns: [$(stringify!($key)),+].len(),
                changing_columns: <[&str]>::len(&[$(stringify!($changing)),*]),
            };

            fn push_values<'a>(&'a self, values: &mut Vec<$crate::store::sql::Value<'a>>) {
                use $crate::store::sql::Column;
                values.extend([$(self.$key.to_value(),)+ $(self.$fixed.to_value(),)* $(self.$changing.to_value(),)*]);
            }
        }

        impl $crate::store::sql::FromRow for $type {
            fn take(cells: &mut $crate::store::sql::Cells) -> $crate::store::Result<Self> {
                use $crate::store::sql::FromRow;
                Ok(Self {
                    $($key: FromRow::take(cells)?,)+
                    $($fixed: FromRow::take(cells)?,)*
                    $($changing: FromRow::take(cells)?,)*
                })
            }
        }
    };
}

macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::store::sql::Column::to_value(&$value)),*] };
}

pub(super) use {params, record};

/// A connection inside a transaction. The queries are its methods.
pub struct Db<'a> {
    pub(super) sql: &'a mut dyn Sql,
    pub now: Timestamp,
}

impl Db<'_> {
    /// Runs statements that all suit [`Planning::Once`].
    pub(super) fn by_index<T>(&mut self, queries: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.sql.set_planning(Planning::Once);
        let result = queries(self);
        self.sql.set_planning(before);
        result
    }

    pub(super) fn each<T: FromRow>(
        &mut self,
        sql: &str,
        params: &[Value],
        mut visit: impl FnMut(T),
    ) -> Result<()> {
        self.sql.query(sql, params, &mut |row| T::from_row(row).map(&mut visit))
    }

    pub(super) fn all<T: FromRow>(&mut self, sql: &str, params: &[Value]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, params, |row| rows.push(row))?;
        Ok(rows)
    }

    pub(super) fn one<T: FromRow>(&mut self, sql: &str, params: &[Value]) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.pop())
    }

    /// The records that a clause such as `WHERE id = ?1` selects.
    pub(super) fn select<T: Record>(&mut self, clause: &str, params: &[Value]) -> Result<Vec<T>> {
        let layout = T::LAYOUT;
        self.all(
            &format!("SELECT {} FROM {} {clause}", layout.columns.join(", "), layout.table),
            params,
        )
    }

    pub(super) fn look_up<T: Record>(&mut self, lookup: Lookup) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.look_up_each(lookup, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Stops at the first error that `visit` returns.
    pub(super) fn look_up_each<T: Record>(
        &mut self,
        lookup: Lookup,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        if lookup.values.is_empty() {
            return Ok(());
        }
        self.by_index(|db| db.sql.look_up(T::LAYOUT, &lookup, &mut |row| visit(T::from_row(row)?)))
    }

    pub(super) fn delete<'r, T: Record + 'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r T>,
    ) -> Result<()> {
        assert_eq!(T::LAYOUT.key_columns, 1, "rows are deleted by one column");
        let keys: Vec<_> = flatten(rows).into_iter().step_by(T::LAYOUT.columns.len()).collect();
        if keys.is_empty() { Ok(()) } else { self.sql.delete(T::LAYOUT, &keys) }
    }

    pub(super) fn insert<'r, T: Record + 'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r T>,
    ) -> Result<()> {
        let values = flatten(rows);
        if values.is_empty() { Ok(()) } else { self.sql.insert(T::LAYOUT, &values) }
    }

    pub(super) fn update<'r, T: Record + 'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r T>,
    ) -> Result<()> {
        let values = flatten(rows);
        if values.is_empty() { Ok(()) } else { self.sql.update(T::LAYOUT, &values) }
    }
}

fn flatten<'r, T: Record + 'r>(rows: impl IntoIterator<Item = &'r T>) -> Vec<Value<'r>> {
    let rows = rows.into_iter();
    let mut values = Vec::with_capacity(rows.size_hint().0 * T::LAYOUT.columns.len());
    for row in rows {
        row.push_values(&mut values);
    }
    values
}

impl<'a> Lookup<'a> {
    /// By one column, whose values may repeat.
    pub fn by<K: Column + Ord + 'a>(
        column: &'a [&'a str; 1],
        keys: impl IntoIterator<Item = &'a K>,
    ) -> Self {
        let values = distinct(keys).into_iter().map(Column::to_value).collect();
        Self { by: column, values, filter: None, filter_value: None, lock: false }
    }

    pub fn by_pair<A: Column + Ord + 'a, B: Column + Ord + 'a>(
        columns: &'a [&'a str; 2],
        keys: impl IntoIterator<Item = &'a (A, B)>,
    ) -> Self {
        let values =
            distinct(keys).into_iter().flat_map(|(a, b)| [a.to_value(), b.to_value()]).collect();
        Self { by: columns, values, filter: None, filter_value: None, lock: false }
    }

    pub fn locked(self) -> Self {
        Self { lock: true, ..self }
    }

    pub fn filter(self, filter: &'a str) -> Self {
        Self { filter: Some(filter), ..self }
    }

    pub fn with(self, filter_value: &'a impl Column) -> Self {
        Self { filter_value: Some(filter_value.to_value()), ..self }
    }
}

fn distinct<K: Ord>(keys: impl IntoIterator<Item = K>) -> Vec<K> {
    let mut keys: Vec<_> = keys.into_iter().collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// A `WHERE` clause of only the conditions that were asked for, so that each can use its index.
#[derive(Default)]
pub struct Conditions<'a> {
    clause: String,
    pub params: Vec<Value<'a>>,
}

impl<'a> Conditions<'a> {
    /// Adds a condition in which `?` stands for `value`, if there is a value.
    pub fn and<T: Column>(mut self, condition: &str, value: Option<&'a T>) -> Self {
        let Some(value) = value else { return self };
        self.params.push(value.to_value());
        let condition = condition.replace('?', &format!("?{}", self.params.len()));
        self.and_always(&condition)
    }

    pub fn and_always(mut self, condition: &str) -> Self {
        self.clause += if self.clause.is_empty() { "WHERE " } else { " AND " };
        self.clause += condition;
        self
    }

    /// Ends the clause with an order and a limit.
    pub fn first(mut self, rows: usize, order: &str) -> Self {
        self.params.push(Value::Int(rows as i64));
        self.clause += &format!(" ORDER BY {order} LIMIT ?{}", self.params.len());
        self
    }

    pub fn clause(&self) -> &str {
        &self.clause
    }
}
