//! The script in the docs finds the settings that share a lock with Laravel's `Cache::lock`.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::services::{eventually, output_of, redis::Redis};
use crate::{LONG, connect, is_held};

const NAME: &str = "lock:checkout:42:5f70bf18";

struct App(TempDir);

impl App {
    /// `SEKALI_TEST_LARAVEL` may name the `vendor/autoload.php` of another version.
    fn create(settings: &Value) -> Self {
        let autoload =
            std::env::var("SEKALI_TEST_LARAVEL").unwrap_or("Illuminate/autoload.php".into());
        let mut loader = format!("<?php require '{autoload}';");
        if settings["database"]["redis"]["client"] == "predis" {
            loader += r"class_exists('Predis\Client') || require 'Predis/autoload.php';";
        }
        let (_, rest) = include_str!("../../docs/locks.md").split_once("```php\n").unwrap();
        let (script, _) = rest.split_once("```").unwrap();
        let folder = TempDir::new().unwrap();
        fs::create_dir_all(folder.path().join("bootstrap/cache")).unwrap();
        fs::create_dir(folder.path().join("vendor")).unwrap();
        for (path, text) in [
            ("vendor/autoload.php", loader.as_str()),
            ("bootstrap/app.php", include_str!("laravel/app.php")),
            ("lock.php", include_str!("laravel/lock.php")),
            ("sekali-locks.php", script),
            ("settings.json", &settings.to_string()),
        ] {
            fs::write(folder.path().join(path), text).unwrap();
        }
        Self(folder)
    }

    fn php(&self, script: &str) -> Command {
        let mut command = Command::new("php");
        command.arg(script).current_dir(self.0.path());
        command
    }

    fn lock(&self, action: &str) -> String {
        output_of(self.php("lock.php").args([action, NAME]))
    }
}

/// As in a new app, where the cache has database 1 and locks use the default connection.
fn settings(redis: &Redis, redis_prefix: &str, cache_prefix: &str) -> Value {
    let database = |number| json!({"host": "127.0.0.1", "port": redis.port, "database": number});
    json!({
        "cache": {
            "default": "redis",
            "prefix": cache_prefix,
            "stores": {
                "redis": {"driver": "redis", "connection": "cache", "lock_connection": "default"},
                "array": {"driver": "array"},
            },
        },
        "database": {"redis": {
            "options": {"prefix": redis_prefix},
            "default": database("0"),
            "cache": database("1"),
        }},
    })
}

#[tokio::test]
#[ignore = "needs redis-server, php-redis and php-laravel-framework"]
async fn with_what_the_script_prints_each_side_respects_the_other() {
    each_side_respects_the_other("phpredis").await;
}

#[tokio::test]
#[ignore = "needs redis-server, php-predis and php-laravel-framework"]
async fn the_same_holds_for_an_app_that_uses_predis() {
    each_side_respects_the_other("predis").await;
}

async fn each_side_respects_the_other(client: &str) {
    let redis = Redis::start();
    let mut on_the_caches_connection = settings(&redis, "", "");
    on_the_caches_connection["cache"]["stores"]["redis"]["lock_connection"] = Value::Null;
    let mut by_url = settings(&redis, "overridden-", "overridden-");
    by_url["cache"]["stores"]["redis"]["prefix"] = json!("store");
    by_url["database"]["redis"]["default"]["url"] = json!(format!("{}/5", redis.url()));
    by_url["database"]["redis"]["default"]["options"] = json!({"prefix": "own:"});

    for mut settings in [
        settings(&redis, "shop_database_", "shop_cache"),
        settings(&redis, "shop_database_", ""),
        settings(&redis, "shop_database_", "shop_cache_"),
        settings(&redis, "shop-database-", "shop-cache-"),
        on_the_caches_connection,
        by_url,
    ] {
        settings["database"]["redis"]["client"] = json!(client);
        let app = App::create(&settings);
        let printed = output_of(&mut app.php("sekali-locks.php"));
        let value = |label| printed.lines().find_map(|it| it.strip_prefix(label)).unwrap().trim();
        let locks = connect(&format!("{}/{}", redis.url(), value("database:")), value("prefix:"));

        assert_eq!(app.lock("get"), "true");
        assert!(is_held(&locks, NAME).await, "{printed}");
        assert_eq!(app.lock("release"), "true");

        let guard = locks.try_lock(NAME, LONG).await.unwrap();
        assert_eq!(app.lock("get"), "false", "{printed}");
        assert_eq!(app.lock("release"), "false");
        drop(guard);
        eventually("Laravel gets the lock", || app.lock("get") == "true");
        assert_eq!(app.lock("release"), "true");
    }
}

#[test]
#[ignore = "needs redis-server and php-laravel-framework"]
fn the_script_says_when_the_apps_locks_are_not_in_redis() {
    let mut settings = settings(&Redis::start(), "", "");
    settings["cache"]["default"] = json!("array");
    let output = App::create(&settings).php("sekali-locks.php").output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("does not use Redis"));
}
