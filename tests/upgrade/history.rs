//! An upgrade rewrites no history, which is also why it is quick.

use std::fs;

use crate::{
    clock::serve,
    fixture::{Fixture, stop_cleanly, test_each_store},
    harness::Database,
    rows::{assert_same_lines, rows, tables},
};

/// The tables that grow with every operation.
const LARGE_TABLES: [&str; 4] = ["journal", "idempotency_keys", "events", "seals"];
/// These hold the format's number, the writer's counters and an index.
const BOOKKEEPING: [&str; 3] = ["sekali_format", "writer_state", "key_index"];

test_each_store!(needs faketime: every_old_value_stays, the_large_tables_are_not_written);

fn columns(database: &Database, table: &str) -> Vec<String> {
    let sql = if database.is_postgres() {
        format!(
            "SELECT column_name FROM information_schema.columns
             WHERE table_schema = 'public' AND table_name = '{table}' ORDER BY ordinal_position"
        )
    } else {
        format!("SELECT name FROM pragma_table_info('{table}')")
    };
    rows(database, &sql)
}

/// Compares every row of `original`, in the columns that it has, with those of `database`.
#[track_caller]
pub fn assert_same_rows(database: &Database, original: &Database) {
    for table in tables(original) {
        if !BOOKKEEPING.contains(&table.as_str()) {
            let columns = columns(original, &table).join(", ");
            let sql = format!("SELECT {columns} FROM {table} ORDER BY {columns}");
            assert_same_lines(&rows(database, &sql), &rows(original, &sql), &table);
        }
    }
}

fn every_old_value_stays(fixture: Fixture) {
    let (original, upgraded) = (fixture.load(), fixture.load());
    stop_cleanly(serve(&upgraded));
    assert_same_rows(&upgraded, &original);

    let old_columns = columns(&original, "journal").len();
    let added = columns(&upgraded, "journal").split_off(old_columns);
    assert!(!added.is_empty());
    for column in added {
        assert_eq!(upgraded.number(&format!("SELECT count({column}) FROM journal")), 0);
    }
}

/// Where and how a table's rows lie: PostgreSQL's file and row versions, or the bytes of SQLite's pages.
fn storage(database: &Database, table: &str) -> Vec<String> {
    if database.is_postgres() {
        let sql =
            format!("SELECT pg_relation_filenode(tableoid), ctid, xmin FROM {table} ORDER BY ctid");
        return rows(database, &sql);
    }
    let pages =
        rows(database, &format!("SELECT pageno FROM dbstat WHERE name = '{table}' ORDER BY 1"));
    let page_size = database.number("PRAGMA page_size") as usize;
    let file = fs::read(&database.location).unwrap();
    let page = |number: &String| {
        let start = (number.parse::<usize>().unwrap() - 1) * page_size;
        format!("page {number}: {}", hex::encode(&file[start..start + page_size]))
    };
    pages.iter().map(page).collect()
}

fn the_large_tables_are_not_written(fixture: Fixture) {
    let database = fixture.load();
    let before = LARGE_TABLES.map(|table| storage(&database, table));
    stop_cleanly(serve(&database));
    for (table, before) in LARGE_TABLES.into_iter().zip(before) {
        assert!(!before.is_empty());
        assert_same_lines(&storage(&database, table), &before, table);
    }
}
