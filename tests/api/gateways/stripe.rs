use super::*;

const OLD_API: &str = "2024-06-20";
const NEW_API: &str = "2025-03-31.basil";

/// `entries` are the dispute's balance transactions, in minor units of `currency`.
fn reinstated(intent: &str, rupiah: i64, status: &str, currency: &str, entries: &[i64]) -> Value {
    let mut event = stripe_part(intent, "charge.dispute.funds_reinstated", 9, "dp_1", rupiah);
    let entries = entries.iter().map(|amount| json!({"amount": amount, "currency": currency}));
    event["data"]["object"]["status"] = status.into();
    event["data"]["object"]["balance_transactions"] = entries.collect();
    event
}

#[test]
fn a_lost_dispute_gives_back_only_what_stripe_did() {
    let shop = Shop::open();
    for (user, disputed, status, currency, entries, balance) in [
        ("lost", AMOUNT, "lost", "idr", &[-1_000_000, 300_000][..], 0),
        ("won", AMOUNT, "won", "idr", &[-1_000_000, 1_000_000], 7_000),
        ("part", 5_000, "lost", "idr", &[-500_000, 300_000], 5_000),
        ("converted", 5_000, "lost", "usd", &[-30, 18], 5_000),
        ("unstated", AMOUNT, "lost", "idr", &[], 0),
    ] {
        let intent = shop.intent(user);
        shop.applies(&stripe_paid(&intent));
        shop.applies(&stripe_part(&intent, "charge.refunded", 1, "ch_1", 3_000));
        shop.applies(&stripe_part(&intent, "charge.dispute.funds_withdrawn", 2, "dp_1", disputed));
        shop.applies(&reinstated(&intent, disputed, status, currency, entries));
        assert_eq!(shop.balance(user), balance, "{user}");
    }
    shop.assert_sound();
}

#[test]
fn a_dispute_with_a_fraction_from_exchange_rates_is_taken_back() {
    let shop = Shop::open();
    for (user, minor_units, balance) in [("above", 1_001_237, 0), ("part", 400_037, 6_000)] {
        let intent = shop.intent(user);
        shop.applies(&stripe_paid(&intent));
        for (kind, balance) in [("withdrawn", balance), ("reinstated", AMOUNT)] {
            let dispute = json!({"id": "dp_1", "payment_intent": format!("pi_{intent}"), "amount": minor_units});
            shop.applies(&stripe(&format!("charge.dispute.funds_{kind}"), 1, dispute));
            assert_eq!(shop.balance(user), balance, "{user} {kind}");
        }
    }
}

/// An event about a payment of which 12,500 was authorised and 10,000 captured.
fn partly_captured(intent: &str, version: &str, refunded: Option<i64>) -> Value {
    let mut event = match refunded {
        Some(rupiah) => stripe_part(intent, "charge.refunded", rupiah, "ch_1", rupiah),
        None => stripe_paid(intent),
    };
    event["api_version"] = version.into();
    event["data"]["object"]["amount"] = 1_250_000.into();
    if refunded.is_some() {
        event["data"]["object"]["amount_captured"] = 1_000_000.into();
    }
    event
}

#[test]
fn what_a_partial_capture_leaves_is_no_refund() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.tell(&stripe_part(&intent, "refund.created", 0, "re_release", 2_500)).ok();
    shop.applies(&partly_captured(&intent, OLD_API, None));
    shop.applies(&partly_captured(&intent, OLD_API, Some(2_500)));
    assert_eq!((shop.balance("ana"), shop.events("intent.reversed").len()), (AMOUNT, 0));
    shop.applies(&partly_captured(&intent, OLD_API, Some(3_500)));
    assert_eq!(shop.balance("ana"), 9_000);

    let intent = shop.intent("budi");
    shop.applies(&partly_captured(&intent, NEW_API, None));
    shop.applies(&partly_captured(&intent, NEW_API, Some(2_500)));
    assert_eq!((shop.balance("budi"), shop.unapplied().len()), (7_500, 0));
    shop.assert_sound();
}

#[test]
fn a_connected_accounts_payment_waits_for_an_admin() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let connected = |event| merged(event, json!({"account": "acct_1"}));
    let held = shop.holds_back(&connected(stripe_paid(&intent)), "connected_account");
    shop.retries_in_vain(&held);
    assert_eq!(shop.balance("ana"), 0);
    shop.act_on(&held, "apply").ok();
    shop.applies(&connected(stripe_part(&intent, "charge.refunded", 0, "ch_1", 400)));
    assert_eq!(shop.balance("ana"), AMOUNT - 400);
}

#[test]
fn a_charge_without_a_payment_intent_is_credited_and_refunded() {
    let shop = Shop::open();
    let metadata = json!({"intent_id": shop.intent("ana")});
    let charge =
        json!({"id": "ch_1", "payment_intent": null, "amount": AMOUNT * 100, "metadata": metadata});
    let authorised = merged(charge.clone(), json!({"captured": false, "amount_captured": 0}));
    assert_eq!(shop.tell(&stripe("charge.succeeded", 0, authorised)).ok()["status"], "ignored");
    let captured = merged(charge, json!({"captured": true, "amount_captured": AMOUNT * 100}));
    shop.applies(&stripe("charge.captured", 1, captured));
    let refund = json!({"id": "re_1", "charge": "ch_1", "payment_intent": null, "amount": 40_000, "status": "succeeded"});
    shop.applies(&stripe("refund.created", 2, refund));
    assert_eq!(shop.balance("ana"), AMOUNT - 400);
}

#[test]
fn an_invoice_is_applied_only_under_an_id_that_its_refund_names() {
    let shop = Shop::open();
    let invoice = |intent: &str, changes| {
        let invoice = json!({"id": format!("in_{intent}"), "amount_paid": AMOUNT * 100, "metadata": {"intent_id": intent}});
        shop.holds_back(&stripe("invoice.paid", 0, merged(invoice, changes)), "unrecognized")
    };
    let (old, new) = (shop.intent("ana"), shop.intent("budi"));
    shop.act_on(&invoice(&old, json!({"payment_intent": format!("pi_{old}")})), "apply").ok();

    shop.act_on(&invoice(&new, json!({})), "apply").problem(409, "not_applicable");
    let payment = json!({"id": format!("pi_{new}"), "amount_received": AMOUNT * 100});
    let held = shop.holds_back(&stripe("payment_intent.succeeded", 0, payment), "no_intent");
    let path = format!("/gateway-notifications/{}/apply", text(&held["notification_id"]));
    shop.post(&path, json!({"intent_id": new})).ok();

    for intent in [&old, &new] {
        shop.applies(&stripe_part(intent, "charge.refunded", 1, &format!("ch_{intent}"), 400));
    }
    assert_eq!(["ana", "budi"].map(|user| shop.balance(user)), [9_600; 2]);
    shop.assert_sound();
}

#[test]
fn a_payment_that_a_report_knows_by_its_charge_is_reversed_by_its_refund_and_dispute() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let file = format!(
        "id,Status,Amount,Amount Refunded,Currency,intent_id (metadata)\nch_1,Paid,10000.00,1000.00,idr,{intent}"
    );
    let run = shop.post("/reconciliations?gateway=stripe", file).ok();
    shop.holds_back(
        &stripe_part(&intent, "charge.refunded", 1, "ch_1", 1_400),
        "payment_not_credited",
    );
    shop.act_on(&run["differences"][0], "apply").ok();
    assert_eq!(shop.balance("ana"), 8_600);

    let mut dispute = stripe_part(&intent, "charge.dispute.funds_withdrawn", 2, "dp_1", 600);
    dispute["data"]["object"]["charge"] = "ch_1".into();
    shop.applies(&dispute);
    shop.act_on(&shop.holds_back(&stripe_paid(&intent), "intent_already_paid"), "dismiss").ok();
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (8_000, 0));
    shop.assert_sound();
}
