//! Many racers let go at once, with nobody deciding the order.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::racer::{Outcome, Racer, Tally};
use super::scratch::{PATIENCE, Scratch};
use super::{Case, Error, Lab, Result, Settings, Verdict};

/// Connections at once. With the shop's, they fit in PostgreSQL's default of 100.
const MAX_RACERS: i64 = 50;
const IDLE_WORKER_NAP: Duration = Duration::from_millis(5);

/// How the requests fared. The [`Verdict`] says what they did to the data.
#[derive(Debug, Clone, Serialize)]
pub struct Crowd {
    pub succeeded: usize,
    pub refused: usize,
    pub gave_up: usize,
    pub retries: u64,
    pub per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
}

impl Lab {
    pub fn crowd(&self, case: Case, settings: Settings) -> Result<(Verdict, Crowd)> {
        if !case.has_crowd() {
            return Err(Error::Invalid(format!("{} takes exactly two racers", case.name())));
        }
        let scratch = Scratch::create(self, case, settings.check()?)?;
        let lanes = settings.buyers.min(MAX_RACERS);
        let mut racers =
            (0..lanes).map(|_| Racer::new(&scratch, None)).collect::<Result<Vec<_>>>()?;
        let mut worker = case.level.worker.map(|_| Racer::new(&scratch, None)).transpose()?;
        let gate = Gate {
            start: Barrier::new(racers.len()),
            next: AtomicI64::new(lanes + 1),
            last: settings.buyers,
        };
        let (closed, mut jobs) = (AtomicBool::new(false), Vec::new());

        let requests = std::thread::scope(|scope| {
            let worker = worker
                .as_mut()
                .map(|racer| scope.spawn(|| work_until(racer, &closed, |job| jobs.push(job))));
            let gate = &gate;
            let threads: Vec<_> = (1..)
                .zip(&mut racers)
                .map(|(id, racer)| scope.spawn(move || gate.run(racer, id)))
                .collect();
            let requests: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
            closed.store(true, SeqCst);
            worker.map(|thread| thread.join().expect("the worker panicked")).transpose()?;
            requests
                .into_iter()
                .map(|lane| lane.expect("a racer panicked"))
                .collect::<Result<Vec<_>>>()
        })?;
        let mut requests = requests.concat();
        let elapsed =
            requests.iter().map(|request| request.started.elapsed()).max().unwrap_or_default();

        requests.sort_by_key(|request| request.took);
        let percentile = |percent: usize| {
            let request = &requests[(requests.len() * percent).div_ceil(100) - 1];
            request.took.as_micros() as f64 / 1000.0
        };
        let outcomes = requests.iter().map(|request| request.outcome).chain(jobs);
        let count = |tally| outcomes.clone().filter(|outcome| outcome.tally() == tally).count();
        let crowd = Crowd {
            succeeded: count(Tally::Succeeded),
            refused: count(Tally::Refused),
            gave_up: count(Tally::GaveUp),
            retries: racers.iter().map(|racer| racer.retries).sum(),
            per_second: (requests.len() as f64 / elapsed.as_secs_f64() * 10.0).round() / 10.0,
            p50_ms: percentile(50),
            p99_ms: percentile(99),
        };
        Ok((scratch.verdict()?, crowd))
    }
}

#[derive(Clone)]
struct Request {
    started: Instant,
    took: Duration,
    outcome: Outcome,
}

/// Starts the racers together, then hands the remaining requests to whoever is free.
struct Gate {
    start: Barrier,
    next: AtomicI64,
    last: i64,
}

impl Gate {
    fn run(&self, racer: &mut Racer, mut id: i64) -> Result<Vec<Request>> {
        self.start.wait();
        let deadline = Instant::now() + PATIENCE;
        let mut requests = Vec::new();
        while id <= self.last {
            let started = Instant::now();
            if started > deadline {
                return Err(Error::Invalid(format!(
                    "the crowd needs more than {PATIENCE:?}; use fewer buyers"
                )));
            }
            let outcome = racer.serve(id)?;
            requests.push(Request { started, took: started.elapsed(), outcome });
            id = self.next.fetch_add(1, SeqCst);
        }
        Ok(requests)
    }
}

/// Works until the queue is `closed` and empty.
fn work_until(
    worker: &mut Racer,
    closed: &AtomicBool,
    mut done: impl FnMut(Outcome),
) -> Result<()> {
    loop {
        let was_closed = closed.load(SeqCst);
        match worker.work()? {
            Some(outcome) => done(outcome),
            None if was_closed => return Ok(()),
            None => std::thread::sleep(IDLE_WORKER_NAP),
        }
    }
}
