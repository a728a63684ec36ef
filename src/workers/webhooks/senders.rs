//! The threads that post to one endpoint.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Instant,
};

use parking_lot::Mutex;

use super::{attempt::Attempt, post};
use crate::{
    limits::WEBHOOK_CONNECTIONS,
    store::{Delivery, Webhook},
};

pub struct Parcel {
    pub delivery: Delivery,
    /// `None` if the event was not found.
    pub body: Option<Vec<u8>>,
}

pub struct Senders {
    shared: Arc<Shared>,
    /// Dropping it ends the threads that are waiting for a parcel.
    parcels: Option<mpsc::Sender<Parcel>>,
    attempts: mpsc::Receiver<Attempt>,
}

struct Shared {
    agent: ureq::Agent,
    webhook: Webhook,
    parcels: Mutex<mpsc::Receiver<Parcel>>,
    /// Once it is set, no further request begins.
    closed: AtomicBool,
}

impl Senders {
    pub fn start(agent: ureq::Agent, webhook: Webhook) -> io::Result<Self> {
        let (parcels, queue) = mpsc::channel();
        let (report, attempts) = mpsc::channel();
        let closed = AtomicBool::new(false);
        let shared = Arc::new(Shared { agent, webhook, parcels: Mutex::new(queue), closed });
        for _ in 0..WEBHOOK_CONNECTIONS {
            let (shared, report) = (shared.clone(), report.clone());
            thread::Builder::new().name("sender".into()).spawn(move || shared.send_all(&report))?;
        }
        Ok(Self { shared, parcels: Some(parcels), attempts })
    }

    pub fn hand(&self, parcel: Parcel) {
        if let Some(parcels) = &self.parcels {
            let _ = parcels.send(parcel);
        }
    }

    /// Fails with `Disconnected` once every thread has ended.
    pub fn next_attempt(&self, deadline: Instant) -> Result<Attempt, RecvTimeoutError> {
        self.attempts.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    }

    /// They also close by themselves, when the endpoint asks for a pause or says that it is gone.
    pub fn are_closed(&self) -> bool {
        self.shared.closed.load(Ordering::Acquire)
    }

    pub fn close(&mut self) {
        self.shared.closed.store(true, Ordering::Release);
        self.parcels = None;
    }
}

impl Shared {
    fn send_all(&self, report: &mpsc::Sender<Attempt>) {
        while let Some(Parcel { delivery, body }) = self.next_parcel() {
            let outcome = match body {
                Some(body) => post::send(&self.agent, &self.webhook, &delivery, &body),
                None => Err("the event is missing from the database".into()),
            };
            let attempt = Attempt { delivery, outcome };
            if attempt.found_endpoint_gone() || attempt.pause().is_some() {
                self.closed.store(true, Ordering::Release);
            }
            let _ = report.send(attempt);
        }
    }

    fn next_parcel(&self) -> Option<Parcel> {
        let parcel = self.parcels.lock().recv().ok()?;
        if self.closed.load(Ordering::Acquire) { None } else { Some(parcel) }
    }
}
