//! Limits by day, week and month, and the tiers that share them.

use sekali::{
    engine::Request,
    ledger::{
        PeriodLimits, Periods, Timestamp,
        operations::{Capture, Charge, Precondition, PutTier, Refund, Topup, Transfer, Withdraw},
    },
    limits::TIERS,
};
use serde_json::{Value, json};

use crate::harness::{DAY, Has, Ledger, ayu, idr, open_wallet, unkeyed, with};

/// It is noon on Wednesday, 10 April 2030, in UTC. Ayu got 1000 long before.
fn midweek() -> Ledger {
    let ledger = Ledger::with_cash(1_000);
    ledger.set_zone("UTC");
    ledger.set_clock("2030-04-10T12:00:00Z");
    ledger
}

fn limits(list: &[(&str, &str, i64)]) -> Value {
    let limit = |(direction, period, amount): &(&str, &str, i64)| json!({"direction": direction, "period": period, "amount": amount});
    json!({"limits": list.iter().map(limit).collect::<Value>()})
}

/// What is left of each of ayu's limits.
fn remaining(ledger: &Ledger) -> Vec<i64> {
    let wallet = ledger.read(|db| db.wallet(&("ayu".parse().unwrap(), idr()))).unwrap();
    ledger.read(|db| db.limits(wallet)).iter().map(|limit| limit.remaining).collect()
}

/// Ayu's usage as it is stored, in place of being counted from the journal.
fn keeps_usage(ledger: &Ledger) -> bool {
    ledger.read(|db| db.wallet(&("ayu".parse().unwrap(), idr()))).unwrap().usage.is_some()
}

#[test]
fn a_limit_may_be_reached_and_begins_again_with_its_period() {
    let ledger = midweek();
    ledger.control("ayu", limits(&[("out", "day", 100), ("out", "week", 250)]));
    ledger.charge(60);
    ledger.run::<Withdraw>(ayu(41)).is_refused(409, "period_limit_exceeded").has(json!({
        "period": "day", "limit": 100, "remaining": 40, "resets_at": "2030-04-11T00:00:00.000Z",
    }));
    ledger.charge(40);

    ledger.pass(DAY);
    assert_eq!(remaining(&ledger), [100, 150]);
    ledger.charge(90);
    assert_eq!(remaining(&ledger), [10, 60]);
    ledger.pass(DAY);
    ledger.run::<Charge>(ayu(101)).has(json!({"period": "week", "remaining": 60}));
}

#[test]
fn each_direction_counts_its_own_kinds_of_movement() {
    let ledger = midweek();
    ledger.top_up("budi", 100);
    ledger.control("ayu", limits(&[("in", "day", 100), ("out", "day", 100)]));
    let top_up = ledger.top_up("ayu", 7);
    ledger.charge(3);
    for (from, to, amount) in [("ayu", "budi", 10), ("budi", "ayu", 20)] {
        let body = json!({"from_user_id": from, "to_user_id": to, "amount": amount});
        ledger.run::<Transfer>(body).succeeds();
    }
    ledger.run::<Refund>(json!({"transaction_id": top_up})).succeeds();
    assert_eq!(remaining(&ledger), [73, 87]);
    ledger.run::<Topup>(ayu(74)).is_refused(409, "period_limit_exceeded");
    ledger.charge(87);
}

#[test]
fn an_open_hold_counts_and_its_capture_is_not_judged_again() {
    let ledger = midweek();
    let hold = ledger.hold(80, 60);
    ledger.control("ayu", limits(&[("in", "day", 100), ("out", "day", 100)]));
    assert_eq!(remaining(&ledger), [100, 20]);
    ledger.control("ayu", limits(&[("out", "day", 10)]));
    ledger.run::<Capture>(json!({"hold_id": hold})).succeeds();
    assert_eq!(remaining(&ledger), [0]);
}

#[test]
fn a_refund_makes_room_only_in_the_periods_that_counted_its_payment() {
    let ledger = midweek();
    ledger.control("ayu", limits(&[("out", "day", 100), ("out", "week", 300)]));
    let yesterdays = ledger.charge(50);
    ledger.pass(DAY);
    let todays = ledger.charge(30);
    ledger.run::<Refund>(json!({"transaction_id": yesterdays, "amount": 20})).succeeds();
    assert_eq!(remaining(&ledger), [70, 240]);
    ledger.run::<Refund>(json!({"transaction_id": todays, "amount": 7})).succeeds();
    assert_eq!(remaining(&ledger), [77, 247]);
}

#[test]
fn what_the_period_has_seen_counts_even_within_the_batch_that_sets_the_limit() {
    let ledger = midweek();
    ledger.charge(30);
    let limit = open_wallet("ayu", limits(&[("out", "day", 100)]), Precondition::None);
    let charge = |amount| unkeyed::<Charge>(ayu(amount));
    assert_eq!(
        ledger.together(vec![charge(30), Request::unkeyed(limit.into()), charge(41), charge(40)]),
        ["success", "success", "period_limit_exceeded", "success"]
    );
}

#[test]
fn usage_is_counted_again_when_the_zone_moves_the_periods() {
    let ledger = midweek();
    ledger.control("ayu", limits(&[("out", "day", 100)]));
    ledger.set_clock("2030-06-30T17:00:00Z");
    ledger.charge(30);
    // There a day, a week and a month begin at that very moment, so the payment is their first.
    ledger.set_zone("Asia/Jakarta");
    ledger.run::<Charge>(ayu(71)).has(json!({"remaining": 70}));
}

#[test]
fn only_a_wallet_with_limits_keeps_its_usage() {
    let ledger = midweek();
    assert!(!keeps_usage(&ledger));
    ledger.control("ayu", limits(&[("out", "day", 100)]));
    assert!(keeps_usage(&ledger));

    ledger.pass(40 * DAY);
    let wallet = ledger.read(|db| db.wallet(&("ayu".parse().unwrap(), idr()))).unwrap();
    let periods = Periods::around(ledger.time_in(0), "UTC".parse().unwrap());
    assert!(wallet.knows_usage(&periods), "a new month needs no counting");
    assert_eq!(wallet.usage.unwrap().at, "2030-04-10T12:00:00Z".parse::<Timestamp>().unwrap());

    ledger.control("ayu", json!({"limits": null}));
    assert!(!keeps_usage(&ledger));
}

#[test]
fn a_direction_has_one_limit_for_each_period() {
    let read = |list| serde_json::from_value::<PeriodLimits>(limits(list)["limits"].take());
    assert!(read(&[("in", "day", 1), ("out", "day", 1), ("in", "week", 1)]).is_ok());
    assert!(read(&[("in", "day", 1), ("in", "day", 2)]).is_err());
}

#[test]
fn the_default_tier_covers_wallets_with_no_other_even_new_ones() {
    let ledger = midweek();
    ledger.run::<PutTier>(json!({"name": "default", "max_balance": 50})).succeeds();
    let tier = ledger.run::<PutTier>(json!({"name": "verified"}));
    assert_eq!(tier.succeeds().0.gist().version, Some(1));
    let top_up = |amount: i64| ledger.run::<Topup>(json!({"user_id": "budi", "amount": amount}));
    top_up(51).is_refused(409, "balance_limit_exceeded");
    assert_eq!(ledger.wallet("budi"), Value::Null);

    ledger.control("budi", json!({"tier": "verified"})).has(json!({"tier": "verified"}));
    top_up(51).succeeds();
    ledger.control("budi", json!({"tier": "default"})).has(json!({"tier": null}));
    top_up(1).is_refused(409, "balance_limit_exceeded");
}

#[test]
fn the_limits_of_a_tier_apply_on_top_of_a_wallets_own_and_count_what_came_before() {
    let ledger = midweek();
    ledger.run::<PutTier>(with(limits(&[("out", "month", 100)]), "name", "basic")).succeeds();
    ledger.charge(30);
    let join = |tier| open_wallet("ayu", json!({"tier": tier}), Precondition::None);
    ledger.perform(join("gold")).is_refused(404, "tier_not_found");
    ledger.perform(join("basic")).succeeds();
    ledger.run::<Charge>(ayu(71)).has(json!({"remaining": 70}));
    assert!(keeps_usage(&ledger));
    ledger.control("ayu", limits(&[("out", "day", 50)]));
    assert_eq!(remaining(&ledger), [20, 70]);
}

#[test]
fn a_tier_applies_within_the_batch_that_makes_it() {
    let ledger = midweek();
    ledger.charge(30);
    let tier = unkeyed::<PutTier>(with(limits(&[("out", "day", 100)]), "name", "default"));
    assert_eq!(
        ledger.together(vec![tier, unkeyed::<Charge>(ayu(71))]),
        ["success", "period_limit_exceeded"]
    );
}

#[test]
fn a_tier_is_announced_when_it_changes_and_their_number_is_limited() {
    let ledger = Ledger::new();
    let put =
        |max: i64| ledger.run::<PutTier>(json!({"name": "basic", "max_balance": max})).0.status;
    assert_eq!([put(5), put(5), put(6)], [201, 200, 200]);
    ledger.events("tier.updated").has(json!([{"max_balance": 5}, {"max_balance": 6}]));

    let more = (0..TIERS).map(|name| unkeyed::<PutTier>(json!({"name": name})));
    assert_eq!(ledger.together(more.collect())[TIERS - 2..], ["success", "too_many_tiers"]);
    assert_eq!(put(7), 200);
}

#[test]
fn the_limits_of_the_default_tier_count_the_top_up_that_opens_a_wallet() {
    let ledger = Ledger::new();
    ledger.run::<PutTier>(with(limits(&[("in", "day", 100)]), "name", "default")).succeeds();
    ledger.run::<Topup>(ayu(101)).is_refused(409, "period_limit_exceeded");
    ledger.top_up("ayu", 60);
    assert_eq!(remaining(&ledger), [40]);
}

#[test]
fn while_the_clock_is_behind_a_day_has_all_that_is_in_it_by_either_time() {
    let ledger = midweek();
    ledger.control("ayu", limits(&[("out", "day", 100)]));
    ledger.charge(60);
    for wrong_start in ["2030-12-01T00:00:00Z", "2031-04-10T23:00:00Z"] {
        ledger.set_clock(wrong_start);
        ledger.top_up("budi", 1);
    }
    ledger.set_clock("2030-04-10T12:00:00Z");
    // The ledger's day ends in an hour, and the clock's in twelve.
    let refusal = json!({"remaining": 40, "resets_at": "2031-04-11T11:00:00.000Z"});
    ledger.run::<Charge>(ayu(41)).has(refusal);
    ledger.set_clock("2030-04-11T12:00:00Z");
    assert_eq!(remaining(&ledger), [100]);
}

#[test]
fn a_clock_that_is_years_behind_brings_no_old_spending_back() {
    let ledger = midweek();
    ledger.control("ayu", limits(&[("out", "day", 100)]));
    ledger.charge(60);
    ledger.pass(2 * DAY);
    ledger.charge(10);
    ledger.set_clock("2001-01-01T06:00:00Z");
    assert_eq!(remaining(&ledger), [90]);
}
