//! Every node tells the time by the database's clock.

use std::{
    sync::atomic::{AtomicI64, Ordering::Relaxed},
    time::Instant,
};

use crate::{ledger::Timestamp, store::Options};

pub const DATABASE_TIME: &str = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

pub struct Clock {
    options: Options,
    started: Instant,
    started_at: Timestamp,
    /// How far the database was last seen to be ahead of [`Clock::local`], in milliseconds.
    lead: AtomicI64,
}

impl Clock {
    pub fn new(options: Options) -> Self {
        Self {
            started: Instant::now(),
            started_at: options.now(),
            options,
            lead: AtomicI64::new(0),
        }
    }

    /// Counts from the start, so that setting this machine's clock changes nothing.
    pub fn local(&self) -> Timestamp {
        if self.options.clock.is_some() {
            return self.options.now();
        }
        self.started_at + self.started.elapsed()
    }

    pub fn now(&self) -> Timestamp {
        Timestamp(self.local().0 + self.lead.load(Relaxed))
    }

    /// Takes in a reading that was asked for at the local time `asked`, and returns the time to use.
    pub fn observe(&self, asked: Timestamp, reading: Timestamp) -> Timestamp {
        let answered = self.local();
        if self.options.clock.is_some() {
            return answered;
        }
        self.lead.store(reading.0 - reading.0.min(answered.0).max(asked.0), Relaxed);
        reading
    }
}
