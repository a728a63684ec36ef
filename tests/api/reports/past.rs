//! Makes a history in the past, with an engine whose clock the test steps, on either store.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::SeqCst},
};

use sekali::{
    engine::{DEFAULT_STOCK_DROP_ALERT, Engine, Request, Submission},
    ledger::{
        Author, Operation, Timestamp,
        operations::{Charge, OpenWallet, Precondition, Refund, Topup, Transfer, Withdraw},
    },
    store,
    workers::totalling::Totaller,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::harness::Database;

pub const HOUR: i64 = 3_600_000;

pub struct Past {
    pub database: Database,
    pub engine: Engine,
    clock: Arc<AtomicI64>,
}

pub fn operation<T: DeserializeOwned + Into<Operation>>(body: Value) -> Operation {
    serde_json::from_str::<T>(&body.to_string()).unwrap().into()
}

fn catch_up(engine: &Engine) {
    let mut totaller = Totaller::default();
    while totaller.run_once(engine).unwrap() {}
}

/// Does what a server does soon after its start.
pub fn total_all(database: &Database) {
    let store = store::open(&database.location, store::Options::default()).unwrap();
    let engine = Engine::start(store, DEFAULT_STOCK_DROP_ALERT).unwrap();
    catch_up(&engine);
    engine.stop();
}

impl Past {
    pub fn new(zone: &str, start: &str) -> Self {
        let database = Database::fresh();
        let clock = Arc::new(AtomicI64::new(start.parse::<Timestamp>().unwrap().0));
        let time = clock.clone();
        let read_clock: store::Clock = Arc::new(move || Timestamp(time.load(SeqCst)));
        let options = store::Options { create: true, clock: Some(read_clock), currency: None };
        let store = store::open(&database.location, options).unwrap();
        let engine = Engine::start(store, DEFAULT_STOCK_DROP_ALERT).unwrap();
        let past = Self { database, engine, clock };
        past.set_zone(zone);
        past
    }

    pub fn set_zone(&self, zone: &str) {
        let zone = zone.parse().unwrap();
        self.engine.chore(move |db| db.keep_timezone(Some(zone))).wait().unwrap();
    }

    pub fn now(&self) -> Timestamp {
        Timestamp(self.clock.load(SeqCst))
    }

    pub fn pass(&self, millis: i64) {
        self.clock.fetch_add(millis, SeqCst);
    }

    /// Returns how many of them succeeded.
    pub fn try_all(&self, operations: Vec<Operation>) -> usize {
        let requests = operations.into_iter().map(Request::unkeyed).collect();
        let submission = Submission::new(requests, Author::system("test"));
        let outcome = self.engine.submit(submission).wait().unwrap();
        outcome.answers.iter().filter(|answer| answer.status < 300).count()
    }

    #[track_caller]
    pub fn perform(&self, operation: Operation) {
        assert_eq!(self.try_all(vec![operation]), 1);
    }

    #[track_caller]
    pub fn topup(&self, body: Value) {
        self.perform(operation::<Topup>(body));
    }

    #[track_caller]
    pub fn charge(&self, body: Value) {
        self.perform(operation::<Charge>(body));
    }

    #[track_caller]
    pub fn control(&self, user_id: &str, controls: Value) {
        let controls = serde_json::from_str(&controls.to_string()).unwrap();
        let user_id = user_id.parse().unwrap();
        self.perform(OpenWallet { user_id, controls, precondition: Precondition::None }.into());
    }

    pub fn total(&self) {
        catch_up(&self.engine);
    }

    pub fn end(self) -> Database {
        self.engine.stop();
        self.database
    }

    /// Ten days of every sort of trade, around a stall that is busy on some of them. Parts of it get totals.
    pub fn trade(&self) {
        let mut random = fastrand::Rng::with_seed(18);
        self.control("stall", json!({"commission_bps": 250}));
        for user in ["u0", "u1", "u2"] {
            self.control(user, json!({"overdraft_limit": 40_000}));
        }
        for round in 0..60 {
            let last_id = self.database.number("SELECT coalesce(max(id), 1) FROM journal");
            let mut operations = Vec::new();
            for _ in 0..if round % 4 == 0 { 200 } else { 12 } {
                let (user, amount) = (format!("u{}", random.u8(0..8)), random.i64(1..5_000));
                let mut body = json!({"user_id": user, "amount": amount});
                let mut with = |field: &str, value: Value| {
                    body[field] = value;
                    body.clone()
                };
                operations.push(match random.u8(0..13) {
                    0 => operation::<Topup>(body),
                    1..=2 => operation::<Topup>(with("source", json!("cash"))),
                    3 => operation::<Topup>(with("currency", json!("KWD"))),
                    4..=5 => {
                        let expiry = Timestamp(self.now().0 + random.i64(1..30) * HOUR);
                        operation::<Topup>(with("expires_at", json!(expiry)))
                    }
                    6 => operation::<Withdraw>(body),
                    7 => operation::<Transfer>(
                        json!({"from_user_id": "stall", "to_user_id": user, "amount": amount}),
                    ),
                    8 => {
                        let id = format!("txn_{:016x}", (last_id - random.i64(0..12)).max(1));
                        operation::<Refund>(json!({"transaction_id": id, "force": true}))
                    }
                    _ => {
                        let payees = json!([{"user_id": "stall", "amount": amount}]);
                        operation::<Charge>(with("payees", payees))
                    }
                });
            }
            self.try_all(operations);
            if round % 9 == 8 && round < 50 {
                self.total();
            }
            self.pass(random.i64(0..8 * HOUR));
        }
    }
}
