//! How far a long race has come, and the way to stop it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde::Serialize;

use super::{Error, Result};

/// Counts the requests of a crowd, or the orders of a duel.
#[derive(Default, Serialize)]
pub struct Progress {
    done: AtomicUsize,
    /// Zero until the race starts. For orders, it grows as more are found.
    total: AtomicUsize,
    #[serde(skip)]
    cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub(super) fn stop_if_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn plan(&self, more: usize) {
        self.total.fetch_add(more, Relaxed);
    }

    pub(super) fn count_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}
