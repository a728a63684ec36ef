//! The API and the commands, through the real binary, with a fresh server for each test.

#[path = "../services/mod.rs"]
mod services;

mod harness;
mod idempotency;
