//! Notices that the database may have lost its latest history, and moves the id counter past
//! whatever that gave out.

use super::{
    connection::Connection,
    schema::{STAMP, untimed},
};
use crate::store::{Db, Result, ids, sql::params};

/// `pg_restore` makes the sequence anew, and recovery to a point in time or a promotion begins a new timeline.
const COPY: &str = "concat_ws(' ', (SELECT system_identifier FROM pg_control_system()),
    left(pg_walfile_name(pg_current_wal_lsn()), 8), (SELECT oid FROM pg_database WHERE datname = current_database()),
    'id_counter'::regclass::oid)";

/// A snapshot of the cluster's files that was put back shows only as another start of the server.
const SERVER_START: &str = "extract(epoch FROM pg_postmaster_start_time())";

/// Whether the stamp still names the sequence. A connection can outlive `pg_restore`, unlike a failover.
pub const IS_UNBROKEN: &str =
    "coalesce(lineage LIKE concat('% ', 'id_counter'::regclass::oid), false)";

fn lineage() -> String {
    format!("concat_ws(' ', {SERVER_START}, {COPY})")
}

/// Records which copy of the database this is, and which start of its server.
pub fn record(db: &mut Db) -> Result<()> {
    db.sql.execute(&format!("UPDATE {STAMP} SET lineage = {}", lineage()), &[]).map(drop)
}

/// Every writer calls this as it connects, before it draws any id.
pub fn follow(connection: &mut Connection) -> Result<()> {
    let sql = format!(
        "SELECT lineage LIKE concat('% ', {COPY}) FROM {STAMP} WHERE lineage IS DISTINCT FROM {} FOR UPDATE",
        lineage()
    );
    connection.script("BEGIN")?;
    let mut db = untimed(connection);
    // Of nodes that connect together, only the first finds the row.
    if let Some(is_same_copy) = db.one::<Option<bool>>(&sql, &[])? {
        let next_id = db.one("SELECT nextval('id_counter')", &[])?.unwrap_or(0);
        let jumped = match is_same_copy {
            Some(true) => ids::after_restart(next_id)?,
            Some(false) => {
                tracing::warn!(
                    "the database has been restored or has failed over, so its ids jump ahead"
                );
                ids::after_restore(next_id)?
            }
            // Format 1 recorded no lineage, so what has just been upgraded may be a restored dump.
            None => ids::after_restore(next_id)?,
        };
        db.one::<i64>("SELECT setval('id_counter', ?1)", params![jumped])?;
        record(&mut db)?;
    }
    connection.commit()
}
