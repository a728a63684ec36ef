//! An engine on a new SQLite file, with no workers.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
    mpsc,
};

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use sekali::{
    engine::{DEFAULT_STOCK_DROP_ALERT, Engine, Mode, Outcome, Request, Submission},
    ledger::{
        Author, Currency, Operation, Timestamp,
        operations::{Charge, CreateProduct, OpenWallet, PlaceHold, Precondition, Topup},
    },
    store::{self, EventFilter, Key, Paging, Store, TransactionView, audit::audit},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub use crate::reply::{Has, Reply};

pub const SECOND: i64 = 1_000;
pub const DAY: i64 = 86_400 * SECOND;
pub const MAX: i64 = (1 << 53) - 1;
const START: i64 = 1_900_000_000_000;

/// The metrics are the whole process's, so a test that reads them runs alone.
static METRICS_IN_USE: RwLock<()> = RwLock::new(());

#[expect(dead_code, reason = "the guards are only held")]
enum Turn {
    Shared(RwLockReadGuard<'static, ()>),
    Alone(RwLockWriteGuard<'static, ()>),
}

/// When it is dropped, its books must pass the audit.
pub struct Ledger {
    pub engine: Engine,
    clock: Arc<AtomicI64>,
    _folder: tempfile::TempDir,
    _turn: Turn,
}

impl Ledger {
    pub fn new() -> Self {
        Self::behind(|store| store)
    }

    /// One whose engine reaches the store through a wrapper.
    pub fn behind(wrap: impl FnOnce(Arc<dyn Store>) -> Arc<dyn Store>) -> Self {
        Self::start(Turn::Shared(METRICS_IN_USE.read_recursive()), wrap)
    }

    /// The same, while no other test has an engine.
    pub fn alone_behind(wrap: impl FnOnce(Arc<dyn Store>) -> Arc<dyn Store>) -> Self {
        Self::start(Turn::Alone(METRICS_IN_USE.write()), wrap)
    }

    fn start(turn: Turn, wrap: impl FnOnce(Arc<dyn Store>) -> Arc<dyn Store>) -> Self {
        // In memory where the system offers that, so that no test waits for a sync.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let path = folder.path().join("sekali.db");
        let clock = Arc::new(AtomicI64::new(START));
        let time = clock.clone();
        let read_clock: store::Clock = Arc::new(move || Timestamp(time.load(Ordering::SeqCst)));
        let options =
            store::Options { create: true, clock: Some(read_clock), ..Default::default() };
        let store = store::open(path.to_str().unwrap(), options).unwrap();
        let engine = Engine::start(wrap(store), DEFAULT_STOCK_DROP_ALERT).unwrap();
        Self { engine, clock, _folder: folder, _turn: turn }
    }

    /// One in which `ayu` has this much cash.
    pub fn with_cash(amount: i64) -> Self {
        let ledger = Self::new();
        ledger.top_up("ayu", amount);
        ledger
    }

    pub fn pass(&self, millis: i64) {
        self.clock.fetch_add(millis, Ordering::SeqCst);
    }

    pub fn set_clock(&self, time: &str) {
        self.clock.store(time.parse::<Timestamp>().unwrap().0, Ordering::SeqCst);
    }

    pub fn set_zone(&self, zone: &str) {
        let zone = zone.parse().unwrap();
        self.engine.chore(move |db| db.keep_timezone(Some(zone))).wait().unwrap();
    }

    pub fn time_in(&self, millis: i64) -> Timestamp {
        Timestamp(self.clock.load(Ordering::SeqCst) + millis)
    }

    /// Keeps the writer busy until the result is dropped, so that all sent meanwhile waits together.
    pub fn pause(&self) -> mpsc::Sender<()> {
        let (resume, resumed) = mpsc::channel();
        let (note_pause, paused) = mpsc::channel();
        drop(self.engine.chore(move |_| {
            let _ = note_pause.send(());
            let _ = resumed.recv();
            Ok(())
        }));
        paused.recv().unwrap();
        resume
    }

    pub fn submit(&self, mode: Mode, requests: Vec<Request>) -> Outcome {
        self.engine.submit(Submission { mode, ..submission(requests) }).wait().unwrap()
    }

    /// Runs the requests in one batch, and returns the outcome of each.
    pub fn together(&self, requests: Vec<Request>) -> Vec<&'static str> {
        outcomes(&self.submit(Mode::Independent, requests))
    }

    pub fn send(&self, request: Request) -> Reply {
        Reply(self.submit(Mode::Independent, vec![request]).single())
    }

    pub fn perform(&self, operation: impl Into<Operation>) -> Reply {
        self.send(Request::unkeyed(operation.into()))
    }

    pub fn run<T: Body>(&self, body: Value) -> Reply {
        self.send(newly_keyed::<T>(body))
    }

    pub fn run_as<T: Body>(&self, key: &str, body: Value) -> Reply {
        self.send(keyed::<T>(key, body))
    }

    /// Returns the transaction's id, as the next three do the id of what they make.
    #[track_caller]
    pub fn top_up(&self, user: &str, amount: i64) -> Value {
        self.run::<Topup>(json!({"user_id": user, "amount": amount})).field("transaction_id")
    }

    /// Gives `ayu` promotional credit that lasts this long.
    #[track_caller]
    pub fn gift(&self, amount: i64, millis: i64) -> Value {
        let body = json!({"user_id": "ayu", "amount": amount, "expires_at": self.time_in(millis)});
        self.run::<Topup>(body).field("transaction_id")
    }

    #[track_caller]
    pub fn charge(&self, amount: i64) -> Value {
        self.run::<Charge>(ayu(amount)).field("transaction_id")
    }

    #[track_caller]
    pub fn hold(&self, amount: i64, seconds: i64) -> Value {
        let body = json!({"user_id": "ayu", "amount": amount, "expires_in": seconds});
        self.run::<PlaceHold>(body).field("hold_id")
    }

    #[track_caller]
    pub fn stock_up(&self, id: &str, price: i64, stock: i64) {
        let body = json!({"id": id, "name": id, "price": price, "stock": stock});
        self.run::<CreateProduct>(body).succeeds();
    }

    /// Opens the wallet if need be.
    #[track_caller]
    pub fn control(&self, user: &str, controls: Value) -> Reply {
        let reply = self.perform(open_wallet(user, controls, Precondition::None));
        reply.succeeds();
        reply
    }

    pub fn read<T>(&self, query: impl FnOnce(&mut store::Db) -> store::Result<T>) -> T {
        self.engine.store().read(query).unwrap()
    }

    /// The user's wallet in the default currency, or null.
    pub fn wallet(&self, user: &str) -> Value {
        let name = (user.parse().unwrap(), idr());
        let wallet = self.read(|db| db.wallet(&name));
        json!(self.read(|db| db.wallet_views(wallet.into_iter().collect())).first())
    }

    pub fn product(&self, id: &str) -> Value {
        json!(self.read(|db| db.product(&id.parse().unwrap())))
    }

    pub fn transaction(&self, id: &Value) -> Value {
        json!(self.read(|db| db.transaction(parse(id.clone()))).map(TransactionView::from))
    }

    /// The data of each event of one type, oldest first.
    pub fn events(&self, kind: &str) -> Value {
        let filter = EventFilter { pattern: Some(kind.parse().unwrap()), ..Default::default() };
        let paging = Paging { limit: 1_000, cursor: None };
        let horizon = self.engine.store().horizon().unwrap();
        let events = self.read(|db| db.follow_events(&filter, paging, horizon)).data;
        events.iter().map(|event| json!(event.data)).collect()
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.engine.stop();
        if !std::thread::panicking() {
            assert_eq!(audit(self.engine.store(), None).unwrap().faults, [""; 0]);
        }
    }
}

/// An operation that is read from JSON.
pub trait Body: DeserializeOwned + Into<Operation> {}

impl<T: DeserializeOwned + Into<Operation>> Body for T {}

#[track_caller]
pub fn parse<T: DeserializeOwned>(body: Value) -> T {
    serde_json::from_str(&body.to_string()).unwrap()
}

pub fn idr() -> Currency {
    "IDR".parse().unwrap()
}

/// The body of most money operations, for the user whom most tests are about.
pub fn ayu(amount: i64) -> Value {
    json!({"user_id": "ayu", "amount": amount})
}

/// The object with one more field.
pub fn with(mut body: Value, field: &str, value: impl Serialize) -> Value {
    body[field] = json!(value);
    body
}

pub fn key(name: &str) -> Key {
    Key { owner: "".into(), name: name.parse().unwrap() }
}

pub fn under(name: &str, operation: impl Into<Operation>) -> Request {
    Request::new(operation.into(), Some(key(name)), idr())
}

#[track_caller]
pub fn keyed<T: Body>(name: &str, body: Value) -> Request {
    under(name, parse::<T>(body))
}

#[track_caller]
pub fn newly_keyed<T: Body>(body: Value) -> Request {
    static NUMBER: AtomicI64 = AtomicI64::new(1);
    keyed::<T>(&format!("key-{}", NUMBER.fetch_add(1, Ordering::SeqCst)), body)
}

#[track_caller]
pub fn unkeyed<T: Body>(body: Value) -> Request {
    Request::unkeyed(parse::<T>(body).into())
}

pub fn open_wallet(user: &str, controls: Value, precondition: Precondition) -> OpenWallet {
    OpenWallet { user_id: user.parse().unwrap(), controls: parse(controls), precondition }
}

pub fn submission(requests: Vec<Request>) -> Submission {
    Submission::new(requests, Author::system("test"))
}

pub fn outcomes(outcome: &Outcome) -> Vec<&'static str> {
    outcome.answers.iter().map(|answer| answer.outcome).collect()
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}
