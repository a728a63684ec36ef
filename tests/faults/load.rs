//! Mixed requests, and a client's own record of what it was told, to hold the server to.

mod counters;
mod request;

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json, value::RawValue};

pub use self::request::{Attempt, Request};
use self::{
    counters::{Counters, STALL},
    request::Answer,
};
use crate::{
    harness::{ADMIN_KEY, Client, fresh_key, text},
    services::eventually,
};

const USERS: u32 = 12;
const PRODUCT: &str = "tea";
const PRICE: i64 = 70;

fn user(rng: &mut Rng) -> String {
    format!("u{}", rng.u32(..USERS))
}

pub fn topup(rng: &mut Rng) -> Value {
    json!({"type": "topup", "user_id": user(rng), "amount": rng.i64(1..1200)})
}

pub fn checkout(rng: &mut Rng) -> Value {
    let items = json!([{"product_id": PRODUCT, "quantity": rng.i64(1..3)}]);
    json!({"type": "checkout", "user_id": user(rng), "cart_id": fresh_key(), "items": items})
}

/// Each hold's user and amount, by its id.
type OpenHolds = BTreeMap<String, (String, i64)>;

fn held_by(user: &str, holds: &OpenHolds) -> i64 {
    holds.values().filter(|hold| hold.0 == user).map(|hold| hold.1).sum()
}

/// An operation, and its first answer.
struct Told {
    op: Value,
    secret: String,
    status: u16,
    body: Box<RawValue>,
}

fn assert_replayed(Told { op, status, body, .. }: &Told, again: &Answer) {
    let same = again.replayed && (again.status_code, again.body.get()) == (*status, body.get());
    assert!(same, "an acknowledged answer was lost: {op} got {body}, and then {again:?}");
}

#[derive(Default)]
pub struct Witness {
    told: Vec<Told>,
    /// Where each key is in `told`.
    keys: BTreeMap<String, usize>,
    replayed_through: usize,
    /// The reference of each movement that should be in the journal and has not been seen there yet.
    unseen: BTreeMap<String, String>,
    journal_cursor: Option<String>,
    queued: Vec<(Value, String)>,
    balances: BTreeMap<String, i64>,
    open_holds: OpenHolds,
    stock: i64,
    /// Each refundable transaction, and the wallets that it took from and gave to.
    payments: Vec<String>,
    sides: BTreeMap<String, [Option<String>; 2]>,
    counters: Counters,
    /// How often each code has refused an operation.
    pub refusals: BTreeMap<String, u64>,
    pub unknown: u64,
    /// Requests of unknown outcome that turned out to have been applied.
    pub unknown_but_applied: u64,
}

impl Witness {
    pub fn set_up(client: &Client) -> Self {
        let mut witness = Self { stock: 500, ..Self::default() };
        client.add_product(PRODUCT, PRICE, witness.stock);
        let users = (0..USERS).map(|user| format!("u{user}")).chain([STALL.into()]);
        let first = |user| json!({"type": "topup", "user_id": user, "amount": 2000});
        witness.settle(client, vec![Request::new(users.map(first), true).attempt(client)]);
        witness.counters = Counters::set_up(client);
        witness
    }

    /// Leaves a few wallets and a new support key so little that the next load meets their limits.
    /// The server's day must not end before [`Self::check_limits`].
    pub fn tighten_limits(&mut self, client: &Client) {
        self.counters.tighten(client, &self.open_holds);
    }

    pub fn check_limits(&self, client: &Client) {
        self.counters.check(client, &self.open_holds);
    }

    pub fn operations(&self) -> usize {
        self.told.len()
    }

    fn operation(&self, rng: &mut Rng) -> Value {
        let (payer, amount) = (rng.u32(..USERS), rng.i64(1..900));
        let (user_id, other) =
            (format!("u{payer}"), format!("u{}", (payer + rng.u32(1..USERS)) % USERS));
        let hold = self.open_holds.keys().nth(rng.usize(..=self.open_holds.len()));
        let payment = self.payments.iter().nth_back(rng.usize(..50));
        match (rng.u8(..20), hold, payment) {
            (0, ..) => json!({"type": "charge", "user_id": user_id, "amount": amount}),
            (1, ..) => {
                let payees = json!([{"user_id": other, "amount": amount * 2 / 3}]);
                json!({"type": "charge", "user_id": user_id, "amount": amount, "payees": payees})
            }
            (2, ..) => json!({"type": "withdraw", "user_id": user_id, "amount": amount}),
            (3..6, ..) => {
                json!({"type": "transfer", "from_user_id": user_id, "to_user_id": other, "amount": amount})
            }
            (6, ..) => json!({"type": "hold", "user_id": user_id, "amount": amount}),
            (7, Some(id), _) => json!({"type": "capture", "hold_id": id}),
            (8, Some(id), _) => json!({"type": "release", "hold_id": id}),
            (9..11, _, Some(id)) => {
                json!({"type": "refund", "transaction_id": id, "amount": amount / 4 + 1})
            }
            (11..13, ..) => json!({"type": "purchase", "product_id": PRODUCT, "user_id": user_id}),
            (13, ..) => checkout(rng),
            (14, ..) => json!({"type": "stock", "product_id": PRODUCT, "delta": rng.i64(1..8)}),
            (15, ..) => {
                json!({"type": "topup", "user_id": user_id, "amount": amount, "expires_at": "2999-01-01T00:00:00Z"})
            }
            _ => topup(rng),
        }
    }

    /// Any operation that the admin's key has had answered, to send again.
    pub fn duplicate(&self, rng: &mut Rng) -> Value {
        let mut earlier = self.told[..=rng.usize(..self.told.len())].iter();
        earlier.rfind(|told| told.secret == ADMIN_KEY).unwrap().op.clone()
    }

    pub fn request(&self, rng: &mut Rng) -> Request {
        match rng.u8(..26) {
            4 | 5 => {
                let Told { op, secret, .. } = rng.choice(&self.told).unwrap();
                Request { operations: vec![op.clone()], atomic: false, secret: secret.clone() }
            }
            6..9 => self.counters.at_the_till(rng),
            9..12 => self.counters.at_the_desk(&self.payments, rng),
            0 => Request::new((0..rng.u8(2..30)).map(|_| self.operation(rng)), false),
            1..3 => Request::new((0..3).map(|_| self.operation(rng)), true),
            3 => {
                let queued = json!({"type": "purchase", "product_id": PRODUCT, "user_id": user(rng), "prefer": "respond-async"});
                Request::new([queued], false)
            }
            _ => Request::new([self.operation(rng)], false),
        }
    }

    /// Sends requests from several threads while `meanwhile` runs, which is not before `warm_up`
    /// requests have ended. Each thread stops at an unknown outcome.
    pub fn load(
        &self,
        clients: &[&Client],
        rng: &mut Rng,
        request: impl Fn(&Self, &mut Rng) -> Request + Sync,
        warm_up: usize,
        meanwhile: impl FnOnce(),
    ) -> Vec<Attempt> {
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        let (done, request) = (&AtomicBool::new(false), &request);
        let (report, reports) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            let spawn = |&client| {
                let (mut rng, report) = (rng.fork(), report.clone());
                scope.spawn(move || {
                    let mut attempts = vec![request(self, &mut rng).attempt(client)];
                    while !done.load(Relaxed) && attempts.last().unwrap().1.is_some() {
                        report.send(()).unwrap();
                        attempts.push(request(self, &mut rng).attempt(client));
                    }
                    attempts
                })
            };
            let threads: Vec<_> = clients.iter().map(spawn).collect();
            drop(report);
            reports.iter().take(warm_up).for_each(drop);
            let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(meanwhile));
            done.store(true, Relaxed);
            ended.unwrap();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        })
    }

    /// Retries every key, and checks that each operation has taken effect exactly once.
    pub fn settle(&mut self, client: &Client, attempts: Vec<Attempt>) {
        let (heard, unknown): (Vec<_>, Vec<_>) =
            attempts.into_iter().partition(|it| it.1.is_some());
        heard.into_iter().for_each(|(request, answers)| self.note(request, answers.unwrap()));
        self.replay(client, self.replayed_through);
        for (request, _) in unknown {
            let answers = request.send(client).expect("a healthy server answers");
            let is_new =
                |(op, _): &(&Value, _)| !self.keys.contains_key(text(&op["idempotency_key"]));
            let new: Vec<_> = request.operations.iter().zip(&answers).filter(is_new).collect();
            let applied = new.iter().filter(|(_, answer)| answer.replayed).count();
            assert!(applied == 0 || applied == new.len(), "part of a batch was applied");
            self.unknown += 1;
            self.unknown_but_applied += u64::from(applied > 0);
            self.note(request, answers);
        }
        self.await_jobs(client);
        self.check_journal(client);
        self.check_totals(client);
    }

    pub fn replay_everything(&mut self, client: &Client) {
        self.replay(client, 0);
        self.check_journal(client);
    }

    fn replay(&mut self, client: &Client, from: usize) {
        let mut by_key = BTreeMap::<&str, Vec<&Told>>::new();
        for told in &self.told[from..] {
            by_key.entry(&told.secret).or_default().push(told);
        }
        for told in by_key.values().flat_map(|told| told.chunks(5_000)) {
            let operations = told.iter().map(|told| told.op.clone()).collect();
            let answers = Request { operations, atomic: false, secret: told[0].secret.clone() }
                .send(client)
                .expect("a healthy server answers");
            assert_eq!(answers.len(), told.len());
            told.iter().zip(&answers).for_each(|(told, again)| assert_replayed(told, again));
        }
        self.replayed_through = self.told.len();
    }

    fn note(&mut self, request: Request, answers: Vec<Answer>) {
        for (mut op, answer) in request.operations.into_iter().zip(answers) {
            let key = text(&op["idempotency_key"]);
            if let Some(&first) = self.keys.get(key) {
                assert_replayed(&self.told[first], &answer);
                continue;
            }
            self.keys.insert(key.into(), self.told.len());
            let Answer { status_code, body, .. } = answer;
            op.as_object_mut().unwrap().remove("prefer");
            let receipt: Value = serde_json::from_str(body.get()).unwrap();
            match status_code {
                200 => {
                    self.apply(&op, &receipt);
                    self.counters.note(&request.secret, &op, &receipt);
                }
                202 => self.queued.push((op.clone(), text(&receipt["job_id"]).into())),
                402 | 409 => *self.refusals.entry(text(&receipt["code"]).into()).or_default() += 1,
                _ => panic!("{op} got {receipt}"),
            }
            self.told.push(Told { op, secret: request.secret.clone(), status: status_code, body });
        }
    }

    fn apply(&mut self, op: &Value, receipt: &Value) {
        let (kind, name) = (text(&op["type"]), |field: &str| op[field].as_str().map(String::from));
        let (mut amount, mut sides) = (op["amount"].as_i64().unwrap_or(0), [name("user_id"), None]);
        match kind {
            "stock" => return self.stock += op["delta"].as_i64().unwrap(),
            "hold" => {
                let hold = (name("user_id").unwrap(), amount);
                return assert!(
                    self.open_holds.insert(text(&receipt["hold_id"]).into(), hold).is_none()
                );
            }
            "capture" | "release" => {
                let (owner, held) =
                    self.open_holds.remove(text(&op["hold_id"])).expect("a hold ends once");
                (sides[0], amount) = (Some(owner), held);
            }
            "purchase" | "checkout" => {
                let units = op["items"][0]["quantity"].as_i64().unwrap_or(1);
                (self.stock, amount) = (self.stock - units, units * PRICE);
            }
            "transfer" => sides = [name("from_user_id"), name("to_user_id")],
            "refund" => sides = self.sides[text(&op["transaction_id"])].clone(),
            _ => {}
        }
        if ["topup", "refund"].contains(&kind) {
            sides.reverse();
        }
        let Some(id) = receipt["transaction_id"].as_str() else { return };
        for (side, change) in sides.iter().zip([-amount, amount]) {
            side.iter().for_each(|user| *self.balances.entry(user.clone()).or_default() += change);
        }
        match (kind, &sides) {
            ("refund", [_, Some(payer)]) => self.counters.count_spending(payer, -amount),
            ("refund", _) | (_, [None, _]) => {}
            (_, [Some(payer), _]) => self.counters.count_spending(payer, amount),
        }
        let twin = self.unseen.insert(id.into(), name("reference").unwrap());
        assert!(twin.is_none(), "an acknowledged answer was lost: {id} was given out twice");
        let shares = receipt["shares"].as_array().into_iter().flatten();
        for (place, share) in (1..).zip(shares) {
            let change = share["amount"].as_i64().unwrap() * if kind == "refund" { -1 } else { 1 };
            *self.balances.entry(text(&share["user_id"]).into()).or_default() += change;
            let number = u64::from_str_radix(&id[4..], 16).unwrap() + place;
            self.unseen.insert(format!("txn_{number:016x}"), name("reference").unwrap());
        }
        self.payments.push(id.into());
        self.sides.insert(id.into(), sides);
    }

    fn await_jobs(&mut self, client: &Client) {
        for (op, id) in std::mem::take(&mut self.queued) {
            let mut job = Value::Null;
            eventually("the job has run", || {
                job = client.get(&format!("/jobs/{id}")).ok();
                job["status"] != "queued"
            });
            if job["status"] != "failed" {
                assert_eq!(job["status"], "succeeded");
                self.apply(&op, &job);
            }
        }
    }

    /// Each success is in the journal once, and nothing else is.
    fn check_journal(&mut self, client: &Client) {
        loop {
            let cursor =
                self.journal_cursor.as_ref().map_or(String::new(), |it| format!("&cursor={it}"));
            let page = client
                .get(&format!("/events?order=asc&type=transaction.*&limit=1000{cursor}"))
                .ok();
            self.journal_cursor = page["next_cursor"].as_str().map(String::from);
            let events = page["data"].as_array().unwrap();
            for movement in events.iter().map(|event| &event["data"]) {
                let reference = self.unseen.remove(text(&movement["transaction_id"]));
                assert_eq!(json!(reference), movement["reference"], "no answer told of {movement}");
            }
            if events.is_empty() {
                return assert!(self.unseen.is_empty(), "the journal lacks {:?}", self.unseen);
            }
        }
    }

    /// Balances, holds and stock are just what the answers so far add up to.
    pub fn check_totals(&self, client: &Client) {
        let wallets = client.list("/wallets?limit=1000");
        assert_eq!(wallets.len(), self.balances.len());
        for wallet in wallets {
            let user = text(&wallet["user_id"]);
            let expected = json!([self.balances[user], held_by(user, &self.open_holds)]);
            assert_eq!(json!([wallet["balance"], wallet["held"]]), expected, "{wallet}");
            assert!(self.balances[user] >= 0, "{user} is overdrawn");
        }
        assert_eq!(client.stock(PRODUCT), self.stock);
    }
}
