//! Each rule of the ledger and the engine by itself, in process, with a clock that the test steps.
//!
//! These take milliseconds each, so `tests/long mutants` tries them first.

mod harness;
mod reply;

mod atomic;
mod book;
mod calendar;
mod cash;
mod controls;
mod credentials;
mod credit;
mod export;
mod fingerprints;
mod gateways;
mod hledger;
mod holds;
mod jobs;
mod keys;
mod limits;
mod mandates;
mod merchants;
mod problems;
mod reconcile;
mod refunds;
mod reports;
mod sheets;
mod shop;
mod spelling;
mod values;
mod writer;
