//! Freezes, overdrafts and maximum balances, and the edits that set them.

use sekali::ledger::operations::{
    Capture, Charge, EditWallet, PlaceHold, Precondition, Release, SetClosed, Topup, Transfer,
    Withdraw,
};
use serde_json::{Value, json};

use crate::harness::{DAY, Has, Ledger, MAX, ayu, newly_keyed, open_wallet, parse};

fn edit(controls: Value, precondition: Precondition) -> EditWallet {
    EditWallet { user_id: "ayu".parse().unwrap(), controls: parse(controls), precondition }
}

fn transfer(from: &str, to: &str, amount: i64) -> Value {
    json!({"from_user_id": from, "to_user_id": to, "amount": amount})
}

#[test]
fn a_frozen_wallet_neither_pays_nor_receives_but_a_hold_can_be_released() {
    let ledger = Ledger::with_cash(100);
    ledger.top_up("budi", 100);
    let hold = json!({"hold_id": ledger.hold(10, 60)});
    ledger.control("ayu", json!({"frozen": true}));
    for reply in [
        ledger.run::<Topup>(ayu(1)),
        ledger.run::<Charge>(ayu(1)),
        ledger.run::<Withdraw>(ayu(1)),
        ledger.run::<PlaceHold>(ayu(1)),
        ledger.run::<Capture>(hold.clone()),
        ledger.run::<Transfer>(transfer("ayu", "budi", 1)),
        ledger.run::<Transfer>(transfer("budi", "ayu", 1)),
    ] {
        reply.is_refused(409, "wallet_frozen");
    }
    ledger.run::<Release>(hold).succeeds();
}

#[test]
fn a_maximum_balance_may_be_reached_and_null_removes_it() {
    let ledger = Ledger::with_cash(30);
    ledger.top_up("budi", 100);
    ledger.control("ayu", json!({"max_balance": 50}));
    ledger
        .run::<Topup>(ayu(21))
        .is_refused(409, "balance_limit_exceeded")
        .has(json!({"max_balance": 50}));
    ledger.run::<Transfer>(transfer("budi", "ayu", 21)).is_refused(409, "balance_limit_exceeded");
    ledger.top_up("ayu", 20);

    ledger.control("ayu", json!({"overdraft_limit": 1})).has(json!({"max_balance": 50}));
    ledger.control("ayu", json!({"max_balance": null})).has(json!({"max_balance": null}));
    ledger.top_up("ayu", 1);
}

#[test]
fn what_is_available_is_cash_overdraft_and_credit_less_what_is_held() {
    let ledger = Ledger::with_cash(100);
    ledger.hold(30, 60);
    ledger.gift(7, DAY);
    ledger.control("ayu", json!({"overdraft_limit": 1_000})).has(json!({
        "balance": 107, "held": 30, "promotional": 7, "withdrawable": 1_070, "available": 1_077,
    }));
    ledger.run::<Charge>(ayu(1_078)).is_refused(402, "insufficient_funds");
    ledger.run::<Charge>(ayu(1_077)).has(json!({"new_balance": -970}));
}

#[test]
fn an_overdraft_never_lets_more_than_the_largest_amount_be_held() {
    let ledger = Ledger::with_cash(MAX);
    ledger.control("ayu", json!({"overdraft_limit": MAX}));
    ledger.hold(10, 60);
    ledger.wallet("ayu").has(json!({"available": MAX - 10, "withdrawable": MAX}));
}

#[test]
fn a_lowered_limit_leaves_a_debt_that_top_ups_and_released_holds_repay() {
    let ledger = Ledger::new();
    ledger.control("ayu", json!({"overdraft_limit": 100}));
    ledger.charge(80);
    let hold = ledger.hold(15, 60);
    ledger.control("ayu", json!({"overdraft_limit": 20})).has(json!({"debt": 75, "available": 0}));
    ledger.run::<Release>(json!({"hold_id": hold})).succeeds();
    ledger.wallet("ayu").has(json!({"debt": 60}));
    ledger.top_up("ayu", 50);
    ledger.wallet("ayu").has(json!({"debt": 10, "available": 0}));
    ledger.top_up("ayu", 15);
    ledger.wallet("ayu").has(json!({"debt": 0, "available": 5}));
}

#[test]
fn only_a_real_change_raises_the_version_and_is_announced() {
    let ledger = Ledger::new();
    let opened = ledger.control("ayu", json!({}));
    assert_eq!((opened.0.status, opened.0.gist().version), (201, Some(1)));
    let unchanged = ledger.control("ayu", json!({"frozen": false}));
    assert_eq!((unchanged.0.status, unchanged.0.gist().version), (200, Some(1)));
    ledger.control("ayu", json!({"frozen": true})).has(json!({"version": 2}));
    ledger.events("wallet.updated").has(json!([{"frozen": true, "version": 2, "key_id": "test"}]));
}

#[test]
fn an_edit_applies_only_to_the_version_that_was_read() {
    let ledger = Ledger::new();
    let freeze = |precondition| ledger.perform(edit(json!({"frozen": true}), precondition));
    freeze(Precondition::None).is_refused(404, "wallet_not_found");
    ledger.top_up("ayu", 1);
    freeze(Precondition::Version(2)).is_refused(412, "version_mismatch").has(json!({"version": 1}));
    freeze(Precondition::Version(1)).has(json!({"frozen": true, "version": 2}));
}

#[test]
fn opening_a_wallet_can_insist_that_it_is_new_or_that_it_is_not() {
    let ledger = Ledger::new();
    let open = |precondition| ledger.perform(open_wallet("ayu", json!({}), precondition));
    open(Precondition::Exists).is_refused(412, "version_mismatch");
    open(Precondition::Version(1)).is_refused(412, "version_mismatch");
    open(Precondition::Absent).succeeds();
    open(Precondition::Absent).is_refused(412, "wallet_exists");
    open(Precondition::Exists).succeeds();
}

#[test]
fn a_blocked_wallet_receives_and_cannot_spend() {
    let ledger = Ledger::with_cash(100);
    ledger.top_up("budi", 100);
    let hold = json!({"hold_id": ledger.hold(10, 60)});
    ledger.control("ayu", json!({"blocked": true}));
    for reply in [
        ledger.run::<Charge>(ayu(1)),
        ledger.run::<Withdraw>(ayu(1)),
        ledger.run::<Capture>(hold),
        ledger.run::<Transfer>(transfer("ayu", "budi", 1)),
    ] {
        reply.is_refused(409, "wallet_blocked");
    }
    ledger.run::<Transfer>(transfer("budi", "ayu", 1)).succeeds();
}

#[test]
fn only_an_empty_wallet_closes_and_then_nothing_moves_until_it_reopens() {
    let ledger = Ledger::new();
    let set_closed = |closed| {
        ledger.perform(SetClosed {
            user_id: "ayu".parse().unwrap(),
            currency: None,
            closed,
            precondition: Default::default(),
        })
    };
    set_closed(true).is_refused(404, "wallet_not_found");
    ledger.top_up("ayu", 5);
    set_closed(true).is_refused(409, "wallet_not_empty").has(json!({"balance": 5}));
    set_closed(false).succeeds();
    ledger.control("ayu", json!({"overdraft_limit": 9}));
    ledger.charge(5);
    let hold = ledger.hold(2, 60);
    set_closed(true).is_refused(409, "wallet_not_empty").has(json!({"held": 2}));
    ledger.run::<Release>(json!({"hold_id": hold})).succeeds();

    set_closed(true).has(json!({"closed": true}));
    ledger.run::<Topup>(ayu(1)).is_refused(409, "wallet_closed");
    ledger.perform(edit(json!({}), Precondition::None)).is_refused(409, "wallet_closed");
    set_closed(false).succeeds();
    ledger.top_up("ayu", 1);
}

#[test]
fn an_edit_keeps_every_control_that_it_leaves_out() {
    let ledger = Ledger::new();
    let controls = json!({
        "frozen": true, "blocked": true, "overdraft_limit": 1, "max_balance": 2, "low_balance": 3,
        "commission_bps": 4, "limits": [{"direction": "in", "period": "day", "amount": 5}],
    });
    ledger.control("ayu", controls.clone()).has(controls.clone());
    ledger.perform(edit(json!({}), Precondition::None)).has(controls);
}

#[test]
fn a_low_balance_is_announced_once_for_each_fall_below_the_mark() {
    let ledger = Ledger::with_cash(100);
    ledger.control("ayu", json!({"low_balance": 50}));
    for amount in [50, 1, 1] {
        ledger.charge(amount);
    }
    ledger.top_up("ayu", 12);
    ledger.hold(20, 60);
    ledger.events("wallet.low_balance").has(json!([{"available": 49}, {"available": 40}]));
}

#[test]
fn a_fall_is_judged_by_a_whole_operation_and_for_each_wallet() {
    let ledger = Ledger::with_cash(45);
    ledger.gift(10, DAY);
    ledger.top_up("budi", 60);
    for user in ["ayu", "budi"] {
        ledger.control(user, json!({"low_balance": 50}));
    }
    // Drawing credit and then paying are two steps of one fall.
    ledger.charge(20);
    ledger.top_up("ayu", 20);
    ledger.run::<Transfer>(transfer("budi", "ayu", 30)).succeeds();
    ledger.together(vec![newly_keyed::<Charge>(ayu(1)), newly_keyed::<Charge>(ayu(40))]);
    ledger.events("wallet.low_balance").has(json!([
        {"user_id": "ayu", "available": 35},
        {"user_id": "budi", "available": 30},
        {"user_id": "ayu", "available": 44},
    ]));
}
