//! Notices that the database has been restored, or that a standby has taken over, and moves the id
//! counter past whatever the lost history gave out.

use super::{
    connection::Connection,
    schema::{STAMP, untimed},
};
use crate::store::{Result, ids, sql::params};

/// `pg_restore` makes the sequence anew, and recovery to a point in time or a promotion begins a new timeline.
const LINEAGE: &str = "concat_ws(' ', (SELECT system_identifier FROM pg_control_system()),
    left(pg_walfile_name(pg_current_wal_lsn()), 8), (SELECT oid FROM pg_database WHERE datname = current_database()),
    'id_counter'::regclass::oid)";

/// Whether the stamp still names the sequence. A connection can outlive `pg_restore`, unlike a failover.
pub const IS_UNBROKEN: &str =
    "coalesce(lineage LIKE concat('% ', 'id_counter'::regclass::oid), false)";

/// Every writer calls this as it connects, before it draws any id.
pub fn follow(connection: &mut Connection) -> Result<()> {
    let sql = format!(
        "SELECT lineage IS NOT NULL FROM {STAMP} WHERE lineage IS DISTINCT FROM {LINEAGE} FOR UPDATE"
    );
    connection.script("BEGIN")?;
    let mut db = untimed(connection);
    // Of nodes that connect together, only the first finds the row.
    if let Some(had_another) = db.one::<bool>(&sql, &[])? {
        if had_another {
            let next_id = db.one("SELECT nextval('id_counter')", &[])?.unwrap_or(0);
            db.one::<i64>(
                "SELECT setval('id_counter', ?1)",
                params![ids::after_restore(next_id)?],
            )?;
            tracing::warn!(
                "the database has been restored or has failed over, so its ids jump ahead"
            );
        }
        db.sql.execute(&format!("UPDATE {STAMP} SET lineage = {LINEAGE}"), &[])?;
    }
    connection.commit()
}
