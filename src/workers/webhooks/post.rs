//! One attempt at a delivery, as Standard Webhooks describes it.

use std::time::Duration;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{
    engine::credentials::random_bytes,
    ledger::Timestamp,
    outbound,
    store::{Delivery, DeliveryStatus, Webhook},
};

const SECRET_PREFIX: &str = "whsec_";
const HOUR: u64 = 3_600;
/// The seconds between attempts, a little over three days in all.
const PAUSES: [u64; 11] =
    [1, 5, 30, 300, 1_800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
/// An answer is read only so that its connection can be used again. A longer one costs just that.
const ANSWER_BYTES: u64 = 64 * 1024;
pub const GONE: i64 = 410;

pub fn new_secret() -> String {
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(random_bytes::<32>()))
}

/// What an endpoint answered.
pub struct Answer {
    status_code: u16,
    retry_after: Option<u64>,
}

pub fn send(
    agent: &ureq::Agent,
    to: &Webhook,
    delivery: &Delivery,
    body: &[u8],
) -> Result<Answer, String> {
    let key = BASE64_STANDARD.decode(to.secret.trim_start_matches(SECRET_PREFIX));
    let key = key.map_err(|_| "the stored secret is not base64")?;
    let (id, time) = (delivery.event_id.to_string(), chrono::Utc::now().timestamp().to_string());
    let mac = Hmac::<Sha256>::new_from_slice(&key).expect("HMAC takes a key of any length");
    let mac = mac.chain_update(format!("{id}.{time}.")).chain_update(body).finalize();
    let request = agent
        .post(&to.url)
        .content_type("application/json")
        .header("webhook-id", id)
        .header("webhook-timestamp", time)
        .header("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes())));

    let mut answer = request.send(body).map_err(|error| outbound::describe(&error))?;
    let _ = answer.body_mut().with_config().limit(ANSWER_BYTES).read_to_vec();
    let retry_after =
        answer.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
    Ok(Answer { status_code: answer.status().as_u16(), retry_after })
}

/// The delivery as it stands after one more attempt.
pub fn after(delivery: Delivery, outcome: Result<Answer, String>, now: Timestamp) -> Delivery {
    let code = outcome.as_ref().ok().map(|answer| i64::from(answer.status_code));
    let asked = outcome.as_ref().ok().and_then(|answer| answer.retry_after).unwrap_or(0);
    let (status, pause) = match (code, PAUSES.get(delivery.attempts as usize)) {
        (Some(200..300), _) => (DeliveryStatus::Delivered, None),
        (Some(GONE), _) | (_, None) => (DeliveryStatus::Failed, None),
        (_, Some(pause)) => (DeliveryStatus::Pending, Some(asked.clamp(*pause, 24 * HOUR))),
    };
    // Jitter keeps an outage's failures from all coming back at the same moment.
    let jittered = |seconds| Duration::from_secs(seconds).mul_f64(1.0 + fastrand::f64() / 5.0);
    Delivery {
        status,
        attempts: delivery.attempts + 1,
        last_status_code: code,
        last_error: match outcome {
            _ if status == DeliveryStatus::Delivered => None,
            Ok(answer) => Some(format!("the endpoint answered {}", answer.status_code)),
            Err(why) => Some(why),
        },
        next_attempt_at: pause.map(|seconds| now + jittered(seconds)),
        updated_at: now,
        ..delivery
    }
}
