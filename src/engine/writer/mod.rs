//! The writer thread. It takes whatever is waiting, commits it, and only then replies.

mod counting;
mod health;
mod submissions;
mod task;
mod upkeep;

pub use health::Health;
pub use task::Task;

use std::{
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
};

use self::{
    submissions::Waiting,
    task::{AnyChore, Errand},
    upkeep::Upkeep,
};
use super::Problem;
use crate::{
    ledger::Policy,
    limits::COMMIT_OPERATIONS,
    metrics::METRICS,
    store::{Db, Error, Result, Writer},
};

const TRIES_AFTER_CONFLICT: u32 = 10;

pub struct WriterLoop {
    pub store: Box<dyn Writer>,
    pub policy: Policy,
    pub health: Arc<Health>,
}

/// The tasks that are served together.
#[derive(Default)]
struct Round {
    submissions: Vec<Waiting>,
    chores: Vec<Box<dyn AnyChore>>,
    errands: Vec<Errand>,
    is_last: bool,
}

impl Round {
    /// Takes what is waiting, with no timer: a lone request never waits for company.
    fn gather(first: Task, tasks: &Receiver<Task>) -> Self {
        let mut round = Self::default();
        let mut operations = 0;
        for task in iter::once(first).chain(tasks.try_iter()) {
            METRICS.queue_depth.dec();
            operations += 1;
            match task {
                Task::Submission(submission, reply) => {
                    operations += submission.requests.len().saturating_sub(1);
                    round.submissions.push(Waiting { submission, reply });
                }
                Task::Chore(chore) => round.chores.push(chore),
                Task::Errand(errand) => round.errands.push(errand),
                Task::Stop => round.is_last = true,
            }
            if operations >= COMMIT_OPERATIONS || round.is_last {
                break;
            }
        }
        round
    }
}

impl WriterLoop {
    pub fn run(mut self, tasks: Receiver<Task>) {
        self.serve_until_stopped(&tasks);
        if let Err(error) = self.attempt(|it| it.store.close()) {
            tracing::warn!(%error, "the database was not closed cleanly");
        }
        if self.health.is_broken() {
            // Closing would checkpoint, and so overrule the recovery that must settle the last commit.
            std::mem::forget(self.store);
        }
    }

    fn serve_until_stopped(&mut self, tasks: &Receiver<Task>) {
        let mut upkeep = Upkeep::Watching;
        while !self.health.is_broken() {
            match tasks.recv_timeout(upkeep.patience()) {
                Ok(first) => {
                    let round = Round::gather(first, tasks);
                    let is_last = round.is_last;
                    self.serve(round);
                    if is_last {
                        return;
                    }
                    upkeep = Upkeep::AfterRequest;
                }
                Err(RecvTimeoutError::Timeout) => upkeep = upkeep.step(self),
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if !self.health.is_broken()
                && let Err(error) = self.store.after_replies()
            {
                tracing::warn!(%error, "the upkeep after a commit failed");
                self.health.note_failure(&error);
            }
        }
    }

    fn serve(&mut self, round: Round) {
        self.serve_submissions(round.submissions);
        self.serve_chores(round.chores);
        for errand in round.errands {
            errand(self);
        }
    }

    fn serve_chores(&mut self, mut chores: Vec<Box<dyn AnyChore>>) {
        if chores.is_empty() {
            return;
        }
        let mut run_all = |db: &mut Db| chores.iter_mut().try_for_each(|chore| chore.run(db));
        let committed = self.attempt(|it| it.store.transact(&mut run_all));
        // One chore's fault must not fail the others.
        if matches!(committed, Err(Error::Rejected(_))) && chores.len() > 1 {
            for chore in chores {
                self.serve_chores(vec![chore]);
            }
            return;
        }
        let committed = committed.map_err(Problem::from);
        for chore in chores {
            chore.reply(committed.clone());
        }
    }

    /// Runs one transaction. Any failure rolls it back whole, and a lost race is run again.
    fn attempt<T>(&mut self, mut transaction: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let mut tries = 0;
        while !self.health.is_broken() {
            let error = match catch_unwind(AssertUnwindSafe(|| transaction(self))) {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(error)) => error,
                Err(_) => Error::Rejected("the writer panicked".into()),
            };
            self.store.rollback();
            self.health.note_failure(&error);
            tries += 1;
            if !matches!(error, Error::Conflict(_)) || tries == TRIES_AFTER_CONFLICT {
                return Err(error);
            }
        }
        Err(Error::Unavailable("the writer has stopped".into()))
    }
}
