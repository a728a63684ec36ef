//! What sekali does by itself: it asks Midtrans, and it tries held payments again.

use super::*;
use crate::services::eventually;

const SOON: &[&str] = &["--midtrans-poll-after", "50ms"];

impl Shop {
    fn times_asked_about(&self, id: &str) -> usize {
        self.midtrans.received().iter().filter(|it| it.path.contains(id)).count()
    }
}

#[test]
fn a_payment_whose_notification_never_comes_is_credited_once() {
    let shop = Shop::open();
    let (intent, settled) = (shop.intent("ana"), shop.intent("budi"));
    shop.applies(&stripe_paid(&settled));
    let _pollers = [shop.branch(SOON), shop.branch(SOON)];
    eventually("it has been asked about in vain", || shop.times_asked_about(&intent) >= 2);

    let paid = midtrans(&intent, "settlement", json!({}));
    shop.at_midtrans(&paid);
    eventually("it is credited", || shop.balance("ana") > 0);
    assert_eq!(shop.tell(&paid).ok(), json!({"status": "applied", "new": false}));
    assert_eq!((shop.balance("ana"), shop.times_asked_about(&settled)), (AMOUNT, 0));
    assert_eq!(shop.events("anomaly.gateway_mismatch").len(), 0);
    shop.assert_sound();
}

#[test]
fn an_older_intent_is_asked_about_less_and_an_old_one_not_at_all() {
    let shop = Shop::open();
    let aged = |hours: i64| {
        let intent = shop.intent("ana");
        let age = hours * 3_600_000;
        shop.database.execute(&format!(
            "UPDATE topup_intents SET created_at = created_at - {age} WHERE id = '{intent}'"
        ));
        intent
    };
    let older = [aged(1), aged(3 * 24), aged(8 * 24)];
    let _poller = shop.branch(SOON);
    eventually("it has begun", || shop.times_asked_about(&older[1]) > 0);
    let fresh = shop.intent("ana");
    eventually("a new one is asked about again", || shop.times_asked_about(&fresh) >= 3);
    assert_eq!(older.map(|intent| shop.times_asked_about(&intent)), [1, 1, 0]);
}

#[test]
fn polling_outlasts_an_outage_and_lifts_a_doubt() {
    let shop = Shop::open();
    let (unheard, doubted) = (shop.intent("ana"), shop.intent("budi"));
    let dana = midtrans(&doubted, "settlement", json!({}));
    shop.tell(&dana).problem(503, "unconfirmed");
    shop.statuses.lock().insert(unheard.clone(), json!({"status_code": "500"}));
    let poller = shop.branch(SOON);
    eventually("a call has failed", || poller.log().contains("could not be polled"));

    shop.at_midtrans(&midtrans(&unheard, "settlement", json!({})));
    eventually("the unheard one is credited", || shop.balance("ana") == AMOUNT);
    shop.only_by_its_id(&dana);
    eventually("the doubted one is credited", || shop.balance("budi") == AMOUNT);
    assert_eq!(shop.unapplied().len(), 0);
}

#[test]
fn a_held_payment_is_credited_once_its_wallet_can_take_it() {
    let shop = Shop::open();
    let _branch = shop.branch(&[]);
    let control = |user: &str, body| shop.patch(&format!("/wallets/{user}"), body).ok();
    for user in ["thawed", "raised", "spent", "stuck"] {
        let intent = shop.intent(user);
        shop.topup(user, 100);
        control(user, json!({"max_balance": AMOUNT, "frozen": user == "thawed"}));
        assert_eq!(shop.tell(&stripe_paid(&intent)).ok()["status"], "unapplied");
    }
    control("thawed", json!({"frozen": false, "max_balance": null}));
    control("raised", json!({"max_balance": AMOUNT + 100}));
    shop.post("/charge", json!({"user_id": "spent", "amount": 100})).ok();

    eventually("three are credited", || shop.unapplied().len() == 1);
    let balances = ["thawed", "raised", "spent", "stuck"].map(|user| shop.balance(user));
    assert_eq!(balances, [AMOUNT + 100, AMOUNT + 100, AMOUNT, 100]);
    assert_eq!(shop.events("notification.unapplied").len(), 4);
    shop.assert_sound();
}

#[test]
fn payments_that_stay_held_do_not_keep_a_later_one_waiting() {
    let shop = Shop::open();
    let mut intents: Vec<_> = (0..101).map(|_| shop.intent("stuck")).collect();
    intents.push(shop.intent("ana"));
    let freeze = |user: &str, frozen| {
        shop.patch(&format!("/wallets/{user}"), json!({"frozen": frozen})).ok()
    };
    freeze("stuck", true);
    freeze("ana", true);
    for intent in &intents {
        shop.tell(&stripe_paid(intent)).ok();
    }
    freeze("ana", false);
    eventually("it is credited", || shop.balance("ana") == AMOUNT);
    // Tries that change nothing are not counted as operations.
    let counted = r#"{operation="retry_notification",outcome="success"} 1"#;
    eventually("it is counted", || {
        shop.get("/metrics").text.lines().any(|it| it.ends_with(counted))
    });
}

#[test]
fn a_period_limit_and_a_closed_wallet_hold_a_payment_but_no_reversal() {
    let shop = Shop::open();
    let (limited, first, late) = (shop.intent("ana"), shop.intent("budi"), shop.intent("budi"));
    let limit = |amount: i64| {
        let limits = json!([{"direction": "in", "period": "month", "amount": amount}]);
        shop.patch("/wallets/ana", json!({"limits": limits})).ok()
    };
    limit(AMOUNT - 1);
    let held = shop.holds_back(&stripe_paid(&limited), "period_limit_exceeded");
    shop.act_on(&held, "apply").problem(409, "period_limit_exceeded");
    limit(AMOUNT);
    eventually("it is credited", || shop.balance("ana") == AMOUNT);

    shop.applies(&stripe_paid(&first));
    shop.post("/charge", json!({"user_id": "budi", "amount": AMOUNT})).ok();
    shop.post("/wallets/budi/close", "").ok();
    shop.holds_back(&stripe_paid(&late), "wallet_closed");
    shop.applies(&stripe_part(&first, "charge.refunded", 0, "ch_1", 400));
    assert_eq!(shop.balance("budi"), -400);
    shop.assert_sound();
}
