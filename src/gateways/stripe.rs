//! Stripe signs each event with its time, and counts in minor units of its own.
//! One payment sends several events, which all name its PaymentIntent.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::{forged, json::Json, same_secret};
use crate::{
    engine::Problem,
    ledger::{Claim, Currency, Decimal, Gateway, Notification, Timestamp},
};

const TOLERANCE_SECONDS: u64 = 300;

pub struct Stripe {
    pub webhook_secret: String,
}

impl Stripe {
    pub fn read(
        &self,
        signature: &str,
        body: &[u8],
        now: Timestamp,
    ) -> Result<Option<Notification>, Problem> {
        self.verify(signature, body, now)?;
        let event = Json::parse(body)?;
        let object = event.object("data").object("object");
        let Some((claim, amount)) = claim(&event.text("type"), &object) else { return Ok(None) };

        let sandbox = event.get("livemode") != Some(true);
        let currency = object.get("currency");
        let mut fact = Notification {
            currency,
            amount: currency
                .and_then(|code| object.get::<Decimal>(amount)?.shifted(decimals(code))),
            ..Notification::new(
                Gateway::Stripe,
                sandbox,
                claim,
                object.id(&["payment_intent", "id"])?,
            )
        };
        match claim {
            Claim::Paid => {
                let from_metadata = object.object("metadata").get("intent_id");
                fact.intent_id = from_metadata.or_else(|| object.get("client_reference_id"));
            }
            Claim::RefundTotal => fact.happened_at = created(&event),
            _ => fact.part_id = Some(object.id(&["id"])?),
        }
        if claim == Claim::RefundFailed {
            (fact.began_at, fact.happened_at) = (created(&object), created(&event));
        }
        Ok(Some(fact))
    }

    fn verify(&self, header: &str, body: &[u8], now: Timestamp) -> Result<(), Problem> {
        let values = |name| header.split(',').filter_map(move |it| it.trim().strip_prefix(name));
        let time = values("t=").next().unwrap_or_default();
        let mac = Hmac::<Sha256>::new_from_slice(self.webhook_secret.as_bytes())
            .expect("HMAC takes a key of any length");
        let mac = mac.chain_update(time).chain_update(".").chain_update(body).finalize();
        let expected = hex::encode(mac.into_bytes());
        if !values("v1=").any(|signature| same_secret(signature, &expected)) {
            return Err(forged("Stripe-Signature is missing or does not match the body."));
        }
        if !time.parse().is_ok_and(|time: i64| time.abs_diff(now.0 / 1000) <= TOLERANCE_SECONDS) {
            return Err(forged("Stripe-Signature's time is over five minutes from this server's."));
        }
        Ok(())
    }
}

fn created(object: &Json) -> Option<Timestamp> {
    object.get::<u32>("created").map(|seconds| Timestamp(i64::from(seconds) * 1000))
}

/// What an event says, and which field holds its amount.
fn claim(event_type: &str, object: &Json) -> Option<(Claim, &'static str)> {
    Some(match event_type {
        "payment_intent.succeeded" => (Claim::Paid, "amount_received"),
        "checkout.session.completed" | "checkout.session.async_payment_succeeded"
            if object.text("payment_status") == "paid" =>
        {
            (Claim::Paid, "amount_total")
        }
        "charge.refunded" => (Claim::RefundTotal, "amount_refunded"),
        "refund.failed" => (Claim::RefundFailed, "amount"),
        "refund.created" | "refund.updated" | "charge.refund.updated" => {
            match object.text("status").as_str() {
                "pending" | "succeeded" => (Claim::Refund, "amount"),
                "failed" | "canceled" => (Claim::RefundFailed, "amount"),
                _ => return None,
            }
        }
        "charge.dispute.funds_withdrawn" => (Claim::Chargeback, "amount"),
        "charge.dispute.funds_reinstated" => (Claim::ChargebackWon, "amount"),
        _ => return None,
    })
}

/// Stripe's decimals, which are not always ISO 4217's: it gives IDR, ISK and UGX two, and MGA none.
fn decimals(currency: Currency) -> u32 {
    match currency.as_str() {
        "BIF" | "CLP" | "DJF" | "GNF" | "JPY" | "KMF" | "KRW" | "MGA" | "PYG" | "RWF" | "VND"
        | "VUV" | "XAF" | "XOF" | "XPF" => 0,
        "BHD" | "JOD" | "KWD" | "OMR" | "TND" => 3,
        _ => 2,
    }
}
