//! The lock interface, on the in-process table and on a real Redis.

mod contract;
mod laravel;
mod memory;
mod redis;
#[path = "../services/mod.rs"]
mod services;

use std::time::Duration;

use sekali::locks::{Denied, Locks};

/// Outlasts any test.
const LONG: Duration = Duration::from_secs(600);
const SHORT: Duration = Duration::from_millis(50);

fn connect(url: &str, prefix: &str) -> Locks {
    let locks = Locks::redis(url, prefix).unwrap();
    wait_for_redis(&locks, true);
    locks
}

#[track_caller]
fn wait_for_redis(locks: &Locks, up: bool) {
    services::eventually(&format!("redis_is_up is {up}"), || locks.redis_is_up() == Some(up));
}

async fn is_held(locks: &Locks, name: &str) -> bool {
    matches!(locks.try_lock(name, LONG).await, Err(Denied::Held { .. }))
}
