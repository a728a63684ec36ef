use super::*;

impl Shop {
    pub(super) fn apply(&self, notification: &Value, body: Value) -> Response {
        let id = text(&notification["notification_id"]);
        self.post_without_key(&format!("/gateway-notifications/{id}/apply"), body)
    }
}

#[test]
fn a_payment_with_tax_is_applied_once_and_its_refund_takes_it_back() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let paid = xendit_invoice(&intent, json!({"paid_amount": 11_100}));
    let held = shop.holds_back(&paid, "amount_mismatch");
    let too_much = shop.apply(&held, json!({"amount": 11_101}));
    assert_eq!(too_much.problem(409, "apply_exceeds_payment")["paid"], 11_100);

    let branch = shop.branch(&[]);
    at_once(8, |index| [&shop, &branch][index % 2].act_on(&held, "apply").ok());
    shop.apply(&held, json!({"amount": 11_100})).problem(409, "notification_closed");
    shop.applies(&merged(paid, json!({"payment_id": "ewc-1"})));
    assert_eq!(shop.balance("ana"), AMOUNT);
    let view = shop.get(&format!("/topup-intents/{intent}")).ok();
    assert_eq!((&view["status"], &view["applied_amount"]), (&json!("paid"), &json!(AMOUNT)));
    shop.post("/refund", json!({"transaction_id": view["transaction_id"]}))
        .problem(409, "not_refundable");

    shop.applies(&xendit_refund("rfd-1", 11_100, json!({"payment_id": "ewc-1"})));
    assert_eq!(shop.balance("ana"), 0);
    shop.assert_sound();
}

#[test]
fn a_payment_with_a_wrong_reference_pays_the_intent_that_an_admin_names() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let paid = xendit_invoice("order-7", json!({"payment_id": "ewc-1", "paid_amount": 9_000}));
    let held = shop.holds_back(&paid, "unknown_intent");
    let refund = |id| xendit_refund(id, 400, json!({"payment_id": "ewc-1"}));
    shop.holds_back(&refund("rfd-1"), "payment_not_credited");
    for body in [json!({}), json!({"intent_id": format!("ti_{}", "0".repeat(32))})] {
        assert_eq!(
            shop.apply(&held, body).problem(409, "not_applicable")["reason"],
            "unknown_intent"
        );
    }

    let applied = shop.apply(&held, json!({"intent_id": intent})).ok();
    assert_eq!(
        (text(&applied["intent_id"]), text(&applied["matched_intent_id"])),
        ("order-7", &*intent)
    );
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (8_600, 0));
    shop.applies(&paid);
    shop.applies(&refund("rfd-2"));
    shop.holds_back(&stripe_paid(&intent), "intent_already_paid");
    assert_eq!(shop.balance("ana"), 8_200);
    shop.assert_sound();
}

#[test]
fn what_must_not_be_credited_cannot_be_applied() {
    let shop = Shop::open();
    let (paid, open) = (shop.intent("ana"), shop.intent("budi"));
    shop.applies(&xendit_invoice(&paid, json!({})));
    for (message, reason) in [
        (stripe_paid(&paid), "intent_already_paid"),
        (xendit_invoice(&paid, json!({"external_id": open})), "intent_mismatch"),
        (merged(stripe_paid(&open), json!({"livemode": false})), "mode_mismatch"),
        (xendit_invoice(&open, json!({"currency": "USD"})), "currency_mismatch"),
        (xendit_refund("rfd-1", 400, json!({"payment_id": "other"})), "payment_not_credited"),
    ] {
        let refusal = shop.act_on(&shop.holds_back(&message, reason), "apply");
        assert_eq!(refusal.problem(409, "not_applicable")["reason"], reason);
    }

    let short = xendit_invoice(&open, json!({"id": "short", "paid_amount": 9_000}));
    let held = shop.holds_back(&short, "amount_mismatch");
    shop.apply(&held, json!({"amount": 0})).invalid("amount");
    shop.patch("/wallets/budi", json!({"frozen": true})).ok();
    shop.act_on(&held, "apply").problem(409, "wallet_frozen");
    shop.patch("/wallets/budi", json!({"frozen": false})).ok();
    shop.act_on(&held, "dismiss").ok();
    shop.act_on(&held, "apply").problem(409, "notification_closed");
    let again = shop.holds_back(&merged(short, json!({"payment_id": "ewc-1"})), "amount_mismatch");
    assert_eq!(
        shop.act_on(&again, "apply").problem(409, "not_applicable")["reason"],
        "payment_dismissed"
    );
    assert_eq!((shop.balance("ana"), shop.balance("budi")), (AMOUNT, 0));
}

#[test]
fn a_batch_applies_held_payments_for_an_admin_alone() {
    let shop = Shop::open().branch(&["--gateway-sandbox"]);
    let [first, second] = ["ana", "budi"].map(|user| {
        let short = xendit_invoice(&shop.intent(user), json!({"paid_amount": 9_000}));
        let id = &shop.holds_back(&short, "amount_mismatch")["notification_id"];
        json!({"type": "apply", "idempotency_key": user, "notification_id": id})
    });
    let writer = crate::keys::make(&shop, json!({"scope": "write"})).0;
    let refused = writer.post("/batch", json!({"operations": [first]})).ok();
    assert_eq!(refused["results"][0]["status_code"], 403);
    let too_much = merged(second.clone(), json!({"amount": 9_001}));
    let failure = shop.batch([first.clone(), too_much]).problem(409, "batch_failed");
    assert_eq!(failure["cause"]["code"], "apply_exceeds_payment");
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (0, 2));

    let charge = json!({"type": "charge", "idempotency_key": "c", "user_id": "ana", "amount": 500});
    for replayed in [false, true] {
        let batch = json!({"atomic": true, "operations": [first, second, charge]});
        let result = &shop.post("/batch", batch).ok()["results"][0];
        assert_eq!(result["body"]["status"], "applied");
        assert_eq!(result["replayed"], replayed);
    }
    assert_eq!((shop.balance("ana"), shop.balance("budi")), (8_500, 9_000));
    shop.assert_sound();
}
