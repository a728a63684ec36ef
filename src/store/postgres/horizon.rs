//! Finds an id below which nothing is still to be committed, although batches commit out of order.
//!
//! Each batch holds an advisory lock of its own from before it draws its ids. Whichever batch has
//! ids below a committed row drew them before that row's batch did, so it has ended or holds its lock.
//! No writer ever waits for these locks, and other transactions on the server play no part.

use std::{sync::LazyLock, time::Instant};

use parking_lot::Mutex;

use super::{clock::DATABASE_TIME, connection::Connection, schema::untimed};
use crate::{
    ledger::Timestamp,
    store::{Result, sql::params},
};

/// The key is the sequence's oid, which tells ledgers in one database apart, and the transaction's id.
pub const ANNOUNCE_BATCH: &str = "SELECT pg_advisory_xact_lock(
    ('id_counter'::regclass::oid::bigint << 32) | (pg_current_xact_id()::text::bigint & 4294967295))";

/// A committed id, unlike the sequence's value, still holds after a crash or a failover. The
/// statement's snapshot is older than its list of locks, which is not read if the id is `?1`.
static HORIZON: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT newest, CASE WHEN newest <> ?1 THEN
            (SELECT count(pg_advisory_xact_lock_shared((classid::bigint << 32) | objid::bigint)) FROM pg_locks
             WHERE locktype = 'advisory' AND classid = 'id_counter'::regclass AND objsubid = 1 AND mode = 'ExclusiveLock'
               AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) END,
            {DATABASE_TIME}
         FROM greatest(0, (SELECT max(id) FROM journal), (SELECT max(id) FROM events)) newest"
    )
});

/// Returns the horizon and the database's time. `known` is a horizon that was found before.
pub fn find(connection: &mut Connection, known: i64) -> Result<(i64, Timestamp)> {
    let row = untimed(connection).by_index(|db| db.one(&HORIZON, params![known]))?;
    let (horizon, _batches_awaited, time): (_, Option<i64>, _) = row.unwrap_or_default();
    Ok((horizon, time))
}

/// Lets callers that ask together share one search, since reading `pg_locks` is slow.
#[derive(Default)]
pub struct SharedSearch(Mutex<Option<(Instant, Result<i64>)>>);

impl SharedSearch {
    /// Only a search that began after the call will do, or a caller might miss its own write.
    pub fn join_or_run(&self, search: impl FnOnce(i64) -> Result<i64>) -> Result<i64> {
        let called = Instant::now();
        let mut last = self.0.lock();
        if let Some((began, found)) = &*last
            && *began > called
        {
            return found.clone();
        }
        let known = last.as_ref().and_then(|(_, found)| found.clone().ok());
        let began = Instant::now();
        let found = search(known.unwrap_or(0));
        *last = Some((began, found.clone()));
        found
    }
}
