//! A payment that is credited under one id, and messages that may or may not be about it.

use super::*;

impl Shop {
    /// Returns the first difference.
    fn reconcile(&self, gateway: &str, file: String) -> Value {
        self.post(&format!("/reconciliations?gateway={gateway}"), file).ok()["differences"][0]
            .clone()
    }

    fn tell_as_midtrans(&self, status: &Value) -> Value {
        self.at_midtrans(status);
        self.tell(status).ok()["status"].clone()
    }
}

fn report_without_ids(intent: &str) -> String {
    format!("Order ID,Transaction status,Amount\n{intent},settlement,{AMOUNT}")
}

#[test]
fn a_denied_attempt_does_not_reverse_the_payment_that_is_applied() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.tell_as_midtrans(&midtrans(&intent, "deny", json!({})));
    shop.act_on(&shop.reconcile("midtrans", report_without_ids(&intent)), "apply").ok();
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (AMOUNT, 0));
}

#[test]
fn a_later_cancellation_or_refund_waits_for_an_admin_to_say_whose_it_is() {
    for state in ["cancel", "refund"] {
        let shop = Shop::open();
        let intent = shop.intent("ana");
        shop.act_on(&shop.reconcile("midtrans", report_without_ids(&intent)), "apply").ok();
        assert_eq!(shop.tell_as_midtrans(&midtrans(&intent, state, json!({}))), "unapplied");
        assert_eq!(shop.balance("ana"), AMOUNT);
        shop.apply(&shop.unapplied()[0], json!({"intent_id": intent})).ok();
        assert_eq!((shop.balance("ana"), shop.unapplied().len()), (0, 0));
        shop.assert_sound();
    }
}

#[test]
fn the_refund_of_a_second_charge_leaves_the_first() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let file = format!(
        "id,Status,Amount,Amount Refunded,Currency,intent_id (metadata)\nch_a,Paid,10000.00,0,idr,{intent}"
    );
    shop.act_on(&shop.reconcile("stripe", file), "apply").ok();
    let second = shop.holds_back(&stripe_paid(&intent), "intent_already_paid");
    let refund = stripe_part(&intent, "charge.refunded", 1, "ch_b", 4_000);
    shop.holds_back(&refund, "payment_not_credited");
    assert_eq!(shop.balance("ana"), AMOUNT);
    shop.apply(&second, json!({"intent_id": shop.intent("ana")})).ok();
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (16_000, 0));
    shop.assert_sound();
}

#[test]
fn an_admin_ties_a_refund_to_a_payment_that_its_gateway_announced() {
    let shop = Shop::open();
    let (intent, stripes) = (shop.intent("ana"), shop.intent("budi"));
    shop.applies(&xendit_invoice(&intent, json!({})));
    shop.applies(&stripe_paid(&stripes));
    let refund =
        |id| xendit_refund(id, 400, json!({"payment_request_id": "pr-1", "reference_id": intent}));
    let held = shop.holds_back(&refund("rfd-1"), "payment_not_credited");
    shop.apply(&held, json!({"intent_id": stripes})).problem(409, "not_applicable");
    shop.apply(&held, json!({"intent_id": intent})).ok();
    shop.applies(&refund("rfd-2"));
    assert_eq!(["ana", "budi"].map(|user| shop.balance(user)), [9_200, AMOUNT]);
    shop.assert_sound();
}

#[test]
fn a_row_is_not_held_if_what_went_back_cannot_be_counted() {
    let shop = Shop::open();
    let xendit = "Status,Type,Reference,Amount,Product ID";
    let payments = "id,Status,Amount,Amount Refunded,Currency,intent_id (metadata)";
    let balance = "reporting_category,currency,gross,payment_intent_id,payment_metadata[intent_id]";
    let mut held = Vec::new();
    for (gateway, header, rows) in [
        ("xendit", xendit, "REFUNDED,PAYMENT,@,10000,a"),
        ("xendit", xendit, "PARTIALLY_REFUNDED,PAYMENT,@,10000,b"),
        ("xendit", xendit, "REFUNDED,PAYMENT,@,10000,c\nSUCCESS,REFUND,@,4000,r"),
        ("xendit", xendit, "SUCCESS,PAYMENT,@,10000,d\nSUCCESS,REFUND,@,4000,"),
        ("xendit", xendit, "SUCCESS,PAYMENT,@,10000,e\nSUCCESS,REFUND,@,4000,e"),
        ("stripe", payments, "ch_a,dispute_lost,10000.00,0,idr,@"),
        ("stripe", payments, "ch_b,disputed,10000.00,400.00,idr,@"),
        ("stripe", payments, "ch_c,refunded,10000.00,0,idr,@"),
        ("stripe", balance, "charge,idr,10000.00,pi_1,@\ndispute,idr,-4000.00,pi_1,@"),
    ] {
        let file = format!("{header}\n{}", rows.replace('@', &shop.intent("ana")));
        let difference = shop.reconcile(gateway, file);
        assert_eq!(difference["kind"], "missing_in_ledger");
        if difference["notification_id"].is_string() {
            held.push(rows);
        }
    }
    assert_eq!(held, [""; 0]);

    let intent = shop.intent("ana");
    let file = format!(
        "{xendit}\nPARTIALLY_REFUNDED,PAYMENT,{intent},10000,f\nSUCCESS,REFUND,{intent},4000,s"
    );
    shop.act_on(&shop.reconcile("xendit", file), "apply").ok();
    assert_eq!(shop.balance("ana"), 6_000);
}
