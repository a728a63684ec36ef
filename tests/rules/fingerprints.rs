//! What makes two requests the same one.

use sekali::{
    engine::digest_of,
    ledger::{
        Operation, SignedAmount,
        operations::{
            AdjustStock, Apply, Capture, Catalog, Charge, Checkout, CreateProduct, EditProduct,
            EditWallet, NameBatch, Offered, OpeningBalance, PlaceHold, Precondition, Purchase,
            Refund, Release, SetClosed, Topup, Transfer, Withdraw, list_offered,
        },
    },
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{idr, parse, with};

fn digest(operation: impl Into<Operation>) -> [u8; 32] {
    digest_of(&mut operation.into(), idr())
}

/// Tries each offered operation that has a `currency`, and keeps their names.
struct CurrencyCheck(Vec<&'static str>);

impl Catalog for CurrencyCheck {
    fn money<T: Offered>(&mut self, name: &'static str) {
        self.batched::<T>(name);
    }

    fn batched<T: Offered>(&mut self, name: &'static str) {
        let schema = json!(T::schema());
        if schema["properties"].get("currency").is_none() {
            return;
        }
        let digest_in =
            |code: Option<&str>| digest(parse::<T>(with(example(&schema), "currency", code)));
        assert_eq!(digest_in(Some("IDR")), digest_in(None), "{name} lacks `Rule::currency`");
        assert_ne!(digest_in(Some("USD")), digest_in(None), "{name}");
        self.0.push(name);
    }
}

/// The schema's example, with the fields that a route takes from its path.
fn example(schema: &Value) -> Value {
    let mut body = schema["examples"][0].clone();
    for (field, value) in [("hold_id", "hold_000000000000002a"), ("product_id", "tea")] {
        if schema["properties"].get(field).is_some() {
            body[field] = value.into();
        }
    }
    body
}

#[test]
fn every_offered_operation_is_the_same_with_the_default_currency_spelled_out() {
    let mut check = CurrencyCheck(Vec::new());
    list_offered(&mut check);
    assert!(check.0.contains(&"topup") && check.0.contains(&"capture"), "{:?}", check.0);
}

#[test]
fn an_opening_balance_is_the_same_with_the_default_currency_spelled_out() {
    let opening = |currency| OpeningBalance {
        user_id: "ayu".parse().unwrap(),
        balance: SignedAmount::new(5).unwrap(),
        currency,
        reference: None,
    };
    assert_eq!(digest(opening(Some(idr()))), digest(opening(None)));
}

#[test]
fn closing_is_the_same_with_the_default_currency_spelled_out() {
    let (user_id, precondition) = (|| "ayu".parse().unwrap(), Precondition::None);
    let close = |currency| SetClosed { user_id: user_id(), currency, closed: true, precondition };
    assert_eq!(digest(close(Some(idr()))), digest(close(None)));
}

#[test]
fn taking_a_fingerprint_leaves_the_operation_as_it_was_sent() {
    for code in [None, Some("IDR"), Some("USD")] {
        let mut operation = parse::<Topup>(with(of(5), "currency", code)).into();
        digest_of(&mut operation, idr());
        assert_eq!(json!(operation)["topup"]["currency"], json!(code));
    }
}

fn of(amount: i64) -> Value {
    json!({"user_id": "u", "amount": amount})
}

struct Names(Vec<&'static str>);

impl Catalog for Names {
    fn money<T: Offered>(&mut self, name: &'static str) {
        self.0.push(name);
    }

    fn batched<T: Offered>(&mut self, name: &'static str) {
        self.0.push(name);
    }
}

/// Stored keys are matched against these forms for ever, so none of them may change.
#[test]
fn the_canonical_form_of_each_operation_is_stable() {
    let (hold, item) = ("hold_000000000000002a", json!([{"product_id": "p"}]));
    let note = r#""currency":null,"reference":null,"metadata":null"#;
    let (user, debt) = (|| "u".parse().unwrap(), SignedAmount::new(-5).unwrap());
    let precondition = Precondition::Version(3);
    let operations: [(Operation, String); 18] = [
        (
            parse::<Apply>(json!({"notification_id": "ntf_000000000000002a"})).into(),
            r#""apply":{"notification_id":"ntf_000000000000002a","intent_id":null,"amount":null}"#.into(),
        ),
        (
            parse::<EditProduct>(json!({"product_id": "p", "price": 2})).into(),
            r#""edit_product":{"product_id":"p","name":null,"price":2,"active":null}"#.into(),
        ),
        (
            EditWallet { user_id: user(), controls: parse(json!({"frozen": true})), precondition }.into(),
            r#""edit_wallet":{"user_id":"u","controls":{"currency":null,"frozen":true,"overdraft_limit":null,"blocked":null,"commission_bps":null},"precondition":{"Version":3}}"#.into(),
        ),
        (
            SetClosed { user_id: user(), currency: None, closed: true, precondition }.into(),
            r#""close_wallet":{"user_id":"u","currency":null,"closed":true,"precondition":{"Version":3}}"#.into(),
        ),
        (
            OpeningBalance { user_id: user(), balance: debt, currency: None, reference: None }.into(),
            r#""opening_balance":{"user_id":"u","balance":-5,"currency":null,"reference":null}"#.into(),
        ),
        (NameBatch { digest: [7; 32] }.into(), format!(r#""batch":{{"digest":{}}}"#, json!(vec![7; 32]))),
        (
            parse::<Topup>(of(5)).into(),
            format!(r#""topup":{{"user_id":"u","amount":5,"expires_at":null,{note}}}"#),
        ),
        (parse::<Charge>(of(5)).into(), format!(r#""charge":{{"user_id":"u","amount":5,{note}}}"#)),
        (
            parse::<Withdraw>(of(5)).into(),
            format!(r#""withdraw":{{"user_id":"u","amount":5,{note}}}"#),
        ),
        (
            parse::<PlaceHold>(of(5)).into(),
            format!(r#""hold":{{"user_id":"u","amount":5,"expires_in":604800,{note}}}"#),
        ),
        (
            parse::<Capture>(json!({"hold_id": hold})).into(),
            format!(r#""capture":{{"hold_id":"{hold}","amount":null,{note}}}"#),
        ),
        (
            parse::<Release>(json!({"hold_id": hold})).into(),
            format!(r#""release":{{"hold_id":"{hold}"}}"#),
        ),
        (
            parse::<Transfer>(json!({"from_user_id": 1, "to_user_id": 2, "amount": 5})).into(),
            format!(r#""transfer":{{"from_user_id":"1","to_user_id":"2","amount":5,{note}}}"#),
        ),
        (
            parse::<Refund>(json!({"transaction_id": "txn_000000000000002a"})).into(),
            format!(
                r#""refund":{{"transaction_id":"txn_000000000000002a","amount":null,"restock":false,"items":null,{note}}}"#
            ),
        ),
        (
            parse::<Purchase>(json!({"user_id": "u", "product_id": "p"})).into(),
            format!(r#""purchase":{{"product_id":"p","user_id":"u","quantity":1,{note}}}"#),
        ),
        (
            parse::<Checkout>(json!({"user_id": "u", "cart_id": "c", "items": item})).into(),
            format!(
                r#""checkout":{{"user_id":"u","cart_id":"c","amount":null,"items":[{{"product_id":"p","quantity":1}}],{note}}}"#
            ),
        ),
        (
            parse::<AdjustStock>(json!({"product_id": "p", "delta": -1})).into(),
            r#""stock":{"product_id":"p","delta":-1}"#.into(),
        ),
        (
            parse::<CreateProduct>(
                json!({"id": "p", "name": "P", "price": 1, "stock": 0, "currency": "idr"}),
            )
            .into(),
            r#""create_product":{"id":"p","name":"P","price":1,"stock":0,"currency":null}"#.into(),
        ),
    ];
    let mut offered = Names(Vec::new());
    list_offered(&mut offered);
    for name in offered.0 {
        assert!(operations.iter().any(|(it, _)| it.name() == name), "{name} has no form here");
    }
    for (mut operation, form) in operations {
        assert_eq!(
            digest_of(&mut operation, idr())[..],
            Sha256::digest(format!("{{{form}}}"))[..],
            "{form}"
        );
    }
}
