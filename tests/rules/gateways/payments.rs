//! Intents, and the payments that are credited or held.

use sekali::{
    engine::{Mode, Request, digest_of},
    ledger::{
        Caution, Claim, Gateway, IntentId, Notification, Operation,
        operations::{Charge, CreateIntent, Receive, Refund, SetClosed},
    },
};
use serde_json::json;

use super::{Desk, applied, fact, held, label, of_payment};
use crate::harness::{Has, MAX, ayu, idr, parse, unkeyed, with};

#[test]
fn an_intent_is_refused_if_its_payment_could_not_be_taken() {
    let desk = Desk::new();
    desk.create_intent(with(ayu(MAX - 5), "fee", 5)).has(json!({"status": "pending", "fee": 5}));
    desk.create_intent(with(ayu(MAX - 5), "fee", 6)).is_invalid("fee");
    desk.create_intent(with(ayu(5), "fee", 0)).has(json!({"fee": null}));
    desk.create_intent(with(ayu(5), "currency", "COIN")).is_invalid("currency");
    desk.control("ayu", json!({"max_balance": 4}));
    desk.create_intent(ayu(5)).is_refused(409, "balance_limit_exceeded");
}

#[test]
fn an_intent_is_the_same_request_with_no_fee_or_the_default_currency_spelled_out() {
    let digest = |body| digest_of(&mut Operation::from(parse::<CreateIntent>(body)), idr());
    assert_eq!(digest(with(ayu(5), "fee", 0)), digest(ayu(5)));
    assert_eq!(digest(with(ayu(5), "currency", "IDR")), digest(ayu(5)));
    assert_ne!(digest(with(ayu(5), "fee", 1)), digest(ayu(5)));
}

#[test]
fn an_order_id_names_an_intent_exactly_or_before_a_suffix() {
    let id = IntentId([0xab; 16]);
    for suffix in ["", "-1", "_x"] {
        assert_eq!(IntentId::in_order_id(&format!("{id}{suffix}")), Some(id));
    }
    for other in [format!("{id}0"), id.to_string().replace('a', "A"), "ti_ab".into()] {
        assert_eq!(IntentId::in_order_id(&other), None, "{other}");
    }
    assert_eq!(IntentId::in_text(&format!("ti_x, then {id}.")), Some(id));
}

#[test]
fn a_payment_is_credited_once_and_its_fee_goes_to_revenue() {
    let desk = Desk::with_fee(7);
    let first = desk.receive([desk.paid("107")]);
    first.has(json!({"status": "applied", "new": true}));
    let second = desk.receive([desk.paid("107")]);
    assert_eq!([first, second].map(|it| it.0.gist().new), [true, false]);
    desk.receive([]).has(json!({"status": "ignored", "new": false}));

    let top_up = &desk.events("transaction.topup")[0];
    top_up.has(json!({"amount": 100, "source": "stripe", "reference": desk.intent}));
    let id = &top_up["transaction_id"];
    desk.events("transaction.fee").has(json!([{"amount": 7, "original_transaction_id": id}]));
    desk.events("intent.paid").has(json!([{"status": "paid", "transaction_id": id}]));
    desk.hear(desk.paid("107"))
        .has(json!({"received_at": desk.time_in(0), "matched_intent_id": null}));
    desk.run::<Refund>(json!({"transaction_id": id})).is_refused(409, "not_refundable");
}

#[test]
fn a_payment_that_does_not_fit_its_intent_is_held_and_flagged_once() {
    let desk = Desk::new();
    let paid = || desk.paid("100");
    let cases = [
        (desk.paid("99"), "amount_mismatch"),
        (desk.paid("100.5"), "amount_mismatch"),
        (Notification { currency: "USD".parse().ok(), ..paid() }, "currency_mismatch"),
        (Notification { currency: None, ..paid() }, "currency_mismatch"),
        (Notification { sandbox: true, ..paid() }, "mode_mismatch"),
        (Notification { intent_id: Some(label("order-1")), ..paid() }, "unknown_intent"),
        (Notification { caution: Some(Caution::ContestedId), ..paid() }, "unverified_order"),
        (Notification { caution: Some(Caution::ConnectedAccount), ..paid() }, "connected_account"),
    ];
    let flags: Vec<_> = cases.iter().map(|(_, reason)| held(reason)).collect();
    for (fact, reason) in cases {
        desk.hear(fact).has(held(reason));
    }
    desk.hear(fact(Claim::Paid, "100")).has(held("no_intent"));
    desk.events("anomaly.gateway_mismatch").has(json!(flags));
    assert_eq!(desk.balance(), 0);
}

#[test]
fn a_payment_waits_for_its_wallet() {
    let desk = Desk::new();
    desk.control("ayu", json!({"frozen": true}));
    let heard = desk.hear(desk.paid("100"));
    heard.has(held("wallet_frozen"));
    desk.control("ayu", json!({"frozen": false}));
    let set_closed = |closed| {
        desk.perform(SetClosed {
            user_id: "ayu".parse().unwrap(),
            currency: None,
            closed,
            precondition: Default::default(),
        });
    };
    set_closed(true);
    desk.retry(&heard).has(json!({"status": "unapplied"}));
    set_closed(false);
    desk.retry(&heard).has(applied());
    desk.dismiss(&heard).is_refused(409, "notification_closed");
    assert_eq!(desk.balance(), 100);
}

#[test]
fn a_second_payment_of_an_intent_is_held_until_the_first_is_voided() {
    let desk = Desk::new();
    desk.hear(desk.paid("100"));
    let second = desk.hear(of_payment("pay-2", desk.paid("100")));
    second.has(held("intent_already_paid"));
    desk.hear(Notification { gateway: Gateway::Xendit, ..desk.paid("100") })
        .has(held("intent_already_paid"));

    desk.hear(fact(Claim::Voided, "100"));
    desk.again(&second).has(applied());
    assert_eq!(desk.balance(), 100);
}

#[test]
fn a_further_notification_of_a_payment_must_tell_the_same_story() {
    let desk = Desk::new();
    let early = desk.hear(fact(Claim::Paid, "100"));
    let with_suffix = Some(label(&format!("{}-1", desk.intent)));
    desk.hear(Notification { intent_id: with_suffix, ..desk.paid("100") })
        .has(json!({"status": "applied", "matched_intent_id": desk.intent}));
    desk.again(&early).has(json!({"status": "applied", "matched_intent_id": desk.intent}));

    desk.hear(desk.paid("100")).has(applied());
    desk.hear(desk.paid("99")).has(held("amount_mismatch"));
    let other = Some(desk.another_intent(100).into());
    desk.hear(Notification { intent_id: other, ..desk.paid("100") }).has(held("intent_mismatch"));
    assert_eq!(desk.balance(), 100);
}

#[test]
fn a_payment_that_was_dismissed_is_not_credited_by_its_next_notification() {
    let desk = Desk::new();
    let heard = desk.hear(desk.paid("99"));
    for _ in 0..2 {
        desk.dismiss(&heard).has(json!({"status": "dismissed"}));
    }
    desk.events("notification.dismissed").has(json!([{"status": "dismissed"}]));
    desk.retry(&heard).is_refused(409, "notification_closed");
    desk.hear(desk.paid("100")).has(held("payment_dismissed"));
    desk.again(&heard).has(json!({"status": "dismissed"}));
    desk.hear(of_payment("pay-2", desk.paid("100"))).has(applied());
}

#[test]
fn a_dismissal_reaches_its_own_order_or_any_if_it_named_none() {
    for (order, outcome) in [(None, held("payment_dismissed")), (Some(label("other")), applied())] {
        let desk = Desk::new();
        desk.dismiss(&desk.hear(Notification { intent_id: order, ..desk.paid("100") })).succeeds();
        desk.hear(desk.paid("100")).has(outcome);
    }
    let desk = Desk::new();
    let with_suffix = Some(label(&format!("{}-1", desk.intent)));
    desk.dismiss(&desk.hear(Notification { intent_id: with_suffix, ..desk.paid("99") })).succeeds();
    desk.hear(desk.paid("100")).has(held("payment_dismissed"));
}

#[test]
fn a_held_payment_that_is_voided_closes_by_itself_and_bars_no_other() {
    let desk = Desk::new();
    let heard = desk.hear(desk.paid("99"));
    desk.hear(of_payment("pay-2", Notification { claim: Claim::Voided, ..desk.paid("1") }));
    desk.again(&heard).has(held("amount_mismatch"));
    desk.hear(fact(Claim::Voided, "99")).has(applied());
    desk.retry(&heard).has(json!({"status": "dismissed", "reason": "not_paid"}));
    desk.hear(of_payment("pay-3", desk.paid("100"))).has(applied());
}

#[test]
fn an_unsigned_id_is_trusted_until_another_contests_it() {
    let unsigned = |fact| Notification { caution: Some(Caution::UnsignedId), ..fact };
    let desk = Desk::new();
    desk.hear(unsigned(desk.paid("99"))).has(held("amount_mismatch"));
    desk.hear(unsigned(desk.paid("98"))).has(held("amount_mismatch"));
    desk.hear(unsigned(of_payment("pay-2", desk.paid("100")))).has(held("unverified_order"));

    let desk = Desk::new();
    desk.hear(of_payment("pay-2", desk.paid("99")));
    desk.hear(unsigned(desk.paid("100"))).has(applied());
}

#[test]
fn an_unsigned_id_cannot_take_a_payment_that_is_held_for_another_order() {
    for amount in ["100", "99"] {
        let desk = Desk::new();
        let budis =
            desk.create_intent(json!({"user_id": "budi", "amount": 100})).field("intent_id");
        desk.control("ayu", json!({"frozen": true}));
        desk.hear(desk.paid(amount));
        let caution = Some(Caution::UnsignedId);
        desk.hear(Notification { intent_id: parse(budis), caution, ..desk.paid("100") })
            .has(held("unverified_order"));
    }
}

#[test]
fn facts_in_one_batch_find_each_other() {
    let desk = Desk::new();
    let receive = |fact| {
        Request::unkeyed(Receive { facts: vec![fact], confirmed: None, sandbox: false }.into())
    };
    let refund = fact(Claim::RefundTotal, "30");
    desk.together([refund.clone(), desk.paid("100"), desk.paid("100"), refund].map(receive).into());
    assert_eq!((desk.balance(), desk.stored().len()), (70, 2));
}

#[test]
fn a_payment_that_was_voided_while_it_waited_is_never_credited() {
    let desk = Desk::new();
    desk.control("ayu", json!({"frozen": true}));
    let heard = desk.hear(desk.paid("100"));
    desk.hear(fact(Claim::Voided, "100"));
    desk.control("ayu", json!({"frozen": false}));
    desk.retry(&heard).has(json!({"status": "dismissed"}));
    desk.events("transaction.*").has(json!([]));
}

#[test]
fn a_payment_that_is_undone_with_its_submission_leaves_nothing_behind() {
    let desk = Desk::new();
    let receive = Receive { facts: vec![desk.paid("100")], confirmed: None, sandbox: false };
    desk.submit(Mode::Atomic, vec![Request::unkeyed(receive.into()), unkeyed::<Charge>(ayu(101))]);
    assert_eq!((desk.balance(), desk.stored().len()), (0, 0));
    desk.hear(desk.paid("100")).has(applied());
}

#[test]
fn a_void_still_counts_once_the_wallet_could_take_its_payment() {
    let desk = Desk::new();
    desk.control("ayu", json!({"frozen": true}));
    desk.hear(desk.paid("100"));
    desk.hear(fact(Claim::Voided, "100"));
    desk.control("ayu", json!({"frozen": false}));
    desk.hear(fact(Claim::Refund, "5"));
    desk.events("transaction.topup").has(json!([]));
}
