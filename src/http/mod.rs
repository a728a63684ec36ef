//! Everything that speaks HTTP.

mod call;
pub mod lab;
mod openapi;
pub mod parse;
mod reply;
mod router;
mod routes;
mod server;

use std::time::Duration;

pub use router::{Access, Route};
pub use routes::table as route_table;
pub use server::serve;

use crate::{
    engine::{Engine, credentials::Credentials},
    gateways::Gateways,
    limits::{BATCH_MEMORY_BYTES, UPLOAD_MEMORY_BYTES},
    locks::Locks,
};

pub struct Settings {
    pub lock_ttl: Duration,
    /// Takes a caller's address from `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// An admin key that is not in the database.
    pub api_key: Option<String>,
    pub gateways: Gateways,
}

/// What every route can reach.
pub struct App {
    engine: Engine,
    credentials: Credentials,
    locks: Locks,
    batch_memory: std::sync::Arc<tokio::sync::Semaphore>,
    upload_memory: tokio::sync::Semaphore,
    /// Apart, so that senders with no key cannot use up the memory of those with one.
    open_upload_memory: tokio::sync::Semaphore,
    settings: Settings,
}

impl App {
    pub fn new(engine: Engine, locks: Locks, settings: Settings) -> Self {
        let credentials = Credentials::new(engine.clone(), settings.api_key.as_deref());
        let batch_memory = tokio::sync::Semaphore::new(BATCH_MEMORY_BYTES).into();
        let [upload_memory, open_upload_memory] =
            [UPLOAD_MEMORY_BYTES; 2].map(tokio::sync::Semaphore::new);
        Self {
            engine,
            credentials,
            locks,
            batch_memory,
            upload_memory,
            open_upload_memory,
            settings,
        }
    }
}
