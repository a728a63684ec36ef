//! Midtrans signs only an order's id, status code and amount. So a notification is taken as a hint
//! that something happened, and the facts come from the status API.

use std::{sync::Arc, time::Duration};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha512};
use tokio::sync::{Semaphore, oneshot};

use super::{forged, json::Json, same_secret};
use crate::{
    engine::Problem,
    ledger::{Claim, Decimal, Gateway, Label, Notification},
    limits::{GATEWAY_BODY_BYTES, MIDTRANS_CALLS},
    outbound::{self, Destination},
};

const LIVE_API: &str = "https://api.midtrans.com";
const SANDBOX_API: &str = "https://api.sandbox.midtrans.com";
/// A wait for a turn and two calls must fit in the 15 seconds that Midtrans waits for an answer.
const TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct Midtrans {
    server_key: String,
    api: Destination,
    sandbox: bool,
    agent: ureq::Agent,
    calls: Arc<Semaphore>,
}

/// What a signed notification gives reason to ask about.
#[derive(Clone)]
pub struct Hint {
    pub order_id: Label,
    /// Not signed.
    transaction_id: Option<Label>,
    /// If so, a status that is still pending is out of date.
    claims_success: bool,
    /// Not signed, so it can raise a doubt but never moves money.
    claims_reversal: Option<Reversal>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reversal {
    /// The total refunded so far, if it is stated.
    Partial(Option<Decimal>),
    Whole,
}

impl Reversal {
    /// A notification and the status API word it alike.
    fn stated_in(status: &Json) -> Option<Self> {
        match status.text("transaction_status").as_str() {
            "refund" | "chargeback" | "cancel" | "deny" => Some(Self::Whole),
            "partial_refund" | "partial_chargeback" => {
                Some(Self::Partial(status.get("refund_amount")))
            }
            _ => None,
        }
    }
}

impl Hint {
    pub fn about(order_id: Label) -> Self {
        Self { order_id, transaction_id: None, claims_success: true, claims_reversal: None }
    }
}

impl Midtrans {
    pub fn new(
        server_key: String,
        api: Option<Destination>,
        sandbox: bool,
    ) -> Result<Self, String> {
        let api = api.map_or_else(|| if sandbox { SANDBOX_API } else { LIVE_API }.parse(), Ok)?;
        let sandbox_api = api.0.origin().ascii_serialization() == SANDBOX_API;
        if !sandbox && (server_key.starts_with("SB-") || sandbox_api) {
            return Err(
                "the Midtrans key or URL is the sandbox's, and this installation is live; \
                use the live one, or pass --gateway-sandbox"
                    .into(),
            );
        }
        let (agent, calls) = (outbound::agent(TIMEOUT), Semaphore::new(MIDTRANS_CALLS).into());
        Ok(Self { server_key, api, sandbox, agent, calls })
    }

    /// `None` for an order that is pending or has expired, in which no money has moved.
    pub fn read(&self, body: &[u8]) -> Result<Option<Hint>, Problem> {
        let body = Json::parse(body)?;
        let signed = ["order_id", "status_code", "gross_amount"].map(|field| body.text(field));
        let expected = hex::encode(Sha512::digest(signed.concat() + &self.server_key));
        if !same_secret(&body.text("signature_key"), &expected) {
            return Err(forged("signature_key is missing or wrong."));
        }
        let [_, code, _] = signed;
        let hint = Hint {
            order_id: body.id(&["order_id"])?,
            transaction_id: body.get("transaction_id"),
            claims_success: code == "200",
            claims_reversal: Reversal::stated_in(&body),
        };
        Ok((code != "201" && code != "407").then_some(hint))
    }

    /// Asks on a thread of its own: the server's few blocking threads are for the database.
    pub async fn confirm(&self, hint: Hint) -> Result<Vec<Notification>, String> {
        let turn = tokio::time::timeout(TIMEOUT, self.calls.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| "too many calls are waiting for it")?;
        let (midtrans, (reply, facts)) = (self.clone(), oneshot::channel());
        let ask = move || {
            let _ = reply.send(midtrans.facts(&hint));
            drop(turn);
        };
        std::thread::Builder::new().spawn(ask).map_err(|error| error.to_string())?;
        facts.await.map_err(|error| error.to_string())?
    }

    pub fn unconfirmed(&self, order_id: Label, why: &str) -> Notification {
        Notification {
            intent_id: Some(order_id.clone()),
            detail: Some(format!("Midtrans's status API did not confirm this order: {why}.")),
            ..Notification::new(Gateway::Midtrans, self.sandbox, Claim::Unconfirmed, order_id)
        }
    }

    fn facts(&self, hint: &Hint) -> Result<Vec<Notification>, String> {
        let latest = self.status(&hint.order_id, &hint.order_id)?.ok_or("it has no such order")?;
        let mut attempts = vec![latest];
        // An order's status is that of its latest attempt, and the news may be of an earlier one.
        let meant = hint.transaction_id.as_ref().unwrap_or(&attempts[0].transaction_id).clone();
        if meant != attempts[0].transaction_id {
            attempts.extend(self.status(&meant, &hint.order_id)?);
        }
        let is_paid = |it: &Attempt| it.facts.iter().any(|fact| fact.claim == Claim::Paid);
        let has_ended = |it: &Attempt| it.transaction_id == meant && !it.is_pending;
        let lacks_reversal = |it: &Attempt| {
            it.transaction_id == meant && is_paid(it) && it.reversal < hint.claims_reversal
        };
        let lacks_payment =
            hint.claims_success && !attempts.iter().any(|it| is_paid(it) || has_ended(it));
        if lacks_payment || attempts.iter().any(lacks_reversal) {
            return Err("it is behind the notification".into());
        }
        Ok(attempts.into_iter().rev().flat_map(|attempt| attempt.facts).collect())
    }

    /// Looks up an order or a transaction. `None` unless Midtrans has it, as part of this order.
    fn status(&self, id: &Label, order_id: &Label) -> Result<Option<Attempt>, String> {
        let mut url = self.api.0.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend([
            "v2",
            id.as_str(),
            "status",
        ]);
        let credentials = BASE64_STANDARD.encode(format!("{}:", self.server_key));
        let request = self.agent.get(url.as_str()).header("Accept", "application/json");
        let answer = request.header("Authorization", format!("Basic {credentials}")).call();
        let mut answer = answer.map_err(|error| outbound::describe(&error))?;
        let body = answer.body_mut().with_config().limit(GATEWAY_BODY_BYTES as u64).read_to_vec();
        let body = body.map_err(|error| outbound::describe(&error))?;
        let status = Json::parse(&body).unwrap_or_default();

        // Errors can come as HTTP 200, with their real code in the body.
        let code = status.get("status_code").unwrap_or(answer.status().as_u16());
        match status.get("transaction_id") {
            _ if code == 404 => Ok(None),
            Some(id) if code < 400 || code == 407 => {
                let ours = status.text("order_id") == order_id.as_str();
                Ok(ours.then(|| self.attempt(id, &status)))
            }
            _ => Err(format!("it answered {code} without a transaction")),
        }
    }

    fn attempt(&self, transaction_id: Label, status: &Json) -> Attempt {
        let currency = Some(status.text("currency")).filter(|code| !code.is_empty());
        let fact = |claim, amount| Notification {
            intent_id: status.get("order_id"),
            amount,
            currency: currency.as_deref().unwrap_or("IDR").parse().ok(),
            ..Notification::new(Gateway::Midtrans, self.sandbox, claim, transaction_id.clone())
        };
        // A fee that the customer paid on top is part of the gross amount, and not of the top-up.
        let gross: Option<Decimal> = status.get("gross_amount");
        let fees = status.object("metadata").object("extra_info").object("gross_amount_info");
        let net = fees.get("original_amount").or(gross).min(gross);
        let paid = fact(Claim::Paid, net);
        let accepted = status.text("status_code") == "200"
            && matches!(status.text("fraud_status").as_str(), "" | "accept");
        let state = status.text("transaction_status");
        let facts = match state.as_str() {
            "settlement" | "capture" if accepted => vec![paid],
            "refund" | "chargeback" => vec![paid, fact(Claim::RefundTotal, net)],
            "partial_refund" | "partial_chargeback" => {
                vec![paid, fact(Claim::RefundTotal, status.get("refund_amount"))]
            }
            "cancel" | "deny" => vec![fact(Claim::Voided, net)],
            _ => Vec::new(),
        };
        let is_pending = status.text("status_code") == "201";
        Attempt { transaction_id, is_pending, reversal: Reversal::stated_in(status), facts }
    }
}

/// One try at paying an order.
struct Attempt {
    transaction_id: Label,
    is_pending: bool,
    reversal: Option<Reversal>,
    facts: Vec<Notification>,
}
