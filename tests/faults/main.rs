//! The real binary under kills, power cuts, bad disks, wrong clocks, an operator's
//! mistakes, a failing Redis and hostile traffic.
//! These are the short versions; `tests/long` raises their sizes.
#![cfg(target_os = "linux")]

#[path = "../api/harness.rs"]
mod harness;
#[path = "../services/mod.rs"]
mod services;

mod bad_disk;
mod clocks;
mod crashes;
mod disk;
mod files;
mod load;
mod network;
mod overload;
mod rebuilds;
mod restores;
mod timed_backups;
mod upkeep;
mod wrong_clock;
