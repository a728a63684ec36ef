//! Credits payments that were held for their wallets, once those can take them.
//!
//! Anything may free a wallet: an unfreeze, a raised limit, spending or a new day. So nothing announces
//! it, and the held payments are simply tried in turn.

use super::Step;
use crate::{
    engine::{Engine, Mode, Problem, Request, Submission},
    ledger::{
        Author, Notification, NotificationId, NotificationView, Reason,
        operations::RetryNotification,
    },
};

const AUTHOR: &str = "gateways";
const PAYMENTS_PER_STEP: usize = 100;

pub struct WaitingPayments {
    sandbox: bool,
    /// Where the round has got to.
    after: NotificationId,
}

impl WaitingPayments {
    pub fn new(sandbox: bool) -> Self {
        Self { sandbox, after: NotificationId(0) }
    }

    /// It never says that more is waiting, so that a long list cannot keep the writer busy.
    pub fn run_once(&mut self, engine: &Engine) -> Step {
        let Self { sandbox, after } = *self;
        let held = engine
            .store()
            .read(|db| db.held_for(Reason::OF_WALLETS, sandbox, after, PAYMENTS_PER_STEP))?;
        let last_of_a_full_step = held.get(PAYMENTS_PER_STEP - 1);
        self.after = last_of_a_full_step.map_or(NotificationId(0), |it| it.id);
        let freed = self.freed(engine, &held)?;
        if !freed.is_empty() {
            engine.submit_own(AUTHOR, freed).wait()?;
        }
        Ok(false)
    }

    /// The retries that would change something. The others are only rehearsed, so they count as no work.
    fn freed(
        &self,
        engine: &Engine,
        held: &[Notification],
    ) -> Result<Vec<RetryNotification>, Problem> {
        if held.is_empty() {
            return Ok(Vec::new());
        }
        let retry = |it: &Notification| RetryNotification { id: it.id, sandbox: self.sandbox };
        let requests = held.iter().map(|it| Request::unkeyed(retry(it).into())).collect();
        let submission = Submission::new(requests, Author::system(AUTHOR));
        let rehearsal = engine.submit(Submission { mode: Mode::Rehearsal, ..submission }).wait()?;

        let mut freed = Vec::new();
        for (payment, answer) in held.iter().zip(rehearsal.answers) {
            let unchanged = serde_json::to_string(&NotificationView::from(payment));
            if *answer.body != unchanged.expect("a notification is plain data") {
                freed.push(retry(payment));
            }
        }
        Ok(freed)
    }
}
