use base64::prelude::*;

use super::*;

#[test]
fn only_what_the_status_api_confirms_moves_money() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    // The signature stays valid, as it does not cover the fields that are changed.
    let denied = midtrans(&intent, "deny", json!({}));
    shop.at_midtrans(&denied);
    shop.tell(&merged(denied, json!({"transaction_status": "settlement"}))).ok();
    let challenged =
        midtrans(&intent, "capture", json!({"fraud_status": "challenge", "transaction_id": "b"}));
    shop.at_midtrans(&challenged);
    shop.tell(&challenged).problem(503, "unconfirmed");
    assert_eq!(shop.balance("ana"), 0);

    let settled = midtrans(&intent, "settlement", json!({"transaction_id": "c"}));
    shop.at_midtrans(&settled);
    let other = midtrans(&shop.intent("budi"), "settlement", json!({}));
    shop.at_midtrans(&other);
    shop.tell(&merged(settled.clone(), json!({"transaction_status": "refund"})))
        .problem(503, "unconfirmed");
    shop.applies(&merged(settled, json!({"transaction_id": other["transaction_id"]})));
    assert_eq!((shop.balance("ana"), shop.balance("budi")), (AMOUNT, 0));
    let credentials = BASE64_STANDARD.encode(format!("{MIDTRANS_KEY}:"));
    assert_eq!(
        shop.midtrans.received()[0].headers["authorization"],
        format!("Basic {credentials}")
    );
}

#[test]
fn a_fee_that_the_customer_paid_is_not_credited() {
    let shop = Shop::open();
    let fees = json!({"extra_info": {"gross_amount_info": {"original_amount": "10000", "customer_imposed_payment_fee": "71"}}});
    for (user, shape) in [("ana", fees.clone()), ("budi", json!({"metadata": fees}))] {
        let changes = merged(shape, json!({"gross_amount": "10071.00"}));
        let paid = midtrans(&shop.intent(user), "settlement", changes);
        shop.at_midtrans(&paid);
        shop.applies(&paid);
        assert_eq!(shop.balance(user), AMOUNT);
    }
}

#[test]
fn what_cannot_be_confirmed_is_kept_until_it_can() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let paid = midtrans(&intent, "settlement", json!({}));
    for answer in
        [None, Some(json!({"status_code": "500"})), Some(midtrans(&intent, "pending", json!({})))]
    {
        shop.statuses.lock().extend(answer.map(|it| (intent.clone(), it)));
        shop.tell(&paid).problem(503, "unconfirmed");
    }
    let [doubt] = &shop.unapplied()[..] else { panic!("{:?}", shop.unapplied()) };
    assert_eq!((&doubt["reason"], shop.balance("ana")), (&json!("unconfirmed"), 0));
    shop.act_on(doubt, "retry").problem(503, "unconfirmed");
    shop.at_midtrans(&midtrans(&intent, "deny", json!({"transaction_id": "earlier"})));
    shop.tell(&paid).problem(503, "unconfirmed");
    shop.at_midtrans(&paid);
    assert_eq!(shop.act_on(doubt, "retry").ok()["status"], "applied");
    assert_eq!(shop.balance("ana"), AMOUNT);

    // A later outage lists the order again, and Midtrans's own resend clears it.
    let refunded = midtrans(&intent, "refund", json!({}));
    shop.statuses.lock().clear();
    shop.tell(&refunded).problem(503, "unconfirmed");
    assert_eq!(shop.unapplied().len(), 1);
    shop.at_midtrans(&refunded);
    shop.applies(&refunded);
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (0, 0));
    assert!(!shop.log().contains(MIDTRANS_KEY));
    shop.assert_sound();
}

#[test]
fn a_live_installation_does_not_start_with_a_sandbox_key() {
    let shop = Shop::open();
    let mut command = shop.database.command();
    with_gateways(&mut command, &shop.midtrans)
        .env("SEKALI_MIDTRANS_SERVER_KEY", "SB-Mid-server-x");
    // The port is taken, so that this ends whatever becomes of the key.
    let taken = shop.url.trim_start_matches("http://");
    Run::of(command.args(["serve", "--listen", taken])).fails_with("--gateway-sandbox");
}

#[test]
fn a_reversal_that_the_status_api_does_not_show_yet_is_not_acknowledged() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let part = |total: &str| midtrans(&intent, "partial_refund", json!({"refund_amount": total}));
    let life = [
        midtrans(&intent, "settlement", json!({})),
        part("1000.00"),
        part("3000.00"),
        midtrans(&intent, "refund", json!({})),
    ];
    for (news, balance) in life.iter().zip([AMOUNT, 9_000, 7_000, 0]) {
        shop.tell(news).problem(503, "unconfirmed");
        assert_eq!(shop.unapplied().len(), 1);
        shop.at_midtrans(news);
        shop.applies(news);
        assert_eq!(shop.balance("ana"), balance);
    }
}

#[test]
fn a_refund_stays_open_until_the_status_api_shows_it() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let (paid, refunded) =
        (midtrans(&intent, "settlement", json!({})), midtrans(&intent, "refund", json!({})));
    shop.at_midtrans(&paid);
    shop.applies(&paid);
    shop.tell(&refunded).problem(503, "unconfirmed");
    let doubt = shop.unapplied().remove(0);

    shop.act_on(&doubt, "retry").problem(503, "unconfirmed");
    shop.applies(&paid);
    assert_eq!((shop.unapplied().len(), shop.balance("ana")), (1, AMOUNT));
    shop.at_midtrans(&refunded);
    assert_eq!(shop.act_on(&doubt, "retry").ok()["type"], "refund_total");
    assert_eq!((shop.unapplied().len(), shop.balance("ana")), (0, 0));
}

#[test]
fn a_retry_answers_with_what_became_of_the_payment() {
    let shop = Shop::open();
    let retry = |user: &str, state: &str| {
        let intent = shop.intent(user);
        shop.patch(&format!("/wallets/{user}"), json!({"frozen": user == "frozen"})).ok();
        shop.tell(&midtrans(&intent, "settlement", json!({}))).problem(503, "unconfirmed");
        shop.at_midtrans(&midtrans(&intent, state, json!({})));
        let answer = shop.act_on(&shop.unapplied()[0], "retry").ok();
        (intent, json!([answer["status"], answer["reason"], shop.balance(user)]))
    };
    assert_eq!(retry("paid", "settlement").1, json!(["applied", null, AMOUNT]));
    assert_eq!(retry("frozen", "settlement").1, json!(["unapplied", "wallet_frozen", 0]));
    let (intent, denied) = retry("denied", "deny");
    assert_eq!(denied, json!(["dismissed", "not_paid", 0]));

    // The customer can still pay that order with another card.
    let second = midtrans(&intent, "settlement", json!({"transaction_id": "second"}));
    shop.at_midtrans(&second);
    shop.applies(&second);
    assert_eq!(shop.balance("denied"), AMOUNT);
    shop.assert_sound();
}

#[test]
fn a_payment_links_order_and_a_captured_authorisation_are_credited() {
    let shop = Shop::open();
    let order = format!("{}-1800000000123", shop.intent("ana"));
    let (authorised, captured) =
        (midtrans(&order, "authorize", json!({})), midtrans(&order, "capture", json!({})));
    shop.at_midtrans(&authorised);
    assert_eq!(shop.tell(&authorised).ok()["status"], "ignored");
    shop.tell(&captured).problem(503, "unconfirmed");
    shop.at_midtrans(&captured);
    shop.applies(&captured);
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (AMOUNT, 0));
}

#[test]
fn a_status_that_sekali_does_not_know_is_kept() {
    let shop = Shop::open();
    let novel = midtrans(&shop.intent("ana"), "escrowed", json!({}));
    shop.at_midtrans(&novel);
    let kept = shop.holds_back(&novel, "unrecognized");
    assert!(text(&kept["detail"]).contains("escrowed"));
    assert_eq!(shop.balance("ana"), 0);
}

#[test]
fn a_late_payment_of_an_order_that_still_shows_as_expired_is_not_dropped() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let paid = midtrans(&intent, "settlement", json!({}));
    shop.at_midtrans(&midtrans(&intent, "expire", json!({"status_code": "407"})));
    shop.tell(&paid).problem(503, "unconfirmed");
    shop.at_midtrans(&paid);
    shop.applies(&paid);
    assert_eq!(shop.balance("ana"), AMOUNT);
}
