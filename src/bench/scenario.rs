//! What each scenario sends, and what that should do to the balances.

use anyhow::Result;
use chrono::{SecondsFormat, Utc};
use indicatif::ProgressBar;
use serde_json::Value;

use super::{
    client::{Request, random_key},
    world::{BATCH_SIZE, Effect, PRICE, PRODUCTS, World},
};

/// The wallet that hot and deep scenarios all use.
const HOT: usize = 0;
const DEEP_ENTRIES: usize = 1_000_000;
const REPLAYED_KEYS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// Top-ups of random wallets, each under a random key
    Topup,
    /// The same, 1,000 to a request
    Batch,
    /// Repeats of keys that are stored
    Replay,
    Charge,
    Transfer,
    /// Top-ups of one wallet
    HotWallet,
    /// Checkouts of one item each, with no key, so under the lock
    Checkout,
    /// Purchases of 1,000 products
    Purchase,
    /// Purchases of one product
    HotProduct,
    /// Refused purchases of a product with no stock
    SoldOut,
    /// Purchases with Prefer: respond-async
    Queued,
    /// A hold, then its capture
    Hold,
    /// A charge, then its refund
    Refund,
    Balance,
    /// Balance reads from 16 connections, while 112 others top up
    BalanceUnderLoad,
    /// The last 50 entries of a wallet
    History,
    /// 50 entries before a random time, in a wallet with a million
    DeepHistory,
    /// The balance at a random time, in that wallet
    BalanceAt,
    /// A type of entry that that wallet lacks
    RareType,
    /// Wallets by the start of their user id
    Search,
    /// The last 50 events
    Events,
    TrialBalance,
}

pub struct Step {
    pub request: Request,
    pub status: u16,
    pub effects: Vec<Effect>,
    /// How many effects make one operation.
    pub sides: u64,
    /// Whether the connection's next step follows from this one's answer.
    pub leads_on: bool,
}

impl Step {
    fn new(request: Request, effects: Vec<Effect>) -> Self {
        Self { request, status: 200, effects, sides: 1, leads_on: false }
    }

    fn read(path: String) -> Self {
        Self::new(Request::get(path), Vec::new())
    }
}

impl std::fmt::Display for Scenario {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

impl Scenario {
    pub(super) fn most_connections(self) -> usize {
        match self {
            Self::Batch => 8,
            Self::BalanceUnderLoad => 16,
            _ => usize::MAX,
        }
    }

    pub(super) fn writers_beside(self) -> usize {
        if self == Self::BalanceUnderLoad { 112 } else { 0 }
    }

    pub(super) async fn prepare(self, world: &World) -> Result<()> {
        match self {
            Self::Checkout | Self::Purchase | Self::HotProduct | Self::SoldOut | Self::Queued => {
                world.add_products().await
            }
            Self::DeepHistory | Self::BalanceAt | Self::RareType
                if !world.is_deep.replace(true) =>
            {
                world.top_up_many(DEEP_ENTRIES, |_| (HOT, 1), &ProgressBar::hidden()).await
            }
            Self::Replay if !world.has_replays.replace(true) => {
                for number in 0..REPLAYED_KEYS {
                    world.call(repeatable_topup(world, number)).await?;
                    world.record(&[(HOT, 1)]);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `last_answer` is empty unless the step before leads on to this one.
    pub(super) fn step(self, world: &World, last_answer: &[u8]) -> Step {
        let (prefix, wallet, amount) =
            (&world.prefix, world.any_wallet(), fastrand::i64(1..=100_000));
        let pay = |path, wallet, change| {
            Step::new(payment(world, path, wallet, amount), vec![(wallet, change)])
        };
        let buy = |product: usize| {
            let request = Request::post(
                format!("/products/{prefix}{product}/purchase"),
                format!(r#"{{"user_id":"{prefix}{wallet}"}}"#),
            );
            Step::new(request, vec![(wallet, -PRICE)])
        };
        let any_time = || {
            let time = world.began + (Utc::now() - world.began) / 1_000 * fastrand::i32(0..=1_000);
            time.to_rfc3339_opts(SecondsFormat::Millis, true)
        };
        match self {
            Self::Hold | Self::Refund if !last_answer.is_empty() => follow_up(world, last_answer),
            Self::Hold => Step { leads_on: true, ..pay("/holds", wallet, 0) },
            Self::Refund => Step { leads_on: true, ..pay("/charge", wallet, -amount) },
            Self::Topup => pay("/topup", wallet, amount),
            Self::HotWallet => pay("/topup", HOT, amount),
            Self::Charge => pay("/charge", wallet, -amount),
            Self::Replay => {
                Step::new(repeatable_topup(world, fastrand::usize(..REPLAYED_KEYS)), Vec::new())
            }
            Self::Batch => {
                let topups: Vec<_> = (0..BATCH_SIZE)
                    .map(|_| (world.any_wallet(), fastrand::i64(1..=100_000)))
                    .collect();
                Step::new(world.batch(&topups), topups)
            }
            Self::Transfer => {
                let to = (wallet + fastrand::usize(1..world.wallets())) % world.wallets();
                let body = format!(
                    r#"{{"from_user_id":"{prefix}{wallet}","to_user_id":"{prefix}{to}","amount":{amount}}}"#
                );
                Step {
                    sides: 2,
                    ..Step::new(
                        Request::post("/transfer", body),
                        vec![(wallet, -amount), (to, amount)],
                    )
                }
            }
            Self::Checkout => {
                let (cart, product) = (random_key(), fastrand::usize(..PRODUCTS));
                let body = format!(
                    r#"{{"user_id":"{prefix}{wallet}","cart_id":"{cart}","items":[{{"product_id":"{prefix}{product}"}}]}}"#
                );
                Step::new(
                    Request { headers: String::new(), ..Request::post("/checkout", body) },
                    vec![(wallet, -PRICE)],
                )
            }
            Self::Purchase => buy(fastrand::usize(..PRODUCTS)),
            Self::HotProduct => buy(HOT),
            Self::SoldOut => Step { status: 409, effects: Vec::new(), ..buy(PRODUCTS) },
            Self::Queued => {
                let mut step = Step { status: 202, ..buy(HOT) };
                step.request.headers += "Prefer: respond-async\r\n";
                step
            }
            Self::Balance | Self::BalanceUnderLoad => {
                Step::read(format!("/wallets/{prefix}{wallet}"))
            }
            Self::History => Step::read(format!("/wallets/{prefix}{wallet}/transactions")),
            Self::DeepHistory => {
                Step::read(format!("/wallets/{prefix}{HOT}/transactions?to={}", any_time()))
            }
            Self::BalanceAt => Step::read(format!("/wallets/{prefix}{HOT}?at={}", any_time())),
            Self::RareType => {
                Step::read(format!("/wallets/{prefix}{HOT}/transactions?type=withdraw"))
            }
            Self::Search => Step::read(format!("/wallets?search={prefix}{}", wallet / 100)),
            Self::Events => Step::read("/events".into()),
            Self::TrialBalance => Step::read("/trial-balance".into()),
        }
    }
}

fn payment(world: &World, path: &str, wallet: usize, amount: i64) -> Request {
    Request::post(path, format!(r#"{{"user_id":"{}{wallet}","amount":{amount}}}"#, world.prefix))
}

fn repeatable_topup(world: &World, number: usize) -> Request {
    Request {
        headers: format!("Idempotency-Key: {}{number}\r\n", world.prefix),
        ..payment(world, "/topup", HOT, 1)
    }
}

/// Captures the hold, or refunds the charge, that an answer tells of.
fn follow_up(world: &World, answer: &[u8]) -> Step {
    let answer: Value = serde_json::from_slice(answer).unwrap_or_default();
    let (wallet, amount) =
        (world.wallet_in(&answer).unwrap_or(HOT), answer["amount"].as_i64().unwrap_or(0));
    match answer["hold_id"].as_str() {
        Some(hold) => Step::new(
            Request::post(format!("/holds/{hold}/capture"), String::new()),
            vec![(wallet, -amount)],
        ),
        None => {
            let body = format!(r#"{{"transaction_id":{}}}"#, answer["transaction_id"]);
            Step::new(Request::post("/refund", body), vec![(wallet, amount)])
        }
    }
}
