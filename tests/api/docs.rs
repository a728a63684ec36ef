//! Runs what the docs tell people to run.

use std::process::Command;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    harness::*,
    services::{output_of, redis::Redis},
};

pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().into())
        .collect()
}

#[test]
#[ignore = "needs curl"]
fn the_quick_start_pays_once() {
    let [start, requests] = &blocks("README.md", "sh")[..] else {
        panic!("the README has other commands")
    };
    assert_eq!(start, "cargo run --release -- serve\n");
    let database = Database::sqlite();
    let server = Server::with(&database, |command| {
        command.env_remove("SEKALI_API_KEY").env_remove("SEKALI_DB")
    });
    let key = server.greeting.split_whitespace().find(|word| word.starts_with("sk_")).unwrap();
    let shell = |script: &str| {
        output_of(Command::new("sh").args(["-ec", script]).env("KEY", key).env("no_proxy", "*"))
    };

    assert!(shell(server.greeting.lines().last().unwrap()).contains(r#""status":"success""#));
    let printed = shell(&requests.replace("localhost:8080", &server.url));
    assert_eq!(
        (
            printed.matches(r#""new_balance":50000,"#).count(),
            printed.matches(r#""balance":50000,"#).count()
        ),
        (2, 1)
    );
    assert!(database.file("sekali.db").exists());
}

#[test]
fn the_batches_in_the_docs_run() {
    let server = Server::start();
    for (user, currency) in [("ayu", "IDR"), ("ayu", "USD"), ("desk", "IDR"), ("desk", "USD")] {
        server
            .post("/topup", json!({"user_id": user, "currency": currency, "amount": 1_000_000}))
            .ok();
    }
    let batches =
        blocks("docs/wallets.md", "json").into_iter().filter(|block| block.contains("operations"));
    batches.for_each(|batch| drop(server.post("/batch", batch).ok()));
    assert_eq!(server.balance("ayu"), 1_000_000 - 160_000);
}

#[test]
#[ignore = "needs redis-server"]
fn a_lock_named_as_the_docs_say_turns_a_checkout_away() {
    let redis = Redis::start();
    let server =
        Server::on(&Database::fresh(), &["--redis", &redis.url(), "--redis-prefix", "app:"]);
    crate::services::eventually("Redis is up", || server.get("/readyz").ok()["redis"] == "up");
    server.topup("ayu", 50_000);
    let name = format!(
        "app:lock:checkout:ayu:{}",
        hex::encode(Sha256::digest(blocks("docs/locks.md", "json")[0].trim()))
    );
    let checkout = || {
        server.post_without_key(
            "/checkout",
            json!({"user_id": "ayu", "cart_id": "cart-7", "amount": 50_000}),
        )
    };

    redis.cli(&["set", &name, "someone else", "px", "600000"]);
    checkout().problem(409, "duplicate_submission");
    redis.cli(&["del", &name]);
    checkout().ok();
}
