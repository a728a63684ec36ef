//! Moves a SQLite installation to PostgreSQL, in one transaction that commits only after its audit.

use std::{path::Path, sync::Arc};

use parking_lot::Mutex;

use super::{
    answer_sums,
    connection::Connection,
    reach,
    schema::{self, STAMP, untimed},
};
use crate::{
    ledger::{Currency, Timestamp},
    store::{
        Db, Error, Options, Result, Store, Writer,
        audit::{Report, audit},
        sql::{Value, params},
        sqlite::{Sqlite, handover::Handover},
    },
};

const ROWS_PER_INSERT: usize = 5_000;

/// Returns the audit of the target. `progress` is told of each step.
pub fn migrate(source: &Path, url: &str, progress: &dyn Fn(&str)) -> Result<Report> {
    let (_, mut target) = reach(url)?;
    if !schema::begin_creating(&mut target)? {
        return Err(Error::Unusable(
            "the target is not empty, and is never overwritten. Name an empty database or schema"
                .into(),
        ));
    }
    let (handover, target) = (Handover::begin(source)?, Arc::new(Mutex::new(target)));
    let report = match fill(source, &target, progress) {
        Ok(report) => report,
        Err(error) => return handover.cancel().and(Err(error)),
    };
    target.lock().commit().map_err(|error| {
        Error::Unusable(format!(
            "{error}. The copy may have committed, so the source stays closed. \
             If the target passes `sekali audit`, use it; if it is empty, migrate again"
        ))
    })?;
    handover.finish().map(|()| report)
}

fn fill(source: &Path, target: &Arc<Mutex<Connection>>, progress: &dyn Fn(&str)) -> Result<Report> {
    let source: &dyn Store = &Sqlite::open(source, Options::default())?;
    progress("Auditing the source");
    let original = sound("source", source)?;

    let relations = schema::relations(&mut target.lock())?;
    let is_shared = |name: &str| ![STAMP, answer_sums::TABLE].contains(&name);
    for (table, _) in relations.iter().filter(|(name, is_table)| *is_table && is_shared(name)) {
        let rows = source.read(|db| copy(db, table, &mut target.lock()))?;
        progress(&format!("Copied {table}: {rows}"));
    }
    untimed(&mut target.lock())
        .one::<i64>("SELECT setval('id_counter', ?1, false)", params![source.horizon()? + 1])?;

    progress("Auditing the copy");
    let (default_currency, now) = (source.default_currency(), source.now());
    let copied = sound("copy", &Uncommitted { connection: target.clone(), default_currency, now })?;
    let summary = |it: &Report| (it.wallets, it.movements, it.products, it.sealed, it.head);
    if summary(&copied) != summary(&original) {
        return Err(Error::Unusable("the copy differs from the source; nothing was moved".into()));
    }
    Ok(copied)
}

fn sound(side: &str, store: &(dyn Store + 'static)) -> Result<Report> {
    let report = audit(store, None)?;
    match report.faults.first() {
        Some(fault) => Err(Error::Unusable(format!(
            "the {side} fails its audit, so nothing was moved: {fault}"
        ))),
        None => Ok(report),
    }
}

/// A value that outlives its row.
enum Cell {
    Plain(Value<'static>),
    Blob(Vec<u8>),
}

impl Cell {
    fn keep(value: Value) -> Self {
        match value {
            Value::Null => Self::Plain(Value::Null),
            Value::Int(number) => Self::Plain(Value::Int(number)),
            Value::Text(text) => Self::Plain(Value::Text(text.into_owned().into())),
            Value::Blob(bytes) => Self::Blob(bytes.to_vec()),
        }
    }

    fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => value.clone(),
            Self::Blob(bytes) => Value::Blob(bytes),
        }
    }
}

/// Copies the columns that the target's table has, and returns how many rows there were.
fn copy(source: &mut Db, table: &str, target: &mut Connection) -> Result<usize> {
    let shape = target.prepare(&format!("SELECT * FROM {table}"), Vec::new)?;
    let columns: Vec<_> = shape.columns().iter().map(|column| column.name()).collect();
    let mut select = format!("SELECT {} FROM {table}", columns.join(", "));
    if table == "idempotency_keys" {
        // SQLite may keep an expired refusal beside the later answer to the same key.
        select +=
            &format!(" WHERE expires_at IS NULL OR expires_at > {}", source.ledger_time()?.now.0);
    }

    let (mut cells, mut rows) = (Vec::new(), 0);
    let mut send = |cells: &mut Vec<Cell>| {
        target.queue_insert(table, &columns, &cells.iter().map(Cell::value).collect::<Vec<_>>())?;
        cells.clear();
        target.flush().map(drop)
    };
    source.sql.query(&select, &[], &mut |row| {
        for index in 0..columns.len() {
            cells.push(Cell::keep(row.value(index)?));
        }
        rows += 1;
        if rows % ROWS_PER_INSERT == 0 { send(&mut cells) } else { Ok(()) }
    })?;
    send(&mut cells)?;
    // Statistics of an empty table would only mislead the planner once it fills.
    if rows > 0 {
        target.script(&format!("ANALYZE {table}"))?;
    }
    Ok(rows)
}

/// The target as its open transaction sees it, for the audit.
struct Uncommitted {
    connection: Arc<Mutex<Connection>>,
    default_currency: Currency,
    now: Timestamp,
}

impl Store for Uncommitted {
    fn default_currency(&self) -> Currency {
        self.default_currency
    }

    fn now(&self) -> Timestamp {
        self.now
    }

    fn writer(&self) -> Result<Box<dyn Writer>> {
        Err(Error::Unusable("the migration has not committed".into()))
    }

    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        work(&mut Db { sql: &mut *self.connection.lock(), now: self.now })
    }

    fn horizon(&self) -> Result<i64> {
        Ok(super::horizon::find(&mut self.connection.lock(), 0)?.0)
    }

    fn own_faults(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn wal_bytes(&self) -> Option<u64> {
        None
    }
}
