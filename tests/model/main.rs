//! Random operations through two engines on one database, against a simple model of the rules.

#[path = "../api/harness.rs"]
mod harness;
#[path = "../services/mod.rs"]
mod services;

mod edges;
mod gateway;
mod generate;
mod limits;
mod map;
mod reads;
mod rules;
mod senders;
mod shares;
mod wallet;

use std::{
    collections::BTreeMap,
    fmt::Display,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::SeqCst},
        mpsc,
    },
};

use fastrand::Rng;
use sekali::{
    engine::{Answer, Engine, Mode, Outcome, Problem, Request, Submission},
    ledger::{Author, JobView, Operation, Timestamp},
    store::{self, Key, audit::audit},
    workers::{Step, cleanup, expiry, jobs, sealing},
};
use serde_json::{Value, json};

use crate::{generate::Generator, harness::Database, map::Map, rules::Model, senders::Sender};

/// A few days before the clocks go forward, a week ends and a month ends.
const START: i64 = 1_900_900_000_000;
const DAY: i64 = 86_400_000;
const OWNERS: [&str; 3] = ["", "user:a", "import"];

/// Every run must meet each of these, or the generator has stopped reaching a rule.
const OUTCOMES: &str = "success replayed idempotency_key_reused invalid_request insufficient_funds \
    wallet_not_found transaction_not_found hold_not_found product_not_found wallet_frozen \
    balance_limit_exceeded currency_mismatch currency_exists hold_expired hold_closed \
    capture_exceeds_hold not_refundable refund_exceeds_original restock_exceeds_order product_exists \
    product_inactive out_of_stock stock_limit_exceeded cart_already_ordered version_mismatch \
    price_changed wallet_blocked wallet_closed wallet_not_empty period_limit_exceeded tier_not_found \
    forbidden key_limit_exceeded";

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn time(milliseconds: i64) -> String {
    let time = chrono::DateTime::from_timestamp_millis(milliseconds).unwrap();
    time.to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}

#[track_caller]
fn assert_has(real: &Value, expected: &Value, about: &impl Display) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&real[field], value, "{field} of {about}\n real: {real}\nmodel: {expected}");
    }
}

#[derive(Clone)]
struct Sent {
    sender: Sender,
    key: Option<Key>,
    op: Value,
}

struct FirstAnswer {
    meaning: u64,
    body: u64,
    forgotten_at: i64,
}

fn digest(text: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

struct Run {
    rng: Rng,
    database: Database,
    clock: Arc<AtomicI64>,
    engines: Vec<Engine>,
    /// A writer takes more liberties with its caches while it is the only one.
    both_write: bool,
    model: Model,
    answers: Map<FirstAnswer>,
    journal: reads::Journal,
    /// What duplicates are drawn from: the latest requests, and a sample of all.
    recent: Vec<Sent>,
    archive: Vec<Sent>,
    count: u64,
    outcomes: BTreeMap<&'static str, u64>,
}

impl Run {
    fn on(database: Database) -> Self {
        let mut run = Self {
            rng: services::seeded(),
            database,
            clock: Arc::new(START.into()),
            engines: Vec::new(),
            both_write: false,
            model: Model::default(),
            answers: Map::default(),
            journal: reads::Journal::default(),
            recent: Vec::new(),
            archive: Vec::new(),
            count: 0,
            outcomes: BTreeMap::new(),
        };
        run.model.now = START;
        run.restart();
        run.engines[0].chore(|db| db.keep_timezone(Some(limits::ZONE))).wait().unwrap();
        run
    }

    fn start_engine(&self) -> Engine {
        let clock = self.clock.clone();
        let clock: store::Clock = Arc::new(move || Timestamp(clock.load(SeqCst)));
        let options = store::Options { create: true, clock: Some(clock), ..Default::default() };
        Engine::start(store::open(&self.database.location, options).unwrap(), 5).unwrap()
    }

    /// Mostly the same one, so that its caches grow warm before the other outdates them.
    fn engine(&mut self) -> Engine {
        if self.both_write && self.rng.u8(..8) == 0 {
            self.engines.reverse();
        }
        self.engines[0].clone()
    }

    fn restart(&mut self) {
        self.engines.iter().for_each(Engine::stop);
        self.engines = vec![self.start_engine(), self.start_engine()];
        self.engines.reverse();
    }

    fn generator(&mut self) -> Generator<'_> {
        Generator { rng: &mut self.rng, model: &self.model, count: self.count }
    }

    fn request(&mut self, sender: &Sender) -> Sent {
        self.count += 1;
        let (op, rng) = (self.generator().operation_of(sender), &mut self.rng);
        let pool = if rng.bool() { &self.recent } else { &self.archive };
        let earlier =
            pool[..rng.usize(..=pool.len())].iter().rfind(|it| it.sender == *sender).cloned();
        let owner = sender.key_id().unwrap_or(rng.choice(OWNERS).unwrap().into()).into();
        let sent = match (rng.u8(..40), earlier) {
            (0..6, Some(duplicate)) => return duplicate,
            (6, Some(earlier)) => Sent { op, ..earlier },
            (7, Some(Sent { sender, key, op })) => {
                Sent { sender, key: key.map(|key| Key { owner, ..key }), op }
            }
            _ => {
                let key = Key { owner, name: self.count.to_string().parse().unwrap() };
                Sent { sender: sender.clone(), key: Some(key), op }
            }
        };
        // These need no key.
        match text(&sent.op["type"]) {
            "edit_product" | "open_wallet" | "edit_wallet" | "declare_currency" | "intent"
            | "paid" | "refunded" | "put_tier" | "close_wallet" => {
                return Sent { key: None, ..sent };
            }
            "checkout" if rng.bool() => return Sent { key: None, ..sent },
            _ => {}
        }
        if rng.u8(..20) == 0 {
            self.archive.push(sent.clone());
        }
        if self.recent.len() == 30 {
            self.recent.swap_remove(rng.usize(..30));
        }
        self.recent.push(sent.clone());
        sent
    }

    fn random_submission(&mut self) -> (Mode, Vec<Sent>) {
        let (mode, most) = match self.rng.u8(..40) {
            0 => (Mode::Independent, 100),
            1 => (Mode::Rehearsal, 10),
            2..10 => (Mode::Atomic, 5),
            _ => (Mode::Independent, 1),
        };
        let sender = self.generator().sender();
        (mode, (0..self.rng.usize(1..=most)).map(|_| self.request(&sender)).collect())
    }

    /// Does what the routes do before they submit. Returns what the model takes it to mean, and the operation.
    fn admit(&mut self, sent: &Sent) -> Option<(Sent, Operation)> {
        let mut operation = generate::spelled(&sent.op, &mut self.rng);
        let refusal = sent.sender.mandate().admit(&mut operation).err().map(Problem::from);
        let (real, meant) = (refusal.map(|it| (it.status, it.code)), sent.sender.admit(&sent.op));
        assert_eq!(real, meant.clone().err(), "{} from {:?}", sent.op, sent.sender);
        Some((Sent { op: meant.ok()?, ..sent.clone() }, operation))
    }

    /// Holds the writer while the submissions queue up, so that they share one transaction.
    /// Each has one sender.
    fn commit(&mut self, submissions: Vec<(Mode, Vec<Sent>)>) {
        let (engine, (gate, at_gate)) = (self.engine(), mpsc::sync_channel::<()>(0));
        let held = engine.chore(move |_| Ok(at_gate.iter().count()));
        gate.send(()).unwrap();
        let mut pending = Vec::new();
        for (mode, sent) in submissions {
            let (sent, operations): (Vec<_>, Vec<_>) =
                sent.iter().filter_map(|it| self.admit(it)).unzip();
            let Some(first) = sent.first() else { continue };
            let request = |(sent, operation): (&Sent, _)| {
                Request::new(operation, sent.key.clone(), engine.default_currency())
            };
            let requests = sent.iter().zip(operations).map(request).collect();
            let submission = Submission::new(requests, self.random_author(&first.sender));
            pending.push((mode, sent, engine.submit(Submission { mode, ..submission })));
        }
        drop(gate);
        held.wait().unwrap();
        for (mode, sent, outcome) in pending {
            self.judge_submission(mode, &sent, outcome.wait().unwrap());
        }
    }

    /// One key is rare, so that a search for it has stretches of the journal to skip.
    fn random_author(&mut self, sender: &Sender) -> Author {
        let key_id =
            if self.rng.u8(..60) == 0 { "rare" } else { ["app", "cron"][self.rng.usize(..2)] };
        let actor = self.rng.bool().then(|| format!("staff-{}", self.rng.u8(..4)).parse().unwrap());
        let key_id = sender.key_id().unwrap_or(key_id.into());
        Author { actor, mandate: sender.mandate(), ..Author::system(&key_id) }
    }

    fn judge_submission(&mut self, mode: Mode, sent: &[Sent], outcome: Outcome) {
        sent.iter().zip(&outcome.answers).for_each(|(sent, answer)| self.judge(sent, answer));
        let refused = outcome.answers.iter().position(|answer| !answer.is_success());
        let broken_at = refused.filter(|_| mode == Mode::Atomic);
        assert_eq!(outcome.answers.len(), broken_at.map_or(sent.len(), |index| index + 1));
        assert_eq!(outcome.applied, broken_at.is_none() && mode != Mode::Rehearsal);
        self.model.settle(outcome.applied);
        self.answers.settle(outcome.applied);
    }

    fn judge(&mut self, Sent { key, op, .. }: &Sent, answer: &Answer) {
        *self.outcomes.entry(answer.outcome).or_default() += 1;
        let key = key.as_ref().map(|key| format!("{}/{}", key.owner, key.name));
        let meant = op.as_object().unwrap().iter().filter(|(field, _)| *field != "queued");
        let (meaning, body) =
            (digest(meant.collect::<Vec<_>>()), digest((answer.status, &answer.body)));
        let first = key.as_ref().and_then(|key| self.answers.get(key));
        match first.filter(|first| first.forgotten_at > self.model.now) {
            Some(first) if first.meaning == meaning => {
                return assert!(answer.replayed && first.body == body, "{op} again: {answer:?}");
            }
            Some(_) => return assert_eq!(answer.status, 422, "{op} under a used key: {answer:?}"),
            None => assert!(!answer.replayed, "{op} under a free key: {answer:?}"),
        }

        let real: Value = serde_json::from_str(&answer.body).unwrap();
        let expected = self.model.apply(op, &real);
        let (status, fields) =
            expected.unwrap_or_else(|(status, code)| (status, json!({"code": code})));
        assert_eq!(answer.status, status, "{op}\n real: {real}\nmodel: {fields}");
        assert_has(&real, &fields, op);
        let names_nothing = ["transaction_not_found", "hold_not_found"].contains(&answer.outcome);
        if let Some(key) = key.filter(|_| ![400, 403].contains(&status) && !names_nothing) {
            let forgotten_at = if status < 300 { i64::MAX } else { self.model.now + DAY };
            self.answers.put(&key, FirstAnswer { meaning, body, forgotten_at });
        }
    }

    fn pass_time(&mut self, milliseconds: i64) {
        self.model.now += milliseconds;
        self.clock.store(self.model.now, SeqCst);
    }

    fn jump_ahead(&mut self) {
        let milliseconds = match self.rng.u8(..100) {
            0 => DAY - 1000 * self.rng.i64(0..3),
            1..4 => self.rng.i64(1..60_000),
            _ => 1000 * self.rng.i64(1..8),
        };
        self.pass_time(milliseconds);
    }

    /// The ledger's time stands still while the system's clock is a little behind it.
    fn set_the_clock_back(&mut self) {
        let write = json!({"type": "topup", "user_id": "clock", "amount": 1});
        self.commit(vec![(
            Mode::Independent,
            vec![Sent { sender: Sender::App, key: None, op: write }],
        )]);
        self.clock.store(self.model.now - self.rng.i64(1..=5_000), SeqCst);
        let submissions = (0..5).map(|_| self.random_submission()).collect();
        self.commit(submissions);
        self.clock.store(self.model.now, SeqCst);
    }

    fn work(&mut self, run_once: fn(&Engine) -> Step) {
        while run_once(&self.engine()).unwrap() {}
    }

    fn run_jobs(&mut self) {
        self.work(jobs::run_once);
        for (id, op) in std::mem::take(&mut self.model.jobs).iter() {
            let job = self.engines[0].store().read(|db| db.job(id.parse().unwrap())).unwrap();
            let job = json!(JobView::from(job.unwrap()));
            let (status, code) = match self.model.sell(op, &job) {
                Ok(_) => ("succeeded", None),
                Err((_, code)) => ("failed", Some(code)),
            };
            assert_eq!(
                (text(&job["status"]), job["error"]["code"].as_str()),
                (status, code),
                "{op}"
            );
        }
        self.model.settle(true);
    }

    fn check_reads(&mut self, wallets: usize) {
        let (engine, chance) = (
            self.engines[self.rng.usize(..2)].clone(),
            wallets as f64 / self.model.wallets.len() as f64,
        );
        let checked = engine.store().read(|db| {
            self.journal.follow(db, &mut self.model)?;
            self.journal.check_reads(db, &self.model, &mut self.rng)?;
            reads::check_views(db, &self.model, &mut self.rng, chance)
        });
        checked.unwrap();
    }

    fn check_everything(&mut self) {
        self.check_reads(usize::MAX);
        self.work(expiry::run_once);
        self.check_reads(usize::MAX);
        self.journal.assert_sums_match(&self.model);
        assert_eq!(audit(self.engines[0].store(), None).unwrap().faults, [""; 0]);
    }

    fn step(&mut self) {
        match self.rng.u16(..200) {
            0..40 => self.jump_ahead(),
            40..48 => self.run_jobs(),
            48..60 => self.check_reads(20),
            60 => self.work(expiry::run_once),
            61 => self.work(sealing::run_once),
            62 => self.work(cleanup::run_once),
            63 => self.set_the_clock_back(),
            _ => {
                let most = if self.rng.bool() { 2 } else { 24 };
                let submissions = (0..self.rng.usize(1..=most)).map(|_| self.random_submission());
                let submissions = submissions.collect();
                self.commit(submissions);
            }
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.engines.iter().for_each(Engine::stop);
    }
}

#[test]
fn random_operations_get_the_models_answers() {
    const RESTARTS: u64 = 40;
    let (operations, mut run) =
        (services::setting("OPERATIONS", 30_000), Run::on(Database::fresh()));
    for restart in 1..=RESTARTS {
        run.restart();
        let end = operations * restart / RESTARTS;
        while run.count < end {
            run.both_write = end - run.count < operations / RESTARTS / 2;
            run.step();
        }
        if restart % 10 == 0 {
            run.check_everything();
        }
    }
    let mut archive = std::mem::take(&mut run.archive);
    archive.sort_by_key(|sent| sent.sender.clone());
    for sample in archive.chunk_by(|a, b| a.sender == b.sender).flat_map(|it| it.chunks(500)) {
        run.commit(vec![(Mode::Independent, sample.to_vec())]);
    }
    run.run_jobs();
    run.check_everything();

    let missed: Vec<_> = OUTCOMES.split(' ').filter(|it| !run.outcomes.contains_key(it)).collect();
    assert_eq!(missed, [""; 0], "no operation ended in these ways");
    println!("{} operations, {} keys: {:?}", run.count, run.answers.len(), run.outcomes);
}
