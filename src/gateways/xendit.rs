//! Xendit sends a fixed token and an unsigned body, with amounts in major units.
//! Only the token tells its test mode from its live one. Each of its products has a callback of its own.

use super::{forged, json::Json, same_secret, unrecognized};
use crate::{
    engine::Problem,
    ledger::{Claim, Decimal, Gateway, IntentId, Label, Notification},
};

/// The references in the samples that the dashboard's "Test and save" sends.
const SAMPLE_REFERENCES: &[&str] = &[
    "invoice_123124123",
    "fixed-va-1487156410",
    "testing_id_123",
    "test-payload",
    "25cfd0f9-baee-44ca-9a12-6debe03f3c22",
];

/// The later samples have this for their `business_id`.
const SAMPLE_BUSINESS: &str = "sample_business_id";

/// In these, no money has moved.
const QUIET_STATUSES: &[&str] = &[
    "ACCEPTING_PAYMENTS",
    "ACTIVE",
    "AUTHORIZED",
    "AWAITING_CAPTURE",
    "CANCELED",
    "EXPIRED",
    "FAILED",
    "INACTIVE",
    "PENDING",
    "REQUIRES_ACTION",
];
/// The products whose statuses those are. Another's `PENDING` may be a dispute's.
const PRODUCTS: &[&str] = &[
    "",
    "capture",
    "direct_debit",
    "ewallet",
    "paylater",
    "payment",
    "payment_request",
    "payment_session",
    "qr",
    "refund",
];
/// These only save or check a way to pay.
const QUIET_PRODUCTS: &[&str] = &["credit_card", "payment_method", "payment_token"];

/// Where a message of an unknown kind may have its amount, best first.
const AMOUNTS: &[&str] = &[
    "paid_amount",
    "captured_amount",
    "capture_amount",
    "amount",
    "charge_amount",
    "request_amount",
];

/// Where such a message may have an id that refunds name, best first.
const PAYMENT_IDS: &[&str] = &["payment_id", "charge_id", "qrpy_id", "payment_request_id", "id"];

#[derive(Clone)]
pub struct Xendit {
    pub callback_token: String,
    pub sandbox: bool,
}

impl Xendit {
    pub fn read(&self, token: &str, bytes: &[u8]) -> Result<Vec<Notification>, Problem> {
        if !same_secret(token, &self.callback_token) {
            return Err(forged("x-callback-token is missing or wrong."));
        }
        let mut object = Json::parse(bytes)?;
        let (event, business) = (object.text("event"), object.text("business_id"));
        // Older products have no `data`, and the reference shows a refund two levels deep.
        for _ in 0..2 {
            let data = object.object("data");
            if !event.is_empty() && !data.is_empty() {
                object = data;
            }
        }
        let is_sample = business == SAMPLE_BUSINESS
            || reference(&object).is_some_and(|it| SAMPLE_REFERENCES.contains(&it.as_str()));
        if is_sample {
            return Ok(Vec::new());
        }
        if let Some(facts) = self.dispute(&event, &object) {
            return Ok(facts);
        }

        let known =
            if event.is_empty() { self.untitled(&object) } else { self.titled(&event, &object) };
        if matches!(known, Ok(Some(_))) || (known.is_ok() && is_quiet(&event, &object)) {
            return known.map(Vec::from_iter);
        }
        // A known kind of message that lacks its id is kept too.
        let mut ids = ids_in(&object, PAYMENT_IDS);
        match unrecognized::keep(Gateway::Xendit, self.sandbox, bytes, &event, &object, ids.next())
        {
            Some(kept) => {
                let kept =
                    Notification { alias: ids.next(), amount: object.first(AMOUNTS), ..kept };
                Ok(vec![in_rupiah_unless_stated(kept, &object)])
            }
            None => known.map(Vec::from_iter),
        }
    }

    /// Invoices, virtual accounts and retail outlets name no event.
    fn untitled(&self, object: &Json) -> Result<Option<Notification>, Problem> {
        let has = |field| !object.text(field).is_empty();
        let is_transfer = match object.text("status").as_str() {
            "PAID" | "SETTLED" => {
                let invoice = self.paid(object, &["id"], &["paid_amount", "amount"])?;
                let invoice = Notification { alias: object.get("payment_id"), ..invoice };
                return Ok(Some(in_rupiah_unless_stated(invoice, object)));
            }
            "" | "COMPLETED" => has("callback_virtual_account_id") || has("fixed_payment_code_id"),
            _ => false,
        };
        if !is_transfer {
            return Ok(None);
        }
        let transfer = self.paid(object, &["payment_id", "id"], &["amount"])?;
        Ok(Some(in_rupiah_unless_stated(transfer, object)))
    }

    fn titled(&self, event: &str, object: &Json) -> Result<Option<Notification>, Problem> {
        let status = object.text("status");
        let succeeded = status == "SUCCEEDED" || status == "COMPLETED";
        let request = object.get("payment_request_id");
        Ok(Some(match event {
            "payment.capture" | "payment.succeeded" if succeeded => {
                let payment = self.paid(object, &["payment_id", "id"], &[])?;
                Notification { alias: request, amount: captured(object), ..payment }
            }
            "payment_session.completed" if succeeded && !is_quiet(event, object) => {
                // Without its payment's id, it could not be told from that payment's own callback.
                let ids = ["payment_id", "payment_request_id"];
                let Ok(session) = self.paid(object, &ids, &["amount"]) else { return Ok(None) };
                Notification { alias: request, ..session }
            }
            "ewallet.capture" if succeeded => {
                self.paid(object, &["id"], &["capture_amount", "charge_amount"])?
            }
            "qr.payment" if succeeded => {
                in_rupiah_unless_stated(self.paid(object, &["id"], &["amount"])?, object)
            }
            "direct_debit.payment" | "paylater.payment" if succeeded => {
                self.paid(object, &["id", "charge_id"], &["amount"])?
            }
            "ewallet.void" if status == "VOIDED" || object.text("void_status") == "SUCCEEDED" => {
                self.fact(Claim::Voided, object, &["id"])?
            }
            "refund.succeeded" => {
                self.refund(object, &["invoice_id", "payment_id", "payment_request_id"])?
            }
            "ewallet.refund" | "qr.refund" | "direct_debit.refund" | "paylater.refund"
                if succeeded =>
            {
                self.refund(object, &["charge_id", "qrpy_id", "payment_id"])?
            }
            _ => return Ok(None),
        }))
    }

    /// Xendit withholds a disputed amount from the start. Each message has the dispute's whole state.
    fn dispute(&self, event: &str, object: &Json) -> Option<Vec<Notification>> {
        event.strip_prefix("dispute.")?;
        let amounts = object.object("amount");
        let disputed: Decimal = amounts.get("initial")?;
        let withheld = Notification {
            matched_intent: intent_in(object),
            part_id: Some(object.get("id")?),
            amount: Some(disputed),
            ..self.fact(Claim::Chargeback, object, &["payment_id"]).ok()?
        };
        let stating = |claim, amount| Notification { claim, amount, ..withheld.clone() };
        let other_sum = amounts.get("terminal").filter(|terminal| *terminal != disputed);

        let status = object.text("status");
        // An arbitration may overturn a win, and messages come in any order.
        let is_overturned = status == "LOST" && object.text("status_reason") == "ARBITRATION";
        let outcome = match (status.as_str(), other_sum) {
            ("ACTION_REQUIRED" | "UNDER_REVIEW", _) => None,
            ("LOST", None) if !is_overturned => None,
            ("WON", None | Some(Decimal::ZERO)) => {
                Some(stating(Claim::ChargebackWon, Some(disputed)))
            }
            ("LOST", Some(lost)) if !is_overturned && Decimal::ZERO < lost && lost < disputed => {
                Some(stating(Claim::ChargebackReduced, disputed.checked_sub(lost)))
            }
            _ => {
                let detail = "sekali cannot tell how this dispute ended. Look it up at Xendit, and \
                    correct the wallet if the reversals of its payment differ from what you lost.";
                let unclear = stating(Claim::Unrecognized, None);
                Some(Notification { detail: Some(detail.into()), ..unclear })
            }
        };
        Some([withheld].into_iter().chain(outcome).collect())
    }

    /// `ids` are the fields that may name the payment, best first.
    fn fact(&self, claim: Claim, object: &Json, ids: &[&str]) -> Result<Notification, Problem> {
        let fact = Notification::new(Gateway::Xendit, self.sandbox, claim, object.id(ids)?);
        Ok(Notification { currency: object.get("currency"), ..fact })
    }

    fn paid(&self, object: &Json, ids: &[&str], amounts: &[&str]) -> Result<Notification, Problem> {
        let fact = self.fact(Claim::Paid, object, ids)?;
        Ok(Notification { intent_id: reference(object), amount: object.first(amounts), ..fact })
    }

    fn refund(&self, object: &Json, ids: &[&str]) -> Result<Notification, Problem> {
        Ok(Notification {
            alias: ids_in(object, ids).nth(1),
            matched_intent: intent_in(object),
            part_id: Some(object.id(&["id", "refund_id"])?),
            amount: object.first(&["refund_amount", "amount"]),
            ..self.fact(Claim::Refund, object, ids)?
        })
    }
}

fn ids_in(object: &Json, fields: &[&str]) -> impl Iterator<Item = Label> {
    fields.iter().filter_map(|field| object.get(field))
}

fn reference(object: &Json) -> Option<Label> {
    let fields = ["external_id", "reference_id"];
    object.first(&fields).or_else(|| object.object("qr_code").first(&fields))
}

fn intent_in(object: &Json) -> Option<IntentId> {
    IntentId::in_order_id(reference(object)?.as_str())
}

/// The products that began in Indonesia state a currency only in their later versions.
fn in_rupiah_unless_stated(fact: Notification, object: &Json) -> Notification {
    if object.text("currency").is_empty() {
        return Notification { currency: "IDR".parse().ok(), ..fact };
    }
    fact
}

fn is_quiet(event: &str, object: &Json) -> bool {
    let product = event.split('.').next().unwrap_or_default();
    // Such a session is complete once the card is authorised or saved.
    let pays_later = event == "payment_session.completed"
        && (object.text("capture_method") == "MANUAL" || object.text("session_type") == "SAVE");
    pays_later
        || QUIET_PRODUCTS.contains(&product)
        || (PRODUCTS.contains(&product) && QUIET_STATUSES.contains(&object.text("status").as_str()))
}

/// A card payment can be captured for less than was asked.
fn captured(payment: &Json) -> Option<Decimal> {
    let captures = payment.objects("captures");
    let amounts = captures.iter().map(|capture| capture.get::<Decimal>("capture_amount"));
    amounts
        .reduce(|sum, amount| sum?.checked_add(amount?))
        .unwrap_or_else(|| payment.get("request_amount").or_else(|| payment.get("amount")))
}
