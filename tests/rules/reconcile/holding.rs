//! Which notification stands for a payment that the ledger lacks.

use sekali::ledger::{Caution, Gateway, Notification};
use serde_json::{Value, json};

use super::{BALANCE, PAST, at_noon, compare, each};
use crate::{
    gateways::{Desk, label},
    harness::Has,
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
    for (id, matched) in [("ch_1", 1), ("1", 1), ("", 1), ("ch_2", 0)] {
        assert_eq!(
            of_stripe(&desk, &format!("charge,idr,100,,{id},ORDER"))["matched"],
            matched,
            "{id}"
        );
    }
}
