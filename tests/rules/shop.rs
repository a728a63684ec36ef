//! Products, stock and orders.

use sekali::{
    ledger::operations::{
        AdjustStock, Checkout, CreateProduct, EditProduct, Items, Purchase, Topup,
    },
    limits::ORDER_LINES,
};
use serde_json::{Value, json};

use crate::harness::{DAY, Has, Ledger, MAX, ayu, parse, unkeyed, with};

/// Ayu has 1000. There are ten teas at 30, and five cakes at 70.
pub fn shop() -> Ledger {
    let ledger = Ledger::with_cash(1_000);
    ledger.stock_up("tea", 30, 10);
    ledger.stock_up("cake", 70, 5);
    ledger
}

pub fn teas(quantity: i64) -> Value {
    json!({"user_id": "ayu", "product_id": "tea", "quantity": quantity})
}

pub fn items(lines: &[(&str, i64)]) -> Value {
    lines.iter().map(|(id, quantity)| json!({"product_id": id, "quantity": quantity})).collect()
}

pub fn cart(lines: &[(&str, i64)]) -> Value {
    json!({"user_id": "ayu", "cart_id": "cart-1", "items": items(lines)})
}

fn adjust(delta: i64) -> Value {
    json!({"product_id": "tea", "delta": delta})
}

#[test]
fn a_product_is_created_once() {
    let ledger = Ledger::new();
    let tea = json!({"id": "tea", "name": "Tea", "price": 30, "stock": 10});
    let created = ledger.run::<CreateProduct>(tea.clone());
    created.has(with(tea.clone(), "currency", "IDR")).has(json!({"active": true}));
    assert_eq!((created.0.status, created.0.gist().version), (201, Some(1)));
    ledger.run::<CreateProduct>(tea.clone()).is_refused(409, "product_exists");
    ledger.run::<CreateProduct>(with(tea, "id", "tea ")).is_invalid("id");
}

#[test]
fn an_edit_changes_only_what_it_names_and_only_the_version_that_was_read() {
    let ledger = shop();
    let edit = |version, body: Value| {
        let edit: EditProduct = parse(with(body, "product_id", "tea"));
        ledger.perform(EditProduct { if_version: version, ..edit })
    };
    edit(None, json!({"price": 35})).has(json!({"name": "tea", "price": 35, "version": 2}));
    edit(Some(1), json!({"name": "Tea"})).is_refused(412, "version_mismatch");
    ledger.run::<Purchase>(teas(1)).succeeds();
    edit(Some(2), json!({"name": "Tea", "active": false}))
        .has(json!({"name": "Tea", "price": 35, "active": false, "stock": 9, "version": 3}));
    ledger.run::<Purchase>(teas(1)).is_refused(409, "product_inactive");
}

#[test]
fn stock_stays_between_none_and_the_largest_amount() {
    let ledger = shop();
    ledger.run::<AdjustStock>(adjust(0)).is_invalid("delta");
    ledger.run::<AdjustStock>(adjust(-11)).is_refused(409, "out_of_stock");
    ledger.run::<AdjustStock>(adjust(MAX - 9)).is_refused(409, "stock_limit_exceeded");
    ledger.run::<AdjustStock>(adjust(MAX - 10)).has(json!({"stock": MAX}));
    ledger.run::<AdjustStock>(adjust(-MAX)).has(json!({"delta": -MAX, "stock": 0}));
}

#[test]
fn a_drop_of_more_than_a_hundred_units_is_an_anomaly() {
    let ledger = shop();
    for delta in [500, -100, -101] {
        ledger.run::<AdjustStock>(adjust(delta)).succeeds();
    }
    ledger.events("anomaly.stock_drop").has(json!([
        {"product_id": "tea", "before": 410, "after": 309, "key_id": "test", "address": null},
    ]));
}

#[test]
fn a_purchase_pays_the_listed_price_and_may_take_the_last_unit() {
    let ledger = shop();
    ledger.gift(5, DAY);
    ledger.run::<Purchase>(teas(11)).is_refused(409, "out_of_stock").has(json!({"stock": 10}));
    let one = ledger.run::<Purchase>(json!({"user_id": "ayu", "product_id": "tea"}));
    ledger
        .transaction(&one.field("transaction_id"))
        .has(json!({"amount": 30, "promotional_amount": 5, "order_id": one.field("order_id")}));
    ledger.run::<Purchase>(teas(9)).has(json!({"amount": 270, "new_balance": 705}));
    ledger.product("tea").has(json!({"stock": 0}));
}

#[test]
fn a_cart_is_ordered_whole_or_not_at_all_and_only_once() {
    let ledger = shop();
    ledger.run::<Checkout>(cart(&[("cake", 1), ("tea", 11)])).is_refused(409, "out_of_stock");
    ledger.run::<Checkout>(cart(&[("cake", 1), ("jam", 1)])).is_refused(404, "product_not_found");
    let order = ledger.run::<Checkout>(cart(&[("tea", 3), ("cake", 2)])).field("order_id");
    ledger.product("cake").has(json!({"stock": 3}));
    ledger.events("order.created").has(json!([{
        "order_id": order, "cart_id": "cart-1", "amount": 230,
        "items": [{"product_id": "cake", "quantity": 2}, {"product_id": "tea", "price": 30}],
    }]));
    ledger
        .run::<Checkout>(cart(&[("tea", 1)]))
        .is_refused(409, "cart_already_ordered")
        .has(json!({"order_id": order}));
}

#[test]
fn a_cart_is_ordered_once_within_a_batch_too() {
    let ledger = shop();
    let order = unkeyed::<Checkout>(with(ayu(10), "cart_id", "cart-1"));
    assert_eq!(ledger.together(vec![order; 2]), ["success", "cart_already_ordered"]);
    ledger.wallet("ayu").has(json!({"balance": 990}));
}

#[test]
fn a_checkout_has_either_an_amount_or_items() {
    let ledger = shop();
    ledger.run::<Checkout>(with(cart(&[("tea", 1)]), "amount", 30)).is_invalid("amount");
    ledger.run::<Checkout>(json!({"user_id": "ayu", "cart_id": "cart-1"})).is_invalid("amount");
}

#[test]
fn a_total_other_than_the_one_expected_is_refused() {
    let ledger = shop();
    for expected in [59, 61] {
        ledger
            .run::<Purchase>(with(teas(2), "expected_amount", expected))
            .is_refused(409, "price_changed")
            .has(json!({"amount": 60, "expected_amount": expected}));
    }
    ledger.run::<Checkout>(with(cart(&[("tea", 2)]), "expected_amount", 60)).succeeds();
}

#[test]
fn a_total_may_be_the_largest_amount_and_no_more() {
    let ledger = Ledger::with_cash(MAX);
    ledger.stock_up("gold", MAX, MAX);
    ledger.stock_up("pin", 1, 1);
    ledger.run::<Checkout>(cart(&[("gold", MAX)])).is_refused(409, "total_too_large");
    ledger.run::<Checkout>(cart(&[("gold", 1), ("pin", 1)])).is_refused(409, "total_too_large");
    ledger.run::<Checkout>(cart(&[("gold", 1)])).has(json!({"new_balance": 0}));
    ledger.run::<Checkout>(with(cart(&[("pin", 1)]), "cart_id", 2)).has(json!({"status": 402}));
}

#[test]
fn a_buyer_pays_in_the_currency_of_the_product() {
    let ledger = shop();
    let app = json!({"id": "app", "name": "App", "price": 3, "stock": 9, "currency": "USD"});
    ledger.run::<CreateProduct>(app).succeeds();
    ledger.run::<Checkout>(cart(&[("app", 1)])).is_refused(404, "wallet_not_found");
    ledger.run::<Topup>(with(ayu(10), "currency", "USD")).succeeds();
    ledger.run::<Checkout>(cart(&[("app", 1), ("tea", 1)])).is_refused(409, "currency_mismatch");
    ledger.run::<Purchase>(with(teas(1), "currency", "USD")).is_refused(409, "currency_mismatch");
    ledger.run::<Checkout>(cart(&[("app", 1)])).has(json!({"currency": "USD", "new_balance": 7}));
}

#[test]
fn a_product_can_be_bought_in_the_batch_that_creates_it() {
    let ledger = Ledger::new();
    ledger.run::<Topup>(with(ayu(10), "currency", "USD")).succeeds();
    let tea = json!({"id": "tea", "name": "Tea", "price": 3, "stock": 9, "currency": "USD"});
    let batch = vec![unkeyed::<CreateProduct>(tea), unkeyed::<Purchase>(teas(1))];
    assert_eq!(ledger.together(batch), ["success", "success"]);
}

#[test]
fn items_are_sorted_and_merged_and_limited_in_number() {
    let read = |lines: &[(&str, i64)]| serde_json::from_value::<Items>(items(lines));
    let merged = read(&[("tea", 2), ("cake", 1), ("tea", 3)]).unwrap();
    assert_eq!(json!(merged), items(&[("cake", 1), ("tea", 5)]));
    assert!(read(&[("tea", 1); ORDER_LINES]).is_ok());
    assert!(read(&[("tea", 1); ORDER_LINES + 1]).is_err());
    assert!(read(&[]).is_err());
    assert!(read(&[("tea", MAX), ("tea", 1)]).is_err());
}
