use super::*;

fn paid_shop() -> (Shop, String) {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    shop.applies(&stripe_paid(&intent));
    (shop, intent)
}

#[test]
fn a_chargeback_of_spent_money_records_a_debt_and_freezes_the_wallet() {
    let (shop, intent) = paid_shop();
    shop.post("/charge", json!({"user_id": "ana", "amount": 7_000})).ok();
    let dispute =
        |what| stripe_part(&intent, &format!("charge.dispute.{what}"), 0, "dp_1", AMOUNT + 50);
    let state = || ["balance", "debt", "frozen"].map(|field| shop.wallet("ana")[field].clone());
    shop.applies(&dispute("funds_withdrawn"));
    shop.applies(&dispute("funds_withdrawn"));
    assert_eq!(json!(state()), json!([-7_000, 7_000, true]));
    let [indebted] = &shop.events("wallet.indebted")[..] else { panic!("not one event") };
    assert_eq!((&indebted["debt"], text(&indebted["intent_id"])), (&json!(7_000), &*intent));
    assert_eq!(shop.list("/wallets/ana/changes")[0]["key_id"], "stripe");
    assert_eq!(shop.get(&format!("/topup-intents/{intent}")).ok()["status"], "reversed");
    shop.assert_sound();

    // Only a person unfreezes it.
    shop.applies(&dispute("funds_reinstated"));
    assert_eq!(json!(state()), json!([3_000, 0, true]));
    let kinds: Vec<_> =
        shop.list("/wallets/ana/transactions").iter().map(|it| it["type"].clone()).collect();
    assert_eq!(kinds, ["reinstatement", "reversal", "charge", "topup"]);
    shop.assert_sound();
}

#[test]
fn held_and_promotional_money_does_not_cover_a_reversal() {
    let (shop, intent) = paid_shop();
    let hold = shop.post("/holds", json!({"user_id": "ana", "amount": 4_000})).ok();
    shop.post(
        "/topup",
        json!({"user_id": "ana", "amount": 500, "expires_at": in_millis(3_600_000)}),
    )
    .ok();
    shop.applies(&stripe_part(&intent, "charge.refunded", 0, "ch_1", AMOUNT));
    assert_eq!(shop.wallet("ana")["debt"], 4_000);
    shop.assert_sound();
    shop.post(&format!("/holds/{}/release", text(&hold["hold_id"])), "").ok();
    assert_eq!((shop.wallet("ana")["debt"].clone(), shop.balance("ana")), (json!(0), 500));
    shop.assert_sound();
}

#[test]
fn a_gateways_credit_is_reversed_only_by_its_gateway() {
    let (shop, intent) = paid_shop();
    shop.topup("ana", 50_000);
    let refund = |id: &Value| shop.post("/refund", json!({"transaction_id": id}));
    refund(&shop.events("intent.paid")[0]["transaction_id"]).problem(409, "not_refundable");
    shop.applies(&stripe_part(&intent, "charge.refunded", 0, "ch_1", AMOUNT));
    refund(&shop.events("transaction.reversal")[0]["transaction_id"])
        .problem(409, "not_refundable");
    assert_eq!(shop.balance("ana"), 50_000);
}

#[test]
fn the_audit_names_a_gateway_record_that_was_edited() {
    for (edit, fault) in [
        (
            "UPDATE topup_intents SET amount = 1",
            "is not a top-up of its intent's wallet and amount",
        ),
        ("UPDATE gateway_payments SET reversed = 0", "differ from their recorded total"),
        ("DELETE FROM gateway_payments", "does not reverse or reinstate a gateway credit"),
        ("DELETE FROM gateway_payments", "is marked applied, but to no credit"),
        (
            "DELETE FROM gateway_notifications WHERE claim = 'paid'",
            "no notification that says it was paid",
        ),
        ("DELETE FROM gateway_notifications WHERE claim <> 'paid'", "no notification says so"),
        (
            "INSERT INTO refunds SELECT transaction_id, 1, 0 FROM gateway_payments",
            "also refunded by hand",
        ),
        (
            "INSERT INTO gateway_payments (transaction_id, gateway, payment_id, intent_id, reversed)
             SELECT transaction_id + 1, gateway, 'x', intent_id, 0 FROM gateway_payments",
            "paid an intent that was paid already",
        ),
    ] {
        let (shop, intent) = paid_shop();
        shop.applies(&stripe_part(&intent, "charge.refunded", 0, "ch_1", 400));
        shop.database.tamper(edit);
        shop.database.run(&["audit"]).fails_with(fault);
    }
}
