//! Sends the recorded notifications again, with fresh signatures.

use std::{process::Command, sync::Arc};

use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

use crate::{
    answers::Notification,
    clock::{SECONDS_AHEAD, set_ahead},
    harness::{Database, Response, Server},
    mock::Mock,
    services::clocks::unlink_shared_memory,
};

// record/programs.js has the same secrets.
const MIDTRANS_KEY: &str = "Mid-server-only-for-tests";
const XENDIT_TOKEN: &str = "xendit-token-only-for-tests";
const STRIPE_SECRET: &str = "whsec_only_for_tests";

/// A server with all three gateways on.
pub struct Gateways {
    pub server: Server,
    midtrans_status: Arc<Mutex<String>>,
    seconds_ahead: i64,
}

impl Gateways {
    pub fn on(database: &Database) -> Self {
        Self::start(database, |command| command, 0)
    }

    pub fn after_the_recording(database: &Database) -> Self {
        let gateways = Self::start(database, set_ahead, *SECONDS_AHEAD);
        unlink_shared_memory(gateways.server.pid());
        gateways
    }

    fn start(
        database: &Database,
        set_clock: fn(&mut Command) -> &mut Command,
        seconds_ahead: i64,
    ) -> Self {
        let midtrans_status = Arc::<Mutex<String>>::default();
        let status = midtrans_status.clone();
        let midtrans = Mock::start(move |_| (200, String::new(), status.lock().clone()));
        let server = Server::with(database, |command| {
            set_clock(command).envs([
                ("SEKALI_MIDTRANS_URL", midtrans.url.as_str()),
                ("SEKALI_MIDTRANS_SERVER_KEY", MIDTRANS_KEY),
                ("SEKALI_XENDIT_CALLBACK_TOKEN", XENDIT_TOKEN),
                ("SEKALI_STRIPE_WEBHOOK_SECRET", STRIPE_SECRET),
            ])
        });
        Self { server, midtrans_status, seconds_ahead }
    }

    pub fn notify(&self, Notification { gateway, body, confirmed }: &Notification) -> Response {
        *self.midtrans_status.lock() =
            if *confirmed { body.clone() } else { r#"{"status_code":"404"}"#.into() };
        let time = chrono::Utc::now().timestamp() + self.seconds_ahead;
        let mut mac = Hmac::<Sha256>::new_from_slice(STRIPE_SECRET.as_bytes()).unwrap();
        mac.update(format!("{time}.{body}").as_bytes());
        let signature = format!("t={time},v1={}", hex::encode(mac.finalize().into_bytes()));
        let headers =
            [("Stripe-Signature", signature.as_str()), ("X-Callback-Token", XENDIT_TOKEN)];
        self.server.anonymous().send("POST", &format!("/gateways/{gateway}"), &headers, body)
    }
}
