//! The writer's metrics.

use std::sync::Arc;

use sekali::{
    engine::Mode,
    ledger::{
        Author,
        operations::{Charge, Purchase, Topup},
    },
    metrics::METRICS,
    store::Error,
};
use serde_json::json;

use super::{
    code,
    spy::{Spy, Trick},
    top_up,
};
use crate::harness::{Has, Ledger, ayu, keyed, parse, under};

/// How far each series rises during `work`.
fn rises<const N: usize>(series: [&str; N], work: impl FnOnce()) -> [f64; N] {
    let read = || {
        let text = METRICS.encode();
        series.map(|name| {
            let prefix = format!("sekali_{name} ");
            let value = text.lines().find_map(|line| line.strip_prefix(&prefix));
            value.map_or(0.0, |it| it.parse::<f64>().unwrap())
        })
    };
    let before = read();
    work();
    let after = read();
    std::array::from_fn(|index| after[index] - before[index])
}

#[test]
fn answers_are_counted_by_outcome_but_of_an_undone_submission_only_the_refusal() {
    let ledger = Ledger::alone_behind(|store| store);
    let series = [
        r#"operations_total{operation="topup",outcome="success"}"#,
        r#"operations_total{operation="topup",outcome="replayed"}"#,
        r#"operations_total{operation="charge",outcome="insufficient_funds"}"#,
        "replays_total",
        "batch_size_sum",
        "queue_depth",
    ];
    let batch = || {
        let mut requests = Vec::from(["a", "b", "a"].map(|key| keyed::<Topup>(key, ayu(1))));
        requests.push(keyed::<Charge>("c", ayu(9)));
        requests
    };
    let counted = |mode| rises(series, || drop(ledger.submit(mode, batch())));
    assert_eq!(counted(Mode::Atomic), [0.0, 0.0, 1.0, 0.0, 4.0, 0.0]);
    assert_eq!(counted(Mode::Independent), [2.0, 1.0, 1.0, 1.0, 4.0, 0.0]);
}

#[test]
fn an_anomaly_is_counted_and_published_and_no_other_event_is_counted_as_one() {
    let ledger = Ledger::alone_behind(|store| store);
    let series = [r#"anomalies_total{kind="audit_failed"}"#, r#"anomalies_total{kind="updated"}"#];
    let counted = rises(series, || {
        let author = Author { address: Some([127, 0, 0, 1].into()), ..Author::system("audit") };
        ledger.engine.report("audit_failed", author, json!({"faults": 2})).wait().unwrap();
        ledger.control("ayu", json!({"frozen": true}));
    });
    assert_eq!(counted, [1.0, 0.0]);
    ledger
        .events("anomaly.*")
        .has(json!([{"faults": 2, "key_id": "audit", "address": "127.0.0.1"}]));
}

#[test]
fn a_failed_commit_is_counted_by_its_cause() {
    let spy = Arc::<Spy>::default();
    let ledger = Ledger::alone_behind(|store| spy.watch(store));
    spy.plan("commit", Trick::Fail(Error::Conflict("another node".into())));
    let series = [r#"commit_failures_total{cause="conflict"}"#];
    assert_eq!(rises(series, || assert_eq!(code(top_up(&ledger, 1)), "success")), [1.0]);
}

#[test]
fn a_purchase_is_counted_at_once_unless_it_has_just_been_queued() {
    let ledger = Ledger::alone_behind(|store| store);
    ledger.top_up("ayu", 100);
    ledger.stock_up("tea", 1, 9);
    let series = [
        r#"operations_total{operation="purchase",outcome="success"}"#,
        r#"operations_total{operation="purchase",outcome="replayed"}"#,
    ];
    let buy = |key, queued| {
        let purchase = Purchase { queued, ..parse(json!({"user_id": "ayu", "product_id": "tea"})) };
        rises(series, || drop(ledger.send(under(key, purchase))))
    };
    assert_eq!(
        [buy("a", false), buy("b", true), buy("b", true)],
        [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]]
    );
}
