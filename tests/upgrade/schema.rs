//! An upgraded database is defined exactly as a new one is.

use crate::{
    fixture::{Fixture, stop_cleanly, test_each_fixture},
    harness::{Database, Server},
    rows::{assert_same_lines, format_of, rows},
};

const POSTGRES_CATALOG: [&str; 8] = [
    "SELECT 'relation', relname, relkind, relpersistence, reloptions FROM pg_class
     WHERE relnamespace = 'public'::regnamespace ORDER BY relname",
    // A dropped column leaves a gap in the numbers, so only their order counts.
    "SELECT 'column', relname, rank() OVER (PARTITION BY relname ORDER BY attnum), attname,
            format_type(atttypid, atttypmod), attnotnull, attcollation::regcollation, attstorage,
            attidentity, attgenerated, pg_get_expr(adbin, adrelid)
     FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
     LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
     WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v') AND attnum > 0 AND NOT attisdropped
     ORDER BY relname, attnum",
    "SELECT 'constraint', conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint
     WHERE connamespace = 'public'::regnamespace ORDER BY 2, 3",
    "SELECT 'index', indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY indexname",
    "SELECT 'trigger', pg_get_triggerdef(oid), tgenabled FROM pg_trigger WHERE NOT tgisinternal ORDER BY 2",
    "SELECT 'function', pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace ORDER BY 2",
    "SELECT 'view', viewname, definition FROM pg_views WHERE schemaname = 'public' ORDER BY viewname",
    "SELECT 'sequence', sequencename, data_type, min_value, max_value, increment_by, cycle, cache_size
     FROM pg_sequences WHERE schemaname = 'public' ORDER BY sequencename",
];

/// Everything that the database defines, a line for each thing.
pub fn definitions(database: &Database) -> Vec<String> {
    let mut lines = vec![format!("format {}", format_of(database))];
    if database.is_postgres() {
        lines.extend(POSTGRES_CATALOG.iter().flat_map(|sql| rows(database, sql)));
    } else {
        lines.extend(rows(database, "PRAGMA application_id"));
        let stored =
            rows(database, "SELECT type, name, tbl_name, sql FROM sqlite_schema ORDER BY 1, 2");
        lines.extend(stored.iter().map(|sql| without_layout(sql)));
    }
    lines
}

/// SQLite keeps each statement as it was typed, and quotes a name that it has changed.
fn without_layout(sql: &str) -> String {
    let mut code = String::new();
    for line in sql.lines() {
        code += line.split("--").next().unwrap();
        code += " ";
    }
    for mark in [",", "(", ")", ";"] {
        code = code.replace(mark, &format!(" {mark} "));
    }
    code.replace('"', "").split_whitespace().collect::<Vec<_>>().join(" ")
}

test_each_fixture!(an_upgraded_schema_equals_a_new_one);

fn an_upgraded_schema_equals_a_new_one(fixture: Fixture) {
    let (upgraded, new) = (fixture.load(), fixture.empty());
    stop_cleanly(Server::on(&upgraded, &[]));
    stop_cleanly(Server::on(&new, &[]));
    assert_same_lines(&definitions(&upgraded), &definitions(&new), "the upgraded schema");
}
