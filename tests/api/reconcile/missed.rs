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
fn a_payment_that_was_applied_under_another_id_is_reversed_once_an_admin_ties_its_refund() {
    let server = shop(&Database::fresh(), &[]);
    for (user, is_dismissed) in [("ana", false), ("ben", true)] {
        let (intent, id) = (intent(&server, user), format!("py-{user}-1"));
        apply(&server, &upload(&server, PAST, &[paid_row(&intent, user)])).ok();
        assert_eq!(notify(&server, &intent, &id), "unapplied");
        if is_dismissed {
            act_on(&server, &held(&server)[0], "dismiss", json!({})).ok();
        }
        assert_eq!(refund(&server, &id, "rfd-1", 300), "unapplied");
        let waiting = held(&server).remove(0);
        act_on(&server, &waiting, "apply", json!({})).problem(409, "not_applicable");
        for _ in 0..2 {
            act_on(&server, &waiting, "apply", json!({"intent_id": intent})).ok();
        }
        assert_eq!(refund(&server, &id, "rfd-2", 100), "applied");
        assert_eq!((server.balance(user), held(&server).len()), (9_600, 0));
    }
    server.assert_sound();
}

#[test]
fn a_second_payment_does_not_pass_for_the_one_that_was_applied() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    apply(&server, &upload(&server, PAST, &[paid_row(&intent, "1")])).ok();
    for id in ["ewc_2", "qrpy_3", "py-4"] {
        assert_eq!(notify(&server, &intent, id), "unapplied");
        assert_eq!(refund(&server, id, "rfd-1", 10_000), "unapplied");
    }
    assert_eq!(server.balance("ana"), 10_000);
}

#[test]
fn a_refund_that_may_be_the_files_under_another_id_waits_for_an_admin() {
    for (comes_first, action, balance) in
        [(false, "dismiss", 5_000), (true, "dismiss", 5_000), (false, "apply", 1_000)]
    {
        let server = shop(&Database::fresh(), &[]);
        let intent = intent(&server, "ana");
        let run = upload(&server, PAST, &[paid_row(&intent, "1"), refund_row(&intent, "7", 4_000)]);
        if comes_first {
            refund(&server, "ewc_1", "ewr_other", 4_000);
        }
        apply(&server, &run).ok();
        assert_eq!(refund(&server, "ewc_1", "ewr_other", 4_000), "unapplied");
        assert_eq!(server.balance("ana"), 6_000);
        act_on(&server, &held(&server)[0], action, json!({})).ok();
        refund(&server, "ewc_1", "ewr_8", 1_000);
        assert_eq!((server.balance("ana"), held(&server).len()), (balance, 0));
        server.assert_sound();
    }
}

#[test]
fn a_held_payment_is_not_applied_whole_once_a_later_file_says_that_money_went_back() {
    let server = shop(&Database::fresh(), &[]);
    let row = paid_row(&intent(&server, "ana"), "1");
    let first = upload(&server, PAST, std::slice::from_ref(&row));
    upload(&server, PAST, &[row.replace("SUCCESS", "PARTIALLY_REFUNDED")]);
    apply(&server, &first).problem(409, "not_applicable");
    act_on(&server, &held(&server)[0], "dismiss", json!({})).ok();
    apply(&server, &first).ok();
    assert_eq!(server.balance("ana"), 10_000);
}

#[test]
fn what_an_admin_left_out_of_a_payment_is_a_difference() {
    for (amount, expected) in [(10_000, vec![]), (4_000, vec!["amount_differs"])] {
        let server = shop(&Database::fresh(), &[]);
        let rows = [paid_row(&intent(&server, "ayu"), "1")];
        let first = upload(&server, "", &rows);
        act_on(&server, &held(&server)[0], "apply", json!({"amount": amount})).ok();
        let open = server.list("/differences?status=open");
        assert_eq!(open.iter().map(|it| text(&it["kind"])).collect::<Vec<_>>(), expected);
        for difference in &open {
            let amounts = [&difference["file_amount"], &difference["ledger_amount"]];
            assert_eq!((json!(amounts), &difference["line"]), (json!([10_000, amount]), &json!(2)));
            assert!(text(&difference["detail"]).contains("an admin applied it"), "{difference}");
        }
        let stored =
            server.get(&format!("/reconciliations/{}", text(&first["reconciliation_id"]))).ok();
        assert_eq!(json!([stored["open"], stored["settled"]]), json!([expected.len(), 1]));
        // The next run finds that same difference, and no other.
        assert_eq!(upload(&server, "", &rows)["differences"], json!(open));
        assert_eq!(server.list("/differences").len(), 1 + expected.len());
    }
}

#[test]
fn a_notification_that_is_credited_for_less_than_the_file_shows_leaves_a_difference() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ayu");
    server.patch("/wallets/ayu", json!({"frozen": true})).ok();
    assert_eq!(notify(&server, &intent, "ewc_1"), "unapplied");
    upload(&server, "", &[paid_row(&intent, "1").replace("10000", "12000")]);
    server.patch("/wallets/ayu", json!({"frozen": false})).ok();
    act_on(&server, &server.list("/gateway-notifications")[0], "retry", json!({})).ok();
    let open = server.list("/differences?status=open");
    let amounts = open.iter().map(|it| json!([it["kind"], it["file_amount"], it["ledger_amount"]]));
    assert_eq!(amounts.collect::<Vec<_>>(), [json!(["amount_differs", 12_000, 10_000])]);
}

#[test]
fn a_status_that_says_refunded_is_a_difference_until_the_ledger_has_a_refund() {
    for status in ["REFUNDED", "PARTIALLY_REFUNDED"] {
        let server = shop(&Database::fresh(), &[]);
        let intent = intent(&server, "ayu");
        notify(&server, &intent, "ewc_1");
        let rows = [paid_row(&intent, "1").replace("SUCCESS", status)];
        let run = upload(&server, PAST, &rows);
        assert_eq!(kinds(&run), ["missing_in_ledger"]);
        assert_eq!(run["differences"][0]["item"], "refund");

        refund(&server, "ewc_1", "rfd-1", 10_000);
        assert!(kinds(&upload(&server, PAST, &rows)).is_empty());
        assert!(server.list("/differences?status=open").is_empty());
    }
}
