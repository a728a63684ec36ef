//! One attempt at a delivery, as Standard Webhooks describes it.

use std::time::{Duration, SystemTime};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use ureq::http::HeaderMap;

use crate::{
    engine::credentials::random_bytes,
    outbound,
    store::{Delivery, Webhook},
};

const SECRET_PREFIX: &str = "whsec_";
/// An answer is read only so that its connection can be used again. A longer one costs just that.
const ANSWER_BYTES: u64 = 64 * 1024;

pub fn new_secret() -> String {
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(random_bytes::<32>()))
}

/// What an endpoint answered.
pub struct Answer {
    pub status_code: u16,
    pub retry_after: Option<Duration>,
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
    Ok(Answer { status_code: answer.status().as_u16(), retry_after: retry_after(answer.headers()) })
}

/// A date is measured from the answer's own `Date`, because the two machines' clocks may differ.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let asked = header("retry-after")?;
    if let Ok(seconds) = asked.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let until = httpdate::parse_http_date(asked).ok()?;
    let their_time = header("date").and_then(|date| httpdate::parse_http_date(date).ok());
    Some(until.duration_since(their_time.unwrap_or_else(SystemTime::now)).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_as_seconds_or_as_any_http_date() {
        for (asked, seconds) in [
            ("120", Some(120)),
            ("Tue, 01 Jan 2030 10:02:00 GMT", Some(120)),
            ("Tuesday, 01-Jan-30 10:02:00 GMT", Some(120)),
            ("Tue Jan  1 10:02:00 2030", Some(120)),
            ("Tue, 01 Jan 2030 09:00:00 GMT", Some(0)),
            ("-5", None),
            ("soon", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("date", "Tue, 01 Jan 2030 10:00:00 GMT".parse().unwrap());
            headers.insert("retry-after", asked.parse().unwrap());
            assert_eq!(retry_after(&headers), seconds.map(Duration::from_secs), "{asked}");
        }
    }
}
