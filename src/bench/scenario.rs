//! What each scenario sends, and what that should do to the balances.

use std::time::Duration;

use anyhow::Result;
use chrono::{SecondsFormat, Utc};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::{
    client::{Request, Target, random_key},
    world::{BATCH_SIZE, Effect, PRICE, PRODUCTS, World},
};
use crate::limits::MAX_AMOUNT;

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
    /// Charges that pay two random wallets
    Payees,
    /// The same, with one stall as a payee of them all
    OneStall,
    /// Charges of up to 10,000 wallets that have daily and monthly limits
    LimitedCharge,
    /// Charges by one till. It needs an admin key
    Till,
    /// Top-ups by one support key, within its daily limit. It needs an admin key
    Support,
    Withdraw,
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
    /// A charge with two payees, then its refund
    RefundShares,
    /// New top-up intents
    Intent,
    /// The answer that a stored key got
    Operation,
    /// A transaction, by the key that made it
    Transaction,
    /// What is left of a wallet's limits
    Limits,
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
    /// The last 50 transactions of all wallets
    Transactions,
    /// The last 50 events
    Events,
    TrialBalance,
    /// Today's report on all wallets
    Summary,
    /// Today's report on one wallet
    WalletSummary,
}

pub struct Step {
    pub request: Request,
    pub status: u16,
    pub effects: Vec<Effect>,
    pub operations: u64,
    /// Whether the connection's next step follows from this one's answer.
    pub leads_on: bool,
}

impl Step {
    fn new(request: Request, effects: Vec<Effect>) -> Self {
        Self { request, status: 200, effects, operations: 1, leads_on: false }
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

    pub fn needs_admin(self) -> bool {
        matches!(self, Self::Till | Self::Support)
    }

    /// The server, with the key that the scenario's requests are sent with.
    pub(super) async fn target(self, world: &World, duration: Duration) -> Result<Target> {
        let key = match self {
            Self::Till => json!({"scope": "till", "user_id": world.user(HOT)}),
            Self::Support => {
                let wallet =
                    world.call(Request::get(format!("/wallets/{}", world.user(HOT)))).await?;
                let currency = wallet["currency"].as_str().unwrap_or_default();
                json!({"scope": "support", "daily_limit": {currency: MAX_AMOUNT}})
            }
            _ => return Ok(world.target.clone()),
        };
        world.make_key(key, duration).await
    }

    fn has_limits(self) -> bool {
        matches!(self, Self::LimitedCharge | Self::Limits)
    }

    /// Undoes whatever would slow the scenarios that follow.
    pub(super) async fn clear_up(self, world: &World) -> Result<()> {
        if self.has_limits() {
            world.set_limits(json!([])).await?;
        }
        world.finish_jobs().await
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
            _ if self.has_limits() => {
                let out =
                    |period| json!({"direction": "out", "period": period, "amount": MAX_AMOUNT});
                world.set_limits(json!([out("day"), out("month")])).await
            }
            Self::Replay | Self::Operation | Self::Transaction
                if !world.has_replays.replace(true) =>
            {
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
        let limited = wallet % world.limited_wallets();
        let stored_key = || format!("{prefix}{}", fastrand::usize(..REPLAYED_KEYS));
        match self {
            Self::Hold | Self::Refund | Self::RefundShares if !last_answer.is_empty() => {
                follow_up(world, last_answer)
            }
            Self::Hold => Step { leads_on: true, ..pay("/holds", wallet, 0) },
            Self::Refund => Step { leads_on: true, ..pay("/charge", wallet, -amount) },
            Self::Topup => pay("/topup", wallet, amount),
            Self::HotWallet => pay("/topup", HOT, amount),
            Self::Charge => pay("/charge", wallet, -amount),
            Self::LimitedCharge => pay("/charge", limited, -amount),
            Self::Withdraw => pay("/withdraw", wallet, -amount),
            Self::Intent => pay("/topup-intents", wallet, 0),
            Self::Payees => pay_two(world, wallet, world.other_than(wallet), amount),
            Self::OneStall => pay_two(world, world.other_than(HOT), HOT, amount),
            Self::RefundShares => {
                Step { leads_on: true, ..pay_two(world, wallet, world.other_than(wallet), amount) }
            }
            Self::Till => {
                let mut step = pay("/charge", world.other_than(HOT), -amount);
                step.effects.push((HOT, amount));
                step
            }
            Self::Support => {
                let body = format!(
                    r#"{{"user_id":"{prefix}{wallet}","amount":{amount},"reference":"ticket"}}"#
                );
                Step::new(Request::post("/topup", body), vec![(wallet, amount)])
            }
            Self::Replay => {
                Step::new(repeatable_topup(world, fastrand::usize(..REPLAYED_KEYS)), Vec::new())
            }
            Self::Batch => {
                let topups: Vec<_> = (0..BATCH_SIZE)
                    .map(|_| (world.any_wallet(), fastrand::i64(1..=100_000)))
                    .collect();
                Step { operations: BATCH_SIZE as u64, ..Step::new(world.batch(&topups), topups) }
            }
            Self::Transfer => {
                let to = world.other_than(wallet);
                let body = format!(
                    r#"{{"from_user_id":"{prefix}{wallet}","to_user_id":"{prefix}{to}","amount":{amount}}}"#
                );
                Step::new(Request::post("/transfer", body), vec![(wallet, -amount), (to, amount)])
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
            Self::Operation => Step::read(format!("/operations/{}", stored_key())),
            Self::Transaction => Step::read(format!("/transactions/key:{}", stored_key())),
            Self::Transactions => Step::read("/transactions".into()),
            Self::Limits => Step::read(format!("/wallets/{prefix}{limited}/limits")),
            Self::Summary => Step::read("/reports/summary".into()),
            Self::WalletSummary => Step::read(format!("/reports/summary?user_id={prefix}{wallet}")),
            Self::Events => Step::read("/events".into()),
            Self::TrialBalance => Step::read("/trial-balance".into()),
        }
    }
}

fn payment(world: &World, path: &str, wallet: usize, amount: i64) -> Request {
    Request::post(path, format!(r#"{{"user_id":"{}{wallet}","amount":{amount}}}"#, world.prefix))
}

/// A charge of which `payee` gets half, a random wallet a quarter, and revenue the rest.
fn pay_two(world: &World, payer: usize, payee: usize, amount: i64) -> Step {
    let (prefix, second, half, quarter) =
        (&world.prefix, world.other_than(payer), amount / 2, amount / 4);
    let body = format!(
        r#"{{"user_id":"{prefix}{payer}","amount":{amount},"payees":[{{"user_id":"{prefix}{payee}","amount":{half}}},{{"user_id":"{prefix}{second}","amount":{quarter}}}]}}"#
    );
    Step::new(
        Request::post("/charge", body),
        vec![(payer, -amount), (payee, half), (second, quarter)],
    )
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
    let part =
        |of: &Value| (world.wallet_in(of).unwrap_or(HOT), of["amount"].as_i64().unwrap_or(0));
    let (wallet, amount) = part(&answer);
    match answer["hold_id"].as_str() {
        Some(hold) => Step::new(
            Request::post(format!("/holds/{hold}/capture"), String::new()),
            vec![(wallet, -amount)],
        ),
        None => {
            let body = format!(r#"{{"transaction_id":{}}}"#, answer["transaction_id"]);
            let shares = answer["shares"].as_array().into_iter().flatten().map(part);
            let given_back = shares.map(|(payee, share)| (payee, -share));
            Step::new(
                Request::post("/refund", body),
                given_back.chain([(wallet, amount)]).collect(),
            )
        }
    }
}
