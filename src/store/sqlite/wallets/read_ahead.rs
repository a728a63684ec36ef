//! Reads the wallets straight through on another thread, which costs far less than looking each one up.
//!
//! A row may be outdated by the time that it arrives. But then its wallet is in the cache, which
//! keeps what it has. So reading ahead must end before the cache drops anything.

use std::{
    path::Path,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
};

use super::cache::{Cache, Cached, FETCHED_TOGETHER};
use crate::{
    ledger::{Account, Timestamp, Wallet},
    store::{
        Db, Result,
        sql::params,
        sqlite::{connection::connect, statements::Statements},
    },
};

const ROWS_PER_SNAPSHOT: i64 = 1_024;
const CHUNKS_IN_FLIGHT: usize = 512;
/// The writer takes chunks in at this pace, so that no one commit waits long for them.
const ROWS_PER_MISS: usize = 32;

/// Dropping it ends the thread.
pub struct ReadAhead(Receiver<Vec<Cached>>);

impl ReadAhead {
    pub fn begin(database: &Path) -> Self {
        let (chunks, receiver) = sync_channel(CHUNKS_IN_FLIGHT);
        let database = database.to_owned();
        let read = move || {
            if let Err(error) = read_all(&database, &chunks) {
                tracing::warn!(%error, "could not read the wallets ahead");
            }
        };
        if let Err(error) = thread::Builder::new().name("read-ahead".into()).spawn(read) {
            tracing::warn!(%error, "could not read the wallets ahead");
        }
        Self(receiver)
    }

    pub fn fill(&self, cache: &mut Cache, misses: usize) {
        for chunk in self.0.try_iter().take((misses * ROWS_PER_MISS).div_ceil(FETCHED_TOGETHER)) {
            if cache.is_full() {
                return;
            }
            cache.fetch_ahead(chunk.iter().map(Cached::name));
            for wallet in chunk {
                cache.learn(wallet);
            }
        }
    }
}

/// In short snapshots, so that the log is not kept from beginning again.
fn read_all(database: &Path, chunks: &SyncSender<Vec<Cached>>) -> Result<()> {
    let connection = connect(database)?;
    let mut db = Db { sql: &mut Statements::new(&connection), now: Timestamp::default() };
    let mut after = Account(0);
    loop {
        let clause = "WHERE id > ?1 ORDER BY id LIMIT ?2";
        let rows: Vec<Wallet> = db.select(clause, params![after, ROWS_PER_SNAPSHOT])?;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.id;
        for some in rows.chunks(FETCHED_TOGETHER) {
            if chunks.send(some.iter().map(Cached::as_stored).collect()).is_err() {
                return Ok(());
            }
        }
    }
}
