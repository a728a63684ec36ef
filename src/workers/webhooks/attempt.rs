//! What an attempt's outcome means for its delivery and for its endpoint.

use std::time::Duration;

use super::post::Answer;
use crate::{
    ledger::Timestamp,
    store::{self, Db, Delivery, DeliveryStatus, Webhook},
};

const HOUR: u64 = 3_600;
/// The seconds between attempts, a little over three days in all.
const WAITS: [u64; 11] =
    [1, 5, 30, 300, 1_800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
/// The bounds that `Retry-After` is kept within.
const SHORTEST_ASKED: Duration = Duration::from_secs(1);
const LONGEST_ASKED: Duration = Duration::from_secs(24 * HOUR);
/// For a 429 that does not say how long.
const DEFAULT_PAUSE: Duration = Duration::from_secs(5);

const GONE: u16 = 410;
const TOO_MANY_REQUESTS: u16 = 429;
const UNAVAILABLE: u16 = 503;

/// It holds no times. They are set when it is recorded, as the clock may be set in between.
pub struct Attempt {
    /// As it was before the attempt.
    pub delivery: Delivery,
    /// The error says why there was no answer.
    pub outcome: Result<Answer, String>,
}

impl Attempt {
    fn status_code(&self) -> Option<u16> {
        self.outcome.as_ref().ok().map(|answer| answer.status_code)
    }

    fn asked_wait(&self) -> Option<Duration> {
        let asked = self.outcome.as_ref().ok()?.retry_after?;
        Some(asked.clamp(SHORTEST_ASKED, LONGEST_ASKED))
    }

    pub fn succeeded(&self) -> bool {
        matches!(self.status_code(), Some(200..300))
    }

    pub fn found_endpoint_gone(&self) -> bool {
        self.status_code() == Some(GONE)
    }

    /// How long the whole endpoint is to be left alone.
    pub fn pause(&self) -> Option<Duration> {
        match self.status_code()? {
            TOO_MANY_REQUESTS => Some(self.asked_wait().unwrap_or(DEFAULT_PAUSE)),
            UNAVAILABLE => self.asked_wait(),
            _ => None,
        }
    }

    /// `None` if the delivery is not tried again.
    fn wait_before_retry(&self) -> Option<Duration> {
        if self.succeeded() || self.found_endpoint_gone() {
            return None;
        }
        let usual = Duration::from_secs(*WAITS.get(self.delivery.attempts as usize)?);
        let wait = usual.max(self.asked_wait().unwrap_or_default());
        // Jitter keeps an outage's failures from all coming back at the same moment.
        Some(wait.mul_f64(1.0 + fastrand::f64() / 5.0))
    }

    pub fn delivery_afterwards(&self, now: Timestamp) -> Delivery {
        let next_attempt_at = self.wait_before_retry().map(|wait| now + wait);
        let status = if self.succeeded() {
            DeliveryStatus::Delivered
        } else if next_attempt_at.is_some() {
            DeliveryStatus::Pending
        } else {
            DeliveryStatus::Failed
        };
        let last_error = match &self.outcome {
            Ok(_) if self.succeeded() => None,
            Ok(answer) => Some(format!("the endpoint answered {}", answer.status_code)),
            Err(why) => Some(why.clone()),
        };
        Delivery {
            status,
            attempts: self.delivery.attempts + 1,
            last_status_code: self.status_code().map(i64::from),
            last_error,
            next_attempt_at,
            updated_at: now,
            ..self.delivery.clone()
        }
    }
}

/// Notes whether an endpoint is paused or failing after these attempts, which come oldest first.
pub fn update_health(db: &mut Db, to: &mut Webhook, attempts: &[Attempt]) -> store::Result<()> {
    let before = (to.paused_until, to.failing_since);
    for attempt in attempts {
        if let Some(pause) = attempt.pause() {
            to.paused_until = to.paused_until.max(Some(db.now + pause));
        }
        if attempt.succeeded() {
            to.failing_since = None;
        } else if to.failing_since.is_none() {
            to.failing_since = Some(db.now);
        }
    }
    if (to.paused_until, to.failing_since) != before {
        db.set_webhook_health(to.id, to.paused_until, to.failing_since)?;
    }
    Ok(())
}
