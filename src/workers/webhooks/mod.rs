//! Sends events to webhook endpoints, at least once each.
//!
//! Every endpoint follows the feed at its own pace, so the feed is the queue and a write does
//! nothing for its subscribers. An endpoint with work gets a courier, with threads of its own.

mod attempt;
mod courier;
mod post;
mod senders;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::JoinHandle,
};

use foldhash::HashMap;

pub use self::post::new_secret;

use self::courier::Courier;
use super::Step;
use crate::{
    engine::Engine,
    ledger::WebhookId,
    limits::WEBHOOK_TIMEOUT,
    metrics::METRICS,
    outbound,
    store::{self, Db, Webhook},
};

pub struct Dispatcher {
    agent: ureq::Agent,
    stopping: Arc<AtomicBool>,
    couriers: HashMap<WebhookId, JoinHandle<()>>,
}

impl Default for Dispatcher {
    fn default() -> Self {
        let agent = outbound::agent(WEBHOOK_TIMEOUT);
        Self { agent, stopping: Arc::default(), couriers: HashMap::default() }
    }
}

impl Dispatcher {
    /// Starts a courier for each endpoint that has work and no courier in any process.
    pub fn run_once(&mut self, engine: &Engine) -> Step {
        self.couriers.retain(|_, courier| !courier.is_finished());
        let (store, mut lag_ms) = (engine.store(), 0);
        let webhooks = store.read(|db| db.enabled_webhooks())?;
        let horizon = if webhooks.is_empty() { 0 } else { store.horizon()? };
        for webhook in webhooks {
            let backlog = store.read(|db| Backlog::of(db, &webhook, horizon))?;
            lag_ms = lag_ms.max(backlog.age_ms);
            if backlog.needs_courier && !self.couriers.contains_key(&webhook.id) {
                let id = webhook.id;
                let courier = Courier::start(engine, webhook, &self.agent, &self.stopping);
                let courier =
                    courier.map_err(|error| store::Error::Unavailable(error.to_string()))?;
                self.couriers.insert(id, courier);
            }
        }
        METRICS.webhook_lag_seconds.set(lag_ms as f64 / 1000.0);
        Ok(false)
    }
}

struct Backlog {
    /// Of the oldest event that the endpoint still waits for.
    age_ms: i64,
    needs_courier: bool,
}

impl Backlog {
    fn of(db: &mut Db, webhook: &Webhook, horizon: i64) -> store::Result<Self> {
        let next_event = db.headlines(webhook, horizon, 1)?.pop().map(|event| event.at);
        let oldest = db.oldest_pending(webhook.id)?.or(next_event);
        let age_ms = oldest.map_or(0, |since| db.now.0 - since.0);

        let has_work = next_event.is_some() || db.count_due(webhook.id, 1)? > 0;
        let is_free = webhook.leased_until <= db.now && webhook.takes_deliveries();
        // Taking the lease puts the waits right after the clock has gone back.
        let needs_courier = (has_work && is_free) || webhook.is_ahead_of(db.now);
        Ok(Self { age_ms, needs_courier })
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Release);
        for (_, courier) in self.couriers.drain() {
            let _ = courier.join();
        }
    }
}

/// Keeps the delivery log within its limits, in transactions too short to hold up money.
pub fn prune(engine: &Engine) -> Step {
    let mut more = false;
    for stale in engine.store().read(|db| db.stale_deliveries())? {
        more |= engine.chore(move |db| db.prune_deliveries(stale)).wait()?;
    }
    for spent in engine.store().read(|db| db.spent_webhooks())? {
        engine.chore(move |db| db.forget_webhook(spent)).wait()?;
    }
    Ok(more)
}
