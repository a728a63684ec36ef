//! Signed messages, damaged on their way to a real server. It may take only those that a plain
//! reading of each gateway's rule takes.

use std::{net::TcpListener, time::SystemTime};

use hmac::{Hmac, KeyInit, Mac};
use sekali::ledger::Decimal;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256, Sha512};

use crate::{
    damaged, damaged_text, fuzz,
    harness::{Database, Server},
    values::digits,
};

const SECRET: &str = "whsec_0123456789";

/// Whether the server took a message as genuine.
fn is_taken(server: &Server, gateway: &str, header: (&str, &str), body: &[u8]) -> bool {
    let answer = server.anonymous().send("POST", &format!("/gateways/{gateway}"), &[header], body);
    assert!([200, 400, 401, 503].contains(&answer.status), "{answer:?}");
    answer.status != 401 && !(gateway == "midtrans" && answer.text.contains("a JSON object"))
}

fn stripe_signature(time: &str, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
    hex::encode(mac.chain_update([time.as_bytes(), b".", body].concat()).finalize().into_bytes())
}

fn midtrans_is_genuine(body: &[u8]) -> bool {
    let fields = serde_json::from_slice::<std::collections::BTreeMap<String, &RawValue>>(body);
    let Ok(fields) = fields else { return false };
    let text = |name: &str| {
        let raw = fields.get(name).map_or("", |it| it.get());
        serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned())
    };
    let signed = ["order_id", "status_code", "gross_amount"].map(text).concat() + SECRET;
    text("signature_key") == hex::encode(Sha512::digest(signed))
}

#[test]
fn gateway_signatures() {
    // Stands in for Midtrans's status API, and hangs up on every call.
    let status_api = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", status_api.local_addr().unwrap());
    std::thread::spawn(move || status_api.incoming().for_each(drop));
    let server = Server::with(&Database::sqlite(), |command| {
        let secrets = ["MIDTRANS_SERVER_KEY", "XENDIT_CALLBACK_TOKEN", "STRIPE_WEBHOOK_SECRET"];
        command
            .envs(secrets.map(|name| (format!("SEKALI_{name}"), SECRET)))
            .args(["--midtrans-url", &url])
    });
    let events = [
        r#"{"type":"payment_intent.succeeded","livemode":true,"data":{"object":{"id":"pi_1","amount_received":1000000,"currency":"idr"}}}"#,
        r#"{"event":"payment.capture","data":{"payment_id":"p","status":"SUCCEEDED","captures":[{"capture_amount":1.5e3}]}}"#,
    ];
    let signature = hex::encode(Sha512::digest(format!("order-120110000.00{SECRET}")));
    let pending = format!(
        r#"{{"order_id":"order-1","status_code":"201","gross_amount":"10000.00","signature_key":"{signature}"}}"#
    );

    fuzz("gateway signatures", 3_000, |rng| {
        let in_a_header =
            |text: String| text.replace(|c: char| !(' '..='~').contains(&c), "").trim().to_owned();
        let event = damaged(rng, &events);
        let (gateway, header, body, genuine) = match rng.u8(..3) {
            0 => {
                let body = damaged(rng, &[&pending]);
                ("midtrans", ("X-Nothing", String::new()), body.clone(), midtrans_is_genuine(&body))
            }
            1 => {
                let token = in_a_header(damaged_text(rng, &[SECRET]));
                ("xendit", ("X-Callback-Token", token.clone()), event, token == SECRET)
            }
            _ => {
                let age = rng.choice([0, 0, 0, 100, 400, -500, 1 << 40]).unwrap();
                let time =
                    (SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 - age).to_string();
                let signature = stripe_signature(&time, &event);
                let headers = [
                    format!("t={time},v1={signature}"),
                    format!("v0=0,v1=00,v1={signature},t={time}"),
                ];
                let header = in_a_header(damaged_text(rng, &headers));
                let body = if rng.u8(..4) == 0 { damaged(rng, &[&event]) } else { event.clone() };
                let parts: Vec<_> =
                    header.split(',').filter_map(|it| it.trim().split_once('=')).collect();
                let genuine = (0..300).contains(&age)
                    && body == event
                    && parts.iter().find(|part| part.0 == "t") == Some(&("t", &time))
                    && parts.contains(&("v1", &signature));
                ("stripe", ("Stripe-Signature", header.clone()), body, genuine)
            }
        };
        let taken = is_taken(&server, gateway, (header.0, &header.1), &body);
        assert_eq!(taken, genuine, "{gateway} {header:?} {}", String::from_utf8_lossy(&body));
        taken
    });
    assert!(!server.log().contains("panic"));
    server.assert_sound();
}

#[test]
fn gateway_amounts() {
    let samples = ["10000.00", "19.99", "1.0E7", "25e-1", "90071992547409.91", "0.5"];
    fuzz("gateway amounts", 50_000, |rng| {
        let text = damaged_text(rng, &samples);
        let (currency, decimals) = rng.choice([("IDR", 0), ("USD", 2), ("KWD", 3)]).unwrap();
        let read = text.parse::<Decimal>().ok().and_then(|it| it.units(currency.parse().unwrap()));
        let Some(read) = read else { return false };

        // The point is moved along the digits as on paper. Only zeros may be left behind it.
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let zeros = "0".repeat(200);
        let point = (200 + whole.len() + decimals).strict_add_signed(exponent.parse().unwrap());
        let padded = format!("{zeros}{whole}{fraction}{zeros}");
        let (units, rest) = padded.split_at(point);
        assert_eq!((digits(units, 10), digits(rest, 10)), (Some(read.into()), Some(0)), "{text:?}");
        true
    });
}
