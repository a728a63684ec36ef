//! Payments that are shared out among payees and sellers, and their refunds.

use sekali::{
    engine::Submission,
    ledger::{
        Author, Payees,
        operations::{Capture, Charge, Checkout, CreateProduct, EditProduct, Refund, Withdraw},
    },
    limits::PAYEES,
};
use serde_json::{Value, json};

use crate::{
    harness::{DAY, Has, Ledger, MAX, Reply, ayu, unkeyed, with},
    shop::{cart, items},
};

/// Ayu has 10,000. The cafe pays a commission of 10%, and the kiosk none.
pub fn market() -> Ledger {
    let ledger = Ledger::with_cash(10_000);
    ledger.control("cafe", json!({"commission_bps": 1_000}));
    ledger.control("kiosk", json!({}));
    for (id, price, seller) in
        [("tea", 35, Some("cafe")), ("pen", 200, Some("kiosk")), ("bag", 50, None)]
    {
        let product =
            json!({"id": id, "name": id, "price": price, "stock": 9, "seller_id": seller});
        ledger.run::<CreateProduct>(product).succeeds();
    }
    ledger
}

pub fn payees(parts: &[(&str, i64)]) -> Value {
    parts.iter().map(|(user, amount)| json!({"user_id": user, "amount": amount})).collect()
}

fn pay(ledger: &Ledger, amount: i64, parts: &[(&str, i64)]) -> Reply {
    ledger.run::<Charge>(with(ayu(amount), "payees", payees(parts)))
}

fn refund(ledger: &Ledger, payment: &Reply, body: Value) -> Reply {
    ledger.run::<Refund>(with(body, "transaction_id", payment.field("transaction_id")))
}

fn balances(ledger: &Ledger) -> Value {
    json!(["cafe", "kiosk"].map(|user| ledger.wallet(user)["balance"].clone()))
}

fn returning(lines: &[(&str, i64)]) -> Value {
    json!({"restock": true, "items": items(lines)})
}

#[test]
fn payees_get_cash_less_their_commission_rounded_down() {
    let ledger = market();
    ledger.gift(500, DAY);
    let body = with(ayu(500), "payees", payees(&[("cafe", 199), ("kiosk", 300)]));
    let payment = ledger.run::<Charge>(with(body, "reference", "R"));
    payment.has(json!({"shares": payees(&[("cafe", 180), ("kiosk", 300)]), "new_balance": 10_000}));
    ledger.wallet("cafe").has(json!({"withdrawable": 180}));
    let share =
        json!({"original_transaction_id": payment.field("transaction_id"), "reference": "R"});
    ledger.events("transaction.share").has(json!([share, share]));
}

#[test]
fn a_capture_and_a_priced_cart_have_payees_too() {
    let ledger = market();
    let to_cafe = payees(&[("cafe", 100)]);
    ledger.run::<Capture>(json!({"hold_id": ledger.hold(100, 60), "payees": to_cafe})).succeeds();
    ledger.run::<Checkout>(with(with(ayu(100), "cart_id", 1), "payees", &to_cafe)).succeeds();
    ledger.run::<Checkout>(with(cart(&[("bag", 1)]), "payees", to_cafe)).is_invalid("payees");
    assert_eq!(balances(&ledger), json!([180, 0]));
}

#[test]
fn one_payee_that_cannot_be_paid_refuses_the_whole_payment() {
    let ledger = market();
    pay(&ledger, 100, &[("cafe", 60), ("kiosk", 41)]).is_invalid("payees");
    pay(&ledger, 100, &[("ayu", 1)]).is_invalid("user_id");
    pay(&ledger, 100, &[("cafe", 1), ("nobody", 1)]).is_refused(404, "wallet_not_found");
    ledger.control("cafe", json!({"max_balance": 90}));
    pay(&ledger, 200, &[("cafe", 101)]).is_refused(409, "balance_limit_exceeded");
    pay(&ledger, 100, &[("cafe", 100)]).succeeds();
}

#[test]
fn payees_are_merged_and_their_order_means_nothing() {
    let read = |parts: &[(&str, i64)]| serde_json::from_value::<Payees>(payees(parts));
    let merged = read(&[("kiosk", 2), ("cafe", 1), ("kiosk", 3)]).unwrap();
    assert_eq!(json!(merged), payees(&[("cafe", 1), ("kiosk", 5)]));
    assert!(read(&[("cafe", 1); PAYEES]).is_ok());
    assert!(read(&[("cafe", 1); PAYEES + 1]).is_err());
    assert!(read(&[("cafe", MAX), ("cafe", 1)]).is_err());
}

#[test]
fn items_pay_their_own_sellers_who_must_have_a_wallet() {
    let ledger = market();
    let set_seller = |seller: Option<&str>| {
        ledger.run::<EditProduct>(json!({"product_id": "bag", "seller_id": seller}))
    };
    set_seller(Some("nobody")).is_refused(404, "wallet_not_found");
    set_seller(Some("cafe")).has(json!({"seller_id": "cafe"}));
    ledger.run::<Checkout>(cart(&[("tea", 3), ("pen", 2), ("bag", 1)])).succeeds();
    assert_eq!(balances(&ledger), json!([140, 400]));
    set_seller(None).has(json!({"seller_id": null}));
}

#[test]
fn a_refund_takes_from_everyone_in_proportion_and_in_the_end_exactly_what_each_got() {
    let ledger = market();
    let payment = pay(&ledger, 1_000, &[("cafe", 200), ("kiosk", 300)]);
    refund(&ledger, &payment, json!({"amount": 250}))
        .has(json!({"amount": 250, "shares": payees(&[("cafe", 45), ("kiosk", 75)])}));
    refund(&ledger, &payment, json!({"amount": 3})).has(json!({"shares": payees(&[("kiosk", 1)])}));
    refund(&ledger, &payment, json!({})).has(json!({"amount": 747, "new_balance": 10_000}));
    assert_eq!(balances(&ledger), json!([0, 0]));
}

#[test]
fn returned_items_cost_only_their_own_seller_and_rounding_loses_nothing() {
    let ledger = market();
    let order = ledger.run::<Checkout>(cart(&[("tea", 3), ("pen", 2), ("bag", 1)]));
    // The cafe got 95 for three teas at 35.
    for left in [64, 32, 0] {
        refund(&ledger, &order, returning(&[("tea", 1)])).has(json!({"amount": 35}));
        assert_eq!(balances(&ledger), json!([left, 400]));
    }
    refund(&ledger, &order, returning(&[("bag", 1)])).has(json!({"amount": 50}));
    assert_eq!(balances(&ledger), json!([0, 400]));
}

#[test]
fn less_than_the_items_are_worth_is_shared_among_their_sellers_and_more_among_all() {
    let ledger = market();
    let order = ledger.run::<Checkout>(cart(&[("tea", 4), ("pen", 2), ("bag", 1)]));
    refund(&ledger, &order, with(returning(&[("pen", 1), ("bag", 1)]), "amount", 100))
        .has(json!({"amount": 100, "shares": payees(&[("kiosk", 80)])}));
    refund(&ledger, &order, with(returning(&[("pen", 1)]), "amount", 345))
        .has(json!({"amount": 345, "shares": payees(&[("kiosk", 260), ("cafe", 63)])}));
}

#[test]
fn a_seller_who_has_given_back_everything_is_not_paid_for_by_another() {
    let ledger = market();
    let order = ledger.run::<Checkout>(cart(&[("tea", 4), ("pen", 1)]));
    refund(&ledger, &order, json!({"amount": 170})).succeeds();
    refund(&ledger, &order, returning(&[("pen", 1)])).has(json!({"amount": 100}));
    assert_eq!(balances(&ledger), json!([63, 0]));
}

#[test]
fn a_payee_who_has_spent_its_share_gives_it_back_only_by_force() {
    let ledger = market();
    let payment = pay(&ledger, 100, &[("kiosk", 100)]);
    ledger.run::<Withdraw>(json!({"user_id": "kiosk", "amount": 70})).succeeds();
    refund(&ledger, &payment, json!({"amount": 31}))
        .is_refused(402, "insufficient_funds")
        .has(json!({"user_id": "kiosk", "available": 30}));
    refund(&ledger, &payment, json!({"amount": 30})).succeeds();
    refund(&ledger, &payment, json!({"force": true})).succeeds();
    ledger.events("wallet.indebted").has(json!([{"user_id": "kiosk", "debt": 70}]));
}

#[test]
fn a_share_is_refunded_only_through_its_payment() {
    let ledger = market();
    let payment = pay(&ledger, 100, &[("kiosk", 100)]).field("transaction_id");
    let share = &ledger.events("transaction.share")[0]["transaction_id"];
    ledger
        .run::<Refund>(json!({"transaction_id": share}))
        .is_refused(409, "not_refundable")
        .has(json!({"original_transaction_id": payment}));
}

#[test]
fn a_payees_maximum_is_told_to_the_app_but_not_to_a_payer_who_asks_in_person() {
    let ledger = market();
    ledger.control("kiosk", json!({"max_balance": 5}));
    let refusal = |actor: &str| {
        let charge = unkeyed::<Charge>(with(ayu(9), "payees", payees(&[("kiosk", 9)])));
        let author = Author { actor: actor.parse().ok(), ..Author::system("test") };
        let outcome = ledger.engine.submit(Submission::new(vec![charge], author)).wait().unwrap();
        Reply(outcome.single()).is_refused(409, "balance_limit_exceeded").body()
    };
    assert_eq!(refusal("staff-7")["max_balance"], 5);
    assert_eq!(refusal("ayu")["max_balance"], Value::Null);
}
