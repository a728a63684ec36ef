//! Finds the primary among a URL's hosts, and keeps all of a node's connections on the same one.

use std::{
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use futures_util::future::join_all;
use tokio::time::timeout;
use tokio_postgres::{AsyncMessage, Client, SimpleQueryMessage};

use super::{
    address::{self, Address},
    errors::{NEEDS_SESSIONS, describe},
};
use crate::store::{Error, Result};

/// A busy pool may hand back the same session by chance, but not this many times over.
const POOLING_ROUNDS: usize = 4;

pub struct Servers {
    addresses: Vec<Address>,
    /// For each host, whether it was seen to give every connection a session of its own.
    keeps_sessions: Vec<AtomicBool>,
    /// The host that is tried first. It stays, so that an old primary that comes back is passed over.
    current: AtomicUsize,
}

/// Why a host cannot be used.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("no answer in time")]
    Silent,
    #[error("{}", describe(.0))]
    Driver(#[from] tokio_postgres::Error),
    #[error("a pooler there shares sessions between its clients. {NEEDS_SESSIONS}")]
    SharesSessions,
}

pub struct Session {
    pub client: Client,
    pub host: usize,
    /// Set if the server was made to stop waiting for its standby. It then reports success, and only warns.
    pub unreplicated: Arc<AtomicBool>,
}

impl Servers {
    pub fn parse(url: &str) -> Result<Arc<Self>> {
        let addresses = address::parse(url)?;
        let keeps_sessions = addresses.iter().map(|_| AtomicBool::new(false)).collect();
        Ok(Arc::new(Self { addresses, keeps_sessions, current: AtomicUsize::new(0) }))
    }

    pub fn is_current(&self, host: usize) -> bool {
        self.current.load(Relaxed) == host
    }

    /// Has the other hosts tried before this one.
    pub fn distrust(&self, host: usize) {
        let next = (host + 1) % self.addresses.len();
        let _ = self.current.compare_exchange(host, next, Relaxed, Relaxed);
    }

    pub async fn connect(&self) -> Result<Session> {
        let (first, mut failures) = (self.current.load(Relaxed), Vec::new());
        for host in (first..self.addresses.len()).chain(0..first) {
            match self.own_session(host).await {
                Ok(session) => {
                    let _ = self.current.compare_exchange(first, host, Relaxed, Relaxed);
                    return Ok(session);
                }
                Err(failure) => failures.push(format!("{}: {failure}", self.addresses[host].name)),
            }
        }
        Err(Error::Unavailable(format!("cannot connect to PostgreSQL at {}", failures.join("; "))))
    }

    /// Settings and prepared statements live in a session, so it must be this connection's alone.
    async fn own_session(&self, host: usize) -> Result<Session, Failure> {
        let session = self.connect_to(host).await?;
        if !self.keeps_sessions[host].load(Relaxed) {
            self.refuse_shared_sessions(&session).await?;
            self.keeps_sessions[host].store(true, Relaxed);
        }
        Ok(session)
    }

    /// A pool that reuses its latest session gives two connections the same one. A pool that
    /// rotates its sessions gives one connection two. Neither happens without sharing.
    async fn refuse_shared_sessions(&self, first: &Session) -> Result<(), Failure> {
        const PROCESS: &str = "SELECT pg_backend_pid()";
        let second = self.connect_to(first.host).await?;
        let first_process = self.ask(first, PROCESS).await?;
        let second_process = self.ask(&second, PROCESS).await?;
        if first_process == second_process {
            return Err(Failure::SharesSessions);
        }
        for (session, process) in [(&second, second_process), (first, first_process)] {
            for _ in 0..POOLING_ROUNDS {
                if self.ask(session, PROCESS).await? != process {
                    return Err(Failure::SharesSessions);
                }
            }
        }
        Ok(())
    }

    /// Reads one value. It prepares nothing, so it works through any pooler and leaves no trace.
    async fn ask(&self, session: &Session, sql: &str) -> Result<Option<String>, Failure> {
        let patience = self.addresses[session.host].patience();
        let asking = timeout(patience, session.client.simple_query(sql));
        for message in asking.await.map_err(|_| Failure::Silent)?? {
            if let SimpleQueryMessage::Row(row) = message {
                return Ok(row.get(0).map(str::to_owned));
            }
        }
        Ok(None)
    }

    /// The driver's own time-out covers only TCP, which a frozen server still accepts.
    async fn connect_to(&self, host: usize) -> Result<Session, Failure> {
        let address = &self.addresses[host];
        let connecting = timeout(address.patience(), address.config.connect(address.tls.clone()));
        let (client, mut connection) = connecting.await.map_err(|_| Failure::Silent)??;
        let unreplicated = Arc::new(AtomicBool::new(false));
        let session = Session { client, host, unreplicated: unreplicated.clone() };
        tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|it| connection.poll_message(it)).await {
                if let AsyncMessage::Notice(notice) = message
                    && notice.routine() == Some("SyncRepWaitForLSN")
                {
                    unreplicated.store(true, Relaxed);
                }
            }
        });
        Ok(session)
    }

    /// Tells a slow statement from a frozen server. Even a refusal is an answer.
    pub async fn answers(&self, host: usize) -> bool {
        match self.connect_to(host).await {
            Ok(_) => true,
            Err(Failure::Driver(error)) => error.as_db_error().is_some(),
            Err(_) => false,
        }
    }

    /// When a host that takes writes was started, which tells two names of one server from two servers.
    async fn primary_started_at(&self, host: usize) -> Option<String> {
        let session = self.connect_to(host).await.ok()?;
        self.ask(&session, "SELECT pg_postmaster_start_time()").await.ok()?
    }

    /// A node that starts while two hosts take writes cannot know which has the true ledger.
    pub async fn refuse_two_primaries(&self) -> Result<()> {
        if self.addresses.len() == 1 {
            return Ok(());
        }
        let starts = join_all((0..self.addresses.len()).map(|host| self.primary_started_at(host)));
        let starts = starts.await;
        let Some(primary) = starts.iter().position(Option::is_some) else { return Ok(()) };
        if let Some(rival) = starts.iter().position(|it| it.is_some() && *it != starts[primary]) {
            return Err(Error::Unusable(format!(
                "both {} and {} take writes. Stop the old primary, or leave it out of the URL",
                self.addresses[primary].name, self.addresses[rival].name
            )));
        }
        self.current.store(primary, Relaxed);
        Ok(())
    }
}
