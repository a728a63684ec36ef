//! Queued purchases.

use std::time::{Duration, Instant};

use sekali::{
    engine::Request,
    ledger::{
        JobId,
        operations::{FailJob, Purchase, Refund, RunJob},
    },
    limits::QUEUED_JOBS,
};
use serde_json::{Value, json};

use crate::{
    harness::{Has, Ledger, SECOND, parse, under, with},
    shop::{shop, teas},
};

fn queued(body: Value) -> Purchase {
    Purchase { queued: true, ..parse(body) }
}

fn enqueue(ledger: &Ledger, body: Value) -> JobId {
    parse(ledger.send(under("buy", queued(body))).field("job_id"))
}

#[test]
fn a_queued_purchase_is_made_once_and_in_the_name_of_whoever_queued_it() {
    let ledger = shop();
    let job = enqueue(&ledger, with(teas(2), "reference", "R"));
    ledger.wallet("ayu").has(json!({"balance": 1_000}));

    ledger.pass(SECOND);
    let outcome = ledger.engine.submit_own("jobs", [RunJob(job)]).wait().unwrap();
    let done: Value = serde_json::from_str(&outcome.single().body).unwrap();
    done.has(json!({"status": "succeeded", "attempts": 1, "finished_at": ledger.time_in(0)}));
    ledger
        .transaction(&done["transaction_id"])
        .has(json!({"amount": 60, "reference": "R", "key_id": "test", "idempotency_key": "buy"}));
    ledger.perform(RunJob(job)).has(done.clone());
    ledger.wallet("ayu").has(json!({"balance": 940}));
    ledger.events("job.succeeded").has(json!([done]));
}

#[test]
fn stock_and_price_are_judged_when_the_turn_comes() {
    let ledger = shop();
    for (body, code) in
        [(teas(11), "out_of_stock"), (with(teas(1), "expected_amount", 29), "price_changed")]
    {
        let accepted = ledger.perform(queued(body));
        assert_eq!(accepted.0.status, 202);
        ledger
            .perform(RunJob(accepted.0.gist().job_id.unwrap()))
            .has(json!({"status": "failed", "error": {"code": code}, "order_id": null}));
    }
    ledger.wallet("ayu").has(json!({"balance": 1_000}));
}

#[test]
fn a_purchase_that_could_never_be_made_is_not_queued() {
    let ledger = shop();
    let try_with = |field, value| ledger.perform(queued(with(teas(1), field, value)));
    try_with("product_id", "jam").is_refused(404, "product_not_found");
    try_with("user_id", "budi").is_refused(404, "wallet_not_found");
    try_with("currency", "USD").is_refused(409, "currency_mismatch");
    ledger.perform(Purchase { screened: true, ..queued(teas(11)) }).is_refused(409, "out_of_stock");
    ledger.perform(RunJob(JobId(999))).is_refused(404, "job_not_found");
}

#[test]
fn a_job_is_parked_after_three_faults() {
    let ledger = shop();
    let job = enqueue(&ledger, teas(1));
    for (attempts, status) in [(1, "queued"), (2, "queued"), (3, "parked"), (3, "parked")] {
        ledger.perform(FailJob(job)).has(json!({"attempts": attempts, "status": status}));
    }
    ledger.events("job.*").has(json!([{"status": "parked", "error": {"code": "internal_error"}}]));
}

#[test]
fn a_job_that_succeeds_after_a_fault_has_no_error() {
    let ledger = shop();
    let job = enqueue(&ledger, teas(1));
    ledger.perform(FailJob(job)).succeeds();
    ledger.perform(RunJob(job)).has(json!({"status": "succeeded", "attempts": 2, "error": null}));
}

#[test]
fn the_key_of_a_queued_purchase_names_its_order_once_it_has_run() {
    let ledger = shop();
    let job = enqueue(&ledger, teas(1));
    let refund = json!({"transaction_id": "key:buy"});
    ledger.run::<Refund>(refund.clone()).is_refused(404, "transaction_not_found");
    let payment = ledger.perform(RunJob(job)).field("transaction_id");
    ledger.run::<Refund>(refund).has(json!({"original_transaction_id": payment}));
}

#[test]
fn queueing_a_purchase_wakes_the_worker() {
    let ledger = shop();
    enqueue(&ledger, teas(1));
    let (started, longest) = (Instant::now(), Duration::from_secs(30));
    ledger.engine.job_queued().sleep(longest);
    assert!(started.elapsed() < longest);
}

#[test]
fn a_full_backlog_postpones_a_purchase_without_using_its_key() {
    let ledger = shop();
    let first = enqueue(&ledger, teas(1));
    let one_more = || Request::unkeyed(queued(teas(1)).into());
    let outcomes = ledger.together(vec![one_more(); QUEUED_JOBS as usize]);
    assert_eq!(outcomes[outcomes.len() - 2..], ["success", "backlog_full"]);

    let postponed = under("later", queued(teas(1)));
    ledger.send(postponed.clone()).is_refused(503, "backlog_full");
    assert_eq!(
        ledger.together(vec![Request::unkeyed(RunJob(first).into()), postponed, one_more()]),
        ["success", "success", "backlog_full"]
    );
}
