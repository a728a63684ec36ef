//! What can be asked of the writer.

use tokio::sync::oneshot;

use super::WriterLoop;
use crate::{
    engine::{Outcome, Problem, Submission},
    store::{Db, Result},
};

pub type Reply<T> = oneshot::Sender<Result<T, Problem>>;

#[allow(clippy::large_enum_variant, reason = "nearly every task is the large one")]
pub enum Task {
    Submission(Submission, Reply<Outcome>),
    /// Statements that move no money. Those that wait together share a transaction.
    Chore(Box<dyn AnyChore>),
    /// Work that runs its own transactions.
    Errand(Errand),
    Stop,
}

pub type Errand = Box<dyn FnOnce(&mut WriterLoop) + Send>;

impl Task {
    pub fn chore<T: Send + 'static>(
        work: impl FnMut(&mut Db) -> Result<T> + Send + 'static,
        reply: Reply<T>,
    ) -> Self {
        Self::Chore(Box::new(Chore { work, result: None, reply }))
    }

    pub fn errand<T: Send + 'static>(
        work: impl FnMut(&mut WriterLoop) -> Result<T> + Send + 'static,
        reply: Reply<T>,
    ) -> Self {
        Self::Errand(Box::new(move |writer| {
            let _ = reply.send(writer.attempt(work).map_err(Problem::from));
        }))
    }
}

pub trait AnyChore: Send {
    fn run(&mut self, db: &mut Db) -> Result<()>;
    fn reply(self: Box<Self>, committed: Result<(), Problem>);
}

struct Chore<T, F> {
    work: F,
    result: Option<T>,
    reply: Reply<T>,
}

impl<T: Send, F: FnMut(&mut Db) -> Result<T> + Send> AnyChore for Chore<T, F> {
    fn run(&mut self, db: &mut Db) -> Result<()> {
        self.result = Some((self.work)(db)?);
        Ok(())
    }

    fn reply(self: Box<Self>, committed: Result<(), Problem>) {
        let Self { result, reply, .. } = *self;
        let _ = reply.send(committed.and_then(|()| result.ok_or_else(Problem::internal)));
    }
}
