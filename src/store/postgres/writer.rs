//! A node's writing connection. It caches no rows, because other nodes change them.
//!
//! A batch of top-ups is three round trips: lock the wallets; draw ids and find the keys; write and commit.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    IDS_PER_BLOCK,
    clock::{Clock, DATABASE_TIME},
    connection::{Connection, Role},
    horizon,
    lineage::{self, IS_UNBROKEN},
    schema::{self, STAMP},
    servers::Servers,
};
use crate::{
    ledger::{Book, Needs, Policy, Timestamp, Wallets},
    store::{
        AnswerChanges, Db, Error, Key, Result, StoredAnswer, Writer,
        clock::{CLOCK_STATE, ClockState},
        load,
        marks::count_entries,
        migrations,
        save::save,
        settings::{SETTINGS_VERSION, Settings},
        sql::{FromRow, Lookup, Row, params},
    },
};

const REFUSALS_PER_PURGE: i64 = 500;

/// Chores read and then write, so they take turns as on SQLite. No movement of money takes this lock.
const CHORES_TURN: &str = "SELECT pg_advisory_xact_lock('id_counter'::regclass::oid::int, 1)";

pub struct PostgresWriter {
    servers: Arc<Servers>,
    clock: Arc<Clock>,
    connection: Connection,
    backend: i64,
    settings: Settings,
    /// The first id past the open batch's block.
    block_end: i64,
    /// The database was restored under this connection, and its ids have not jumped yet.
    is_restored: bool,
}

/// Returns the connection and its process on the server, unless the one before is still committing.
fn connect(servers: &Arc<Servers>, previous_backend: i64) -> Result<(Connection, i64)> {
    let mut connection = Connection::open(servers, Role::Writer)?;
    schema::recognise(&mut connection)?;
    // A wait for a standby outlives its client, so each new try would use up another connection.
    let sql = "SELECT pg_backend_pid() WHERE NOT EXISTS
        (SELECT FROM pg_stat_activity WHERE pid = ?1 AND wait_event = 'SyncRep')";
    match schema::untimed(&mut connection).one(sql, params![previous_backend])? {
        Some(backend) => {
            lineage::follow(&mut connection)?;
            Ok((connection, backend))
        }
        None => {
            Err(Error::Unavailable("a commit is still waiting for a synchronous standby".into()))
        }
    }
}

impl PostgresWriter {
    pub fn connect(servers: Arc<Servers>, clock: Arc<Clock>) -> Result<Self> {
        let (connection, backend) = connect(&servers, 0)?;
        Ok(Self {
            servers,
            clock,
            connection,
            backend,
            settings: Settings::default(),
            block_end: 0,
            is_restored: false,
        })
    }

    fn begin(&mut self) -> Result<()> {
        if !self.connection.is_usable() {
            (self.connection, self.backend) = connect(&self.servers, self.backend)?;
            tracing::info!("connected to PostgreSQL again");
        }
        if self.is_restored {
            lineage::follow(&mut self.connection)?;
            self.settings = Settings::default();
            self.is_restored = false;
        }
        self.connection.queue_sql("BEGIN")
    }

    fn check_stamp(&mut self, format: i64, is_unbroken: bool) -> Result<()> {
        migrations::check_still_current(format)?;
        if !is_unbroken {
            self.is_restored = true;
            return Err(Error::Unavailable("the database has just been restored".into()));
        }
        Ok(())
    }

    fn db(&mut self) -> Db<'_> {
        Db { sql: &mut self.connection, now: self.clock.now() }
    }

    fn in_transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = self.begin().and_then(|()| work(self));
        let result = result.and_then(|value| self.connection.commit().map(|()| value));
        result.inspect_err(|_| self.rollback())
    }

    /// Each key's answer, which may have expired.
    fn answers_to(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        let names: Vec<_> = keys.iter().map(|key| (key.owner.clone(), key.name.clone())).collect();
        let found: Vec<StoredAnswer> =
            self.db().look_up(Lookup::by_pair(&["owner", "key"], &names))?;
        let found: HashMap<_, _> = found.iter().map(|it| ((&it.owner, &it.key), it)).collect();
        Ok(keys.iter().map(|key| found.get(&(&key.owner, &key.name)).copied().cloned()).collect())
    }
}

/// What a batch learns in one statement once its rows are locked.
struct Draw {
    first_id: i64,
    database_time: Timestamp,
    format: i64,
    is_unbroken: bool,
    settings_version: i64,
    clock: ClockState,
}

impl Draw {
    fn sql() -> String {
        format!(
            "SELECT nextval('id_counter'), {DATABASE_TIME}, (SELECT version FROM {STAMP}),
                (SELECT {IS_UNBROKEN} FROM {STAMP}), ({SETTINGS_VERSION}), {CLOCK_STATE}"
        )
    }

    fn from(row: &dyn Row) -> Result<Self> {
        let (first_id, database_time, (format, is_unbroken, settings_version), clock) =
            FromRow::from_row(row)?;
        Ok(Self { first_id, database_time, format, is_unbroken, settings_version, clock })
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
        self.connection.queue_sql(&Draw::sql())?;
        let answers = self.answers_to(keys)?;
        let drawn = self.connection.flush()?;
        let draw =
            Draw::from(&drawn.ok_or_else(|| Error::Rejected("ledger_clock is empty".into()))?)?;
        self.check_stamp(draw.format, draw.is_unbroken)?;
        book.next_id = draw.first_id;
        self.block_end = draw.first_id + IDS_PER_BLOCK;
        draw.clock.time_at(self.clock.observe(asked, draw.database_time)).set_in(&mut book);
        if !self.settings.is_at(draw.settings_version) {
            self.settings = Settings::read(&mut self.db(), draw.settings_version)?;
        }
        self.settings.set_in(&mut book);

        load::fill(&mut self.db(), needs, locked, &mut book)?;
        Ok((book, answers))
    }

    fn find_answers(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        self.in_transaction(|writer| {
            let found = writer.answers_to(keys)?;
            writer.db().only_live(found)
        })
    }

    fn commit(&mut self, mut book: Book, answers: &AnswerChanges) -> Result<()> {
        if book.next_id > self.block_end {
            return Err(Error::Rejected(format!("a batch may write at most {IDS_PER_BLOCK} rows")));
        }
        book.drop_needless_usage();
        let marks = count_entries(&mut book);
        save(&mut self.db(), &book, book.wallets.rows.changed_rows(), &marks, answers)?;
        self.connection.commit()
    }

    fn rollback(&mut self) {
        self.connection.rollback();
    }

    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.in_transaction(|writer| {
            writer.connection.queue_sql(CHORES_TURN)?;
            let asked = writer.clock.local();
            let sql = format!("SELECT version, {IS_UNBROKEN}, {DATABASE_TIME} FROM {STAMP}");
            let (format, is_unbroken, database_time) =
                writer.db().one(&sql, &[])?.unwrap_or_default();
            writer.check_stamp(format, is_unbroken)?;
            writer.clock.observe(asked, database_time);
            work(&mut writer.db())
        })
    }

    fn forget_refusals(&mut self) -> Result<bool> {
        let sql = "DELETE FROM idempotency_keys WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM idempotency_keys WHERE expires_at <= ?1 LIMIT ?2 FOR UPDATE SKIP LOCKED))";
        self.in_transaction(|writer| {
            let mut db = writer.db();
            let now = db.ledger_time()?.now;
            let forgotten = db.sql.execute(sql, params![now, REFUSALS_PER_PURGE])?;
            Ok(forgotten as i64 == REFUSALS_PER_PURGE)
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
