//! A crowd's figures are comparable, and are read out rightly.

use std::sync::Arc;

use sekali::lab::{Crowd, Error, Grade, Progress, Settings};
use serde_json::json;

use crate::lessons::sqlite;
use crate::services::eventually;

fn sale(level: &str, settings: Settings) -> Crowd {
    let lab = sqlite();
    lab.crowd(lab.case("flash-sale", level, None).unwrap(), settings).unwrap().1
}

#[test]
fn no_level_works_for_a_buyer_who_comes_after_the_last_unit() {
    for level in ["atomic", "pessimistic", "optimistic", "lock", "queue"] {
        let crowd = sale(level, Settings { buyers: 20, stock: 0, think_ms: 5 });
        assert_eq!(crowd.refused, 20, "{level}");
        assert!(crowd.cost.contains("No work was thrown away"), "{level}: {crowd:?}");
    }
}

#[test]
fn an_unsafe_level_that_survives_is_called_lucky() {
    let alone = Settings { buyers: 1, stock: 10, think_ms: 0 };
    assert_eq!(sale("naive", alone).grade, Grade::Lucky);
    let crowd = sale("atomic", alone);
    assert_eq!((crowd.grade, crowd.unsold), (Grade::Held, Some(0)));
    assert!(crowd.done_ms.is_some());
}

#[test]
fn a_level_that_leaves_wanted_units_unsold_is_called_wasteful() {
    let lab = sqlite();
    let case = lab.case("isolation", "lost-update", Some("wal")).unwrap();
    eventually("two buyers overlap", || {
        let (_, crowd) = lab.crowd(case, Settings { buyers: 2, stock: 5, think_ms: 100 }).unwrap();
        if crowd.gave_up == 0 {
            return false;
        }
        assert_eq!((crowd.grade, crowd.unsold, crowd.done_ms), (Grade::Wasteful, Some(1), None));
        assert!(crowd.cost.contains("1 gave up, and 1 unit went unsold"), "{}", crowd.cost);
        true
    });
}

#[test]
fn a_queued_buyer_is_timed_until_the_worker_has_decided() {
    let crowd = sale("queue", Settings { buyers: 5, stock: 5, think_ms: 20 });
    // A sleep is never short, so a slow machine cannot fail this.
    assert!(crowd.outcome_p50_ms >= 20.0 && crowd.done_ms >= Some(100.0), "{crowd:?}");
}

#[test]
fn a_cancelled_race_stops_and_gives_no_result() {
    let progress = Arc::new(Progress::default());
    let lab = sqlite().reporting_to(progress.clone());
    let case = lab.case("flash-sale", "pessimistic", None).unwrap();
    let done = || json!(*progress)["done"].as_u64().unwrap();
    std::thread::scope(|scope| {
        let settings = Settings { buyers: 1000, stock: 1000, think_ms: 20 };
        let lab = &lab;
        let crowd = scope.spawn(move || lab.crowd(case, settings));
        eventually("the crowd has begun", || done() > 0);
        progress.cancel();
        assert!(matches!(crowd.join().unwrap(), Err(Error::Cancelled)));
    });
    assert!(done() < 1000);
    assert!(matches!(lab.every_order(case), Err(Error::Cancelled)));
}
