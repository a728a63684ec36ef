//! What each layout's words mean. The ledger is empty, so each row that moved money is a difference.

use serde_json::json;

use super::{BALANCE, PAST, PAYMENTS, at_noon, compare, each, try_compare};
use crate::harness::Has;

const PAID: &str = "The file shows 100 IDR paid, and the ledger none.";
const REFUNDED: &str =
    "The file shows 100 IDR refunded, and the ledger has no such refund or payment.";
const GIVEN_BACK: &str = "The file shows 100 IDR given back to a payment that the ledger lacks.";
const ALL_GONE: &str = "The file shows 100 IDR paid and 100 IDR refunded, and the ledger neither.";
const SOME_GONE: &str = "The file shows 100 IDR paid and 40 IDR refunded, and the ledger neither.";
const UNCOUNTED: &str = "The file shows 100 IDR paid and money gone back, but not each refund's amount and id. \
    Have the gateway resend its notifications.";
const SKIPPED: &str = "";

/// Each case is some rows, and what is said of the first or why they are refused. ORDER stands for an intent's id.
#[track_caller]
fn assert_read_as(query: &str, header: &str, cases: &[(&str, &str)]) {
    let desk = at_noon();
    for (rows, expected) in cases {
        let file = format!("{header}\n{rows}").replace("ORDER", &desk.intent.to_string());
        match try_compare(&desk, &format!("{query}&{PAST}&dry_run=true"), &file) {
            Ok(run) => {
                assert_eq!(each(&run, "detail").first().unwrap_or(&SKIPPED), expected, "{rows}")
            }
            Err(error) => {
                assert!(!expected.is_empty() && error.contains(expected), "{rows}: {error}")
            }
        }
    }
}

#[test]
fn midtrans() {
    let header =
        "Order ID,Transaction ID,Transaction type,Transaction status,Amount,Refund amount,,Bank";
    assert_read_as(
        "midtrans",
        header,
        &[
            ("a,1,Payment,settlement,100,,a note,", PAID),
            ("a,1,Refund,settlement,100,,", REFUNDED),
            ("a,1,Payment,refund,100,,", ALL_GONE),
            ("a,1,Payment,partial_refund,100,40,", SOME_GONE),
            ("a,1,Payment,settlement,100,,\na,1,Refund,settlement,40,,", SOME_GONE),
            ("a,1,Payment,partial_refund,100,,", UNCOUNTED),
            ("a,1,Withdrawal,settlement,100,,", SKIPPED),
        ],
    );
}

#[test]
fn xendits_balance() {
    let header = "Line Type,Transaction Type,Debit or Credit,Reference,Amount";
    assert_read_as(
        "xendit",
        header,
        &[
            ("TRANSACTION,EWALLET_PAYMENT,CREDIT,a,100", PAID),
            ("TRANSACTION,NEW_PRODUCT,CREDIT,ORDER,100", PAID),
            ("TRANSACTION,TOPUP,CREDIT,a,100", SKIPPED),
            ("TRANSACTION,REFUND,DEBIT,a,100", REFUNDED),
            ("TRANSACTION,CHARGEBACK,CREDIT,a,100", GIVEN_BACK),
            ("FEE_REVERSAL,EWALLET_PAYMENT,CREDIT,a,100", SKIPPED),
        ],
    );
    let file =
        format!("{header},Product ID,Payment Channel\nTRANSACTION,PAYMENT,CREDIT,a,100,7,QRIS");
    let run = compare(&at_noon(), &format!("xendit&{PAST}"), &file);
    run["differences"].has(json!([{"payment_id": "qrpy_7", "intent_id": "a"}]));
}

#[test]
fn xendits_transactions() {
    assert_read_as(
        "xendit",
        "Status,Type,Reference,Amount,Product ID",
        &[
            ("SUCCESS,DISBURSEMENT,a,100,1", SKIPPED),
            ("SUCCESS,,a,100,1", "Type: is empty."),
            ("REFUNDED,PAYMENT,a,100,1", UNCOUNTED),
            ("PARTIALLY_REFUNDED,PAYMENT,a,100,1\nSUCCESS,REFUND,a,40,2", SOME_GONE),
            ("SUCCESS,PAYMENT,a,100,1\nSUCCESS,REFUND,a,40,", UNCOUNTED),
            ("REFUNDED,PAYMENT,a,100,1\nSUCCESS,REFUND,a,100,2", ALL_GONE),
        ],
    );
}

#[test]
fn stripes_balance() {
    assert_read_as(
        "stripe",
        BALANCE,
        &[
            ("charge,idr,130,pi_1,ch_1\npartial_capture_reversal,idr,-30,pi_1,re_1", PAID),
            ("charge,idr,100,pi_1,ch_1\npartial_capture_reversal,idr,-100,pi_1,re_1", PAID),
            (
                "charge,idr,100,pi_1,ch_1\nrefund,idr,-40,pi_1,re_1\nrefund_failure,idr,40,pi_1,re_1",
                PAID,
            ),
            (",idr,100,pi_1,ch_1", "reporting_category: is empty."),
        ],
    );
    assert_read_as(
        "stripe",
        "reporting_category,currency,gross",
        &[("charge,idr,100", "payment_intent_id")],
    );
    let file = "reporting_category,currency,gross,charge_id,payment_metadata[intent_id]
charge,idr,130,ch_1,a\npartial_capture_reversal,idr,-30,ch_1,a";
    let run = compare(&at_noon(), &format!("stripe&{PAST}"), file);
    run["differences"].has(json!([{"payment_id": "ch_1", "intent_id": "a", "file_amount": 100}]));
}

#[test]
fn stripes_payments() {
    assert_read_as(
        "stripe",
        &format!("{PAYMENTS},Captured"),
        &[
            ("ch_1,Paid,100,0,idr,pi_1,true", PAID),
            ("ch_1,Paid,100,0,idr,pi_1,false", SKIPPED),
            ("ch_1,Partially Refunded,100,40,idr,pi_1,", SOME_GONE),
            ("ch_1,Disputed,100,0,idr,pi_1,", UNCOUNTED),
            ("ch_1,requires_action,100,0,idr,pi_1,", SKIPPED),
            ("ch_1,reviewing,100,0,idr,pi_1,", "not a value that sekali knows"),
        ],
    );
    let file = format!(
        "{PAYMENTS},Fee,Converted Currency,Client Reference ID\nch_1,Paid,100,0,idr,,0.30,sgd,a"
    );
    let run = compare(&at_noon(), &format!("stripe&{PAST}"), &file);
    run.has(
        json!({"fees": {"SGD": 30}, "differences": [{"payment_id": "ch_1", "intent_id": "a"}]}),
    );
}

#[test]
fn columns_that_are_named() {
    let statuses = "other&id_column=Ref&status_column=State&paid_status=ok";
    assert_read_as(statuses, "Ref,Amount,State", &[("a,100,OK", PAID), ("a,100,failed", SKIPPED)]);
    assert_read_as(
        "other&id_column=Ref&fee_column=Fee",
        "Ref,Amount",
        &[("a,100", "no Fee column")],
    );

    let desk = at_noon();
    desk.hear(desk.paid("100"));
    let file = format!("Ref,Amount\n{},100", desk.intent);
    assert_eq!(compare(&desk, &format!("stripe&id_column=Ref&{PAST}"), &file)["matched"], 1);
}

#[test]
fn fees_are_netted_and_then_rounded_half_away_from_zero() {
    let desk = at_noon();
    for (cells, total) in
        [(["-0.49", "0"], 0), (["-3", "0.50"], 3), (["-1", "1.50"], -1), (["-2", "2"], 0)]
    {
        let file = format!("{BALANCE}\nfee,idr,{},,\ntax,idr,{},,", cells[0], cells[1]);
        let run = compare(&desk, &format!("stripe&{PAST}"), &file);
        run.has(json!({"fees": {"IDR": total}, "rows": 2, "open": 0}));
    }
}
