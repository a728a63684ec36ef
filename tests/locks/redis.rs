//! Redis's settings, and what happens when it fails.

use std::process::Command;

use futures_util::FutureExt;
use sekali::locks::Locks;

use crate::services::{Certificate, eventually, free_port, output_of, redis::Redis};
use crate::{LONG, connect, is_held, wait_for_redis};

#[test]
fn a_bad_url_is_refused_without_repeating_its_password() {
    for url in [
        "http://:hunter2@localhost",
        "redis://:hunter2@localhost/first",
        "redis://:hunter2@localhost:x",
    ] {
        let error = Locks::redis(url, "").err().expect(url);
        assert!(error.to_string().contains("must look like"));
        assert!(!format!("{error} {error:?}").contains("hunter2"));
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn password_database_and_prefix_are_used_from_the_first_lock() {
    let redis = Redis::start_with(&["--requirepass", "p@ss"]);
    let locks =
        Locks::redis(&format!("redis://:p%40ss@127.0.0.1:{}/3", redis.port), "shop:").unwrap();
    let _guard = locks.try_lock("cart", LONG).await.unwrap();
    assert_eq!(redis.cli(&["-a", "p@ss", "-n", "3", "KEYS", "*"]), "shop:cart");
    assert_eq!(redis.cli(&["-a", "p@ss", "-n", "0", "KEYS", "*"]), "");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn it_starts_without_redis_and_connects_later() {
    let mut redis = Redis::start();
    redis.kill();
    let locks = Locks::redis(&redis.url(), "").unwrap();
    let _guard = locks.try_lock("cart", LONG).await.unwrap();
    assert!(is_held(&locks, "cart").await);
    assert_eq!(locks.redis_is_up(), Some(false));
    redis.restart();
    wait_for_redis(&locks, true);
    let _shared = locks.try_lock("other", LONG).await.unwrap();
    assert_eq!(redis.cli(&["EXISTS", "other"]), "1");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_flush_a_kill_and_a_restart_lose_no_lock_of_this_process() {
    let mut redis = Redis::start();
    let locks = connect(&redis.url(), "");
    locks.try_lock("cart", LONG).await.unwrap().keep();
    redis.cli(&["FLUSHALL"]);
    redis.cli(&["SCRIPT", "FLUSH"]);
    assert!(is_held(&locks, "cart").await);
    redis.kill();
    wait_for_redis(&locks, false);
    assert!(is_held(&locks, "cart").await);
    assert!(!is_held(&locks, "other").await);
    redis.restart();
    wait_for_redis(&locks, true);
    assert!(is_held(&locks, "cart").await);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_set_that_timed_out_is_no_duplicate_and_is_released_later() {
    let redis = Redis::start();
    let locks = connect(&redis.url(), "");
    let before = locks.try_lock("before", LONG).await.unwrap();
    redis.freeze();
    let during = locks.try_lock("during", LONG).await.unwrap();
    wait_for_redis(&locks, false);
    assert!(
        locks.try_lock("next", LONG).now_or_never().expect("no wait once Redis is down").is_ok()
    );
    drop((before, during));
    redis.thaw();
    wait_for_redis(&locks, true);
    assert!(!is_held(&locks, "before").await);
    assert!(!is_held(&locks, "during").await);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_caller_dropped_in_mid_wait_leaves_no_lock() {
    let redis = Redis::start();
    let locks = connect(&redis.url(), "");
    redis.freeze();
    assert!(locks.try_lock("cart", LONG).now_or_never().is_none());
    redis.thaw();
    assert!(!is_held(&locks, "cart").await);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_server_that_refuses_writes_counts_as_down() {
    let (redis, primary) = (Redis::start(), Redis::start());
    let locks = connect(&redis.url(), "");
    let primary_port = primary.port.to_string();
    for (refuse, accept) in [
        (&["REPLICAOF", "127.0.0.1", &primary_port][..], &["REPLICAOF", "NO", "ONE"][..]),
        (&["CONFIG", "SET", "maxmemory", "1"], &["CONFIG", "SET", "maxmemory", "0"]),
    ] {
        redis.cli(refuse);
        wait_for_redis(&locks, false);
        assert!(!is_held(&locks, "cart").await);
        redis.cli(accept);
        wait_for_redis(&locks, true);
    }
}

/// Runs [`client`] in a process of its own, since it needs its own environment.
fn client_log(url: &str, environment: &[(&str, &str)]) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([
        "--exact",
        "redis::tls_and_the_password_variable",
        "--include-ignored",
        "--nocapture",
    ]);
    output_of(command.env("CLIENT_OF", url).envs(environment.iter().copied()))
}

fn client(url: &str) {
    let log = tempfile::NamedTempFile::new().unwrap();
    tracing_subscriber::fmt().with_writer(log.reopen().unwrap()).init();
    let _locks = Locks::redis(url, "").unwrap();
    let read = || std::fs::read_to_string(&log).unwrap();
    eventually("the state is logged", || read().contains("Redis is"));
    println!("{}", read());
}

#[test]
#[ignore = "needs redis-server and openssl"]
fn tls_and_the_password_variable() {
    if let Ok(url) = std::env::var("CLIENT_OF") {
        return client(&url);
    }
    let folder = tempfile::tempdir().unwrap();
    let files = Certificate::create(folder.path());
    let [authority, certificate, key] =
        [&files.authority, &files.certificate, &files.key].map(|p| p.to_str().unwrap());
    let port = free_port().to_string();
    let tls = [
        "--tls-port",
        &port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ];
    let _redis = Redis::start_with(&[&tls[..], &["--requirepass", "hunter2"]].concat());
    let (trust, password) = (("SSL_CERT_FILE", authority), ("SEKALI_REDIS_PASSWORD", "hunter2"));
    for (host, environment, expected) in [
        ("localhost", &[trust, password][..], "Redis is up"),
        ("localhost", &[trust, ("SEKALI_REDIS_PASSWORD", "hunter2-wrong")], "WRONGPASS"),
        ("localhost", &[password], "invalid peer certificate"),
        ("127.0.0.1", &[trust, password], "not valid for name"),
    ] {
        let log = client_log(&format!("rediss://{host}:{port}"), environment);
        assert!(log.contains(expected) && !log.contains("hunter2"), "{log}");
    }
}
