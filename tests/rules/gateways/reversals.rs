//! Refunds and disputes at the gateway.

use sekali::ledger::{
    Claim::{
        self, Chargeback, ChargebackReduced, ChargebackWon, Refund, RefundFailed, RefundTotal,
        Released, Voided,
    },
    Notification, Timestamp,
};
use serde_json::json;

use super::{Desk, applied, fact, held, label, of_payment};
use crate::harness::{Has, MAX};

fn part(claim: Claim, id: &str, amount: &str) -> Notification {
    Notification { part_id: Some(label(id)), ..fact(claim, amount) }
}

fn at(time: i64, fact: Notification) -> Notification {
    Notification { happened_at: Some(Timestamp(time)), ..fact }
}

/// A refund of 30 that was made at one time, and failed at another.
fn failure(began: i64, failed: i64) -> Notification {
    at(failed, Notification { began_at: Some(Timestamp(began)), ..part(RefundFailed, "a", "30") })
}

/// What ayu keeps of a payment of 100, whether these facts come after it or, reversed, before it.
#[track_caller]
fn assert_keeps(expected: i64, facts: &[Notification]) {
    for is_reversed in [false, true] {
        let desk = Desk::new();
        let mut all = [&[desk.paid("100")], facts].concat();
        if is_reversed {
            all.reverse();
        }
        for fact in all {
            desk.receive([fact]).succeeds();
        }
        assert_eq!(desk.balance(), expected, "reversed: {is_reversed}");
    }
}

#[test]
fn refunds_add_up_and_a_total_describes_the_same_money() {
    assert_keeps(50, &[part(Refund, "a", "30"), part(Refund, "b", "20"), fact(RefundTotal, "30")]);
    assert_keeps(40, &[part(Refund, "a", "30"), fact(RefundTotal, "60")]);
    assert_keeps(70, &[at(1, part(Refund, "a", "30")), at(2, part(Refund, "a", "35"))]);
}

#[test]
fn a_failed_refund_comes_back_and_out_of_the_totals_that_included_it() {
    assert_keeps(80, &[part(Refund, "a", "30"), part(Refund, "b", "20"), failure(1, 2)]);
    assert_keeps(80, &[at(5, fact(RefundTotal, "50")), failure(5, 5)]);
    assert_keeps(80, &[fact(RefundTotal, "50"), failure(1, 2)]);
}

#[test]
fn a_total_from_before_a_refund_or_after_its_failure_does_not_include_it() {
    assert_keeps(50, &[at(5, fact(RefundTotal, "50")), failure(6, 7)]);
    assert_keeps(50, &[at(5, fact(RefundTotal, "50")), failure(3, 4)]);
}

#[test]
fn a_dispute_costs_what_was_neither_won_nor_reduced() {
    let (lost, won) = (part(Chargeback, "a", "30"), part(Chargeback, "b", "20"));
    assert_keeps(70, &[lost.clone(), won.clone(), part(ChargebackWon, "b", "20")]);
    assert_keeps(57, &[lost.clone(), won, part(ChargebackReduced, "a", "7")]);
    assert_keeps(70, &[lost.clone(), part(ChargebackReduced, "b", "7")]);
    assert_keeps(60, &[lost, part(Refund, "r", "10")]);
}

#[test]
fn no_more_goes_back_than_was_paid_and_a_void_takes_it_all() {
    assert_keeps(0, &[part(Chargeback, "a", "80"), part(Refund, "b", "80")]);
    assert_keeps(0, &[Notification { amount: None, ..fact(Voided, "0") }]);
}

#[test]
fn what_was_never_captured_is_no_refund() {
    assert_keeps(90, &[fact(Released, "40"), fact(RefundTotal, "50")]);
    assert_keeps(70, &[fact(Released, "40"), fact(RefundTotal, "30")]);

    let desk = Desk::new();
    desk.receive([fact(RefundTotal, "40"), fact(Released, "40"), desk.paid("100")]).succeeds();
    desk.events("transaction.reversal").has(json!([]));
}

#[test]
fn a_fraction_is_held_only_in_a_partial_refund() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    desk.hear(part(Refund, "a", "30.5")).has(held("amount_mismatch"));
    desk.hear(Notification { currency: None, ..part(Chargeback, "b", "10.5") }).has(applied());
    assert_eq!(desk.balance(), 90);
    desk.hear(part(Refund, "c", "100.5")).has(applied());
}

#[test]
fn a_refund_finds_its_payment_by_an_alias_but_two_payments_may_share_one() {
    let desk = Desk::new();
    let aliased = |alias, fact| Notification { alias: Some(label(alias)), ..fact };
    let early = desk.hear(of_payment("request-1", part(Refund, "a", "30")));
    early.has(held("payment_not_credited"));
    desk.hear(aliased("request-1", desk.paid("100")));
    desk.again(&early).has(applied());
    desk.hear(aliased("request-1", of_payment("pay-2", desk.paid("100"))));
    assert_eq!(desk.balance(), 70);
}

#[test]
fn a_dismissed_refund_is_still_taken_when_its_payment_comes() {
    let desk = Desk::new();
    let refund = desk.hear(part(Refund, "a", "30"));
    desk.dismiss(&refund).succeeds();
    desk.hear(desk.paid("99"));
    desk.again(&refund).has(json!({"status": "dismissed"}));
    desk.hear(desk.paid("100"));
    assert_eq!(desk.balance(), 70);
}

#[test]
fn the_wallet_gives_back_before_revenue_does() {
    let desk = Desk::with_fee(7);
    desk.hear(desk.paid("107"));
    for total in ["99", "100", "103", "200"] {
        desk.hear(fact(RefundTotal, total));
    }
    let top_up = &desk.events("transaction.topup")[0]["transaction_id"];
    let taken = |account, amount| json!({"from_account": account, "amount": amount, "original_transaction_id": top_up});
    desk.events("transaction.reversal").has(json!([
        taken("wallets", 99),
        taken("wallets", 1),
        taken("revenue", 3),
        taken("revenue", 4),
    ]));
    desk.events("intent.reversed").has(json!([
        {"status": "paid", "reversed": 99}, {"status": "reversed"}, {"reversed": 103}, {"reversed": 107},
    ]));
}

#[test]
fn a_wallet_that_has_spent_the_money_is_frozen_in_debt_and_a_win_repays_it() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    desk.wallet("ayu").has(json!({"frozen": false}));
    desk.charge(70);
    desk.hear(part(Chargeback, "a", "100"));
    desk.hear(part(ChargebackWon, "a", "100"));
    desk.wallet("ayu").has(json!({"balance": 30, "debt": 0, "frozen": true}));
    desk.events("wallet.indebted").has(json!([{"debt": 70, "intent_id": desk.intent}]));
    desk.events("intent.reinstated").has(json!([{"reversed": 0}]));
}

#[test]
fn a_win_waits_if_it_would_pass_the_largest_amount() {
    let desk = Desk::new();
    desk.receive([desk.paid("100"), part(Chargeback, "a", "100")]).succeeds();
    desk.top_up("ayu", MAX - 99);
    let win = desk.hear(part(ChargebackWon, "a", "100"));
    win.has(held("balance_limit_exceeded"));
    desk.charge(1);
    desk.retry(&win).has(applied());
}

#[test]
fn a_release_under_a_new_alias_is_known_before_the_refund_that_stands_for_it() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let aliased = Notification { alias: Some(label("request-1")), ..desk.paid("100") };
    let release = of_payment("request-1", fact(Released, "40"));
    desk.receive([fact(RefundTotal, "40"), release, aliased]).succeeds();
    desk.events("transaction.reversal").has(json!([]));
}
