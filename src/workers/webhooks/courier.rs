//! Serves one endpoint for as long as it has work.
//!
//! Each round is one transaction, which renews the lease, records the finished attempts and turns
//! new events into deliveries. The senders work on between rounds, outside any transaction.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use foldhash::HashSet;
use parking_lot::Mutex;
use serde_json::json;

use super::post::{self, GONE};
use crate::{
    engine::{Engine, Problem, credentials::random_bytes},
    ledger::{Author, DeliveryId},
    limits::{PENDING_DELIVERIES, WEBHOOK_CONNECTIONS},
    store::{Db, Delivery, DeliveryStatus, Webhook},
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

/// What a courier shares with its senders.
struct Target {
    engine: Engine,
    agent: ureq::Agent,
    /// As it was when the courier began.
    webhook: Webhook,
    parcels: Mutex<mpsc::Receiver<(Delivery, Vec<u8>)>>,
    closed: AtomicBool,
}

pub struct Courier {
    route: Arc<Target>,
    holder: i64,
    parcels: mpsc::Sender<(Delivery, Vec<u8>)>,
    attempts: mpsc::Receiver<Delivery>,
    /// Handed to the senders, and not yet recorded.
    in_flight: HashSet<DeliveryId>,
    /// Whether the latest first attempt succeeded.
    is_healthy: bool,
    last_admission: Instant,
}

impl Courier {
    pub fn start(
        engine: &Engine,
        webhook: Webhook,
        agent: &ureq::Agent,
        stopping: &Arc<AtomicBool>,
    ) -> io::Result<JoinHandle<()>> {
        let ((parcels, queue), (report, attempts)) = (mpsc::channel(), mpsc::channel());
        let route = Arc::new(Target {
            engine: engine.clone(),
            agent: agent.clone(),
            webhook,
            parcels: Mutex::new(queue),
            closed: AtomicBool::new(false),
        });
        for _ in 0..WEBHOOK_CONNECTIONS {
            let (route, report) = (route.clone(), report.clone());
            thread::Builder::new().name("sender".into()).spawn(move || route.send_all(&report))?;
        }
        let mut courier = Self {
            route,
            holder: i64::from_le_bytes(random_bytes()),
            parcels,
            attempts,
            in_flight: HashSet::default(),
            is_healthy: false,
            last_admission: Instant::now(),
        };
        let stopping = stopping.clone();
        thread::Builder::new().name("courier".into()).spawn(move || {
            let served = courier.serve(&stopping);
            if let Err(error) = served.and(courier.leave()) {
                let webhook_id = courier.route.webhook.id;
                tracing::warn!(%webhook_id, %error, "deliveries were interrupted");
            }
        })
    }

    fn serve(&mut self, stopping: &AtomicBool) -> Result<(), Problem> {
        let (route, mut attempts) = (self.route.clone(), Vec::new());
        let (store, mut webhook) = (route.engine.store(), route.webhook.clone());
        let (mut last_work, mut last_write) = (Instant::now(), None::<Instant>);
        while !stopping.load(Ordering::Acquire) && last_work.elapsed() < LINGER {
            let horizon = store.horizon()?;
            let has_news =
                |to: &Webhook| store.read(|db| Ok(db.headlines(to, horizon, 1)?.len() == 1));
            let had_news = has_news(&webhook)?;
            let room = if had_news { self.room()? } else { 0 };
            if room > 0
                || !attempts.is_empty()
                || last_write.is_none_or(|it| it.elapsed() > RENEWAL)
            {
                last_write = Some(Instant::now());
                let Some(leased) = self.write(attempts, LEASE, horizon, room)? else {
                    return Ok(());
                };
                webhook = leased;
            }
            if !self.hand_out()? {
                return Ok(());
            }
            if had_news || !self.in_flight.is_empty() {
                last_work = Instant::now();
            }
            // With a backlog, the next round begins while the senders still have work.
            let is_behind = self.in_flight.len() > WINDOW / 2 || (room > 1 && has_news(&webhook)?);
            attempts = self.collect(ROUND, is_behind.then_some(WINDOW / 2));
        }
        self.write(attempts, LEASE, 0, 0).map(drop)
    }

    /// How many new events to take on. An endpoint that keeps failing leaves them in the feed,
    /// where they cost nothing, until it takes a new one again.
    fn room(&mut self) -> Result<usize, Problem> {
        let id = self.route.webhook.id;
        let overflow =
            |db: &mut Db| db.delivery_beyond(id, DeliveryStatus::Pending, PENDING_DELIVERIES - 1);
        let is_full = self.route.engine.store().read(overflow)?.is_some();
        let room = WINDOW - self.in_flight.len();
        let room = if is_full && !self.is_healthy {
            room.min(usize::from(self.last_admission.elapsed() > PROBE))
        } else {
            room
        };
        if room > 0 {
            self.last_admission = Instant::now();
        }
        Ok(room)
    }

    /// Returns the endpoint as it is afterwards, unless it is no longer this courier's.
    fn write(
        &self,
        attempts: Vec<Delivery>,
        lease: Duration,
        horizon: i64,
        room: usize,
    ) -> Result<Option<Webhook>, Problem> {
        let (engine, id, holder) = (&self.route.engine, self.route.webhook.id, self.holder);
        let gone_url = attempts.iter().any(|it| it.last_status_code == Some(GONE));
        let gone_url = gone_url.then(|| self.route.webhook.url.clone());
        let written = engine.chore(move |db| {
            let Some(webhook) = db.lease_webhook(id, holder, lease)? else {
                return Ok((None, false));
            };
            db.record_attempts(&attempts)?;
            if webhook.enabled && gone_url.as_ref() == Some(&webhook.url) {
                return Ok((db.edit_webhook(id, None, None, Some(false))?, true));
            }
            if webhook.enabled && room > 0 {
                // Deliveries that are due, in flight or not, come before new ones.
                let room = room.min(WINDOW - db.count_due(id, WINDOW as i64)? as usize);
                let events = db.headlines(&webhook, horizon, room as i64)?;
                db.admit_events(&webhook, events)?;
            }
            Ok((db.webhook(id)?, false))
        });
        let (webhook, disabled) = written.wait()?;
        if disabled {
            engine
                .report("webhook_disabled", Author::system("webhooks"), json!({"webhook_id": id}))
                .wait()?;
        }
        Ok(webhook)
    }

    /// Fills the window with due deliveries. Returns false if the endpoint is no longer what the
    /// senders take it for.
    fn hand_out(&mut self) -> Result<bool, Problem> {
        let (id, url, in_flight) =
            (self.route.webhook.id, &self.route.webhook.url, &self.in_flight);
        let found = self.route.engine.store().read(|db| {
            if !db.webhook(id)?.is_some_and(|now| now.enabled && now.url == *url) {
                return Ok(None);
            }
            let mut due = db.due_deliveries(id, WINDOW as i64)?;
            due.retain(|it| !in_flight.contains(&it.id));
            due.truncate(WINDOW - in_flight.len());
            let events = db.events_by_id(&due.iter().map(|it| it.event_id).collect::<Vec<_>>())?;
            Ok(Some((due, events)))
        })?;
        let Some((due, events)) = found else { return Ok(false) };
        for delivery in due {
            let event = events.get(&delivery.event_id);
            let body = event.and_then(|it| serde_json::to_vec(it).ok()).unwrap_or_default();
            self.in_flight.insert(delivery.id);
            let _ = self.parcels.send((delivery, body));
        }
        Ok(!self.route.closed.load(Ordering::Acquire))
    }

    /// Gathers attempts for a time, or until only `enough` are left in flight.
    /// Each must be recorded before deliveries are next handed out.
    fn collect(&mut self, longest: Duration, enough: Option<usize>) -> Vec<Delivery> {
        let (deadline, mut attempts) = (Instant::now() + longest, Vec::new());
        while enough.is_none_or(|enough| self.in_flight.len() > enough) {
            let left = deadline.saturating_duration_since(Instant::now());
            let Ok(attempt) = self.attempts.recv_timeout(left) else { break };
            self.in_flight.remove(&attempt.id);
            if attempt.attempts == 1 {
                self.is_healthy = attempt.status == DeliveryStatus::Delivered;
            }
            attempts.push(attempt);
        }
        attempts
    }

    /// Waits briefly for the sends under way, and gives up the lease. The rest stay pending.
    fn leave(&mut self) -> Result<(), Problem> {
        self.route.closed.store(true, Ordering::Release);
        // With the queue closed, the senders end, and the last of them ends the wait.
        self.parcels = mpsc::channel().0;
        let attempts = self.collect(LINGER, Some(0));
        self.write(attempts, Duration::ZERO, 0, 0).map(drop)
    }
}

impl Target {
    fn send_all(&self, report: &mpsc::Sender<Delivery>) {
        let next = || self.parcels.lock().recv().ok();
        while let Some((delivery, body)) = next().filter(|_| !self.closed.load(Ordering::Acquire)) {
            let outcome = match body.as_slice() {
                [] => Err("the event is missing from the database".into()),
                body => post::send(&self.agent, &self.webhook, &delivery, body),
            };
            let attempt = post::after(delivery, outcome, self.engine.store().now());
            if attempt.last_status_code == Some(GONE) {
                self.closed.store(true, Ordering::Release);
            }
            let _ = report.send(attempt);
        }
    }
}
