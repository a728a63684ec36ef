//! A lock is shared with Laravel's `Cache::lock`, in both directions.

use std::process::Command;

use crate::services::{eventually, output_of, redis::Redis};
use crate::{LONG, connect, is_held};

const NAME: &str = "lock:checkout:42:5f70bf18";

fn laravel(redis: &Redis, action: &str) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/locks/laravel.php");
    output_of(Command::new("php").args([script, &redis.port.to_string(), action, NAME]))
}

#[tokio::test]
#[ignore = "needs redis-server, php-redis and php-laravel-framework"]
async fn each_side_respects_the_other() {
    let redis = Redis::start();
    let locks = connect(&format!("{}/1", redis.url()), "shop_database_shop_cache:");

    assert_eq!(laravel(&redis, "get"), "true");
    assert!(is_held(&locks, NAME).await);
    assert_eq!(laravel(&redis, "release"), "true");

    let guard = locks.try_lock(NAME, LONG).await.unwrap();
    assert_eq!(laravel(&redis, "get"), "false");
    assert_eq!(laravel(&redis, "release"), "false");
    drop(guard);
    eventually("Laravel gets the lock", || laravel(&redis, "get") == "true");
}
