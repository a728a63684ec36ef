//! What a till's key and a support key may do with money.

use std::sync::Arc;

use sekali::{
    engine::{Request, Submission},
    ledger::{
        Author, Mandate, Operation,
        operations::{
            CancelKey, Charge, Checkout, EditWallet, Precondition, Refund, Topup, Withdraw,
        },
    },
};
use serde_json::{Value, json};

use crate::{
    harness::{Body, DAY, Ledger, Reply, ayu, keyed, newly_keyed, outcomes, parse, with},
    merchants::{market, payees},
    shop::cart,
};

fn till() -> Mandate {
    Mandate::Till("cafe".parse().unwrap())
}

fn support() -> Mandate {
    Mandate::Support(Arc::new(parse(json!({"IDR": 100}))))
}

/// The operation as the mandate completes it, or the code of its refusal.
fn admit(mandate: Mandate, operation: impl Into<Operation>) -> Result<Value, &'static str> {
    let mut operation = operation.into();
    mandate.admit(&mut operation).map_err(|refusal| refusal.code())?;
    Ok(json!(operation)[operation.name()].take())
}

fn submission(mandate: Mandate, requests: Vec<Request>) -> Submission {
    Submission::new(requests, Author { mandate, ..Author::system("key_1") })
}

fn send(ledger: &Ledger, mandate: Mandate, request: Request) -> Reply {
    Reply(ledger.engine.submit(submission(mandate, vec![request])).wait().unwrap().single())
}

fn run<T: Body>(ledger: &Ledger, mandate: Mandate, body: Value) -> Reply {
    send(ledger, mandate, newly_keyed::<T>(body))
}

fn refund(force: bool) -> Refund {
    parse(json!({"transaction_id": "key:pay", "reference": "T-1", "force": force}))
}

#[test]
fn a_till_pays_the_whole_amount_to_its_own_wallet() {
    let own = payees(&[("cafe", 50)]);
    let charge = |payees: &Value| admit(till(), parse::<Charge>(with(ayu(50), "payees", payees)));
    for sent in [&Value::Null, &own] {
        assert_eq!(charge(sent).unwrap()["payees"], own);
    }
    for other in [("cafe", 49), ("kiosk", 50)] {
        assert_eq!(charge(&payees(&[other])), Err("forbidden"));
    }
    let checkout = parse::<Checkout>(with(ayu(50), "cart_id", 1));
    assert_eq!(admit(till(), checkout).unwrap()["payees"], own);
}

#[test]
fn neither_kind_of_key_withdraws_or_forces_and_both_cancel() {
    for mandate in [till, support] {
        assert_eq!(admit(mandate(), parse::<Withdraw>(ayu(1))), Err("forbidden"));
        assert_eq!(admit(mandate(), refund(true)), Err("forbidden"));
        assert!(admit(mandate(), refund(false)).is_ok());
    }
    assert!(admit(till(), CancelKey { for_ever: true }).is_ok());
    assert!(admit(support(), CancelKey { for_ever: true }).is_ok());
    assert!(admit(Mandate::Full, refund(true)).is_ok());
}

#[test]
fn a_support_key_gives_a_reason_and_edits_only_blocks_and_freezes() {
    let top_up = |reference| admit(support(), parse::<Topup>(with(ayu(1), "reference", reference)));
    assert!(top_up(Some("T-1")).is_ok());
    assert_eq!([None, Some(" ")].map(top_up), [Err("invalid_request"), Err("invalid_request")]);

    let edit = |controls| {
        let (user_id, precondition) = ("ayu".parse().unwrap(), Precondition::None);
        admit(support(), EditWallet { user_id, controls: parse(controls), precondition })
    };
    assert!(edit(json!({"blocked": true, "frozen": true})).is_ok());
    assert_eq!(edit(json!({"blocked": true, "max_balance": null})), Err("forbidden"));
}

#[test]
fn a_till_sells_only_its_own_products_and_that_refusal_uses_up_no_key() {
    let ledger = market();
    let order = |lines| send(&ledger, till(), keyed::<Checkout>("k", cart(lines)));
    order(&[("tea", 1), ("pen", 1)]).is_refused(403, "forbidden");
    order(&[("tea", 1)]).succeeds();
}

#[test]
fn a_till_refunds_only_sales_that_were_wholly_its_own() {
    let ledger = market();
    let refund_of = |id: &Value| run::<Refund>(&ledger, till(), json!({"transaction_id": id}));
    let sale_to = |parts| {
        ledger.run::<Charge>(with(ayu(100), "payees", payees(parts))).field("transaction_id")
    };
    let own = sale_to(&[("cafe", 100)]);
    let share = &ledger.events("transaction.share")[0]["transaction_id"];
    refund_of(share).is_refused(409, "not_refundable");
    refund_of(&own).succeeds();
    refund_of(&sale_to(&[("cafe", 99)])).is_refused(403, "forbidden");
    for unknown in [sale_to(&[("kiosk", 100)]), ledger.top_up("cafe", 1)] {
        refund_of(&unknown).is_refused(404, "transaction_not_found");
    }
}

#[test]
fn a_support_key_tops_up_and_refunds_only_so_much_a_day() {
    let ledger = Ledger::with_cash(100);
    let refund = json!({"transaction_id": ledger.charge(100), "amount": 30});
    let top_up = |amount| newly_keyed::<Topup>(ayu(amount));
    let batch = vec![top_up(20), newly_keyed::<Refund>(refund), top_up(51), top_up(10)];
    assert_eq!(
        outcomes(&ledger.engine.submit(submission(support(), batch)).wait().unwrap()),
        ["success", "success", "key_limit_exceeded", "success"]
    );
    send(&ledger, support(), top_up(41)).has(json!({"limit": 100, "remaining": 40}));
    send(&ledger, support(), top_up(40)).succeeds();
    run::<Topup>(&ledger, support(), with(ayu(1), "currency", "USD"))
        .is_refused(409, "key_limit_exceeded");

    ledger.pass(DAY + DAY / 2);
    send(&ledger, support(), top_up(100)).succeeds();
}
