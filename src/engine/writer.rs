//! The writer thread. It takes whatever is waiting, commits it as one transaction, and only then replies.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::{oneshot, watch};

use super::{Answer, Outcome, Problem, Request, Signal, Submission, batch};
use crate::{
    ledger::{ANOMALY, Needs, Policy, operations::ReportAnomaly},
    limits::COMMIT_OPERATIONS,
    metrics::METRICS,
    store::{Db, Error, Result, Writer},
};

const UNREADY_AFTER_FAILURE: Duration = Duration::from_secs(5);
const TRIES_AFTER_CONFLICT: u32 = 10;

type Reply<T> = oneshot::Sender<Result<T, Problem>>;
type Waiting = (Submission, Reply<Outcome>);

pub enum Task {
    Submission(Submission, Reply<Outcome>),
    Chore(Box<dyn AnyChore>),
    ForgetRefusals(Reply<bool>),
    Stop,
}

pub trait AnyChore: Send {
    fn run(&mut self, db: &mut Db) -> Result<()>;
    fn reply(self: Box<Self>, committed: Result<(), Problem>);
}

pub struct Chore<T, F> {
    work: F,
    result: Option<T>,
    reply: Reply<T>,
}

impl<T: Send + 'static, F: FnMut(&mut Db) -> Result<T> + Send + 'static> Chore<T, F> {
    pub fn boxed(work: F) -> (Box<dyn AnyChore>, oneshot::Receiver<Result<T, Problem>>) {
        let (reply, outcome) = oneshot::channel();
        (Box::new(Self { work, result: None, reply }), outcome)
    }
}

impl<T: Send, F: FnMut(&mut Db) -> Result<T> + Send> AnyChore for Chore<T, F> {
    fn run(&mut self, db: &mut Db) -> Result<()> {
        (self.work)(db).map(|result| self.result = Some(result))
    }

    fn reply(self: Box<Self>, committed: Result<(), Problem>) {
        let Self { result, reply, .. } = *self;
        let _ = reply.send(committed.and_then(|()| result.ok_or_else(Problem::internal)));
    }
}

#[derive(Default)]
pub struct Health {
    pub broken: watch::Sender<Option<String>>,
    pub job_queued: Arc<Signal>,
    last_failure: Mutex<Option<Instant>>,
}

impl Health {
    fn is_broken(&self) -> bool {
        self.broken.borrow().is_some()
    }

    pub fn is_writing(&self) -> bool {
        !self.is_broken()
            && self.last_failure.lock().is_none_or(|at| at.elapsed() > UNREADY_AFTER_FAILURE)
    }
}

/// How far the writer has got with its upkeep since its last task.
#[derive(Clone, Copy)]
enum Lull {
    Begun,
    Settling,
    Settled,
    Tidying,
    Done,
}

impl Lull {
    /// How long it waits for a task before the next step.
    fn patience(self) -> Duration {
        match self {
            Self::Begun => Duration::from_millis(5),
            Self::Settled => Duration::from_millis(500),
            Self::Settling | Self::Tidying => Duration::ZERO,
            Self::Done => Duration::MAX,
        }
    }
}

pub struct WriterLoop {
    pub store: Box<dyn Writer>,
    pub policy: Policy,
    pub health: Arc<Health>,
}

impl WriterLoop {
    pub fn run(mut self, tasks: Receiver<Task>) {
        let mut lull = Lull::Done;
        while !self.health.is_broken() {
            lull = match tasks.recv_timeout(lull.patience()) {
                Err(RecvTimeoutError::Timeout) => self.use_lull(lull),
                first => {
                    if !first.is_ok_and(|first| {
                        self.serve(std::iter::once(first).chain(tasks.try_iter()))
                    }) {
                        if let Err(error) = self.attempt(|it| it.store.close()) {
                            tracing::warn!(%error, "the database was not closed cleanly");
                        }
                        if !self.health.is_broken() {
                            return;
                        }
                    }
                    Lull::Begun
                }
            };
            if !self.health.is_broken()
                && let Err(error) = self.store.after_replies()
            {
                tracing::warn!(%error, "the upkeep after a commit failed");
                self.note_failure(&error);
            }
        }
        // Closing would checkpoint, and so overrule the recovery that must settle the last commit.
        std::mem::forget(self.store);
    }

    /// Does one short step of upkeep, so that a request that arrives meanwhile hardly waits.
    fn use_lull(&mut self, lull: Lull) -> Lull {
        let settling = matches!(lull, Lull::Begun | Lull::Settling);
        match (
            settling,
            self.attempt(|it| if settling { it.store.settle() } else { it.store.tidy() }),
        ) {
            (true, Ok(true)) => Lull::Settling,
            (true, Ok(false)) => Lull::Settled,
            (false, Ok(true)) => Lull::Tidying,
            _ => {
                // The allocator returns freed memory to the system only while it is being used.
                mimalloc::collect(true);
                Lull::Done
            }
        }
    }

    /// Serves one round of tasks, with no timer: a lone request never waits for company.
    /// Returns false once told to stop.
    fn serve(&mut self, tasks: impl Iterator<Item = Task>) -> bool {
        let (mut submissions, mut chores, mut purges) = (Vec::new(), Vec::new(), Vec::new());
        let (mut operations, mut carry_on) = (0, true);
        for task in tasks {
            operations += 1;
            match task {
                Task::Submission(submission, reply) => {
                    operations += submission.requests.len().saturating_sub(1);
                    submissions.push((submission, reply));
                }
                Task::Chore(chore) => chores.push(chore),
                Task::ForgetRefusals(reply) => purges.push(reply),
                Task::Stop => carry_on = false,
            }
            if operations >= COMMIT_OPERATIONS || !carry_on {
                break;
            }
        }
        METRICS.queue_depth.dec_by((submissions.len() + chores.len() + purges.len()) as i64);

        self.submissions(submissions);
        self.chores(chores);
        for reply in purges {
            let _ =
                reply.send(self.attempt(|it| it.store.forget_refusals()).map_err(Problem::from));
        }
        carry_on
    }

    fn submissions(&mut self, mut waiting: Vec<Waiting>) {
        if waiting.is_empty() {
            return;
        }
        match self.attempt(|it| it.commit(&waiting)) {
            Ok(outcomes) => waiting
                .into_iter()
                .zip(outcomes)
                .for_each(|(waiting, outcome)| self.reply(waiting, outcome)),
            // One submission's fault must not fail its neighbours: halve the batch until it stands alone.
            Err(Error::Rejected(_) | Error::Conflict(_)) if waiting.len() > 1 => {
                let later = waiting.split_off(waiting.len() / 2);
                self.submissions(waiting);
                self.submissions(later);
            }
            Err(error) => {
                if let Error::Rejected(cause) = &error {
                    self.report_rejection(&waiting[0].0, cause);
                }
                let problem = Problem::from(error);
                for (submission, reply) in waiting {
                    drop(submission);
                    let _ = reply.send(Err(problem.clone()));
                }
            }
        }
    }

    fn commit(&mut self, waiting: &[Waiting]) -> Result<Vec<Outcome>> {
        let started = Instant::now();
        let submissions = waiting.iter().map(|(submission, _)| submission);
        let requests = submissions.clone().flat_map(|submission| &submission.requests);
        let mut needs = Needs::new(self.policy.default_currency);
        requests.clone().for_each(|request| request.operation.rule().needs(&mut needs));
        let keys: Vec<_> = requests
            .clone()
            .filter_map(|request| request.key.as_ref())
            .map(|(key, _)| key)
            .collect();

        let (mut book, found) = self.store.load(self.policy, &needs, &keys)?;
        let (outcomes, answers) = batch::decide(&mut book, submissions, &keys, found);
        let anomalies: Vec<_> =
            book.events.iter().filter(|event| event.topic == ANOMALY).cloned().collect();
        self.store.commit(book, &answers)?;

        METRICS.commit_seconds.observe(started.elapsed().as_secs_f64());
        METRICS.batch_size.observe(requests.count() as f64);
        for anomaly in anomalies {
            tracing::warn!(anomaly = %anomaly.action, event_id = %anomaly.id, data = anomaly.data, "anomaly");
            METRICS.anomalies.get_or_create(&[("kind", anomaly.action.into())]).inc();
        }
        if needs.backlog {
            self.health.job_queued.ring();
        }
        Ok(outcomes)
    }

    fn reply(&self, (submission, reply): Waiting, outcome: Outcome) {
        let Submission { requests, lock, .. } = submission;
        // Only the refusal of an undone submission counts.
        let counted = |(_, answer): &(&Request, &Answer)| outcome.applied || !answer.is_success();
        let answered = requests.iter().zip(&outcome.answers).filter(counted);
        let mut kinds = answered
            .map(|(request, answer)| (request.operation.name(), answer.outcome, answer.replayed))
            .peekable();
        while let Some(kind @ (operation, outcome, replayed)) = kinds.next() {
            let count = 1 + std::iter::from_fn(|| kinds.next_if_eq(&kind)).count() as u64;
            METRICS
                .operations
                .get_or_create(&[("operation", operation), ("outcome", outcome)])
                .inc_by(count);
            if replayed {
                METRICS.replays.inc_by(count);
            }
        }
        // Released before the reply, so that a caller who retries at once finds it free.
        if let Some(lock) =
            lock.filter(|_| outcome.answers.iter().all(|it| it.is_success() && !it.replayed))
        {
            lock.keep();
        }
        let _ = reply.send(Ok(Outcome { requests, ..outcome }));
    }

    /// The database refused what the rules had allowed, which means a bug or a hand edit.
    fn report_rejection(&mut self, culprit: &Submission, cause: &str) {
        let operation = culprit.requests.first().map(|request| request.operation.name());
        let report = ReportAnomaly {
            anomaly: "constraint",
            details: json!({"operation": operation, "cause": cause}),
        };
        let report = Submission::new(vec![Request::unkeyed(report.into())], culprit.actor.clone());
        let waiting = [(report, oneshot::channel().0)];
        if let Err(error) = self.attempt(|it| it.commit(&waiting)) {
            tracing::error!(%error, "could not record an anomaly");
        }
    }

    fn chores(&mut self, mut chores: Vec<Box<dyn AnyChore>>) {
        if chores.is_empty() {
            return;
        }
        match self.attempt(|it| {
            it.store.transact(&mut |db| chores.iter_mut().try_for_each(|chore| chore.run(db)))
        }) {
            Err(Error::Rejected(_)) if chores.len() > 1 => {
                chores.into_iter().for_each(|chore| self.chores(vec![chore]))
            }
            committed => {
                let committed = committed.map_err(Problem::from);
                chores.into_iter().for_each(|chore| chore.reply(committed.clone()));
            }
        }
    }

    /// Runs one transaction. Any failure rolls it back whole, and a lost race is run again.
    fn attempt<T>(&mut self, mut transaction: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let mut tries = 0;
        while !self.health.is_broken() {
            let panicked = |_| Err(Error::Rejected("the writer panicked".into()));
            let error = match catch_unwind(AssertUnwindSafe(|| transaction(self)))
                .unwrap_or_else(panicked)
            {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            self.store.rollback();
            self.note_failure(&error);
            tries += 1;
            if !matches!(error, Error::Conflict(_)) || tries == TRIES_AFTER_CONFLICT {
                return Err(error);
            }
        }
        Err(Error::Unavailable("the writer has stopped".into()))
    }

    fn note_failure(&self, error: &Error) {
        let cause = match error {
            Error::Conflict(_) => "conflict",
            Error::Rejected(_) => "rejected",
            Error::Unavailable(_) | Error::Unusable(_) => {
                *self.health.last_failure.lock() = Some(Instant::now());
                "unavailable"
            }
            Error::Fatal(_) => {
                self.health.broken.send_replace(Some(error.to_string()));
                "fatal"
            }
        };
        METRICS.commit_failures.get_or_create(&[("cause", cause)]).inc();
    }
}
