//! The wallets and products of one run, and what their balances should be.

use std::{
    cell::{Cell, RefCell},
    fmt::Write,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::client::{Connection, Request, Target, random_key};

pub const BATCH_SIZE: usize = 1_000;
pub const PRODUCTS: usize = 1_000;
pub const PRICE: i64 = 100;
/// Each takes a request of its own to set up.
const MOST_LIMITED_WALLETS: usize = 10_000;
/// More than any run can spend.
const OPENING_BALANCE: i64 = 10_000_000_000;

/// A wallet's number and the change in its balance.
pub type Effect = (usize, i64);

pub struct World {
    pub target: Target,
    /// Starts every id, so that a run touches no wallet or product but its own.
    pub prefix: String,
    pub began: chrono::DateTime<chrono::Utc>,
    /// Whether the scenarios that need them have made their long history and their stored keys.
    pub is_deep: Cell<bool>,
    pub has_replays: Cell<bool>,
    expected: RefCell<Vec<i64>>,
}

impl World {
    pub fn new(target: Target, wallets: usize) -> Self {
        let prefix = format!("bench-{:08x}-", fastrand::u32(..));
        let (is_deep, has_replays) = Default::default();
        Self {
            target,
            prefix,
            began: chrono::Utc::now(),
            is_deep,
            has_replays,
            expected: vec![0; wallets].into(),
        }
    }

    pub fn wallets(&self) -> usize {
        self.expected.borrow().len()
    }

    pub fn any_wallet(&self) -> usize {
        fastrand::usize(..self.wallets())
    }

    pub fn other_than(&self, wallet: usize) -> usize {
        (wallet + fastrand::usize(1..self.wallets())) % self.wallets()
    }

    /// How many wallets [`Self::set_limits`] reaches, from the first.
    pub fn limited_wallets(&self) -> usize {
        self.wallets().min(MOST_LIMITED_WALLETS)
    }

    pub fn user(&self, wallet: usize) -> String {
        format!("{}{wallet}", self.prefix)
    }

    pub fn wallet_in(&self, answer: &Value) -> Option<usize> {
        answer["user_id"].as_str()?.strip_prefix(&self.prefix)?.parse().ok()
    }

    pub fn record(&self, effects: &[Effect]) {
        let mut expected = self.expected.borrow_mut();
        effects.iter().for_each(|&(wallet, change)| expected[wallet] += change);
    }

    pub fn batch(&self, topups: &[Effect]) -> Request {
        let mut body = String::from(r#"{"operations":["#);
        for (wallet, amount) in topups {
            let (key, prefix) = (random_key(), &self.prefix);
            let _ = write!(
                body,
                r#"{{"type":"topup","idempotency_key":"{key}","user_id":"{prefix}{wallet}","amount":{amount}}},"#
            );
        }
        body.pop();
        Request::post("/batch", body + "]}")
    }

    /// Funds every wallet, then adds top-ups until `keys` are stored.
    pub async fn populate(&self, keys: usize, bar: &ProgressBar) -> Result<()> {
        let topup = |number| {
            if number < self.wallets() { (number, OPENING_BALANCE) } else { (self.any_wallet(), 1) }
        };
        self.top_up_many(keys.max(self.wallets()), topup, bar).await
    }

    pub async fn top_up_many(
        &self,
        count: usize,
        topup: impl Fn(usize) -> Effect,
        bar: &ProgressBar,
    ) -> Result<()> {
        const CONNECTIONS: usize = 4;
        let topup = &topup;
        bar.set_length(count as u64);
        let send_share = |first: usize| async move {
            let mut connection = Connection::open(&self.target).await?;
            for start in (first * BATCH_SIZE..count).step_by(CONNECTIONS * BATCH_SIZE) {
                let topups: Vec<_> = (start..count.min(start + BATCH_SIZE)).map(topup).collect();
                let (status, answer) = connection.send(&self.batch(&topups)).await?;
                ensure!(status == 200, "/batch got {status}: {}", String::from_utf8_lossy(answer));
                self.record(&topups);
                bar.inc(topups.len() as u64);
            }
            Ok(())
        };
        try_join_all((0..CONNECTIONS).map(send_share)).await.map(drop)
    }

    /// Adds the products that are not there yet. The one after the last is sold out.
    pub async fn add_products(&self) -> Result<()> {
        let mut connection = Connection::open(&self.target).await?;
        for number in 0..=PRODUCTS {
            let stock = if number == PRODUCTS { 0 } else { 1_000_000_000 };
            let product = json!({"id": format!("{}{number}", self.prefix), "name": "Benchmark", "price": PRICE, "stock": stock});
            if connection.send(&Request::post("/products", product.to_string())).await?.0 == 409 {
                break;
            }
        }
        Ok(())
    }

    pub async fn set_limits(&self, limits: Value) -> Result<()> {
        const CONNECTIONS: usize = 32;
        let body = &json!({"limits": limits}).to_string();
        let send_share = |first: usize| async move {
            let mut connection = Connection::open(&self.target).await?;
            for wallet in (first..self.limited_wallets()).step_by(CONNECTIONS) {
                let path = format!("/wallets/{}", self.user(wallet));
                connection
                    .json(&Request { method: "PATCH", body: body.clone(), ..Request::get(path) })
                    .await?;
            }
            Ok(())
        };
        try_join_all((0..CONNECTIONS).map(send_share)).await.map(drop)
    }

    pub async fn has_admin_key(&self) -> Result<bool> {
        Ok(self.call(Request::get("/whoami".into())).await?["scope"] == "admin")
    }

    /// The key expires a minute after `duration`, so that none is left working on a real server.
    pub async fn make_key(&self, mut key: Value, duration: Duration) -> Result<Target> {
        key["name"] = "Benchmark".into();
        key["expires_at"] =
            (chrono::Utc::now() + duration + Duration::from_secs(60)).to_rfc3339().into();
        let made = self.call(Request::post("/keys", key.to_string())).await?;
        let api_key = made["secret"].as_str().context("a new key has no secret")?.into();
        Ok(Target { api_key, ..self.target.clone() })
    }

    pub async fn call(&self, request: Request) -> Result<Value> {
        Connection::open(&self.target).await?.json(&request).await
    }

    pub async fn finish_jobs(&self) -> Result<()> {
        for _ in 0..3_000 {
            if self.call(Request::get("/jobs?status=queued&limit=1".into())).await?["data"]
                == json!([])
            {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        anyhow::bail!("purchases are still queued after a minute")
    }

    /// Reads every wallet back, and compares it with the sum of the answers that were received.
    pub async fn check_balances(&self) -> Result<()> {
        let mut connection = Connection::open(&self.target).await?;
        let (mut cursor, mut seen) = (Some(String::new()), 0);
        while let Some(after) = cursor {
            let page = connection
                .json(&Request::get(format!("/wallets?limit=1000&search={}{after}", self.prefix)))
                .await?;
            for wallet in page["data"].as_array().context("a list has no data")? {
                let user = self.wallet_in(wallet);
                let expected = user
                    .and_then(|user| self.expected.borrow().get(user).copied())
                    .context("a stray wallet")?;
                ensure!(
                    wallet["balance"] == expected,
                    "{} holds {}, but was told {expected}",
                    wallet["user_id"],
                    wallet["balance"]
                );
                seen += 1;
            }
            cursor = page["next_cursor"].as_str().map(|next| format!("&cursor={next}"));
        }
        ensure!(seen == self.wallets(), "{seen} of {} wallets exist", self.wallets());
        Ok(())
    }
}
