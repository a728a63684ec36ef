//! Answers that are as large as a caller can make them, to callers that do not read.

use std::net::TcpStream;

use sekali::{
    http::limits::{EXPORTS, KEY_ANSWER_MEMORY_BYTES, USER_ANSWER_MEMORY_BYTES},
    store::PAGE_BYTES,
};
use serde_json::{Value, json};

use super::capped::{
    self, allow_connections, ask_and_stall, assert_survived, count_begun, has_answer,
};
use crate::{
    harness::{Client, text},
    services::eventually,
};

/// A page is cut by an estimate, which may leave it a little short.
const SMALLEST_FULL_PAGE: usize = PAGE_BYTES * 9 / 10;
const ORDERS: usize = 1_000;

/// A wallet in each of two currencies, whose orders have all the metadata that they may.
fn add_large_orders(server: &Client, user_id: &str) {
    let currency = |order| if order % 5 == 0 { "USD" } else { "IDR" };
    for currency in ["IDR", "USD"] {
        server
            .post("/topup", json!({"user_id": user_id, "currency": currency, "amount": ORDERS}))
            .ok();
    }
    let order = |number| {
        json!({"type": "checkout", "user_id": user_id, "cart_id": number, "amount": 1,
            "currency": currency(number), "metadata": {"note": "x".repeat(4_000)}})
    };
    server.batch((0..ORDERS).map(order)).ok();
}

/// Every row of a list, of which no page may be much larger than the limit.
#[track_caller]
fn rows_in_small_pages(client: &Client, path: &str) -> Vec<Value> {
    let (mut rows, mut next) = (Vec::new(), path.to_owned());
    loop {
        let answer = client.get(&next);
        assert!(answer.text.len() < PAGE_BYTES * 11 / 10, "{next}: {} bytes", answer.text.len());
        let page = answer.ok();
        let data = page["data"].as_array().unwrap();
        rows.extend(data.iter().cloned());
        match page["next_cursor"].as_str() {
            Some(cursor) if !data.is_empty() => next = format!("{path}&cursor={cursor}"),
            _ => return rows,
        }
    }
}

fn stall_all(client: &Client, path: &str, count: usize) -> Vec<TcpStream> {
    let streams: Vec<_> = (0..count).map(|_| ask_and_stall(client, path)).collect();
    eventually("every answer has begun", || streams.iter().all(has_answer));
    streams
}

#[test]
fn pages_are_cut_by_bytes_and_lose_no_row() {
    let server = capped::start(&[]);
    add_large_orders(&server, "ana");
    let carts = |path| {
        let orders = rows_in_small_pages(&server, path);
        orders.iter().map(|it| text(&it["cart_id"]).parse().unwrap()).collect::<Vec<usize>>()
    };
    let newest_first: Vec<_> = (0..ORDERS).rev().collect();
    assert_eq!(carts("/orders?limit=1000"), newest_first);
    assert_eq!(carts("/orders?limit=1000&user_id=ana"), newest_first);
    assert_eq!(carts("/orders?limit=70&user_id=ana"), newest_first);
    for (path, count) in [
        ("/transactions?limit=1000", ORDERS + 2),
        ("/wallets/ana/transactions?limit=1000", ORDERS * 4 / 5 + 1),
        ("/events?limit=1000&type=transaction.*", ORDERS + 2),
        ("/events?limit=1000&type=transaction.*&order=asc", ORDERS + 2),
    ] {
        assert_eq!(rows_in_small_pages(&server, path).len(), count, "{path}");
    }
    let lines = |path| server.get(path).text.lines().count();
    assert_eq!(lines("/export?format=jsonl"), ORDERS + 2);
    assert_eq!(lines("/export?format=jsonl&user_id=ana"), ORDERS * 4 / 5 + 1);
}

#[test]
fn a_page_of_orders_with_many_lines_is_cut_too() {
    let server = capped::start(&[]);
    server.topup("ana", 1_000_000);
    let ids: Vec<_> = (0..100).map(|number| format!("{number:x>128}")).collect();
    for id in &ids {
        server.add_product(id, 1, 1_000);
    }
    let items: Vec<_> = ids.iter().map(|id| json!({"product_id": id, "quantity": 1})).collect();
    let order =
        |cart| json!({"type": "checkout", "user_id": "ana", "cart_id": cart, "items": items});
    server.batch((0..200).map(order)).ok();
    assert_eq!(rows_in_small_pages(&server.as_user("ana"), "/orders?limit=1000").len(), 200);
}

#[test]
fn unread_pages_share_a_memory_that_tokens_cannot_take_from_keys() {
    const PAGE: &str = "/orders?limit=250";
    allow_connections(500);
    let server = capped::start(&[]);
    add_large_orders(&server, "ana");
    add_large_orders(&server, "budi");

    let of_token = stall_all(&server.as_user("ana"), PAGE, 30);
    let held = count_begun(&of_token, 200);
    assert!((1..=USER_ANSWER_MEMORY_BYTES / SMALLEST_FULL_PAGE).contains(&held), "{held}");
    assert_eq!(count_begun(&of_token, 503), of_token.len() - held);
    server.as_user("budi").get(PAGE).ok();
    server.get(PAGE).ok();

    let of_key = stall_all(&server, PAGE, 300);
    let held = count_begun(&of_key, 200);
    assert!((1..=KEY_ANSWER_MEMORY_BYTES / SMALLEST_FULL_PAGE).contains(&held), "{held}");
    server.get(PAGE).problem(503, "overloaded");
    server.topup("ana", 1);
    drop(of_key);
    eventually("the memory is free again", || server.get(PAGE).status == 200);
    assert_survived(&server, "330 unread pages");
}

#[test]
fn unread_exports_are_few() {
    let server = capped::start(&[]);
    add_large_orders(&server, "ana");
    let exports = stall_all(&server, "/export", 200);
    assert_eq!((count_begun(&exports, 200), count_begun(&exports, 503)), (EXPORTS, 200 - EXPORTS));
    server.topup("ana", 1);
    server.get("/orders?limit=1000").ok();
    drop(exports);
    eventually("an export can begin", || server.get("/export").status == 200);
    assert_survived(&server, "200 unread exports");
}
