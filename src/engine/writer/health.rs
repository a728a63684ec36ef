//! What the writer tells the rest of the process about itself.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::{engine::Signal, metrics::METRICS, store::Error};

const UNREADY_AFTER_FAILURE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Health {
    /// Why the writer has had to stop, and what to do about it.
    pub broken: watch::Sender<Option<String>>,
    pub job_queued: Arc<Signal>,
    last_failure: Mutex<Option<Instant>>,
}

impl Health {
    pub(super) fn is_broken(&self) -> bool {
        self.broken.borrow().is_some()
    }

    pub fn is_writing(&self) -> bool {
        let has_just_failed =
            self.last_failure.lock().is_some_and(|at| at.elapsed() <= UNREADY_AFTER_FAILURE);
        !self.is_broken() && !has_just_failed
    }

    pub(super) fn note_failure(&self, error: &Error) {
        let cause = match error {
            Error::Conflict(_) | Error::TooMuchOverdue => "conflict",
            Error::Rejected(_) => "rejected",
            Error::Unavailable(_) | Error::Unusable(_) => {
                *self.last_failure.lock() = Some(Instant::now());
                "unavailable"
            }
            Error::Fatal(_) => {
                let reason = format!("{error}. Start sekali again: recovery will settle it");
                self.broken.send_replace(Some(reason));
                "fatal"
            }
            Error::Replaced(reason) => {
                self.broken.send_replace(Some(reason.clone()));
                "fatal"
            }
        };
        METRICS.commit_failures.get_or_create(&[("cause", cause)]).inc();
    }
}
