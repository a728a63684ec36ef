//! Background work. Each worker is a `run_once` that does one step and says whether more is waiting.
//! Any number of processes may run the same worker: the database decides who was first.

pub mod auditing;
pub mod backups;
pub mod cleanup;
pub mod clock;
pub mod expiry;
pub mod jobs;
pub mod polling;
pub mod sealing;
pub mod totalling;
pub mod waiting;
pub mod webhooks;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use self::{
    backups::Backups, clock::ClockWatch, polling::Poller, totalling::Totaller,
    waiting::WaitingPayments,
};
use crate::{
    engine::{Engine, Problem, Signal},
    gateways::Gateways,
};

pub type Step = Result<bool, Problem>;

/// A server that is restarted every day must still be audited.
const FIRST_AUDIT_WITHIN: Duration = Duration::from_secs(3_600);

pub struct Workers {
    engine: Engine,
    stopping: Arc<AtomicBool>,
    threads: Vec<(JoinHandle<()>, Arc<Signal>)>,
}

impl Workers {
    pub fn start(
        engine: &Engine,
        audit_every: Option<Duration>,
        backups: Option<Backups>,
    ) -> std::io::Result<Self> {
        let mut workers =
            Self { engine: engine.clone(), stopping: Arc::default(), threads: Vec::new() };
        let second = Duration::from_secs(1);
        let mut watch = ClockWatch::default();
        workers.spawn("clock", second, Signal::rung(), move |engine| watch.run_once(engine))?;
        workers.spawn("jobs", second / 2, engine.job_queued(), jobs::run_once)?;
        workers.spawn("expiry", second, Arc::default(), expiry::run_once)?;
        workers.spawn("sealing", second, Arc::default(), sealing::run_once)?;
        let mut totaller = Totaller::default();
        workers
            .spawn("totalling", second, Arc::default(), move |engine| totaller.run_once(engine))?;
        workers.spawn("cleanup", second * 60, Arc::default(), cleanup::run_once)?;
        let mut dispatcher = webhooks::Dispatcher::default();
        workers.spawn("webhooks", second / 4, Arc::default(), move |engine| {
            dispatcher.run_once(engine)
        })?;
        workers.spawn("pruning", second * 5, Arc::default(), webhooks::prune)?;

        // These only read the database, and may take minutes, so stopping does not wait for them.
        let awaited = workers.threads.len();
        if let Some(period) = audit_every {
            workers.spawn_auditing(period)?;
        }
        if let Some(mut backups) = backups {
            workers
                .spawn("backups", second, Signal::rung(), move |engine| backups.run_once(engine))?;
        }
        workers.threads.truncate(awaited);
        Ok(workers)
    }

    /// `poll_after` is how long Midtrans gets to tell of a payment by itself.
    pub fn watch_gateways(
        &mut self,
        gateways: &Gateways,
        poll_after: Option<Duration>,
    ) -> std::io::Result<()> {
        let second = Duration::from_secs(1);
        let mut waiting = WaitingPayments::new(gateways.sandbox);
        self.spawn("waiting", second, Arc::default(), move |engine| waiting.run_once(engine))?;
        if let (Some(midtrans), Some(first_wait)) = (&gateways.midtrans, poll_after) {
            let mut poller = Poller::new(midtrans.clone(), gateways.sandbox, first_wait);
            self.spawn("polling", second, Arc::default(), move |engine| poller.run_once(engine))?;
        }
        Ok(())
    }

    fn spawn_auditing(&mut self, period: Duration) -> std::io::Result<()> {
        let first_wait = period.min(FIRST_AUDIT_WITHIN);
        let mut due = Instant::now() + first_wait;
        self.spawn("auditing", first_wait, Arc::default(), move |engine| {
            if Instant::now() < due {
                return Ok(false);
            }
            due = Instant::now() + period;
            auditing::run_once(engine)
        })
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
