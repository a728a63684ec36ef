//! A wallet and top-up server that moves money exactly once.
//!
//! Imports point one way: `cli → http → {gateways, workers, lab} → engine → {store, locks} → ledger`.

mod background_runtime;
pub mod bench;
pub mod cli;
pub mod engine;
pub mod gateways;
pub mod http;
pub mod lab;
pub mod ledger;
pub mod limits;
pub mod locks;
pub mod metrics;
pub mod outbound;
pub mod store;
pub mod workers;

/// Redis, PostgreSQL and webhooks all take their TLS from this one provider.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
)]
fn tls_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
