//! Stripe signs each event with its time, and counts in minor units of its own.
//! One payment sends several events, which all name its PaymentIntent.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::{forged, json::Json, same_secret, unrecognized};
use crate::{
    engine::Problem,
    ledger::{Caution, Claim, Currency, Decimal, Gateway, Label, Notification, Timestamp},
};

const TOLERANCE_SECONDS: u64 = 300;
/// Before this API version, what a partial capture leaves is reported as a refund.
const RELEASES_ARE_NO_REFUNDS_FROM: &str = "2025-03-31";

/// Events that move no money, unless [`claim`] says that they do. Each is a type or the start of one.
const QUIET: &[&str] = &[
    "payment_intent.amount_capturable_updated",
    "payment_intent.canceled",
    "payment_intent.created",
    "payment_intent.partially_funded",
    "payment_intent.payment_failed",
    "payment_intent.processing",
    "payment_intent.requires_action",
    "charge.dispute.",
    "charge.expired",
    "charge.failed",
    "charge.pending",
    "charge.refund",
    "charge.succeeded",
    "charge.updated",
    "checkout.session.async_payment_failed",
    "checkout.session.completed",
    "checkout.session.expired",
    "customer.",
    "payment_link.",
    "payment_method.",
    "refund.",
    "setup_intent.",
];

#[derive(Clone)]
pub struct Stripe {
    pub webhook_secret: String,
    pub sandbox: bool,
}

impl Stripe {
    pub fn read(
        &self,
        signature: &str,
        body: &[u8],
        now: Timestamp,
    ) -> Result<Vec<Notification>, Problem> {
        self.verify(signature, body, now)?;
        let event = Json::parse(body)?;
        let (kind, object) = (event.text("type"), event.object("data").object("object"));
        let sandbox = event.get("livemode") != Some(true);
        // The dashboard's and the CLI's test events come in test mode, and name no intent.
        if sandbox && !self.sandbox && intent_in(&object).is_none() {
            return Ok(Vec::new());
        }
        let in_major_units = |minor: Option<u64>| {
            let currency = object.get("currency")?;
            minor?.to_string().parse::<Decimal>().ok()?.shifted(decimals(currency))
        };

        let Some((claim, amount)) = claim(&kind, &object) else {
            if QUIET.iter().any(|quiet| kind.starts_with(quiet)) {
                return Ok(Vec::new());
            }
            let amount = in_major_units(object.first(&["amount_paid", "amount_total", "amount"]));
            let payment_id = payment_in(&object);
            let kept =
                unrecognized::keep(Gateway::Stripe, sandbox, body, &kind, &object, payment_id);
            return Ok(Vec::from_iter(kept.map(|fact| Notification { amount, ..fact })));
        };
        let payment_id = object.id(&["payment_intent", "charge", "id"])?;
        // A report may know a payment only by its charge.
        let charge = object.get(if kind == "charge.refunded" { "id" } else { "charge" });
        let stating = |claim, amount| Notification {
            alias: charge
                .clone()
                .filter(|id| !matches!(claim, Claim::Paid | Claim::Released) && *id != payment_id),
            currency: object.get("currency"),
            amount: in_major_units(amount),
            ..Notification::new(Gateway::Stripe, sandbox, claim, payment_id.clone())
        };

        let mut fact = stating(claim, amount);
        match claim {
            Claim::Paid => {
                fact.intent_id = intent_in(&object);
                let is_connected = !event.text("account").is_empty();
                fact.caution = is_connected.then_some(Caution::ConnectedAccount);
            }
            Claim::RefundTotal => fact.happened_at = created(&event),
            _ => fact.part_id = Some(object.id(&["id"])?),
        }
        if claim == Claim::RefundFailed {
            (fact.began_at, fact.happened_at) = (created(&object), created(&event));
        }
        let release = released(&event, &object).map(|it| stating(Claim::Released, Some(it)));
        Ok(release.into_iter().chain([fact]).collect())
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

fn intent_in(object: &Json) -> Option<Label> {
    object.object("metadata").get("intent_id").or_else(|| object.get("client_reference_id"))
}

/// The PaymentIntent or the charge in an object of any kind. Refunds name nothing else, not even an invoice.
fn payment_in(object: &Json) -> Option<Label> {
    let fields = ["payment_intent", "charge"];
    let is_payment =
        |id: &Label| ["pi_", "ch_", "py_"].iter().any(|it| id.as_str().starts_with(it));
    let named = object.first(&fields).or_else(|| object.object("payment").first(&fields));
    named.or_else(|| object.get("id").filter(is_payment))
}

/// What an event says, and of how many minor units.
fn claim(event_type: &str, object: &Json) -> Option<(Claim, Option<u64>)> {
    let is_captured = object.get("captured") != Some(false);
    let (claim, amount) = match event_type {
        "payment_intent.succeeded" => (Claim::Paid, "amount_received"),
        "checkout.session.completed" | "checkout.session.async_payment_succeeded"
            if object.text("payment_status") == "paid" =>
        {
            (Claim::Paid, "amount_total")
        }
        "charge.succeeded" | "charge.captured" if is_captured && intent_in(object).is_some() => {
            return Some((Claim::Paid, object.first(&["amount_captured", "amount"])));
        }
        "charge.refunded" if is_captured => (Claim::RefundTotal, "amount_refunded"),
        "refund.failed" => (Claim::RefundFailed, "amount"),
        "refund.created" | "refund.updated" | "charge.refund.updated" => {
            match object.text("status").as_str() {
                "pending" | "succeeded" => (Claim::Refund, "amount"),
                "failed" | "canceled" => (Claim::RefundFailed, "amount"),
                _ => return None,
            }
        }
        "charge.dispute.funds_withdrawn" => (Claim::Chargeback, "amount"),
        "charge.dispute.funds_reinstated" => {
            match (object.text("status").as_str(), returned(object)) {
                ("lost", returned) => {
                    return Some((Claim::ChargebackReduced, returned.or(Some(0))));
                }
                ("won", _) | (_, None) => (Claim::ChargebackWon, "amount"),
                (_, returned) => return Some((Claim::ChargebackReduced, returned)),
            }
        }
        _ => return None,
    };
    Some((claim, object.get(amount)))
}

/// How much of a dispute has come back. Its balance transactions are in the account's currency.
fn returned(dispute: &Json) -> Option<u64> {
    let (mut withdrawn, mut returned, mut is_converted) = (0_u128, 0_u128, false);
    for entry in dispute.objects("balance_transactions") {
        let amount: i64 = entry.get("amount")?;
        let side = if amount < 0 { &mut withdrawn } else { &mut returned };
        *side += u128::from(amount.unsigned_abs());
        is_converted |= entry
            .get::<Currency>("currency")
            .is_some_and(|code| Some(code) != dispute.get("currency"));
    }
    if is_converted {
        let disputed = u128::from(dispute.get::<u64>("amount")?);
        returned = disputed.checked_mul(returned)?.checked_div(withdrawn)?;
    }
    returned.try_into().ok().filter(|returned| *returned > 0)
}

/// The part of an authorisation that was not captured, if Stripe counts it among the refunds.
fn released(event: &Json, object: &Json) -> Option<u64> {
    let captured: u64 = object.first(&["amount_received", "amount_captured"])?;
    let left = object.get::<u64>("amount")?.checked_sub(captured).filter(|left| *left > 0)?;
    let is_old = event.text("api_version").as_str() < RELEASES_ARE_NO_REFUNDS_FROM;
    let is_counted = match object.get::<u64>("amount_refunded") {
        Some(refunded) if refunded < left => false,
        Some(refunded) if refunded > captured => true,
        _ => is_old,
    };
    is_counted.then_some(left)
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
