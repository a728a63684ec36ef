//! The lab: its lessons, its command line and its HTTP routes.

mod cli;
mod crowds;
mod every_order;
mod explanations;
mod lessons;
mod postgres;
mod serve;
#[path = "../services/mod.rs"]
mod services;
mod snippets;

use std::process::Command;

/// `sekali lab` with these words, which are split at spaces.
fn lab_command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sekali"));
    command.arg("lab").args(words.split_whitespace());
    command
}

#[track_caller]
fn refusal_of(words: &str) -> String {
    let output = lab_command(words).output().unwrap();
    assert!(!output.status.success(), "`lab {words}` was accepted");
    String::from_utf8(output.stderr).unwrap()
}
