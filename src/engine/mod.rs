//! The one path for every write: a bounded queue in front of a single writer.

mod answer;
mod batch;
pub mod credentials;
pub mod export;
mod fingerprint;
mod hledger;
pub mod import;
pub mod keys;
mod lanes;
pub mod notifications;
mod problem;
pub mod reconcile;
pub mod report;
mod request;
pub mod search;
pub mod sheet;
mod signal;
pub mod spreadsheet;
pub mod statement;
mod writer;

use std::{
    pin::Pin,
    sync::{Arc, mpsc},
    task::{Context, Poll},
    thread::JoinHandle,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use self::{
    lanes::Lanes,
    writer::{Health, Task, WriterLoop},
};
use crate::{
    ledger::{Author, Currency, Gist, Operation, Policy, operations::ReportAnomaly},
    limits::WRITER_QUEUE,
    metrics::METRICS,
    store::{self, Db, Key, Store, StoredAnswer},
};

pub use answer::{Answer, Outcome};
pub use fingerprint::digest_of;
pub use lanes::{Lane, Place};
pub use problem::Problem;
pub use request::{Mode, Request, Submission};
pub use signal::Signal;

pub const DEFAULT_STOCK_DROP_ALERT: i64 = 100;

#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    store: Arc<dyn Store>,
    queue: mpsc::SyncSender<Task>,
    health: Arc<Health>,
    lanes: Lanes,
    writer: Mutex<Option<JoinHandle<()>>>,
}

impl Engine {
    pub fn start(store: Arc<dyn Store>, stock_drop_alert: i64) -> store::Result<Self> {
        let unavailable = |error: std::io::Error| store::Error::Unavailable(error.to_string());
        let lanes = Lanes::new().map_err(unavailable)?;
        let (queue, tasks) = mpsc::sync_channel(WRITER_QUEUE);
        let health = Arc::<Health>::default();
        let policy = Policy { default_currency: store.default_currency(), stock_drop_alert };
        let writer = WriterLoop { store: store.writer()?, policy, health: health.clone() };
        let thread =
            std::thread::Builder::new().name("writer".into()).spawn(move || writer.run(tasks));
        let thread = thread.map_err(unavailable)?;
        Ok(Self(Arc::new(Shared { store, queue, health, lanes, writer: Mutex::new(Some(thread)) })))
    }

    pub fn store(&self) -> &(dyn Store + 'static) {
        &*self.0.store
    }

    pub fn default_currency(&self) -> Currency {
        self.0.store.default_currency()
    }

    /// Queues operations. They run whether or not anyone waits for the outcome.
    pub fn submit(&self, submission: Submission) -> Pending<Outcome> {
        let (reply, outcome) = oneshot::channel();
        self.send(Task::Submission(submission, reply), outcome)
    }

    /// Queues sekali's own operations, which need no idempotency key.
    pub fn submit_own(
        &self,
        name: &str,
        operations: impl IntoIterator<Item = impl Into<Operation>>,
    ) -> Pending<Outcome> {
        let requests =
            operations.into_iter().map(|operation| Request::unkeyed(operation.into())).collect();
        self.submit(Submission::new(requests, Author::system(name)))
    }

    /// Logs, counts and publishes an anomaly. `details` is a JSON object.
    pub fn report(
        &self,
        anomaly: &'static str,
        author: Author,
        details: serde_json::Value,
    ) -> Pending<Outcome> {
        self.submit(Submission::new(
            vec![Request::unkeyed(ReportAnomaly { anomaly, details }.into())],
            author,
        ))
    }

    /// Queues a write that moves no money. `work` runs again if its transaction has to be retried.
    pub fn chore<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Db) -> store::Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, outcome) = oneshot::channel();
        self.send(Task::chore(work, reply), outcome)
    }

    /// Queues the deletion of some expired refusals, which tells whether more are due.
    pub fn forget_refusals(&self) -> Pending<bool> {
        self.errand(|writer| writer.store.forget_refusals())
    }

    /// Each key's answer. The writer is asked, so that an operation which is queued already comes first.
    pub fn find_answers(&self, keys: Vec<Key>) -> Pending<Vec<Option<StoredAnswer>>> {
        self.errand(move |writer| writer.store.find_answers(&keys.iter().collect::<Vec<_>>()))
    }

    /// What the operation under a key has made. It is empty if the key has not succeeded.
    pub fn made_by(&self, key: Key) -> Pending<Gist> {
        self.errand(move |writer| Ok(writer.made_by(&[&key])?.pop().unwrap_or_default()))
    }

    /// Each key's answer, and what it has made.
    pub fn trace_each(&self, keys: Vec<Key>) -> Pending<Vec<(Option<StoredAnswer>, Gist)>> {
        self.errand(move |writer| {
            let answers = writer.store.find_answers(&keys.iter().collect::<Vec<_>>())?;
            let made = writer.made_with(&answers)?;
            Ok(answers.into_iter().zip(made).collect())
        })
    }

    fn errand<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut WriterLoop) -> store::Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, outcome) = oneshot::channel();
        self.send(Task::errand(work, reply), outcome)
    }

    fn send<T>(&self, task: Task, outcome: oneshot::Receiver<Result<T, Problem>>) -> Pending<T> {
        METRICS.queue_depth.inc();
        let refused = match self.0.queue.try_send(task) {
            Ok(()) => return Pending { outcome, refused: None },
            Err(mpsc::TrySendError::Full(_)) => Problem::overloaded(),
            Err(mpsc::TrySendError::Disconnected(_)) => Problem::stopping(),
        };
        METRICS.queue_depth.dec();
        Pending { outcome, refused: Some(refused) }
    }

    /// Runs `work` where it may block, so that it holds up no other request.
    pub async fn unblock<T: Send + 'static>(
        &self,
        work: impl FnOnce(&(dyn Store + 'static)) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        self.unblock_in(self.enter(Lane::Ordinary).await, work).await
    }

    /// Waits for a place among the reads of one kind.
    pub async fn enter(&self, lane: Lane) -> Place {
        self.0.lanes.enter(lane).await
    }

    async fn unblock_in<T: Send + 'static>(
        &self,
        place: Place,
        work: impl FnOnce(&(dyn Store + 'static)) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let store = self.0.store.clone();
        place.run(move || work(&*store)).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        self.read_in(self.enter(Lane::Ordinary).await, query).await
    }

    pub async fn read_in<T: Send + 'static>(
        &self,
        place: Place,
        query: impl FnOnce(&mut Db) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        self.unblock_in(place, |store| store.read(query)).await
    }

    /// Rings when this process has queued a purchase.
    pub fn job_queued(&self) -> Arc<Signal> {
        self.0.health.job_queued.clone()
    }

    /// False for a few seconds after a write that the database could not take.
    pub fn is_writing(&self) -> bool {
        self.0.health.is_writing()
    }

    /// Why the writer has had to stop, if it has.
    pub fn failure(&self) -> Option<String> {
        self.0.health.broken.borrow().clone()
    }

    /// Resolves if the writer has had to stop, with the reason.
    pub async fn broken(&self) -> String {
        let mut reason = self.0.health.broken.subscribe();
        reason
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|reason| reason.clone())
            .unwrap_or_default()
    }

    /// Finishes what is queued, then closes the writer.
    pub fn stop(&self) {
        METRICS.queue_depth.inc();
        let _ = self.0.queue.send(Task::Stop);
        if let Some(thread) = self.0.writer.lock().take() {
            let _ = thread.join();
        }
    }
}

/// The writer's answer, to await or to block on.
pub struct Pending<T> {
    outcome: oneshot::Receiver<Result<T, Problem>>,
    refused: Option<Problem>,
}

impl<T> Pending<T> {
    /// Blocks the thread, so it is not for async code.
    pub fn wait(self) -> Result<T, Problem> {
        self.outcome
            .blocking_recv()
            .unwrap_or_else(|_| Err(self.refused.unwrap_or_else(Problem::stopping)))
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Problem>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let outcome = Pin::new(&mut self.outcome).poll(context);
        outcome.map(|it| {
            it.unwrap_or_else(|_| Err(self.refused.take().unwrap_or_else(Problem::stopping)))
        })
    }
}
