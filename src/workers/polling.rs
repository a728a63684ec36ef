//! Asks Midtrans about pending intents and unconfirmed notifications, in case its news never arrives.
//!
//! The plan is only in memory: a server that starts asks once about all that is recent.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use super::Step;
use crate::{
    engine::{Engine, Problem},
    gateways::{Midtrans, Unconfirmed, contest_unsigned_ids},
    ledger::{
        Confirmed, Hint, IntentId, IntentStatus, Label, Notification, NotificationId, Reason,
        Timestamp, operations::Receive,
    },
    limits::{POLL_CALLS_PER_STEP, POLL_CATCH_UP, POLL_FOR, POLL_LONGEST_GAP, POLLED_ORDERS},
};

const ROWS_PER_STEP: usize = 1_000;
/// A stopping server waits for the step, so a slow Midtrans gets no further call after this.
const STEP_TIME: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Intent(IntentId),
    Doubt(NotificationId),
}

/// What came of asking.
enum Reply {
    Settled,
    StillOpen,
    NoAnswer,
}

pub struct Poller {
    midtrans: Midtrans,
    sandbox: bool,
    /// How long a notification gets to arrive by itself.
    first_wait: Duration,
    /// When to ask about what, and since when it has been open.
    plan: BTreeMap<(Timestamp, Subject), Timestamp>,
    /// The last intent that has been looked at for the plan.
    last_intent: Option<(Timestamp, IntentId)>,
    /// A doubt can close and open again under its id, so they are read round and round.
    last_doubt: NotificationId,
    planned_doubts: BTreeSet<NotificationId>,
    /// While Midtrans does not answer: how long the last pause was, and when it ends.
    pause: Option<(Duration, Instant)>,
}

impl Poller {
    pub fn new(midtrans: Midtrans, sandbox: bool, first_wait: Duration) -> Self {
        Self {
            midtrans,
            sandbox,
            first_wait,
            plan: BTreeMap::new(),
            last_intent: None,
            last_doubt: NotificationId(0),
            planned_doubts: BTreeSet::new(),
            pause: None,
        }
    }

    /// It never says that more is waiting, which bounds the rate of calls.
    pub fn run_once(&mut self, engine: &Engine) -> Step {
        let (started, now) = (Instant::now(), engine.store().now());
        if self.plan.len() < POLLED_ORDERS {
            self.plan_intents(engine, now)?;
            self.plan_doubts(engine, now)?;
        }
        if self.pause.is_some_and(|(_, until)| started < until) {
            return Ok(false);
        }

        // The newest go first: their customers are waiting, and a backlog's are not.
        let due = self.plan.iter().take_while(|((at, _), _)| *at <= now);
        let mut due: Vec<_> = due.map(|(turn, since)| (*since, *turn)).collect();
        due.sort_unstable();
        for (since, (at, subject)) in due.into_iter().rev().take(POLL_CALLS_PER_STEP) {
            let reply = self.ask_about(engine, subject)?;
            self.plan.remove(&(at, subject));
            self.follow_up(subject, since, now, reply);
            if self.pause.is_some() || started.elapsed() > STEP_TIME {
                break;
            }
        }
        Ok(false)
    }

    fn plan_intents(&mut self, engine: &Engine, now: Timestamp) -> Result<(), Problem> {
        let after = self.last_intent.unwrap_or((before(now, POLL_CATCH_UP), IntentId::default()));
        let until = before(now, self.first_wait);
        for intent in engine.store().read(|db| db.intents_made(after, until, ROWS_PER_STEP))? {
            self.last_intent = Some((intent.created_at, intent.intent_id));
            if intent.status == IntentStatus::Pending {
                self.plan.insert((now, Subject::Intent(intent.intent_id)), intent.created_at);
            }
        }
        Ok(())
    }

    fn plan_doubts(&mut self, engine: &Engine, now: Timestamp) -> Result<(), Problem> {
        let (sandbox, after) = (self.sandbox, self.last_doubt);
        let doubts = engine
            .store()
            .read(|db| db.held_for(&[Reason::Unconfirmed], sandbox, after, ROWS_PER_STEP))?;
        self.last_doubt = doubts.get(ROWS_PER_STEP - 1).map_or(NotificationId(0), |it| it.id);
        for doubt in doubts {
            if self.planned_doubts.insert(doubt.id) {
                self.plan.insert((now + self.first_wait, Subject::Doubt(doubt.id)), now);
            }
        }
        Ok(())
    }

    /// Each wait is as long as the subject has been open, so it doubles. An open doubt is never given up.
    fn follow_up(&mut self, subject: Subject, since: Timestamp, now: Timestamp, reply: Reply) {
        let age = Duration::from_millis((now.0 - since.0).max(0) as u64);
        let wait = age.max(self.first_wait).min(POLL_LONGEST_GAP);
        let last_pause = self.pause.take().map(|(length, _)| length);
        let next = match (reply, subject) {
            (Reply::NoAnswer, _) => {
                let length = last_pause.map_or(STEP_TIME, |it| (it * 2).min(LONGEST_PAUSE));
                self.pause = Some((length, Instant::now() + length));
                (age < POLL_CATCH_UP || matches!(subject, Subject::Doubt(_))).then_some(now + wait)
            }
            (Reply::StillOpen, Subject::Intent(_)) => (age < POLL_FOR).then_some(now + wait),
            (Reply::StillOpen, Subject::Doubt(_)) => Some(now + wait),
            (Reply::Settled, _) => None,
        };
        match (next, subject) {
            (Some(at), _) => {
                self.plan.insert((at, subject), since);
            }
            (None, Subject::Doubt(id)) => {
                self.planned_doubts.remove(&id);
            }
            (None, Subject::Intent(_)) => {}
        }
    }

    fn ask_about(&self, engine: &Engine, subject: Subject) -> Result<Reply, Problem> {
        let store = engine.store();
        match subject {
            Subject::Intent(id) => {
                let intent = store.read(|db| db.intent(id))?;
                if intent.is_none_or(|it| it.status != IntentStatus::Pending) {
                    return Ok(Reply::Settled);
                }
                self.ask(engine, id.into(), None)
            }
            Subject::Doubt(id) => {
                let doubt = store.read(|db| db.notification(id))?;
                let Some(doubt) = doubt.filter(Notification::is_open_doubt) else {
                    return Ok(Reply::Settled);
                };
                for hint in doubt.open_hints() {
                    if let Reply::NoAnswer =
                        self.ask(engine, doubt.payment_id.clone(), Some(hint))?
                    {
                        return Ok(Reply::NoAnswer);
                    }
                }
                Ok(Reply::StillOpen)
            }
        }
    }

    /// What Midtrans says enters as a notification's facts do. The next turn sees if that settled it.
    fn ask(&self, engine: &Engine, order_id: Label, hint: Option<Hint>) -> Result<Reply, Problem> {
        let mut facts = match self.midtrans.facts(&order_id, &hint.clone().unwrap_or_default()) {
            Ok(facts) => facts,
            Err(Unconfirmed::NoSuchOrder | Unconfirmed::Behind) => return Ok(Reply::StillOpen),
            Err(Unconfirmed::NoAnswer(error)) => {
                tracing::warn!(%error, "Midtrans's status API could not be polled");
                return Ok(Reply::NoAnswer);
            }
        };
        engine.store().read(|db| contest_unsigned_ids(db, &mut facts, engine.store().now()))?;
        let confirmed = hint.map(|hint| Confirmed { order_id, hint });
        if !facts.is_empty() || confirmed.is_some() {
            let receive = Receive { facts, confirmed, sandbox: self.sandbox };
            engine.submit_own("midtrans", [receive]).wait()?;
        }
        Ok(Reply::StillOpen)
    }
}

fn before(time: Timestamp, span: Duration) -> Timestamp {
    Timestamp(time.0.saturating_sub(span.as_millis().try_into().unwrap_or(i64::MAX)))
}
