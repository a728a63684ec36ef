//! Midtrans signs only an order's id, status code and amount. So a notification is taken as a hint
//! that something happened, and the facts come from the status API. Where that does not say whose a
//! payment is, only a secret in the notification's URL can.

use std::{sync::Arc, time::Duration};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha512};
use tokio::sync::{Semaphore, oneshot};

use super::{forged, json::Json, same_secret, unrecognized};
use crate::{
    engine::Problem,
    ledger::{
        Caution, Claim, Decimal, Gateway, Hint, Hints, Label, Notification, Reversal, Timestamp,
    },
    limits::{GATEWAY_BODY_BYTES, MIDTRANS_CALLS, POLL_FOR},
    outbound::{self, Destination},
    store::{self, Db},
};

const LIVE_API: &str = "https://api.midtrans.com";
const SANDBOX_API: &str = "https://api.sandbox.midtrans.com";
/// How the order id in the dashboard's test notification begins.
const TEST_ORDER: &str = "payment_notif_test";
/// A wait for a turn and three calls must fit in the 15 seconds that Midtrans waits for an answer.
const TIMEOUT: Duration = Duration::from_millis(3_500);
const SHORTEST_TOKEN: usize = 24;

#[derive(Clone)]
pub struct Midtrans {
    server_key: String,
    url_token: Option<String>,
    api: Destination,
    sandbox: bool,
    agent: ureq::Agent,
    calls: Arc<Semaphore>,
}

/// Why the status API did not bear a hint out.
#[derive(Debug, thiserror::Error)]
pub enum Unconfirmed {
    #[error("it has no such order")]
    NoSuchOrder,
    #[error("it is behind the notification")]
    Behind,
    #[error("{0}")]
    NoAnswer(String),
}

impl Midtrans {
    pub fn new(
        server_key: String,
        url_token: Option<String>,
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
        let is_token = |it: &str| {
            let fits_a_url = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
            it.len() >= SHORTEST_TOKEN && it.bytes().all(fits_a_url)
        };
        if !url_token.as_deref().is_none_or(is_token) {
            return Err(format!(
                "SEKALI_MIDTRANS_URL_TOKEN must be {SHORTEST_TOKEN} or more letters, digits, - and _"
            ));
        }
        let (agent, calls) = (outbound::agent(TIMEOUT), Semaphore::new(MIDTRANS_CALLS).into());
        Ok(Self { server_key, url_token, api, sandbox, agent, calls })
    }

    pub fn has_url_token(&self) -> bool {
        self.url_token.is_some()
    }

    /// `None` for a test, and for an order that is pending, authorised or expired: no money has moved.
    pub(super) fn read(&self, token: &str, body: &[u8]) -> Result<Option<(Label, Hint)>, Problem> {
        let body = Json::parse(body)?;
        let signed = ["order_id", "status_code", "gross_amount"].map(|field| body.text(field));
        let expected = hex::encode(Sha512::digest(signed.concat() + &self.server_key));
        if !same_secret(&body.text("signature_key"), &expected) {
            return Err(forged("signature_key is missing or wrong."));
        }
        let (order_id, code) = (body.id(&["order_id"])?, body.text("status_code"));
        if order_id.as_str().starts_with(TEST_ORDER) || is_pending(&body) || code == "407" {
            return Ok(None);
        }
        let hint = Hint {
            transaction_id: body.get("transaction_id"),
            signed_amount: body.get("gross_amount"),
            claims_success: code == "200",
            claims_reversal: reversal_in(&body),
            has_token: self.url_token.as_ref().is_some_and(|ours| same_secret(token, ours)),
        };
        Ok(Some((order_id, hint)))
    }

    /// Asks on a thread of its own: the server's few blocking threads are for the database.
    pub(super) async fn confirm(
        &self,
        order_id: Label,
        hint: Hint,
    ) -> Result<Vec<Notification>, Unconfirmed> {
        let turn = tokio::time::timeout(TIMEOUT, self.calls.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| no_answer("too many calls are waiting for it"))?;
        let (midtrans, (reply, facts)) = (self.clone(), oneshot::channel());
        let ask = move || {
            let _ = reply.send(midtrans.facts(&order_id, &hint));
            drop(turn);
        };
        std::thread::Builder::new().spawn(ask).map_err(no_answer)?;
        facts.await.map_err(no_answer)?
    }

    pub(super) fn doubt(&self, order_id: Label, hint: Hint, why: &Unconfirmed) -> Notification {
        Notification {
            intent_id: Some(order_id.clone()),
            hints: Some(Hints(vec![hint])),
            detail: Some(format!("Midtrans's status API did not confirm this order: {why}.")),
            ..Notification::new(Gateway::Midtrans, self.sandbox, Claim::Unconfirmed, order_id)
        }
    }

    /// What the status API says of an order, once it has caught up with the hint. It blocks.
    pub fn facts(&self, order_id: &Label, hint: &Hint) -> Result<Vec<Notification>, Unconfirmed> {
        let attempts = self.attempts(order_id, hint)?;
        let latest = attempts.first().ok_or(Unconfirmed::NoSuchOrder)?;
        let meant = hint.transaction_id.as_ref().unwrap_or(&latest.transaction_id);
        // An attempt that has expired or is being checked for fraud can still turn out paid.
        let has_ended = |it: &Attempt| {
            let is_final = !it.facts.is_empty() || hint.claims_reversal.is_some();
            it.transaction_id == *meant && !it.is_pending && is_final
        };
        let lacks_reversal = |it: &Attempt| it.transaction_id == *meant && it.lacks_reversal(hint);
        let lacks_payment =
            hint.claims_success && !attempts.iter().any(|it| it.is_paid() || has_ended(it));
        if lacks_payment || attempts.iter().any(lacks_reversal) {
            return Err(Unconfirmed::Behind);
        }
        Ok(attempts.into_iter().rev().flat_map(|attempt| attempt.facts).collect())
    }

    /// The order's latest attempt, and the one that the hint means, as far as Midtrans has them.
    fn attempts(&self, order_id: &Label, hint: &Hint) -> Result<Vec<Attempt>, Unconfirmed> {
        let latest =
            self.status(order_id, order_id, Api::Core)?.filter(|it| it.owner != Owner::Another);
        // The news may be of an earlier attempt, or of one that is found only by its own id.
        let meant = match &hint.transaction_id {
            Some(id) if latest.as_ref().is_none_or(|it| it.transaction_id != *id) => {
                self.transaction(id, order_id)?
            }
            _ => None,
        };
        // Whether or not the hint can vouch for it, it may be a payment that was credited.
        if meant.as_ref().is_some_and(|it| it.owner != Owner::Another && it.lacks_reversal(hint)) {
            return Err(Unconfirmed::Behind);
        }
        let meant = meant.and_then(|attempt| match attempt.owner {
            Owner::Ours => Some(attempt),
            Owner::Unstated if hint.has_token => Some(attempt),
            Owner::Unstated => attempt.vouched_for(hint, latest.as_ref(), self.url_token.is_some()),
            Owner::Another => None,
        });
        Ok(latest.into_iter().chain(meant).collect())
    }

    /// An id does not tell which API has its transaction. An answer that names the order is the better one.
    fn transaction(&self, id: &Label, order_id: &Label) -> Result<Option<Attempt>, Unconfirmed> {
        let in_core = self.status(id, order_id, Api::Core)?;
        if in_core.as_ref().is_some_and(|it| it.owner != Owner::Unstated) {
            return Ok(in_core);
        }
        Ok(self.status(id, order_id, Api::Snap)?.or(in_core))
    }

    /// Looks up an order or a transaction.
    fn status(
        &self,
        id: &Label,
        order_id: &Label,
        api: Api,
    ) -> Result<Option<Attempt>, Unconfirmed> {
        let mut url = self.api.0.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend([
            "v2",
            id.as_str(),
            "status",
        ]);
        let credentials = BASE64_STANDARD.encode(format!("{}:", self.server_key));
        let mut request = self.agent.get(url.as_str()).header("Accept", "application/json");
        if api == Api::Snap {
            request = request.header("transaction-source", "SNAP_API");
        }
        let answer = request.header("Authorization", format!("Basic {credentials}")).call();
        let mut answer = answer.map_err(|error| no_answer(outbound::describe(&error)))?;
        let body = answer.body_mut().with_config().limit(GATEWAY_BODY_BYTES as u64).read_to_vec();
        let body = body.map_err(|error| no_answer(outbound::describe(&error)))?;
        let status = Json::parse(&body).unwrap_or_default();

        // Errors can come as HTTP 200, with their real code in the body.
        let code = status.get("status_code").unwrap_or(answer.status().as_u16());
        match status.get("transaction_id") {
            _ if code == 404 => Ok(None),
            Some(id) if code < 400 || code == 407 => Ok(Some(self.attempt(order_id, id, &status))),
            _ => Err(no_answer(format!("it answered {code} without a transaction"))),
        }
    }

    fn attempt(&self, order_id: &Label, transaction_id: Label, status: &Json) -> Attempt {
        let currency = Some(status.text("currency")).filter(|code| !code.is_empty());
        let fact = |claim, amount| Notification {
            intent_id: Some(order_id.clone()),
            amount,
            currency: currency.as_deref().unwrap_or("IDR").parse().ok(),
            ..Notification::new(Gateway::Midtrans, self.sandbox, claim, transaction_id.clone())
        };
        // A fee that the customer paid on top is part of the gross amount, and not of the top-up.
        let gross: Option<Decimal> = status.get("gross_amount");
        let before_fee = |holder: &Json| {
            holder.object("extra_info").object("gross_amount_info").get("original_amount")
        };
        let original = before_fee(status).or_else(|| before_fee(&status.object("metadata")));
        let net = original.or(gross).min(gross);
        let paid = fact(Claim::Paid, net);
        let has_success_code = status.text("status_code") == "200";
        let accepted =
            has_success_code && matches!(status.text("fraud_status").as_str(), "" | "accept");
        let state = state_in(status);
        let facts = match state.as_str() {
            "settlement" | "capture" if accepted => vec![paid],
            "refund" | "chargeback" => vec![paid, fact(Claim::RefundTotal, net)],
            "partial_refund" | "partial_chargeback" => {
                vec![paid, fact(Claim::RefundTotal, status.get("refund_amount"))]
            }
            "cancel" | "deny" => vec![fact(Claim::Voided, net)],
            "pending" | "authorize" | "capture" | "expire" | "failure" => Vec::new(),
            _ => {
                let unknown = fact(Claim::Unrecognized, net);
                vec![unrecognized::described(unknown, &state)]
            }
        };
        let owner = match status.get::<Label>("order_id") {
            Some(stated) if stated == *order_id => Owner::Ours,
            Some(stated) if stated == transaction_id => Owner::Unstated,
            _ => Owner::Another,
        };
        let (is_pending, reversal) = (is_pending(status), reversal_in(status));
        Attempt { transaction_id, owner, gross, has_success_code, is_pending, reversal, facts }
    }
}

/// A cancellation is signed as a success is. So a signature and an unsigned id do not show whose a
/// payment is while another intent awaits that amount, or another order's doubt names that id.
/// An intent made after this read cannot own it.
pub fn contest_unsigned_ids(
    db: &mut Db,
    facts: &mut [Notification],
    now: Timestamp,
) -> store::Result<()> {
    let payable_since = Timestamp(now.0 - POLL_FOR.as_millis() as i64);
    for fact in facts.iter_mut().filter(|it| has_unsigned_id(it)) {
        let Some(intent) = fact.intent() else { continue };
        if db.another_intent_awaits_as_much(intent, payable_since)?
            || db.another_order_has_announced(fact)?
        {
            fact.caution = Some(Caution::ContestedId);
        }
    }
    Ok(())
}

pub(super) fn has_unsigned_id(fact: &Notification) -> bool {
    fact.claim == Claim::Paid && fact.caution == Some(Caution::UnsignedId)
}

fn no_answer(why: impl ToString) -> Unconfirmed {
    Unconfirmed::NoAnswer(why.to_string())
}

/// A notification and the status API word this alike, and a reversal too.
fn is_pending(status: &Json) -> bool {
    status.text("status_code") == "201"
        || ["pending", "authorize"].contains(&state_in(status).as_str())
}

/// Some methods have it in capitals.
fn state_in(status: &Json) -> String {
    status.text("transaction_status").to_ascii_lowercase()
}

fn reversal_in(status: &Json) -> Option<Reversal> {
    match state_in(status).as_str() {
        "refund" | "chargeback" | "cancel" | "deny" => Some(Reversal::Whole),
        "partial_refund" | "partial_chargeback" => {
            Some(Reversal::Partial(status.get("refund_amount")))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Api {
    Core,
    /// DANA and the other BI-SNAP methods, which have the same URL and a header of their own.
    Snap,
}

/// One try at paying an order.
struct Attempt {
    transaction_id: Label,
    owner: Owner,
    gross: Option<Decimal>,
    /// Cancellations and refunds have it too.
    has_success_code: bool,
    is_pending: bool,
    reversal: Option<Reversal>,
    facts: Vec<Notification>,
}

/// Which order the status API gives an attempt to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Ours,
    /// For DANA and some virtual accounts, it repeats the transaction's id in place of the order's.
    Unstated,
    Another,
}

impl Attempt {
    fn is_paid(&self) -> bool {
        self.facts.iter().any(|fact| fact.claim == Claim::Paid)
    }

    fn lacks_reversal(&self, hint: &Hint) -> bool {
        self.is_paid() && self.reversal < hint.claims_reversal
    }

    /// Anyone who has seen a notification can change its transaction id. So only what is signed ties
    /// an attempt of no stated order to ours: the amount, and a success that `latest` does not explain.
    fn vouched_for(
        mut self,
        hint: &Hint,
        latest: Option<&Self>,
        lacks_token: bool,
    ) -> Option<Self> {
        if self.gross.is_none() || self.gross != hint.signed_amount {
            return None;
        }
        let caution = match latest {
            _ if !hint.claims_success => return Some(self).filter(|it| !it.is_paid()),
            Some(other) if other.is_paid() && self.is_paid() => return None,
            Some(other) if other.has_success_code => Caution::ContestedId,
            _ if lacks_token => Caution::ContestedId,
            _ => Caution::UnsignedId,
        };
        for fact in &mut self.facts {
            fact.caution = Some(caution);
        }
        Some(self)
    }
}
