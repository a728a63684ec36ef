use super::*;

fn shop_with_a_paid_fee() -> (Shop, String) {
    let shop = Shop::open();
    let intent =
        shop.post("/topup-intents", json!({"user_id": "ana", "amount": 9_500, "fee": 500})).ok();
    assert_eq!(intent["fee"], 500);
    let intent = text(&intent["intent_id"]).to_owned();
    shop.holds_back(&xendit_invoice(&intent, json!({"paid_amount": 9_500})), "amount_mismatch");
    shop.applies(&stripe_paid(&intent));
    (shop, intent)
}

#[test]
fn a_fee_goes_to_revenue_and_comes_back_last() {
    let (shop, intent) = shop_with_a_paid_fee();
    assert_eq!(shop.balance("ana"), 9_500);
    shop.applies(&stripe_part(&intent, "charge.refunded", 0, "ch_1", 9_000));
    shop.applies(&stripe_part(&intent, "charge.dispute.funds_withdrawn", 1, "dp_1", AMOUNT));
    shop.assert_sound();
    shop.applies(&stripe_part(&intent, "charge.dispute.funds_reinstated", 2, "dp_1", AMOUNT));

    let journal = shop.list("/transactions");
    let line = |it: &Value| json!([it["type"], it["from_account"], it["to_account"], it["amount"]]);
    assert_eq!(
        json!(journal.iter().rev().map(line).collect::<Vec<_>>()),
        json!([
            ["topup", "funding", "wallets", 9_500],
            ["fee", "funding", "revenue", 500],
            ["reversal", "wallets", "funding", 9_000],
            ["reversal", "wallets", "funding", 500],
            ["reversal", "revenue", "funding", 500],
            ["reinstatement", "funding", "wallets", 500],
            ["reinstatement", "funding", "revenue", 500],
        ])
    );
    for row in &journal {
        assert_eq!(
            (text(&row["source"]), text(&row["payment_id"])),
            ("stripe", &*format!("pi_{intent}"))
        );
    }
    assert_eq!(shop.get("/export").text.matches(&format!(",stripe,pi_{intent}")).count(), 7);
    shop.assert_sound();
}

#[test]
fn the_audit_names_a_fee_that_was_edited() {
    for (edit, fault) in [
        ("UPDATE topup_intents SET fee = 501", "is not its intent's"),
        ("UPDATE gateway_payments SET fee = 499", "differ from the one recorded"),
        ("UPDATE gateway_payments SET applied_amount = 1", "intent's wallet and amount"),
        ("UPDATE gateway_payments SET reversed = 9600", "between its wallet and its fee"),
    ] {
        let (shop, intent) = shop_with_a_paid_fee();
        shop.applies(&stripe_part(&intent, "charge.refunded", 0, "ch_1", AMOUNT));
        shop.database.tamper(edit);
        shop.database.run(&["audit"]).fails_with(fault);
    }
}

#[test]
fn no_fee_and_a_fee_of_zero_mean_the_same() {
    let shop = Shop::open();
    let ask = |fee| {
        shop.post_with_key(
            "/topup-intents",
            "k",
            json!({"user_id": "ana", "amount": 5, "fee": fee}),
        )
    };
    ask(json!(9_007_199_254_740_991_i64)).invalid("fee");
    ask(json!(-1)).invalid("fee");
    assert_eq!(ask(json!(null)).ok(), ask(json!(0)).ok());
    ask(json!(1)).problem(422, "idempotency_key_reused");
}

#[test]
fn intents_are_listed_by_user_status_and_time() {
    let shop = Shop::open();
    let made = ["ana", "budi", "ana", "ana", "budi", "ana"].map(|user| shop.intent(user));
    // The first four were made in one millisecond, so that a page ends among equals.
    shop.database.execute(&format!(
        "UPDATE topup_intents SET created_at = CASE id WHEN '{}' THEN 2000 WHEN '{}' THEN 3000 ELSE 1000 END",
        made[4], made[5]
    ));
    made[..2].iter().for_each(|intent| shop.applies(&stripe_paid(intent)));
    shop.applies(&stripe_part(&made[1], "charge.refunded", 0, "ch_1", AMOUNT));

    let listed = |query: &str| -> Vec<usize> {
        let position = |it: &Value| made.iter().position(|id| it["intent_id"] == **id).unwrap();
        shop.list(&format!("/topup-intents?limit=2&{query}")).iter().map(position).collect()
    };
    assert_eq!(listed("")[..2], [5, 4]);
    for (query, expected) in [
        ("", &[0, 1, 2, 3, 4, 5][..]),
        ("user_id=ana", &[0, 2, 3, 5]),
        ("user_id=nobody", &[]),
        ("status=paid", &[0]),
        ("status=reversed", &[1]),
        ("status=pending&user_id=ana", &[2, 3, 5]),
        ("from=1970-01-01T00:00:02Z&to=1970-01-01T00:00:03Z", &[4]),
    ] {
        let mut found = listed(query);
        found.sort();
        assert_eq!(found, expected, "{query}");
    }
    shop.get("/topup-intents?status=lost").invalid("status");
}
