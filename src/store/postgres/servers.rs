//! Finds the primary among a URL's hosts, and keeps all of a node's connections on the same one.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use tokio::time::timeout;
use tokio_postgres::{AsyncMessage, Client};

use super::{
    address::{self, Address},
    errors::describe,
};
use crate::store::{Error, Result};

pub struct Servers {
    addresses: Vec<Address>,
    /// The host that is tried first. It stays, so that an old primary that comes back is passed over.
    current: AtomicUsize,
}

pub struct Session {
    pub client: Client,
    pub host: usize,
    /// Set if the server was made to stop waiting for its standby. It then reports success, and only warns.
    pub unreplicated: Arc<AtomicBool>,
}

impl Servers {
    pub fn parse(url: &str) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { addresses: address::parse(url)?, current: AtomicUsize::new(0) }))
    }

    pub fn is_current(&self, host: usize) -> bool {
        self.current.load(Relaxed) == host
    }

    /// Has the other hosts tried before this one.
    pub fn distrust(&self, host: usize) {
        let _ = self.current.compare_exchange(
            host,
            (host + 1) % self.addresses.len(),
            Relaxed,
            Relaxed,
        );
    }

    pub async fn connect(&self) -> Result<Session> {
        let (first, mut failures) = (self.current.load(Relaxed), Vec::new());
        for host in (first..self.addresses.len()).chain(0..first) {
            match self.connect_to(host).await {
                Ok(session) => {
                    let _ = self.current.compare_exchange(first, host, Relaxed, Relaxed);
                    return Ok(session);
                }
                Err(error) => failures.push(format!(
                    "{}: {}",
                    self.addresses[host].name,
                    error.map_or("no answer in time".into(), |error| describe(&error))
                )),
            }
        }
        Err(Error::Unavailable(format!("cannot connect to PostgreSQL at {}", failures.join("; "))))
    }

    /// Fails with `None` on a time-out. The driver's own covers only TCP, which a frozen server still accepts.
    async fn connect_to(&self, host: usize) -> Result<Session, Option<tokio_postgres::Error>> {
        let address = &self.addresses[host];
        let connecting = timeout(address.patience(), address.config.connect(address.tls.clone()));
        let (client, mut connection) = connecting.await.map_err(|_| None)??;
        let unreplicated = Arc::new(AtomicBool::new(false));
        let session = Session { client, host, unreplicated: unreplicated.clone() };
        tokio::spawn(async move {
            while let Some(Ok(message)) =
                std::future::poll_fn(|it| connection.poll_message(it)).await
            {
                if matches!(message, AsyncMessage::Notice(it) if it.routine() == Some("SyncRepWaitForLSN"))
                {
                    unreplicated.store(true, Relaxed);
                }
            }
        });
        Ok(session)
    }

    /// Tells a slow statement from a frozen server. Even a refusal is an answer.
    pub async fn answers(&self, host: usize) -> bool {
        let refusal = self.connect_to(host).await.err();
        refusal.is_none_or(|error| error.is_some_and(|error| error.as_db_error().is_some()))
    }

    /// A node that starts while two hosts take writes cannot know which has the true ledger.
    pub async fn refuse_two_primaries(&self) -> Result<()> {
        if self.addresses.len() == 1 {
            return Ok(());
        }
        let identify = async |(host, address): (usize, &Address)| {
            let client = self.connect_to(host).await.ok()?.client;
            let asking = client.query_one("SELECT pg_postmaster_start_time()::text", &[]);
            let started: String = timeout(address.patience(), asking).await.ok()?.ok()?.get(0);
            Some((host, started))
        };
        let found = futures_util::future::join_all(self.addresses.iter().enumerate().map(identify));
        let mut primaries: Vec<_> = found.await.into_iter().flatten().collect();
        primaries.dedup_by(|a, b| a.1 == b.1);
        match primaries[..] {
            [] => {}
            [(host, _)] => self.current.store(host, Relaxed),
            [(a, _), (b, _), ..] => {
                return Err(Error::Unusable(format!(
                    "both {} and {} take writes. Stop the old primary, or leave it out of the URL",
                    self.addresses[a].name, self.addresses[b].name
                )));
            }
        }
        Ok(())
    }
}
