//! Three nodes under duplicate keys, crossing transfers and a flash sale, while a test breaks things.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use parking_lot::{Mutex, RwLock};
use serde_json::{Value, json};

use crate::{harness::*, services::eventually};

const USERS: usize = 12;
const OPENING: i64 = 1_000_000;
const PRICE: i64 = 70;
const STOCK: i64 = 150;
/// Each operation is sent by two callers at once, to different nodes.
const PAIRS: usize = 6;

pub struct Cluster {
    database: Database,
    nodes: Mutex<Vec<Server>>,
    clients: RwLock<Vec<Client>>,
    /// The first answer to each operation, by its number.
    answers: Mutex<BTreeMap<usize, (u16, String)>>,
    retries: AtomicUsize,
    stopping: AtomicBool,
}

fn operation(number: usize) -> (&'static str, Value) {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let (user, amount) = (random.usize(..USERS), random.i64(1..500));
    let other = (user + random.usize(1..USERS)) % USERS;
    match random.u8(..4) {
        // Some of these race to create their wallet.
        0 => ("/topup", json!({"user_id": number / 8 + USERS, "amount": amount})),
        1 => ("/products/shoe/purchase", json!({"user_id": user})),
        _ => ("/transfer", json!({"from_user_id": user, "to_user_id": other, "amount": amount})),
    }
}

struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

impl Cluster {
    /// Runs `faults` under load, then checks that nothing acknowledged was lost or doubled.
    pub fn endure(url: &str, faults: impl FnOnce(&Self)) {
        let database = Database::at(url);
        let nodes = at_once(3, |_| Server::on(&database, &[]));
        let opening = |user| json!({"type": "topup", "user_id": user, "amount": OPENING});
        nodes[0].batch((0..USERS).map(opening)).ok();
        nodes[1].add_product("shoe", PRICE, STOCK);
        let cluster = &Self {
            database,
            clients: RwLock::new(nodes.iter().map(|node| node.client.clone()).collect()),
            nodes: Mutex::new(nodes),
            answers: Mutex::default(),
            retries: AtomicUsize::new(0),
            stopping: AtomicBool::new(false),
        };

        let mut feed = Vec::new();
        std::thread::scope(|scope| {
            let _stop = StopOnDrop(&cluster.stopping);
            let running = || !cluster.stopping.load(SeqCst);
            for caller in 0..PAIRS * 2 {
                let numbers = (caller / 2..).step_by(PAIRS).take_while(move |_| running());
                scope.spawn(move || {
                    numbers.for_each(|number| cluster.perform(number, number + caller))
                });
            }
            let feed = &mut feed;
            scope.spawn(move || {
                for turn in (0..).take_while(|_| running()) {
                    cluster.follow(feed, turn);
                }
            });
            cluster.carry_on();
            faults(cluster);
            cluster.carry_on();
            eventually("the sale is over", || {
                cluster.answers.lock().values().any(|it| it.0 == 409)
            });
        });
        cluster.check(feed);
    }

    /// Waits until more operations have been answered.
    pub fn carry_on(&self) {
        let goal = self.answers.lock().len() + 150;
        eventually("the cluster makes progress", || self.answers.lock().len() >= goal);
    }

    pub fn kill_and_replace_node(&self, index: usize) {
        self.nodes.lock()[index].kill();
        self.carry_on();
        let node = Server::on(&self.database, &[]);
        self.clients.write()[index] = node.client.clone();
        self.nodes.lock()[index] = node;
    }

    /// Sends a request to one node after another, until one has an answer.
    fn insist(&self, mut node: usize, method: &str, path: &str, key: &str, body: &str) -> Response {
        let mut answer = None;
        eventually("a node answers", || {
            node += 1;
            let client = self.clients.read()[node % 3].clone();
            let sent = client.try_send(method, path, &[("Idempotency-Key", key)], body);
            answer = sent.ok().filter(|response| response.status != 503);
            self.retries.fetch_add(answer.is_none().into(), SeqCst);
            answer.is_some()
        });
        answer.unwrap()
    }

    fn send(&self, number: usize, node: usize) -> Response {
        let (path, body) = operation(number);
        self.insist(node, "POST", path, &format!("op-{number}"), &body.to_string())
    }

    fn perform(&self, number: usize, node: usize) {
        let Response { status, text, .. } = self.send(number, node);
        assert!(status == 200 || text.contains("out_of_stock"), "{text}");
        let first = self.answers.lock().entry(number).or_insert((status, text.clone())).clone();
        assert_eq!(first, (status, text), "operation {number} got two answers");
    }

    /// Reads the next page of the feed, and returns whether it had anything.
    fn follow(&self, feed: &mut Vec<String>, node: usize) -> bool {
        let cursor = feed.last().map_or(String::new(), |id| format!("&cursor={}", &id[4..]));
        let path = format!("/events?order=asc&type=transaction.*&limit=1000{cursor}");
        let (page, known) = (self.insist(node, "GET", &path, "none", "").ok(), feed.len());
        let events = page["data"].as_array().unwrap().iter();
        feed.extend(events.map(|event| text(&event["data"]["transaction_id"]).to_owned()));
        feed.len() > known
    }

    fn check(&self, mut feed: Vec<String>) {
        let answers = self.answers.lock().clone();
        let mut balances: BTreeMap<_, _> =
            (0..USERS).map(|user| (user.to_string(), OPENING)).collect();
        let (mut acknowledged, mut sold) = (BTreeSet::new(), 0);
        for (&number, (status, answer)) in &answers {
            let again = self.send(number, number);
            assert_eq!((again.is_replay(), again.status, &again.text), (true, *status, answer));
            if *status != 200 {
                continue;
            }
            acknowledged.insert(text(&again.json()["transaction_id"]).to_owned());
            let (path, body) = operation(number);
            let amount = body["amount"].as_i64().unwrap_or(PRICE);
            let mut add =
                |side: &str, change| *balances.entry(body[side].to_string()).or_default() += change;
            match path {
                "/topup" => add("user_id", amount),
                "/transfer" => {
                    add("from_user_id", -amount);
                    add("to_user_id", amount);
                }
                _ => {
                    add("user_id", -amount);
                    sold += 1;
                }
            }
        }

        let node = self.clients.read()[0].clone();
        let stored =
            |it: &Value| (text(&it["user_id"]).to_owned(), it["balance"].as_i64().unwrap());
        assert_eq!(
            node.list("/wallets?limit=1000").iter().map(stored).collect::<BTreeMap<_, _>>(),
            balances
        );
        assert_eq!((sold, node.stock("shoe")), (STOCK, 0));
        while self.follow(&mut feed, 0) {}
        assert_eq!(
            feed[USERS..],
            Vec::from_iter(acknowledged),
            "the feed has each movement once, in order"
        );
        eventually("the journal is sealed and sound", || {
            self.database.run(&["audit"]).ok().contains(&format!("({} sealed)", feed.len()))
        });
        let retries = self.retries.load(SeqCst);
        assert!(retries > 0, "the faults disturbed nothing");
        println!("{} operations, each sent twice, and {retries} retries", answers.len());
    }
}
