//! The boundary to the database: load what a batch needs, then write what it changed.
//!
//! A backend supplies connections, transactions, ids and the index of idempotency keys. What is
//! loaded, written and queried is spelled out once, over [`sql::Sql`], for every backend.

pub mod audit;
mod clock;
mod columns;
mod error;
mod ids;
mod keys;
mod load;
mod marks;
mod migrations;
mod packing;
pub mod postgres;
mod queries;
mod records;
mod save;
pub mod seals;
mod settings;
pub mod sql;
pub mod sqlite;
pub mod totals;

use std::sync::Arc;

use crate::ledger::{Book, Currency, Denomination, Needs, Policy, Timestamp};

pub use clock::LedgerTime;
pub use error::{Error, Result};
pub use keys::{AnswerChanges, CANCELLED, Fingerprint, Key, StoredAnswer};
pub use marks::kind_bit;
pub use migrations::FORMAT_VERSION;
pub use packing::AnswerBody;
pub use queries::{
    ApiKey, Background, BankRow, CreditView, Credited, Delivery, DeliveryStatus, Difference,
    DifferenceItem, DifferenceKind, DifferenceStatus, Digest, EventFilter, EventPattern, EventView,
    Finding, Headline, HoldView, InFile, IntentFilter, Issuer, JournalFilter, Lapses, LastAudit,
    NewRun, OrderView, PAGE_BYTES, Page, Paging, Reconciliation, RunSummary, RunView, Scope, Side,
    Span, StatementLine, Subscription, TakenBack, Transaction, TransactionView, UserToken,
    WalletFilter, Webhook, money,
};
pub use sql::Db;

/// The most connections that a process opens for reading.
pub const READERS: u32 = 16;

pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

#[derive(Clone, Default)]
pub struct Options {
    /// Whether to create a database that is not there.
    pub create: bool,
    /// The default currency that a new database gets and an existing one must have.
    pub currency: Option<Currency>,
    /// Replaces the system's clock, so that tests can step time.
    pub clock: Option<Clock>,
}

impl Options {
    fn now(&self) -> Timestamp {
        match &self.clock {
            Some(clock) => clock(),
            None => Timestamp(chrono::Utc::now().timestamp_millis()),
        }
    }

    fn new_default_currency(&self) -> Result<Denomination> {
        let code = self.currency.unwrap_or_else(|| "IDR".parse().expect("IDR is a code"));
        // An unknown code is most likely a typo, and the default currency can never be changed.
        let decimals = code.standard_decimals().ok_or_else(|| {
            Error::Unusable(format!(
                "the default currency must be an ISO 4217 code, and {code} is not; declare other currencies with POST /currencies"
            ))
        })?;
        Ok(Denomination { code, decimals })
    }
}

pub fn is_postgres(location: &str) -> bool {
    location.starts_with("postgres://") || location.starts_with("postgresql://")
}

/// Opens the database that `--db` names.
pub fn open(location: &str, options: Options) -> Result<Arc<dyn Store>> {
    let wanted = options.currency;
    let store: Arc<dyn Store> = if location.contains("://") {
        Arc::new(postgres::Postgres::open(location, options)?)
    } else {
        Arc::new(sqlite::Sqlite::open(location.as_ref(), options)?)
    };
    match wanted {
        Some(wanted) if wanted != store.default_currency() => Err(Error::Unusable(format!(
            "this database's default currency is {} and cannot become {wanted}; leave --currency out",
            store.default_currency()
        ))),
        _ => Ok(store),
    }
}

/// The same, for a command that only reads. It leaves a SQLite file in the format that it has.
pub fn open_to_read(location: &str) -> Result<Arc<dyn Store>> {
    if location.contains("://") {
        return open(location, Options::default());
    }
    Ok(Arc::new(sqlite::Sqlite::open_to_read(location.as_ref())?))
}

pub trait Store: Send + Sync {
    fn default_currency(&self) -> Currency;

    /// The system's clock. The ledger's own time is [`Db::ledger_time`].
    fn now(&self) -> Timestamp;

    /// Connects the one writer of this process.
    fn writer(&self) -> Result<Box<dyn Writer>>;

    /// Runs queries on one snapshot, without waiting for any writer.
    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()>;

    /// An id at or below which no more rows will ever be committed. Whoever follows the journal or
    /// the events stops here, and so meets no gap that a slower commit fills later.
    fn horizon(&self) -> Result<i64>;

    /// Names the faults in whatever this backend keeps beside the shared tables.
    fn own_faults(&self) -> Result<Vec<String>>;

    /// Keeps an audit's verdict for a command that has no writer. A backup file is left as it is.
    fn record_audit(&self, audit: &LastAudit) -> Result<()> {
        self.writer()?.transact(&mut |db| db.record_audit(audit))
    }

    /// The size of the write-ahead log, where sekali looks after one.
    fn wal_bytes(&self) -> Option<u64>;
}

impl dyn Store {
    pub fn read<T>(&self, query: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let mut query = Some(query);
        let mut found = None;
        self.snapshot(&mut |db| {
            if let Some(query) = query.take() {
                found = Some(query(db)?);
            }
            Ok(())
        })?;
        Ok(found.expect("a snapshot runs its work"))
    }
}

pub trait Writer: Send {
    /// Begins a transaction in which nobody else can change what was loaded. Returns the book and,
    /// for each key in turn, its answer if it has one, which may have expired.
    fn load(
        &mut self,
        policy: Policy,
        needs: &Needs,
        keys: &[&Key],
    ) -> Result<(Book, Vec<Option<StoredAnswer>>)>;

    /// Writes the book's changes and the new answers, and returns once they are durable.
    fn commit(&mut self, book: Book, answers: &AnswerChanges) -> Result<()>;

    /// Each key's answer, if it has one that has not expired. It changes nothing.
    fn find_answers(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>>;

    /// Abandons the transaction, if one is open, and forgets all that it loaded.
    fn rollback(&mut self);

    /// Runs statements that touch no money in one durable transaction.
    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()>;

    /// Deletes some expired refusals, and returns whether more are due.
    fn forget_refusals(&mut self) -> Result<bool>;

    /// Does the upkeep that cannot wait, once a transaction's callers have their answers.
    fn after_replies(&mut self) -> Result<()>;

    /// Writes some of the rows that were kept back under load, and returns whether more are left.
    fn write_late_rows(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Fails if what is being written is no longer the database that was named.
    fn check_in_place(&mut self) -> Result<()> {
        Ok(())
    }

    /// Leaves the database as it should be at rest.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }

    /// Does a little of the upkeep that waits for a quiet moment, and returns whether more is left.
    fn tidy(&mut self) -> Result<bool>;
}
