//! One blocking connection. Statements whose answers can wait are queued, and travel with the next one.

use std::{
    mem,
    pin::pin,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use foldhash::HashMap;
use futures_util::{FutureExt, TryStreamExt, future::maybe_done};
use tokio_postgres::{Statement, types::Type};

use super::{
    servers::{Servers, Session},
    values::Parameter,
};
use crate::{
    background_runtime::BackgroundRuntime,
    store::{
        Error, Result,
        sql::{EachRow, Planning},
    },
};

/// How long an answer may take before the server is asked whether it is still there.
const SILENCE: Duration = Duration::from_secs(5);
/// Above the writer's time-outs on the server, which do not cover a wait for a standby.
const LONGEST_WRITE: Duration = Duration::from_secs(30);
const CACHED_STATEMENTS: usize = 512;

/// `remote_apply` is the only setting stronger than `on`.
const EVERY_SESSION: &str = "
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply';
    SET client_min_messages = warning; SET default_transaction_isolation = 'read committed';
    SET jit = off; SET lock_timeout = '15s';
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = '15s';";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Writer,
    Reader,
    /// Installs or migrates, which takes as long as it takes.
    Owner,
}

impl Role {
    fn settings(self) -> &'static str {
        match self {
            // A frozen node loses its locks before those waiting for them give up. Plans are made
            // once, perhaps while the tables are empty, so they are kept to index look-ups.
            Self::Writer => {
                "SET idle_in_transaction_session_timeout = '10s'; SET statement_timeout = '20s';
                 SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
                 SET enable_bitmapscan = off; SET enable_memoize = off"
            }
            // An audit's statements may take minutes.
            Self::Reader => {
                "SET idle_in_transaction_session_timeout = '60s'; SET statement_timeout = 0;
                 SET plan_cache_mode = force_custom_plan"
            }
            Self::Owner => "SET idle_in_transaction_session_timeout = 0; SET statement_timeout = 0",
        }
    }
}

/// Changes a reader's planning until its transaction ends. A plan that is kept may have been made
/// while the tables were empty, so it is held to index look-ups, as the writer's are.
fn planning_sql(planning: Planning) -> String {
    let (mode, other_plans) = match planning {
        Planning::EachTime => ("force_custom_plan", "on"),
        Planning::Once => ("force_generic_plan", "off"),
    };
    format!(
        "SELECT set_config('plan_cache_mode', '{mode}', true), set_config('enable_seqscan', '{other_plans}', true),
            set_config('enable_bitmapscan', '{other_plans}', true), set_config('enable_memoize', '{other_plans}', true)"
    )
}

/// Runs a connection's I/O on whichever thread is waiting for it.
pub fn driver() -> Result<BackgroundRuntime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    Ok(runtime.map_err(|error| Error::Unavailable(error.to_string()))?.into())
}

pub type Call = (Statement, Vec<Parameter>);

pub struct Connection {
    session: Session,
    driver: BackgroundRuntime,
    servers: Arc<Servers>,
    role: Role,
    statements: HashMap<String, Statement>,
    queue: Vec<Call>,
    pub wanted_planning: Planning,
    /// What the server has been told in this transaction.
    planning: Planning,
    /// The last row that a queued statement returned.
    queued_row: Option<tokio_postgres::Row>,
    /// What ended the transaction, if anything has. PostgreSQL would answer `COMMIT` with a quiet rollback.
    failure: Option<Error>,
}

impl Connection {
    pub fn open(servers: &Arc<Servers>, role: Role) -> Result<Self> {
        let driver = driver()?;
        let mut connection = Self {
            session: driver.block_on(servers.connect())?,
            driver,
            servers: servers.clone(),
            role,
            statements: HashMap::default(),
            queue: Vec::new(),
            wanted_planning: Planning::EachTime,
            planning: Planning::EachTime,
            queued_row: None,
            failure: None,
        };
        connection.script(&format!("{EVERY_SESSION} {}", role.settings()))?;
        Ok(connection)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.failure, Some(Error::Unavailable(_)))
            || self.session.client.is_closed()
            || !self.servers.is_current(self.session.host)
    }

    /// Also notices, without a round trip, that the server hung up while nobody was listening.
    pub fn is_usable(&self) -> bool {
        self.driver.block_on(async {
            // One turn to poll the socket, and one to read it.
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
        });
        !self.is_broken()
    }

    fn wait<T>(&mut self, work: impl AsyncFnOnce(&Session) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let (started, host) = (Instant::now(), self.session.host);
        let given_up = async {
            loop {
                tokio::time::sleep(SILENCE).await;
                let overdue = self.role == Role::Writer && started.elapsed() >= LONGEST_WRITE;
                if overdue || !self.servers.answers(host).await {
                    self.servers.distrust(host);
                    return Error::Unavailable("PostgreSQL did not answer in time".into());
                }
            }
        };
        let result = self.driver.block_on(async {
            tokio::select! {
                biased;
                result = work(&self.session) => result,
                error = given_up => Err(error),
            }
        });
        if let Err(error) = &result {
            self.failure = Some(error.clone());
        }
        result
    }

    /// Runs several statements that have no parameters.
    pub fn script(&mut self, sql: &str) -> Result<()> {
        self.flush()?;
        self.wait(async |session| Ok(session.client.batch_execute(sql).await?))
    }

    /// Takes parameters as `?1`. Their types are asked for only the first time.
    pub fn prepare(&mut self, sql: &str, types: impl FnOnce() -> Vec<Type>) -> Result<Statement> {
        if let Some(statement) = self.statements.get(sql) {
            return Ok(statement.clone());
        }
        let (text, types) = (sql.replace('?', "$"), types());
        let statement =
            self.wait(async |session| Ok(session.client.prepare_typed(&text, &types).await?))?;
        if self.statements.len() == CACHED_STATEMENTS {
            self.statements.clear();
        }
        self.statements.insert(sql.into(), statement.clone());
        Ok(statement)
    }

    pub fn queue(&mut self, call: Call) {
        self.queue.push(call);
    }

    pub fn queue_sql(&mut self, sql: &str) -> Result<()> {
        let statement = self.prepare(sql, Vec::new)?;
        self.queue((statement, Vec::new()));
        Ok(())
    }

    /// Sends the queue, and returns the last row that a queued statement has produced.
    pub fn flush(&mut self) -> Result<Option<tokio_postgres::Row>> {
        if !self.queue.is_empty() {
            self.round_trip(None)?;
        }
        Ok(self.queued_row.take())
    }

    /// Sends the queue and then `call`. Returns how many rows that changed.
    pub fn run(&mut self, call: Call, each: EachRow) -> Result<usize> {
        if self.role == Role::Reader && self.planning != self.wanted_planning {
            self.planning = self.wanted_planning;
            self.queue_sql(&planning_sql(self.planning))?;
        }
        self.queue(call);
        self.round_trip(Some(each))
    }

    fn round_trip(&mut self, mut each: Option<EachRow>) -> Result<usize> {
        let (calls, mut queued_row) = (mem::take(&mut self.queue), self.queued_row.take());
        if calls.iter().any(|(statement, values)| statement.params().len() != values.len()) {
            let error = Error::Rejected("a statement has the wrong number of parameters".into());
            return Err(self.failure.get_or_insert(error).clone());
        }
        let changed = self.wait(async |session| {
            let send = |(statement, values): Call| {
                let sending = async move { session.client.query_raw(&statement, values).await };
                // The first poll puts a statement in the pipeline.
                let mut answer = Box::pin(maybe_done(sending));
                answer.as_mut().now_or_never();
                answer
            };
            let (last, mut changed) = (calls.len() - 1, 0);
            let answers: Vec<_> = calls.into_iter().map(send).collect();
            for (index, mut answer) in answers.into_iter().enumerate() {
                answer.as_mut().await;
                let mut rows = pin!(answer.as_mut().take_output().expect("it was awaited")?);
                while let Some(row) = rows.try_next().await? {
                    match &mut each {
                        Some(each) if index == last => each(&row)?,
                        _ => queued_row = Some(row),
                    }
                }
                changed = rows.rows_affected().unwrap_or(0) as usize;
            }
            if session.unreplicated.load(Relaxed) {
                return Err(Error::Unavailable("a commit has not reached the standby".into()));
            }
            Ok(changed)
        });
        self.queued_row = queued_row;
        changed
    }

    pub fn commit(&mut self) -> Result<()> {
        self.queue_sql("COMMIT")?;
        self.flush()?;
        Ok(())
    }

    /// Ends a transaction that has only read. Its answer is not waited for, and comes with the next statement's.
    pub fn end_reading(&mut self) {
        if self.failure.is_some() {
            return self.rollback();
        }
        self.queue.clear();
        self.planning = Planning::EachTime;
        self.driver.block_on(async {
            // The first poll puts it in the pipeline, and the connection's own turn sends it.
            self.session.client.batch_execute("ROLLBACK").now_or_never();
            tokio::task::yield_now().await;
        });
    }

    /// If this fails the connection counts as broken, and closing it ends the transaction.
    pub fn rollback(&mut self) {
        self.queue.clear();
        self.planning = Planning::EachTime;
        if !self.is_broken() {
            self.failure = None;
            if let Err(error) = self.script("ROLLBACK") {
                self.failure = Some(Error::Unavailable(error.to_string()));
            }
        }
    }
}
