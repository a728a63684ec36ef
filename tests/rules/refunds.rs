use sekali::ledger::operations::{
    AdjustStock, Checkout, EditProduct, Refund, Topup, Transfer, Withdraw,
};
use serde_json::{Value, json};

use crate::{
    harness::{Has, Ledger, MAX, Reply, ayu, with},
    shop::{cart, items, shop},
};

fn refund(ledger: &Ledger, id: &Value, body: Value) -> Reply {
    ledger.run::<Refund>(with(body, "transaction_id", id))
}

/// Three teas at 30 and two cakes at 70.
fn order(ledger: &Ledger) -> Value {
    ledger.run::<Checkout>(cart(&[("tea", 3), ("cake", 2)])).field("transaction_id")
}

fn returning(lines: &[(&str, i64)]) -> Value {
    json!({"restock": true, "items": items(lines)})
}

#[test]
fn refunds_add_up_to_the_payment_and_no_more() {
    let ledger = Ledger::with_cash(100);
    let payment = ledger.charge(50);
    let first = refund(&ledger, &payment, json!({"amount": 20, "reference": "R"}));
    first.has(json!({"original_transaction_id": payment, "refunded_total": 20, "new_balance": 70}));
    ledger.transaction(&first.field("transaction_id")).has(json!({
        "type": "refund", "from_account": "revenue", "original_transaction_id": payment,
        "reference": "R",
    }));
    refund(&ledger, &payment, json!({"amount": 31}))
        .is_refused(409, "refund_exceeds_original")
        .has(json!({"refundable": 30}));
    refund(&ledger, &payment, json!({})).has(json!({"amount": 30, "refunded_total": 50}));
    refund(&ledger, &payment, json!({})).is_refused(409, "refund_exceeds_original");
}

#[test]
fn a_refund_must_name_a_payment_and_its_currency() {
    let ledger = Ledger::with_cash(100);
    let payment = ledger.charge(50);
    refund(&ledger, &json!("txn_00000000000000ff"), json!({}))
        .is_refused(404, "transaction_not_found");
    refund(&ledger, &payment, json!({"currency": "USD"})).is_refused(409, "currency_mismatch");
    refund(&ledger, &payment, json!({"amount": 0})).is_invalid("amount");
    let made = refund(&ledger, &payment, json!({})).field("transaction_id");
    refund(&ledger, &made, json!({})).is_refused(409, "not_refundable");
}

#[test]
fn a_top_up_goes_back_to_its_source_if_the_cash_is_still_there() {
    let ledger = Ledger::new();
    let body = json!({"user_id": "ayu", "amount": 100, "source": "cash"});
    let top_up = ledger.run::<Topup>(body).field("transaction_id");
    ledger.charge(30);
    refund(&ledger, &top_up, json!({"amount": 71})).is_refused(402, "insufficient_funds");
    let reply = refund(&ledger, &top_up, json!({"amount": 70}));
    reply.has(json!({"user_id": "ayu", "new_balance": 0}));
    ledger
        .transaction(&reply.field("transaction_id"))
        .has(json!({"to_account": "funding", "source": "cash"}));
}

#[test]
fn a_payout_that_came_back_is_refunded() {
    let ledger = Ledger::with_cash(100);
    let payout = ledger.run::<Withdraw>(ayu(60)).field("transaction_id");
    refund(&ledger, &payout, json!({})).has(json!({"new_balance": 100}));
}

#[test]
fn only_force_passes_a_freeze_or_a_maximum() {
    let ledger = Ledger::with_cash(100);
    ledger.top_up("budi", 1);
    let body = json!({"from_user_id": "ayu", "to_user_id": "budi", "amount": 30});
    let transfer = ledger.run::<Transfer>(body).field("transaction_id");
    for (user, controls, code) in [
        ("ayu", json!({"max_balance": 75}), "balance_limit_exceeded"),
        ("ayu", json!({"max_balance": null, "frozen": true}), "wallet_frozen"),
        ("budi", json!({"frozen": true}), "wallet_frozen"),
    ] {
        ledger.control("ayu", json!({"frozen": false}));
        ledger.control(user, controls);
        refund(&ledger, &transfer, json!({"amount": 10})).is_refused(409, code);
        refund(&ledger, &transfer, json!({"amount": 10, "force": true})).succeeds();
    }
    ledger.wallet("ayu").has(json!({"balance": 100}));
    ledger.events("wallet.indebted").has(json!([]));
}

#[test]
fn force_puts_whoever_has_spent_the_money_in_debt() {
    let ledger = Ledger::new();
    let top_up = ledger.top_up("ayu", 100);
    ledger.charge(30);
    let forced = refund(&ledger, &top_up, json!({"force": true})).field("transaction_id");
    ledger.wallet("ayu").has(json!({"balance": -30, "debt": 30}));
    ledger.events("wallet.indebted").has(json!([{"debt": 30, "transaction_id": forced}]));
}

#[test]
fn not_even_force_takes_a_balance_past_the_largest_amount() {
    let ledger = Ledger::new();
    let [first, second] = [(); 2].map(|()| (ledger.top_up("ayu", MAX), ledger.charge(MAX)));
    let force = |id: &Value| refund(&ledger, id, json!({"force": true}));
    force(&first.0).has(json!({"new_balance": -MAX}));
    force(&second.0).is_refused(409, "balance_limit_exceeded");

    force(&first.1).succeeds();
    ledger.top_up("ayu", 1);
    force(&second.1).is_refused(409, "balance_limit_exceeded");
}

#[test]
fn returned_items_are_refunded_at_the_price_that_was_paid() {
    let ledger = shop();
    let order = order(&ledger);
    ledger.run::<EditProduct>(json!({"product_id": "tea", "price": 1})).succeeds();
    refund(&ledger, &order, returning(&[("tea", 2), ("cake", 1)])).has(json!({"amount": 130}));
    ledger.product("tea").has(json!({"stock": 9}));
    for (product, quantity, still_out) in [("tea", 2, 1), ("jam", 1, 0)] {
        refund(&ledger, &order, returning(&[(product, quantity)]))
            .is_refused(409, "restock_exceeds_order")
            .has(json!({"product_id": product, "quantity": still_out}));
    }
    refund(&ledger, &order, json!({"restock": true})).has(json!({"amount": 100}));
    ledger.product("tea").has(json!({"stock": 10}));
    ledger.product("cake").has(json!({"stock": 5}));
    refund(&ledger, &order, json!({"restock": true})).is_refused(409, "refund_exceeds_original");
}

#[test]
fn goods_can_come_back_after_the_money_even_to_a_frozen_wallet() {
    let ledger = shop();
    let order = order(&ledger);
    refund(&ledger, &order, json!({})).has(json!({"amount": 230}));
    ledger.product("tea").has(json!({"stock": 7}));
    ledger.control("ayu", json!({"frozen": true}));
    refund(&ledger, &order, returning(&[("tea", 1)])).has(json!({"amount": 0}));
    refund(&ledger, &order, json!({"restock": true, "amount": 0})).succeeds();
    ledger.product("tea").has(json!({"stock": 10}));
}

#[test]
fn only_an_order_is_restocked_and_only_when_asked() {
    let ledger = shop();
    refund(&ledger, &ledger.charge(5), json!({"restock": true})).is_invalid("restock");
    refund(&ledger, &order(&ledger), json!({"items": items(&[("tea", 1)])})).is_invalid("items");
}

#[test]
fn a_return_cannot_take_stock_past_the_largest_amount() {
    let ledger = shop();
    let order = order(&ledger);
    ledger.run::<AdjustStock>(json!({"product_id": "tea", "delta": MAX - 9})).succeeds();
    refund(&ledger, &order, returning(&[("tea", 3)])).is_refused(409, "stock_limit_exceeded");
    refund(&ledger, &order, returning(&[("tea", 2)])).succeeds();
}
