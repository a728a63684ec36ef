//! Background work. Each worker is a `run_once` that does one step and says whether more is waiting.
//! Any number of processes may run the same worker: the database decides who was first.

pub mod auditing;
pub mod cleanup;
pub mod expiry;
pub mod jobs;
pub mod sealing;
pub mod webhooks;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::JoinHandle,
    time::Duration,
};

use crate::engine::{Engine, Problem, Signal};

pub type Step = Result<bool, Problem>;

/// A server that is restarted every day must still be audited.
const FIRST_AUDIT_WITHIN: Duration = Duration::from_secs(3_600);

pub struct Workers {
    engine: Engine,
    stopping: Arc<AtomicBool>,
    threads: Vec<(JoinHandle<()>, Arc<Signal>)>,
}

impl Workers {
    pub fn start(engine: &Engine, audit_every: Option<Duration>) -> std::io::Result<Self> {
        let mut workers =
            Self { engine: engine.clone(), stopping: Arc::default(), threads: Vec::new() };
        workers.spawn("jobs", Duration::from_millis(500), engine.job_queued(), jobs::run_once)?;
        workers.spawn("expiry", Duration::from_secs(1), Arc::default(), expiry::run_once)?;
        workers.spawn("sealing", Duration::from_secs(1), Arc::default(), sealing::run_once)?;
        workers.spawn("cleanup", Duration::from_secs(60), Arc::default(), cleanup::run_once)?;
        let mut dispatcher = webhooks::Dispatcher::default();
        let dispatch = move |engine: &Engine| dispatcher.run_once(engine);
        workers.spawn("webhooks", Duration::from_millis(250), Arc::default(), dispatch)?;
        workers.spawn("pruning", Duration::from_secs(5), Arc::default(), webhooks::prune)?;
        if let Some(period) = audit_every {
            let ticks = period.as_nanos().div_ceil(FIRST_AUDIT_WITHIN.as_nanos()) as u32;
            let (tick, mut ticks) = (period / ticks.max(1), (0..ticks).cycle());
            let audit_when_due = move |engine: &Engine| {
                if ticks.next() == Some(0) { auditing::run_once(engine) } else { Ok(false) }
            };
            workers.spawn("auditing", tick, Arc::default(), audit_when_due)?;
            // An audit only reads, and may take minutes, so stopping does not wait for it.
            workers.threads.pop();
        }
        Ok(workers)
    }

    /// Steps a worker until it has nothing to do, every `period` or when `alarm` rings.
    fn spawn(
        &mut self,
        name: &'static str,
        period: Duration,
        alarm: Arc<Signal>,
        mut run_once: impl FnMut(&Engine) -> Step + Send + 'static,
    ) -> std::io::Result<()> {
        let (engine, stopping, signal) =
            (self.engine.clone(), self.stopping.clone(), alarm.clone());
        let thread = std::thread::Builder::new().name(name.into()).spawn(move || {
            let mut more = false;
            loop {
                if !more {
                    signal.sleep(period);
                }
                if stopping.load(Ordering::Acquire) {
                    return;
                }
                more = run_once(&engine)
                    .inspect_err(|error| tracing::warn!(worker = name, %error, "a step failed"))
                    .unwrap_or(false);
            }
        })?;
        self.threads.push((thread, alarm));
        Ok(())
    }

    /// Lets each worker finish its step. What is left waits in the database.
    pub fn stop(self) {
        self.stopping.store(true, Ordering::Release);
        self.threads.iter().for_each(|(_, alarm)| alarm.ring());
        for (thread, _) in self.threads {
            let _ = thread.join();
        }
    }
}
