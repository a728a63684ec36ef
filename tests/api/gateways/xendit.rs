use super::*;

fn event(name: &str, data: Value) -> Value {
    json!({"event": name, "data": merged(json!({"status": "SUCCEEDED", "currency": "IDR"}), data)})
}

fn session(intent: &str, changes: Value) -> Value {
    let session = json!({
        "payment_session_id": "ps-1", "reference_id": intent, "amount": AMOUNT, "status": "COMPLETED",
        "payment_id": format!("py-{intent}"), "payment_request_id": format!("pr-{intent}"),
    });
    event("payment_session.completed", merged(session, changes))
}

fn payment_of_session(intent: &str) -> Value {
    let payment = json!({
        "reference_id": format!("{intent}_a-B_3xYz9Q"), "request_amount": AMOUNT,
        "payment_id": format!("py-{intent}"), "payment_request_id": format!("pr-{intent}"),
    });
    event("payment.capture", payment)
}

#[test]
fn a_session_and_its_payment_are_one_credit_whichever_comes_first() {
    let shop = Shop::open();
    for (user, order) in [("ana", [0, 1]), ("budi", [1, 0])] {
        let intent = shop.intent(user);
        let messages = [session(&intent, json!({})), payment_of_session(&intent)];
        for index in order {
            shop.applies(&messages[index]);
            assert_eq!(shop.balance(user), AMOUNT);
        }
        shop.applies(&xendit_refund(
            "rfd-1",
            400,
            json!({"payment_request_id": format!("pr-{intent}")}),
        ));
        assert_eq!(shop.balance(user), AMOUNT - 400);
        assert_eq!(shop.list(&format!("/gateway-notifications?intent_id={intent}")).len(), 2);
    }
    shop.assert_sound();
}

#[test]
fn a_suffix_does_not_let_an_intent_be_paid_twice() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.applies(&payment_of_session(&intent));
    for order in [intent.clone(), format!("{intent}-2")] {
        shop.holds_back(&xendit_invoice(&order, json!({})), "intent_already_paid");
    }
    shop.holds_back(&xendit_invoice(&format!("{intent}0"), json!({})), "unknown_intent");
    assert_eq!(shop.balance("ana"), AMOUNT);
}

#[test]
fn a_session_that_only_authorises_credits_nothing() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    for changes in [json!({"capture_method": "MANUAL"}), json!({"session_type": "SAVE"})] {
        assert_eq!(shop.tell(&session(&intent, changes)).ok()["status"], "ignored");
    }
    assert_eq!(shop.balance("ana"), 0);
}

#[test]
fn each_products_payment_is_credited_and_its_refund_taken_back() {
    let shop = Shop::open();
    let paid =
        |id: &str, amount: &str| json!({"id": id, "reference_id": shop.intent(id), amount: AMOUNT});
    let refund = |name: &str, data| Some(event(name, merged(json!({"id": "r-1"}), data)));
    let transfer = |id: &str, code: &str| json!({"id": "callback", "payment_id": id, code: "c-1", "external_id": shop.intent(id), "amount": AMOUNT});
    let old_qr = json!({
        "event": "qr.payment", "id": "qrpy_0", "amount": AMOUNT, "status": "COMPLETED",
        "qr_code": {"external_id": shop.intent("qrpy_0")},
    });
    let debit = json!({"event": "direct_debit.payment", "status": "COMPLETED", "currency": "IDR"});
    let voided = event("ewallet.void", json!({"id": "ewc_2", "status": "VOIDED"}));
    for (user, payment, reversal, balance) in [
        (
            "ewc_1",
            event("ewallet.capture", paid("ewc_1", "capture_amount")),
            refund(
                "ewallet.refund",
                json!({"charge_id": "ewc_1", "refund_amount": 400, "capture_amount": AMOUNT}),
            ),
            9_600,
        ),
        ("ewc_2", event("ewallet.capture", paid("ewc_2", "charge_amount")), Some(voided), 0),
        (
            "qrpy_1",
            event("qr.payment", paid("qrpy_1", "amount")),
            refund("qr.refund", json!({"qrpy_id": "qrpy_1", "refund_amount": 400})),
            9_600,
        ),
        (
            "ddpy-1",
            merged(debit, paid("ddpy-1", "amount")),
            refund("direct_debit.refund", json!({"payment_id": "ddpy-1", "amount": 400})),
            9_600,
        ),
        (
            "plc_1",
            event("paylater.payment", paid("plc_1", "amount")),
            refund("paylater.refund", json!({"charge_id": "plc_1", "amount": 400})),
            9_600,
        ),
        ("qrpy_0", old_qr, None, AMOUNT),
        ("va", transfer("va", "callback_virtual_account_id"), None, AMOUNT),
        (
            "shop",
            merged(transfer("shop", "fixed_payment_code_id"), json!({"status": "COMPLETED"})),
            None,
            AMOUNT,
        ),
    ] {
        for message in [&payment, &payment].into_iter().chain(&reversal) {
            shop.applies(message);
        }
        assert_eq!(shop.balance(user), balance, "{user}");
    }
    shop.assert_sound();
}

#[test]
fn a_message_of_any_other_shape_is_kept_if_it_names_an_intent() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let novel = event(
        "hologram.paid",
        json!({"id": "ho-1", "amount": AMOUNT, "notes": [{"order": intent}]}),
    );
    let invoice =
        json!({"id": "in_1", "amount_paid": AMOUNT * 100, "metadata": {"intent_id": intent}});
    let messages = [
        event("dispute.opened", json!({"status": "PENDING", "reference_id": intent})),
        session(&intent, json!({"payment_id": null, "payment_request_id": null})),
        stripe("invoice.paid", 0, invoice),
        novel,
    ];
    for message in messages.iter().chain(&messages) {
        shop.holds_back(message, "unrecognized");
    }
    assert_eq!((shop.unapplied().len(), shop.balance("ana")), (4, 0));
    let foreign = event("hologram.paid", json!({"id": "ho-2", "reference_id": "order-7"}));
    assert_eq!(shop.tell(&foreign).ok()["status"], "ignored");

    assert_eq!(shop.act_on(&shop.unapplied()[0], "apply").ok()["status"], "applied");
    shop.applies(&xendit_refund("rfd-1", 400, json!({"payment_id": "ho-1"})));
    assert_eq!((shop.unapplied().len(), shop.balance("ana")), (3, AMOUNT - 400));
    shop.assert_sound();
}

#[test]
fn a_kept_message_can_be_applied_though_it_lacks_an_id_or_a_currency() {
    let shop = Shop::open();
    for (user, kind, data) in [
        ("ana", "ewallet.capture", json!({"charge_id": "ewc_2", "charge_amount": AMOUNT})),
        ("budi", "payment_request.succeeded", json!({"id": "pr-1", "request_amount": AMOUNT})),
    ] {
        let paid = merged(data, json!({"reference_id": shop.intent(user), "status": "SUCCEEDED"}));
        let held = shop.holds_back(&json!({"event": kind, "data": paid}), "unrecognized");
        assert_eq!(shop.act_on(&held, "apply").ok()["status"], "applied");
        assert_eq!(shop.balance(user), AMOUNT);
    }
}

#[test]
fn a_refund_finds_an_applied_message_by_its_payment_request() {
    let shop = Shop::open();
    let capture = json!({
        "id": "cap-1", "payment_request_id": "pr-1", "reference_id": shop.intent("ana"),
        "status": "SUCCEEDED", "captured_amount": AMOUNT,
    });
    let held =
        shop.holds_back(&json!({"event": "capture.succeeded", "data": capture}), "unrecognized");
    shop.act_on(&held, "apply").ok();
    shop.applies(&xendit_refund("rfd-1", 400, json!({"payment_request_id": "pr-1"})));
    let both = json!({"payment_id": "py-1", "payment_request_id": "pr-1"});
    shop.applies(&xendit_refund("rfd-2", 100, both));
    assert_eq!(shop.balance("ana"), AMOUNT - 500);
}

#[test]
fn an_invoice_with_no_currency_is_in_rupiah_and_an_admin_can_vouch_for_any_other_payments() {
    let shop = Shop::open();
    shop.applies(&xendit_invoice(&shop.intent("ana"), json!({"currency": null})));
    assert_eq!(shop.balance("ana"), AMOUNT);

    let paid = json!({"id": "ewc_1", "reference_id": shop.intent("budi"), "charge_amount": AMOUNT});
    let unstated = event("ewallet.capture", merged(paid.clone(), json!({"currency": null})));
    shop.act_on(&shop.holds_back(&unstated, "currency_mismatch"), "apply").ok();
    shop.applies(&event("ewallet.capture", paid));
    shop.applies(&xendit_refund("rfd-1", 400, json!({"payment_id": "ewc_1"})));
    assert_eq!(shop.balance("budi"), AMOUNT - 400);
    shop.assert_sound();
}

fn dispute(intent: &str, status: &str, terminal: Option<&str>) -> Value {
    json!({
        "event": format!("dispute.{}", status.to_lowercase()), "id": format!("mi-dspt-{intent}"),
        "status": status, "currency": "IDR", "amount": {"initial": "6000.00", "terminal": terminal},
        "payment_id": format!("py-{intent}"), "reference_id": intent,
    })
}

#[test]
fn a_dispute_ends_at_the_same_balance_in_every_order_of_arrival() {
    let shop = Shop::open();
    for (status, terminal, balance) in [
        ("UNDER_REVIEW", None, 4_000),
        ("LOST", None, 4_000),
        ("LOST", Some("6000.00"), 4_000),
        ("LOST", Some("2500.00"), 7_500),
        ("WON", None, AMOUNT),
        ("WON", Some("6000.00"), AMOUNT),
        ("WON", Some("0.00"), AMOUNT),
    ] {
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let user = fresh_key();
            let intent = shop.intent(&user);
            let messages = [
                payment_of_session(&intent),
                dispute(&intent, "ACTION_REQUIRED", None),
                dispute(&intent, status, terminal),
            ];
            for index in order.repeat(2) {
                shop.tell(&messages[index]).ok();
            }
            assert_eq!(
                shop.balance(&user),
                balance,
                "{status} {terminal:?} in the order {order:?}"
            );
        }
    }
    assert!(shop.unapplied().is_empty());
    shop.assert_sound();
}

#[test]
fn a_dispute_whose_outcome_is_unclear_is_taken_back_and_waits_for_a_person() {
    let shop = Shop::open();
    for (status, terminal, reason) in [
        ("WON", "2500.00", "CHALLENGED"),
        ("LOST", "6100.00", "CHALLENGED"),
        ("LOST", "0.00", "CHALLENGED"),
        ("LOST", "6000.00", "ARBITRATION"),
    ] {
        let user = fresh_key();
        let intent = shop.intent(&user);
        shop.applies(&payment_of_session(&intent));
        let changes = json!({"reference_id": "order-77", "status_reason": reason});
        let unclear = merged(dispute(&intent, status, Some(terminal)), changes);
        let held = shop.holds_back(&unclear, "unrecognized");
        assert_eq!(held["payment_id"], format!("py-{intent}"));
        shop.act_on(&held, "apply").problem(409, "not_applicable");
        shop.applies(&dispute(&intent, "ACTION_REQUIRED", None));
        assert_eq!(shop.balance(&user), 4_000);
    }
    shop.assert_sound();
}
