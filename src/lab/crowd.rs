//! Many racers let go at once, with nobody deciding the order.

use std::collections::HashMap;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::outcome::Outcome;
use super::progress::Progress;
use super::racer::Racer;
use super::scenario::{Case, Verdict};
use super::score::{Crowd, Measured, Request};
use super::scratch::{PATIENCE, Scratch};
use super::settings::Settings;
use super::{Error, Lab, Result};

/// Connections at once. With the shop's, they fit in PostgreSQL's default of 100.
const MAX_RACERS: i64 = 50;
const IDLE_WORKER_NAP: Duration = Duration::from_millis(5);

/// What became of each queued request, and when, by the request's number.
type Jobs = HashMap<i64, (Outcome, Instant)>;

impl Lab {
    pub fn crowd(&self, case: Case, settings: Settings) -> Result<(Verdict, Crowd)> {
        if !case.has_crowd() {
            return Err(Error::Invalid(format!("{} takes exactly two racers", case.name())));
        }
        let scratch = Scratch::create(self, case, case.scenario.check(settings)?)?;
        self.progress.plan(settings.buyers as usize);
        let mut racers = Vec::new();
        for _ in 0..settings.buyers.min(MAX_RACERS) {
            racers.push(Racer::new(&scratch, None)?);
        }
        let worker = match case.level.worker {
            Some(_) => Some(Racer::new(&scratch, None)?),
            None => None,
        };
        let gate = Gate {
            start: Barrier::new(racers.len()),
            next: AtomicI64::new(racers.len() as i64 + 1),
            last: settings.buyers,
            closed: AtomicBool::new(false),
            progress: &self.progress,
        };
        let requests = gate.run(&mut racers, worker)?;
        // Racers stop thinking at a cancel, so even a crowd that then finished measured nothing.
        self.progress.stop_if_cancelled()?;

        let verdict = scratch.verdict()?;
        let measured = Measured {
            requests,
            retries: racers.iter().map(|racer| racer.retries).sum(),
            thinking: *scratch.thinking.lock(),
        };
        let crowd = Crowd::score(case, &verdict, &measured);
        Ok((verdict, crowd))
    }
}

/// Starts the racers together, then hands the remaining requests to whoever is free.
struct Gate<'a> {
    start: Barrier,
    next: AtomicI64,
    last: i64,
    /// Every request has been answered, so no more jobs will come.
    closed: AtomicBool,
    progress: &'a Progress,
}

impl Gate<'_> {
    fn run(&self, racers: &mut [Racer], worker: Option<Racer>) -> Result<Vec<Request>> {
        let (lanes, jobs) = std::thread::scope(|scope| {
            let worker = scope.spawn(move || match worker {
                Some(worker) => self.work(worker),
                None => Ok(Jobs::new()),
            });
            let mut threads = Vec::new();
            for (first_id, racer) in (1..).zip(racers) {
                threads.push(scope.spawn(move || self.serve(racer, first_id)));
            }
            let lanes: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
            self.closed.store(true, SeqCst);
            (lanes, worker.join())
        });
        let jobs = jobs.expect("the worker panicked")?;
        let mut requests = Vec::new();
        for lane in lanes {
            requests.extend(lane.expect("a racer panicked")?);
        }
        for request in &mut requests {
            if let Some(&(outcome, decided)) = jobs.get(&request.id) {
                request.outcome = outcome;
                request.decided = decided;
            }
        }
        Ok(requests)
    }

    fn serve(&self, racer: &mut Racer, mut id: i64) -> Result<Vec<Request>> {
        self.start.wait();
        let deadline = Instant::now() + PATIENCE;
        let mut requests = Vec::new();
        while id <= self.last {
            self.progress.stop_if_cancelled()?;
            let started = Instant::now();
            if started > deadline {
                return Err(Error::Invalid(format!(
                    "the crowd needs more than {PATIENCE:?}; use fewer buyers"
                )));
            }
            let outcome = racer.serve(id)?;
            let answered = Instant::now();
            requests.push(Request { id, outcome, started, answered, decided: answered });
            if outcome != Outcome::Queued {
                self.progress.count_one();
            }
            id = self.next.fetch_add(1, SeqCst);
        }
        Ok(requests)
    }

    /// Works until the queue is closed and empty.
    fn work(&self, mut worker: Racer) -> Result<Jobs> {
        let mut jobs = Jobs::new();
        loop {
            self.progress.stop_if_cancelled()?;
            let was_closed = self.closed.load(SeqCst);
            match worker.work()? {
                Some(outcome) => {
                    jobs.insert(worker.id, (outcome, Instant::now()));
                    self.progress.count_one();
                }
                None if was_closed => return Ok(jobs),
                None => std::thread::sleep(IDLE_WORKER_NAP),
            }
        }
    }
}
