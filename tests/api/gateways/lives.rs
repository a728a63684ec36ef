//! One payment's notifications, shuffled and repeated, always end at the same balance.

use super::*;

const SHUFFLES: u64 = 12;

fn shuffled(mut messages: Vec<Value>, random: &mut fastrand::Rng) -> Vec<Value> {
    for index in 0..messages.len() {
        messages.extend(vec![messages[index].clone(); random.usize(0..3)]);
    }
    random.shuffle(&mut messages);
    messages
}

/// Each seed pays one intent in turn, and another through two processes at once.
fn always_ends_at(balance: i64, life: impl Fn(&str) -> Vec<Value>) {
    let shop = Shop::open();
    let branch = shop.branch(&[]);
    for seed in 0..SHUFFLES {
        let random = &mut fastrand::Rng::with_seed(seed);
        for together in [false, true] {
            let user = format!("seed-{seed}-{together}");
            let history = life(&shop.intent(&user));
            let messages = shuffled(history.clone(), random);
            // Midtrans's own state moves on, always at least as far as the news of it.
            let mut reached = 0;
            let mut catch_up = |message: &Value| {
                let position = history.iter().position(|it| it == message).unwrap();
                for status in history.iter().take(position + 1).skip(reached) {
                    status.get("signature_key").inspect(|_| shop.at_midtrans(status));
                }
                reached = reached.max(position + 1);
            };
            if together {
                messages.iter().for_each(catch_up);
                at_once(messages.len(), |index| {
                    [&shop, &branch][index % 2].tell(&messages[index]).ok()
                });
            } else {
                for message in &messages {
                    catch_up(message);
                    shop.tell(message).ok();
                }
            }
            let wallet = shop.wallet(&user);
            assert_eq!(
                (&wallet["balance"], &wallet["frozen"]),
                (&json!(balance), &json!(false)),
                "{user}"
            );
        }
    }
    assert_eq!(shop.unapplied(), [Value::Null; 0]);
    shop.assert_sound();
}

#[test]
fn a_midtrans_card_that_is_denied_then_paid_then_refunded_in_parts() {
    always_ends_at(5_000, |intent| {
        vec![
            midtrans(intent, "deny", json!({"transaction_id": format!("denied-{intent}")})),
            midtrans(intent, "pending", json!({})),
            midtrans(intent, "capture", json!({})),
            midtrans(intent, "settlement", json!({})),
            midtrans(intent, "partial_refund", json!({"refund_amount": "2000.00"})),
            midtrans(intent, "partial_refund", json!({"refund_amount": "5000.00"})),
        ]
    });
}

#[test]
fn a_midtrans_capture_that_is_cancelled_and_paid_again() {
    always_ends_at(AMOUNT, |intent| {
        let again = json!({"transaction_id": format!("again-{intent}")});
        let states = [("capture", json!({})), ("cancel", json!({})), ("settlement", again)];
        states.map(|(state, changes)| midtrans(intent, state, changes)).into()
    });
}

#[test]
fn a_midtrans_payment_that_is_charged_back() {
    always_ends_at(0, |intent| {
        ["settlement", "chargeback"].map(|it| midtrans(intent, it, json!({}))).into()
    });
}

#[test]
fn a_xendit_invoice_with_two_equal_refunds() {
    always_ends_at(6_000, |intent| {
        let payment_id = format!("ewc-{intent}");
        vec![
            xendit_invoice(intent, json!({"payment_id": payment_id})),
            xendit_invoice(intent, json!({"status": "SETTLED"})),
            xendit_refund(
                "rfd-1",
                2_000,
                json!({"invoice_id": format!("inv-{intent}"), "payment_id": "other"}),
            ),
            xendit_refund("rfd-2", 2_000.0, json!({"payment_id": payment_id})),
        ]
    });
}

#[test]
fn a_xendit_payment_told_by_both_apis_and_refunded_by_either_id() {
    always_ends_at(6_500, |intent| {
        let (payment, request) = (format!("py-{intent}"), format!("pr-{intent}"));
        let about = json!({"reference_id": intent, "payment_request_id": request, "status": "SUCCEEDED", "currency": "IDR"});
        let captures = json!([{"capture_amount": 4_000}, {"capture_amount": 6_000}]);
        let nested = xendit_refund("rfd-2", 2_500, json!({"payment_request_id": request}));
        vec![
            json!({"event": "payment.succeeded", "data": merged(about.clone(), json!({"id": payment, "amount": AMOUNT}))}),
            json!({"event": "payment.capture", "data": merged(about, json!({"payment_id": payment, "request_amount": 12_000, "captures": captures}))}),
            xendit_refund("rfd-1", 1_000, json!({"payment_id": payment})),
            json!({"event": "refund.succeeded", "data": nested}),
        ]
    });
}

#[test]
fn a_stripe_checkout_with_a_failed_refund_and_two_disputes() {
    always_ends_at(7_500, |intent| {
        let (payment, total) = (format!("pi_{intent}"), AMOUNT * 100);
        let session = json!({
            "id": "cs_1", "payment_intent": payment, "payment_status": "paid", "amount_total": total, "client_reference_id": intent,
        });
        let part = |kind, second, id, rupiah| stripe_part(intent, kind, second, id, rupiah);
        vec![
            stripe(
                "payment_intent.succeeded",
                0,
                json!({"id": payment, "amount_received": total, "metadata": {}}),
            ),
            stripe("checkout.session.completed", 0, session),
            part("refund.created", 10, "re_1", 3_000),
            part("charge.refunded", 10, "ch_1", 3_000),
            part("refund.failed", 20, "re_1", 3_000),
            // The total has fallen, and this refund has no event of its own.
            part("charge.refunded", 30, "ch_1", 2_000),
            // No total ever included this one.
            stripe(
                "refund.failed",
                35,
                json!({"id": "re_3", "payment_intent": payment, "amount": 900, "created": EPOCH + 34}),
            ),
            part("charge.dispute.funds_withdrawn", 40, "dp_1", 8_000),
            part("charge.dispute.funds_reinstated", 50, "dp_1", 8_000),
            part("charge.dispute.funds_withdrawn", 60, "dp_2", 500),
        ]
    });
}
