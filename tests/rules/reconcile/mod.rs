//! Small files compared with small ledgers.

mod banks;
mod days;
mod holding;
mod layouts;
mod refunds;
mod rows;

use sekali::{
    engine::reconcile::{Comparison, Options},
    ledger::Author,
};
use serde_json::{Value, json};

use crate::{gateways::Desk, harness::Ledger};

const MINUTE: i64 = 60_000;
/// Days in which nothing was credited.
const PAST: &str = "from=2001-01-01&to=2001-02-01";
/// The day of [`at_noon`].
const APRIL_10: &str = "from=2030-04-10&to=2030-04-11";

/// Stripe's itemised balance, which has a row for each refund.
const BALANCE: &str = "reporting_category,currency,gross,payment_intent_id,source_id";
/// Stripe's payments, which have their refunds as totals.
const PAYMENTS: &str = "id,Status,Amount,Amount Refunded,Currency,PaymentIntent ID";

/// A desk whose days are UTC's, at a time after its first intent was made.
fn desk_at(time: &str) -> Desk {
    let desk = Desk::new();
    desk.set_zone("UTC");
    desk.set_clock(time);
    desk
}

fn at_noon() -> Desk {
    desk_at("2030-04-10T12:00:00Z")
}

/// `query` begins with the gateway's name.
fn try_compare(ledger: &Ledger, query: &str, file: &str) -> Result<Value, String> {
    let options: Options = serde_urlencoded::from_str(&format!("gateway={query}")).unwrap();
    let comparison = Comparison::open(&ledger.engine, file.as_bytes(), &options);
    let run = comparison.and_then(|it| {
        assert!(it.bytes() >= file.len() as u64, "a progress bar would overrun");
        it.run(&Author::system("test"), &mut |_| {})
    });
    run.map(|run| json!(run)).map_err(|error| error.to_string())
}

#[track_caller]
fn compare(ledger: &Ledger, query: &str, file: &str) -> Value {
    try_compare(ledger, query, file).unwrap()
}

fn each<'a>(run: &'a Value, field: &str) -> Vec<&'a str> {
    let differences = run["differences"].as_array().unwrap();
    differences.iter().map(|it| it[field].as_str().unwrap_or("")).collect()
}
