use super::*;

#[test]
fn a_mismatch_is_listed_once_with_its_reason_and_raises_an_anomaly() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let cases = [
        (json!({"external_id": "<b>order-1</b>"}), "unknown_intent"),
        (json!({"external_id": format!("ti_{}", "0".repeat(32))}), "unknown_intent"),
        (json!({"paid_amount": 9_999}), "amount_mismatch"),
        (json!({"paid_amount": 10_000.5}), "amount_mismatch"),
        (json!({"paid_amount": -10_000}), "amount_mismatch"),
        (json!({"paid_amount": 100, "currency": "USD"}), "currency_mismatch"),
        (json!({"currency": "rupiah"}), "currency_mismatch"),
    ];
    for (index, (changes, reason)) in cases.iter().enumerate() {
        let invoice = xendit_invoice(&intent, merged(changes.clone(), json!({"id": index})));
        shop.holds_back(&invoice, reason);
        let listed = shop.holds_back(&invoice, reason);
        shop.retries_in_vain(&listed);
    }
    let anomalies = shop.events("anomaly.gateway_mismatch");
    assert_eq!((shop.unapplied().len(), anomalies.len(), shop.balance("ana")), (7, 7, 0));
    assert_eq!(
        (&anomalies[0]["key_id"], &anomalies[0]["address"]),
        (&json!("xendit"), &json!("127.0.0.1"))
    );
    assert!(shop.get("/metrics").text.contains("sekali_unapplied_notifications 7"));
    shop.assert_sound();
}

#[test]
fn a_payment_that_its_wallet_cannot_take_waits_for_a_retry_with_its_refund() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.patch("/wallets/ana", json!({"max_balance": 9_999})).ok();
    let refund = stripe_part(&intent, "charge.refunded", 0, "ch_1", 1_000);
    // The money has gone back, whether or not anyone wants to hear of it.
    shop.act_on(&shop.holds_back(&refund, "payment_not_credited"), "dismiss").ok();
    let payment = shop.holds_back(&stripe_paid(&intent), "balance_limit_exceeded");
    assert_eq!((&payment["amount"], &payment["currency"]), (&json!(AMOUNT), &json!("IDR")));

    shop.patch("/wallets/ana", json!({"max_balance": null, "frozen": true})).ok();
    assert_eq!(shop.act_on(&payment, "retry").ok()["reason"], "wallet_frozen");
    shop.patch("/wallets/ana", json!({"frozen": false})).ok();
    for _ in 0..2 {
        assert_eq!(shop.act_on(&payment, "retry").ok()["status"], "applied");
        assert_eq!((shop.balance("ana"), shop.unapplied().len()), (9_000, 0));
    }
    shop.act_on(&payment, "dismiss").problem(409, "notification_closed");
    shop.assert_sound();
}

#[test]
fn a_retry_and_a_dismissal_at_once_have_one_winner() {
    let shop = Shop::open();
    let branch = shop.branch(&[]);
    for user in ["ana", "budi", "citra", "dewi"] {
        let paid = stripe_paid(&shop.intent(user));
        let freeze =
            |frozen| shop.patch(&format!("/wallets/{user}"), json!({"frozen": frozen})).ok();
        freeze(true);
        let payment = shop.holds_back(&paid, "wallet_frozen");
        freeze(false);
        let act = |index: usize| {
            [&shop, &branch][index % 2].act_on(&payment, ["retry", "dismiss"][index / 4])
        };
        let answers = at_once(8, act);
        assert_eq!((count_status(&answers, 200), count_status(&answers, 409)), (4, 4));
        assert_eq!(shop.balance(user), if answers[0].status == 200 { AMOUNT } else { 0 });
    }
}

#[test]
fn a_dismissed_payment_is_never_credited() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.patch("/wallets/ana", json!({"frozen": true})).ok();
    let paid = xendit_invoice(&intent, json!({}));
    let payment = shop.holds_back(&paid, "wallet_frozen");
    for _ in 0..2 {
        assert_eq!(shop.act_on(&payment, "dismiss").ok()["status"], "dismissed");
    }
    shop.patch("/wallets/ana", json!({"frozen": false})).ok();

    assert_eq!(shop.tell(&paid).ok()["status"], "dismissed");
    shop.holds_back(&xendit_invoice(&intent, json!({"payment_id": "ewc-1"})), "payment_dismissed");
    shop.act_on(&payment, "retry").problem(409, "notification_closed");
    assert_eq!((shop.balance("ana"), shop.events("notification.dismissed").len()), (0, 1));
    shop.act_on(&json!({"notification_id": "ntf_00000000000fffff"}), "retry")
        .problem(404, "notification_not_found");
}

#[test]
fn a_dismissal_holds_when_later_news_would_have_cleared_the_way() {
    let shop = Shop::open();
    let paid = midtrans(&shop.intent("ana"), "settlement", json!({}));
    shop.tell(&paid).problem(503, "unconfirmed");
    shop.act_on(&shop.unapplied()[0], "dismiss").ok();
    shop.tell(&paid).problem(503, "unconfirmed");
    shop.at_midtrans(&paid);
    shop.holds_back(&paid, "payment_dismissed");

    let named = stripe_paid(&shop.intent("ana"));
    let mut nameless = named.clone();
    nameless["data"]["object"]["metadata"] = json!({});
    shop.act_on(&shop.holds_back(&nameless, "no_intent"), "dismiss").ok();
    shop.holds_back(&named, "payment_dismissed");
    assert_eq!(shop.balance("ana"), 0);
}

#[test]
fn one_payment_pays_one_intent_and_one_intent_takes_one_payment() {
    let shop = Shop::open();
    let (first, second) = (shop.intent("ana"), shop.intent("budi"));
    shop.applies(&xendit_invoice(&first, json!({})));
    shop.holds_back(&xendit_invoice(&first, json!({"external_id": second})), "intent_mismatch");
    shop.holds_back(&stripe_paid(&first), "intent_already_paid");
    // The refund of the second payment must not take back the first.
    shop.holds_back(
        &stripe_part(&first, "charge.refunded", 0, "ch_1", AMOUNT),
        "payment_not_credited",
    );
    shop.holds_back(
        &xendit_refund("rfd-1", 0.5, json!({"invoice_id": format!("inv-{first}")})),
        "amount_mismatch",
    );
    assert_eq!((shop.balance("ana"), shop.balance("budi")), (AMOUNT, 0));
    shop.assert_sound();
}

#[test]
fn a_sandbox_payment_credits_only_a_sandbox_installation() {
    let shop = Shop::open();
    let test_payment = merged(stripe_paid(&shop.intent("ana")), json!({"livemode": false}));
    let listed = shop.holds_back(&test_payment, "mode_mismatch");
    shop.retries_in_vain(&listed);
    assert_eq!(shop.balance("ana"), 0);

    let sandbox = shop.branch(&["--gateway-sandbox"]);
    sandbox.applies(&test_payment);
    sandbox.holds_back(&stripe_paid(&shop.intent("budi")), "mode_mismatch");
    assert_eq!((shop.balance("ana"), shop.balance("budi")), (AMOUNT, 0));
}

#[test]
fn a_notification_that_could_not_be_stored_is_not_acknowledged() {
    let shop = Shop::open();
    let paid = stripe_paid(&shop.intent("ana"));
    shop.database.reject_inserts("gateway_notifications", "NEW.claim = 'paid'");
    assert_eq!((shop.tell(&paid).status, shop.balance("ana")), (500, 0));
    shop.database.accept_inserts();
    shop.applies(&paid);
    assert_eq!(shop.balance("ana"), AMOUNT);
}
