//! Sends the recorded notifications again, with fresh signatures.

use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

use crate::{
    answers::Notification,
    harness::{Database, Response, Server},
    mock::Mock,
};

// record/programs.js has the same secrets.
const MIDTRANS_KEY: &str = "Mid-server-only-for-tests";
const XENDIT_TOKEN: &str = "xendit-token-only-for-tests";
const STRIPE_SECRET: &str = "whsec_only_for_tests";

/// A server with all three gateways on.
pub struct Gateways {
    pub server: Server,
    midtrans_status: Arc<Mutex<String>>,
}

impl Gateways {
    pub fn on(database: &Database) -> Self {
        let midtrans_status = Arc::<Mutex<String>>::default();
        let status = midtrans_status.clone();
        let midtrans = Mock::start(move |_| (200, String::new(), status.lock().clone()));
        let server = Server::with(database, |command| {
            command.envs([
                ("SEKALI_MIDTRANS_URL", midtrans.url.as_str()),
                ("SEKALI_MIDTRANS_SERVER_KEY", MIDTRANS_KEY),
                ("SEKALI_XENDIT_CALLBACK_TOKEN", XENDIT_TOKEN),
                ("SEKALI_STRIPE_WEBHOOK_SECRET", STRIPE_SECRET),
            ])
        });
        Self { server, midtrans_status }
    }

    pub fn notify(&self, Notification { gateway, body, confirmed }: &Notification) -> Response {
        *self.midtrans_status.lock() =
            if *confirmed { body.clone() } else { r#"{"status_code":"404"}"#.into() };
        let time = chrono::Utc::now().timestamp();
        let mut mac = Hmac::<Sha256>::new_from_slice(STRIPE_SECRET.as_bytes()).unwrap();
        mac.update(format!("{time}.{body}").as_bytes());
        let signature = format!("t={time},v1={}", hex::encode(mac.finalize().into_bytes()));
        let headers =
            [("Stripe-Signature", signature.as_str()), ("X-Callback-Token", XENDIT_TOKEN)];
        self.server.anonymous().send("POST", &format!("/gateways/{gateway}"), &headers, body)
    }
}
