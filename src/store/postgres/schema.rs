//! Creates and recognises the tables. They are those of `schema.sql`, translated.

use super::{IDS_PER_BLOCK, connection::Connection, lineage};
use crate::{
    ledger::{Currency, Timestamp},
    store::{Db, Error, FORMAT_VERSION, Options, Result, migrations, sql::params},
};

const SQLITE_SCHEMA: &str = include_str!("../../../schema.sql");
const ADDITIONS: &str = concat!(include_str!("schema.sql"), include_str!("answer_sums.sql"));
pub const STAMP: &str = "sekali_format";
const OLDEST_SERVER: i64 = 15;

/// Nodes that start together take turns. The key is "SKLI".
const INSTALLERS_TURN: &str = "SELECT pg_advisory_xact_lock(x'534B4C49'::int, 0)";
const UPGRADE_TRIES: u32 = 10;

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
    translated(shared)
}

fn translated(sql: &str) -> String {
    sql.replace(" STRICT, WITHOUT ROWID;", ";")
        .replace(" STRICT;", ";")
        .replace(" INTEGER", " bigint")
        .replace(" BLOB", " bytea")
        // Compared byte by byte as in SQLite, whatever the database's locale.
        .replace(" TEXT", " text COLLATE \"C\"")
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
    connection.script(&format!("BEGIN; {INSTALLERS_TURN}"))?;
    if is_stamped(connection)? || !relations(connection)?.is_empty() {
        return Ok(false);
    }
    connection.script(&format!(
        "{}{} INSERT INTO {STAMP} (version) VALUES ({FORMAT_VERSION})",
        shared_tables(),
        ADDITIONS.replace("{ids_per_block}", &IDS_PER_BLOCK.to_string())
    ))?;
    lineage::record(&mut untimed(connection))?;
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

/// The format of a sekali database. Any other database is refused.
fn format_of(connection: &mut Connection) -> Result<i64> {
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
    Ok(untimed(connection).one(&format!("SELECT version FROM {STAMP}"), &[])?.unwrap_or(0))
}

/// Brings a database of an earlier format up to date, in one transaction.
pub fn upgrade(connection: &mut Connection) -> Result<()> {
    let version = format_of(connection)?;
    if migrations::after(version)?.is_empty() {
        return Ok(());
    }
    let mut tries = 1;
    loop {
        let Err(error) = try_upgrade(connection) else { return Ok(()) };
        connection.rollback();
        // A server of the old format may still be writing, and one of the two loses a deadlock.
        if !matches!(error, Error::Conflict(_)) || tries == UPGRADE_TRIES {
            return Err(Error::Unusable(format!(
                "the upgrade from format {version} failed: {error}"
            )));
        }
        tries += 1;
    }
}

fn try_upgrade(connection: &mut Connection) -> Result<()> {
    // Nodes that start together wait here for as long as the first one takes.
    connection.script(&format!(
        "BEGIN; SET LOCAL lock_timeout = 0; {INSTALLERS_TURN}; SET LOCAL lock_timeout = '60s'"
    ))?;
    let version = format_of(connection)?;
    let steps = migrations::after(version)?;
    if steps.is_empty() {
        return connection.commit();
    }
    // In the order in which a batch takes them, so that those under way can finish.
    connection
        .script(&format!("LOCK TABLE products, wallets IN EXCLUSIVE MODE; LOCK TABLE {STAMP}"))?;
    for step in steps {
        connection.script(&translated(step.shared))?;
        connection.script(step.postgres)?;
    }
    connection.script(&format!("UPDATE {STAMP} SET version = {FORMAT_VERSION}"))?;
    connection.commit()?;
    migrations::announce(version);
    Ok(())
}

/// Makes sure that this is a sekali database of this build's format, and returns its default currency.
pub fn recognise(connection: &mut Connection) -> Result<Currency> {
    migrations::check_still_current(format_of(connection)?)?;
    let currency = untimed(connection).default_currency()?;
    currency.ok_or_else(|| Error::Unusable("the database has no default currency".into()))
}
