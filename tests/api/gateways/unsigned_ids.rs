//! Midtrans's payments that its status API finds only by their transaction id, which is not signed.

use super::*;

/// Someone's own genuine notification, with another transaction's id put in.
fn claiming(own: &Value, other: &Value) -> Value {
    let forged =
        json!({"transaction_id": other["transaction_id"], "transaction_status": "settlement"});
    merged(own.clone(), forged)
}

fn tell_with(shop: &Shop, token: &str, message: &Value) -> Response {
    let path = format!("/gateways/midtrans?token={token}");
    shop.anonymous().send("POST", &path, &[], message.to_string())
}

#[test]
fn an_altered_cancellation_that_comes_first_claims_no_other_intents_payment() {
    for is_api_behind in [false, true] {
        let shop = Shop::open();
        let victims = midtrans(&shop.intent("victim"), "settlement", json!({}));
        let altered = claiming(&midtrans(&shop.intent("thief"), "cancel", json!({})), &victims);
        if is_api_behind {
            shop.tell(&altered).problem(503, "unconfirmed");
            shop.only_by_its_id(&victims);
            let poller = shop.branch(&["--midtrans-poll-after", "1s"]);
            let is_held = || poller.unapplied().iter().any(|it| it["reason"] == "unverified_order");
            crate::services::eventually("it is polled and held", is_held);
        } else {
            shop.only_by_its_id(&victims);
            shop.holds_back(&altered, "unverified_order");
        }
        shop.act_on(&shop.holds_back(&victims, "unverified_order"), "apply").ok();
        assert_eq!(shop.tell(&altered).ok()["status"], "unapplied");
        assert_eq!(["victim", "thief"].map(|user| shop.balance(user)), [AMOUNT, 0]);
    }
}

#[test]
fn with_a_url_token_only_what_bears_it_is_credited_however_many_intents_wait() {
    let shop = Shop::with_url_token();
    let cancelled = midtrans(&shop.intent("thief"), "cancel", json!({}));
    let other_sale = midtrans("order-7", "settlement", json!({}));
    shop.only_by_its_id(&other_sale);
    shop.holds_back(&claiming(&cancelled, &other_sale), "unverified_order");
    let guessed = tell_with(&shop, &URL_TOKEN[1..], &claiming(&cancelled, &other_sale));
    assert_eq!(guessed.ok()["status"], "unapplied");

    let [early, late] =
        ["ana", "budi"].map(|it| midtrans(&shop.intent(it), "settlement", json!({})));
    shop.only_by_its_id(&early);
    shop.holds_back(&claiming(&cancelled, &early), "unverified_order");
    assert_eq!(tell_with(&shop, URL_TOKEN, &early).ok()["status"], "applied");
    // The proof is kept with a doubt, and a copy without it does not take its place.
    shop.tell(&late).problem(503, "unconfirmed");
    tell_with(&shop, URL_TOKEN, &late).problem(503, "unconfirmed");
    shop.only_by_its_id(&late);
    assert_eq!(shop.act_on(&shop.unapplied()[0], "retry").ok()["status"], "applied");
    assert_eq!(["ana", "budi", "thief"].map(|user| shop.balance(user)), [AMOUNT, AMOUNT, 0]);
    shop.assert_sound();
}

#[test]
fn the_payment_of_a_sale_outside_sekali_is_not_claimed() {
    let shop = Shop::open();
    let other_sale = midtrans("order-7", "settlement", json!({}));
    shop.only_by_its_id(&other_sale);
    shop.holds_back(&other_sale, "unknown_intent");
    let cancelled = midtrans(&shop.intent("thief"), "cancel", json!({}));
    shop.holds_back(&claiming(&cancelled, &other_sale), "unverified_order");
}

#[test]
fn a_payment_that_is_found_only_by_its_id_is_credited_and_refunded() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let card = midtrans(&intent, "deny", json!({"transaction_id": "card"}));
    shop.at_midtrans(&card);
    shop.tell(&card).ok();
    let life = [
        midtrans(&intent, "settlement", json!({})),
        midtrans(&intent, "partial_refund", json!({"refund_amount": "400.00"})),
        midtrans(&intent, "deny", json!({})),
    ];
    for (news, balance) in life.iter().zip([AMOUNT, 9_600, 0]) {
        shop.only_by_its_id(news);
        shop.applies(news);
        assert_eq!(shop.balance("ana"), balance);
    }
    shop.assert_sound();
}

#[test]
fn each_way_in_which_the_status_api_names_the_order_is_understood() {
    let shop = Shop::open();
    for (user, found_by, named_by) in [
        ("ana", "transaction_id", "order_id"),
        ("budi", "order_id", "transaction_id"),
        ("citra", "transaction_id", "transaction_id"),
    ] {
        let paid = midtrans(&shop.intent(user), "settlement", json!({}));
        shop.tell(&paid).problem(503, "unconfirmed");
        let answer = merged(paid.clone(), json!({"order_id": paid[named_by]}));
        shop.statuses.lock().insert(text(&paid[found_by]).into(), answer);
        assert_eq!(shop.act_on(&shop.unapplied()[0], "retry").ok()["status"], "applied");
        assert_eq!(shop.balance(user), AMOUNT, "{user}");
    }
}

#[test]
fn an_unsigned_id_claims_no_other_orders_payment() {
    let shop = Shop::open();
    let victims = midtrans(&shop.intent("victim"), "settlement", json!({}));
    shop.only_by_its_id(&victims);
    let own = |user, state, changes| midtrans(&shop.intent(user), state, changes);

    // Neither a signed denial nor a signed success for another amount vouches for it.
    for own in [
        own("denied", "deny", json!({})),
        own("small", "settlement", json!({"gross_amount": "1.00"})),
    ] {
        shop.tell(&claiming(&own, &victims)).problem(503, "unconfirmed");
    }
    // These are signed as a success, which their orders' own transactions explain.
    let (paid, cancelled) =
        (own("paid", "settlement", json!({})), own("cancelled", "cancel", json!({})));
    shop.at_midtrans(&paid);
    shop.applies(&claiming(&paid, &victims));
    shop.at_midtrans(&cancelled);
    shop.holds_back(&claiming(&cancelled, &victims), "unverified_order");
    let hidden = own("hidden", "cancel", json!({}));
    shop.only_by_its_id(&hidden);
    shop.tell(&hidden).ok();
    shop.holds_back(&claiming(&hidden, &victims), "unverified_order");

    shop.act_on(&shop.holds_back(&victims, "unverified_order"), "apply").ok();
    let users = ["victim", "denied", "small", "paid", "cancelled", "hidden"];
    assert_eq!(users.map(|user| shop.balance(user)), [AMOUNT, 0, 0, AMOUNT, 0, 0]);
    shop.assert_sound();
}

#[test]
fn a_payment_that_waits_for_its_wallet_cannot_be_claimed_meanwhile() {
    let shop = Shop::open();
    let victims = midtrans(&shop.intent("victim"), "settlement", json!({}));
    shop.patch("/wallets/victim", json!({"frozen": true})).ok();
    shop.only_by_its_id(&victims);
    shop.holds_back(&victims, "wallet_frozen");
    let own = midtrans(&shop.intent("thief"), "cancel", json!({}));
    shop.holds_back(&claiming(&own, &victims), "unverified_order");
    assert_eq!(shop.balance("thief"), 0);
}

#[test]
fn a_reversal_waits_for_the_status_api_though_the_order_shows_another_attempt() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let earlier = json!({"transaction_id": "earlier", "status_code": "407"});
    shop.at_midtrans(&midtrans(&intent, "expire", earlier));
    let [paid, denied] = ["settlement", "deny"].map(|state| midtrans(&intent, state, json!({})));
    shop.only_by_its_id(&paid);
    shop.applies(&paid);
    shop.tell(&denied).problem(503, "unconfirmed");
    shop.only_by_its_id(&denied);
    shop.applies(&denied);
    assert_eq!(shop.balance("ana"), 0);
}

#[test]
fn a_signature_that_is_still_in_doubt_vouches_for_no_other_id() {
    let shop = Shop::open();
    let other_sale = midtrans("order-7", "settlement", json!({}));
    shop.only_by_its_id(&other_sale);
    let cancelled = midtrans(&shop.intent("thief"), "cancel", json!({}));
    shop.tell(&cancelled).problem(503, "unconfirmed");
    shop.holds_back(&claiming(&cancelled, &other_sale), "unverified_order");
    assert_eq!(shop.balance("thief"), 0);
}

#[test]
fn an_id_that_another_order_has_named_is_not_credited() {
    for is_api_behind in [false, true] {
        let shop = Shop::open();
        let intent =
            shop.post("/topup-intents", json!({"user_id": "victim", "amount": 9_500})).ok();
        let victims = midtrans(text(&intent["intent_id"]), "settlement", json!({}));
        if is_api_behind {
            shop.tell(&victims).problem(503, "unconfirmed");
            shop.only_by_its_id(&victims);
        } else {
            shop.only_by_its_id(&victims);
            shop.holds_back(&victims, "amount_mismatch");
        }
        let cancelled = midtrans(&shop.intent("thief"), "cancel", json!({}));
        shop.holds_back(&claiming(&cancelled, &victims), "unverified_order");
        shop.tell(&victims).ok();
        let held = shop.unapplied();
        shop.act_on(held.iter().find(|it| it["user_id"] == "victim").unwrap(), "apply").ok();
        assert_eq!(["victim", "thief"].map(|user| shop.balance(user)), [9_500, 0]);
    }
}

#[test]
fn an_id_that_was_credited_to_another_order_raises_an_anomaly_that_names_both() {
    let shop = Shop::open();
    let other_sale = midtrans("order-7", "settlement", json!({}));
    shop.only_by_its_id(&other_sale);
    let thiefs = shop.intent("thief");
    shop.applies(&claiming(&midtrans(&thiefs, "cancel", json!({})), &other_sale));
    shop.holds_back(&other_sale, "intent_mismatch");
    let anomaly = shop.events("anomaly.gateway_mismatch").remove(0).to_string();
    assert!(anomaly.contains("order-7") && anomaly.contains(&thiefs), "{anomaly}");
}

#[test]
fn an_abandoned_intent_contests_a_payment_for_two_days() {
    for (hours, status) in [(47, "unapplied"), (49, "applied")] {
        let shop = Shop::open();
        shop.intent("budi");
        let age = hours * 3_600_000;
        shop.database.execute(&format!("UPDATE topup_intents SET created_at = created_at - {age}"));
        let paid = midtrans(&shop.intent("ana"), "settlement", json!({}));
        shop.only_by_its_id(&paid);
        assert_eq!(shop.tell(&paid).ok()["status"], status);
    }
}

#[test]
fn the_order_that_the_snap_api_names_decides_whose_a_payment_is() {
    for is_in_core_too in [false, true] {
        let shop = Shop::open();
        let cancelled = midtrans(&shop.intent("thief"), "cancel", json!({}));
        let paid = midtrans(&shop.intent("ana"), "settlement", json!({}));
        if is_in_core_too {
            shop.only_by_its_id(&paid);
        }
        shop.statuses
            .lock()
            .insert(format!("SNAP_API {}", text(&paid["transaction_id"])), paid.clone());
        shop.tell(&claiming(&cancelled, &paid)).problem(503, "unconfirmed");
        shop.applies(&paid);
        assert_eq!(["ana", "thief"].map(|user| shop.balance(user)), [AMOUNT, 0]);
    }
}

#[test]
fn pending_in_capitals_and_with_a_success_code_is_not_the_last_word() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let [pending, paid] = ["PENDING", "settlement"].map(|it| midtrans(&intent, it, json!({})));
    shop.only_by_its_id(&pending);
    assert_eq!(shop.tell(&pending).ok()["status"], "ignored");
    shop.tell(&paid).problem(503, "unconfirmed");
    shop.only_by_its_id(&merged(paid, json!({"transaction_status": "SETTLEMENT"})));
    assert_eq!(shop.act_on(&shop.unapplied()[0], "retry").ok()["status"], "applied");
    assert_eq!(shop.balance("ana"), AMOUNT);
}
