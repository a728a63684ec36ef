//! Each rule of the ledger and the engine by itself, in process, with a clock that the test steps.
//!
//! These take milliseconds each, so `tests/long mutants` tries them first.

mod harness;

mod atomic;
mod book;
mod calendar;
mod cash;
mod controls;
mod credit;
mod fingerprints;
mod holds;
mod jobs;
mod keys;
mod problems;
mod refunds;
mod shop;
mod spelling;
mod values;
mod writer;
