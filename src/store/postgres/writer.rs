//! A node's writing connection. It caches no rows, because other nodes change them.
//!
//! A batch of top-ups is three round trips: lock the wallets; draw ids and find the keys; write and commit.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    IDS_PER_BLOCK,
    clock::{Clock, DATABASE_TIME},
    connection::{Connection, Role},
    horizon, schema,
    servers::Servers,
};
use crate::{
    ledger::{Book, Needs, Policy, Timestamp, Wallets},
    store::{
        Db, Error, Key, Result, StoredAnswer, Writer, load,
        save::save,
        sql::{FromRow, Lookup, params},
    },
};

const REFUSALS_PER_PURGE: i64 = 500;

/// Chores read and then write, so they take turns as on SQLite. No movement of money takes this lock.
const CHORES_TURN: &str = "SELECT pg_advisory_xact_lock('id_blocks'::regclass::oid::int, 1)";

pub struct PostgresWriter {
    servers: Arc<Servers>,
    clock: Arc<Clock>,
    connection: Connection,
    backend: i64,
    /// The first id past the open batch's block.
    block_end: i64,
}

/// Returns the connection and its process on the server, unless the one before is still committing.
fn connect(servers: &Arc<Servers>, previous_backend: i64) -> Result<(Connection, i64)> {
    let mut connection = Connection::open(servers, Role::Writer)?;
    schema::recognise(&mut connection)?;
    // A wait for a standby outlives its client, so each new try would use up another connection.
    let sql = "SELECT pg_backend_pid() WHERE NOT EXISTS
        (SELECT FROM pg_stat_activity WHERE pid = ?1 AND wait_event = 'SyncRep')";
    match schema::untimed(&mut connection).one(sql, params![previous_backend])? {
        Some(backend) => Ok((connection, backend)),
        None => {
            Err(Error::Unavailable("a commit is still waiting for a synchronous standby".into()))
        }
    }
}

impl PostgresWriter {
    pub fn connect(servers: Arc<Servers>, clock: Arc<Clock>) -> Result<Self> {
        let (connection, backend) = connect(&servers, 0)?;
        Ok(Self { servers, clock, connection, backend, block_end: 0 })
    }

    fn begin(&mut self) -> Result<()> {
        if !self.connection.is_usable() {
            (self.connection, self.backend) = connect(&self.servers, self.backend)?;
            tracing::info!("connected to PostgreSQL again");
        }
        self.connection.queue_sql("BEGIN")
    }

    fn db(&mut self) -> Db<'_> {
        Db { sql: &mut self.connection, now: self.clock.now() }
    }

    fn in_transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = self.begin().and_then(|()| work(self));
        let result = result.and_then(|value| self.connection.commit().map(|()| value));
        result.inspect_err(|_| self.rollback())
    }

    /// Lines the live answers up with their keys, and deletes the expired ones, whose keys are free again.
    fn line_up(
        &mut self,
        keys: &[&Key],
        found: &[StoredAnswer],
        now: Timestamp,
    ) -> Result<Vec<Option<StoredAnswer>>> {
        let mut live = HashMap::default();
        for answer in found {
            if answer.is_live(now) {
                live.insert((&answer.owner, &answer.key), answer);
            } else {
                let sql = "DELETE FROM idempotency_keys WHERE owner = ?1 AND key = ?2 AND id = ?3";
                let call =
                    self.connection.call(sql, params![answer.owner, answer.key, answer.id])?;
                self.connection.queue(call);
            }
        }
        Ok(keys.iter().map(|key| live.get(&(&key.owner, &key.name)).copied().cloned()).collect())
    }
}

impl Writer for PostgresWriter {
    fn load(
        &mut self,
        policy: Policy,
        needs: &Needs,
        keys: &[&Key],
    ) -> Result<(Book, Vec<Option<StoredAnswer>>)> {
        self.begin()?;
        let mut book = Book::new(policy, Wallets::default());
        // Locking a row writes to the log, so even a batch of replays commits only once the standby
        // has the answers that it repeats.
        let locked = load::lock(&mut self.db(), needs, &mut book)?;

        // All of this follows the locks: a wallet's ids and times then rise, and a duplicate that
        // waited for the wallet finds the first one's answer.
        let asked = self.clock.local();
        self.connection.queue_sql(horizon::ANNOUNCE_BATCH)?;
        self.connection.queue_sql(&format!(
            "SELECT nextval('id_blocks'), {DATABASE_TIME}, (SELECT at FROM journal ORDER BY id DESC LIMIT 1)"
        ))?;
        let names: Vec<_> = keys.iter().map(|key| (key.owner.clone(), key.name.clone())).collect();
        let found = self.db().look_up(Lookup::by_pair(&["owner", "key"], &names))?;
        let drawn = self.connection.flush()?.expect("the draw returns a row");
        let (first_id, reading, latest): (i64, _, Option<Timestamp>) = FromRow::from_row(&drawn)?;
        (book.next_id, self.block_end) = (first_id, first_id + IDS_PER_BLOCK);
        // The ledger's time never goes back, even if the clock does.
        book.now = self.clock.observe(asked, reading).max(latest.unwrap_or_default());

        load::fill(&mut Db { sql: &mut self.connection, now: book.now }, needs, locked, &mut book)?;
        let answers = self.line_up(keys, &found, book.now)?;
        Ok((book, answers))
    }

    fn commit(&mut self, book: Book, answers: &[StoredAnswer]) -> Result<()> {
        if book.next_id > self.block_end {
            return Err(Error::Rejected(format!("a batch may write at most {IDS_PER_BLOCK} rows")));
        }
        save(&mut Db { sql: &mut self.connection, now: book.now }, &book, answers)?;
        self.connection.commit()
    }

    fn rollback(&mut self) {
        self.connection.rollback();
    }

    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.in_transaction(|writer| {
            writer.connection.queue_sql(CHORES_TURN)?;
            writer.connection.flush()?;
            work(&mut writer.db())
        })
    }

    fn forget_refusals(&mut self) -> Result<bool> {
        let sql = "DELETE FROM idempotency_keys WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM idempotency_keys WHERE expires_at <= ?1 LIMIT ?2 FOR UPDATE SKIP LOCKED))";
        self.in_transaction(|writer| {
            let db = writer.db();
            Ok(db.sql.execute(sql, params![db.now, REFUSALS_PER_PURGE])? as i64
                == REFUSALS_PER_PURGE)
        })
    }

    /// PostgreSQL checkpoints and vacuums by itself.
    fn after_replies(&mut self) -> Result<()> {
        Ok(())
    }

    fn tidy(&mut self) -> Result<bool> {
        Ok(false)
    }
}
