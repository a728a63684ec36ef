//! The real binary under kills, power cuts, bad disks, a failing Redis and hostile traffic.
//! These are the short versions; `tests/long` raises their sizes.
#![cfg(target_os = "linux")]

#[path = "../api/harness.rs"]
mod harness;
#[path = "../services/mod.rs"]
mod services;

mod bad_disk;
mod crashes;
mod disk;
mod load;
mod network;
mod overload;
