//! Databases that the released binary wrote, opened by this one. README.md describes them.

#[path = "../api/harness.rs"]
mod harness;
#[path = "../api/mock.rs"]
#[allow(dead_code, reason = "the API's tests use the rest")]
mod mock;
#[path = "../services/mod.rs"]
mod services;

mod answers;
mod clock;
mod commands;
mod contents;
mod encodings;
mod fixture;
mod gateways;
mod history;
mod in_place;
mod interrupted;
mod old_writer;
mod reports;
mod rows;
mod schema;
mod seals;
