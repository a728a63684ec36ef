//! Which notification stands for a payment that the ledger lacks.

use sekali::{
    ledger::{Author, Caution, Gateway, Notification, TimeRange},
    store::{Db, Issuer, NewRun, Paging},
};
use serde_json::{Value, json};

use super::{BALANCE, PAST, at_noon, compare, each};
use crate::{
    gateways::{Desk, label},
    harness::{Has, parse},
};

fn of_stripe(desk: &Desk, rows: &str) -> Value {
    let file = format!("{BALANCE},payment_metadata[intent_id]\n{rows}");
    compare(desk, &format!("stripe&{PAST}"), &file.replace("ORDER", &desk.intent.to_string()))
}

#[test]
fn a_held_row_keeps_its_ids_and_its_refunds_keep_theirs() {
    let desk = at_noon();
    let run = of_stripe(&desk, "charge,idr,100,pi_1,ch_1,ORDER\nrefund,idr,-30,pi_1,re_1,ORDER");
    let facts =
        |it: Notification| json!([it.payment_id, it.alias, it.part_id, it.currency, it.detail]);
    let note = "A report file shows this refund. It is taken back when its payment is applied.";
    assert_eq!(
        desk.stored().into_iter().map(facts).collect::<Value>(),
        json!([
            ["pi_1", "ch_1", null, "IDR", each(&run, "detail")[0]],
            ["pi_1", null, "re_1", "IDR", note]
        ])
    );
}

#[test]
fn a_row_with_no_payment_id_is_the_gateways_held_payment_of_its_order_and_amount() {
    let (row, with_id) = ("charge,idr,90,,ch_1,ORDER", "charge,idr,90,pi_9,ch_1,ORDER");
    let (own, files) = (None, Some(Caution::FromFile));
    for (gateway, caution, amount, row, is_the_same) in [
        (Gateway::Stripe, own, "90", row, true),
        (Gateway::Stripe, own, "90", with_id, false),
        (Gateway::Stripe, own, "80", row, false),
        (Gateway::Stripe, files, "90", row, false),
        (Gateway::Xendit, own, "90", row, false),
    ] {
        let desk = at_noon();
        let held = desk.hear(Notification { gateway, caution, ..desk.paid(amount) });
        let run = of_stripe(&desk, &format!("{row}\nrefund,idr,-30,,re_1,ORDER"));
        let linked = &run["differences"][0]["notification_id"];
        assert_eq!(
            *linked == held["notification_id"],
            is_the_same,
            "{gateway} {caution:?} {amount} {row}"
        );
        if is_the_same {
            assert_eq!(desk.stored().pop().unwrap().payment_id, label("pay-1"));
        }
    }
}

#[test]
fn a_credit_that_stands_for_another_row_settles_nothing() {
    let desk = at_noon();
    desk.hear(Notification { alias: Some(label("pi_1")), ..desk.paid("100") });
    let run = of_stripe(&desk, "charge,idr,100,pi_1,ch_1,ORDER");
    run["differences"].has(json!([{"kind": "missing_in_ledger", "notification_id": null}]));
}

#[test]
fn a_files_payment_is_known_again_by_its_id_with_or_without_a_prefix() {
    let desk = at_noon();
    let run = of_stripe(&desk, "charge,idr,100,,ch_1,ORDER");
    desk.apply(&run["differences"][0], json!({})).succeeds();
    for (id, matched) in [("ch_1", 1), ("1", 1), ("", 1), ("py_2", 0)] {
        assert_eq!(
            of_stripe(&desk, &format!("charge,idr,100,,{id},ORDER"))["matched"],
            matched,
            "{id}"
        );
    }
}

/// Each stored difference's kind and what settled it, oldest first.
fn stored(desk: &Desk) -> Value {
    let paging = Paging { limit: 100, cursor: None };
    let all = desk.read(|db| db.differences(None, None, TimeRange::default(), paging)).data;
    all.iter().rev().map(|it| json!([it.finding.kind, it.settled_as])).collect()
}

fn charge_of(amount: i64) -> String {
    format!("charge,idr,{amount},pay-1,ch_1,ORDER")
}

#[test]
fn a_late_notification_for_another_amount_replaces_the_difference_and_no_dismissal_hides_that() {
    let desk = at_noon();
    let run = of_stripe(&desk, &charge_of(120));
    desk.hear(desk.paid("100"));
    desk.dismiss(&run["differences"][0]).succeeds();
    let expected = json!([["missing_in_ledger", "replaced"], ["amount_differs", null]]);
    assert_eq!(stored(&desk), expected);
    of_stripe(&desk, &charge_of(120));
    assert_eq!(stored(&desk), expected);
}

#[test]
fn a_corrected_file_replaces_the_difference_and_its_own_amount_is_applied() {
    for first in [80, 120] {
        let desk = at_noon();
        of_stripe(&desk, &charge_of(first));
        desk.apply(&of_stripe(&desk, &charge_of(100))["differences"][0], json!({})).succeeds();
        assert_eq!(desk.balance(), 100);
        assert_eq!(
            stored(&desk),
            json!([["missing_in_ledger", "replaced"], ["missing_in_ledger", "applied"]])
        );
    }
}

#[test]
fn a_dismissed_payment_is_not_held_again_for_another_amount() {
    let desk = at_noon();
    desk.dismiss(&of_stripe(&desk, &charge_of(80))["differences"][0]).succeeds();
    of_stripe(&desk, &charge_of(100));
    assert_eq!(desk.stored().len(), 1);
}

#[test]
fn a_refunds_difference_is_settled_when_that_refund_is_taken_back() {
    let desk = at_noon();
    let refunds = "refund,idr,-30,pay-1,re_1,ORDER\nrefund,idr,-10,pay-1,re_2,ORDER";
    let run = of_stripe(&desk, &format!("{}\n{refunds}", charge_of(100)));
    desk.dismiss(&run["differences"][2]).succeeds();
    desk.apply(&run["differences"][0], json!({})).succeeds();
    assert_eq!(desk.balance(), 70);
    let missing = |settled_as| json!(["missing_in_ledger", settled_as]);
    assert_eq!(stored(&desk), json!(["applied", "applied", "dismissed"].map(missing)));
}

#[test]
fn a_credit_doubles_no_difference_of_its_rows() {
    let desk = at_noon();
    let rows = format!("{0}\n{0}\nrefund,idr,-100,pay-1,re_1,ORDER", charge_of(100));
    of_stripe(&desk, &rows);
    desk.hear(desk.paid("100"));
    of_stripe(&desk, &rows);
    let missing = |settled_as| json!(["missing_in_ledger", settled_as]);
    assert_eq!(
        stored(&desk),
        json!([
            missing(Some("matched")),
            ["duplicate", null],
            missing(Some("replaced")),
            missing(None)
        ])
    );
}

#[test]
fn a_run_that_ends_after_a_short_credit_has_its_difference_too() {
    let desk = at_noon();
    of_stripe(&desk, &charge_of(100));
    let first = desk.read(|db| db.open_differences(Issuer::Stripe)).remove(0);
    desk.apply(&json!(first), json!({"amount": 40})).succeeds();
    let summary =
        desk.read(|db| db.reconciliation(first.reconciliation_id.unwrap())).unwrap().run.summary;
    let found = vec![(first.finding, first.notification_id)];
    let late =
        NewRun { digest: [1; 32], summary, found, cleared: Default::default(), strays: Vec::new() };
    let late = json!(desk.engine.chore(move |db| db.record_reconciliation(&late)).wait().unwrap());
    assert_eq!(each(&late, "kind"), ["amount_differs"]);
}

#[test]
fn dismissing_an_outdated_amount_does_not_settle_the_corrected_one() {
    let desk = at_noon();
    let outdated = of_stripe(&desk, &charge_of(80));
    of_stripe(&desk, &charge_of(100));
    desk.dismiss(&outdated["differences"][0]).succeeds();
    assert_eq!(of_stripe(&desk, &charge_of(100))["open"], 1);
}

#[test]
fn a_row_with_another_id_of_its_credits_kind_is_a_second_payment() {
    let desk = at_noon();
    desk.hear(Notification { payment_id: label("ch_1"), ..desk.paid("100") });
    for (id, matched) in [("ch_2", 0), ("py_2", 1), ("ch_qr_2", 1), ("2", 1)] {
        assert_eq!(
            of_stripe(&desk, &format!("charge,idr,100,,{id},ORDER"))["matched"],
            matched,
            "{id}"
        );
    }
    let both = of_stripe(&desk, "charge,idr,100,,ch_1,ORDER\ncharge,idr,100,,py_2,ORDER");
    assert_eq!(each(&both, "kind"), ["missing_in_ledger"]);
    let refund = of_stripe(&desk, "refund,idr,-10,,ch_2,ORDER");
    assert!(refund["differences"][0]["transaction_id"].is_string());
}

#[test]
fn a_difference_is_not_replaced_by_one_that_has_a_note() {
    let desk = at_noon();
    desk.hear(desk.paid("100"));
    let id = parse(of_stripe(&desk, &charge_of(120))["differences"][0]["difference_id"].take());
    let explain =
        move |db: &mut Db| db.explain_difference(id, &label("Tax"), &Author::system("test"));
    desk.engine.chore(explain).wait().unwrap();
    of_stripe(&desk, &charge_of(150));
    of_stripe(&desk, &charge_of(120));
    assert_eq!(stored(&desk), json!([["amount_differs", "explained"], ["amount_differs", null]]));
}

#[test]
fn a_payment_that_was_applied_under_its_order_id_matches_a_row_with_any_id() {
    let desk = at_noon();
    desk.apply(&of_stripe(&desk, "charge,idr,100,,,ORDER")["differences"][0], json!({})).succeeds();
    assert_eq!(of_stripe(&desk, "charge,idr,100,,ch_1,ORDER")["matched"], 1);
}
