//! Reads either store behind the server's back.

use postgres::SimpleQueryMessage;
use rusqlite::types::ValueRef;

use crate::harness::Database;

/// Each row as text, with `|` between its columns. A blob is `\x` and hex digits on both stores.
pub fn rows(database: &Database, sql: &str) -> Vec<String> {
    let table =
        if database.is_postgres() { on_postgres(database, sql) } else { on_sqlite(database, sql) };
    table.iter().map(|cells| cells.join("|")).collect()
}

fn on_postgres(database: &Database, sql: &str) -> Vec<Vec<String>> {
    let mut table = Vec::new();
    for message in database.postgres_client().simple_query(sql).unwrap() {
        if let SimpleQueryMessage::Row(row) = message {
            table.push((0..row.len()).map(|at| row.get(at).unwrap_or("NULL").into()).collect());
        }
    }
    table
}

fn on_sqlite(database: &Database, sql: &str) -> Vec<Vec<String>> {
    let connection = rusqlite::Connection::open(&database.location).unwrap();
    let mut statement = connection.prepare(sql).unwrap();
    let width = statement.column_count();
    let cells =
        |row: &rusqlite::Row| Ok((0..width).map(|at| cell(row.get_ref_unwrap(at))).collect());
    statement.query_map([], cells).unwrap().map(Result::unwrap).collect()
}

fn cell(value: ValueRef) -> String {
    match value {
        ValueRef::Null => "NULL".into(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Text(text) => String::from_utf8(text.into()).unwrap(),
        ValueRef::Blob(blob) => format!("\\x{}", hex::encode(blob)),
    }
}

pub fn format_of(database: &Database) -> i64 {
    if database.is_postgres() {
        database.number("SELECT version FROM sekali_format")
    } else {
        database.number("PRAGMA user_version")
    }
}

pub fn tables(database: &Database) -> Vec<String> {
    if database.is_postgres() {
        rows(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
    } else {
        rows(database, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
    }
}

/// Names the first line that differs, where `assert_eq!` would print hundreds.
#[track_caller]
pub fn assert_same_lines(found: &[String], expected: &[String], what: &str) {
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found, expected, "in {what}");
    }
    assert_eq!(found.get(expected.len()), None, "{what} has more lines than it should");
    assert_eq!(expected.get(found.len()), None, "{what} lacks lines");
}
