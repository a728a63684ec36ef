//! Everything that speaks HTTP.

mod call;
mod connections;
pub mod lab;
pub mod limits;
mod memory;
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
mod socket;
mod storage;
mod users;

use std::{num::NonZeroU32, time::Duration};

pub use policy::Access;
pub use route::Route;
pub use server::serve;

use self::{
    limits::{EXPORTS, IMPORTS, RECONCILIATIONS},
    memory::{Budget, Memory},
    users::Users,
};
use crate::{
    engine::{Engine, credentials::Credentials},
    gateways::Gateways,
    limits::BATCH_MEMORY_BYTES,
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
    /// Requests a second, for each user.
    pub user_rate_limit: NonZeroU32,
}

/// What every route can reach.
pub struct App {
    engine: Engine,
    credentials: Credentials,
    locks: Locks,
    batch_memory: std::sync::Arc<tokio::sync::Semaphore>,
    memory: Memory,
    exports: Budget,
    imports: Budget,
    reconciliations: Budget,
    users: Users,
    settings: Settings,
}

impl App {
    pub fn new(engine: Engine, locks: Locks, settings: Settings) -> Self {
        let credentials = Credentials::new(engine.clone(), settings.api_key.as_deref());
        let batch_memory = tokio::sync::Semaphore::new(BATCH_MEMORY_BYTES).into();
        Self {
            engine,
            credentials,
            locks,
            batch_memory,
            memory: Memory::new(),
            exports: Budget::new(EXPORTS),
            imports: Budget::new(IMPORTS),
            reconciliations: Budget::new(RECONCILIATIONS),
            users: Users::new(settings.user_rate_limit),
            settings,
        }
    }
}
