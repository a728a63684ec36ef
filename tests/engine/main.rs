//! What needs a clock that the test steps, or workers that do not run: the engine, in process.

mod late_rows;

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use sekali::{
    engine::{Answer, Engine, Request, Submission, digest_of},
    ledger::{Author, Operation, Timestamp, operations::*},
    store::{self, Key},
    workers,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const DAY: i64 = 86_400_000;

struct Bench {
    engine: Engine,
    clock: Arc<AtomicI64>,
    _folder: tempfile::TempDir,
}

fn parse<T: DeserializeOwned>(body: Value) -> T {
    serde_json::from_str(&body.to_string()).unwrap()
}

impl Bench {
    fn new() -> Self {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(AtomicI64::new(0)));
        let time = clock.clone();
        let clock_now: store::Clock = Arc::new(move || Timestamp(time.load(Ordering::SeqCst)));
        let options = store::Options { create: true, currency: None, clock: Some(clock_now) };
        let store =
            store::open(folder.path().join("sekali.db").to_str().unwrap(), options).unwrap();
        Self { engine: Engine::start(store, 100).unwrap(), clock, _folder: folder }
    }

    fn pass(&self, millis: i64) {
        self.clock.fetch_add(millis, Ordering::SeqCst);
    }

    fn run(&self, key: &str, operation: impl Into<Operation>) -> Answer {
        let key = Key { owner: "".into(), name: key.parse().unwrap() };
        let request = Request::new(operation.into(), Some(key), self.engine.default_currency());
        self.engine
            .submit(Submission::new(vec![request], Author::system("test")))
            .wait()
            .unwrap()
            .single()
    }

    fn available(&self) -> i64 {
        let name = ("u".parse().unwrap(), self.engine.default_currency());
        let views = self
            .engine
            .store()
            .read(|db| db.wallet(&name).and_then(|it| db.wallet_views(it.into_iter().collect())));
        views.unwrap()[0].available
    }
}

fn of(amount: i64) -> Value {
    json!({"user_id": "u", "amount": amount})
}

#[test]
fn a_refusal_is_forgotten_after_a_day_and_a_success_never() {
    let bench = Bench::new();
    bench.run("first", parse::<Topup>(of(10)));
    assert_eq!(bench.run("k", parse::<Charge>(of(50))).status, 402);
    bench.run("second", parse::<Topup>(of(100)));
    bench.pass(DAY - 1);
    assert!(bench.run("k", parse::<Charge>(of(50))).replayed);
    bench.pass(1);
    assert_eq!(bench.run("k", parse::<Charge>(of(50))).outcome, "success");

    bench.pass(3_650 * DAY);
    workers::cleanup::run_once(&bench.engine).unwrap();
    assert!(
        bench.run("k", parse::<Charge>(of(50))).replayed
            && bench.run("first", parse::<Topup>(of(10))).replayed
    );
    assert_eq!(bench.available(), 60);
}

#[test]
fn expiry_takes_effect_on_time_with_no_worker() {
    let bench = Bench::new();
    bench.run("cash", parse::<Topup>(of(100)));
    bench.run("hold", parse::<PlaceHold>(json!({"user_id": "u", "amount": 100, "expires_in": 60})));
    bench.run(
        "gift",
        parse::<Topup>(json!({"user_id": "u", "amount": 7, "expires_at": "1970-01-01T00:01:00Z"})),
    );
    bench.pass(59_999);
    assert_eq!(bench.available(), 7);
    bench.pass(1);
    assert_eq!(bench.available(), 100);
    assert_eq!(bench.run("too much", parse::<Charge>(of(101))).status, 402);
    assert_eq!(bench.run("all", parse::<Charge>(of(100))).status, 200);
}

#[test]
fn a_full_backlog_postpones_a_purchase_without_using_its_key() {
    let bench = Bench::new();
    bench.run("cash", parse::<Topup>(of(100)));
    bench.run(
        "tea",
        parse::<CreateProduct>(json!({"id": "tea", "name": "Tea", "price": 1, "stock": 1})),
    );
    let queued = Purchase { queued: true, ..parse(json!({"user_id": "u", "product_id": "tea"})) };
    let accepted = bench.engine.submit_own("test", vec![queued.clone(); 10_000]).wait().unwrap();
    assert!(accepted.answers.iter().all(|answer| answer.status == 202));
    assert_eq!(bench.run("k", queued.clone()).outcome, "backlog_full");
    assert!(workers::jobs::run_once(&bench.engine).unwrap());
    assert_eq!(bench.run("k", queued).status, 202);
}

/// Stored keys are matched against these forms for ever, so none of them may change.
#[test]
fn the_meaning_of_each_operation_is_stable() {
    use sha2::{Digest, Sha256};
    let (hold, item) = ("hold_000000000000002a", json!([{"product_id": "p"}]));
    let note = r#""currency":null,"reference":null,"metadata":null"#;
    let operations: [(Operation, String); 12] = [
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
    for (mut operation, form) in operations {
        assert_eq!(
            digest_of(&mut operation, "IDR".parse().unwrap())[..],
            Sha256::digest(format!("{{{form}}}"))[..],
            "{form}"
        );
    }
}
