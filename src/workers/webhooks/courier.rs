//! Serves one endpoint for as long as it has work.
//!
//! Each round is one transaction, which renews the lease, records the finished attempts and turns
//! new events into deliveries. The senders work on between rounds, outside any transaction.

use std::{
    io, mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::RecvTimeoutError,
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use foldhash::HashSet;
use serde_json::json;

use super::{
    attempt::{Attempt, update_health},
    senders::{Parcel, Senders},
};
use crate::{
    engine::{Engine, Problem, credentials::random_bytes},
    ledger::{Author, DeliveryId},
    limits::PENDING_DELIVERIES,
    store::{Db, DeliveryStatus, Webhook},
};

/// Deliveries in memory at once.
const WINDOW: usize = 512;
const ROUND: Duration = Duration::from_millis(50);
/// After a crash, another courier takes over within this time.
const LEASE: Duration = Duration::from_secs(5);
const RENEWAL: Duration = Duration::from_secs(1);
const LINGER: Duration = Duration::from_secs(1);
/// How often an endpoint with too many pending deliveries is tried with one more event.
const PROBE: Duration = Duration::from_secs(30);

/// The new events that a round may turn into deliveries.
#[derive(Clone, Copy)]
struct Intake {
    horizon: i64,
    room: usize,
}

const NO_INTAKE: Intake = Intake { horizon: 0, room: 0 };

pub struct Courier {
    engine: Engine,
    /// As of the latest round.
    webhook: Webhook,
    /// Where the senders post, which an edit does not change.
    url: String,
    holder: i64,
    senders: Senders,
    /// Handed to the senders, and not yet back.
    in_flight: HashSet<DeliveryId>,
    /// Back from the senders. They must be recorded before deliveries are next handed out.
    finished: Vec<Attempt>,
    /// Whether the latest first attempt succeeded.
    takes_new_events: bool,
    last_admission: Instant,
    stopping: Arc<AtomicBool>,
}

impl Courier {
    pub fn start(
        engine: &Engine,
        webhook: Webhook,
        agent: &ureq::Agent,
        stopping: &Arc<AtomicBool>,
    ) -> io::Result<JoinHandle<()>> {
        let mut courier = Self {
            engine: engine.clone(),
            senders: Senders::start(agent.clone(), webhook.clone())?,
            url: webhook.url.clone(),
            webhook,
            holder: i64::from_le_bytes(random_bytes()),
            in_flight: HashSet::default(),
            finished: Vec::new(),
            takes_new_events: false,
            last_admission: Instant::now(),
            stopping: stopping.clone(),
        };
        thread::Builder::new().name("courier".into()).spawn(move || {
            let served = courier.serve();
            let left = courier.leave();
            if let Err(error) = served.and(left) {
                let webhook_id = courier.webhook.id;
                tracing::warn!(%webhook_id, %error, "deliveries were interrupted");
            }
        })
    }

    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Acquire)
    }

    fn serve(&mut self) -> Result<(), Problem> {
        let (mut last_work, mut renew_at) = (Instant::now(), Instant::now());
        while !self.is_stopping() && last_work.elapsed() < LINGER {
            let horizon = self.engine.store().horizon()?;
            let had_news = self.has_news(horizon)?;
            let room = if had_news { self.room()? } else { 0 };
            if room > 0 || !self.finished.is_empty() || Instant::now() >= renew_at {
                renew_at = Instant::now() + RENEWAL;
                let holds_lease = self.write_round(LEASE, Intake { horizon, room })?;
                if !holds_lease {
                    break;
                }
            }
            if self.senders.are_closed() || !self.hand_out()? {
                break;
            }
            if had_news || !self.in_flight.is_empty() {
                last_work = Instant::now();
            }
            // With a backlog, the next round begins while the senders still have work.
            let is_behind =
                self.in_flight.len() > WINDOW / 2 || (room > 1 && self.has_news(horizon)?);
            self.collect(ROUND, is_behind.then_some(WINDOW / 2));
        }
        Ok(())
    }

    fn has_news(&self, horizon: i64) -> Result<bool, Problem> {
        let next = self.engine.store().read(|db| db.headlines(&self.webhook, horizon, 1))?;
        Ok(!next.is_empty())
    }

    /// How many new events to take on. An endpoint that keeps failing leaves them in the feed,
    /// where they cost nothing, until it takes a new one again.
    fn room(&mut self) -> Result<usize, Problem> {
        let id = self.webhook.id;
        let overflow =
            |db: &mut Db| db.delivery_beyond(id, DeliveryStatus::Pending, PENDING_DELIVERIES - 1);
        let is_full = self.engine.store().read(overflow)?.is_some();
        let mut room = WINDOW - self.in_flight.len();
        if is_full && !self.takes_new_events {
            let probes = if self.last_admission.elapsed() > PROBE { 1 } else { 0 };
            room = room.min(probes);
        }
        if room > 0 {
            self.last_admission = Instant::now();
        }
        Ok(room)
    }

    /// Returns false if the endpoint is no longer this courier's.
    fn write_round(&mut self, lease: Duration, intake: Intake) -> Result<bool, Problem> {
        let (id, holder, url) = (self.webhook.id, self.holder, self.url.clone());
        let attempts = mem::take(&mut self.finished);
        let written = self.engine.chore(move |db| {
            let Some(mut webhook) = db.lease_webhook(id, holder, lease)? else { return Ok(None) };
            let deliveries: Vec<_> =
                attempts.iter().map(|attempt| attempt.delivery_afterwards(db.now)).collect();
            db.record_attempts(&deliveries)?;

            // What the old URL answered says nothing about a new one.
            let mut newly_gone = false;
            if webhook.url == url {
                update_health(db, &mut webhook, &attempts)?;
                newly_gone = webhook.enabled && attempts.iter().any(Attempt::found_endpoint_gone);
            }
            if newly_gone {
                db.edit_webhook(id, None, None, Some(false))?;
            } else if webhook.takes_deliveries() && intake.room > 0 {
                // Deliveries that are due, in flight or not, come before new ones.
                let room = intake.room.min(WINDOW - db.count_due(id, WINDOW as i64)? as usize);
                let events = db.headlines(&webhook, intake.horizon, room as i64)?;
                db.admit_events(&webhook, events)?;
            }
            Ok(db.webhook(id)?.map(|webhook| (webhook, newly_gone)))
        });
        let Some((webhook, newly_gone)) = written.wait()? else { return Ok(false) };
        self.webhook = webhook;
        if newly_gone {
            let details = json!({"webhook_id": id});
            self.engine.report("webhook_disabled", Author::system("webhooks"), details).wait()?;
        }
        Ok(true)
    }

    /// Fills the window with due deliveries. Returns false if the endpoint has been paused,
    /// disabled, moved or deleted.
    fn hand_out(&mut self) -> Result<bool, Problem> {
        let id = self.webhook.id;
        let found = self.engine.store().read(|db| {
            if !db.webhook(id)?.is_some_and(|it| it.takes_deliveries() && it.url == self.url) {
                return Ok(None);
            }
            let mut due = db.due_deliveries(id, WINDOW as i64)?;
            due.retain(|it| !self.in_flight.contains(&it.id));
            due.truncate(WINDOW - self.in_flight.len());
            let events = db.events_by_id(&due.iter().map(|it| it.event_id).collect::<Vec<_>>())?;
            Ok(Some((due, events)))
        })?;
        let Some((due, events)) = found else { return Ok(false) };
        for delivery in due {
            let body = events.get(&delivery.event_id).and_then(|it| serde_json::to_vec(it).ok());
            self.in_flight.insert(delivery.id);
            self.senders.hand(Parcel { delivery, body });
        }
        Ok(true)
    }

    /// Gathers attempts for a time, or until only `enough` are left in flight.
    fn collect(&mut self, longest: Duration, enough: Option<usize>) {
        let deadline = Instant::now() + longest;
        while enough.is_none_or(|enough| self.in_flight.len() > enough) {
            match self.senders.next_attempt(deadline) {
                Ok(attempt) => {
                    self.in_flight.remove(&attempt.delivery.id);
                    if attempt.delivery.attempts == 0 {
                        self.takes_new_events = attempt.succeeded();
                    }
                    self.finished.push(attempt);
                }
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => {
                    // The rest were never sent, and stay pending.
                    self.in_flight.clear();
                    return;
                }
            }
        }
    }

    /// Waits for the sends under way, and gives up the lease.
    fn leave(&mut self) -> Result<(), Problem> {
        let was_told_to_stop = self.senders.are_closed();
        self.senders.close();
        // Each answer is awaited then, or every pause would have the slower requests sent twice.
        while was_told_to_stop && !self.in_flight.is_empty() && !self.is_stopping() {
            self.collect(ROUND, Some(0));
            if !self.write_round(LEASE, NO_INTAKE)? {
                return Ok(());
            }
            self.collect(RENEWAL, Some(0));
        }
        self.collect(LINGER, Some(0));
        self.write_round(Duration::ZERO, NO_INTAKE)?;
        Ok(())
    }
}
