//! Races each locking level for real, on scratch databases.
//!
//! A level is an ordinary function of a [`racer::Racer`]. The same function runs in a duel, where a
//! referee decides who moves; in a crowd, where the operating system does; and behind HTTP.

mod catalog;
mod clock;
mod crowd;
mod duel;
mod every_order;
mod explanation;
mod lesson;
mod mode;
mod outcome;
mod progress;
mod racer;
mod referee;
mod report;
mod ring;
mod scenario;
mod score;
mod scratch;
mod session;
mod settings;
mod shop;
pub mod text;
mod timeline;

mod deadlock;
mod double_submit;
mod double_topup;
mod expired_lease;
mod flash_sale;
mod isolation;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use catalog::SCENARIOS;
pub use duel::Duel;
pub use every_order::EveryOrder;
pub use outcome::Outcome;
pub use progress::Progress;
pub use report::Row;
pub use scenario::{Case, Scenario, Verdict};
pub use score::{Crowd, Grade};
pub use settings::Settings;
pub use shop::{MAX_SHOPPERS, Shop};
pub use timeline::{Event, Kind};

use crate::locks::Locks;

const REDIS_PREFIX: &str = "sekali-lab:";
const REDIS_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller asked for something that the lab does not have or allow.
    #[error("{0}")]
    Invalid(String),
    /// The database stopped a racer to keep it from another. That is a result, not a fault.
    #[error("{0}")]
    Aborted(String),
    #[error("{0}")]
    Failed(String),
    #[error("the race was cancelled")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Where races run: SQLite in a temporary folder, or a scratch schema on PostgreSQL.
#[derive(Clone)]
pub struct Lab {
    postgres: Option<String>,
    locks: Locks,
    progress: Arc<Progress>,
}

impl Lab {
    pub fn new(postgres: Option<&str>, redis: Option<&str>) -> Result<Self> {
        let locks = match redis {
            Some(url) => Locks::redis(url, REDIS_PREFIX)
                .map_err(|error| Error::Invalid(error.to_string()))?,
            None => Locks::memory(),
        };
        let lab = Self { postgres: postgres.map(str::to_owned), locks, progress: Arc::default() };
        lab.require_redis()?;
        Ok(lab)
    }

    /// The same lab, for one race that is watched and can be cancelled.
    pub fn reporting_to(&self, progress: Arc<Progress>) -> Self {
        Self { progress, ..self.clone() }
    }

    pub fn database(&self) -> &'static str {
        if self.postgres.is_some() { "PostgreSQL" } else { "SQLite" }
    }

    pub fn lock_table(&self) -> &'static str {
        if self.locks.redis_is_up().is_some() { "Redis" } else { "memory" }
    }

    /// The server carries on without Redis. The lab stops, or it would report on the wrong thing.
    fn require_redis(&self) -> Result<()> {
        let started = Instant::now();
        while self.locks.redis_is_up() == Some(false) {
            if started.elapsed() > REDIS_PATIENCE {
                return Err(Error::Failed(
                    "Redis does not answer: check its address and password".into(),
                ));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }
}
