//! One connection to a scratch database. Every value in the lab is a 64-bit integer.

use std::collections::BTreeMap;

use postgres::error::SqlState;
use postgres::types::ToSql;
use rusqlite::{ErrorCode, ffi, params_from_iter};

use super::{Error, Result};

/// One row, by the names of its columns.
pub type Figures = BTreeMap<String, i64>;

pub enum Session {
    Sqlite(rusqlite::Connection),
    Postgres { client: Box<postgres::Client>, schema: String },
}

impl Session {
    /// Returns the number of rows changed.
    pub fn write(&mut self, sql: &str, values: &[i64]) -> Result<u64> {
        Ok(match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
                statement.execute(params_from_iter(values))? as u64
            }
            Self::Postgres { client, schema } => {
                client.execute(&qualify(sql, schema), &bind(values))?
            }
        })
    }

    /// Returns the columns of the one row that `sql` selects.
    pub fn read(&mut self, sql: &str, values: &[i64]) -> Result<Vec<(String, i64)>> {
        match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
                let names: Vec<_> = statement.column_names().map(str::to_owned).collect();
                Ok(statement.query_one(params_from_iter(values), |row| {
                    names
                        .into_iter()
                        .enumerate()
                        .map(|(index, name)| Ok((name, row.get(index)?)))
                        .collect()
                })?)
            }
            Self::Postgres { client, schema } => {
                let row = client.query_one(&qualify(sql, schema), &bind(values))?;
                let columns = row.columns().iter().enumerate();
                columns
                    .map(|(index, column)| Ok((column.name().to_owned(), row.try_get(index)?)))
                    .collect()
            }
        }
    }

    pub fn figures(&mut self, sql: &str) -> Result<Figures> {
        Ok(self.read(sql, &[])?.into_iter().collect())
    }

    pub fn script(&mut self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => connection.execute_batch(sql)?,
            Self::Postgres { client, schema } => {
                client.batch_execute(&qualify(
                    &sql.replace("INTEGER PRIMARY KEY", "BIGSERIAL PRIMARY KEY"),
                    schema,
                ))?;
            }
        }
        Ok(())
    }

    /// The server process behind a PostgreSQL session.
    pub fn backend(&mut self) -> Result<Option<i32>> {
        let Self::Postgres { client, .. } = self else { return Ok(None) };
        Ok(Some(client.query_one("SELECT pg_backend_pid()", &[])?.get(0)))
    }

    pub fn sees_blocked(&mut self, backend: i32) -> bool {
        let Self::Postgres { client, .. } = self else { return false };
        client
            .query_one("SELECT cardinality(pg_blocking_pids($1)) > 0", &[&backend])
            .is_ok_and(|row| row.get(0))
    }
}

fn bind(values: &[i64]) -> Vec<&(dyn ToSql + Sync)> {
    values.iter().map(|value| value as _).collect()
}

/// Names the scratch schema before each table. A connection pooler can lose `search_path`, and
/// `wallets` would then mean the real ones.
fn qualify(sql: &str, schema: &str) -> String {
    let mut qualified = String::new();
    let mut previous = "";
    for word in sql.split_whitespace() {
        let follows_keyword =
            matches!(previous, "FROM" | "INTO" | "JOIN" | "ON" | "TABLE" | "UPDATE");
        if follows_keyword && word.starts_with(char::is_lowercase) {
            qualified.extend([schema, "."]);
        }
        qualified.extend([word, " "]);
        previous = word;
    }
    qualified
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let name = match error.sqlite_error() {
            Some(cause) if cause.extended_code.get() == ffi::SQLITE_BUSY_SNAPSHOT => {
                "SQLITE_BUSY_SNAPSHOT"
            }
            Some(cause) if cause.code == ErrorCode::DatabaseBusy => "SQLITE_BUSY",
            Some(cause) if cause.code == ErrorCode::DatabaseLocked => "SQLITE_LOCKED",
            _ => return Self::Failed(format!("SQLite: {error}")),
        };
        Self::Aborted(format!("{name}: {error}"))
    }
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Self {
        const ABORTS: [SqlState; 3] = [
            SqlState::T_R_SERIALIZATION_FAILURE,
            SqlState::T_R_DEADLOCK_DETECTED,
            SqlState::LOCK_NOT_AVAILABLE,
        ];
        match (error.as_db_error(), std::error::Error::source(&error)) {
            (Some(cause), _) if ABORTS.contains(cause.code()) => {
                Self::Aborted(format!("{}: {}", cause.code().code(), cause.message()))
            }
            (_, Some(cause)) => Self::Failed(format!("PostgreSQL: {error}: {cause}")),
            (_, None) => Self::Failed(format!("PostgreSQL: {error}")),
        }
    }
}
