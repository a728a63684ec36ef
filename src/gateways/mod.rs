//! One file per gateway: prove that a message is its own, then translate it into facts.

mod json;
mod midtrans;
mod stripe;
mod unrecognized;
mod xendit;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use self::{midtrans::has_unsigned_id, stripe::Stripe, xendit::Xendit};
use crate::{
    engine::{Answer, Engine, Problem, Request, Submission},
    ledger::{
        Author, Confirmed, Gateway, Hint, Label, Notification, NotificationId, Operation,
        operations::{Apply, DismissNotification, Receive, RetryNotification},
    },
    outbound::Destination,
    store::Db,
};

pub use midtrans::{Midtrans, Unconfirmed, contest_unsigned_ids};

/// The gateways whose secrets are set.
#[derive(Clone)]
pub struct Gateways {
    pub sandbox: bool,
    pub midtrans: Option<Midtrans>,
    xendit: Option<Xendit>,
    stripe: Option<Stripe>,
}

fn secret_name(gateway: Gateway) -> &'static str {
    match gateway {
        Gateway::Midtrans => "SEKALI_MIDTRANS_SERVER_KEY",
        Gateway::Xendit => "SEKALI_XENDIT_CALLBACK_TOKEN",
        Gateway::Stripe => "SEKALI_STRIPE_WEBHOOK_SECRET",
    }
}

impl Gateways {
    pub fn from_env(sandbox: bool, midtrans_url: Option<Destination>) -> Result<Self, String> {
        // An empty secret is one that anybody could sign with.
        let named = |name| {
            let secret = std::env::var(name).ok()?;
            Some(secret.trim().to_owned()).filter(|secret| !secret.is_empty())
        };
        let secret = |gateway| named(secret_name(gateway));
        let url_token = named("SEKALI_MIDTRANS_URL_TOKEN");
        let midtrans = secret(Gateway::Midtrans)
            .map(|key| Midtrans::new(key, url_token, midtrans_url, sandbox));
        Ok(Self {
            sandbox,
            midtrans: midtrans.transpose()?,
            xendit: secret(Gateway::Xendit)
                .map(|callback_token| Xendit { callback_token, sandbox }),
            stripe: secret(Gateway::Stripe)
                .map(|webhook_secret| Stripe { webhook_secret, sandbox }),
        })
    }

    pub fn desk<'a>(&'a self, engine: &'a Engine, author: Author) -> Desk<'a> {
        Desk { gateways: self, engine, author }
    }
}

/// Handles one caller's business with the gateways.
pub struct Desk<'a> {
    gateways: &'a Gateways,
    engine: &'a Engine,
    author: Author,
}

impl Desk<'_> {
    /// `proof` is the gateway's authenticating header, or its URL's token. A success means that the
    /// message is durably stored, so the gateway may stop sending it.
    pub async fn receive(
        &self,
        from: Gateway,
        proof: &str,
        body: &[u8],
    ) -> Result<Answer, Problem> {
        let Gateways { midtrans, xendit, stripe, .. } = self.gateways;
        let facts = match from {
            Gateway::Xendit => enabled(xendit, from)?.read(proof, body)?,
            Gateway::Stripe => {
                enabled(stripe, from)?.read(proof, body, self.engine.store().now())?
            }
            Gateway::Midtrans => match enabled(midtrans, from)?.read(proof, body)? {
                Some((order_id, hint)) => return self.confirm(order_id, hint).await,
                None => Vec::new(),
            },
        };
        self.store(facts, None).await
    }

    async fn confirm(&self, order_id: Label, hint: Hint) -> Result<Answer, Problem> {
        let midtrans = enabled(&self.gateways.midtrans, Gateway::Midtrans)?;
        match midtrans.confirm(order_id.clone(), hint.clone()).await {
            Ok(mut facts) => {
                if facts.iter().any(has_unsigned_id) {
                    let now = self.engine.store().now();
                    let contest = move |db: &mut Db| {
                        contest_unsigned_ids(db, &mut facts, now)?;
                        Ok(facts)
                    };
                    facts = self.engine.read(contest).await?;
                }
                self.store(facts, Some(Confirmed { order_id, hint })).await
            }
            Err(why) => {
                let doubt = midtrans.doubt(order_id, hint, &why);
                let detail = doubt.detail.clone().unwrap_or_default();
                self.store(vec![doubt], None).await?;
                // Midtrans resends more often after a 503 than after any other error.
                Err(Problem::new(503, "unconfirmed", detail))
            }
        }
    }

    async fn store(
        &self,
        facts: Vec<Notification>,
        confirmed: Option<Confirmed>,
    ) -> Result<Answer, Problem> {
        let receive = Receive { facts, confirmed, sandbox: self.gateways.sandbox };
        let answer = self.perform(receive.clone()).await?;
        // A refund that comes before its payment has no wallet to lock, so two nodes can store the
        // two unaware of each other. Each looks again after its commit, and one of them sees both.
        if answer.gist().new {
            self.perform(receive).await?;
        }
        Ok(answer)
    }

    pub async fn retry(&self, id: NotificationId) -> Result<Answer, Problem> {
        let stored = self.engine.read(move |db| db.notification(id)).await?;
        if let Some(doubt) = stored {
            // One hint that never comes true must not keep the others from being asked about.
            let mut unconfirmed = None;
            for hint in doubt.open_hints() {
                let confirmation = self.confirm(doubt.payment_id.clone(), hint).await;
                unconfirmed = confirmation.err().or(unconfirmed);
            }
            if let Some(problem) = unconfirmed {
                return Err(problem);
            }
        }
        self.perform(RetryNotification { id, sandbox: self.gateways.sandbox }).await
    }

    pub async fn apply(&self, apply: Apply) -> Result<Answer, Problem> {
        let id = apply.notification_id;
        let answer = self.perform(Apply { sandbox: self.gateways.sandbox, ..apply }).await?;
        if answer.is_success() {
            self.look_again(vec![id]).await?;
        }
        Ok(answer)
    }

    /// Gives the installation's mode to each `apply` of a batch, and returns their notifications.
    pub fn prepare_batch(&self, requests: &mut [Request]) -> Vec<NotificationId> {
        let mut ids = Vec::new();
        for request in requests {
            if let Operation::Apply(apply) = &mut request.operation {
                apply.sandbox = self.gateways.sandbox;
                ids.push(apply.notification_id);
            }
        }
        ids
    }

    /// As in `store`: while these were applied, another node may have been storing their refunds.
    pub async fn look_again(&self, applied: Vec<NotificationId>) -> Result<(), Problem> {
        if applied.is_empty() {
            return Ok(());
        }
        let sandbox = self.gateways.sandbox;
        let retry = |id| Request::unkeyed(RetryNotification { id, sandbox }.into());
        let requests = applied.into_iter().map(retry).collect();
        self.engine.submit(Submission::new(requests, self.author.clone())).await?;
        Ok(())
    }

    pub async fn dismiss(&self, id: NotificationId) -> Result<Answer, Problem> {
        self.perform(DismissNotification(id)).await
    }

    async fn perform(&self, operation: impl Into<Operation>) -> Result<Answer, Problem> {
        let requests = vec![Request::unkeyed(operation.into())];
        Ok(self.engine.submit(Submission::new(requests, self.author.clone())).await?.single())
    }
}

fn enabled<T>(receiver: &Option<T>, gateway: Gateway) -> Result<&T, Problem> {
    receiver.as_ref().ok_or_else(|| {
        let detail = format!("This gateway is off. Set {} to turn it on.", secret_name(gateway));
        Problem::new(404, "gateway_off", detail)
    })
}

fn forged(detail: &str) -> Problem {
    Problem::new(401, "unauthorized", detail)
}

/// Hashing first keeps the secret's length out of the timing too.
fn same_secret(sent: &str, expected: &str) -> bool {
    Sha256::digest(sent).as_slice().ct_eq(Sha256::digest(expected).as_slice()).into()
}
