//! Every safe level holds in all orders, and every unsafe one breaks in some.

use std::collections::BTreeSet;

use sekali::lab::{Case, Lab};

use crate::lessons::{all_cases, label, sqlite};

pub fn assert_orders_agree_with_the_lesson(lab: &Lab, case: Case) {
    let found = lab.every_order(case).unwrap();
    let distinct: BTreeSet<_> = found.map.iter().map(|tried| &tried.order).collect();
    assert!(found.orders >= 2 && found.orders == distinct.len(), "{}", label(case));
    assert_eq!(found.broken == 0, case.expected_safe(), "{}: {:?}", label(case), found.example);
    if let Some(order) = found.example {
        assert!(!lab.duel(case, &order).unwrap().verdict.safe, "{} {order}", label(case));
    }
}

#[test]
fn every_order_agrees_with_the_lessons() {
    let lab = sqlite();
    all_cases(&lab).for_each(|case| assert_orders_agree_with_the_lesson(&lab, case));
}

/// Where nobody waits, racers with m and n steps have (m + n)! / (m! n!) orders.
#[test]
fn no_order_is_missed() {
    let lab = sqlite();
    for (scenario, level, mode, orders) in [
        ("double-topup", "no-key", None, 2),
        ("isolation", "phantom", Some("autocommit"), 3),
        ("isolation", "dirty-read", Some("wal"), 20),
        ("isolation", "phantom", Some("wal"), 35),
    ] {
        let case = lab.case(scenario, level, mode).unwrap();
        assert_eq!(lab.every_order(case).unwrap().orders, orders, "{}", label(case));
    }
}

#[test]
fn only_running_one_after_the_other_saves_the_naive_sale() {
    let lab = sqlite();
    let found = lab.every_order(lab.case("flash-sale", "naive", None).unwrap()).unwrap();
    let held: Vec<_> = found.map.iter().filter(|one| one.safe).map(|one| &one.order).collect();
    assert_eq!(held, ["AAAAAB", "BBBBBA"]);
}

/// The map is made on databases that are used again and again; a replay gets a new one.
#[test]
fn an_order_from_the_map_replays_the_same_and_is_rightly_explained() {
    let lab = sqlite();
    for case in all_cases(&lab).filter(|case| case.scenario.name != "expired-lease") {
        for tried in lab.every_order(case).unwrap().map.iter().step_by(3) {
            let duel = lab.duel(case, &tried.order).unwrap();
            let replayed = (&duel.order, duel.verdict.safe);
            assert_eq!(replayed, (&tried.order, tried.safe), "{}", label(case));
            let opening = match (tried.safe, case.expected_safe()) {
                (true, true) => "It held because ",
                (true, false) => "It held only by luck: ",
                (false, _) => "It broke because ",
            };
            assert!(duel.explanation.why.starts_with(opening), "{}: {duel:#?}", label(case));
        }
    }
}

#[test]
fn the_worker_moves_between_the_requests_too() {
    let lab = sqlite();
    let found = lab.every_order(lab.case("flash-sale", "queue", None).unwrap()).unwrap();
    for opening in ["ABW", "AWB", "AWWWWWWWWB", "BWWWA"] {
        assert!(found.map.iter().any(|tried| tried.order.starts_with(opening)), "{opening}");
    }
}
