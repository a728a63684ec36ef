//! Creates and recognises the tables. They are those of `schema.sql`, translated.

use super::{IDS_PER_BLOCK, connection::Connection};
use crate::{
    ledger::{Currency, Timestamp},
    store::{Db, Error, FORMAT_VERSION, Options, Result, sql::params},
};

const SQLITE_SCHEMA: &str = include_str!("../../../schema.sql");
const ADDITIONS: &str = include_str!("schema.sql");
pub const STAMP: &str = "sekali_format";
const OLDEST_SERVER: i64 = 15;

/// Nodes that start together take turns. The key is "SKLI".
const BEGIN_INSTALLING: &str = "BEGIN; SELECT pg_advisory_xact_lock(x'534B4C49'::int, 0)";

/// What the schema holds, oldest first, leaving out what extensions have put there.
const RELATIONS: &str = "SELECT relname, relkind = 'r' FROM pg_class c
    WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
      AND relkind IN ('r', 'p', 'v', 'm', 'f')
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    ORDER BY oid";

pub fn untimed(connection: &mut Connection) -> Db<'_> {
    Db { sql: connection, now: Timestamp::default() }
}

fn shared_tables() -> String {
    let (shared, _) = SQLITE_SCHEMA.split_once("-- SQLite only").expect("the schema has two parts");
    [
        (" STRICT, WITHOUT ROWID;", ";"),
        (" STRICT;", ";"),
        (" INTEGER", " bigint"),
        (" BLOB", " bytea"),
        // Compared byte by byte as in SQLite, whatever the database's locale.
        (" TEXT", " text COLLATE \"C\""),
    ]
    .iter()
    .fold(shared.to_owned(), |sql, (sqlite, postgres)| sql.replace(sqlite, postgres))
}

/// Each relation's name, and whether it is a table. A table comes after those that it refers to.
pub fn relations(connection: &mut Connection) -> Result<Vec<(String, bool)>> {
    untimed(connection).all(RELATIONS, &[])
}

fn is_stamped(connection: &mut Connection) -> Result<bool> {
    let sql = "SELECT 1 FROM pg_class WHERE relname = ?1 AND pg_table_is_visible(oid)";
    Ok(untimed(connection).one::<i64>(sql, params![STAMP.to_owned()])?.is_some())
}

/// Begins a transaction, and creates the tables in it if the schema is empty. Returns whether it was.
pub fn begin_creating(connection: &mut Connection) -> Result<bool> {
    let sql = "SELECT current_setting('server_version_num')::bigint / 10000, current_setting('server_encoding')";
    let (version, encoding): (i64, String) = untimed(connection).one(sql, &[])?.unwrap_or_default();
    if version < OLDEST_SERVER || encoding != "UTF8" {
        return Err(Error::Unusable(format!(
            "sekali needs a UTF8 database on PostgreSQL {OLDEST_SERVER} or later, and this is {encoding} on {version}"
        )));
    }
    connection.script(BEGIN_INSTALLING)?;
    if is_stamped(connection)? || !relations(connection)?.is_empty() {
        return Ok(false);
    }
    connection.script(&format!(
        "{}{} INSERT INTO {STAMP} VALUES ({FORMAT_VERSION})",
        shared_tables(),
        ADDITIONS.replace("{ids_per_block}", &IDS_PER_BLOCK.to_string())
    ))?;
    Ok(true)
}

pub fn install_if_empty(connection: &mut Connection, options: &Options) -> Result<()> {
    if is_stamped(connection)? {
        return Ok(());
    }
    if begin_creating(connection)? {
        Db { sql: connection, now: options.now() }.install(&options.new_default_currency()?)?;
    }
    connection.commit()
}

/// Makes sure that this is a sekali database of a format that this build knows.
pub fn recognise(connection: &mut Connection) -> Result<Currency> {
    if !is_stamped(connection)? {
        return Err(Error::Unusable(match relations(connection)?.first() {
            None => {
                "there is no such database: this one has no tables. `sekali serve` creates them"
                    .into()
            }
            Some((name, _)) => format!(
                "this is not a sekali database (it has {name:?}); it was left as it is. \
                 Give sekali an empty database or schema"
            ),
        }));
    }
    let mut db = untimed(connection);
    match db.one::<i64>(&format!("SELECT version FROM {STAMP}"), &[])?.unwrap_or(0) {
        FORMAT_VERSION => db
            .default_currency()?
            .ok_or_else(|| Error::Unusable("the database has no default currency".into())),
        version => Err(Error::Unusable(format!(
            "the database's format is version {version}, and this sekali reads version {FORMAT_VERSION}. Upgrade sekali"
        ))),
    }
}
