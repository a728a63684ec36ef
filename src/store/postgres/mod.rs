//! The store for several machines: any number of nodes on one PostgreSQL primary.

mod address;
mod answer_sums;
mod clock;
mod connection;
mod errors;
mod horizon;
mod lineage;
mod migrate;
mod schema;
mod servers;
mod statements;
mod values;
mod writer;

use std::{sync::Arc, time::Duration};

pub use migrate::migrate;

use self::{
    clock::{Clock, DATABASE_TIME},
    connection::{Connection, Role, driver},
    horizon::SharedSearch,
    servers::Servers,
    writer::PostgresWriter,
};
use super::{Db, Error, Options, READERS, Result, Store, Writer};
use crate::ledger::{Currency, Timestamp};

/// Far more than a batch needs, and enough blocks for 5,000 batches a second over 50 years.
const IDS_PER_BLOCK: i64 = 1 << 20;

/// A plain client for the primary, secured as the store's own connections are.
pub fn connect(url: &str) -> Result<postgres::Client> {
    let mut failure = None;
    for address in address::parse(url)? {
        match postgres::Config::from(address.config).connect(address.tls) {
            Ok(client) => return Ok(client),
            Err(error) => failure = Some(error),
        }
    }
    Err(failure.expect("a URL has a host").into())
}

/// The first connection of a process.
fn reach(url: &str) -> Result<(Arc<Servers>, Connection)> {
    let servers = Servers::parse(url)?;
    driver()?.block_on(servers.refuse_two_primaries())?;
    Connection::open(&servers, Role::Owner).map(|connection| (servers, connection))
}

pub struct Postgres {
    servers: Arc<Servers>,
    clock: Arc<Clock>,
    default_currency: Currency,
    readers: r2d2::Pool<Readers>,
    horizons: SharedSearch,
}

impl Postgres {
    pub fn open(url: &str, options: Options) -> Result<Self> {
        let (servers, mut connection) = reach(url)?;
        if options.create {
            schema::install_if_empty(&mut connection, &options)?;
        }
        schema::upgrade(&mut connection)?;
        let default_currency = schema::recognise(&mut connection)?;

        let clock = Arc::new(Clock::new(options));
        let sql = format!("SELECT {DATABASE_TIME}, current_setting('fsync')::bool");
        let asked = clock.local();
        if let Some((reading, syncs)) =
            schema::untimed(&mut connection).one::<(_, bool)>(&sql, &[])?
        {
            clock.observe(asked, reading);
            if !syncs {
                tracing::warn!("PostgreSQL runs with fsync off, so a power cut can lose money");
            }
        }
        let readers = r2d2::Pool::builder()
            .max_size(READERS)
            .min_idle(Some(0))
            .connection_timeout(Duration::from_secs(5))
            .build(Readers(servers.clone()))?;
        Ok(Self { servers, clock, default_currency, readers, horizons: SharedSearch::default() })
    }

    fn find_horizon(&self, known: i64) -> Result<i64> {
        self.with_reader(|connection| {
            connection.queue_sql("BEGIN READ ONLY")?;
            // Workers ask for this every second, so an idle node follows the database's clock too.
            let asked = self.clock.local();
            let (horizon, reading) = horizon::find(connection, known)?;
            self.clock.observe(asked, reading);
            Ok(horizon)
        })
    }

    fn with_reader<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.readers.get()?;
        let result = work(&mut connection);
        connection.end_reading();
        result
    }
}

impl Store for Postgres {
    fn default_currency(&self) -> Currency {
        self.default_currency
    }

    fn now(&self) -> Timestamp {
        self.clock.now()
    }

    fn writer(&self) -> Result<Box<dyn Writer>> {
        Ok(Box::new(PostgresWriter::connect(self.servers.clone(), self.clock.clone())?))
    }

    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.with_reader(|connection| {
            connection.queue_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")?;
            work(&mut Db { sql: connection, now: self.now() })
        })
    }

    fn horizon(&self) -> Result<i64> {
        self.horizons.join_or_run(|known| self.find_horizon(known))
    }

    fn own_faults(&self) -> Result<Vec<String>> {
        (self as &dyn Store).read(answer_sums::faults)
    }

    fn wal_bytes(&self) -> Option<u64> {
        None
    }
}

struct Readers(Arc<Servers>);

impl r2d2::ManageConnection for Readers {
    type Connection = Connection;
    type Error = Error;

    fn connect(&self) -> Result<Connection> {
        Connection::open(&self.0, Role::Reader)
    }

    fn is_valid(&self, connection: &mut Connection) -> Result<()> {
        let closed = || Error::Unavailable("the connection was closed".into());
        connection.is_usable().then_some(()).ok_or_else(closed)
    }

    /// A panic skips the rollback, and would hand an open snapshot to the next reader.
    fn has_broken(&self, connection: &mut Connection) -> bool {
        connection.is_broken() || std::thread::panicking()
    }
}
