//! Xendit sends a fixed token and an unsigned body, with amounts in major units.
//! Only the token tells its test mode from its live one.

use super::{json::Json, same_secret};
use crate::{
    engine::Problem,
    ledger::{Claim, Decimal, Gateway, Notification},
};

pub struct Xendit {
    pub callback_token: String,
    pub sandbox: bool,
}

impl Xendit {
    pub fn read(&self, token: &str, body: &[u8]) -> Result<Option<Notification>, Problem> {
        if !same_secret(token, &self.callback_token) {
            return Err(super::forged("x-callback-token is missing or wrong."));
        }
        let body = Json::parse(body)?;
        let data = body.object("data");
        let fact = |claim, about: &Json, ids: &[&str]| {
            let fact = Notification::new(Gateway::Xendit, self.sandbox, claim, about.id(ids)?);
            Ok::<_, Problem>(Notification { currency: about.get("currency"), ..fact })
        };
        Ok(Some(match (body.text("event").as_str(), body.text("status").as_str()) {
            ("", "PAID" | "SETTLED") => Notification {
                alias: body.get("payment_id"),
                intent_id: body.get("external_id"),
                amount: body.get(if body.text("paid_amount").is_empty() {
                    "amount"
                } else {
                    "paid_amount"
                }),
                ..fact(Claim::Paid, &body, &["id"])?
            },
            ("payment.capture" | "payment.succeeded", _) if data.text("status") == "SUCCEEDED" => {
                Notification {
                    alias: data.get("payment_request_id"),
                    intent_id: data.get("reference_id"),
                    amount: captured(&data),
                    ..fact(Claim::Paid, &data, &["payment_id", "id"])?
                }
            }
            ("refund.succeeded", _) => {
                // Xendit's reference shows the refund both directly in `data` and one level deeper.
                let refund = if data.text("id").is_empty() { data.object("data") } else { data };
                Notification {
                    part_id: Some(refund.id(&["id"])?),
                    amount: refund.get("amount"),
                    ..fact(
                        Claim::Refund,
                        &refund,
                        &["invoice_id", "payment_id", "payment_request_id"],
                    )?
                }
            }
            _ => return Ok(None),
        }))
    }
}

/// A card payment can be captured for less than was asked.
fn captured(payment: &Json) -> Option<Decimal> {
    let captures = payment.objects("captures");
    let amounts = captures.iter().map(|capture| capture.get::<Decimal>("capture_amount"));
    amounts
        .reduce(|sum, amount| sum?.checked_add(amount?))
        .unwrap_or_else(|| payment.get("request_amount").or_else(|| payment.get("amount")))
}
