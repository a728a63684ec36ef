//! Gateways' notifications, written as their docs show them. Midtrans's status API is a local mock.

mod apply;
mod intents;
mod lives;
mod midtrans;
mod nodes;
mod other_ids;
mod polling;
mod reversals;
mod stripe;
mod unapplied;
mod unsigned_ids;
mod xendit;

use std::{collections::HashMap, process::Command, sync::Arc};

use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};

use crate::{harness::*, mock::Mock};

const MIDTRANS_KEY: &str = "Mid-server-only-for-tests";
const URL_TOKEN: &str = "url-token-only-for-the-tests";
const XENDIT_TOKEN: &str = "xendit-token-only-for-tests";
const STRIPE_SECRET: &str = "whsec_only_for_tests";
const AMOUNT: i64 = 10_000;
/// When Stripe's events begin.
const EPOCH: i64 = 1_800_000_000;

/// A server with all three gateways on.
struct Shop {
    server: Server,
    midtrans: Mock,
    /// What Midtrans says of each order and transaction.
    statuses: Arc<Mutex<HashMap<String, Value>>>,
}

fn with_gateways<'a>(command: &'a mut Command, midtrans: &Mock) -> &'a mut Command {
    command.envs([
        ("SEKALI_MIDTRANS_URL", midtrans.url.as_str()),
        ("SEKALI_MIDTRANS_SERVER_KEY", MIDTRANS_KEY),
        // The tests of polling turn it on for themselves.
        ("SEKALI_MIDTRANS_POLL_AFTER", "0"),
        ("SEKALI_XENDIT_CALLBACK_TOKEN", XENDIT_TOKEN),
        ("SEKALI_STRIPE_WEBHOOK_SECRET", STRIPE_SECRET),
    ])
}

impl Shop {
    fn open() -> Self {
        Self::open_on(&Database::fresh())
    }

    fn open_on(database: &Database) -> Self {
        let statuses = Arc::<Mutex<HashMap<String, Value>>>::default();
        let known = statuses.clone();
        let midtrans = Mock::start(move |request| {
            let id = request.path.strip_prefix("/v2/").unwrap().strip_suffix("/status").unwrap();
            let known = known.lock();
            let source = request.headers.get("transaction-source");
            let of_source = source.and_then(|source| known.get(&format!("{source} {id}")));
            let status =
                of_source.or(known.get(id)).cloned().unwrap_or(json!({"status_code": "404"}));
            (200, String::new(), status.to_string())
        });
        let server = Server::with(database, |it| with_gateways(it, &midtrans));
        Self { server, midtrans, statuses }
    }

    fn with_url_token() -> Self {
        let Self { server, midtrans, statuses } = Self::open();
        let server = Server::with(&server.database, |it| {
            with_gateways(it, &midtrans).env("SEKALI_MIDTRANS_URL_TOKEN", URL_TOKEN)
        });
        Self { server, midtrans, statuses }
    }

    /// Another process on the same database.
    fn branch(&self, args: &[&str]) -> Self {
        let server =
            Server::with(&self.database, |it| with_gateways(it, &self.midtrans).args(args));
        Self { server, midtrans: self.midtrans.clone(), statuses: self.statuses.clone() }
    }

    fn intent(&self, user_id: &str) -> String {
        let intent =
            self.post("/topup-intents", json!({"user_id": user_id, "amount": AMOUNT})).ok();
        text(&intent["intent_id"]).into()
    }

    /// Makes this what Midtrans's status API answers.
    fn at_midtrans(&self, status: &Value) {
        for id in ["order_id", "transaction_id"] {
            self.statuses.lock().insert(text(&status[id]).into(), status.clone());
        }
    }

    /// As for DANA: the status API does not know the order, and gives the transaction's id in its place.
    fn only_by_its_id(&self, status: &Value) {
        self.at_midtrans(&merged(status.clone(), json!({"order_id": status["transaction_id"]})));
    }

    /// Sends a message as its gateway would, and returns the answer.
    fn tell(&self, message: &Value) -> Response {
        let (body, client) = (message.to_string(), self.anonymous());
        if message.get("signature_key").is_some() {
            client.send("POST", "/gateways/midtrans", &[], body)
        } else if message.get("livemode").is_some() {
            let signature = stripe_signature(STRIPE_SECRET, 0, &body);
            client.send("POST", "/gateways/stripe", &[("Stripe-Signature", &signature)], body)
        } else {
            client.send("POST", "/gateways/xendit", &[("X-CALLBACK-TOKEN", XENDIT_TOKEN)], body)
        }
    }

    #[track_caller]
    fn applies(&self, message: &Value) {
        assert_eq!(self.tell(message).ok()["status"], "applied", "{:#?}", self.unapplied());
    }

    /// Returns the notification as it is listed.
    #[track_caller]
    fn holds_back(&self, message: &Value, reason: &str) -> Value {
        assert_eq!(self.tell(message).ok()["status"], "unapplied");
        let newest = self.unapplied().remove(0);
        assert_eq!(newest["reason"], reason, "{newest}");
        newest
    }

    fn unapplied(&self) -> Vec<Value> {
        self.list("/gateway-notifications?status=unapplied")
    }

    fn act_on(&self, notification: &Value, action: &str) -> Response {
        let id = text(&notification["notification_id"]);
        self.post_without_key(&format!("/gateway-notifications/{id}/{action}"), "")
    }

    /// The list also shows a notification's intent and user, which a retry's answer does not.
    #[track_caller]
    fn retries_in_vain(&self, listed: &Value) {
        let answer = self.act_on(listed, "retry").ok();
        assert_eq!(answer["status"], "unapplied");
        assert_eq!(merged(listed.clone(), answer), *listed);
    }

    fn events(&self, kind: &str) -> Vec<Value> {
        self.list(&format!("/events?type={kind}")).iter().map(|it| it["data"].clone()).collect()
    }
}

impl std::ops::Deref for Shop {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn stripe_signature(secret: &str, age_seconds: i64, body: &str) -> String {
    let time = chrono::Utc::now().timestamp() - age_seconds;
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    let signature = hex::encode(mac.chain_update(format!("{time}.{body}")).finalize().into_bytes());
    format!("t={time},v1={},v1={signature}", "0".repeat(64))
}

fn stripe(kind: &str, second: i64, object: Value) -> Value {
    let object = merged(json!({"currency": "idr"}), object);
    json!({"id": fresh_key(), "type": kind, "livemode": true, "created": EPOCH + second, "data": {"object": object}})
}

fn stripe_paid(intent: &str) -> Value {
    let payment = json!({"id": format!("pi_{intent}"), "amount_received": AMOUNT * 100, "metadata": {"intent_id": intent}});
    stripe("payment_intent.succeeded", 0, payment)
}

/// An event about a charge, refund or dispute of the intent's payment.
fn stripe_part(intent: &str, kind: &str, second: i64, id: &str, rupiah: i64) -> Value {
    let amount = if kind == "charge.refunded" { "amount_refunded" } else { "amount" };
    let status = if kind == "refund.failed" { "failed" } else { "succeeded" };
    stripe(
        kind,
        second,
        json!({"id": id, "payment_intent": format!("pi_{intent}"), amount: rupiah * 100, "status": status}),
    )
}

fn xendit_invoice(intent: &str, changes: Value) -> Value {
    let invoice = json!({
        "id": format!("inv-{intent}"), "external_id": intent, "status": "PAID",
        "amount": AMOUNT, "paid_amount": AMOUNT, "currency": "IDR",
    });
    merged(invoice, changes)
}

fn xendit_refund(id: &str, amount: impl Into<Value>, of: Value) -> Value {
    let refund = json!({"id": id, "amount": amount.into(), "currency": "IDR", "status": "SUCCEEDED", "invoice_id": null});
    json!({"event": "refund.succeeded", "data": merged(refund, of)})
}

/// A notification, which is also what the status API answers.
fn midtrans(intent: &str, state: &str, changes: Value) -> Value {
    let code = match state {
        "pending" => "201",
        "deny" => "202",
        _ => "200",
    };
    let status = json!({
        "order_id": intent, "transaction_id": format!("tx-{intent}"), "transaction_status": state,
        "status_code": code, "gross_amount": format!("{AMOUNT}.00"), "fraud_status": "accept",
    });
    let mut status = merged(status, changes);
    let signed =
        ["order_id", "status_code", "gross_amount"].map(|field| text(&status[field])).concat();
    status["signature_key"] = hex::encode(Sha512::digest(signed + MIDTRANS_KEY)).into();
    status
}

#[test]
fn an_intent_opens_its_wallet_and_is_paid_once() {
    let shop = Shop::open();
    let body = json!({"user_id": "ana", "amount": 1_999, "currency": "usd", "reference": "INV-1"});
    let intent = shop.post_with_key("/topup-intents", "k", &body).ok();
    assert_eq!(shop.post_with_key("/topup-intents", "k", &body).ok(), intent);
    let id = text(&intent["intent_id"]);
    assert_ne!(shop.post_without_key("/topup-intents", &body).ok()["intent_id"], id);
    assert_eq!((&intent["status"], shop.balance("ana?currency=USD")), (&json!("pending"), 0));

    let paid = xendit_invoice(id, json!({"paid_amount": 19.99, "currency": "USD"}));
    let branch = shop.branch(&[]);
    at_once(32, |index| [&shop, &branch][index % 2].applies(&paid));
    let intent = shop.as_user("ana").get(&format!("/topup-intents/{id}")).ok();
    assert_eq!((&intent["status"], shop.balance("ana?currency=USD")), (&json!("paid"), 1_999));
    assert_eq!(
        shop.list("/transactions?reference=INV-1")[0]["transaction_id"],
        intent["transaction_id"]
    );
    let author = json!({"key_id": "xendit", "actor": null, "idempotency_key": null});
    assert_eq!(shop.events("intent.paid"), [merged(intent, author)]);
    assert_eq!(shop.list(&format!("/gateway-notifications?intent_id={id}")).len(), 1);
    shop.assert_sound();
}

#[test]
fn an_intent_that_could_not_be_credited_is_refused() {
    let shop = Shop::open();
    let ask = |changes| {
        shop.post("/topup-intents", merged(json!({"user_id": "ana", "amount": 5}), changes))
    };
    shop.post("/currencies", json!({"code": "COIN", "decimals": 0})).expect(201);
    ask(json!({"currency": "COIN"})).invalid("currency");
    ask(json!({"id": "ti_00000000000000000000000000000000"})).invalid("id");
    ask(json!({})).ok();
    shop.patch("/wallets/ana", json!({"max_balance": 4})).ok();
    ask(json!({})).problem(409, "balance_limit_exceeded");
    shop.patch("/wallets/ana", json!({"frozen": true})).ok();
    ask(json!({})).problem(409, "wallet_frozen");
}

#[test]
fn a_message_without_its_gateways_proof_is_refused_and_not_stored() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let refuses = |gateway: &str, headers: &[(&str, &str)], body: &str| {
        shop.send("POST", &format!("/gateways/{gateway}"), headers, body)
            .problem(401, "unauthorized");
    };
    let invoice = xendit_invoice(&intent, json!({})).to_string();
    refuses("xendit", &[], &invoice);
    refuses("xendit", &[("x-callback-token", &XENDIT_TOKEN[1..])], &invoice);

    let event = stripe_paid(&intent).to_string();
    refuses("stripe", &[], &event);
    for (secret, age, signed) in [
        ("whsec_other", 0, event.as_str()),
        (STRIPE_SECRET, 0, "{}"),
        (STRIPE_SECRET, 400, &event),
        (STRIPE_SECRET, -400, &event),
    ] {
        refuses("stripe", &[("Stripe-Signature", &stripe_signature(secret, age, signed))], &event);
    }

    let settled = midtrans(&intent, "settlement", json!({}));
    shop.at_midtrans(&settled);
    for changes in [json!({"signature_key": null}), json!({"gross_amount": "10000"})] {
        refuses("midtrans", &[], &merged(settled.clone(), changes).to_string());
    }
    assert_eq!((shop.balance("ana"), shop.midtrans.count()), (0, 0));
    assert_eq!(shop.list("/gateway-notifications").len(), 0);
}

#[test]
fn a_gateway_is_off_without_a_secret() {
    let server = Server::with(&Database::fresh(), |it| it.env("SEKALI_XENDIT_CALLBACK_TOKEN", " "));
    for gateway in ["midtrans", "xendit", "stripe"] {
        server.post(&format!("/gateways/{gateway}"), "{}").problem(404, "gateway_off");
    }
}

#[test]
fn messages_about_no_money_are_ignored_and_malformed_ones_refused() {
    let shop = Shop::open();
    let intent = shop.intent("ana");
    let unpaid = json!({"id": "cs_1", "payment_status": "unpaid", "amount_total": AMOUNT * 100, "client_reference_id": intent});
    for message in [
        xendit_invoice(&intent, json!({"status": "EXPIRED"})),
        json!({"event": "payment.authorization", "data": {"status": "AUTHORIZED", "reference_id": intent}}),
        stripe("checkout.session.completed", 0, unpaid),
        stripe("customer.created", 0, json!({})),
        midtrans(&intent, "pending", json!({})),
    ] {
        assert_eq!(shop.tell(&message).ok()["status"], "ignored");
    }
    shop.tell(&json!([1])).invalid("body");
    shop.tell(&xendit_invoice("order-7", json!({"id": "a\u{0}b"}))).invalid("id");
    assert_eq!((shop.balance("ana"), shop.list("/gateway-notifications").len()), (0, 0));
}

#[test]
fn a_dashboards_test_message_is_acknowledged_and_raises_nothing() {
    let shop = Shop::open();
    let sample = json!({"payment_id": "py-1", "reference_id": "a-sample", "status": "SUCCEEDED"});
    let triggered = stripe("payment_intent.succeeded", 0, json!({"id": "pi_1", "metadata": {}}));
    for message in [
        midtrans("payment_notif_test_G123456_0a1b", "settlement", json!({})),
        xendit_invoice("invoice_123124123", json!({})),
        json!({"event": "payment.capture", "business_id": "sample_business_id", "data": sample}),
        merged(triggered, json!({"livemode": false})),
    ] {
        assert_eq!(shop.tell(&message).ok()["status"], "ignored");
    }
    assert_eq!((shop.list("/events").len(), shop.midtrans.count()), (0, 0));
}

#[test]
fn stripes_units_are_converted_for_each_currency() {
    let shop = Shop::open();
    for (currency, ours, stripes) in [
        ("idr", 700, 70_000),
        ("usd", 701, 701),
        ("jpy", 702, 702),
        ("isk", 703, 70_300),
        ("kwd", 7_040, 7_040),
        ("mga", 70_500, 705),
    ] {
        let intent = shop
            .post("/topup-intents", json!({"user_id": "ana", "amount": ours, "currency": currency}))
            .ok();
        let payment = json!({"id": currency, "currency": currency, "amount_received": stripes, "metadata": intent});
        shop.applies(&stripe("payment_intent.succeeded", 0, payment));
        assert_eq!(shop.balance(&format!("ana?currency={currency}")), ours);
    }
}

#[test]
fn slow_senders_with_no_key_do_not_crowd_out_those_with_one() {
    use std::io::Write;
    let (shop, padding) = (Shop::open(), " ".repeat(20_000));
    let stall = |_| {
        let mut socket =
            std::net::TcpStream::connect(shop.url.trim_start_matches("http://")).unwrap();
        write!(
            socket,
            "POST /gateways/xendit HTTP/1.1\r\nHost: x\r\nContent-Length: 262144\r\n\r\n{padding}"
        )
        .unwrap();
        socket
    };
    let mut stalled = Vec::new();
    crate::services::eventually("their memory is used up", || {
        stalled.extend((0..8).map(stall));
        shop.try_send("POST", "/gateways/xendit", &[], &padding).is_ok_and(|it| it.status == 503)
    });
    shop.post("/topup", format!(r#"{padding}{{"user_id":"ana","amount":1}}"#)).ok();
}
