//! Everything that speaks HTTP.

mod call;
pub mod lab;
mod offered;
mod openapi;
mod pages;
pub mod parse;
mod policy;
mod reply;
mod route;
mod router;
mod routes;
mod server;

use std::time::Duration;

pub use policy::Access;
pub use route::Route;
pub use server::serve;

use crate::{
    engine::{Engine, credentials::Credentials},
    gateways::Gateways,
    limits::{BATCH_MEMORY_BYTES, UPLOAD_MEMORY_BYTES},
    locks::Locks,
};

/// Every route, in the order in which paths are tried.
pub fn route_table() -> Vec<Route> {
    routes::table().into_iter().chain(pages::routes()).collect()
}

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
