//! The API and the commands, through the real binary, with a fresh server for each test.

#[path = "../services/mod.rs"]
mod services;

mod access;
mod audit;
mod authors;
mod backup;
mod batch;
mod bench;
mod checkout;
mod controls;
mod credit;
mod damage;
mod docs;
mod events;
mod flash_sale;
mod gateways;
mod guides;
mod harness;
mod holds;
mod idempotency;
mod import;
mod import_routes;
mod keys;
mod limits;
mod merchants;
mod metrics;
mod mock;
mod money;
mod operations;
mod ordinary_input;
mod ranges;
mod reconcile;
mod refunds;
mod reports;
mod sales;
mod search;
mod server;
mod spreadsheets;
mod stale;
mod statements;
mod webhooks;
