//! The refunds of a payment that only a file shows.

use super::*;

const PAST: &str = "&from=2001-01-01&to=2001-02-01";

fn refund_row(intent: &str, id: &str, amount: i64) -> String {
    format!("SUCCESS,REFUND,EWALLET,IDR,{amount},0,{intent},{id}")
}

fn held(server: &Server) -> Vec<Value> {
    server.list("/gateway-notifications?status=unapplied")
}

fn act_on(server: &Server, notification: &Value, action: &str, body: Value) -> Response {
    let id = text(&notification["notification_id"]);
    server.post(&format!("/gateway-notifications/{id}/{action}"), body)
}

#[test]
fn applying_takes_back_what_the_file_shows_refunded_and_each_refund_counts_once() {
    let server = shop(&Database::fresh(), &["--gateway-sandbox"]);
    let intent = intent(&server, "ana");
    let rows = [paid_row(&intent, "1"), refund_row(&intent, "7", 4_000)];
    upload(&server, PAST, &rows);
    apply(&server, &upload(&server, PAST, &rows)).ok();
    assert_eq!((server.balance("ana"), held(&server).len()), (6_000, 0));
    let again = upload(&server, PAST, &rows);
    assert_eq!((&again["matched_refunds"], &again["open"]), (&json!(1), &json!(0)));
    assert_eq!(upload(&server, "&from=2001-02-01", &[])["open"], 0);

    refund(&server, "ewc_1", "rfd-8", 1_000);
    assert_eq!(server.balance("ana"), 5_000);
    refund(&server, "ewc_1", "ewr_7", 4_000);
    assert_eq!(server.balance("ana"), 5_000);
    server.assert_sound();
}

#[test]
fn a_refund_of_no_stated_amount_keeps_its_payment_from_being_held() {
    let server = shop(&Database::fresh(), &[]);
    let (stated, unstated) = (intent(&server, "ana"), intent(&server, "ben"));
    let file = format!(
        "Order ID,Transaction ID,Transaction status,Amount,Refund amount
{stated},t1,partial_refund,10000.00,4000.00
{unstated},t2,partial_refund,10000.00,"
    );
    let run = server.post("/reconciliations?gateway=midtrans", file).ok();
    assert_eq!(run["differences"][1]["notification_id"], Value::Null);
    apply(&server, &run).ok();
    assert_eq!((server.balance("ana"), held(&server).len()), (6_000, 0));
}

#[test]
fn a_refund_that_a_later_file_shows_joins_the_payment_that_is_held() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    let first = upload(&server, "", &[paid_row(&intent, "1")]);
    upload(&server, "", &[paid_row(&intent, "1"), refund_row(&intent, "7", 10_000)]);
    apply(&server, &first).ok();
    assert_eq!(server.balance("ana"), 0);
}

#[test]
fn a_files_refund_moves_nothing_without_an_admin() {
    let server = shop(&Database::fresh(), &[]);
    let (first, second) = (intent(&server, "ana"), intent(&server, "ben"));
    upload(&server, "", &[paid_row(&first, "1"), refund_row(&first, "7", 4_000)]);
    notify(&server, &first, "ewc_1");
    assert_eq!(server.balance("ana"), 10_000);
    act_on(&server, &held(&server)[0], "apply", json!({})).ok();
    assert_eq!(server.balance("ana"), 6_000);

    let run = upload(&server, PAST, &[paid_row(&second, "2"), refund_row(&second, "8", 4_000)]);
    act_on(&server, &held(&server)[0], "dismiss", json!({})).ok();
    apply(&server, &run).ok();
    assert_eq!(server.balance("ben"), 10_000);
    server.assert_sound();
}

#[test]
fn a_payment_that_was_applied_under_another_id_is_reversed_by_its_refunds() {
    let server = shop(&Database::fresh(), &[]);
    let [late, named, unnamed] = ["ana", "ben", "cy"].map(|user| {
        let intent = intent(&server, user);
        apply(&server, &upload(&server, PAST, &[paid_row(&intent, user)])).ok();
        intent
    });
    refund(&server, "py-1", "rfd-1", 400);
    assert_eq!(notify(&server, &late, "py-1"), "applied");

    let naming = json!({"id": "rfd-2", "payment_id": "py-2", "reference_id": named, "amount": 400});
    assert_eq!(tell(&server, "refund.succeeded", naming), "applied");

    assert_eq!(refund(&server, "py-3", "rfd-3", 300), "unapplied");
    let waiting = held(&server).remove(0);
    for body in [json!({}), json!({"intent_id": late})] {
        act_on(&server, &waiting, "apply", body).problem(409, "not_applicable");
    }
    for _ in 0..2 {
        act_on(&server, &waiting, "apply", json!({"intent_id": unnamed})).ok();
    }
    assert_eq!(refund(&server, "py-3", "rfd-4", 100), "applied");
    assert_eq!(["ana", "ben", "cy"].map(|user| server.balance(user)), [9_600; 3]);
    server.assert_sound();
}

#[test]
fn a_second_payment_does_not_pass_for_the_one_that_was_applied() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    apply(&server, &upload(&server, PAST, &[paid_row(&intent, "1")])).ok();
    assert_eq!(notify(&server, &intent, "ewc_2"), "unapplied");
    assert_eq!(notify(&server, &intent, "qrpy_3"), "applied");
    assert_eq!(notify(&server, &intent, "py-4"), "unapplied");
    assert_eq!(refund(&server, "ewc_2", "rfd-1", 10_000), "unapplied");

    // Only a report can show that the one which passed was a payment of its own.
    let run = upload(&server, PAST, &[paid_row(&intent, "3").replace("EWALLET", "QRIS")]);
    assert_eq!((kinds(&run), server.balance("ana")), (vec!["missing_in_ledger"], 10_000));
}
