//! Top-ups, charges, withdrawals, transfers and opening balances.

use sekali::ledger::{
    Author, SignedAmount,
    operations::{Charge, DeclareCurrency, OpeningBalance, Topup, Transfer, Withdraw},
};
use serde_json::{Value, json};

use crate::harness::{Has, Ledger, MAX, Reply, ayu, keyed, parse, submission, unkeyed, with};

fn to_budi(amount: i64) -> Value {
    json!({"from_user_id": "ayu", "to_user_id": "budi", "amount": amount})
}

fn opening(user: &str, balance: i64) -> OpeningBalance {
    OpeningBalance {
        user_id: user.parse().unwrap(),
        balance: SignedAmount::new(balance).unwrap(),
        currency: None,
        reference: None,
    }
}

#[test]
fn a_top_up_opens_the_wallet_and_is_journalled_with_its_author() {
    let ledger = Ledger::new();
    let body = json!({"user_id": "ayu", "amount": 70, "reference": "R", "metadata": {"a": 1}});
    let mut sent = submission(vec![keyed::<Topup>("pay-1", body)]);
    sent.author = Author { actor: Some("staff-7".parse().unwrap()), ..Author::system("key_1") };
    let reply = Reply(ledger.engine.submit(sent).wait().unwrap().single());

    assert_eq!(reply.0.status, 200);
    reply.has(json!({
        "status": "success", "user_id": "ayu", "currency": "IDR", "amount": 70, "new_balance": 70,
        "processed_at": ledger.time_in(0),
    }));
    ledger.transaction(&reply.field("transaction_id")).has(json!({
        "type": "topup", "amount": 70, "reference": "R", "metadata": {"a": 1},
        "from_account": "funding", "from_balance_after": null,
        "to_account": "wallets", "to_balance_after": 70,
        "key_id": "key_1", "actor": "staff-7", "idempotency_key": "pay-1",
    }));
}

#[test]
fn a_source_that_is_sent_beats_the_usual_one() {
    let ledger = Ledger::new();
    for (sent, recorded) in [(None, "import"), (Some("cash"), "cash")] {
        let usual_source = Some("import".parse().unwrap());
        let reply = ledger.perform(Topup { usual_source, ..parse(with(ayu(5), "source", sent)) });
        ledger.transaction(&reply.field("transaction_id")).has(json!({"source": recorded}));
    }
}

#[test]
fn a_charge_may_take_the_last_unit_and_no_more() {
    let ledger = Ledger::with_cash(100);
    ledger
        .run::<Charge>(ayu(101))
        .is_refused(402, "insufficient_funds")
        .has(json!({"available": 100, "amount": 101, "currency": "IDR"}));
    ledger.charge(30);
    let last = ledger.charge(70);
    ledger.transaction(&last).has(json!({"to_account": "revenue", "from_balance_after": 0}));
}

#[test]
fn a_withdrawal_goes_to_payouts() {
    let ledger = Ledger::with_cash(100);
    ledger.run::<Withdraw>(ayu(101)).is_refused(402, "insufficient_funds");
    let id = ledger.run::<Withdraw>(ayu(100)).field("transaction_id");
    ledger.transaction(&id).has(json!({"to_account": "payouts", "from_balance_after": 0}));
}

#[test]
fn a_transfer_needs_two_wallets_and_moves_the_amount_between_them() {
    let ledger = Ledger::with_cash(100);
    ledger.run::<Transfer>(with(to_budi(1), "to_user_id", "ayu")).is_invalid("to_user_id");
    ledger
        .run::<Transfer>(to_budi(1))
        .is_refused(404, "wallet_not_found")
        .has(json!({"user_id": "budi"}));

    ledger.top_up("budi", 5);
    ledger.run::<Transfer>(to_budi(101)).is_refused(402, "insufficient_funds");
    ledger
        .run::<Transfer>(to_budi(30))
        .has(json!({"from_user_id": "ayu", "to_user_id": "budi", "new_balance": 70}));
    ledger.wallet("budi").has(json!({"balance": 35}));
}

#[test]
fn only_a_top_up_opens_a_wallet() {
    let ledger = Ledger::new();
    ledger.run::<Charge>(ayu(1)).is_refused(404, "wallet_not_found");
    ledger.run::<Withdraw>(ayu(1)).is_refused(404, "wallet_not_found");
    assert_eq!(ledger.wallet("ayu"), Value::Null);
}

#[test]
fn a_balance_stops_at_the_largest_amount() {
    let ledger = Ledger::with_cash(MAX - 2);
    ledger.run::<Topup>(ayu(3)).is_refused(409, "balance_limit_exceeded");
    ledger.run::<Topup>(ayu(2)).has(json!({"new_balance": MAX}));
}

#[test]
fn each_operation_of_a_batch_sees_those_before_it() {
    let ledger = Ledger::new();
    let charge = || unkeyed::<Charge>(ayu(6));
    assert_eq!(
        ledger.together(vec![charge(), unkeyed::<Topup>(ayu(10)), charge(), charge()]),
        ["wallet_not_found", "success", "success", "insufficient_funds"]
    );
}

#[test]
fn each_currency_has_a_wallet_of_its_own() {
    let ledger = Ledger::with_cash(100);
    let dollars = |amount| with(ayu(amount), "currency", "usd");
    ledger.run::<Topup>(dollars(7)).has(json!({"currency": "USD", "new_balance": 7}));
    ledger.run::<Charge>(dollars(8)).is_refused(402, "insufficient_funds");
    ledger.wallet("ayu").has(json!({"balance": 100}));
    json!(ledger.read(|db| db.currencies()))
        .has(json!([{"code": "IDR", "decimals": 0}, {"code": "USD", "decimals": 2}]));
}

#[test]
fn a_currency_outside_the_standard_must_be_declared_and_keeps_its_decimals() {
    let ledger = Ledger::new();
    let declare = |code, decimals: i64| {
        ledger.run::<DeclareCurrency>(json!({"code": code, "decimals": decimals}))
    };
    let coins = with(ayu(5), "currency", "COIN");
    ledger.run::<Topup>(coins.clone()).is_invalid("currency");
    assert_eq!(declare("COIN", 3).0.status, 201);
    assert_eq!(declare("COIN", 3).0.status, 200);
    declare("COIN", 2).is_refused(409, "currency_exists").has(json!({"decimals": 3}));
    declare("USD", 0).is_refused(409, "currency_exists").has(json!({"decimals": 2}));
    ledger.run::<Topup>(coins).succeeds();
}

#[test]
fn an_opening_balance_may_be_money_or_nothing_or_a_debt() {
    let ledger = Ledger::new();
    ledger.perform(opening("ayu", 40)).has(json!({"amount": 40, "new_balance": 40}));
    ledger.perform(opening("budi", 0)).has(json!({"user_id": "budi", "balance": 0}));
    ledger.perform(opening("citra", -30)).has(json!({"amount": 30, "new_balance": -30}));
    ledger.wallet("citra").has(json!({"balance": -30, "debt": 30, "available": 0}));
    ledger.events("transaction.opening").has(json!([{"amount": 40}, {"amount": 30}]));
}

#[test]
fn an_opening_balance_passes_the_controls_but_not_the_largest_amount() {
    let ledger = Ledger::new();
    ledger.control("ayu", json!({"frozen": true, "max_balance": 1}));
    ledger.perform(opening("ayu", MAX)).succeeds();
    ledger.perform(opening("ayu", 1)).is_refused(409, "balance_limit_exceeded");

    ledger.perform(opening("budi", 2 - MAX)).succeeds();
    ledger.perform(opening("budi", -3)).is_refused(409, "balance_limit_exceeded");
    ledger.perform(opening("budi", -2)).has(json!({"new_balance": -MAX}));
}

#[test]
fn a_top_up_that_may_open_no_wallet_is_another_request_and_opens_none() {
    let ledger = Ledger::new();
    ledger
        .run_as::<Topup>("k", with(ayu(1), "open_wallet", false))
        .is_refused(404, "wallet_not_found");
    ledger.run_as::<Topup>("k", ayu(1)).is_refused(422, "idempotency_key_reused");
}
